"""Takes Chinese speech apart."""

import re

_OPENER = re.compile(
    r"^(?:(?:哦|噢|啊|哎呀?|嗯|嘿|嗨|喂|[你您]好[啊呀]?|早上好|[下中]午好|晚上好|对了|是啊|顺便说一[下句]|其实"
    r"|不过|另外|哇)[，,！!：。]\s*)+"
)
_REPORTED = re.compile(
    r"^(?:你?(?:听说了?|知道)(?:吗|没有?)[，,？?]|你猜怎么着[，？]|(?:我想?)?(?:告诉你|跟你说)(?:一?件事|个消息)?[，：！。]"
    r"|我?(?:刚刚?)?听(?:人|别人)?说(?![过了])，?|据说，?)"
)
_ASKED_AS_NEWS = re.compile(
    r"^你(?:听说|知道)(?!.*(?:谁|什么|哪|怎么))(.{6,}?)(?:的事|的消息)?吗[？?]$"
)
_PASSED_ON = re.compile(r"^[^，]{0,12}?(?:听说|得知|听[^，]{1,6}?说|据说|传[言闻]说?)了?[，：]?")
_EAGER_TAIL = re.compile(
    r"，[^，]{0,10}?(?:(?:告诉|提醒|通知|警告|邀请)(?:大家|所有|每个|每一|邻居|街坊|全镇|人们)|逢人"
    r"|[想望让]大家).*$"
)


def claims(sentences: list[str], listener: list[str]) -> list[tuple[str, bool]]:
    names = "|".join(map(re.escape, listener))
    found, announced = [], False
    for sentence in sentences:
        sentence = re.sub(
            rf"^(?:{names})[，,！。]|，(?:{names})(?=[。！？])", "", _OPENER.sub("", sentence)
        )
        sentence, reported = _REPORTED.subn("", _OPENER.sub("", sentence))
        sentence, asked = _ASKED_AS_NEWS.subn(r"\1", sentence)
        if sentence.endswith(("？", "?")):
            # Only the last clause asks: '我要搬走了，你知道吗？'
            sentence = sentence.rpartition("，")[0]
        if sentence := sentence.rstrip("。！!. "):
            found.append((sentence, bool(reported or asked or announced)))
        # '你听说了吗？' offers the next sentence as news.
        announced = bool(reported) and not sentence
    return found


def gist(statement: str) -> str:
    return _EAGER_TAIL.sub("", _PASSED_ON.sub("", statement)) or statement

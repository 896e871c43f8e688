"""Chinese pronouns. Verbs need no agreement."""

import re
from collections.abc import Sequence

from graphville.text.chinese.names import without_lookalikes

_I = re.compile(r"(?<![自忘])我(?![们国])")
_YOU = re.compile(r"(?<!迷)[你您](?!们|好(?:[，。！,!啊呀]|$))")
_SHE = re.compile(r"(?<![其吉利])[他她](?![们人乡])")
_SUBJECT = re.compile(r"^((?:[^，他她]{1,4}，|最近|平时|每天|现在|目前)?)[他她]们?(?!人)")
# The 她 of 张三是她的朋友.
_RELATIVE = re.compile(r"(?:(?<=[是和与跟对])|(?<=喜欢))[他她](?![们人])")
_NO_SUBJECT = re.compile(
    r"每[天周晚]|喜欢|不喜欢|热爱|爱[^丽莉玛德]|是|正在|最近[正在]|在|经营|想|打算|计划|通常|经常|常[去在常]"
    r"|总是|住在|擅长|讨厌|担任|负责|暗恋|觉得|认为|从小|[和与跟]|听说|希望|平时|一[名位]"
    r"|(?:早上|晚上|凌晨)?[\d一二三四五六七八九十:]+[点\d][^，]{0,5}(?:起床|醒|睡)"
    r"|[\d一二三四五六七八九十月日号今明后天周早晚上下午点半:]+在[^，]*举[办行]"
)


def as_named(text: str, speaker: str | None, listener: str | None) -> str:
    text = _I.sub(lambda match: speaker or match[0], text)
    return _YOU.sub(lambda match: listener or match[0], text)


def in_third_person(statement: str, name: str) -> str:
    statement = as_named(_SUBJECT.sub(lambda match: match[1] + name, statement), name, name)
    if name not in statement:
        statement = _RELATIVE.sub(lambda _: name, statement, count=1)
    if name in statement or not _NO_SUBJECT.match(statement):
        return statement
    return name + "是" * statement.startswith("一") + statement


def as_spoken(
    text: str, speaker: list[str], listener: list[str], others: bool, places: Sequence[str]
) -> str:
    pronouns = dict.fromkeys(listener, "你") | dict.fromkeys(speaker, "我")
    if not others and text.startswith(tuple(speaker)) and not any(n in text for n in listener):
        text = _SHE.sub("我", text)
    elif re.match(f"(?:{'|'.join(map(re.escape, speaker))})[和与跟]", text):
        # In 梅和她的丈夫住在一起，她在教书 the subject carries on.
        text = re.sub("(?<=[，和与跟])[他她](?!们)", "我", text)
    # A place keeps its owner's name.
    names = "|".join(map(re.escape, sorted([*places, *pronouns], key=len, reverse=True)))
    found = list(re.finditer(names, without_lookalikes(text, pronouns)))
    for match in reversed(found):
        if match[0] in pronouns:
            text = text[: match.start()] + pronouns[match[0]] + text[match.end() :]
    return text

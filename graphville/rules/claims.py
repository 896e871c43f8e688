"""What a question or a claim is about, and whether another text bears it out."""

import re

from graphville.text.words import any_of, stems

# Words that carry a sentence along without being what it is about.
_LIGHT = frozenset(
    stems(
        """know knew hear heard tell told say said think thought remember recall mention talk speak
        spoke ask answer hold host throw organise organize plan run go went gone come came get got
        give gave make made take took happen see saw seen meet met like want hope feel seem try
        yes yeah sure well oh really actually quite bit lot much many good great nice currently
        today lately recently usually typical anyone anything someone something everyone thing
        people person news yourself myself introduce introduction describe describing name
        occupation interest main broad outline weekday day time ever right please one way let
        wrong matter problem true idea believe start begin began
        sorry afraid never cannot anybody somebody anywhere somewhere"""
    )
) | frozenset(
    """知道 听说 听到 听 告诉 说 讲 想 觉得 认为 记得 记不得 提到 谈 聊 问 回答
    举办 举行 办 开 组织 计划 打算 准备 去 来 做 干 发生 看到 看见 见 见过
    认识 了解 希望 好 是的 当然 真的 其实 多 很多 目前 现在 今天 最近 平时 通常
    有人 人 大家 事 事情 这件事 东西 消息 新闻 自己 介绍 名字 叫 职业 兴趣 时候 时间
    请 请问 问题 抱歉 对不起 印象 清楚 当时 样 样子 地方 看法 评价 看 过来""".split()
)
ATTRIBUTING = any_of(
    "told me, said, says, claim\\w*, according to, heard, 告诉我, 据说, 听说, 说[，：过]"
)
_NAME = re.compile(r"(?<![.!?\"] )(?<![\"'])(?<!^)\b[A-Z][a-z]+\b")


def key_words(text: str, besides: str = "") -> set[str]:
    # The stem of "won't" would pass for the past of 'win'.
    text = re.sub(r"\b\w+n't\b", "", text)
    return set(stems(text)) - _LIGHT - set(stems(besides))


def coverage(wanted: set[str], text: str) -> float:
    return len(wanted & set(stems(text))) / len(wanted) if wanted else 0.0


def names_missing(text: str, source: str) -> list[str]:
    """The capitalised words in `text`, sentence openers aside, that `source` lacks."""
    known = set(stems(source))
    return [name for name in dict.fromkeys(_NAME.findall(text)) if not set(stems(name)) <= known]

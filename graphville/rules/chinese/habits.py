"""Reads what a Chinese description says that someone does. It goes clause by clause, since one
sentence may hold a whole day."""

import re
from collections.abc import Iterator

from graphville.text.chinese import times
from graphville.text.chinese.words import STOP_WORDS, clauses, tagged

_RISING = re.compile(r"起床|醒|起来|起身|[点半]起")
_RETIRING = re.compile(r"(?<!午)睡(?![醒午到])|上床|就寝")
_NOT_A_HABIT = re.compile(r"正在|打算|计划|将|要|想|[今明昨后]天|[今明昨]晚|\d[日号]|[下上这]周")
_NOT_AN_OUTING = re.compile(
    r"工作|上班|下班|值班|开放|开门|关门|关闭|营业|打烊|站在|直到|一直|回家|住|是"
)
_LEAD_IN = re.compile(
    r"^(?:[里内边旁]|上(?![课学班网])|整[天日]|白天|的时候|时|[他她都会就也还常总先再]|通常|经常|总是|喜欢|习惯|开始|出门|[去到来]"
    r"|在.{1,5}?[里上边]|在家)+"
)
_HOBBY = re.compile(
    r"(?<!不)(?:喜欢上了|喜欢|热爱|爱好是?|酷爱|(?<![可恋亲心])爱)(?:在.{1,8}?)??"
    r"((?:看|读|阅读|写|画|绘画|弹|拉[二小大手]|吹|唱|听|下[棋象围]|打[篮羽乒网太牌游毛]|踢|钓|种|养|做|跑步"
    r"|散步|织|绣|跳|玩|练|摄影|拍|烘焙|烤|烹饪|园艺|创作|收集|游泳|爬山|骑|书法|喝|泡|研究)[^，。；、和或的]{0,6})"
    r"(?=[，。；、和或]|$)"
)
_PROJECT = re.compile(
    r"(?:正在|[也还近]在|忙着)((?:为.{1,10}?)?(?:撰写|写|创作|制作|开发|研究|进行|画|准备|练习|排练|做|编"
    r"|学习|复习|训练|织|绣|修|整理|翻译|设计|雕|攻读)[^，。；并]*)"
)
_GENERAL = set("项目 准备 作品 系列 进行 一本 本书 一项 一部 一篇 自己".split())


def sleep_clauses(statement: str) -> Iterator[tuple[str, bool]]:
    """The clauses about waking (true) and about going to bed (false)."""
    for clause in clauses(re.sub("(起床|醒来|睡觉)(?=.*点)", r"\1，", statement)):
        if _RISING.search(clause) or _RETIRING.search(clause):
            yield clause, bool(_RISING.search(clause))


def habit_clauses(statement: str) -> Iterator[str]:
    """A clause that only gives a time goes with the next."""
    when = ""
    for clause in clauses(statement):
        if _NOT_A_HABIT.search(clause):
            return
        if not times.WHEN.sub("", re.sub("每天|每逢", "", clause)):
            when += clause
            continue
        if not any(cue.search(clause) for cue in (_RISING, _RETIRING, _NOT_AN_OUTING)):
            yield when + clause
        when = ""


def doing_in(clause: str, place: str) -> str | None:
    """What follows the time and the place, which Chinese puts first."""
    ends = [match.end() for match in times.WHEN.finditer(clause)]
    if (mention := _mention(place, clause)) is not None:
        ends.append(mention)
    rest = clause[max(ends, default=0) :]
    if rest.startswith("的"):
        rest = "".join(word for word, _ in tagged(rest)[2:])
    doings = re.split("[和或并、]", _LEAD_IN.sub("", rest))
    doing = next((doing for doing in doings if doing != "吃饭"), doings[0])
    return doing if 2 <= len(doing) <= 12 else None


def pastimes(statement: str) -> list[str]:
    return [hobby for hobby in _HOBBY.findall(statement) if len(hobby) > 1]


def projects(statement: str) -> list[str]:
    """In few enough words to be an activity."""
    short = (re.sub("关于.*的", "", project) for project in _PROJECT.findall(statement))
    return [project for project in short if len(project) <= 18]


def subject(doing: str) -> str | None:
    telling = (word for word, _ in tagged(doing) if word not in STOP_WORDS | _GENERAL)
    found = [word for word in telling if len(word) > 1]
    return found[-1] if found else None


def _mention(place: str, clause: str) -> int | None:
    """Where the place's name ends. It may go by its last word alone."""
    endings = (place[start:] for start in range(len(place) - 1))
    return next((clause.index(name) + len(name) for name in endings if name in clause), None)

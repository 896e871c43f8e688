"""Finds the occasion in a Chinese announcement, and the words that say whose it is."""

import re
from typing import NamedTuple

from graphville.text.chinese.words import clauses

_NOUN = (
    "派对|[Pp]arty|聚会|晚会|舞会|音乐会|演唱会|茶话会|大会|庙会|灯会|会议|聚餐|野餐|烧烤|晚宴|宴会|酒席"
    "|婚礼|葬礼|典礼|仪式|庆典|讲座|沙龙|工作坊|展览|画展|演出|排练|比赛|辩论|义卖|集市|市集|拍卖|放映"
    "|活动|演习|面试|之夜"
)
# These make an occasion of what comes before them (读书会), but only at the end of a phrase.
_SUFFIX = (
    r"(?<![机社一不也都还就我你他她才能定体误学上下])[会节赛课宴展]"
    r"(?=[，。！？,.!?吗吧呢啊呀哦]|将|定在|$)"
)
_WHAT = rf"(?P<what>[^，。！？,.!?在于的]{{0,10}}?(?:{_NOUN}|{_SUFFIX})+)"
_ONE_OF = r"了?(?:一?[场个次届堂]|[^，。！？在于]{1,12}?的)?"
_SURELY = "举办|举行|主办|召开"
_HOSTING = [
    re.compile(rf"(?:{verbs}){_ONE_OF}{what}")
    for verbs, what in (
        (
            f"{_SURELY}|组织|筹[办备划]|主持|安排|办(?![公法理事])|搞|(?<![离公])开(?![放始门心着车])",
            _WHAT,
        ),
        (_SURELY, r"(?P<what>[^，。！？,.!?在于的]{2,12})"),
    )
]
_NAMED = [
    re.compile(pattern)
    for pattern in (
        rf"(?:参加|出席|有|去看|来看){_ONE_OF}{_WHAT}",
        rf"(?:^|[的，。！？]){_WHAT}(?=[将在于定是改]|[，。！？]|$)",
        f"(?P<what>{_NOUN})",
    )
]


class Occasion(NamedTuple):
    """`sentence` is where its sentence starts. The first name in the first of `hosts` to have one
    is its host's."""

    what: str
    sentence: int
    hosts: list[str]


def read_occasion(text: str) -> Occasion | None:
    hosting = next(filter(None, (pattern.search(text) for pattern in _HOSTING)), None)
    match = hosting or next(filter(None, (pattern.search(text) for pattern in _NAMED)), None)
    if not match:
        return None
    lead = re.split("[。！？!?]", text[: match.start("what")])[-1]
    if hosting:
        hosts = clauses(re.split("听说|知道|[^小]说|告诉", lead)[-1])[::-1]
    else:
        hosts = [re.split("参加|出席|[去来，]", lead)[-1]] * lead.endswith("的")
    what = match["what"] if len(match["what"]) > 1 else "聚会"
    return Occasion(what, match.start("what") - len(lead), hosts)

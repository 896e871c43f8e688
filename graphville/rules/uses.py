"""Common knowledge for the rules: what people do with everyday objects."""

import re
from functools import lru_cache
from typing import NamedTuple

from graphville.rules.everyday import ON_FOOT
from graphville.text.phrases import worded
from graphville.text.words import any_of, the


class Use(NamedTuple):
    at_work: str
    at_leisure: str | None
    state: str


# `{}` stands for the object. No leisure use means that visitors leave it alone.
_USES = [
    (any_of(names), Use(*use))
    for names, *use in (
        (
            "coffee machine, espresso machine, kettle, urn, 咖啡机, [水茶]壶, 茶炉",
            "making hot drinks",
            None,
            "brewing",
        ),
        (
            "stove, cooker, grill, cooking area, hob, 灶, 炉子, 烹饪, 蒸笼, 锅",
            "cooking on {}",
            None,
            "heating a pan",
        ),
        ("oven, kiln, furnace, forge, 烤[箱炉], 窑, 熔炉", "tending {}", None, "hot"),
        ("sink, 水槽, 洗碗池", "washing up at {}", None, "running"),
        ("fridge, refrigerator, freezer, pantry, 冰[箱柜]", "checking {}", None, "open"),
        (
            "counter, till, bar, stall, reception, [柜吧前银]台, 摊",
            "serving at {}",
            "chatting at {}",
            "attended",
        ),
        ("bookshel\\w+, bookcase, 书[架柜]", "sorting {}", "browsing {}", "being browsed"),
        (
            "shel\\w+, racks?, display\\w*, 货架, 架子, 橱窗, 药柜",
            "restocking {}",
            "browsing {}",
            "being browsed",
        ),
        (
            "desks?, 书桌, 办公桌, 写字台, 课桌",
            "working at {}",
            "sitting at {}",
            "covered in papers",
        ),
        (
            "computer, laptop, terminal, console, 电脑, 计算机, 游戏机",
            "working at {}",
            "using {}",
            "switched on",
        ),
        (
            "\\w*board, podium, lectern, [黑白]板, 讲台, [告公][示告][栏牌]",
            "working at {}",
            "looking at {}",
            "in use",
        ),
        (
            "workbench, lathe, loom, anvil, easel, wheel, 工作台, 画架, [车机]床, 织布机, 缝纫机",
            "working at {}",
            "working at {}",
            "in use",
        ),
        (
            "pool table, dartboard, chess\\w*, 球[桌台], 棋, 麻将",
            "tidying {}",
            "playing at {}",
            "in play",
        ),
        ("tables?, seating, booths?, 桌", "tidying {}", "sitting at {}", "occupied"),
        (
            "sofa, couch, \\w*chairs?, bench\\w*, pews?, 沙发, 椅, 凳, 座位",
            "tidying {}",
            "sitting on {}",
            "occupied",
        ),
        (
            "piano, guitar, harp, drums, organ, fiddle, 琴, 吉他, 鼓, 二胡, 古筝, 琵琶",
            "tuning {}",
            "playing {}",
            "being played",
        ),
        ("tv, television, 电视", "checking {}", "watching {}", "switched on"),
        ("radio, 收音机", "operating {}", "listening to {}", "switched on"),
        (
            "garden, \\w+ beds?, plants?, crops?, trees?, 花[园坛圃盆], 菜[园地], 盆栽, 树",
            "tending {}",
            "admiring {}",
            "in use",
        ),
        (
            "path, trail, pond, fountain, lawn, pier,"
            " 小[路径], 步道, 池塘, 喷泉, 草[坪地], 码头, 桥",
            "tidying {}",
            "strolling by {}",
            "in use",
        ),
        ("fireplace, hearth, 壁炉, 火[炉盆]", "stoking {}", "sitting by {}", "lit"),
        (
            "shower, bath, bathtub, basin, 花洒, 淋浴, 浴[缸桶], 洗手池, 脸盆",
            "cleaning {}",
            None,
            "running",
        ),
        ("beds?, bunks?, cots?, hammock, 床, 炕", "making up {}", None, "occupied"),
        (
            "wardrobe, closet, dresser, locker, toilet, 衣[柜橱], 壁橱, 马桶, 厕所",
            "checking {}",
            None,
            "in use",
        ),
    )
]


def use_of(thing: str) -> Use:
    use, thing = _kind_of_use(thing), the(thing)
    if re.search("^behind |后面$", thing):
        # It is a place to stand, and only for staff.
        at_work = worded(use.at_work, thing).replace(" at behind ", " behind ")
        return Use(at_work, None, worded(use.state))
    at_leisure = use.at_leisure and worded(use.at_leisure, thing)
    return Use(worded(use.at_work, thing), at_leisure, worded(use.state))


@lru_cache(maxsize=4096)
def _kind_of_use(thing: str) -> Use:
    use = next((use for names, use in _USES if names.search(thing)), None)
    return use or Use("working with {}", "looking at {}", "in use")


def seated(activity: str, use: str) -> str | None:
    """'reading on the sofa', if the use is to sit and the activity can be done sitting."""
    if ON_FOOT.search(activity) or re.search(" (?:at|on|by) |在", activity):
        return None
    if use.startswith("坐在"):
        return use + activity
    return activity + use.removeprefix("sitting") if use.startswith("sitting") else None

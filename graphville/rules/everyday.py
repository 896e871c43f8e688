"""Common knowledge for the rules: what everyday places and rooms are for, and meals."""

import re

from graphville.text.phrases import worded
from graphville.text.words import any_of

BATHROOM = any_of(
    """bathrooms?, toilets?, restrooms?, washrooms?, lavatory, wc, showers?, privy, 浴室, 卫生间,
    厕, 洗手间, 盥洗, 茅房, 淋浴"""
)
BED = any_of(
    """beds?, bunks?, cots?, hammocks?, berths?, mattress, futon, bedroll, sleeping \\w+,
    (?<![车机花苗])床(?!头), 炕, 铺位"""
)
MEAL = any_of("breakfast, lunch, dinner, supper, [早午中晚][饭餐]")
_MEALS = {"supper": "dinner", "早": "breakfast", "午": "lunch", "中": "lunch", "晚": "dinner"}
SLEEPING = re.compile(
    r"(?i)^(?:sleep|going to (?:bed|sleep)|go to (?:bed|sleep)|asleep|bedtime"
    r"|(?:上床|去|回家)?(?:睡觉|睡眠|入睡|就寝))"
)
BEDTIME = any_of("sleep\\w*, (?:to|for) bed, 睡觉, 入睡, 就寝, 上床")
WASHING = any_of(
    """washing(?! (?:up|the|dishes)), shower\\w*, bath\\w*, teeth, shaving, toilet, 洗[澡漱脸],
    淋浴, 刷牙, 刮胡, 上厕所"""
)
ON_FOOT = any_of(
    """\\w*walk\\w*, stroll\\w*, jog\\w*, running, exercis\\w+, shopping, danc\\w+, playing, 散步,
    跑, 锻炼, 逛, 买, 跳, 玩, 打, 弹, 练, 种, 钓"""
)
OUTDOORS = any_of("walking, a walk, a run, jogging, strolling, [散跑]步, 晨[跑练], 遛[狗鸟弯]")
EATERY = any_of(
    """caf[eé]\\w*, coffee \\w+, restaurant, diner, canteen, mess, galley, pub, tavern, inn, bistro,
    tea ?(?:house|room|shop), refectory, dining \\w+, noodle \\w+, grill, saloon, cantina,
    咖啡, 餐[厅馆], 饭[店馆庄], 食堂, 酒[吧馆楼家], 茶[馆楼室], 面馆, 小吃, [包饺]子"""
)
FOR_EATING = any_of(
    """tables?, stove, cooker, oven, hearth, fridge, refrigerator, cooking \\w+, (?<![书脑球])桌,
    灶, 炉, 烤箱, 冰箱, 烹饪"""
)
BACK_ROOM = any_of(
    """kitchen, office, store ?room, stock ?room, back ?room, cellar, staff \\w+, 厨, 办公室, 仓库,
    库房, 储藏, 地窖, 员工"""
)
IN_CHARGE = any_of(
    """runs the, runs [A-Z]\\w+, owns, owner, keeps the, manages, proprietor, 老板, 店[主长], 掌柜,
    经营, 开了一"""
)

# What an activity needs around it, best first.
NEEDS = [
    (SLEEPING, [BED, any_of("bedroom, cabin, sofa, couch, 卧室, 沙发")]),
    (
        WASHING,
        [
            any_of("shower, bath, bathtub, 花洒, 淋浴, 浴[缸桶]"),
            BATHROOM,
            any_of("basin, sink, 洗手池, 脸盆"),
        ],
    ),
    (
        any_of("dressed, dressing, [穿换]衣"),
        [any_of("wardrobe, closet, dresser, locker, 衣[柜橱], 壁橱"), BED],
    ),
    (any_of("ordering, paying, 点[单餐菜], 结账"), [any_of("counter, bar, till, [柜吧]台")]),
    (
        any_of("cooking, making (?:breakfast|lunch|dinner), [做煮烧].?[饭餐菜], 烹饪"),
        [any_of("stove, cooker, oven, hearth, cooking area, 灶, 炉子, 烹饪")],
    ),
    (any_of("clearing, washing up, 碗"), [any_of("kitchen sink, 水槽"), any_of("table, [餐饭]桌")]),
    (
        MEAL,
        [
            any_of("(?:dining|kitchen) table, [餐饭]桌"),
            any_of("tables?, seating, (?<![书脑球公])桌, 座位"),
            any_of("kitchen, 厨房"),
        ],
    ),
    (any_of("winding down, for bed, 就寝, 睡前, 准备睡"), [BED]),
]


_OUTINGS = [
    (any_of(names), activity)
    for names, activity in (
        ("pub, tavern, inn, bar, saloon, 酒[吧馆]", "having a drink"),
        ("茶[馆楼室]", "having tea"),
        ("caf[eé]\\w*, coffee \\w+, tea ?(?:house|room), 咖啡", "having a coffee"),
        (
            "park, gardens?, green, beach, shore, woods?, harbou?r, quay, square,"
            " [公花]园, 广场, [河湖海江][边畔滩堤], 码头, 树林",
            "taking a walk",
        ),
        ("library, archive, 图书, 书[店屋]", "reading"),
        (
            "shop, store, market, bakery, pharmacy, grocer\\w*, supply,"
            " (?<![饭酒旅])店, 市场, 超市, 集市, 铺",
            "shopping",
        ),
        ("gym, pool, court, field, 健身, 体育, 游泳, [球操]场", "exercising"),
        ("church, chapel, temple, mosque, shrine, 教堂, 寺, 庙, 祠", "sitting quietly"),
        ("museum, gallery, 博物馆, 美术馆, 画廊", "looking round"),
        (
            "hall, club\\w*, lounge, commons?, cent(?:re|er), mess, canteen,"
            " 礼堂, 俱乐部, 中心, 活动室, 食堂",
            "passing the time",
        ),
    )
]


def outing_at(place: str) -> str | None:
    """What people go to such a place for, if it is somewhere they go in their free time."""
    return next((worded(activity) for names, activity in _OUTINGS if names.search(place)), None)


def meal_in(activity: str) -> str | None:
    """The meal that an activity is, in English. Serving or cooking one for others is not."""
    match = MEAL.search(activity)
    if not match or re.search(
        r"(?i)serv|sell|rush|after|before|for (?:the|cust)|卖|供应|高峰|客人|[饭餐][前后]", activity
    ):
        return None
    if re.search(r"(?i)prepar|cook|mak|准备|[做煮烧]", activity) and not re.search(
        r"(?i)eat|hav|吃|用", activity
    ):
        return None
    return _MEALS.get(match[0].lower().rstrip("饭餐"), match[0].lower())


def routine_steps(activity: str, at_home: bool) -> list[str] | None:
    """The steps of getting up, of a meal and of going to bed, which hardly vary."""
    meal = meal_in(activity)
    steps = _routine_steps(activity, bool(meal), at_home)
    return steps and [worded(step, meal=worded(meal or "")) for step in steps]


def _routine_steps(activity: str, meal: bool, at_home: bool) -> list[str] | None:
    if (
        re.search(r"(?i)getting up|waking|morning routine|washing and|起床|醒来", activity)
        and at_home
    ):
        eating = ["making {meal}", "eating {meal}"] if meal else []
        return ["taking a shower", "getting dressed", *eating]
    if meal and at_home:
        return ["making {meal}", "eating {meal}", "clearing the table", "having a rest"]
    if meal:
        return ["sitting down to {meal}", "eating {meal}", "lingering over {meal}"]
    if re.search(r"(?i)winding down|ready for bed|准备(?:就寝|睡)|睡前", activity) and at_home:
        return ["brushing teeth", "getting ready for bed"]
    return None

"""The wordings that the manual of 0.1.0 promised to read, each lived on the rules mind."""

import pytest

from graphville.rules.reader import FEELINGS
from graphville.text.phrases import reads_as
from tests.towns import advance, events, lane, town_of

ENGLISH = {
    "places": {
        "Inn": {"rooms": {"bar": ["table"]}},
        "Lido": {"rooms": {"pool": []}},
        "Barn": {"rooms": {"floor": []}},
        "Shop": {"open": "07:00-19:00", "rooms": {"front": ["counter"]}},
        "Hut": {"rooms": {"room": ["bed", "table"]}},
    },
    "names": ("Ann", "Bo", "Hut", "Shop"),
}
CHINESE = {
    "places": {
        "听雨茶馆": {"rooms": {"大堂": ["桌子"]}},
        "河滨公园": {"rooms": {"草地": []}},
        "杂货店": {"open": "07:00-19:00", "rooms": {"店面": ["柜台"]}},
        "小屋": {"rooms": {"房间": ["床", "餐桌"]}},
    },
    "names": ("林小满", "苏晴", "小屋", "杂货店"),
    "language": "Chinese",
}


def lived(about, hours, start="05:00", works=True, seed=0):
    """The first of two residents is described by `about`. The day is Wednesday, May 8."""
    keys = dict(ENGLISH if about.isascii() else CHINESE)
    first, second, home, work = keys.pop("names")
    residents = [
        {"name": first, "home": home, "work": work if works else None, "about": about},
        {"name": second, "home": home, "work": work, "about": second},
    ]
    town = town_of(lane(*residents, start=f"2024-05-08 {start}", **keys), seed=seed)
    return town.residents[first], advance(town, hours)


def day(about, **options):
    state = lived(about, 0.2, "07:00", **options)[0].state
    return [(f"{i.start:%H:%M}", f"{i.end:%H:%M}", i.activity, i.where) for i in state.agenda]


@pytest.mark.parametrize(
    ("about", "awake"),
    [
        ("Ann wakes at 5am; She goes to bed at 9pm", "05:00-21:00"),
        ("I sleep from 7am to 3pm", "15:00-07:00"),
        ("Ann is tall", "07:00-23:00"),
        ("早上6点半起床，晚上11点睡觉", "06:30-23:00"),
    ],
)
def test_the_waking_day(about, awake):
    assert str(lived(about, 0.2, works=False)[0].state.awake) == awake


@pytest.mark.parametrize(
    ("about", "shift"),
    [
        ("You work from 9am to 5pm", ("09:00", "17:00")),
        ("Ann is tall", ("07:00", "16:00")),
        ("Ann runs the Shop", ("07:00", "19:00")),
        ("她从上午9点工作到下午5点", ("09:00", "17:00")),
        ("8点开门，下午6点关门", ("08:00", "18:00")),
    ],
)
def test_the_shift(about, shift):
    work = [item for item in day(about) if item[2] in ("working", "工作")]
    assert (work[0][0], work[-1][1]) == shift


@pytest.mark.parametrize(
    ("about", "expected"),
    [
        ("Ann wakes at 6am; Ann swims at the Lido from 7am to 8am", ("07:00", "08:00", "swimming", "Lido")),
        ("Ann has lunch at the Inn", ("12:00", "13:00", "having lunch", "Inn")),
        ("Ann visits the Inn in the evening", ("having a drink", "Inn")),
        ("Ann loves knitting", ("knitting", "Hut")),
        ("每周三下午3点到5点在茶馆下棋", ("15:00", "17:00", "下棋", "听雨茶馆")),
        ("下午5点吃晚饭", ("17:00", "18:00", "吃晚饭")),
        ("喜欢在公园散步", ("散步", "河滨公园")),
        ("喜欢弹古筝", ("弹古筝", "小屋")),
        ("正在写一本小说", ("08:00", "11:00", "写一本小说")),
    ],
)  # fmt: skip
def test_habits_and_pastimes_are_in_the_plan_on_some_days(about, expected):
    days = (day(about, works=False, seed=seed) for seed in range(5))
    assert any(set(expected) <= set(item) for items in days for item in items)


def test_a_habit_keeps_to_its_weekday():
    assert "下棋" not in [item[2] for item in day("每周四下午3点到5点在茶馆下棋", works=False)]


@pytest.mark.parametrize(
    ("about", "intended"),
    [
        ("Ann is holding a dance at the Barn on May 9 at 8pm", {"hosting the dance": "09 20:00", "getting ready for the dance": "09 19:00"}),
        ("She is going to the dance at the Barn tomorrow at 8pm", {"attending the dance": "09 20:00"}),
        ("5月17日晚上7点在茶馆举办赏月会", {"主持赏月会": "17 19:00", "筹备赏月会": "17 18:00"}),
        ("我明晚7点在茶馆举办赏月会", {"主持赏月会": "09 19:00", "筹备赏月会": "09 18:00"}),
        ("她下周三晚上7点在茶馆举办赏月会", {"主持赏月会": "15 19:00", "筹备赏月会": "15 18:00"}),
    ],
)  # fmt: skip
def test_gatherings(about, intended):
    held = lived(about, 0.2)[0].state.intentions
    assert {each.what: f"{each.start:%d %H:%M}" for each in held} == intended


@pytest.mark.parametrize(
    ("about", "word", "is_told"),
    [
        ("Ann saw a wolf", "wolf", True),
        ("Ann heard that the well is dry", "well is dry", True),
        ("The ferry will stop in June", "ferry", True),
        ("Ann is telling everyone that the hens are loose", "hens", True),
        ("Ann is building a boat", "boat", True),
        ("Ann secretly saw a wolf", "wolf", False),
        ("Ann has a crush on the postman", "postman", False),
        ("Ann saw a wolf and has told nobody", "wolf", False),
        ("听说老戏台要拆掉", "戏台", True),
        ("打算竞选镇长", "镇长", True),
        ("正在写一本小说", "小说", True),
        ("暗恋陈默", "陈默", False),
        ("她中奖了，谁也没告诉", "中奖", False),
    ],
)
def test_news_and_own_affairs_are_told_and_secrets_are_not(about, word, is_told):
    lines = events(lived(about, 5, "09:00")[1], "utterance")
    assert lines
    assert any(word in line["text"] for line in lines) == is_told


@pytest.mark.parametrize(
    ("about", "closeness"),
    [
        ("Bo is Ann's wife", 3),
        ("Bo is her friend", 2),
        ("Bo is Ann's colleague", 2),
        ("Ann dislikes Bo", -1),
        ("苏晴是她的好朋友", 3),
        ("不喜欢苏晴", -1),
    ],
)
def test_closeness(about, closeness):
    (tie,) = lived(about, 0.2)[0].state.ties.values()
    assert reads_as(FEELINGS[closeness], tie.feeling)

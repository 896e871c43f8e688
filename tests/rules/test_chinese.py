"""Reading Chinese."""

from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.rules import cues, habits, hours, talk
from graphville.rules.gatherings import Gathering, read_gathering
from graphville.rules.person import as_named, as_spoken, in_third_person
from graphville.scenario.schema import statements
from graphville.text import times
from graphville.text.names import People, Places
from graphville.text.phrases import speaking
from graphville.text.segmenting import sentences
from graphville.text.words import is_chinese, stems

PEOPLE = People(["林小满", "周远", "梅", "约翰", "安娜·伯格"])
PLACES = Places(["听雨茶馆", "约翰逊公园", "周远的家", "老街图书馆"])
MONDAY = datetime(2024, 5, 6, 9)
MOMENTS = st.datetimes(datetime(2024, 5, 7), datetime(2024, 10, 1)).map(
    lambda m: m.replace(second=0, microsecond=0, fold=0)
)


def clock(minute):
    return None if minute is None else f"{minute // 60}:{minute % 60:02}"


@pytest.mark.parametrize(
    ("text", "chinese"),
    [("小满在Twitch上直播", True), ("李明 wakes at 6am", False), ("Café", False)],
)
def test_script_tells_the_language(text, chinese):
    assert is_chinese(text) == chinese


def test_a_description_is_split_at_full_width_stops():
    assert statements("她是医生；她住在河边。她有一只猫！") == [
        "她是医生",
        "她住在河边",
        "她有一只猫！",
    ]
    assert sentences("他说：“好。”你来吗？来。") == ["他说：“好。”", "你来吗？", "来。"]


def test_stems_are_words_that_carry_meaning():
    assert {"咖啡", "咖啡馆", "twitch"} <= set(stems("她在咖啡馆看Twitch"))
    assert not stems("她是你的吗")


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("下午5点", "17:00", None),
        ("晚上七点半", "19:30", None),
        ("早上八点一刻出门", "8:15", None),
        ("上午十点二十分", "10:20", None),
        ("8点一起去", "8:00", None),
        ("下午三到五点", "15:00", "17:00"),
        ("从上午10点到下午2点", "10:00", "14:00"),
        ("晚上10点至凌晨2点", "22:00", "2:00"),
        ("周二十点", "10:00", None),
        ("明晚8点", "20:00", None),
        ("中午一点", "13:00", None),
        ("晚上12点", "0:00", None),
        ("下午17：30左右", "17:30", None),
        ("2月14日午夜", "0:00", None),
        ("我有一点累，想晚一点去", None, None),
        ("每天花6个小时", None, None),
    ],
)
def test_times(text, start, end):
    assert tuple(map(clock, times.read_span(text) or (None, None))) == (start, end)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("五月二十号", date(2024, 5, 20)),
        ("2025年1月3日", date(2025, 1, 3)),
        ("15号见", date(2024, 5, 15)),
        ("后天", date(2024, 5, 8)),
        ("昨晚", date(2024, 5, 5)),
        ("这个星期天", date(2024, 5, 12)),
        ("下周三", date(2024, 5, 15)),
        ("老周一直住在3号楼", None),
        ("每周六", None),
        ("2月30日", None),
    ],
)
def test_dates(text, day):
    assert times.read_date(text, MONDAY.date()) == day


def test_tomorrow_is_kept_as_a_date_and_said_as_a_day():
    kept = times.anchor_dates("明晚停电", MONDAY.date())
    assert kept == "5月7日晚上停电"
    assert times.relate_dates(kept, date(2024, 5, 8)) == "昨天晚上停电"
    assert times.relate_dates("11月7日停电", date(2024, 1, 7)) == "11月7日停电"


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("小满和老周去看梅", ["林小满", "周远", "梅"]),
        ("安娜来了", ["安娜·伯格"]),
        ("约翰逊公园的梅花开了", []),
    ],
)
def test_people(text, found):
    assert PEOPLE.find(text) == found


def test_a_place_goes_by_its_last_word():
    assert PLACES.find("从公园出来，在茶馆见") == ["听雨茶馆", "约翰逊公园"]
    assert Places(["河滨公园"]).find("在公园见") == ["河滨公园"]
    assert Places(["河滨公园", "人民公园"]).find("在公园见") == []


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("她是医生", "梅是医生"),
        ("另外，她最近在学吉他", "另外，梅最近在学吉他"),
        ("你和周远是同事", "梅和周远是同事"),
        ("我喜欢钓鱼", "梅喜欢钓鱼"),
        ("喜欢钓鱼", "梅喜欢钓鱼"),
        ("周远是她的哥哥", "周远是梅的哥哥"),
        ("镇上的桥塌了", "镇上的桥塌了"),
    ],
)
def test_descriptions_in_any_person(written, meant):
    assert in_third_person(written, "梅") == meant


def test_speech_goes_into_the_first_person_and_back():
    said = as_spoken(
        "约翰想请小满去约翰逊公园", ["约翰"], PEOPLE.forms("林小满"), False, ["约翰逊公园"]
    )
    assert said == "我想请你去约翰逊公园"
    assert as_named(said, "约翰", "林小满") == "约翰想请林小满去约翰逊公园"


@pytest.mark.parametrize(
    ("text", "what", "place", "start", "host"),
    [
        (
            "梅计划于5月9日下午5点在听雨茶馆与周远举行生日派对",
            "生日派对",
            "听雨茶馆",
            "05-09 17:00",
            "梅",
        ),
        (
            "早上好！约翰听说小满周六晚上七点在图书馆办一场读书会，你去吗？",
            "读书会",
            "老街图书馆",
            "05-11 19:00",
            "林小满",
        ),
        ("明天上午公园有太极拳比赛", "太极拳比赛", "约翰逊公园", "05-07 09:00", None),
        ("梅的画展定在后天下午3点，就在茶馆", "画展", "听雨茶馆", "05-08 15:00", "梅"),
        ("今晚8点来周远家坐坐，一起去吧，在周远家里", "聚会", "周远的家", "05-06 20:00", None),
    ],
)
def test_gatherings(text, what, place, start, host):
    with speaking("Chinese"):
        found = read_gathering(text, MONDAY, PEOPLE, PLACES, home="周远的家")
    assert (found.what, found.place, f"{found.start:%m-%d %H:%M}", found.host) == (
        what,
        place,
        start,
        host,
    )


@pytest.mark.parametrize(
    "text",
    [
        "梅每天早上8点开放听雨茶馆",
        "梅明天下午3点会在听雨茶馆",
        "梅上午10点去图书馆上课",
        "明晚7点茶馆的读书会取消了",
        "梅要办派对",
    ],
)
def test_what_is_no_gathering(text):
    assert read_gathering(text, MONDAY, PEOPLE, PLACES) is None


@given(
    MOMENTS,
    st.integers(1, 600),
    st.sampled_from(["梅", None]),
    st.sampled_from(["读书会", "生日派对"]),
)
def test_a_gathering_survives_being_told(start, minutes, host, what):
    told = Gathering(
        what=what, place="听雨茶馆", start=start, end=start + timedelta(minutes=minutes), host=host
    )
    assert (
        read_gathering(times.relate_dates(told.statement(), MONDAY.date()), MONDAY, PEOPLE, PLACES)
        == told
    )


@pytest.mark.parametrize(
    ("about", "awake", "shift"),
    [
        ("她在午夜前后上床睡觉，早上7点左右醒来，下午4点吃晚饭", ("7:00", "0:00"), None),
        ("她6点起床10点睡觉", ("6:00", "22:00"), None),
        ("她早上8点开门，站在柜台后面，下午6点关门", ("7:00", "23:00"), ("8:00", "18:00")),
        ("她从晚上10点到早上6点值班", ("15:00", "7:00"), ("22:00", "6:00")),
    ],
)
def test_hours(about, awake, shift):
    assert tuple(map(clock, hours.sleep_hours([about]))) == awake
    assert (tuple(map(clock, hours.work_hours([about]) or ())) or None) == shift


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("梅每周三下午3点到5点在茶馆下棋", [("下棋", "听雨茶馆", "15:00", [2])]),
        (
            "梅上午去图书馆，整日写作，在茶馆吃饭",
            [
                (None, "老街图书馆", "9:00", []),
                ("写作", "老街图书馆", "9:00", []),
                ("吃午饭", "听雨茶馆", None, []),
            ],
        ),
        ("梅喜欢在公园散步", [("散步", "约翰逊公园", None, [])]),
        ("梅打算明天下午去茶馆", []),
        ("梅是听雨茶馆的老板", []),
        (
            "Ann goes to 听雨茶馆 in the morning, spends her days writing, and eats dinner around 5pm",
            [
                (None, "听雨茶馆", "9:00", []),
                ("writing", "听雨茶馆", "9:00", []),
                ("having dinner", None, "17:00", []),
            ],
        ),
        ("For planning, Ann frequents 听雨茶馆 for studying", [("studying", "听雨茶馆", None, [])]),
    ],
)
def test_habits(statement, expected):
    found = habits.read_habits(statement, PLACES)
    assert [(h.activity, h.place, clock(h.start), h.weekdays) for h in found] == expected


@pytest.mark.parametrize(
    ("statement", "worth"),
    [
        ("周远要竞选镇长", cues.BIG_NEWS),
        ("梅听说河里有人淘到了金子", cues.BIG_NEWS),
        ("周远昨天买了一条船", cues.NEWS),
        ("梅正在学习做木工", cues.OWN_AFFAIRS),
        ("梅很好奇谁会参加选举", cues.SMALL_TALK),
        ("梅和周远结婚20年了", cues.SMALL_TALK),
        ("Ann likes to talk about local elections", cues.SMALL_TALK),
    ],
)
def test_news(statement, worth):
    assert cues.newsworthiness(statement) == worth


@pytest.mark.parametrize(
    ("line", "asserted"),
    [
        ("你好，梅！你听说了吗？桥塌了！", [("桥塌了", True)]),
        ("对了，我要搬走了，你知道吗？", [("我要搬走了", False)]),
        ("你知道周远要竞选镇长吗？", [("周远要竞选镇长", True)]),
        ("你知道谁要竞选镇长吗？", []),
    ],
)
def test_what_a_line_asserts(line, asserted):
    assert talk.claims(line, ["梅"]) == asserted


def test_cues():
    assert [
        cues.closeness(s)
        for s in ("周远是梅的丈夫", "周远是梅的同事", "梅不喜欢周远", "Ann doesn't really like Bo")
    ] == [3, 2, -1, -1]
    assert [cues.is_trouble(s) for s in ("着火了", "漏水", "修好了", "有人在用")] == [
        True,
        True,
        False,
        False,
    ]

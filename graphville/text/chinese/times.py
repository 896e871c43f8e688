"""Chinese times of day and dates."""

import re
from datetime import date, datetime, timedelta

_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_NUMBER = r"(?:(?<!\d)\d\d?|[二三四五]?十[一二三四五六七八九]?|[零一二两三四五六七八九])"
_WEEK = "一二三四五六日"
_STEMS = "Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"
# After one of these, 周 is a surname.
_FAMILIAR = "[老小]"
_WEEKDAY = (
    rf"(?:(?<!{_FAMILIAR})周|星期|礼拜)"
    r"(?P<weekday>一(?![直起定般样边个次])|[二三四五六]|[日天](?![常天]))"
)
_RELATIVE_DAYS = {"前": -2, "昨": -1, "今": 0, "明": 1, "后": 2, "大后": 3}
_PARTS_OF_DAY = {
    "凌晨": 5, "清晨": 6, "一大早": 9, "早晨": 8, "早上": 8, "今早": 8, "明早": 8, "上午": 9,
    "中午": 12, "午后": 14, "下午": 14, "傍晚": 18, "黄昏": 18, "晚上": 19, "晚间": 19, "今晚": 19,
    "明晚": 19, "每晚": 19, "昨晚": 19, "夜里": 21, "夜间": 21, "深夜": 22,
}  # fmt: skip
_PART = "|".join(_PARTS_OF_DAY)
_UNTIL = r"[到至~～\u2013\u2014-]"

CALENDAR_DATE = re.compile(
    rf"(?:(?P<year>\d{{4}}) ?年 ?)?(?:(?P<month>{_NUMBER}) ?月 ?|(?={_NUMBER}号(?![楼房门线院桌])))"
    rf"(?P<day>{_NUMBER}) ?[日号]"
)
_RELATIVE = re.compile(
    r"(?P<near>大后|(?<![以之然最饭午])[前后]|[昨今明])(?:天(?![天气])|(?<![前后])(?P<part>[日早晚]))"
    rf"|(?<!每)(?<!每个)(?:(?P<week>(?<![晚早马])上|下|这|本)个?)?{_WEEKDAY}"
)
_CLOCK = re.compile(
    rf"(?P<until>{_UNTIL} ?(?:次日|第二天)?)?"
    rf"(?:(?P<part>{_PART}|半夜|午夜|早|晚)? ?(?P<hour>{_NUMBER}) ?"
    rf"(?:[:：](?P<digits>\d\d)|(?={_UNTIL}{_NUMBER}点)|(?:点|(?<=\d)时)(?P<sure>[钟整])?"
    rf"(?P<minute>半|[一三]刻|零?{_NUMBER}(?=分)|\d\d|[二三四五]?十五?)?分?)"
    r"|(?P<named>中午|正午|午夜|半夜))"
)
_WEEKDAYS = re.compile(
    rf"(?:每个?)?{_WEEKDAY}(?:(?:[、和]|{_UNTIL})?(?:周|星期|礼拜)?[{_WEEK}](?![点起]))*"
)
_IN_ENGLISH = {s: f"{day}day" for s, day in zip(_WEEK, _STEMS, strict=True)} | dict.fromkeys(
    "、和", ","
)
_WORDS_FOR_DAYS = {
    "每[天日]": "daily", "工作日": "weekdays", "每?个?周末": "weekends", "休息|[闭休]馆": "closed"
}  # fmt: skip
# Whatever says when, to be cut out of a clause that also says what.
WHEN = re.compile(
    rf"(?:每个?)?{_WEEKDAY}(?:[、和][{_WEEK}])*|{_CLOCK.pattern}(?:左右|前后)?|{_PART}"
)


def number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    tens, ten, units = text.rpartition("十")
    return (10 * _DIGITS.get(tens, 1) if ten else 0) + _DIGITS.get(units[-1:], 0)


def clocks_in_english(text: str) -> str:
    """'下午5点到7点' is 'at 5:00pm to 7:00', so that one reader settles what is vague."""
    text = _RELATIVE.sub(_without_the_day, CALENDAR_DATE.sub("，", text))
    return " ".join(filter(None, map(_in_english, _CLOCK.finditer(text))))


def part_of_day(text: str) -> int | None:
    parts = re.findall(rf"(?:{_PART})(?![好茶])", text)
    return _PARTS_OF_DAY[parts[0]] * 60 if parts else None


def relative_date(text: str, today: date) -> date | None:
    match = _RELATIVE.search(text)
    return _day_meant(match, today) if match else None


def weekdays_in_english(text: str) -> str:
    """'周一至五' is 'Monday 至 Friday', so that one reader serves both languages."""

    def spelt(match: re.Match[str]) -> str:
        signs = re.sub(r"每个?|周|星期|礼拜", "", match[0]).replace("天", "日")
        return f" {' '.join(_IN_ENGLISH.get(sign, sign) for sign in signs)} "

    for pattern, english in _WORDS_FOR_DAYS.items():
        text = re.sub(pattern, f" {english} ", text)
    return _WEEKDAYS.sub(spelt, text)


def anchor_dates(text: str, today: date) -> str:
    if CALENDAR_DATE.search(text):
        return text
    return _RELATIVE.sub(lambda m: say_date(_day_meant(m, today)) + _part_in(m), text)


def relate_dates(text: str, today: date) -> str:
    for offset, word in ((-1, "昨天"), (0, "今天"), (1, "明天")):
        day = say_date(today + timedelta(days=offset))
        text = re.sub(rf"(?:\d{{4}}年)?(?<!\d){day}", word, text)
    return text


def say_date(day: date) -> str:
    return f"{day.month}月{day.day}日"


def say_clock(moment: datetime) -> str:
    ends = {5: "凌晨", 9: "早上", 12: "上午", 13: "中午", 18: "下午", 24: "晚上"}
    part = next(part for end, part in ends.items() if moment.hour < end)
    minutes = {0: "", 30: "半"}.get(moment.minute, f"{moment.minute}分")
    return f"{part}{moment.hour - 12 * (moment.hour > 12)}点{minutes}"


def _in_english(match: re.Match[str]) -> str:
    lead, part = "to" if match["until"] else "at", match["part"]
    if match["named"]:
        return f"{lead} {'midnight' if '夜' in match['named'] else 'noon'}"
    hour, minutes = number(match["hour"]), match["digits"] or match["minute"] or "0"
    minute = {"半": 30, "一刻": 15, "三刻": 45}.get(minutes) or number(minutes)
    # 一点 is mostly 'a little'.
    is_sure = minute or match["sure"] or part not in (None, "早", "晚")
    in_a_range = match["until"] or re.match(_UNTIL, match.string[match.end() :])
    if match["hour"] == "一" and not (is_sure or in_a_range):
        return ""
    if not part or not 0 < hour <= 12:
        return f"{lead} {hour if match['hour'][0] != '0' and hour else f'{hour:02}'}:{minute:02}"
    if re.search("[晚夜]", part):
        is_morning = hour == 12 or hour < (6 if "夜" in part else 4)
    elif part == "中午":
        is_morning = hour in (10, 11)
    else:
        is_morning = part == "凌晨" or (_PARTS_OF_DAY.get(part, 0) < 12 and hour < 12)
    return f"{lead} {hour}:{minute:02}{'am' if is_morning else 'pm'}"


def _part_in(match: re.Match[str]) -> str:
    """The 'evening' in 明晚."""
    is_said_again = match.string[match.end() :].startswith("上")
    return match["part"] + "上" * (not is_said_again) if match["part"] in ("早", "晚") else ""


def _without_the_day(match: re.Match[str]) -> str:
    return "，" + _part_in(match)


def _day_meant(match: re.Match[str], today: date) -> date:
    if match["near"]:
        return today + timedelta(days=_RELATIVE_DAYS[match["near"]])
    ahead = _WEEK.index(match["weekday"].replace("天", "日")) - today.weekday()
    # 下周三 is in the next calendar week, however near this week's is.
    weeks = {"上": -7, "下": 7}.get(match["week"])
    return today + timedelta(days=ahead + weeks if weeks else ahead % 7)

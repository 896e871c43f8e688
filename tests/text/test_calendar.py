"""The arithmetic that turns a mind's day and time into a moment."""

from datetime import date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.text.calendar import clock_meant, day_meant, when_meant
from graphville.text.times import MONTHS, WEEKDAYS

WEDNESDAY = datetime(2024, 5, 8, 15)
DAYS = st.dates(date(2020, 1, 1), date(2030, 12, 31))


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("today", "2024-05-08"),
        ("Tomorrow", "2024-05-09"),
        ("the next day", "2024-05-09"),
        ("the day after tomorrow", "2024-05-10"),
        ("Wednesday", "2024-05-08"),
        ("this Friday", "2024-05-10"),
        ("Monday", "2024-05-13"),
        ("next Monday", "2024-05-13"),
        ("next Friday", "2024-05-17"),
        ("the 13th", "2024-05-13"),
        ("2nd", "2024-06-02"),
        ("June 6", "2024-06-06"),
        ("May 1", "2024-05-01"),
        ("2023-01-05", "2023-01-05"),
    ],
)
def test_days(said, meant):
    assert str(day_meant(said, WEDNESDAY.date())) == meant


@pytest.mark.parametrize(
    ("said", "today", "meant"),
    [
        ("January 2", date(2024, 12, 30), date(2025, 1, 2)),
        ("3rd", date(2024, 12, 30), date(2025, 1, 3)),
        ("31st", date(2024, 4, 20), date(2024, 5, 31)),
        ("30th", date(2023, 1, 31), date(2023, 3, 30)),
    ],
)
def test_days_round_the_end_of_a_month(said, today, meant):
    assert day_meant(said, today) == meant


@given(DAYS, st.sampled_from(WEEKDAYS))
def test_a_weekday_is_within_the_week_and_the_next_one_is_in_the_following_week(today, weekday):
    plain, following = day_meant(weekday, today), day_meant(f"next {weekday}", today)
    assert plain.weekday() == following.weekday() == WEEKDAYS.index(weekday)
    assert 0 <= (plain - today).days < 7
    assert (following - timedelta(weeks=1)).isocalendar()[:2] == today.isocalendar()[:2]


@given(DAYS, st.integers(0, 150))
def test_a_coming_date_is_found_from_its_month_and_day(today, ahead):
    day = today + timedelta(days=ahead)
    assert day_meant(f"{MONTHS[day.month - 1]} {day.day}", today) == day


@pytest.mark.parametrize(
    ("said", "meant"),
    [("4:45pm", "16:45"), ("12am", "00:00"), ("12 p.m.", "12:00"), ("07:30:00", "07:30"), ("24:00", "00:00")],
)  # fmt: skip
def test_clocks(said, meant):
    assert f"{clock_meant(said):%H:%M}" == meant


@pytest.mark.parametrize(
    ("day", "hours", "start", "end"),
    [
        ("Friday", "5pm-7pm", "10 17:00", "10 19:00"),
        ("today", "10pm \u2013 1am", "08 22:00", "09 01:00"),
        (None, "9am", "09 09:00", None),
        (None, "2:30pm", "08 14:30", None),
        (None, "now-4pm", "08 15:00", "08 16:00"),
        ("today", "5pm-5pm", "08 17:00", None),
    ],
)
def test_spans(day, hours, start, end):
    _, *found = when_meant(day, hours, WEDNESDAY)
    assert [moment and f"{moment:%d %H:%M}" for moment in found] == [start, end]


@pytest.mark.parametrize(
    ("day", "hours", "meant"),
    [
        ("tomorrow", "Midday", "09 12:00"),
        (None, "at noon on Friday", "10 12:00"),
        ("today", "this afternoon", "08 15:00"),
        ("this afternoon", None, "08 15:00"),
        ("this afternoon", "4:30", "08 16:30"),
        ("tonight", None, "08 19:00"),
        ("tonight", "midnight", "09 00:00"),
        ("today", "midnight", "09 00:00"),
        (None, "tomorrow morning", "09 09:00"),
        (None, "in the morning", "09 09:00"),
        ("Friday evening", "8", "10 20:00"),
        ("on Friday", "half past five in the morning", "10 05:30"),
        ("Friday", "a quarter to five", "10 16:45"),
        ("Friday", "5-7pm", "10 17:00 10 19:00"),
        ("Friday", "from 10 to 2", "10 10:00 10 14:00"),
        ("Friday", "10:30", "10 10:30"),
        ("today", "around 9 o'clock", "08 21:00"),
        (None, "in half an hour", "08 15:30"),
        ("in 2 days", "16:45:00", "10 16:45"),
        ("this weekend", "late afternoon", "11 14:00"),
    ],
)
def test_plain_loose_times_are_taken(day, hours, meant):
    _, *span = when_meant(day, hours, WEDNESDAY)
    assert " ".join(f"{moment:%d %H:%M}" for moment in span if moment) == meant


@pytest.mark.parametrize(
    ("day", "hours"),
    [("someday", "5pm"), ("February 30", "5pm"), ("39th", "5pm"), ("9" * 30, "5pm"),
     ("March 39", "5pm"), ("today", "25:00"), ("today", "teatime")],
)  # fmt: skip
def test_anything_else_is_refused(day, hours):
    with pytest.raises(ValueError):
        when_meant(day, hours, WEDNESDAY)

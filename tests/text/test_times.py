from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.rules.hours import sleep_hours
from graphville.text import times

MONDAY = date(2023, 2, 13)


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("at 5pm", (1020, None)),
        ("from 5 to 7 p.m.", (1020, 1140)),
        ("5-7pm", (1020, 1140)),
        ("from 11 to 1pm", (660, 780)),
        ("from 9am until noon", (540, 720)),
        ("at 17:30", (1050, None)),
        ("at seven tonight", (1140, None)),
        ("at half past six in the morning", (390, None)),
        ("Good morning! Come at 6.", (1080, None)),
        ("on February 14 at 8 o'clock in the evening", (1200, None)),
        ("I looked at 3 houses", None),
        ("on May 6", None),
        ("at 25:00", None),
    ],
)
def test_times_are_read_from_prose(text, span):
    assert times.read_span(text) == span


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("tomorrow", date(2023, 2, 14)),
        ("the day after tomorrow", date(2023, 2, 15)),
        ("on Friday", date(2023, 2, 17)),
        ("next Monday", date(2023, 2, 20)),
        ("February 14th, 2024", date(2024, 2, 14)),
        ("the 3rd of March", date(2023, 3, 3)),
        ("on the 2nd", date(2023, 3, 2)),
        ("December 30", date(2022, 12, 30)),
        ("February 30", None),
        ("you may 5pm", None),
    ],
)
def test_dates_are_read_from_prose(text, day):
    assert times.read_date(text, MONDAY) == day


@given(st.datetimes(datetime(2000, 1, 1), datetime(2100, 1, 1)))
def test_what_is_said_of_a_moment_reads_back_as_it(moment):
    said = f"on {times.say_date(moment)} at {times.say_clock(moment)}"
    assert times.read_date(said, moment.date()) == moment.date()
    assert times.read_span(said) == (times.minute_of(moment), None)


def test_tomorrow_becomes_today_when_retold_a_day_later():
    anchored = times.anchor_dates("The fair is tomorrow", MONDAY)
    assert times.relate_dates(anchored, date(2023, 2, 14)) == "The fair is today"


@pytest.mark.parametrize(
    ("statement", "hours"),
    [
        ("Ann wakes at 5am and goes to bed at 9pm", (300, 1260)),
        ("Ann goes to bed around 11pm, awakes up around 6am", (360, 1380)),
        ("Ann gets up at 10 and turns in at 1", (600, 60)),
        ("Ann sleeps from 7am to 3pm", (900, 420)),
        ("Ann is a miller", (420, 1380)),
    ],
)
def test_sleep_hours(statement, hours):
    assert sleep_hours([statement]) == hours


def test_a_day_is_fitted_round_a_shift_if_nothing_else_says():
    assert sleep_hours(["Ann is on duty from 10pm to 6am"]) == (900, 420)
    assert sleep_hours(["Ann is a baker"], opening=(300, 780)) == (240, 1200)
    assert sleep_hours(["Ann is a clerk"], opening=(540, 1020)) == (420, 1380)

from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.rules.hours import work_week
from graphville.text.phrases import speaking
from graphville.world.hours import Hours, Week

MONDAY = datetime(2025, 3, 3)
OFFICE = "Mon-Fri 09:00-17:00"
SHOP = "Mon-Fri 09:00-17:00; Sat 10:00-14:00"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(
            (typed, OFFICE)
            for typed in (
                OFFICE,
                "Monday to Friday, 9am to 5pm",
                "9am-5pm Mon\u2013Fri",
                "9am - 5pm, Monday through Friday",
                "from 9 a.m. to 5 p.m. on weekdays",
                "weekdays 9-5pm",
                "M-F 9am-5",
                "Mo-Fr 09:00-17:00; Sa,Su off",
                "Mon.-Fri.: 0900-1700",
                "Mon, Tues, Wed, Thurs & Fri 9h-17h",
                "09:00-17:00, closed Sat, Sun",
                "09:00-17:00 (closed at weekends)",
                "daily except weekends 09:00-17:00",
                "every day 09:00-17:00 except Saturday and Sunday",
                "周一至周五 9:00-17:00",
                "工作日早上9点到下午5点，周末休息",
                {"Mon-Fri": "09:00-17:00", "Sat": "closed"},
            )
        ),
        *(
            (typed, SHOP)
            for typed in (
                "Mon-Fri 09:00-17:00, Sat 10:00-14:00",
                "Mon-Fri 09:00-17:00 Sat 10:00-14:00 Sun closed",
                "Mon-Fri 9am-5pm and Sat 10am-2pm",
                "9am-5pm Mon-Fri, 10am-2pm Sat",
                "9am-5pm, Mon-Fri; 10am-2pm, Sat",
                "Sat 10:00-14:00\nMon-Sat 09:00-17:00\n",
                "09:00-17:00, Sat 10:00-14:00, closed Sunday",
                ["Mon-Fri 09:00-17:00", "Sat 10:00-14:00"],
                "周一到五 09:00-17:00；周六 10:00-14:00",
            )
        ),
        ("07:00-15:00", "07:00-15:00"),
        ("12:00-10:00", "12:00-10:00"),
        ("2-5pm", "14:00-17:00"),
        ("24/7", "00:00-00:00"),
        ("Sat-Mon", "Mon, Sat-Sun 00:00-00:00"),
        ("closed Mondays", "Tue-Sun 00:00-00:00"),
        ("Fri/Sat 10pm-2am", "Fri-Sat 22:00-02:00"),
        ("Tue 9-12 and 14-18", "Tue 09:00-12:00, 14:00-18:00"),
        ("Tue 09:00-12:00 14:00-18:00", "Tue 09:00-12:00, 14:00-18:00"),
        ({"Tue": ["9-12", "14-18"]}, "Tue 09:00-12:00, 14:00-18:00"),
        ("Mon-Tue 9-17; Tue 19-21", "Mon 09:00-17:00; Tue 09:00-17:00, 19:00-21:00"),
    ],
)
def test_hours_are_read_as_people_type_them(typed, meant):
    assert str(Week.read(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Mon-Fri 9-5", "morning or evening"),
        ("9:00-12:00, 1:00-5:00", "morning or evening"),
        ("9:00-5:00", "morning or evening"),
        ("Mon-Fry 09:00-17:00", "days with times"),
        ("lundi 09:00-17:00", "days with times"),
        ("09:00-17:00, closed 12:00-13:00", "days with times"),
        ("Mon 09:00", "two times"),
        ("closed", "two times"),
        ("Mon " * 300, "too long"),
    ],
)
def test_doubtful_hours_are_refused_with_the_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        Week.read(typed)


def test_a_span_past_midnight_belongs_to_the_day_on_which_it_begins():
    club = Week.read("Sat-Sun 22:00-02:00")
    at = [MONDAY + timedelta(days=day, hours=1) for day in range(7)]
    assert [club.cover(moment) for moment in at] == [True, *[False] * 5, True]
    assert club.next_opening(at[1]) == MONDAY + timedelta(days=5, hours=22)
    assert club.during(at[6], at[6] + timedelta(hours=22)) == "01:00-02:00, 22:00-23:00"


def test_days_are_said_in_the_towns_language_and_stored_in_english():
    with speaking("Chinese"):
        assert Week.read(OFFICE).said() == "周一-周五 09:00-17:00"
        assert str(Week.read(OFFICE)) == OFFICE


MARKS = st.lists(st.integers(0, 47), unique=True, max_size=6).map(sorted)
DAYS = MARKS.map(lambda m: tuple(Hours(a * 30, b * 30) for a, b in zip(m[::2], m[1::2])))  # noqa: B905


@given(st.tuples(*[DAYS] * 7).filter(any), st.integers(0, 7 * 48))
def test_a_week_reads_back_from_its_text_and_is_open_just_in_its_spans(days, half_hours):
    week, moment = Week(days), MONDAY + timedelta(minutes=30 * half_hours)
    assert Week.read(str(week)) == week
    minute = half_hours % 48 * 30
    assert week.cover(moment) == any(a <= minute < b for a, b in days[moment.weekday()])


@pytest.mark.parametrize(
    ("about", "week"),
    [
        ("Ida works from 9am to 5pm on weekdays", OFFICE),
        ("Ida works from 9am to 5pm, Monday to Friday; Ida swims on Sunday at 10am", OFFICE),
        ("Ida works from 9am to 5pm; Ida does not work on Saturday or Sunday", OFFICE),
        ("Ida works from 9am to 5pm; Ida works Monday to Friday", OFFICE),
        ("Ida works from 9am to 5pm and has weekends off", OFFICE),
        ("Ida works from 9am to 5pm, except at weekends", OFFICE),
        ("Ida works weekdays from 9am to 5pm and swims on Sundays", OFFICE),
        ("On weekdays, Ida works from 9am to 5pm", OFFICE),
        ("Ida works from 9am to 5pm on weekdays and from 10am to 2pm on Saturdays", SHOP),
        ("Ida works on Mondays and Thursdays from 9am to 5pm", "Mon, Thu 09:00-17:00"),
        ("Ida works from 9am to 5pm; Ida works on her novel on Sundays", "09:00-17:00"),
        ("Ida works from 9am to 5pm and sat in the sun", "09:00-17:00"),
        ("艾达周一到周五从上午9点工作到下午5点", OFFICE),
        ("艾达从上午9点工作到下午5点，周末休息", OFFICE),
    ],
)
def test_the_rules_mind_reads_a_working_week(about, week):
    assert str(work_week(about.split("; "))) == week

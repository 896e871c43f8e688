"""The rules mind's day."""

from datetime import datetime, timedelta
from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.minds.embedders.embedder import Embedder
from graphville.questions.day_plan import Venue
from graphville.questions.timetable import Item, painted
from graphville.rules.everyday import meal_in
from graphville.rules.routine import Routine
from graphville.settings import Settings
from graphville.world.hours import Hours
from tests.towns import NORA, advance, events, lane, town_of

EMBED = Embedder(Settings(embedder="lexical"))
HALF_HOUR = timedelta(minutes=30)


@st.composite
def days(draw):
    wakes = datetime(2024, 5, 6) + draw(st.integers(0, 47)) * HALF_HOUR
    hours = st.tuples(st.integers(0, 23), st.integers(0, 23)).map(
        lambda h: Hours(h[0] * 60, h[1] * 60)
    )
    work, inn = Venue(name="Works", hours=draw(hours)), Venue(name="Inn", hours=draw(hours))
    routine = Routine(
        wakes=wakes,
        bed=wakes + draw(st.integers(24, 38)) * HALF_HOUR,
        home="Home",
        work=work,
        venues=[work, inn],
        statements=["Ann runs the Works"],
        habits=[],
        luck=draw(st.integers(0, 99)),
    )
    return routine, routine.day(EMBED)


def is_whole(plan, routine):
    joined = all(a.end == b.start for a, b in pairwise(plan))
    return joined and (plan[0].start, plan[-1].end) == (routine.wakes, routine.bed)


@given(days())
def test_any_hours_give_a_whole_day_with_three_meals_and_no_closed_doors(day):
    routine, plan = day
    assert is_whole(plan, routine)
    assert list(filter(None, (meal_in(item.activity) for item in plan))) == [
        "breakfast",
        "lunch",
        "dinner",
    ]
    hours = {venue.name: venue.hours for venue in routine.venues}
    assert all(
        hours[item.where].cover(item.start, item.end) for item in plan if item.where != "Home"
    )


@given(days(), st.integers(2, 20), st.integers(1, 6))
def test_a_gathering_is_laid_over_the_day_and_leaves_it_whole(day, start, length):
    routine, plan = day
    begins = routine.wakes + start * HALF_HOUR
    party = Item(
        start=begins,
        end=begins + length * HALF_HOUR,
        activity="attending",
        where="Inn",
        purpose="gathering",
    )
    changed = painted(plan, party)
    assert is_whole(changed, routine)
    assert party.within(routine.wakes, routine.bed)[0] in changed


@pytest.mark.parametrize(
    "hours", ["10am to 11am", "12pm to 1pm", "11am to 2pm", "12:30pm to 3pm", "5pm to 8:30pm"]
)
def test_a_gathering_moves_a_meal_and_loses_none(hours):
    guest = NORA | {"about": f"Nora is going to the fair at the Green today from {hours}"}
    acts = events(advance(town_of(lane(guest), stride=30), hours=14), "act")
    doings = [activity for activity, _ in groupby(act["activity"] for act in acts)]
    assert "attending the fair" in doings
    assert list(dict.fromkeys(filter(None, map(meal_in, doings)))) == ["lunch", "dinner"]
    assert doings.count("having lunch") == doings.count("having dinner") == 1

import re
from datetime import datetime, timedelta
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphville.lab.doctor import cases
from graphville.minds import forms
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.grammar import as_regex
from graphville.minds.question import Unusable
from graphville.questions.timetable import Item, spliced
from graphville.rules.everyday import meal_in
from graphville.rules.routine import Routine, Venue
from graphville.settings import Settings
from graphville.world.tree import Hours

EMBED = Embedder(Settings(embedder="lexical"))
CASES = [question for question, _ in cases()]
FIRST = {question.kind: question for question in reversed(CASES)}
HALF_HOUR = timedelta(minutes=30)


@pytest.mark.parametrize("question", CASES, ids=lambda question: question.kind)
def test_the_rules_own_answer_passes_the_checks_put_on_a_model(question):
    answer = question.rule(EMBED)
    if answer.model_dump() != {"insights": []}:
        assert forms.read(question, forms.write(answer, terse=False)) == answer
    assert re.compile(as_regex(question.grammar()))


@pytest.mark.parametrize("question", FIRST.values(), ids=FIRST)
@pytest.mark.parametrize(
    "junk",
    [
        "",
        "I'm sorry, I can't help with that.",
        "<html>502</html>",
        "Error: rate limit",
        "{}",
        "[1]",
        '{"a":' * 3000,
        "<think>8",
    ],
    ids=range(8),
)
def test_junk_is_never_an_answer(question, junk):
    with pytest.raises(Unusable):
        forms.read(question, junk)


@pytest.mark.parametrize(
    ("kind", "reply", "expected"),
    [
        ("importance", "Sure, here you go: 7", {"importance": 7}),
        ("locate", '{"choice": "The Kitchen"}', {"choice": "kitchen"}),
        ("react", "<think>hm</think>\nyes | pouring water | soaked", {"problem": True, "action": "pouring water", "state_after": "soaked"}),
        ("insights", "Eli seems kind | 2, 3, 4", {"insights": [{"insight": "Eli seems kind", "because": [2, 4]}]}),
        ("insights", "Eli seems kind, and the | 2", {"insights": [{"insight": "Eli seems kind", "because": [2]}]}),
        ("insights", "Eli seems kind and the oh-so- | 2", {"insights": [{"insight": "Eli seems kind", "because": [2]}]}),
        ("summary", '{"summary": "Dana\\u001b[31m is a\\nvet"}', {"summary": "Dana [31m is a vet"}),
    ],
)  # fmt: skip
def test_replies_are_understood(kind, reply, expected):
    assert forms.read(FIRST[kind], reply).model_dump() == expected


@pytest.mark.parametrize(
    ("kind", "reply", "why"),
    [
        ("locate", '{"choice": "attic"}', "does not exist"),
        (
            "insights",
            '{"insights": [{"insight": "Eli is kind", "because": [9]}]}',
            "does not exist",
        ),
        ("insights", '{"insights": [{"insight": "Eli is kind", "because": [1]}]}', "backed"),
        ("insights", '{"insights": [{"insight": "Eli likes Zed Moor", "because": [2]}]}', "backed"),
        ("speak", '{"line": "Lovely weather today."}', "leaves out"),
        ("rsvp", '{"accepts": true, "line": "Sorry, I cannot come."}', "contradicts"),
        ("react", "yes | watching it | on fire", "leaves the problem"),
    ],
)
def test_well_formed_nonsense_is_refused(kind, reply, why):
    with pytest.raises(Unusable, match=why):
        forms.read(FIRST[kind], reply)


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
def test_a_gathering_moves_a_meal_and_loses_none(day, start, length):
    routine, plan = day
    begins = routine.wakes + start * HALF_HOUR
    party = Item(
        start=begins,
        end=begins + length * HALF_HOUR,
        activity="attending",
        where="Inn",
        purpose="gathering",
    )
    changed = spliced(plan, party, routine.wakes, "Home")
    assert is_whole(changed, routine)
    assert party.within(routine.wakes, routine.bed)[0] in changed
    assert sorted(filter(None, (meal_in(item.activity) for item in changed))) == [
        "breakfast",
        "dinner",
        "lunch",
    ]

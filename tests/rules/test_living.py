"""How a town lives on the rules mind."""

import pytest

from graphville.minds.embedders.embedder import Embedder
from graphville.minds.mind import Mind
from graphville.questions.debrief import Debrief
from graphville.questions.header import Header
from graphville.questions.speak import Line, SpeakInGroup
from graphville.rules import cues
from graphville.rules.mind import RulesMind
from graphville.runs.storage.log import RunLog
from tests.audit import audit
from tests.towns import NORA, PIET, advance, events, lane, town_of

HOST = NORA | {
    "about": "Nora runs the Bakery; Nora is holding a picnic at the Green on May 7 at 4pm; Piet is Nora's friend"
}


def scripted(accepts=True, invitation=None):
    class Scripted(Mind):
        async def ask(self, question, origin):
            answer = await super().ask(question, origin)
            if question.kind != "speak":
                return answer
            if question.lines and question.lines[-1][1].endswith(("come?", "come!", "10am!")):
                return Line(line="I'll be there." if accepts else "It's not for me.")
            is_invitation = origin.resident == HOST["name"] and answer.line.endswith("come?")
            return (
                answer.model_copy(update={"line": invitation})
                if invitation and is_invitation
                else answer
            )

    return Scripted


def attendance(history):
    acts = events(history, "act", "Piet Vos")
    return next(
        ((a["address"], a["until"][:13]) for a in acts if a["activity"].startswith("attending")),
        None,
    )


@pytest.mark.parametrize(
    ("mind", "expected"),
    [
        (scripted(), ("Green: lawn", "2024-05-07T16")),
        (scripted(accepts=False), None),
        (
            scripted(invitation="Come to a dance at the Bakery tomorrow at 10am!"),
            ("Bakery: shop", "2024-05-07T10"),
        ),
        (scripted(invitation="I am holding a picnic. Do come!"), None),
    ],
    ids=["accepts", "declines", "is misinformed", "is told too little"],
)
def test_a_listener_goes_where_and_when_the_words_said(mind, expected):
    assert attendance(advance(town_of(lane(HOST, PIET), mind), hours=34)) == expected


def test_the_host_prepares_and_stands_down_when_it_is_called_off():
    doings = {}
    for name, whispers in {
        "on": [],
        "off": [
            {"at": "2024-05-07 12:00", "whisper": "Nora Quist", "text": "The picnic is cancelled"}
        ],
    }.items():
        history = advance(town_of(lane(HOST, events=whispers)), hours=34)
        doings[name] = list(
            dict.fromkeys(
                a["activity"] for a in events(history, "act") if "picnic" in a["activity"]
            )
        )
    assert doings == {"on": ["getting ready for the picnic", "hosting the picnic"], "off": []}


def test_a_day_is_refined_into_hours_and_steps():
    plans = events(advance(town_of(lane(NORA), profile="paper"), hours=1), "plan")
    assert [plan["level"] for plan in plans] == ["day", "hours", "steps"]
    assert [item["start"][11:] for item in plans[2]["items"]] == [
        "08:00",
        "08:15",
        "08:30",
        "08:45",
    ]


@pytest.mark.parametrize(
    ("state", "after"), [("on fire", "safe"), ("freshly painted", "freshly painted")]
)
def test_trouble_is_dealt_with_once_and_the_plan_goes_on(state, after):
    town = town_of(
        lane(events=[{"at": "2024-05-06 09:00", "set": "Bakery: kitchen: oven", "to": state}])
    )
    history = advance(town, hours=2)
    assert town.world.objects["Bakery: kitchen: oven"].state == after
    menders = [e.resident for e in history.events if "leaves_object" in e.data]
    assert len(menders) == len(set(menders))
    assert bool(menders) == (state != after)
    assert {body.act.activity for body in town.world.bodies.values()} == {"working"}


def test_a_fire_wakes_a_sleeper_who_goes_back_to_bed():
    fire = {"at": "2024-05-06 03:00", "set": "Mill House: parlour: sofa", "to": "on fire"}
    history = advance(town_of(lane(NORA, start="2024-05-06 02:00", events=[fire])), hours=2)
    assert [act.get("asleep", False) for act in events(history, "act")] == [True, False, True]


def test_a_rejection_is_observed_and_changes_the_plan():
    urge = {"at": "2024-05-06 09:00", "whisper": "Piet Vos", "text": "You should go to Mill House"}
    history = advance(town_of(lane(events=[urge])), hours=3)
    assert "Mill House is private" in [m.text for m in history.memories if m.resident == "Piet Vos"]
    assert len([r for r in events(history, "rejection") if r["rule"] == "private"]) == 1


def test_a_resident_learns_a_place_only_by_hearing_of_it_or_seeing_it():
    town = town_of(lane(HOST, PIET | {"knows": []}), scripted())
    assert "Green" not in town.residents["Piet Vos"].state.known
    advance(town, hours=4)
    assert [a for a in town.residents["Piet Vos"].state.known if "Green" in a] == ["Green"]
    advance(town, hours=30)
    assert "Green: lawn" in town.residents["Piet Vos"].state.known


@pytest.mark.slow
def test_insights_cite_insights(village):
    with RunLog.open(village) as log:
        insights = {m.id: m for m in log.memories() if m.kind == "reflection"}
    assert any(cited in insights for memory in insights.values() for cited in memory.evidence)


def test_those_who_meet_again_take_up_what_they_spoke_of():
    builder = PIET | {"about": "Piet is a baker; Piet is building a dinghy"}
    lines = events(advance(town_of(lane(NORA, builder)), hours=56), "utterance")
    assert any(line["text"].endswith("still building a dinghy?") for line in lines)


@pytest.mark.slow
def test_a_village_with_a_night_watch_lives_sensibly(village):
    with RunLog.open(village) as log:
        found = audit(log)
        guests = {
            e.resident for _, e in log.events("act") if e.data["activity"].startswith("attending")
        }
    assert not found.trespasses
    assert all(
        day == ["breakfast", "lunch", "dinner"] for days in found.meals.values() for day in days
    )
    assert all(days for days in found.meals.values())
    assert all(
        14 <= hours["asleep"] <= 18 and hours["at work"] >= 5 for hours in found.hours.values()
    )
    assert len(found.talks) == 7
    assert 1.5 <= found.reflections.total() / 7 / 2 <= 3.5
    assert len(guests) >= 2


def test_in_a_group_an_invitation_is_answered_whatever_was_said_after_it():
    town = town_of(lane(HOST, PIET, PIET | {"name": "Rita Holm"}))
    header = Header(who=town.residents["Piet Vos"].identity.persona, now=town.now)
    lines = [
        ("Nora", "I am holding a picnic at the Green tomorrow at 4pm. Will you come?"),
        ("Rita", "How are things with you?"),
    ]
    rules = RulesMind(town.roster, Embedder(town.setup.settings), min_turns=4)
    asked = SpeakInGroup(header=header, other="Rita", others=["Nora", "Rita"], lines=lines)
    reply = rules(asked).line
    assert cues.ACCEPTING.search(reply) or cues.DECLINING.search(reply)
    accepted = [*lines, ("Piet", "I'll be there.")]
    resolve = rules(Debrief(header=header, others=["Nora", "Rita"], lines=accepted))
    assert [change.what for change in resolve.intentions] == ["attending the picnic"]

"""Each node by itself: what it asks the mind, and what it makes of the answer."""

import pytest

from graphville.memory.records import Utterance
from graphville.nodes import thinker
from graphville.nodes.converse import converse
from graphville.nodes.interpret import interpret
from graphville.nodes.perceive import perceive
from graphville.nodes.plan import plan
from graphville.nodes.react import react
from graphville.nodes.reflect import reflect
from graphville.nodes.retrieve import retrieve
from graphville.nodes.state import Ballot, Dialogue, Opening, Tie
from graphville.nodes.talk.confide import confide
from graphville.nodes.talk.debrief import debrief, make_time
from graphville.nodes.talk.hear import hear
from graphville.nodes.talk.recall import recall
from graphville.nodes.talk.speak import speak
from graphville.nodes.talk.vote import vote
from graphville.world.channels.channel import Delivery
from graphville.world.senses import Percept
from tests.stand_in import (
    Staged,
    agrees,
    confides,
    feels,
    intends,
    learns,
    new,
    says,
    secret,
    talks_to,
)
from tests.towns import NORA, PIET, lane

HER, HIM, RITA = NORA["name"], PIET["name"], "Rita Holm"
STORY = "Nora runs the Bakery; The fair is on Friday; Nora keeps a tarantula"
FAIR, TARANTULA = f"{HER}#1", f"{HER}#2"
SIGHT = Percept(kind="person", subject=HIM, state="", text="Piet Vos is baking", approachable=True)


def nora(**answers):
    """After her first tick, in which she has read her story and planned her day."""
    residents = (
        NORA | {"about": STORY},
        PIET,
        {"name": RITA, "home": "Barn", "about": "Rita sweeps"},
    )
    answers = {"secrets": lambda q, who: secret(3) if len(q.facts) == 3 else None} | answers
    staged = Staged(lane(*residents), **answers).live(1 / 6)
    staged.log.clear()
    return staged


def whisper(text):
    return Percept(kind="whisper", subject="", state="", text=text, cause="intervention 1.0")


def talk(*said, others=(HIM,), **more):
    """Each of `said` is a speaker and a line, for everyone unless there are only two."""
    is_group = len(others) > 1
    lines = [
        Utterance(
            id=f"t.{number}", conversation="t", speaker=who, listener=HIM if who == HER else HER, text=text,
            audience=[name for name in (HER, *others) if name != who] * is_group, to_all=is_group,
        )
        for number, (who, text) in enumerate(said)
    ]  # fmt: skip
    heard = [line for line in lines if line.speaker != HER]
    return Dialogue(id="t", others=others, partner=others[0], lines=lines, heard=heard, **more)


def texts(step, kind=None):
    return [memory.text for memory in step["effects"].memories if kind in (None, memory.kind)]


def test_perceive_remembers_what_is_new_and_asks_nothing():
    staged, news = nora(), Delivery(kind="announcement", text="The well is dry", cause="x")
    step = staged.through(HER, perceive, percepts=[whisper("Buy yeast"), SIGHT], deliveries=[news])
    assert texts(step)[-3:] == ["Buy yeast", SIGHT.text, "It was announced: The well is dry"]
    assert staged.asked() == []
    assert SIGHT.text not in texts(staged.through(HER, perceive, me=step["me"], percepts=[SIGHT]))


def test_interpret_marks_a_whispers_secret_and_asks_what_each_telling_calls_for():
    staged = nora(
        secrets=lambda q, who: secret(1) if q.facts == ["Buy yeast"] else None,
        intend=lambda q, who: intends(new(q.whisper[-5:])) if q.whisper else None,
    )
    news = Delivery(kind="announcement", text="Save water", cause="x")
    step = staged.through(
        HER, perceive, interpret, percepts=[whisper("Buy yeast")], deliveries=[news]
    )
    by_id = {memory.id: memory.text for memory in step["effects"].memories}
    assert [by_id[each] for each in step["me"].secrets] == ["Buy yeast"]
    assert [(each.what, by_id[each.because[0]]) for each in step["me"].intentions] == [
        ("yeast", "Buy yeast"), ("water", "It was announced: Save water"),
    ]  # fmt: skip


def test_retrieve_brings_up_what_bears_on_the_person_seen():
    told = [whisper("Piet Vos owes Nora a sack"), whisper("The roof leaks"), SIGHT]
    step = nora().through(HER, perceive, retrieve, percepts=told)
    assert step["noticed"][-1].recalled == [step["noticed"][0].memory]


def test_each_insight_cites_the_memories_that_the_mind_numbered():
    def insights(question, who):
        at = {memo.text: number for number, memo in question.numbered.items()}
        return {"insights": [
            {"insight": "Rain is a worry", "because": [at["The roof leaks"], at["The gutter leaks"]]},
            {"insight": "Gutters fail", "because": [at["The gutter leaks"]]},
        ]}  # fmt: skip

    staged = nora(focus=lambda *_: {"questions": ["What leaks?"]}, insights=insights)
    told = [whisper("The roof leaks"), whisper("The gutter leaks")]
    step = staged.through(HER, perceive, reflect, percepts=told)
    roof, gutter = (each.memory for each in step["noticed"])
    drawn = {m.text: m.evidence for m in step["effects"].memories if m.kind == "reflection"}
    assert drawn == {"Rain is a worry": (roof, gutter), "Gutters fail": (gutter,)}
    assert step["me"].unreflected == 0


def test_plan_lays_out_a_day_that_ends_in_sleep_and_is_remembered():
    staged = nora()
    step = staged.through(HER, plan, me=staged.state(HER).model_copy(update={"agenda": []}))
    agenda, (memory,) = step["me"].agenda, step["effects"].memories
    assert [item.where.split(":")[0] for item in agenda] == ["Bakery", "Mill House", "Mill House"]
    assert (agenda[-1].purpose, f"{agenda[-1].start:%H:%M}") == ("sleep", "22:00")
    assert agenda[0].parts
    assert agenda[0].because == (memory.id,)


def test_react_opens_a_talk_with_its_purpose_and_converse_proposes_it():
    staged = nora(decide=lambda q, who: talks_to("Piet", "Flour.") if q.header.now.minute else None)
    staged.state(HER).ties.clear()
    step = staged.through(HER, perceive, react, converse, percepts=[SIGHT])
    assert (step["me"].opening.person, step["me"].opening.purpose) == (HIM, "Flour.")
    assert [(each.partner, each.private) for each in step["effects"].talks] == [(HIM, False)]


def test_converse_goes_up_privately_with_secret_business():
    def intend(question, who):
        return intends(new("showing the tarantula", person="Piet")) if question.whisper else None

    told = [whisper("Show Piet the tarantula")]
    staged = nora(intend=intend, secrets=lambda *_: secret(1))
    step = staged.through(HER, perceive, interpret, converse, percepts=told, approaching=HIM)
    assert [each.private for each in step["effects"].talks] == [True]


@pytest.mark.parametrize(("others", "to", "weight"), [((HIM,), "Nora", 2), ((HIM, RITA), "everyone", 0)])  # fmt: skip
def test_hear_quotes_each_line_and_only_one_for_oneself_leads_to_reflection(others, to, weight):
    staged = nora()
    step = staged.through(HER, hear, dialogue=talk((HIM, "Hello."), others=others))
    (memory,) = step["effects"].memories
    assert (memory.text, memory.evidence) == (f'Piet Vos said to {to}: "Hello."', ("t.0",))
    assert step["me"].unreflected - staged.state(HER).unreflected == weight


@pytest.mark.parametrize("how", [{"matter": "a leaking roof"}, {}])
def test_recall_goes_by_the_matter_and_the_last_line_and_leaves_this_talk_out(how):
    told = [whisper("The roof leaks"), *(whisper(f"Buy {n} eggs") for n in range(5))]
    dialogue = talk((HIM, "Well?" if how else "Is that roof leaking?"), **how)
    step = nora().through(HER, perceive, hear, recall, percepts=told, dialogue=dialogue)
    assert step["recalled"][0] == step["noticed"][0].memory
    assert step["effects"].memories[-1].id not in step["recalled"]


@pytest.mark.parametrize("tells", [False, True])
def test_confide_weighs_a_secret_for_everyone_present_once(tells):
    staged = nora(confide=lambda *_: confides(tells))
    staged.state(HER).shared[TARANTULA] = [HIM]
    assert staged.through(HER, confide, dialogue=talk())["me"].withheld == []
    step = staged.through(HER, confide, dialogue=talk(others=(HIM, RITA)))
    staged.through(HER, confide, dialogue=talk(others=(HIM, RITA), is_first_turn=False))
    assert step["me"].withheld == [TARANTULA] * (not tells)
    assert [question.listener for question in staged.asked("confide")] == ["Piet, Rita"]


@pytest.mark.parametrize(
    ("reply", "meeting", "expected"),
    [
        ({"to": "Rita"}, "", (RITA, False, False)),
        ({"talk": "wraps up"}, "", (HIM, True, True)),
        ({"talk": "wraps up"}, "roof", (HIM, True, False)),
        ({"talk": "leaves"}, "roof", (HIM, True, True)),
    ],
)
def test_speak_in_a_group_says_for_whom_and_whether_it_leaves(reply, meeting, expected):
    staged = nora(speak=lambda *_: says("On Friday.", [2]) | reply)
    staged.state(HER).withheld = [TARANTULA]
    group = talk(others=(HIM, RITA), addressable=[HIM, RITA], meeting=meeting, turns_left=4)
    step = staged.through(HER, speak, dialogue=group)
    (line,) = step["effects"].said
    assert (line.listener, line.to_all, line.parting) == expected
    assert (line.evidence, line.private, step["me"].shared[FAIR]) == ((FAIR,), False, [HIM, RITA])


def test_speak_lowers_the_voice_for_a_secret_and_has_the_purpose():
    staged = nora()
    staged.state(HER).opening = Opening(person=RITA, purpose="Flour.", until="2024-05-06 09:00")
    staged.state(HER).telling = [TARANTULA]
    step = staged.through(
        HER, speak, dialogue=talk(others=(RITA, HIM), comes_up=True, turns_left=4)
    )
    assert [(line.private, line.to_all) for line in step["effects"].said] == [(True, False)]
    assert staged.asked("speak")[0].purpose == "Flour."


@pytest.mark.parametrize("is_secret", [False, True])
def test_a_vote_rests_on_what_it_cites_and_on_the_nearest_line(is_secret):
    staged = nora(
        vote=lambda *_: {"reason": "Slate lasts longer", "choice": "slate", "because": [2]}
    )
    ballot = Ballot(question="Which roof?", choices=["slate", "thatch"], secret=is_secret)
    said = (HIM, "Thatch is cheap."), (RITA, "Slate lasts longer.")
    step = staged.through(HER, hear, vote, dialogue=talk(*said, others=(HIM, RITA), ballot=ballot))
    _, ritas, cast = step["effects"].memories
    assert cast.evidence == (FAIR, ritas.id)
    assert (cast.id in step["me"].secrets) == is_secret
    assert [(e.data["choice"], e.data["memory"]) for e in step["effects"].events] == [("slate", cast.id)]  # fmt: skip


@pytest.mark.parametrize("others", [(HIM,), (HIM, RITA)], ids=["pair", "group"])
def test_debrief_corrects_marks_secrets_and_changes_feelings_in_a_talk_of_any_size(others):
    def answer(question, who):
        wrong = next(n for n, memo in question.numbered.items() if "Friday" in memo.text)
        facts = (
            {"fact": "The fair is on Sunday", "importance": 6, "replaces": wrong},
            {"fact": "The miller is broke", "importance": 7, "privacy": "secret"},
        )
        return learns(*facts, ties=feels("Piet", "grateful"))

    said = (HIM, "The fair is on Sunday, not Friday."), (others[-1], "The miller is broke.")
    staged = nora(debrief=answer)
    step = staged.through(HER, hear, debrief, dialogue=talk(*said, others=others))
    first, second, fair, broke = step["effects"].memories
    me = step["me"]
    assert (fair.evidence, broke.evidence, broke.speaker) == ((first.id,), (second.id,), others[-1])
    assert (me.corrections, me.secrets) == ({FAIR: fair.id}, [TARANTULA, broke.id])
    assert [(me.ties[o].feeling, me.ties[o].talks) for o in others] == [("grateful", 1), ("", 1)][: len(others)]  # fmt: skip
    assert me.shared[broke.id] == list(others)
    assert [question.kind for question in staged.asked()] == ["debrief"]


def test_debrief_asks_nothing_of_one_who_heard_nothing():
    staged = nora()
    step = staged.through(HER, hear, debrief, dialogue=talk((HER, "Hello?")))
    assert (staged.asked(), step["me"].ties[HIM].talks) == ([], 1)


def test_make_time_puts_what_was_agreed_in_the_plan():
    darts = new("playing darts", place="Green", time="4pm", day="today")
    staged = nora(debrief=lambda *_: agrees(darts))
    step = staged.through(HER, hear, debrief, make_time, dialogue=talk((HIM, "Darts at four?")))
    assert [item.where for item in step["me"].agenda if item.activity == "playing darts"] == [
        "Green"
    ]


@pytest.mark.parametrize(
    ("aim", "shown"), [("Nora secretly loves Piet.", False), ("The fair.", True)]
)
def test_neither_a_purpose_nor_a_feeling_gives_a_withheld_secret_away(aim, shown):
    staged = Staged(lane(NORA | {"about": "The fair is on Friday; Nora secretly loves Piet"}, PIET))
    me = staged.live(1 / 6).state(HER)
    me.withheld, me.ties[HIM] = [f"{HER}#1"], Tie(feeling="secretly loves him")
    me.opening = Opening(person=HIM, purpose=aim, until="2024-05-06 09:00")
    staged.through(HER, speak, dialogue=talk(comes_up=True, turns_left=4))
    prompt = staged.asked("speak")[-1].prompt()
    assert ("loves" in prompt, aim in prompt) == (False, shown)


def test_a_correction_outlasts_any_number_of_closed_intentions(monkeypatch):
    async def correct_and_go_on(step, runtime):
        me = thinker.Thinker("test", step, runtime.context)
        for kind in ("note", "plan", "plan", "plan"):
            me.outdate((await me.remember("Old", kind, "plan", "observation")).id)
        return me.update()

    monkeypatch.setattr(thinker, "MOST_OUTDATED", 2)
    step = nora().through(HER, correct_and_go_on)
    note, _, *latest = (memory.id for memory in step["effects"].memories)
    assert step["me"].outdated == [note, *latest]

"""What crosses from one resident to another, and what does not."""

import pytest

from graphville.minds import forms
from tests.stand_in import Staged, confides, feels, intends, learns, new, says, secret, talks_to
from tests.towns import NORA, PIET, events, lane

HER, HIM = NORA["name"], PIET["name"]
RITA = {"name": "Rita Holm", "home": "Barn", "work": "Bakery", "about": "Rita sweeps"}
KEEPER = NORA | {"about": "Nora runs the Bakery; Nora keeps a tarantula from Piet"}


def once(pairs, thought="Why not."):
    """Each of `pairs` goes up to the other, once, in the order given."""
    left = list(pairs)

    def decide(question, who):
        if left and left[0][0] == who and left[0][1] in question.people:
            return talks_to(left.pop(0)[1], thought)
        return None

    return decide


def talk(*residents, pairs=(("Nora", "Piet"),), settings=None, hours=1, **answers):
    return Staged(lane(*residents), settings, **{"decide": once(pairs)} | answers).live(hours)


def shown(questions, word):
    return [word in forms.messages(question, terse=False)[-1][1] for question in questions]


def said(staged):
    return [line["text"] for line in events(staged.history, "utterance")]


def her_second_fact(question, who):
    return secret(2) if who == "Nora" else None


def test_a_listener_gets_the_words_and_neither_the_purpose_nor_what_was_cited():
    staged = talk(
        KEEPER,
        PIET,
        decide=once([("Nora", "Piet")], thought="She wants his ladder."),
        speak=lambda question, who: says("Fine weather.", [2]) if not question.lines else None,
    )
    assert shown(staged.asked("speak", "Nora"), "ladder") == [True, True]
    assert events(staged.history, "utterance")[0]["evidence"] == [f"{HER}#1"]
    his = [each.model_dump_json() for each in [*staged.asked(who="Piet"), *staged.memories(HIM)]]
    assert any("Fine weather." in text for text in his)
    assert not [text for text in his if "ladder" in text or "tarantula" in text]


@pytest.mark.parametrize("tells", [False, True])
def test_a_secret_is_in_the_speech_prompt_only_if_the_mind_would_tell_it(tells):
    def intend(question, who):
        return intends(new("feeding the tarantula")) if who == "Nora" else None

    staged = talk(
        KEEPER,
        PIET,
        secrets=her_second_fact,
        intend=intend,
        confide=lambda *_: confides(tells),
        speak=lambda question, who: says(f"Line {len(question.lines)}.", ends=len(question.lines) > 2),
    )  # fmt: skip
    assert shown(staged.asked("confide"), "tarantula") == [True]
    assert shown(staged.asked("speak", "Nora"), "tarantula") == [tells] * 3


def test_citations_skip_the_secret_that_was_left_out():
    about = {"about": f"{KEEPER['about']}; Nora sings"}
    staged = talk(
        NORA | about,
        PIET,
        secrets=her_second_fact,
        speak=lambda question, who: says("I sing.", [2]) if not question.lines else None,
    )
    assert events(staged.history, "utterance")[0]["evidence"] == [f"{HER}#2"]


@pytest.mark.parametrize(("privacy", "passed_on"), [("secret", False), ("open", True)])
def test_what_was_told_in_confidence_is_kept_from_a_third_with_the_words_that_told_it(
    privacy, passed_on
):
    fact = {"fact": "Nora keeps a tarantula", "importance": 8, "privacy": privacy}
    staged = talk(
        NORA,
        PIET,
        RITA,
        pairs=[("Nora", "Piet"), ("Piet", "Rita")],
        hours=2,
        speak=lambda question, who: (
            says("I keep a tarantula.") if who == "Nora" and not question.lines else None
        ),
        debrief=lambda question, who: learns(fact) if question.others == ["Nora"] else None,
    )
    to_rita = [question for question in staged.asked("speak", "Piet") if question.other == "Rita"]
    assert set(shown(to_rita, "tarantula")) == {passed_on}


@pytest.mark.parametrize(
    ("ending", "mark", "count"),
    [(0, ".", 3), (2, ".", 4), (2, "?", 4), (99, ".", 6)],
    ids=[
        "an opening is answered",
        "so is a goodbye",
        "even with a question mark",
        "the most turns",
    ],
)
def test_the_mind_ends_the_talk(ending, mark, count):
    def speak(question, who):
        turn = len(question.lines)
        return says(f"Line {turn}{mark if turn == ending else '.'}", ends=turn >= ending)

    staged = talk(settings={"talk": {"min_turns": 5, "max_turns": 6}}, speak=speak)
    assert len(said(staged)) == count
    assert [len(question.lines) for question in staged.asked("debrief")] == [count, count]


def test_a_debrief_leaves_a_sourced_note_and_a_feeling():
    def debrief(question, who):
        return learns(
            {"fact": "The Green is flooded", "importance": 7},
            ties=feels(*question.others, "grateful"),
        )

    staged = talk(NORA, PIET | {"knows": []}, debrief=debrief)
    (note,) = (memory for memory in staged.memories(HIM) if memory.kind == "note")
    (source,) = (memory for memory in staged.memories(HIM) if memory.id in note.evidence)
    assert (note.text, note.importance, note.speaker) == ("The Green is flooded", 7, HER)
    assert (source.kind, source.speaker) == ("dialogue", HER)
    assert staged.state(HIM).ties[HER].feeling == "grateful"
    assert "Green" in staged.state(HIM).known


def test_a_memory_that_is_replaced_comes_to_mind_no_more():
    facts = iter(["The fair is on Friday", "The fair is on Sunday"])

    def debrief(question, who):
        if who == "Nora" or not (fact := next(facts, None)):
            return None
        numbered = enumerate([*question.header.facts, *question.memories], 1)
        old = next((number for number, memo in numbered if "Friday" in memo.text), None)
        return learns({"fact": fact, "importance": 8, "replaces": old})

    def speak(question, who):
        day = "Sunday" if question.header.present[0].talks else "Friday"
        return {"line": f"The fair is on {day}."} if who == "Nora" and not question.lines else None

    twice, then = once([("Nora", "Piet")] * 2), once([("Piet", "Rita")])

    def decide(question, who):
        has_heard_both = any(standing.talks == 2 for standing in question.header.present)
        return (then if has_heard_both else twice)(question, who)

    settings = {"talk": {"cooldown": 5}}
    minds = {"decide": decide, "debrief": debrief, "speak": speak}
    staged = talk(NORA, PIET, RITA, settings=settings, hours=2, **minds)
    to_rita, *_ = (
        question for question in staged.asked("speak", "Piet") if question.other == "Rita"
    )
    assert [memo.text for memo in to_rita.memories if memo.kind == "note"] == ["The fair is on Sunday"]  # fmt: skip


def test_a_corrected_fact_of_the_story_stays_with_its_correction():
    nora = {**NORA, "about": "Nora needs three more signatures"}
    answers = {
        "speak": lambda question, who: says(f"Nora needs three more signatures no longer, {len(question.lines)}.", ends=True),
        "debrief": lambda question, who: learns({"fact": "She has them all", "importance": 6, "replaces": 1}) if who == "Nora" else None,
    }  # fmt: skip
    staged = talk(nora, PIET, hours=4, **answers)
    assert (
        "signatures (since then: She has them all)" in staged.asked("decide", "Nora")[-1].prompt()
    )


def test_a_last_word_that_only_echoes_the_other_is_left_unsaid():
    def speak(question, who):
        return (
            says("I'd love to. See you at eight.", ends=True) if question.lines else says("Supper?")
        )

    assert said(talk(NORA, PIET, speak=speak)) == ["Supper?", "I'd love to. See you at eight."]


@pytest.mark.parametrize(("scaffolding", "is_open"), [("none", True), ("full", False)])
def test_a_capable_mind_may_correct_a_belief_that_only_its_own_line_names(scaffolding, is_open):
    nora = {**NORA, "about": "Nora runs the Bakery; The ferry leaves the quay at noon"}

    def speak(question, who):
        return says("The ferry leaves the quay at noon.") if who == "Nora" else says("Wrong!", ends=True)  # fmt: skip

    staged = talk(nora, PIET, settings={"scaffolding": scaffolding}, speak=speak)
    (asked,) = staged.asked("debrief", "Nora")
    assert any("ferry" in asked.numbered[n].text for n in asked.doubtful) == is_open

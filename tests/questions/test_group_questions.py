"""The forms of the questions about groups."""

import pytest

from graphville.minds import forms
from graphville.minds.question import Unusable
from graphville.questions.attend import Attend
from graphville.questions.header import Header, Memo, Persona
from graphville.questions.message import Message
from graphville.questions.speak import SpeakInGroup
from graphville.questions.vote import Vote

NOW = "2024-05-06 10:00"
HEADER = Header(who=Persona(name="Jo", short="Jo"), about=[Memo(text="Jo sails")] * 2, now=NOW)
SPEAK = SpeakInGroup(
    header=HEADER, other="Yara", others=["Yara", "Zeb", "Cy"], addressable=["Yara", "Zeb"]
)
VOTE = Vote(
    header=HEADER, memories=[], matter="?", question="?", options=["no", "Quay"], is_secret=True
)
QUESTIONS = [
    SPEAK,
    VOTE,
    Attend(header=HEADER, invitation="Come", start=NOW, end=NOW),
    Message(header=HEADER, memories=[], other="Bob", business="asking"),
]


@pytest.mark.parametrize("terse", [True, False])
@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.kind)
def test_each_example_is_a_reply_that_would_be_understood(question, terse):
    for _, answer in question.examples:
        assert forms.read(question, forms.write(answer, terse)) == answer


def test_a_terse_vote_has_a_label_that_is_no_part_of_the_choice():
    choice = VOTE.options[-1]
    answer = forms.read(VOTE, f"It suits Jo. | vote: {choice} | 1")
    assert answer.choice == choice
    assert forms.write(answer, terse=True) == f"It suits Jo. | vote: {choice} | 1"


def test_only_one_who_would_get_to_answer_can_be_addressed():
    assert "May speak to: everyone, Yara, Zeb\n" in SPEAK.prompt()
    assert forms.read(SPEAK, "Well? | - | Zeb | wraps up").to == "Zeb"
    with pytest.raises(Unusable):
        forms.read(SPEAK, "Well? | - | Cy | wraps up")


def test_a_choice_may_hold_the_terse_forms_own_separators():
    question = VOTE.model_copy(update={"options": ["a | b", "a", "c, d"]})
    for choice in question.options:
        answer = forms.read(question, f"Why not. | vote: {choice} | 1, 2")
        assert (answer.choice, answer.because) == (choice, [1, 2])


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (SPEAK, '{"line": "Well?", "to": "Zed"}'),
        (SPEAK, '{"line": "Well?", "because": [3]}'),
        (VOTE, '{"reason": "Why not", "choice": "Barn"}'),
        (VOTE, '{"reason": "Why not", "choice": "no", "because": [3]}'),
    ],
)
def test_what_does_not_exist_is_refused(question, reply):
    with pytest.raises(Unusable, match="does not exist"):
        forms.read(question, reply)

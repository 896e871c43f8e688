"""The forms of the questions about groups."""

import pytest

from graphville.minds import forms
from graphville.minds.question import Unusable
from graphville.questions.attend import Attend
from graphville.questions.discuss import Discuss
from graphville.questions.header import Header, Memo, Persona
from graphville.questions.message import Message
from graphville.questions.recap import Recap
from graphville.questions.vote import Vote

NOW = "2024-05-06 10:00"
HEADER = Header(who=Persona(name="Jo", short="Jo"), about=[Memo(text="Jo sails")] * 2, now=NOW)
DISCUSS = Discuss(
    header=HEADER, memories=[], others=["Ann", "Bob", "Cy"], addressable=["Ann", "Bob"]
)
VOTE = Vote(
    header=HEADER, memories=[], matter="?", question="?", options=["no", "Quay"], is_secret=True
)
QUESTIONS = [
    DISCUSS,
    VOTE,
    Recap(header=HEADER, lines=[]),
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


def test_a_line_for_someone_who_cannot_be_called_on_is_said_to_all():
    assert forms.read(DISCUSS, "Well? | - | Cy | wraps up").to == "everyone"


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        (DISCUSS, '{"line": "Well?", "to": "Zed"}'),
        (DISCUSS, '{"line": "Well?", "because": [3]}'),
        (VOTE, '{"reason": "Why not", "choice": "Barn"}'),
        (VOTE, '{"reason": "Why not", "choice": "no", "because": [3]}'),
    ],
)
def test_what_does_not_exist_is_refused(question, reply):
    with pytest.raises(Unusable, match="does not exist"):
        forms.read(question, reply)


def test_a_recap_cannot_take_the_residents_own_words_for_news():
    lines = [("Ann", "The mill is sold."), ("Jo", "My boat leaks.")]
    prompt = Recap(header=HEADER, lines=lines).prompt()
    assert "The mill is sold." in prompt
    assert "My boat leaks." not in prompt

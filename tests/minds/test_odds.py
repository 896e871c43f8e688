"""The temperature setting, and a model's probabilities over lettered options."""

import json
import math
import re

import pytest

from benchmarks.scripted import completion, error
from graphville.lab.fingerprint import fingerprint, of_settings
from graphville.minds import forms
from graphville.minds.grammar import as_regex
from graphville.minds.odds import tempered
from graphville.minds.question import Unusable
from graphville.questions.survey import Pick
from graphville.settings import resolve
from tests.minds.asking import Asked, in_turn, red

PICK = Pick(question="Tea?", options=["Yes", "No", "Later"])


def token(text, **rivals):
    listed = [{"token": t.replace("_", " "), "logprob": math.log(p)} for t, p in rivals.items()]
    return {"token": text, "logprob": math.log(rivals.get(text.replace(" ", "_"), 1)), "top_logprobs": listed}  # fmt: skip


def test_a_set_temperature_is_sent_with_every_attempt_and_keeps_journals_apart(server):
    server.script = in_turn(completion("No."))
    Asked(server, temperature=1.5)
    assert [request["temperature"] for request in server.requests] == [1.5, 1.5]
    given = [{}, {"temperature": 0}, {"temperature": 1}, {"models": {"m": {"temperature": 1}}}, {"models": {"m": {}}}]  # fmt: skip
    assert len({fingerprint(of_settings(resolve(each))) for each in given}) == len(given)


def test_a_model_that_refuses_a_set_temperature_stops_the_run(server):
    refusal = error(400, "Unsupported value: 'temperature'")
    server.script = lambda request: refusal if "temperature" in request else red()
    assert "`temperature`" in Asked(server, temperature=0.2).stop


@pytest.mark.parametrize(
    ("reply", "tokens"),
    [
        ("Answer: A", [token("A", A=0.9, B=0.1), token("nswer:"), token(" A", _A=0.3, A=0.1, _B=0.1, _Z=0.5)]),
        ('{"answer":"A"}', [token('{"answer":"'), token("A", A=0.8, B=0.2), token('"}')]),
    ],
)  # fmt: skip
def test_probabilities_are_those_of_the_letters_own_token(reply, tokens):
    journaled = PICK.with_odds(reply, {"content": tokens})
    assert forms.read(PICK, journaled).odds == {"A": 0.8, "B": 0.2, "C": 0}
    assert re.fullmatch(as_regex(PICK.grammar()), "Answer: A")


@pytest.mark.parametrize(
    "logprobs", [None, {}, {"content": []}, {"content": [token("B")]}, {"content": "B"}, [1]]
)
def test_without_probabilities_the_models_own_letter_stands(logprobs):
    read = forms.read(PICK, PICK.with_odds("B) No", logprobs))
    assert (read.answer, read.odds) == ("B", {})


@pytest.mark.parametrize("reply", ["D", "A) No", "A or B", "I", "A lot depends on it."])
def test_what_is_not_one_letter_of_the_list_is_no_answer(reply):
    with pytest.raises(Unusable):
        forms.read(PICK, reply)


@pytest.mark.parametrize("complaint", ["logprobs are not supported", "Bad request"])
def test_a_server_that_refuses_probabilities_is_asked_without(server, complaint):
    answer = completion(json.dumps({"answer": "C"}))
    server.script = lambda request: error(400, complaint) if "logprobs" in request else answer
    asked = Asked(server, [PICK])
    assert (asked.stop, asked.outcomes[-1], server.requests[-1]["temperature"]) == (None, "ok", 1)


def test_temperature_sharpens_or_flattens_a_draw():
    odds = {"A": 0.8, "B": 0.2, "C": 0}
    assert tempered(odds, 0) == {"A": 1, "B": 0, "C": 0}
    assert tempered(odds, None) == pytest.approx(odds)
    assert tempered(odds, 2) == pytest.approx({"A": 2 / 3, "B": 1 / 3, "C": 0})

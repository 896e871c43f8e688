"""The temperature setting, and a model's probabilities over a list of options."""

import asyncio
import json
import math
import re

import pytest

from benchmarks.scripted import completion, error
from graphville.lab.fingerprint import fingerprint, of_settings
from graphville.lab.surveys.drawing import odds_of
from graphville.minds import forms
from graphville.minds.grammar import as_regex
from graphville.minds.odds import tempered
from graphville.minds.question import Unusable
from graphville.questions.survey import Guess, Pick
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


def guessed(guess, *tokens):
    content = [token("As anyone | they would likely answer"), *tokens]
    reply = "".join(each["token"] for each in content)
    assert re.fullmatch(as_regex(guess.grammar()), reply)
    return forms.read(guess, guess.with_odds(reply, {"content": content}))


OPENS, CLOSES = token(' "', x=0.1), token('"', x=0.1)


@pytest.mark.parametrize(
    ("options", "tokens", "odds"),
    [
        (["Yes", "No"], [OPENS, token("No", No=0.3, N=0.1, Yes=0.1, Perhaps=0.5), CLOSES], {"A": 0.2, "B": 0.8}),
        (["Yes", "No"], [token(' "No', **{'_"No': 0.3, '_"Y': 0.1, '_"': 0.5}), CLOSES], {"A": 0.25, "B": 0.75}),
        (["1", "2", "10"], [OPENS, token("1", **{"1": 0.8, "2": 0.2}), token('"', **{'"': 0.1, '".': 0.2, "0": 0.1})], {"A": 0.6, "B": 0.2, "C": 0.2}),
        (["So so", "Very good", "Very bad"], [OPENS, token("So", So=0.6, Very=0.4), token(" so"), CLOSES], {"A": 0.6, "BC": 0.4}),
    ],
)  # fmt: skip
def test_the_odds_of_words_follow_the_tokens_that_were_passed_over(options, tokens, odds):
    assert guessed(Guess(question="Well?", options=options), *tokens).odds == odds


class Weighing:
    """A model that gives each word of an option a fixed weight, and takes the heaviest."""

    def __init__(self, weights):
        self.weights, self.calls = weights, 0

    async def measure(self, guess, origin):
        self.calls += 1
        left, tokens = [option.split() for option in guess.allowed.values()], []
        while len(tokens) < 2:
            word = max((words[len(tokens)] for words in left), key=self.weights.get)
            left = [words for words in left if words[len(tokens)] == word]
            gap = " " * len(tokens)
            tokens.append(token(gap + word, **{gap.replace(" ", "_") + w: p for w, p in self.weights.items()}))  # fmt: skip
        return guessed(guess, OPENS, *tokens, CLOSES)


@pytest.mark.parametrize(("very", "calls", "shares"), [(0.2, 2, (0.75, 0.25)), (0.001, 1, (0.5, 0.5))])  # fmt: skip
def test_options_that_begin_alike_are_asked_again_unless_they_are_negligible(very, calls, shares):
    model = Weighing({"Very": very, "Quite": 0.6, "good": 0.45, "bad": 0.15})
    guess = Guess(question="Well?", options=["Very good", "Quite good", "Quite bad", "Very bad"])
    odds, share = asyncio.run(odds_of(guess, None, model)), very / (very + 0.6)
    wanted = share * shares[0], (1 - share) * 0.75, (1 - share) * 0.25, share * shares[1]
    assert (list(odds.values()), model.calls) == (pytest.approx(wanted, abs=1e-4), calls)


def test_bare_numbers_are_listed_from_the_top_and_keep_their_letters():
    guess = Guess(question="Well?", options=["-1: Bad", "0", "1: Good", "No idea"])
    assert "Choices: 1: Good; 0; -1: Bad; No idea\n" in guess.prompt()
    assert guess.lettered["A"] == "-1: Bad"
    assert "1 cat; 2 cats" in Guess(question="Well?", options=["1 cat", "2 cats"]).prompt()

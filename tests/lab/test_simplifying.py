"""What a small model is shown of a person from a table, on a scripted server."""

import json
import re
import zipfile
from collections import Counter
from pathlib import Path

import pytest
import yaml

from benchmarks.scripted import completion, sound
from benchmarks.scripted_answers import kind_of, prompt_of
from graphville.lab.validation import validating
from tests.minds.test_odds import token

VISITS = [f"How often do you visit site {n} in an ordinary week of the year?" for n in range(12)]
OWNS, YES = "Do you own a boat?", token("Yes", Yes=0.6, No=0.2)
STEPS = [
    {"show": "Thank you for coming."},
    {"show": "A berth costs ten crowns."},
    {"name": "arm", "pick": 1, "shuffle": [{"name": "kind", "show": "Thank you kindly."}, {"name": "curt", "show": "Thank you."}]},
    {"name": "sell", "ask": "Would you sell a boat?", "choices": ["Yes", "No"]},
    {"name": "tea", "ask": "Tea?", "choices": ["Yes", "No"]},
]  # fmt: skip


def simplifying(request):
    prompt = prompt_of(request)
    question, _, answer = prompt.removeprefix("Q: ").partition("\nA: ")
    owning = "Has a boat." if answer == "Yes" else "Lacks a boat."
    replies = {
        "restate": {"sentence": owning if question == OWNS else f"{answer} goes to {question[23:30]} for amusement."},
        "preamble": {"sort": "thanks or reassures" if "Thank" in prompt else "gives facts or a story"},
        "portrait": {"clue": "Has a boat." if "Has a" in prompt else "None", "side": "Liberal" if "Has a" in prompt else "Not known"},
    }  # fmt: skip
    if kind_of(request) == "survey" and "grounds" in request["messages"][0]["content"]:
        return guessing(YES)
    reply = replies.get(kind_of(request))
    return completion(json.dumps(reply)) if reply else sound(request)


def guessing(*tokens):
    """A reply in words, whose answer is made of these tokens."""
    content = [token('{"grounds":"As anyone","answer":"', x=0.1), *tokens, token('"}', x=0.1)]
    response = completion("".join(each["token"] for each in content))
    response.body["choices"][0]["logprobs"] = {"content": content}
    return response


@pytest.fixture
def ask(cli, server, monkeypatch):
    """Three people, of whom two gave the same answers."""
    monkeypatch.setattr(validating, "plot_scores", lambda scores, path: None)
    server.script = simplifying

    def command(visits=12, owner="Yes", **settings):
        rows = [[OWNS, "sell", "tea", *VISITS[:visits]]]
        rows += [[owns, "Yes", "No", *["Never"] * visits] for owns in (owner, "No", "No")]
        Path("people.csv").write_text("\n".join(map(",".join, rows)))
        Path("asked.yaml").write_text(yaml.safe_dump({"questions": STEPS}))
        small = {"base_url": server.url, "format": "json_schema", "model": "m-2b", "embedder": "lexical"}  # fmt: skip
        Path("settings.yaml").write_text(yaml.safe_dump(small | settings))
        flags = ("--hold-out", "sell,tea", "--settings", "settings.yaml", "--out", "out", "--json")
        return cli("validate", "asked.yaml", "people.csv", *flags).json

    return command


def picks(server, word=""):
    asked = (prompt_of(each) for each in server.requests if kind_of(each) == "survey")
    return [prompt for prompt in asked if word in prompt]


def calls(server):
    return Counter(map(kind_of, server.requests))


def test_an_answer_a_text_and_a_portrait_are_paid_for_once_however_many_share_them(ask, server):
    ask()
    assert [calls(server)[kind] for kind in ("restate", "preamble", "portrait")] == [14, 2, 2]


def test_a_question_shows_the_portrait_and_only_the_answers_that_are_akin_to_it(ask, server):
    ask()

    def people(question):
        return {re.search("This person: (.*)", prompt)[1] for prompt in picks(server, question)}

    assert people("Tea?") == {"A liberal. Has a boat.", "An ordinary adult."}
    assert people("sell a boat") == people("Tea?") | {"Lacks a boat."}


def test_people_who_are_shown_the_same_share_a_reply_and_each_draws_from_its_odds(ask, server):
    ask()
    assert len(picks(server)) == len(set(picks(server)))
    residents = json.loads(Path("out/validation.json").read_text())
    assert str(residents).count("'probabilities': {'Yes': 0.75, 'No': 0.25}") == 2 * 3 * 2


def test_where_a_server_gives_no_odds_it_draws_each_persons_answer(ask, server):
    server.script = lambda each: sound(each) if kind_of(each) == "survey" else simplifying(each)
    ask()
    drawn = [each for each in server.requests if each["temperature"] == 1]
    # Three people answer two questions, told and untold. Two have nothing akin to one of them.
    assert len(drawn) == 3 * 2 * 2 - 2
    assert "'probabilities': {'" not in str(json.loads(Path("out/validation.json").read_text()))  # fmt: skip


def test_a_few_answers_are_all_shown_and_need_no_portrait(ask, server):
    ask(visits=1)
    assert len(picks(server, "This person: Has a boat. Never goes to site 0")) == 2
    assert not calls(server)["portrait"]


def test_a_long_answer_keeps_the_persons_own_words(ask, server):
    words = "Only since my uncle left me his " + "old " * 30 + "skiff"
    ask(visits=0, owner=words)
    assert len(picks(server, words)) == 2 and calls(server)["restate"] == 1


def test_a_formality_is_left_out_and_named_but_a_treatment_never_is(ask, server):
    notes = ask()["notes"]
    assert not picks(server, "for coming")
    assert picks(server, "ten crowns") == picks(server, "Thank you") == picks(server)
    assert 'answered without them: "Thank you for coming."' in str(notes)


@pytest.mark.parametrize("settings", [{"model": "m-70b"}, {"scaffolding": "examples"}])
def test_any_other_model_sees_every_answer_and_text(ask, server, settings):
    assert "formalities" not in str(ask(**settings)["notes"])
    assert set(calls(server)) == {"survey"} and picks(server, "for coming") == picks(server)
    assert {prompt.count("How often") for prompt in picks(server, OWNS)} == {12}


def test_what_the_model_cannot_simplify_is_shown_as_it_is(ask, server):
    server.script = lambda each: guessing(YES) if kind_of(each) == "survey" else completion("?")
    ask(visits=0)
    assert len(picks(server, f"{OWNS}\nA: Yes")) == 2
    assert picks(server, "for coming") == picks(server)


def test_the_simplifying_questions_can_be_routed_to_the_rules(ask, server):
    ask(routes=dict.fromkeys(["restate", "preamble", "portrait"], "rule"))
    assert set(calls(server)) == {"survey"} and picks(server, "for coming") == picks(server)


def test_a_bundles_methods_say_what_the_model_was_shown(ask, cli):
    ask()
    cli("bundle", "out", "--out", "study.zip")
    with zipfile.ZipFile("study.zip") as bundle:
        (methods,) = (bundle.read(n).decode() for n in bundle.namelist() if "methods" in n.lower())
    assert all(words in methods for words in ("restated each", "model portrayed", "formalities"))

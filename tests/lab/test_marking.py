"""An answer is right by what it says, and not by the letters that it holds."""

import json
from pathlib import Path

import pytest
import yaml

from benchmarks.scripted import completion, kind_of, sound
from graphville.lab.questioning.marking import Says
from graphville.rules.saying import says
from tests.towns import NORA, lane


@pytest.mark.parametrize(
    ("answer", "phrase", "holds"),
    [
        ("I don't know. I have no memory of that", "no", False),
        ("No idea.", "no", False),
        ("No, I sold it.", "no", True),
        ("Oh, no I never did", "No", True),
        ("Yesterday I did", "yes", False),
        ("Yes. Twice.", "yes", True),
        ("I have a memory of that", "memo", False),
        ("I grow tomatoes", "Tom", False),
        ("The bridge closes in May", "closing", True),
        ("I am not against the dam", "against", False),
        ("I know nothing about Ines", "Ines", False),
        ("It wasn't Bo, but Ines did come", "Ines", True),
        ("I don't remember that", "don't", True),
        ("It starts at 9:40pm, I think", "9:40pm", True),
        ("I would give it -3", "3", False),
        ("I would give it 30", "3", False),
        ("I run the Café", "cafe", True),
        ("我不知道", "不", False),
        ("我在茶馆工作。", "茶馆", True),
    ],
)
def test_the_rules_read_whole_words_and_heed_a_denial(answer, phrase, holds):
    assert says(answer, phrase) is holds


def marks(cli, settings, *items):
    Path("town.yaml").write_text(yaml.safe_dump(lane(NORA).model_dump(mode="json", exclude_defaults=True)))  # fmt: skip
    study = {"scenario": "town.yaml", "hours": 0.1, "settings": settings, "conditions": {"a": {}}}
    study["questions"] = [{"ask": "Do you keep a goat?"} | item for item in items]
    Path("study.yaml").write_text(yaml.safe_dump(study))
    cli("experiment", "study.yaml", "--out", "out")
    return [
        json.loads(line)["right"] for line in Path("out/answers.jsonl").read_text().splitlines()
    ]


def test_not_knowing_is_not_saying_no(cli):
    items = [{"says": "no"}, {"says": "memo"}, {"never_says": "no"}, {"knows": False}, {}]
    assert marks(cli, {"mind": "rules"}, *items) == [False, False, True, True, None]


def test_a_model_judges_what_was_said_once_and_an_unusable_verdict_is_no_mark(cli, server):
    verdicts = {"yes": '{"says": true}', "no": '{"says": false}', "goat": "Hard to tell"}
    judged = []

    def script(request):
        text = " ".join(message["content"] for message in request["messages"])
        if Says.instruction in text:
            judged.append(text.rpartition('Does the answer say "')[2].partition('"')[0])
            return completion(verdicts[judged[-1]])
        if kind_of(request) == "interview":
            return completion('{"answer": "I have two, no less.", "knows": true, "because": [1]}')
        return sound(request)

    server.script, settings = script, {"base_url": server.url}
    items = [{"says": "yes"}, {"says": "no"}, {"says": "no|yes"}, {"says": "goat"}]
    assert marks(cli, settings, *items) == [True, False, True, None]
    assert (judged.count("yes"), judged.count("no")) == (1, 1)
    server.requests.clear()
    assert marks(cli, settings, *items) == [True, False, True, None]
    assert not server.requests

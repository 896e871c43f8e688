"""`benchmarks.answers` scores as LoCoMo does, and pays for no reply twice."""

import json

import pytest

from benchmarks import answers
from benchmarks.scripted import completion, error

TALK = {
    "session_1_date_time": "1:00 pm on 8 May, 2023",
    "session_1": [
        {"speaker": "Ivo", "dia_id": "D1:1", "text": "I keep bees and goats."},
        {"speaker": "Uma", "dia_id": "D1:2", "text": "Lucky you!"},
    ],
}
QA = [
    {"question": "What does Ivo keep?", "answer": "bees, goats", "category": 1},
    {"question": "Which insects does Ivo keep?", "answer": "Honey bees", "category": 4},
    {"question": "What does Uma keep?", "adversarial_answer": "bees", "category": 5},
]


@pytest.mark.parametrize(
    ("category", "wanted", "given", "f1"),
    [
        (4, "The painted boats.", "a boat and paint", 1),
        (2, "7 May 2023", "May, 2023", 0.8),
        (2, 2022, "2022", 1),
        (3, "Yes; he said so", "yes", 1),
        (1, "bees, goats", "goats, hens", 0.5),
        (4, "I don't know", None, 0),
        (5, None, None, 1),
        (5, None, "bees", 0),
    ],
)
def test_scores(category, wanted, given, f1):
    item, reply = {"category": category, "answer": wanted}, {"text": given, "knows": bool(given)}
    assert answers.score(item, {**reply, "usable": True}) == pytest.approx(f1)
    assert answers.score(item, {**reply, "usable": False}) == 0


def test_a_stopped_benchmark_goes_on_where_it_was(tmp_path, monkeypatch, server, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(answers, "AT_ONCE", 1)
    (tmp_path / "talks.json").write_text(json.dumps([{"conversation": TALK, "qa": QA}]))
    command = [
        "talks.json",
        "--base-url",
        server.url,
        "--format",
        "json_schema",
        "--embedder",
        "lexical",
    ]
    reply = completion('{"because": [1], "answer": "bees"}')
    server.script = lambda request: reply if len(server.requests) <= 4 else error(401, "No key")
    assert answers.main(command) == 3
    server.requests.clear()
    assert answers.main(command) == 0
    assert len(server.requests) == 2
    found = json.loads(capsys.readouterr().out)
    assert found["f1_by_category"] == {"multi_hop": 0.5, "single_hop": 0.6667, "adversarial": 0}
    assert found["f1"] == found["nearest_neighbour"]["f1"] == 0.3889
    server.requests.clear()
    assert answers.main([*command, "--limit", "2", "--timeout", "99"]) == 0
    assert not server.requests

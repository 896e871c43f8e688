import io
import json
import os
from pathlib import Path
from typing import get_args

import pytest

from benchmarks import recall
from benchmarks.scripted import completion, kind_of, sound
from graphville.lab.past import Past
from graphville.lab.questioning.briefing import briefing
from graphville.lab.questioning.why import Link
from graphville.memory.records import Kind
from graphville.runs.storage.log import RunLog
from tests.towns import NORA, PIET, lane, lived

LOCOMO = Path(os.environ.get("LOCOMO_FILE", ""))


def test_an_answer_cites_memories_and_the_run_is_left_as_it_was(cli, cafe):
    before = {path: path.read_bytes() for path in cafe.rglob("*") if path.is_file()}
    answer = cli("interview", cafe, "Klaus", "Do you know of a poetry night?", "--json").json
    assert (answer["knows"], answer["backed"], answer["mind"]) == (True, True, "rules")
    assert all("poetry night" in citation["text"] for citation in answer["citations"])
    assert answer["citations"]
    assert {path: path.read_bytes() for path in cafe.rglob("*") if path.is_file()} == before


def test_at_a_past_time_only_those_who_had_heard_know(cli, cafe):
    answers = cli(
        "interview",
        cafe,
        "everyone",
        "Do you know of a poetry night?",
        "--at",
        "2023-02-13 08:00",
        "--json",
    )
    assert [(a["knows"], a["backed"]) for a in answers.json] == [
        (True, True),
        (False, True),
        (False, True),
    ]


def test_a_conversation_keeps_its_subject(cli, cafe, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Do you know of a poetry night?\nWhen is it?\n"))
    assert "7pm" in cli("interview", cafe, "Maria", "--json").json[1]["answer"]


def test_the_papers_questionnaire_is_asked_once_and_kept(cli, cafe):
    command = (
        "interview",
        cafe,
        "everyone",
        "--questions",
        "paper",
        "--out",
        "kept.jsonl",
        "--json",
    )
    answers = cli(*command).json
    assert len(answers) >= 3 * 24
    assert not any(answer["knows"] for answer in answers if "Quentin" in answer["question"])
    kept = Path("kept.jsonl").read_text("utf-8")
    Path("kept.jsonl").write_text(
        kept.replace("I am a sociology", "As kept, sociology")[:-30], "utf-8"
    )
    assert any("As kept" in answer["answer"] for answer in cli(*command).json)
    assert Path("kept.jsonl").read_text("utf-8").count("\n") == kept.count("\n")


@pytest.mark.parametrize(("faculty", "kind"), [("reflection", "reflection"), ("planning", "plan")])
def test_hiding_a_faculty_hides_its_memories(cafe, faculty, kind):
    with RunLog.open(cafe) as log:
        past = Past(log)
        query = next(m.text for m in past.stream("Klaus Mueller").memories if m.kind == kind)
        whole, hidden = (briefing(past, "Klaus Mueller", [query], 10, h) for h in ([], [faculty]))
    assert kind in {memory.kind for memory in whole.memories}
    assert kind not in {memory.kind for memory in hidden.memories}


def test_recall_shows_parts_that_add_up_and_finds_an_old_fact(cli, cafe):
    found = cli("recall", cafe, "Klaus", "What was on fire?", "--json").json
    assert "fire" in found["hits"][0]["memory"]["text"]
    for hit in found["hits"]:
        assert hit["score"] == pytest.approx(
            sum(hit[part] * w for part, w in found["weights"].items())
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("topic", "first"), [("supper", "Morag Tarbet"), ("whale", "Ewan Tarbet"), ("ferry", None)]
)
def test_why_leads_from_every_knower_to_the_first(cli, village, topic, first):
    with RunLog.open(village) as log:
        statement = log.setup.scenario.topics[topic].statement
    knowers = cli("report", village, "--json").json["topics"][topic]["who"]
    assert len(knowers) >= 4
    for name in knowers:
        origins = cli("why", village, name, statement, "--json").json["origins"]
        assert ("seed" if first else "intervention", first) in [
            (o["kind"], o["resident"]) for o in origins if topic in o["text"]
        ]


def test_why_is_told_drawn_and_honest_about_what_is_not_believed(cli, cafe):
    told = cli("why", cafe, "Klaus", "there is a poetry night", "--picture", "why.svg").out
    assert told.index("Maria Lopez told Klaus Mueller") < told.index(
        "Isabella Rodriguez began knowing"
    )
    assert "Maria Lopez told Klaus Mueller" in Path("why.svg").read_text("utf-8")
    assert not cli("why", cafe, "Klaus", "Maria is selling a boat", "--json").json["held"]


def test_a_hermits_secret_stays_put_and_what_nobody_was_given_has_no_knower(cli, tmp_path):
    hermit = {"name": "Ada Roe", "home": "Barn", "knows": [], "about": "Ada found a chest of gold"}
    topics = {
        "gold": {"statement": "Ada found a chest of gold"},
        "wolf": {"statement": "A wolf is loose"},
        "misplaced": {"statement": "Piet found a chest of gold"},
    }
    run = lived(tmp_path / "run", lane(NORA, PIET | {"home": "Mill House"}, hermit, topics=topics))
    for flags in ((), ("--ask",)):
        report = cli("report", run, *flags, "--json").json
        assert [topic["knowers"] for topic in report["topics"].values()] == [1, 0, 0]
        assert report["density"] == {"start": 0, "end": pytest.approx(1 / 3, abs=1e-3)}


def test_a_plain_report_asks_nothing_and_a_yes_without_a_memory_is_counted(cli, server):
    supported = completion('{"verdict": "supported"}')
    server.script = lambda request: supported if kind_of(request) == "verify" else sound(request)
    cli("run", "--out", "run", "--base-url", server.url, "--hours", 0.1)
    yes = completion('{"answer": "Yes, of course.", "because": []}')
    server.requests = []
    server.script = lambda request: yes if kind_of(request) == "interview" else sound(request)
    Path("strict.yaml").write_text("routes: {verify: rule}")
    assert cli("report", "run", "--plots", "plots", "--json").json["measured_by"] == "memories"
    assert server.requests == []
    assert len(list(Path("plots").glob("*.png"))) == 3
    asked = cli("report", "run", "--ask", "--settings", "strict.yaml", "--json").json
    assert (asked["topics"]["poetry"]["knowers"], asked["topics"]["poetry"]["unsupported"]) == (
        1,
        2,
    )
    assert asked["invented_acquaintance"] == {"invented": 2, "answers": 6}


def test_recall_is_measured_on_a_small_conversation(sentence_embedder):
    def turns(session, *said):
        return [
            {"speaker": "AB"[n % 2], "dia_id": f"D{session}:{n}", "text": text}
            for n, text in enumerate(said)
        ]

    old = turns(1, "What did you name your tortoise?", "Gerald, after my uncle.")
    recent = turns(2, *(f"Lovely weather for day {n} of the holiday." for n in range(30)))
    conversation = {
        "session_1": old,
        "session_1_date_time": "1:56 pm on 8 May, 2023",
        "session_2": recent,
        "session_2_date_time": "9:00 am on 1 July, 2023",
    }
    qa = [
        {"question": "What is B's pet reptile called?", "evidence": ["D1:1"]},
        {"question": "?", "evidence": ["D9"]},
    ]
    found = recall.measure([{"conversation": conversation, "qa": qa}])
    assert (found["questions"], found["recall_at_10"], found["paper_recall_at_10"]) == (1, 1, 0)


@pytest.mark.skipif(not LOCOMO.is_file(), reason="set LOCOMO_FILE to a copy of LoCoMo")
def test_recall_on_locomo(sentence_embedder):
    assert recall.measure(json.loads(LOCOMO.read_text("utf-8"))[:1])["recall_at_10"] >= 0.72


@pytest.mark.parametrize("kind", get_args(Kind))
def test_why_has_words_for_every_kind_of_memory(kind):
    assert Link(
        id="Nora#0", depth=0, kind=kind, resident="Nora", time="", text=""
    ).label.startswith("Nora")

import io
import json
import os
from pathlib import Path
from typing import get_args

import pytest

from benchmarks import recall
from benchmarks.scripted import completion, kind_of, sound
from graphville.lab.questioning.why import Link
from graphville.memory.records import Kind
from graphville.runs.storage.log import RunLog
from tests.towns import NORA, PIET, lane, lived

LOCOMO = Path(os.environ.get("LOCOMO_FILE", ""))


@pytest.fixture(scope="module")
def party(tmp_path_factory):
    return lived(tmp_path_factory.mktemp("party") / "run", "examples/party.yaml")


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


@pytest.mark.parametrize(
    ("question", "answer", "flag"),
    [
        (
            "What is happening to the old bridge?",
            "Jonas told me that it is closing in March.",
            None,
        ),
        ("Who is running for mayor?", "I don't know who is running for mayor.", None),
        ("Who is running for mayor?", "I believe it is Rupert Hale.", "no memory of Rupert"),
        ("Who is running for mayor?", "Jonas is running for mayor.", "'mayor' from the question"),
        ("Did you hear about the flood?", "Yes, I did.", "says yes to"),
        ("What is happening to the old bridge?", "It collapsed in a storm.", "no memory says"),
        (
            "Did you sail to Lisbon?",
            "Yes, I sailed to Lisbon with Victor.",
            "only heard from Victor",
        ),
        ("Did you sail to Lisbon?", "Victor said that we sailed to Lisbon.", None),
    ],
)
def test_what_the_memories_dont_back_is_flagged(cli, party, server, question, answer, flag):
    reply = completion(json.dumps({"answer": answer, "because": [1]}))
    server.script = lambda request: reply if kind_of(request) == "interview" else sound(request)
    found = cli(
        "interview",
        party,
        "Klaus",
        question,
        "--role",
        "a reporter",
        "--base-url",
        server.url,
        "--json",
    ).json
    assert found["backed"] == (flag is None)
    assert flag is None or flag in " ".join(found["flags"])
    assert "A reporter asks Klaus" in server.requests[-1]["messages"][-1]["content"]


def test_reflection_changes_a_choice(cli, sentence_embedder):
    party = lived(Path("run"), "examples/party.yaml")
    question = (
        "interview",
        party,
        "Klaus",
        "Who do you have more in common with, Jonas or Maria?",
        "--json",
    )
    assert "share an interest in planets" in cli(*question).json["answer"]
    assert "share an interest" not in cli(*question, "--hide", "reflection").json["answer"]


def test_recall_shows_parts_that_add_up_and_finds_an_old_fact(cli, cafe):
    found = cli("recall", cafe, "Klaus", "What was on fire?", "--json").json
    assert "fire" in found["hits"][0]["memory"]["text"]
    for hit in found["hits"]:
        assert hit["score"] == pytest.approx(
            sum(hit[part] * w for part, w in found["weights"].items())
        )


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


def test_attendance_leaves_out_the_host_and_whoever_just_happened_to_be_there(cli, tmp_path):
    host = NORA | {
        "about": "Nora runs the Bakery; Nora is holding a class at the Bakery today at 1pm"
    }
    guest = {
        "name": "Ada Roe",
        "home": "Barn",
        "about": "Ada is going to the class at the Bakery today at 1pm",
    }
    puppet = [{"at": "2024-05-06 08:10", "control": "Piet Vos"}]
    topics = {
        "class": {
            "statement": "Nora is holding a class",
            "place": "Bakery",
            "at": "2024-05-06 13:00",
        }
    }
    run = lived(tmp_path / "run", lane(host, PIET, guest, topics=topics, events=puppet), 7)
    assert cli("report", run, "--json").json["topics"]["class"]["guests"] == ["Ada Roe"]


def test_a_plain_report_asks_nothing_and_a_yes_without_a_memory_is_counted(cli, server):
    cli("run", "--out", "run", "--base-url", server.url, "--hours", 0.1)
    yes = completion('{"answer": "Yes, of course.", "because": []}')
    server.script, server.requests = lambda request: yes, []
    assert cli("report", "run", "--plots", "plots", "--json").json["measured_by"] == "memories"
    assert server.requests == []
    assert len(list(Path("plots").glob("*.png"))) == 3
    asked = cli("report", "run", "--ask", "--json").json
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

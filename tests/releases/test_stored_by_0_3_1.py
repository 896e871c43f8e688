"""Folders that Graphville 0.3.1 wrote must open, whole, in every later version.

Never make a fixture anew. The figures here are those that 0.3.1 reported. The town is a boat club
of four, whose model was the scripted server. Its key was refused in the second round of a meeting
of three rounds, so each resident has a checkpoint that waits for a reply.
"""

import csv
import json
import zipfile
from collections import Counter
from datetime import datetime
from pathlib import Path

import networkx as nx

import graphville
from benchmarks.scripted import kind_of
from graphville.runs.storage.log import RunLog
from tests.towns import ROOT

NORA, PIET, INES, BO = EVERYONE = ["Nora Quist", "Piet Vos", "Ines Roth", "Bo Lind"]
DIGEST = "c1bafb72d17cd5fb6c88f2f78aad3f7e7044f4e78b80e489d9b085e2cfcf3387"
MEMORIES = {"seed": 13, "observation": 50, "dialogue": 46, "note": 8, "plan": 8}
PAID_FOR = {
    ("trust", "09:10"): {NORA: "1", PIET: "1", INES: "7", BO: "1"},
    ("site", "09:20"): {NORA: "south", PIET: "north", INES: "south", BO: "north"},
}
TEAM = ("team", "helpdesk", "--mind", "rules", "--embedder", "lexical", "--memory", "hybrid")


def unpack(name):
    with zipfile.ZipFile(ROOT / f"tests/fixtures/0.3.1/{name}.zip") as archive:
        archive.extractall(name)
    return Path(name)


def rows(path):
    lines = Path(path).read_text("utf-8-sig").splitlines()
    return list(csv.DictReader(lines) if str(path).endswith(".csv") else map(json.loads, lines))


def waves(cli, run):
    cli("export", run, "--format", "csv", "--out", "tables")
    found = {}
    for row in rows("tables/answers.csv"):
        found.setdefault((row["survey"], row["time"][11:16]), {})[row["resident"]] = row["answer"]
    return found


def test_a_run_reports_what_it_did_then(cli):
    report = cli("report", unpack("meeting"), "--json").json
    assert (report["now"], report["finished"]) == ("2024-05-06 09:40", False)
    assert report["digest"] == DIGEST
    assert {kind: count for kind, count in report["memories"].items() if count} == MEMORIES
    assert (report["conversations"], report["utterances"]) == (5, 19)
    held = {NORA: {"coin": 2}, PIET: {"oar": 2}, INES: {"coin": 1}, BO: {"coin": 2}}
    assert (report["holdings"], report["stock"]) == (held, {"Boat Shed": {"bun": 6}})
    assert report["deals"] == {"give": 6, "use": 1, "offer": 2, "refuse": 2}
    money = report["meetings"]["money"]
    assert (money["asked"], money["held"], money["tally"]) == (EVERYONE, False, None)
    assert report["surveys"]["trust"]["pending"] == ["2024-05-06 10:20"]
    calls = {kind: usage["calls"] for kind, usage in report["model"]["by_question"].items()}
    assert (calls["speak"], calls["discuss"], calls["deal"]) == (15, 7, 17)


def test_a_run_is_exported_whole(cli):
    assert waves(cli, unpack("meeting")) == PAID_FOR
    for form in ("jsonl", "graphml", "markdown", "html", "movement"):
        cli("export", "meeting", "--format", form, "--out", form)
    assert len(rows("jsonl/memories.jsonl")) == sum(MEMORIES.values())
    assert len(rows("jsonl/conversations.jsonl")) == 19
    assert [row["party"] for row in rows("tables/residents.csv")] == ["green", "blue"] * 2
    assert nx.read_graphml("graphml/social.graphml").has_edge(NORA, BO)


def test_a_belief_is_traced_to_its_announcement(cli):
    belief = "The county has given the club a grant"
    found = cli("why", unpack("meeting"), "Piet", belief, "--mind", "rules", "--json").json
    assert "intervention" in [origin["kind"] for origin in found["origins"]]


def test_a_meeting_that_was_cut_short_goes_on_to_its_vote(cli, server):
    report = cli("resume", unpack("meeting"), "--base-url", server.url, "--json").json
    assert (report["finished"], report["model"]["fallbacks"]) == (True, 0)
    money = report["meetings"]["money"]
    assert (sorted(money["came"]), sum(money["tally"].values())) == (sorted(EVERYONE), 4)
    assert sum(held.get("oar", 0) for held in report["holdings"].values()) == 2
    with RunLog.open(Path("meeting")) as log:
        assert log.digest(before=4) == DIGEST

    found = waves(cli, "meeting")
    assert {wave: found[wave] for wave in PAID_FOR} == PAID_FOR
    # A share was then the same people each time: those who heard of the grant.
    assert (list(found["half", "10:20"]), list(found["trust", "10:20"])) == ([NORA, PIET], EVERYONE)
    assert Counter(map(kind_of, server.requests))["survey"] == 2 + 4


def test_a_fork_from_within_the_meeting_holds_its_vote(cli):
    cli("fork", unpack("meeting"), "fork", "--at", "2024-05-06 09:40")
    money = cli("resume", "fork", "--mind", "rules", "--json").json["meetings"]["money"]
    assert sorted(money["votes"]) == sorted(EVERYONE)


def test_a_memory_stream_has_all_that_it_had(cli):
    with graphville.MemoryStream(unpack("memories"), mind="rules") as memories:
        roses = memories.recall("Who planted roses?", top=1, where={"user": "ann"})[0]
        assert (roses.id, roses.text) == ("memory#0", "Ann planted roses in her garden")
        assert (roses.created, roses.importance) == (datetime(2024, 5, 6, 8), 7)
        assert roses.metadata == {"user": "ann", "year": 2024}
        insight = memories.why("memory#5")[0]
        assert insight.evidence == ("memory#1", "memory#0", "memory#2")
        assert insight.forgotten_evidence == ("memory#2",)
        found = [memory.text for memory in memories.recall("a spare key, a gnome", top=20)]
        assert sorted(found) == [
            "Ann planted roses in her garden",
            "Ann waters the garden every morning",
            "Ann's days are settling into a pattern",
            "Bob likes black tea",
            "I did, on Sunday",
            "Who mended the ferry?",
        ]
        tea = memories.get(("users", "bob"), "drink").value
        assert tea == {"text": "Bob likes black tea", "cups": 3}
        assert memories.add("Bob sold the ferry").id == "memory#7"
    with graphville.MemoryStream("memories", mind="rules") as memories:
        assert memories.recall("sold", top=1)[0].text == "Bob sold the ferry"


def test_a_team_reports_what_it_did_then_and_goes_on(cli):
    scores = rows(unpack("team") / "scores.csv")
    Path("team/scores.csv").unlink()
    report = cli(*TEAM, "--count", 30, "--out", "team", "--json").json
    assert (report["tasks"], report["episodes"], report["ts"], report["cma"]) == (
        30,
        52,
        26.8,
        496.0,
    )
    assert {procedure["id"] for procedure in report["procedures"]} == {"agent3#21", "agent2#15"}
    assert rows("team/scores.csv") == scores
    more = cli(*TEAM, "--count", 32, "--out", "team", "--json").json
    assert (more["tasks"], more["curves"]["score"][:30]) == (32, report["curves"]["score"])


def test_an_experiment_keeps_its_runs_and_its_answers(cli):
    results = rows(unpack("experiment") / "results.csv")
    assert [float(row["trust: change"]) for row in results] == [0, 3, 0, 1.5]
    tallies = []
    for row in results:
        report = cli("report", f"experiment/{row['run']}", "--json").json
        means = [wave["mean"] for wave in report["surveys"]["trust"]["waves"]]
        assert means == [float(row[f"trust at 2024-05-06 {at}: mean"]) for at in ("09:10", "10:20")]
        tallies.append(report["meetings"]["money"]["tally"]["jetty"])
    assert tallies == [2, 2, 3, 3]
    cli("blind", "experiment", "--out", "sheet.csv")
    assert Counter(row["answer"] for row in rows("sheet.csv")) == Counter(
        row["answer"] for row in rows("experiment/answers.jsonl")
    )
    run = f"experiment/{results[1]['run']}"
    report = cli("resume", run, "--mind", "rules", "--hours", 0.3, "--json").json
    assert report["now"] == "2024-05-06 10:50"

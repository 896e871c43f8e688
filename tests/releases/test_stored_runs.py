"""Folders that Graphville 0.1.0 wrote must open in every later version.

Never make a fixture anew: add others for each later release. In each town, Nora holds a concert at
the Boat Shed at noon on May 6, and invites Piet. The figures here are those that 0.1.0 reported.
Nothing is asserted about the exact course of a resumed run, which may differ between versions.
"""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import pytest

import graphville
from graphville.runs.storage.log import RunLog
from tests.towns import ROOT

NORA, PIET = "Nora Quist", "Piet Vos"


@dataclass
class Stored:
    name: str
    mind: str
    now: str
    ticks: int
    events: int
    memories: int
    utterances: int
    calls: int
    guests: list
    digest: str


STORED = [
    # The budget ran out in mid-tick, after Piet accepted and hours before the concert.
    Stored("invitation", "embedded", "2024-05-06 09:20", 2, 19, 22, 4, 10, [],
           "12a567396a58204ca13ff42e078b940a2e06bd0a06ee7d96e3a39dea80573c84"),
    # The budget ran out in the middle of a conversation, while Piet was helping to set up.
    Stored("conversation", "embedded", "2024-05-06 11:10", 13, 49, 38, 4, 14, [PIET],
           "1563a9f61590efaca7d39017d29ec2be1ccb60d2ead26f26f6f40b8a558f6941"),
    # Made with the plug-in tally.py, which is in the folder.
    Stored("plugin", "rules", "2024-05-06 10:30", 9, 43, 34, 4, 0, [],
           "7705f4ec22462da4764ff88e5c870b13e05fc31c13583a904075e6200cec3e09"),
    # Two days with `learning: true`, in which the two share a bathroom.
    Stored("learning", "rules", "2024-05-08 10:00", 294, 631, 537, 93, 0, [PIET],
           "812ef8d61e517371cbb791bd5a7230f1a151d8b7ebe21994503b34c22999909e"),
]  # fmt: skip


def unpack(name):
    with zipfile.ZipFile(ROOT / f"tests/fixtures/0.1.0/{name}.zip") as archive:
        archive.extractall(name)
    return Path(name)


@pytest.fixture(params=STORED, ids=lambda stored: stored.name)
def stored(request, cli):
    unpack(request.param.name)
    return request.param


def resume(cli, stored, folder, *flags):
    plugin = ("--plugin", "plugin/tally.py") if stored.name == "plugin" else ()
    return cli("resume", folder, "--mind", "rules", *plugin, *flags, "--json").json


def rows(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def test_a_run_reports_what_it_did_then(cli, stored):
    report = cli("report", stored.name, "--json").json
    assert (report["mind"], report["now"]) == (stored.mind, stored.now)
    assert report["digest"] == stored.digest
    assert sum(report["memories"].values()) == stored.memories
    assert (report["utterances"], report["model"]["calls"]) == (stored.utterances, stored.calls)
    concert = cli("report", stored.name, "--judge", "--mind", "rules", "--json").json["topics"][
        "concert"
    ]
    assert (concert["who"], concert["guests"]) == ([NORA, PIET], stored.guests)
    assert concert["attended"] == len(stored.guests)


def test_a_run_is_exported_whole(cli, stored):
    for form in ("jsonl", "csv", "graphml", "markdown", "html", "movement"):
        cli("export", stored.name, "--format", form, "--out", form)
    tables = ("events", "memories", "conversations", "calls")
    counts = [len(rows(f"jsonl/{table}.jsonl")) for table in tables]
    assert counts == [stored.events, stored.memories, stored.utterances, stored.calls]
    assert nx.read_graphml("graphml/social.graphml").has_edge(NORA, PIET)
    assert "attending the concert" in Path("markdown").read_text("utf-8")


def test_a_belief_is_traced_to_its_source(cli, stored):
    belief = "Nora is holding a concert"
    found = cli("why", stored.name, "Piet", belief, "--mind", "rules", "--json").json
    assert ("seed", NORA) in [(origin["kind"], origin["resident"]) for origin in found["origins"]]


def test_a_run_resumes_and_keeps_its_past(cli, stored):
    report = resume(cli, stored, stored.name, "--hours", 1)
    assert report["finished"]
    assert report["now"] == report["end"] > stored.now
    assert sum(report["memories"].values()) > stored.memories
    with RunLog.open(Path(stored.name)) as log:
        assert log.digest(before=stored.ticks) == stored.digest


@pytest.mark.parametrize("stored", STORED[:3], ids=lambda stored: stored.name, indirect=True)
def test_a_fork_from_after_the_invitation_has_its_guest(cli, stored):
    cli("fork", stored.name, "fork", "--at", "2024-05-06 09:20")
    assert cli("report", "fork", "--json").json["topics"]["concert"]["guests"] == []
    assert resume(cli, stored, "fork", "--hours", 2)["topics"]["concert"]["guests"] == [PIET]


@pytest.mark.parametrize("name", ["invitation", "conversation"])
def test_the_host_and_the_invited_guest_turn_up_after_a_resume(cli, name):
    with graphville.load(unpack(name), mind="rules") as town:
        while f"{town.now:%H:%M}" < "12:30":
            town.step()
        where = {who: person.address for who, person in town.observe().people.items()}
        assert where == {NORA: "Boat Shed: shed", PIET: "Boat Shed: shed"}
        assert town.report()["topics"]["concert"]["guests"] == [PIET]


def test_an_accepted_invitation_becomes_an_intention_that_a_model_need_not_repeat(cli, server):
    """The scripted server knows nothing of the concert, so only the stored state can bring them."""
    with graphville.load(unpack("invitation"), base_url=server.url, max_calls=1000) as town:
        while f"{town.now:%H:%M}" < "12:30":
            town.step()
        people = town.observe().people
        assert {people[who].address for who in (NORA, PIET)} == {"Boat Shed: shed"}
        assert town.report()["topics"]["concert"]["guests"] == [PIET]
    assert server.requests


def test_a_plugin_finds_its_state_again(cli):
    cli("resume", unpack("plugin"), "--hours", 1, "--plugin", "plugin/tally.py")
    with RunLog.open(Path("plugin")) as log:
        latest = {event.resident: event.data["values"] for _, event in log.events("state")}
    assert latest == {NORA: {"hours": [9, 10, 11]}, PIET: {"hours": [9, 10, 11]}}


@pytest.mark.slow
def test_what_was_learnt_is_still_heeded_in_a_fork(cli):
    """Nora has learnt that the bathroom is taken at 22:30, and does not try it then."""
    cli("fork", unpack("learning"), "fork", "--at", "2024-05-08 06:00")
    before = cli("report", "fork", "--json").json
    assert before["memories"]["procedure"] == 1
    assert before["topics"]["concert"]["guests"] == [PIET]
    cli("resume", "fork", "--hours", 14)
    with RunLog.open(Path("fork")) as log:
        refused = [
            (f"{log.setup.clock.at(tick):%d %H:%M}", event.resident)
            for tick, event in log.events("rejection")
        ]
    assert ("06 22:30", NORA) in refused
    assert ("08 22:30", NORA) not in refused


TEAM = ("team", "helpdesk", "--mind", "rules", "--embedder", "lexical", "--memory", "shared")
PROCEDURES = {"team#30", "team#36", "team#44"}


def test_a_team_reports_and_exports_what_it_did_then(cli):
    unpack("team")
    for name in ("scores.csv", "tasks.jsonl", "evidence.graphml"):
        Path("team", name).unlink()
    report = cli(*TEAM, "--count", 30, "--out", "team", "--json").json
    assert (report["tasks"], report["episodes"], report["ts"], report["cma"]) == (30, 52, 16, 172)
    assert {procedure["id"] for procedure in report["procedures"]} == PROCEDURES
    assert len(rows("team/tasks.jsonl")) == 30
    assert "my username is unknown" in Path("team/scores.csv").read_text("utf-8")
    assert nx.read_graphml("team/evidence.graphml").has_edge("team#30", "team#2")


def test_a_team_goes_on_and_passes_its_experience_to_a_new_one(cli):
    unpack("team")
    heir = cli(*TEAM, "--count", 2, "--experience", "team", "--freeze", "--out", "heir", "--json")
    assert {procedure["id"] for procedure in heir.json["procedures"]} == PROCEDURES
    report = cli(*TEAM, "--count", 34, "--out", "team", "--json").json
    assert report["tasks"] == 34
    assert report["episodes"] > 52
    assert sum(report["curves"]["score"][:30]) == 30 * 16

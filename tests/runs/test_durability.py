import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import chromadb
import pytest
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from benchmarks.scripted import kind_of
from benchmarks.stress import stress
from graphville.minds.embedders.embedder import LEXICAL_SIZE
from graphville.minds.mind import Mind
from graphville.runs.storage.checkpoints import serializer
from graphville.runs.storage.folder import owning
from graphville.runs.storage.log import RunLog
from tests.towns import ROOT, digest, lived

RULES = ("--mind", "rules", "--json")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return digest(lived(tmp_path_factory.mktemp("whole") / "run", "cafe"))


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


@pytest.mark.slow
def test_kills_at_random_moments_change_nothing(tmp_path):
    found = stress(tmp_path, "examples/skerry_point.yaml", hours=12, kills=10, seed=1)
    assert len(found["aimed_at"]) == 5
    assert found["same_digest"]
    assert found["journaled_requests_sent_again"] == 0


def overwrite(path):
    path.write_bytes(b"\xff" * path.stat().st_size)


@pytest.mark.parametrize(
    ("mishap", "rebuilt"),
    [
        (lambda run: None, False),
        (lambda run: shutil.rmtree(run / "chroma"), True),
        (lambda run: overwrite(run / "chroma" / "chroma.sqlite3"), True),
        (
            lambda run: (
                shutil.copytree(run, "copy"),
                shutil.rmtree(run),
                Path("copy").rename(run),
            ),
            True,
        ),
    ],
    ids=["untouched", "store missing", "store damaged", "sent elsewhere"],
)
def test_a_run_goes_on_to_the_same_digest(cli, whole, mishap, rebuilt):
    cli("run", "--out", "run", "--hours", 1.5, *RULES)
    mishap(Path("run"))
    result = cli("resume", "run", "--hours", 1.5, "--json")
    assert result.json["digest"] == whole
    assert ("Rebuilding" in result.err) == rebuilt


def test_chroma_holds_every_memory_with_its_scoring_metadata(cli):
    cli("run", "--out", "run", *RULES)
    client = chromadb.PersistentClient(
        Path("run/chroma").resolve(), chromadb.Settings(anonymized_telemetry=False)
    )
    stored = client.get_collection("memories").get(include=["documents", "metadatas", "embeddings"])
    client.close()
    with RunLog.open(Path("run")) as log:
        accessed = log.last_accesses()
        logged = {
            m.id: (m.text, m.importance, accessed.get(m.id, m.created).isoformat())
            for m in log.memories()
        }
    rows = zip(stored["ids"], stored["documents"], stored["metadatas"], strict=True)
    assert {key: (text, m["importance"], m["last_access"]) for key, text, m in rows} == logged
    assert stored["embeddings"].shape == (len(logged), LEXICAL_SIZE)


def test_a_finished_run_is_left_alone(cli, whole):
    cli("run", "--out", "run", *RULES)
    assert cli("resume", "run", "--json").json["digest"] == whole
    assert "already holds a run" in cli("run", "--out", "run", *RULES, expect=2).err
    assert digest("run") == whole


def test_a_half_made_run_is_made_again(cli):
    Path("run").mkdir()
    Path("run/run.sqlite.new").write_text("cut off by a kill")
    assert cli("run", "--out", "run", "--hours", 0.1, *RULES).json["finished"]
    assert not Path("run/run.sqlite.new").exists()


def test_a_second_writer_is_refused_and_a_reader_is_not(cli):
    cli("run", "--out", "run", "--hours", 0.5, *RULES)
    with owning(Path("run")):
        assert "Another process" in cli("resume", "run", "--hours", 1, expect=2).err
        assert cli("report", "run", "--json").json["now"] == "2023-02-13 08:30"


@pytest.mark.parametrize("how", ["Ctrl-C", "full disk"])
@pytest.mark.slow
def test_a_process_that_is_stopped_exits_with_3_and_resumes(cli, tmp_path, how):
    def limit_files():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (700_000, 700_000))

    flags = ["--mind", "rules", "--embedder", "lexical", "--hours", "12", "--out", "run"]
    command = [sys.executable, "-m", "graphville", "run", *flags]
    limit = limit_files if how == "full disk" else None
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, preexec_fn=limit
    ) as child:
        if how == "Ctrl-C":
            next(line for line in child.stdout if "talks with" in line)
            child.send_signal(signal.SIGINT)
        _, errors = child.communicate()
    assert child.returncode == 3, errors
    assert "graphville resume run" in errors
    assert "Traceback" not in errors
    assert cli("resume", "run", "--json").json["digest"] == digest(
        lived(tmp_path / "calm", "cafe", 12)
    )


def test_a_step_is_taken_up_from_its_checkpoint_or_else_from_the_journal(cli, server, monkeypatch):
    flags = ("--base-url", server.url, "--concurrency", 1, "--hours", 0.1, "--json")
    expected = cli("run", "--out", "whole", *flags).json["digest"]
    nodes, ask = [], Mind.ask
    monkeypatch.setattr(
        Mind, "ask", lambda self, q, origin: nodes.append(origin.node) or ask(self, q, origin)
    )
    before_a_plan = [kind_of(request) for request in server.requests].index("day_plan")
    for name, first_node in (("sound", "plan"), ("damaged", "interpret")):
        cli("run", "--out", name, "--max-calls", before_a_plan, *flags, expect=3)
        if name == "damaged":
            overwrite(Path(name, "checkpoints.sqlite"))
        nodes.clear()
        assert cli("resume", name, "--max-calls", 99, "--json").json["digest"] == expected
        assert nodes[0] == first_node
    assert sql("sound/checkpoints.sqlite", "SELECT * FROM checkpoints") == []


def test_kept_checkpoints_can_be_read_with_langgraph(cli):
    cli("run", "--out", "run", "--hours", 0.1, "--keep-checkpoints", *RULES)
    with closing(sqlite3.connect("run/checkpoints.sqlite")) as db:
        checkpoints = list(SqliteSaver(db, serde=serializer()).list(None))
    visits = (found.checkpoint["channel_values"].get("visits", ()) for found in checkpoints)
    paths = {tuple(visit.node for visit in step) for step in visits}
    assert {("perceive",), ("perceive", "interpret", "retrieve", "plan", "react")} <= paths


def test_a_checkpoint_cannot_name_code_to_run(tmp_path):
    def naming(function, argument):
        import ormsgpack

        return "msgpack", ormsgpack.packb(
            ormsgpack.Ext(0, ormsgpack.packb((function.__module__, function.__name__, argument)))
        )

    JsonPlusSerializer(allowed_msgpack_modules=True).loads_typed(
        naming(os.makedirs, str(tmp_path / "lax"))
    )
    serializer().loads_typed(naming(os.makedirs, str(tmp_path / "ours")))
    assert [path.name for path in tmp_path.iterdir()] == ["lax"]


def test_someone_elses_run_cannot_choose_where_the_key_goes(cli, server):
    cli("run", "--out", "run", "--base-url", server.url, "--max-calls", 0, expect=3)
    sql(
        "run/run.sqlite",
        f"UPDATE meta SET value = replace(value, '{server.url}', 'https://example.invalid/v1')",
    )
    sql("run/run.sqlite", """UPDATE meta SET value = '"a colleague"' WHERE key = 'user'""")
    assert "would send your key" in cli("resume", "run", expect=2).err
    cli("resume", "run", "--base-url", server.url, "--max-calls", 999)


@pytest.mark.parametrize("at", ["2023-02-13 08:00", "2023-02-13 09:05", "2023-02-13 11:00"])
def test_a_fork_left_alone_ends_as_its_parent_did_and_pays_nothing(cli, server, at):
    parent = cli("run", "--out", "run", "--base-url", server.url, "--json").json
    cli("fork", "run", "fork", "--at", at)
    shutil.rmtree("run")
    server.requests.clear()
    assert cli("resume", "fork", "--json").json["digest"] == parent["digest"]
    assert server.requests == []


def test_a_fresh_fork_asks_again_and_a_fork_needs_a_past_time(cli, server):
    cli("run", "--out", "run", "--base-url", server.url)
    cli("fork", "run", "fork", "--at", "2023-02-13 09:00", "--fresh")
    server.requests.clear()
    cli("resume", "fork")
    assert server.requests
    assert (
        "covers 2023-02-13 08:00 to"
        in cli("fork", "run", "no", "--at", "2024-01-01 00:00", expect=2).err
    )


def test_replay_names_the_first_divergence(cli, server):
    cli("run", "--out", "run", "--base-url", server.url)
    server.requests.clear()
    assert cli("replay", "run", "--json").json["matches"]
    with RunLog.open(Path("run")) as log:
        tick, line = next((tick, event.data["text"]) for tick, event in log.events("utterance"))
        when = f"{log.setup.clock.at(tick):%Y-%m-%d %H:%M}"
    sql("run/run.sqlite", f"UPDATE calls SET reply = replace(reply, '{line}', 'Tampered!')")
    divergence = cli("replay", "run", "--json", expect=1).json["divergence"]
    assert divergence["time"] == when
    assert (line in divergence["logged"], "Tampered!" in divergence["replayed"]) == (True, True)
    assert server.requests == []


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (overwrite, "Cannot open the run log"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "later Graphville"),
    ],
)
def test_a_log_that_cannot_be_read_is_named(cli, damage, message):
    cli("run", "--out", "run", "--hours", 0.1, *RULES)
    damage(Path("run/run.sqlite"))
    assert message in cli("report", "run", expect=2).err


def test_a_run_stored_in_format_1_opens_and_resumes(cli, server):
    """The fixture stopped in mid-tick. Never make it anew: add one for each later format."""
    zipfile.ZipFile(ROOT / "tests/fixtures/run-format-1.zip").extractall("run")
    stored = cli("report", "run", "--json").json
    assert (stored["now"], stored["finished"]) == ("2023-02-13 10:50", False)
    assert stored["digest"] == "00205e2e8e55c7d2c5f57217fb76d6b71e4c60beaa874b6143e2bcd6a59d6a2e"
    resumed = cli("resume", "run", "--base-url", server.url, "--max-calls", 999, "--json").json
    assert resumed["now"] == "2023-02-13 11:00"
    assert resumed["utterances"] >= stored["utterances"] > 0
    with RunLog.open(Path("run")) as log:
        assert log.digest(before=17) == stored["digest"]

"""A bundle gives its tables again, holds nothing private, and is safe to take from a stranger."""

import json
import socket
import sqlite3
import zipfile
import zlib
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import yaml

from graphville.lab.bundles import archive
from graphville.lab.bundles.packing import bundle
from graphville.progress import Progress
from graphville.runs.storage.log import RunLog
from tests.lab.test_factors import no_plots  # noqa: F401
from tests.lab.test_surveys import NEWS, PEOPLE, TRUST, rows, town
from tests.towns import ROOT, digest, lane, lived

KEY, PLAIN_KEY = "sk-proj-A1b2C3d4E5f6G7h8", "opensesame42"
PRIVATE = ("zqleft", "zqright", "zqnew", "@post.example")
FIXTURES = ROOT / "tests/fixtures"


def private_town(**keys):
    residents = [
        {"name": name, "home": "Barn", "about": about}
        | {"attributes": {"party": party, "vote": PRIVATE[n % 2], "time": PRIVATE[n // 2], "email": f"{name}@post.example"}}
        for n, (name, about, party, _) in enumerate(PEOPLE)
    ]  # fmt: skip
    newcomer = {"name": "Cy", "home": "Barn", "about": "Cy is new"}
    newcomer["attributes"] = {"vote": "zqnew", "contact": "cy@post.example"}
    scenario = {
        "hours": 0.3,
        "residents": residents,
        "hold_out": ["vote", "time"],
        "groups": {"lefties": {"among": {"vote": "zqleft"}}, "drawn": {"share": 0.5}},
        "events": [{"at": "2024-05-06 08:10", "add": newcomer}],
        "surveys": {
            "trust": TRUST | {"at": []},
            "left": TRUST | {"at": [], "among": {"vote": "zqleft"}},
        },
    }
    return town(**scenario | keys)


def holding(file, *texts):
    """The files of a bundle that hold any of the texts, even in a compressed state."""
    found = []
    with zipfile.ZipFile(file) as zipped, TemporaryDirectory() as scratch:
        for name in zipped.namelist():
            data = zipped.read(name)
            if name.endswith(".sqlite"):
                with closing(sqlite3.connect(zipped.extract(name, scratch))) as db:
                    data += b"".join(
                        zlib.decompress(s) for (s,) in db.execute("SELECT data FROM states")
                    )
            found += [(name, text) for text in texts if text.encode() in data]
    return found


@contextmanager
def repacked(file, out="changed.zip"):
    """As someone would who unpacks it, changes it, and zips its folder."""
    with TemporaryDirectory() as scratch:
        zipfile.ZipFile(file).extractall(folder := Path(scratch, "study"))
        yield folder
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as zipped:
            for path in folder.rglob("*"):
                zipped.write(path, path.relative_to(scratch))


def execute(log, sql):
    with closing(sqlite3.connect(log)) as db:
        db.executescript(sql)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    bundle(lived(folder / "run", lane(), 0.5), folder / "run.zip", [], Progress())
    return folder / "run.zip"


def test_a_run_holds_no_key_or_held_out_column_and_still_opens_and_replays(
    cli, server, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    cli("run", private_town(), "--out", "run", "--base-url", server.url, "-q")
    cli("export", "run", "--format", "csv", "--out", "run/measures/export")
    cli("whisper", "run", "Bo", f"The key is {KEY}")
    Path("secret.json").write_text(json.dumps(KEY[::-1]))
    Path("run/measures/link.json").symlink_to(Path("secret.json").resolve())
    with RunLog.open(Path("run"), write=True) as log:
        log.put(settings=log.get("settings") | {"extra_body": {"api_key": PLAIN_KEY}})
        log.db.execute("UPDATE calls SET problem = ? WHERE rowid = 2", [f"bad key {PLAIN_KEY}"])
    asked = len(server.requests)
    packed = cli("bundle", "run", "--json")
    assert packed.json["left_out"] == ["contact", "email", "lefties", "time", "vote"]
    assert "chosen by" in packed.err
    assert holding("run.zip", KEY, KEY[::-1], PLAIN_KEY, *PRIVATE) == []

    assert "tables/answers.csv" in cli("reproduce", "run.zip", "--out", "copy").out
    ours, theirs = (cli("report", run, "--json").json for run in ("run", "copy"))
    assert (
        theirs["surveys"]["left"]["waves"][0]["mean"] == ours["surveys"]["left"]["waves"][0]["mean"]
    )
    assert set(theirs["surveys"]["trust"]["waves"][0]["by"]) >= {"party", "drawn"}
    assert cli("replay", "copy", "--json").json["matches"]
    assert len(server.requests) == asked
    methods = Path("copy/methods.md").read_text()
    assert f"was called {ours['model']['calls']} times" in methods
    assert "4 residents" in methods and TRUST["ask"] in methods
    assert "baker" in cli("interview", "copy", "Bo", "Are you a baker?", "--mind", "rules").out
    assert "baker" in cli("why", "copy", "Bo", "Bo is a baker", "--mind", "rules").out

    cli("bundle", "run", "--out", "vote.zip", "--include", "Vote")
    assert holding("vote.zip", "zqnew") and not holding("vote.zip", "@post.example", KEY)
    cli("bundle", "run", "--out", "all.zip", "--include-all")
    assert holding("all.zip", "cy@post.example") and not holding("all.zip", KEY, PLAIN_KEY)
    assert (
        "Did you mean 'vote'"
        in cli("bundle", "run", "--out", "x.zip", "--include", "vot", expect=2).err
    )
    assert "already there" in cli("bundle", "run", expect=2).err


@pytest.mark.slow
def test_an_experiment_is_computed_again_from_its_answers_and_can_be_run_again(cli):
    told = {"events": [{"at": "08:10", "announce": NEWS, "among": {"party": "green"}}]}
    plan = {
        "scenario": private_town(groups={}, surveys={"trust": TRUST | {"at": []}}),
        "settings": {"mind": "rules", "extra_body": {"api_key": PLAIN_KEY}},
        "fork_at": "2024-05-06 08:10",
        "factors": {"message": {"quiet": {}, "told": told}},
        "subgroups": ["party", "vote"],
        "topics": {"news": {"statement": NEWS}},
        "questions": [{"ask": "Are you a baker?", "to": "Bo", "says": "baker"}],
    }
    Path("plan.yaml").write_text(yaml.safe_dump(plan))
    cli("experiment", "plan.yaml", "--out", "out")
    assert {row["attribute"] for row in rows("out/subgroups.csv")} == {"party", "vote"}
    assert cli("bundle", "out", "--json").json["matches"]
    assert holding("out.zip", PLAIN_KEY, str(Path.cwd()), *PRIVATE) == []
    found = cli("reproduce", "out.zip", "--out", "copy", "--json").json
    assert found["tables"] == [
        *"summary.csv contrasts.csv subgroups.csv results.csv answers.jsonl survey-answers.csv".split()
    ]
    assert {row["attribute"] for row in rows("copy/subgroups.csv")} == {"party"}
    assert rows("copy/survey-answers.csv")[0]["time"] == "2024-05-06 08:20"
    assert "at: 08:10)" in Path("copy/methods.md").read_text()
    cli("experiment", "copy/experiment.yaml", "--out", "again")
    assert rows("again/summary.csv") == rows("out/summary.csv")

    with repacked("out.zip") as folder:
        table = folder / "contrasts.csv"
        table.write_text(table.read_text().replace(",-4.0,", ",-4.5,"))
    difference = cli("reproduce", "changed.zip", "--json", expect=1).json["difference"]
    assert (difference["file"], difference["bundled"], difference["computed"]) == (
        "contrasts.csv",
        "-4.5",
        "-4.0",
    )
    assert "trust: mean" in difference["where"]
    with repacked("out.zip") as folder:
        for path in folder.glob("runs/*/measures/observed-*.json"):
            path.write_text(
                path.read_text()
                .replace('"answer":7', '"answer":6')
                .replace('"answer": 7', '"answer": 6')
            )
    assert "summary.csv: row" in cli("reproduce", "changed.zip", expect=1).out
    with repacked("out.zip") as folder:
        study = json.loads((folder / "study.json").read_text())
        study["cells"][0]["run"] = str(Path("out", study["cells"][0]["run"]).resolve())
        (folder / "study.json").write_text(json.dumps(study))
    assert "leaves its folder" in cli("reproduce", "changed.zip", expect=2).err


def test_no_figure_by_a_held_out_column_stays_in_the_study_or_its_plots(cli, monkeypatch):
    def draw(cells, rows, path):
        path.write_text("\n".join(row["measure"] for row in rows))

    for name in ("plot_measures", "plot_contrasts"):
        monkeypatch.setattr(f"graphville.lab.experiments.results.{name}", draw)
    scenario = private_town(groups={}, events=[], feeds=["chirp"], surveys={"trust": TRUST | {"at": []}})  # fmt: skip
    plan = {"scenario": scenario, "settings": {"mind": "rules"}, "subgroups": ["vote"]}
    plan["factors"] = {"recall": {"whole": {}, "none": {"hide": "observation"}}}
    Path("plan.yaml").write_text(yaml.safe_dump(plan))
    cli("experiment", "plan.yaml", "--out", "out")
    files = {"study.json", "measures.png", "contrasts.png"}
    assert all("gap by vote" in Path("out", name).read_text() for name in files)
    assert cli("bundle", "out", "--json").json["matches"]
    assert holding("out.zip", " by vote") == []
    assert files <= {name for name, _ in holding("out.zip", "gap by party")}


def test_the_same_run_gives_the_same_bundle_with_its_digest_and_without_its_vectors(cli, small):
    cli("bundle", small.with_name("run"), "--out", "again.zip")
    assert Path("again.zip").read_bytes() == small.read_bytes()
    zipfile.ZipFile(small).extractall("copy")
    assert digest("copy") == digest(small.with_name("run"))
    with RunLog.open(Path("copy")) as log:
        assert not log.db.execute("SELECT * FROM vectors").fetchall() and not log.get("user")
    assert cli("resume", "copy", "--hours", 0.2, "--json").json["finished"]


@pytest.mark.parametrize(
    ("sql", "code", "message"),
    [
        ("DELETE FROM memories WHERE kind = 'plan'", 1, "tables/report.json: memories, plan"),
        ("UPDATE memories SET importance = 10 WHERE tick = 0", 1, "memories of tick 0"),
        ("DELETE FROM steps", 1, "run.sqlite: its SHA-256"),
        ("DROP TABLE events", 2, "damaged"),
        ("UPDATE meta SET value = '{' WHERE key = 'scenario'", 2, "damaged"),
        ("INSERT INTO ticks VALUES (1e15, '')", 2, "ticks are missing"),
        ("DROP TABLE calls; CREATE VIEW calls AS SELECT * FROM inherited", 2, "SQL that no run writes"),
        ("ALTER TABLE ticks ADD more AS (tick + 1)", 2, "SQL that no run writes"),
        (f"UPDATE states SET data = x'{zlib.compress(bytes(2_000_000)).hex()}'", 2, "too large"),
    ],
    ids=lambda value: str(value)[:30],
)  # fmt: skip
def test_a_changed_log_is_found_out(cli, small, sql, code, message):
    with repacked(small) as folder:
        execute(folder / "run.sqlite", sql)
    result = cli("reproduce", "changed.zip", expect=code)
    assert message in result.out + result.err


def test_nothing_that_a_bundle_names_is_fetched_or_run(cli, small, monkeypatch):
    with repacked(small) as folder:
        (folder / "mood.py").write_text("open('ran', 'w')")
        (folder / "checkpoints.sqlite").write_text("")
        with RunLog.open(folder, write=True) as log:
            named = {"embedder": "someone/model", "forgetting": {"after_hours": 0.1}}
            log.put(plugins=["mood.py"], settings=log.get("settings") | named)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("It used the network."))
    monkeypatch.setattr(
        "graphville.minds.embedders.embedder.local", lambda *_: pytest.fail("It loaded a model.")
    )
    assert "SHA-256" in cli("reproduce", "changed.zip", "--out", "copy", expect=1).out
    assert not [*Path().rglob("ran"), *Path().rglob("*.py"), *Path().rglob("checkpoints*")]


def with_entry(small, name, data=b"", listed=False, method=zipfile.ZIP_DEFLATED, without=None):
    with zipfile.ZipFile(small) as old, zipfile.ZipFile("bad.zip", "w") as new:
        manifest = json.loads(old.read("bundle.json"))
        manifest["files"] |= {name: ""} if listed else {}
        files = {each: old.read(each) for each in old.namelist() if each != without}
        files |= {} if without else {"bundle.json": json.dumps(manifest)}
        for each, content in (files | {name: data}).items():
            new.writestr(each, content, method if each == name else zipfile.ZIP_DEFLATED)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"name": "../up.json", "listed": True}, "leaves its folder"),
        ({"name": "/up.json"}, "leaves its folder"),
        ({"name": "..\\up.json"}, "leaves its folder"),
        ({"name": "chroma/index.pickle", "listed": True}, "no file of a bundle's"),
        ({"name": "checkpoints.sqlite", "listed": True}, "no file of a bundle's"),
        ({"name": "x.csv", "method": zipfile.ZIP_LZMA}, "another method"),
        ({"name": "x.csv", "data": bytes(30_000_000)}, "too large"),
        ({"name": "x.csv", "without": "run.sqlite"}, "run.sqlite is missing"),
        ({"name": "x.csv", "without": "bundle.json"}, "not a bundle"),
        ({"name": "bundle.json", "data": b"[1"}, "bundle.json cannot be read"),
        ({"name": "bundle.json", "data": b'{"format": 2}'}, "later Graphville"),
        ({"name": "run.sqlite", "data": b"text" * 100}, "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unfit_file_is_refused_and_nothing_is_unpacked(cli, small, monkeypatch, entry, message):
    monkeypatch.setattr(archive, "ANY_PACKING_UP_TO", 10_000_000)
    with_entry(small, **entry)
    refusal = cli("reproduce", "bad.zip", "--out", "copy", expect=2).err
    assert refusal.startswith("bad.zip cannot be used.") and message in refusal
    assert [path.name for path in Path().iterdir()] == ["bad.zip"]


def test_a_cut_or_corrupted_file_is_called_damaged_or_makes_no_difference(cli, small):
    whole = small.read_bytes()
    Path("bad.zip").write_bytes(whole[:-100])
    assert "damaged" in cli("reproduce", "bad.zip", expect=2).err
    for place in range(200, len(whole) // 2, len(whole) // 20):
        Path("bad.zip").write_bytes(
            whole[:place] + bytes(b ^ 255 for b in whole[place : place + 80]) + whole[place + 80 :]
        )
        assert "damaged" in cli("reproduce", "bad.zip", expect=2).err


@pytest.mark.slow
@pytest.mark.parametrize(
    "stored", ["0.1.0/conversation", "0.1.0/plugin", "0.3.1/meeting", "0.3.1/experiment"]
)
def test_what_a_release_stored_can_be_bundled(cli, stored):
    zipfile.ZipFile(FIXTURES / f"{stored}.zip").extractall("old")
    marker = min(
        [*Path("old").rglob("experiment.json"), *Path("old").rglob("run.sqlite")],
        key=lambda p: len(p.parts),
    )
    cli("bundle", marker.parent, "--out", "old.zip")
    found = cli("reproduce", "old.zip", "--json").json
    assert found["tables"] and ("summary.csv" in found["as_given"]) == ("experiment" in stored)


@pytest.mark.slow
def test_a_teams_experiment_is_summed_up_again_from_its_runs_figures(cli):
    Path("plan.yaml").write_text(
        "{tasks: helpdesk, count: 3, settings: {mind: rules}, contrasts: {c: [local, none]}}"
    )
    cli("experiment", "plan.yaml", "--out", "out")
    cli("bundle", "out")
    found = cli("reproduce", "out.zip", "--json").json
    assert (found["tables"], list(found["as_given"])) == (
        ["summary.csv", "contrasts.csv"],
        ["results.csv"],
    )


def test_a_validations_scores_are_computed_again_only_with_the_real_answers(cli):
    questions = [{"name": "pet", "ask": "Which pet?", "choices": ["cat", "dog"]}, {"name": "mood", "ask": "How glad?", "scale": [1, 5]}, {"name": "wish", "ask": "Any wish?", "text": True}]  # fmt: skip
    Path("survey.yaml").write_text(yaml.safe_dump({"questions": questions}))
    Path("people.csv").write_text(
        "pet,mood,wish\n"
        + "".join(f"{['cat', 'dog'][n % 2]},{1 + n % 5},zqwish {n}\n" for n in range(12))
    )
    cli(
        "validate",
        "survey.yaml",
        "people.csv",
        "--hold-out",
        "mood,wish",
        "--mind",
        "rules",
        "--out",
        "check",
    )
    found = cli("bundle", "check", "--json").json
    assert (found["matches"], found["left_out"], list(found["as_given"])) == (
        True,
        ["mood", "wish"],
        ["scores.json"],
    )
    assert holding("check.zip", "zqwish") == []
    assert (
        "--include mood,wish"
        in cli("bundle", "check", "--out", "x.zip", "--include", "mood", expect=2).err
    )
    cli("bundle", "check", "--out", "whole.zip", "--include", "mood,wish")
    assert cli("reproduce", "whole.zip", "--json").json["tables"] == ["scores.json", "answers.csv"]
    with repacked("whole.zip") as folder:
        scores = json.loads((folder / "scores.json").read_text())
        (folder / "scores.json").write_text(json.dumps(scores | {"correlation": 0.99}))
    assert "scores.json: correlation" in cli("reproduce", "changed.zip", expect=1).out


@pytest.mark.slow
def test_a_column_that_only_one_scenario_holds_out_must_be_asked_for(cli):
    Path(town(hours=0.1, hold_out=["party"])).rename("blind.yaml")
    Path("plan.yaml").write_text(
        json.dumps({"factors": {"scenario": ["blind.yaml", town(hours=0.1)]}})
    )
    cli("experiment", "plan.yaml", "--mind", "rules", "--out", "out")
    assert "--include party" in cli("bundle", "out", expect=2).err
    assert cli("bundle", "out", "--include", "party", "--json").json["matches"]

"""Python gives what the command line gives."""

import json

import pytest

import graphville
from graphville import InputError
from tests.towns import ROOT, digest, lane, lived

THEN = "2024-05-06 08:20"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    whisper = {"at": "2024-05-06 08:40", "whisper": "Piet Vos", "text": "The mill wheel is cracked"}
    return lived(tmp_path_factory.mktemp("history") / "run", lane(events=[whisper]), hours=1.5)


@pytest.mark.parametrize("at", [None, THEN])
def test_recall_and_why_are_the_commands(run, cli, at):
    history, flags = graphville.read(run), ["--json", *(["--at", at] if at else [])]
    printed = cli("recall", run, "Piet", "mill wheel", *flags).json["hits"]
    hits = history.recall("piet", "mill wheel", at=at)
    assert [(h.memory.id, h.score) for h in hits] == [
        (h["memory"]["id"], h["score"]) for h in printed
    ]
    traced = history.why("Piet", "the mill wheel is cracked", at=at)
    assert traced == cli("why", run, "Piet", "the mill wheel is cracked", *flags).json
    assert any("cracked" in memory.text for memory in history.memories("Piet", at=at)) == (
        at is None
    )


@pytest.mark.parametrize("name", ["events", "memories", "conversations", "intentions", "calls"])
def test_a_table_is_the_exported_one_up_to_a_moment(run, cli, tmp_path, name):
    cli("export", run, "--format", "jsonl", "--out", "out")
    rows = list(map(json.loads, (tmp_path / f"out/{name}.jsonl").read_text("utf-8").splitlines()))
    whole, then = (graphville.read(run).table(name, at=at) for at in (None, THEN))
    assert len(whole) == len(rows)
    assert list(then.columns) == list(whole.columns)
    for time in {"time", "created"} & set(whole.columns):
        assert len(then) == (whole[time] <= THEN).sum()
    assert "last_access" not in then or (then.last_access <= THEN).all()


def test_a_fork_lives_on_as_its_parent_did(run, tmp_path):
    with graphville.load(graphville.read(run).fork(tmp_path / "fork", at=THEN)) as town:
        assert f"{town.now:%Y-%m-%d %H:%M}" == THEN
        town.step(7)
        assert town.memories("Piet") == graphville.read(run).memories("Piet")
    assert digest(tmp_path / "fork") == digest(run)


def test_bad_arguments_are_named(run, tmp_path):
    history = graphville.read(run)
    for call, message in [
        (lambda: history.table("people"), "The tables are: events"),
        (lambda: history.memories("Piet", at="soon"), "at: should be a date"),
        (lambda: history.memories("Piet", at="2030-01-01 09:00"), "The run covers"),
        (lambda: history.recall("Zed", "x"), "no resident called"),
        (lambda: history.recall("Piet", "x", top=0), "`top`"),
        (lambda: history.fork(run), "already holds a run"),
        (lambda: graphville.read(tmp_path), "run"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


@pytest.mark.slow
def test_the_notebook_goes_from_a_scenario_to_a_plot(tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    notebook = nbformat.read(ROOT / "examples/first_study.ipynb", as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("image/png" in output.get("data", ()) for output in outputs)

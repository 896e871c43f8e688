"""Exports are whole or absent, hold any text, and name the minds behind them."""

import csv
import errno
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from matplotlib.figure import Figure

from graphville.lab.reports import export, tables
from graphville.lab.reports.plots import drawing, file_names
from tests.towns import NORA, PIET, lane, lived

FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    odd = PIET | {"name": "Piet\uffff Vos", "about": "Piet is a \ufffe baker"}
    return lived(tmp_path_factory.mktemp("lane") / "run", lane(NORA, odd), 0.5, embedder="lexical")


@pytest.mark.parametrize("form", ["graphml", "csv", "jsonl", "parquet", "markdown", "movement"])
def test_characters_that_xml_forbids_do_not_break_an_export(cli, run, form):
    files = cli("export", run, "--format", form, "--out", "out", "--json").json["files"]
    if form == "graphml":
        evidence = next(iter(map(nx.read_graphml, files)))
        assert any("a \ufffd baker" in text for _, text in evidence.nodes(data="label"))
        assert all(len(nx.read_graphml(file)) for file in files)
    elif form != "parquet":
        assert "Piet\uffff Vos" in Path(files[0]).read_text("utf-8")


def test_nor_do_they_break_a_picture(tmp_path):
    with drawing(tmp_path / "why.svg", 1, 1) as figure:
        figure.text(0, 0, "a \ufffe baker")
    assert "a \ufffd baker" in "".join(ElementTree.parse(tmp_path / "why.svg").getroot().itertext())


def test_an_export_that_fails_leaves_nothing_and_can_be_repeated(cli, run, monkeypatch):
    def fail_at_the_last(path, rows, columns):
        tables.write_csv(path, rows, columns)
        if "liking" in columns:
            raise FULL

    with monkeypatch.context() as patch:
        patch.setitem(export._WRITERS, "csv", fail_at_the_last)
        result = cli("export", run, "--format", "csv", "--out", "out", expect=2)
    assert "ties.csv" in result.err
    assert list(Path("out").iterdir()) == []
    cli("export", run, "--format", "csv", "--out", "out")


def test_a_table_or_picture_that_fails_leaves_the_old_one(tmp_path, monkeypatch):
    def rows():
        yield {"a": 1}
        raise FULL

    def half_a_picture(figure, path, **options):
        path.write_text("half")
        raise FULL

    monkeypatch.setattr(Figure, "savefig", half_a_picture)
    path = tmp_path / "old.png"
    path.write_text("old")
    for write in (tables.write_csv, tables.write_jsonl):
        with pytest.raises(OSError, match="No space"):
            write(path, rows(), ["a"])
    with pytest.raises(OSError, match="No space"), drawing(path, 1, 1):
        pass
    assert path.read_text() == "old"


def test_topics_with_like_names_get_a_picture_each():
    assert list(file_names(["a b", "a/b", "A-b"]).values()) == ["a-b", "a-b.2", "A-b.3"]


def test_a_run_that_changed_its_mind_names_both(cli, server):
    flags = ("--base-url", server.url, "--model", "first", "--embedder", "lexical")
    cli("run", "--out", "run", "--hours", 0.1, *flags)
    cli("export", "run", "--format", "markdown", "--out", "before.md")
    assert "Mind: openai (first)." in Path("before.md").read_text("utf-8")
    cli("resume", "run", "--hours", 0.1, "--mind", "rules")
    cli("export", "run", "--format", "csv", "--out", "out")
    rows = csv.DictReader(Path("out/events.csv").read_text("utf-8").splitlines())
    assert {row["mind"] for row in rows} == {"first and rules"}

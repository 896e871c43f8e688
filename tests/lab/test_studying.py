import asyncio
import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import networkx as nx
import pyarrow.parquet
import pytest

from benchmarks.scripted import completion, kind_of, sound
from graphville.lab.experiments.rating import dunn, rate
from graphville.lab.experiments.runner import run_experiment
from graphville.lab.experiments.schema import load_experiment
from graphville.lab.experiments.towns import Towns
from graphville.runs.run import Watcher
from tests.towns import NORA, PIET, ROOT, lane, lived

STUDY = """\
scenario: cafe
seeds: 2
settings: {mind: rules, embedder: lexical}
fork_at: 2023-02-13 08:30
conditions:
  whole: {}
  unreflective: {without: reflection}
  forgetful: {hide: [observation, planning, reflection]}
questions:
  - {to: Maria, ask: "What was on fire?", says: stove}
  - {to: Klaus, ask: "What do you do for a living?"}
"""


def rows(path):
    return list(csv.DictReader(Path(path).read_text("utf-8").splitlines()))


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    (folder / "study.yaml").write_text(STUDY + "hours: 1.5\n")
    towns = Towns(*load_experiment(folder / "study.yaml"))
    results = asyncio.run(run_experiment(towns, folder / "out", Watcher()))
    return folder, {"cells": [cell.row() for cell in results.cells], "summary": results.summary}


@pytest.fixture
def study(cli, finished):
    """A copy of one finished experiment, in `out`."""
    shutil.copytree(finished[0] / "out", "out")
    return finished[1]


@pytest.mark.slow
def test_the_guides_commands_lead_to_a_plot_with_intervals(cli):
    shutil.copytree(ROOT / "examples", "examples")
    sections = (ROOT / "docs/studies.md").read_text("utf-8").split("\n## ")
    (guide,) = (section for section in sections if section.startswith("A first study"))
    commands = re.findall(r"^graphville (.*)", guide, re.MULTILINE)
    outputs = [cli(*shlex.split(command)).out for command in commands]
    assert any("inner voice said" in out and "Morag Tarbet told" in out for out in outputs)
    knowers = [
        row for row in rows("runs/rumour/summary.csv") if row["measure"] == "rumour: knowers"
    ]
    assert float(knowers[0]["mean"]) == 0 < float(knowers[1]["difference_low"])
    assert Path("runs/rumour/spread-rumour.png").stat().st_size > 10_000
    assert (
        re.search(r"```yaml\n(.*?)```", guide, re.DOTALL)[1]
        in Path("examples/rumour.yaml").read_text()
    )


@pytest.mark.slow
def test_conditions_fork_from_one_past_and_each_replays(cli, study):
    runs = {cell["condition"]: f"out/{cell['run']}" for cell in study["cells"] if cell["seed"] == 0}
    assert runs["whole"] == runs["forgetful"] != runs["unreflective"]
    assert cli("report", runs["unreflective"], "--json").json["reflections"] == 0
    assert cli("replay", runs["unreflective"], "--json").json["matches"]
    scores = [row["mean"] for row in study["summary"] if row["measure"] == "right: questions"]
    assert scores == [1, 1, 0]


@pytest.mark.slow
def test_an_experiment_resumes_and_pays_for_nothing_twice(cli, server):
    text = "scenario: cafe\nhours: 0.3\nseeds: 2\nconditions: {one: {}}\nsettings: {embedder: lexical, base_url: '%s', max_calls: %d}"
    Path("study.yaml").write_text(text % (server.url, 2))
    assert "same command again" in cli("experiment", "study.yaml", expect=3).err
    Path("study.yaml").write_text(text % (server.url, 500))
    first, sent = cli("experiment", "study.yaml", "--json").json, len(server.requests)
    assert sent == first["model"]["calls"]
    assert cli("experiment", "study.yaml", "--json").json == first
    assert len(server.requests) == sent


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("to: Maria", "to: Mario", "line 10: .*nobody called"),
        ("without: reflection", "settings: {sede: 1}", "line 7: .*Did you mean 'seed'"),
        ("08:30", "23:00", "line 4: fork_at"),
    ],
)
def test_a_faulty_experiment_is_refused_before_anything_runs(cli, old, new, message):
    Path("study.yaml").write_text(STUDY.replace(old, new))
    assert re.search(message, cli("experiment", "study.yaml", expect=2).err)
    assert not Path("runs").exists()


@pytest.mark.slow
def test_blinded_rankings_come_back_as_ratings_of_the_right_conditions(cli, study):
    Path("people.csv").write_text(
        "Our answers\nResident;Question;Answer\n\nmaria;What was on fire?;=The cooker!\n"
    )
    cli("blind", "out", "--out", "sheet.csv", "--add", "people=people.csv")
    assert not re.search("whole|forgetful|people|,=", Path("sheet.csv").read_text())
    sheet = rows("sheet.csv")
    for row in (row for row in sheet if row["resident"] == "Maria Lopez"):
        row["rank"] = 1 if "cooker" in row["answer"] else 2 if "stove" in row["answer"] else 4
    with Path("filled.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(
            [sheet[0].keys(), *(row.values() for row in sheet)]
        )
    assert "named twice" in cli("rate", "out", "filled.csv", "./filled.csv", expect=2).err
    found = cli("rate", "out", "filled.csv", shutil.copy("filled.csv", "2.csv"), "--json").json
    order = [rating["condition"] for rating in found["ratings"]]
    assert (found["rankings"], order[0], order[-1]) == (4, "people", "forgetful")
    assert "no rankings" in cli("rate", "out", "sheet.csv", expect=2).err


@pytest.mark.slow
def test_a_judge_model_ranks_blind_and_is_paid_once(cli, study, server):
    def judge(request):
        answers = re.findall(r"^([A-Z]): (.*)", request["messages"][-1]["content"], re.MULTILINE)
        order = [label for label, text in sorted(answers, key=lambda a: "stove" not in a[1])]
        return (
            completion(json.dumps({"best_first": order}))
            if kind_of(request) == "judge"
            else sound(request)
        )

    server.script = judge
    found, sent = (
        cli("rate", "out", "--judge", "--base-url", server.url, "--json").json,
        len(server.requests),
    )
    assert found["ratings"][-1]["condition"] == "forgetful"
    assert "forgetful" not in str(server.requests)
    assert cli("rate", "out", "--judge", "--base-url", server.url, "--json").json == found
    assert len(server.requests) == sent


def test_statistics_match_worked_examples():
    # Mean ranks 2, 5 and 8 of 9, so the standard error is sqrt(7.5 * 2 / 3) = 2.2361.
    tests = dunn({"a": [1, 2, 3], "b": [4, 5, 6], "c": [7, 8, 9]})
    assert [test["z"] for test in tests] == pytest.approx([-1.3416, -2.6833, -1.3416], abs=1e-4)
    assert [test["p_holm"] for test in tests] == pytest.approx([0.3594, 0.02187, 0.3594], abs=1e-4)
    # Three like rankings of two: H = 3.857 before the correction for ties, of 27/35.
    assert rate([{"a": 1, "b": 2}] * 3)["kruskal_wallis"]["h"] == pytest.approx(5)


@pytest.mark.slow
def test_tables_hold_all_that_the_report_counts(cli, study):
    cafe = f"out/{study['cells'][0]['run']}"
    report = cli("report", cafe, "--json").json
    readers = {
        "jsonl": lambda path: [json.loads(line) for line in path.read_text("utf-8").splitlines()],
        "csv": rows,
        "parquet": lambda path: pyarrow.parquet.read_table(path).to_pylist(),
    }
    for form, read in readers.items():
        cli("export", cafe, "--format", form, "--out", "t")
        assert len(read(Path(f"t/memories.{form}"))) == sum(report["memories"].values())
        assert len(read(Path(f"t/conversations.{form}"))) == report["utterances"]
        assert read(Path(f"t/events.{form}"))[0]["mind"] == "rules"
        assert read(Path(f"t/calls.{form}")) == []
        first = read(Path(f"t/intentions.{form}"))[0]
        assert (first["change"], first["start"]) == ("made", "2023-02-14 19:00")
    assert "already there" in cli("export", cafe, "--format", "csv", "--out", "t", expect=2).err


def test_graphs_open_again_and_text_stays_text(cli, tmp_path):
    odd = PIET | {"name": "<i>Piet</i> $x$", "about": "=SUM(1) is a [link](x)"}
    run = lived(tmp_path / "run", lane(NORA, odd), 2, embedder="lexical")
    for form, out in (("graphml", "out"), ("csv", "out"), ("markdown", "out/timeline.md")):
        cli("export", run, "--format", form, "--out", out)
    cli("report", run, "--plots", "out")
    assert nx.read_graphml("out/social.graphml").has_edge("Nora Quist", odd["name"])
    assert nx.is_directed_acyclic_graph(nx.read_graphml("out/evidence.graphml"))
    assert "'=SUM(1) is a [link](x)" in [row["text"] for row in rows("out/memories.csv")]
    assert r"&lt;i>Piet&lt;/i> \$x\$ is working" in Path("out/timeline.md").read_text("utf-8")


@pytest.mark.slow
def test_a_condition_can_bring_a_plug_in(cli):
    Path("study").mkdir()
    Path("study/ban.py").write_text(
        "from graphville import Plugin\nplugin = Plugin('ban')\n\n"
        "@plugin.talk_rule\ndef hush(talk, scene):\n    return 'talking is forbidden'\n"
    )
    plan = "scenario: cafe\nhours: 2.5\nsettings: {mind: rules, embedder: lexical}\nconditions:\n  free:\n  banned: {plugins: ban.py}\n"
    Path("study/plan.yaml").write_text(plan)
    free, banned = (
        c["figures"] for c in cli("experiment", "study/plan.yaml", "--json").json["cells"]
    )
    assert free["conversations"] > 0 == banned["conversations"]
    assert banned["rejections"] > free["rejections"]
    Path("study/plan.yaml").write_text(plan + "fork_at: 2023-02-13 08:30\n")
    assert "fork's past" in cli("experiment", "study/plan.yaml", expect=2).err

"""An experiment runs what its file says, and reuses only runs that would come out the same."""

import json
import sys
from pathlib import Path

import pytest

from graphville.graphs.plugin_loader import load
from graphville.lab import fingerprint
from graphville.lab.experiments import folder
from graphville.settings import resolve
from tests.towns import NORA, PLACES

# Its seeds are too many for one interview, so the scorer decides which are recalled.
HOBBIES = "; ".join(f"Nora owns {n} hens" for n in range(2, 30))
TOWN = {
    "start": "2024-05-06 08:00",
    "hours": 0.1,
    "places": PLACES,
    "residents": [NORA | {"memories": [{"at": "2024-05-01 08:00", "text": "Nora hid a key under a gnome"}], "about": f"Nora bakes; {HOBBIES}"}],
}  # fmt: skip
RULES = {"mind": "rules", "embedder": "lexical"}
FORGETFUL = """\
import numpy as np
from graphville import Plugin
plugin = Plugin("forgetful")

@plugin.scorer
def only_today(c):
    return np.where([m.created.date() < c.now.date() for m in c.memories], -1000, c.scores)
"""


@pytest.fixture
def experiment(cli, monkeypatch):
    # Drawing takes most of the time, and is tested elsewhere.
    monkeypatch.setattr(
        "graphville.lab.experiments.results.plot_measures", lambda *a: a[-1].touch()
    )

    def run(conditions, **keys):
        Path("town.yaml").write_text(json.dumps(TOWN))
        plan = {"scenario": "town.yaml", "settings": RULES, "conditions": conditions, **keys}
        Path("plan.yaml").write_text(json.dumps(plan))
        return cli("experiment", "plan.yaml", "--out", "out", "--json")

    return run


def runs(result):
    return [cell["run"] for cell in result.json["cells"]]


def test_a_conditions_scorer_is_used_in_its_interviews(experiment):
    Path("forgetful.py").write_text(FORGETFUL)
    result = experiment(
        {"base": {}, "forgetful": {"plugins": "forgetful.py"}},
        questions=[{"ask": "Where did you hide the key?", "says": "gnome"}],
    )
    assert [cell["figures"]["right: questions"] for cell in result.json["cells"]] == [1, 0]


def test_conditions_that_differ_only_in_their_server_are_both_run(experiment, server):
    with type(server)() as other:
        urls = {"one": server.url, "other": other.url}
        result = experiment(
            {name: {"settings": {"base_url": url, "model": "m"}} for name, url in urls.items()}
        )
        calls = [cell["figures"]["calls"] for cell in result.json["cells"]]
        assert calls == [len(server.requests), len(other.requests)]
    assert [cell["model"] for cell in result.json["cells"]] == ["m", "m"]


def test_another_version_runs_everything_again_and_saves_the_old_results(experiment, monkeypatch):
    first = experiment({"one": {}}, questions=[{"ask": "Do you bake?"}])
    assert "starting" in first.err
    assert "reusing" in experiment({"one": {}}, questions=[{"ask": "Do you bake?"}]).err
    old = Path("out/results.csv").read_bytes()
    # As 0.1.0 wrote it.
    Path("out/experiment.json").write_text('{"conditions": ["one"]}')
    for module in (fingerprint, folder):
        monkeypatch.setattr(module, "__version__", "99.0")
    second = experiment({"one": {}})
    assert runs(second) != runs(first)
    assert "every condition is run again" in second.err
    assert Path("out/results-0.1.0/results.csv").read_bytes() == old
    assert Path("out", runs(first)[0], "run.sqlite").exists()
    assert not Path("out/answers.jsonl").exists()


def test_a_plug_ins_code_includes_the_modules_that_it_imports(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "plug.py").write_text(FORGETFUL + "\nimport my_tuning\n")
    (tmp_path / "my_tuning.py").write_text("def later():\n    from my_numbers import HALF_LIFE\n")
    found = []
    for value in (1, 2, 1):
        (tmp_path / "my_numbers.py").write_text(f"HALF_LIFE = {value}")
        found.append(fingerprint.of_plugins(load([str(tmp_path / "plug.py")])))
    del sys.modules["my_tuning"]
    assert found[0] == found[2] != found[1]


def test_an_installed_plug_in_counts_by_its_code(tmp_path, monkeypatch):
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info/METADATA").write_text("Name: mine\nVersion: 1\n")
    (tmp_path / "mine-1.dist-info/entry_points.txt").write_text(
        "[graphville.plugins]\nmine = my_plug:plugin\n"
    )
    (tmp_path / "my_plug.py").write_text(FORGETFUL)
    monkeypatch.syspath_prepend(tmp_path)
    before = fingerprint.of_plugins(load(["mine"]))
    (tmp_path / "my_plug.py").write_text(FORGETFUL.replace("-1000", "0"))
    assert fingerprint.of_plugins(load(["mine"])) != before
    del sys.modules["my_plug"]


def test_limits_are_no_part_of_a_runs_identity_but_a_models_file_is(tmp_path):
    def identity(**values):
        return fingerprint.of_settings(resolve(values))

    second = {"base_url": "http://127.0.0.1:1/v1"}
    assert identity(models={"b": second}) == identity(
        max_calls=5, concurrency=1, models={"b": second | {"timeout": 9}}
    )
    assert identity(staleness=1) != identity(staleness=1, concurrency=1)
    for name, weights in (("a", "1"), ("b", "1"), ("c", "2")):
        (tmp_path / f"{name}.gguf").write_text(weights)
    a, b, c = (identity(model=str(tmp_path / f"{name}.gguf")) for name in "abc")
    assert a == b != c

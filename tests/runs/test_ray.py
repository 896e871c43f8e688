"""Ray starts once, in a process with no network but loopback, which does all the runs."""

import json
import subprocess
import sys

import pytest

from benchmarks import isolation
from tests.towns import ROOT, digest, lived

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not isolation.is_possible(), reason="needs a network namespace"),
]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ray")
    command = isolation.isolated(sys.executable, "-m", "tests.runs.on_ray", folder)
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "found.json").read_text()) | {"folder": folder}


def test_a_run_on_its_own_cluster_has_the_local_digest(found, tmp_path, sentence_embedder):
    assert digest(found["folder"] / "own") == digest(lived(tmp_path / "local", "cafe"))


def test_a_worker_gets_one_call_for_a_phase_or_a_round_of_talk(found):
    assert 0 < found["calls"] <= 2 * found["phases_and_rounds"]


def test_a_worker_killed_in_mid_talk_is_replaced_and_nothing_is_paid_twice(found):
    assert found["losses"] == 1
    assert digest(found["folder"] / "killed") == digest(found["folder"] / "local")
    assert found["requests"]["killed"] == found["requests"]["local"]


def test_a_budget_holds_across_workers_and_the_run_goes_on_anywhere(found):
    assert found["requests"]["capped"] == 12
    assert digest(found["folder"] / "capped") == digest(found["folder"] / "local")


def test_late_thinkers_on_ray_replay(found):
    assert found["stale"] == {"late": True, "diverges": False}

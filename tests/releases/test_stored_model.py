"""A run keeps its embedded model, whatever a later version's default is."""

from pathlib import Path

import pytest

from graphville.minds import connect
from graphville.progress import Progress
from graphville.runs.fork import fork
from graphville.runs.starting import change_terms, create_run, set_up
from graphville.runs.storage.log import RunLog
from graphville.settings import EMBEDDED_MODEL
from tests.releases.test_stored_runs import unpack
from tests.towns import lane

FIRST_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"


@pytest.fixture(autouse=True)
def fetched(monkeypatch, tmp_path):
    """The models whose weights were asked for."""
    names = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(connect, "weights", lambda name, progress: names.append(name) or tmp_path)
    return names


def go_on(folder, **changes):
    with RunLog.open(folder, write=True) as log:
        change_terms(log, changes, 1, Progress())


def stored_by_the_first_release():
    folder = unpack("invitation")
    with RunLog.open(folder, write=True) as log:
        log.put(settings=log.get("settings") | {"model": None})
    return folder


def test_a_run_of_the_first_release_keeps_its_default_model_through_resumes_and_forks(fetched):
    folder = stored_by_the_first_release()
    go_on(folder)
    fork(folder, Path("fork"), None)
    go_on(Path("fork"), max_calls=99)
    go_on(Path("fork"), mind="embedded")
    assert fetched == [FIRST_MODEL] * 3


def test_it_takes_another_model_that_is_named(fetched):
    folder = stored_by_the_first_release()
    go_on(folder, model=EMBEDDED_MODEL)
    go_on(folder)
    assert fetched == [EMBEDDED_MODEL] * 2


def test_a_new_run_stores_the_names_of_its_models():
    routed = {"models": {"small": {"mind": "embedded"}}, "routes": {"speak": "small"}}
    create_run(Path("run"), set_up(lane(), {"embedder": "lexical", **routed}), Progress())
    with RunLog.open(Path("run")) as log:
        stored = log.get("settings")
    assert stored["model"] == stored["models"]["small"]["model"] == EMBEDDED_MODEL


def test_a_run_that_changes_to_the_embedded_mind_gets_todays_default(fetched):
    create_run(Path("run"), set_up(lane(), {"mind": "rules", "embedder": "lexical"}), Progress())
    go_on(Path("run"), mind="embedded")
    go_on(Path("run"))
    assert fetched == [EMBEDDED_MODEL] * 2

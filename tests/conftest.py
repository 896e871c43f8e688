import gc
import json
import os
from dataclasses import dataclass
from functools import cache, partial

import httpcore2
import pytest
from hypothesis import settings

from benchmarks.scripted import ScriptedServer
from graphville.cli import main
from graphville.runs import starting
from graphville.settings import TOWN_EMBEDDER
from tests.towns import lived

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
for variable in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
    os.environ.pop(variable, None)
# A run made in this process uses the lexical embedder, which is quick and needs no download, unless
# it names another. A test that starts another process passes `--embedder lexical` itself.
DEFAULTS = {"embedder": "lexical"}
starting.resolve = partial(starting.resolve, DEFAULTS)
starting.TOWN_EMBEDDER = DEFAULTS["embedder"]
# Each client would read all the system's certificates again.
httpcore2.default_ssl_context = cache(httpcore2.default_ssl_context)

USE_THE_SENTENCE_EMBEDDER = {
    "test_memory_helps_carries_over_and_is_worthless_under_other_rules",
    "test_stateful_plugins_survive_a_kill_and_replay_and_fork",
}
LOAD_A_MODEL = {
    "test_the_multilingual_embedder_finds_meaning_whatever_the_batch",
    "test_the_numpy_encoder_agrees_with_onnx_runtime_on_a_model_that_both_can_run",
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.name in USE_THE_SENTENCE_EMBEDDER:
            item.fixturenames.append("sentence_embedder")
        if item.name in LOAD_A_MODEL or "sentence_embedder" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    # The garbage collector would spend a fifth of the time going over the imported libraries.
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture
def sentence_embedder(monkeypatch):
    """Restores the product's own default embedder, which matches by meaning. The test is slow."""
    monkeypatch.delitem(DEFAULTS, "embedder")
    monkeypatch.setattr(starting, "TOWN_EMBEDDER", TOWN_EMBEDDER)


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, expect=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
        result = Result(exit_.value.code or 0, *capsys.readouterr())
        assert result.code == expect, result.err or result.out
        return result

    return command


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture(scope="session")
def cafe(tmp_path_factory):
    """The bundled cafe on rules, lived until after its poetry night. Tests only read it."""
    return lived(tmp_path_factory.mktemp("cafe") / "run", "cafe", hours=38)


@pytest.fixture(scope="session")
def village(tmp_path_factory):
    return lived(tmp_path_factory.mktemp("village") / "run", "examples/skerry_point.yaml")

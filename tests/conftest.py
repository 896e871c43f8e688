import json
import os
from dataclasses import dataclass

import pytest
from hypothesis import settings

from benchmarks.scripted import ScriptedServer
from graphville.cli import main
from tests.towns import lived

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
for variable in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
    os.environ.pop(variable, None)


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

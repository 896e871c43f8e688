import pytest

from benchmarks.scripted import ScriptedServer
from tests.teams.helpers import script


@pytest.fixture
def model():
    """A scripted server that answers the teams' questions."""
    with ScriptedServer(script) as scripted:
        yield scripted

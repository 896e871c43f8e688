import pytest

from graphville.minds.endpoints import pacing


@pytest.fixture(autouse=True)
def hurried(monkeypatch):
    monkeypatch.setattr(pacing, "LONGEST_BACK_OFF", 0.01)

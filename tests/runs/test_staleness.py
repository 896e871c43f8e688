import asyncio
import zlib
from pathlib import Path

import pytest

from benchmarks.scripted import ScriptedServer, kind_of, sound
from graphville.errors import RunStopped
from graphville.progress import Progress
from graphville.runs.run import Watcher, live
from graphville.runs.starting import create_run, set_up
from graphville.runs.storage.log import RunLog
from graphville.scenario.reader import load_scenario
from tests.audit import audit
from tests.towns import digest, lived

K = 2


def uneven(request):
    """Reflecting is slow, and so is one line in four."""
    response, kind = sound(request), kind_of(request)
    is_slow = kind == "speak" and zlib.crc32(request["messages"][-1]["content"].encode()) % 4 == 0
    response.delay = 0.6 if is_slow or kind == "insights" else 0
    return response


@pytest.fixture(scope="module")
def slow():
    with ScriptedServer(uneven) as server:
        yield server


@pytest.fixture(scope="module")
def stale(slow, tmp_path_factory):
    return lived(
        tmp_path_factory.mktemp("stale") / "run",
        "cafe",
        mind="openai",
        base_url=slow.url,
        staleness=K,
    )


def test_the_slow_are_left_behind_but_never_for_more_than_k_ticks(stale):
    with RunLog.open(stale) as log:
        lateness = {tick - step.began for tick, step in log.steps()}
        assert 0 in lateness
        assert 0 < max(lateness) <= K
        assert log.late(log.ticks - 1) == []
        for tick in range(log.ticks):
            away = [name for job in log.late(tick) for name in job.stances]
            assert len(away) == len(set(away))
        assert audit(log).trespasses == []


def test_it_replays_exactly_and_a_fork_at_any_late_tick_ends_as_its_parent(stale, slow, cli):
    assert cli("replay", stale, "--json").json["matches"]
    with RunLog.open(stale) as log:
        moments = [log.setup.clock.at(t + 1) for t in range(log.ticks) if log.late(t)]
    paid = len(slow.requests)
    for number, moment in enumerate([moments[0], moments[-1]]):
        cli("fork", stale, number, "--at", f"{moment:%Y-%m-%d %H:%M}")
        cli("resume", number, "-q")
        assert digest(str(number)) == digest(stale)
    # A finished fork judges who knows what, which its parent never did.
    assert set(map(kind_of, slow.requests[paid:])) <= {"probe", "verify", "believe"}


@pytest.mark.slow
def test_a_stop_with_thinkers_under_way_loses_nothing(slow, cli):
    class Stopper(Watcher):
        def ticked(self, run):
            if run.town.jobs.running:
                run.stop("Enough.")

    slow.requests.clear()
    create_run(
        Path("run"),
        set_up(load_scenario("cafe"), {"base_url": slow.url, "staleness": K}),
        Progress(),
    )
    with pytest.raises(RunStopped):
        asyncio.run(live(Path("run"), Stopper()))
    cli("whisper", "run", "Maria", "You have lost your keys")
    assert cli("resume", "run", "--json").json["model"]["calls"] == len(slow.requests)
    assert cli("replay", "run", "--json").json["matches"]


def test_with_no_model_nobody_is_ever_late(tmp_path):
    assert digest(lived(tmp_path / "a", "cafe", staleness=3)) == digest(
        lived(tmp_path / "b", "cafe")
    )

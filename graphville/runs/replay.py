"""Computes a run again from its logged inputs, with no model, and compares."""

from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from graphville.graphs.plugin_loader import PluginSet, as_needed
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.mind import Mind
from graphville.progress import Progress
from graphville.runs.simulation import Simulation
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import RunLog
from graphville.world.clock import stamp


@dataclass(frozen=True)
class Divergence:
    tick: int
    time: str
    logged: str | None
    replayed: str | None


@dataclass(frozen=True)
class Replay:
    ticks: int
    digest: str
    logged_digest: str
    divergence: Divergence | None


async def replay(folder: Path, progress: Progress, plugin_set: PluginSet | None = None) -> Replay:
    """Writes nothing, and stops at the first tick that differs."""
    with RunLog.open(folder) as log, progress.task("Replaying") as advance:
        settings, journal, divergence = log.setup.settings, LogJournal(log), None
        embedder = Embedder(settings, journal, offline=True)
        setup = replace(log.setup, plugin_set=as_needed(plugin_set or PluginSet(), log.plugins))
        town = Simulation(setup, Mind(settings, journal, embedder, offline=True))
        town.arrivals.logged = log.arrivals
        while town.ticks < log.ticks and not divergence:
            town.adopt(log.settings_at(town.ticks))
            record = await town.tick(log.interventions(town.ticks))
            logged = [*log.history(record.tick).lines(), log.digest(town.ticks)]
            for was, now_is in zip_longest(logged, [*record.history.lines(), record.digest]):
                if was != now_is:
                    divergence = Divergence(record.tick, stamp(record.now), was, now_is)
                    break
            advance(town.ticks, log.ticks)
        await town.jobs.settle()
        return Replay(town.ticks, town.digest, log.digest(), divergence)

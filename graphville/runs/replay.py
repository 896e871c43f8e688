"""Computes a run again from its logged inputs, with no model, and compares."""

from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from graphville.graphs.plugin_loader import as_needed
from graphville.graphs.plugin_set import PluginSet
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.mind import Mind
from graphville.progress import Progress
from graphville.runs.records import TickRecord
from graphville.runs.simulation import Simulation
from graphville.runs.storage.chroma_sync import rows_in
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
        if renamed := min(log.get("renamed_until") or 0, log.ticks):
            # That past was lived under other names, so it is taken as given.
            town.restore(log, rows_in(log, embedder, before=renamed), renamed)
        while town.ticks < log.ticks and not divergence:
            town.adopt(log.settings_at(town.ticks))
            record = await town.tick(log.interventions(town.ticks))
            divergence = _divergence(log, record, log.digest(town.ticks))
            advance(town.ticks, log.ticks)
        if not divergence and (early := log.done_early()):
            town.adopt(log.settings_at(town.ticks))
            record = await town.intervene(early)
            divergence = _divergence(log, record, record.digest)
        await town.jobs.settle()
        return Replay(town.ticks, town.digest, log.digest(), divergence)


def _divergence(log: RunLog, record: TickRecord, digest: str) -> Divergence | None:
    logged = [*log.history(record.tick).lines(), digest]
    for was, now_is in zip_longest(logged, [*record.history.lines(), record.digest]):
        if was != now_is:
            return Divergence(record.tick, stamp(record.now), was, now_is)
    return None

"""Takes a team through its tasks, from wherever it stands."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

from graphville.errors import InputError
from graphville.memory.calibration import calibrated
from graphville.memory.records import Embed
from graphville.memory.store import Row, Store
from graphville.minds import mind as minds
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin
from graphville.minds.ledger import UnusableReplies
from graphville.progress import Progress
from graphville.runs.storage.chroma_sync import STORE_NAME
from graphville.runs.storage.folder import owning
from graphville.runs.storage.journal import LogJournal
from graphville.teams.graph import Team, build_team
from graphville.teams.log import (
    Arm,
    TaskRecord,
    TeamLog,
    check_free,
    create_log,
    holds_team,
    open_log,
)
from graphville.teams.memory.records import Topology
from graphville.teams.memory.team_memory import TeamMemory
from graphville.teams.nodes.state import TaskContext, TaskState
from graphville.teams.setup import TeamSetup


class TeamWatcher(Progress):
    def began(self, folder: Path, done: int, total: int) -> None: ...

    def done(self, number: int, total: int, done: TaskRecord) -> None: ...

    def fallback(self, origin: Origin, kind: str, problem: str) -> None:
        self.note(
            f"Task {origin.tick + 1}: a rule answered a '{kind}' question, because {problem}."
        )


async def run_team(
    folder: Path,
    setup: TeamSetup,
    watcher: TeamWatcher,
    experience: Path | None = None,
    baseline: bool = False,
) -> None:
    """`experience` is an earlier team's folder, whose memory this one starts with. With
    `baseline`, each task is also done without memory, out of the same budget."""
    inherited = _inherited(experience, setup.options.memory) if experience else []
    shape = setup.shape() | {"experience": _digest(inherited) if experience else None}
    if is_new := not holds_team(folder):
        check_free(folder)
        _prepare(setup, watcher)
        folder.mkdir(parents=True, exist_ok=True)
    with owning(folder):
        if not holds_team(folder):
            create_log(folder, inherited, shape=shape)
        with open_log(folder, write=True) as log:
            _check_unchanged(log, shape)
            arms: list[Arm] = ["team"]
            arms += ["baseline"] if baseline and setup.options.memory != "none" else []
            done = {arm: len(log.records(arm)) for arm in arms}
            if min(done.values()) < len(setup.tasks):
                if not is_new:
                    _prepare(setup, watcher)
                watcher.began(folder, done["team"], len(setup.tasks))
                await _work(log, setup, done, watcher)


def rebuild_memory(records: Sequence[TaskRecord], topology: Topology, embed: Embed) -> TeamMemory:
    memory = TeamMemory(topology, embed, calibrated(embed))
    for done in records:
        for episode in done.episodes:
            memory.add_episode(episode)
        for drawn in done.drawn:
            memory.add_procedure(drawn.procedure, drawn.replacing)
    return memory


async def _work(log: TeamLog, setup: TeamSetup, done: dict[Arm, int], watcher: TeamWatcher) -> None:
    settings, options, journal = setup.settings, setup.options, LogJournal(log, write=True)
    mind = minds.Mind(settings, journal, Embedder(settings, journal), journal.spent())
    mind.on_fallback = watcher.fallback
    life, graph, judged = log.all_records(), build_team(), bool(setup.judge)
    memory = None if options.memory == "none" else rebuild_memory(life, options.memory, mind.embed)
    age = len(life) - done["team"]
    rows = memory.rows if memory else []
    had = committed = len(rows)
    try:
        for tick, task in enumerate(setup.tasks):
            context = TaskContext(
                task, setup.members(task), mind, memory, tick, age + tick, options.recall,
                options.consolidate_every, learns=not options.freeze, judged=judged,
            )  # fmt: skip
            for arm in (arm for arm, count in done.items() if count <= tick):
                if arm == "baseline":
                    context = replace(context, memory=None, is_baseline=True)
                result = await _round(graph, context, journal)
                with log.transaction():
                    journal.save_vectors()
                    log.append(arm, tick, result)
                committed = len(rows)
                if arm == "team":
                    watcher.done(tick + 1, len(setup.tasks), result)
    finally:
        await mind.close()
        if committed:
            _archive(log.folder, rows[:committed], had)


async def _round(graph: Team, context: TaskContext, journal: LogJournal) -> TaskRecord:
    """A task that was cut short is done again, with the replies that the journal has."""
    limit: Any = {"recursion_limit": 2 * len(context.members) + 10}
    try:
        state = cast(TaskState, await graph.ainvoke({}, limit, context=context))
    except UnusableReplies:
        journal.forgive(context.tick)
        raise
    return TaskRecord(
        task=context.task.brief.id,
        gist=context.task.brief.gist,
        turns=state["turns"],
        outcome=state["outcome"],
        episodes=state.get("episodes", []),
        drawn=state.get("drawn", []),
    )


def _archive(folder: Path, rows: Sequence[Row], had: int) -> None:
    """Brings Chroma up to the log. A store that is not as it was left is filled anew."""
    store = Store(folder / STORE_NAME, str(had))
    store.add(rows[had if store.intact else 0 :])
    store.close(str(len(rows)))


def _prepare(setup: TeamSetup, progress: Progress) -> None:
    minds.prepare(setup.settings, progress)
    if setup.options.memory != "none" and not setup.settings.embedder_url:
        Embedder(setup.settings).compute(["ready"])


def _inherited(folder: Path, topology: Topology) -> list[TaskRecord]:
    with open_log(folder) as log:
        theirs = log.get("shape")["memory"]
        if theirs == "none":
            raise InputError(f"The team in {folder} had no memory, so it has none to pass on.")
        if theirs != topology:
            raise InputError(f"The memory in {folder} is {theirs}. Give --memory {theirs}.")
        return log.all_records()


def _check_unchanged(log: TeamLog, shape: dict[str, Any]) -> None:
    before = log.get("shape")
    for key, value in shape.items():
        if before.get(key) != value:
            had = "" if key in ("tasks", "experience") else f" (it had {before.get(key)})"
            raise InputError(
                f"The team in {log.folder} differs in {key}{had}. Resume it as it began, "
                f"or choose another --out; --experience {log.folder} carries its memory there."
            )


def _digest(records: Sequence[TaskRecord]) -> str:
    learnt = "\n".join(episode.text for done in records for episode in done.episodes)
    return hashlib.sha256(learnt.encode()).hexdigest()[:16]

"""Takes a team through its tasks, from wherever it stands."""

import hashlib
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import cache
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
from graphville.runs.run import disk_faults_stop
from graphville.runs.storage.account import Account, caps_in, payer_of
from graphville.runs.storage.chroma_sync import STORE_NAME
from graphville.runs.storage.folder import owning
from graphville.runs.storage.journal import LogJournal
from graphville.teams.database.environment import Environment
from graphville.teams.database.server import find_programs
from graphville.teams.graph import Team, build_team
from graphville.teams.identity import check_unchanged, identity
from graphville.teams.log import (
    Arm,
    TaskRecord,
    TeamLog,
    check_free,
    create_log,
    holds_team,
    open_log,
)
from graphville.teams.memory.a_mem import AMem
from graphville.teams.memory.team_memory import TeamMemory
from graphville.teams.nodes.state import TaskContext, TaskState
from graphville.teams.options import FORGETFUL, MemoryName
from graphville.teams.setup import TeamSetup
from graphville.teams.tools.sql import sql_tool
from graphville.teams.tools.toolbox import Toolbox


class TeamWatcher(Progress):
    def began(self, folder: Path, done: int, total: int) -> None: ...

    def done(self, number: int, total: int, done: TaskRecord) -> None: ...

    def fallback(self, origin: Origin, kind: str, problem: str) -> None:
        outcome = "it has no marks" if origin.measured else f"a rule answered a '{kind}' question"
        self.note(f"Task {origin.tick + 1}: {outcome}, because {problem}.")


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
    with disk_faults_stop():
        _make(folder)
        with owning(folder):
            if not holds_team(folder):
                create_log(folder, inherited, shape=shape, identity=identity(setup))
            with open_log(folder, write=True) as log:
                arms: list[Arm] = ["team"]
                arms += ["baseline"] if baseline and setup.options.memory != "none" else []
                done = {arm: len(log.records(arm)) for arm in arms}
                is_finished = min(done.values()) >= len(setup.tasks)
                check_unchanged(log, setup, shape, is_finished, watcher)
                if is_finished:
                    return
                if not is_new:
                    _prepare(setup, watcher)
                log.put(identity=identity(setup))
                watcher.began(folder, done["team"], len(setup.tasks))
                await _work(log, setup, done, watcher)


def rebuild_memory(
    records: Sequence[TaskRecord], kind: MemoryName, embed: Embed
) -> TeamMemory | AMem | None:
    if kind == "none" or kind == "marble":
        return None
    if kind == "a-mem":
        notes = AMem(embed)
        for note in (note for done in records for note in done.linked_notes):
            notes.put(note)
        return notes
    memory = TeamMemory(kind, embed, calibrated(embed))
    for done in records:
        for episode in done.episodes:
            memory.add_episode(episode)
        if done.trial and done.episodes:
            memory.add_trial(done.gist, done.trial)
        for drawn in done.drawn:
            memory.add_procedure(drawn.procedure, drawn.replacing)
    return memory


async def _work(log: TeamLog, setup: TeamSetup, done: dict[Arm, int], watcher: TeamWatcher) -> None:
    settings, options, journal = setup.settings, setup.options, LogJournal(log, write=True)
    caps, embed = caps_in(settings), Embedder(settings, journal)
    # A team alone has no other spender.
    is_part = caps and payer_of(log.folder) != log.folder
    account = Account(log.folder, settings, caps, watcher) if is_part else None
    mind = minds.Mind(settings, journal, embed, journal.spent(), account=account)
    mind.on_fallback = watcher.fallback
    past, graph, environment = log.all_records(), build_team(), Environment()
    memory, age = rebuild_memory(past, options.memory, mind.embed), len(past) - done["team"]
    rows = memory.rows if isinstance(memory, TeamMemory) else []
    had = committed = len(rows)
    judged, forgetting = bool(setup.judge), options.model_copy(update={"memory": "none"})
    async with AsyncExitStack() as stack:
        stack.callback(lambda: _archive(log.folder, rows[:committed], had))
        stack.push_async_callback(mind.close)
        stack.push_async_callback(environment.close)
        for tick, given in enumerate(setup.tasks):
            # A user's scorer may be costly, so it sees each answer once.
            task = replace(given, mark=cache(given.mark)) if given.mark else given
            tools = [sql_tool(environment, task.database)] if task.database else []
            tools += setup.user_tools.tools
            toolbox = Toolbox(tools, log.db, options.tool_timeout) if tools else None
            context = TaskContext(
                task, setup.members(task), mind, options, memory, toolbox, tick, age + tick, judged
            )
            for arm in (arm for arm, count in done.items() if count <= tick):
                if arm == "baseline":
                    context = replace(context, options=forgetting, memory=None, is_baseline=True)
                result = await _do_task(graph, context, journal)
                with log.transaction():
                    journal.save_vectors()
                    log.append(arm, tick, result)
                committed = len(rows)
                if arm == "team":
                    watcher.done(tick + 1, len(setup.tasks), result)


async def _do_task(graph: Team, context: TaskContext, journal: LogJournal) -> TaskRecord:
    """A task that was cut short is done again, with the replies and results in the journal."""
    limit: Any = {"recursion_limit": 2 * len(context.members) * (context.options.rounds + 3) + 12}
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
        steps=state["steps"],
        linked_notes=state.get("linked_notes", []),
        trial=state.get("trial"),
        set_aside=state["set_aside"].turns if "set_aside" in state else [],
        chance=context.task.chance,
    )


def _make(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (PermissionError, NotADirectoryError) as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}.") from None


def _archive(folder: Path, rows: Sequence[Row], had: int) -> None:
    """Brings Chroma up to the log. A store that is not as it was left is filled anew."""
    if not rows:
        return
    store = Store(folder / STORE_NAME, str(had))
    store.add(rows[had if store.intact else 0 :])
    store.close(str(len(rows)))


def _prepare(setup: TeamSetup, progress: Progress) -> None:
    if setup.has_databases:
        find_programs()
    minds.prepare(setup.settings, progress)
    if setup.options.memory not in FORGETFUL and not setup.settings.embedder_url:
        Embedder(setup.settings).compute(["ready"])


def _inherited(folder: Path, kind: MemoryName) -> list[TaskRecord]:
    with open_log(folder) as log:
        theirs = log.get("shape")["memory"]
        if theirs in FORGETFUL:
            raise InputError(f"The team in {folder} kept no memory, so it has none to pass on.")
        if theirs != kind:
            raise InputError(f"The memory in {folder} is {theirs}. Give --memory {theirs}.")
        return log.all_records()


def _digest(records: Sequence[TaskRecord]) -> str:
    episodes = [episode.text for done in records for episode in done.episodes]
    learnt = "\n".join(episodes + [note.text for done in records for note in done.linked_notes])
    return hashlib.sha256(learnt.encode()).hexdigest()[:16]

"""Runs residents' graphs, with LangGraph's checkpointer holding the steps in flight."""

import asyncio
import contextvars
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import cast

import aiosqlite
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.errors import GraphRecursionError

from graphville import __version__
from graphville.errors import GraphvilleError, RunStopped
from graphville.graphs.blueprint import Cognition
from graphville.graphs.fitting import Kit
from graphville.language.phrases import speaking, spoken
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Effects, Hearing, Noticed, ResidentState, Step, Visit
from graphville.questions.timetable import Item
from graphville.world.proposals import Rejection
from graphville.world.senses import Percept

CHECKPOINTS_NAME = "checkpoints.sqlite"
MOST_NODES_A_STEP = 100
# The only classes that a checkpoint may name, so that one from elsewhere can run no code.
_CHECKPOINTED = (
    ResidentState,
    Percept,
    Dialogue,
    Noticed,
    Hearing,
    Item,
    Rejection,
    Effects,
    Visit,
)


class Stepper:
    def __init__(self, saver: AsyncSqliteSaver | None = None, keep: bool = False) -> None:
        self._saver = saver
        self._keep = keep
        self._graphs: dict[Kit, Cognition] = {}
        self._may_be_half_done = True

    async def step(self, name: str, kit: Kit, inputs: Step, context: Context) -> Step:
        """`name` is the same whenever this very step is run, which lets it be taken up again."""
        if kit not in self._graphs:
            self._graphs[kit] = kit.blueprint().compile(self._saver)
        language, thread = spoken(), f"{name} (v{__version__})"

        async def run() -> Step:
            with speaking(language):
                return await self._step(self._graphs[kit], thread, whole(inputs), context)

        try:
            # In a clean context, the graph isn't made a subgraph of the conversation that calls it.
            return await asyncio.create_task(run(), context=contextvars.Context())
        except GraphRecursionError:
            raise RunStopped(
                f"{context.identity.persona.name}'s step passed through {MOST_NODES_A_STEP} nodes "
                f"and did not end. Look for a loop in the edges of: {', '.join(kit.names)}."
            ) from None

    async def tick_done(self) -> None:
        self._may_be_half_done = False
        if not self._keep:
            await self._forget("*")

    async def start_over(self, tick: int) -> None:
        """Drops a tick's checkpoints, even if checkpoints are being kept."""
        await self._forget(f"{tick}[ +]*")

    async def _forget(self, threads: str) -> None:
        """The saver can delete only one named thread at a time, and an earlier process's names
        are not known here."""
        if self._saver:
            for table in ("checkpoints", "writes"):
                await self._saver.conn.execute(
                    f"DELETE FROM {table} WHERE thread_id GLOB ?", [threads]
                )
            await self._saver.conn.commit()

    async def _step(self, graph: Cognition, thread: str, inputs: Step, context: Context) -> Step:
        config: RunnableConfig = {
            "configurable": {"thread_id": thread},
            "recursion_limit": MOST_NODES_A_STEP,
        }
        if not self._saver:
            return cast(Step, await graph.ainvoke(inputs, config, context=context))
        try:
            if self._may_be_half_done and await self._saver.aget_tuple(config):
                done = await graph.ainvoke(None, config, context=context, durability="sync")
                if isinstance(done["me"], ResidentState) and isinstance(done["effects"], Effects):
                    return cast(Step, done)
                await self._saver.adelete_thread(thread)
        except GraphvilleError:
            raise
        except Exception:
            # A checkpoint only saves time: the journal can take the step there again.
            await self._saver.adelete_thread(thread)
        done = await graph.ainvoke(inputs, config, context=context, durability="sync")
        return cast(Step, done)


@asynccontextmanager
async def checkpointed(folder: Path, keep: bool) -> AsyncIterator[Stepper]:
    path = folder / CHECKPOINTS_NAME
    if path.is_symlink() or not _is_sound(path):
        for file in folder.glob(f"{CHECKPOINTS_NAME}*"):
            file.unlink()
    async with aiosqlite.connect(path) as db:
        saver = AsyncSqliteSaver(db, serde=serializer())
        await saver.setup()
        # What a power cut takes from here, the journal still has.
        await db.execute("PRAGMA synchronous = NORMAL")
        yield Stepper(saver, keep)


def whole(inputs: Step) -> Step:
    """With what a node may read even if a plug-in's edge skips the node that writes it."""
    return {"percepts": [], "noticed": [], "hearing": Hearing(), **inputs}


def serializer() -> JsonPlusSerializer:
    return JsonPlusSerializer(allowed_msgpack_modules=_CHECKPOINTED)


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as db:
            return bool(db.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False

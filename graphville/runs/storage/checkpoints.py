"""The run's LangGraph checkpoints, which hold the steps in flight."""

import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

import aiosqlite
from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import Checkpoint, CheckpointTuple
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from graphville.graphs.floor import Floor
from graphville.nodes.state import Dialogue, Effects, Noticed, ResidentState, Told, Visit
from graphville.questions.timetable import Item
from graphville.world.channels.channel import Delivery
from graphville.world.proposals import Rejection
from graphville.world.senses import Percept

CHECKPOINTS_NAME = "checkpoints.sqlite"
# The only classes that a checkpoint may name, so that one from elsewhere can run no code.
_CHECKPOINTED = (
    ResidentState, Percept, Dialogue, Noticed, Told, Item, Rejection, Effects, Visit,
    Delivery, Floor,
)  # fmt: skip


class Saver(AsyncSqliteSaver):
    """Each node's checkpoint is held in memory, and written only when the next node is about to
    wait for a model: writing one costs more than running a node again. With `keep`, all are
    written, and none is deleted."""

    def __init__(self, db: aiosqlite.Connection, keep: bool) -> None:
        super().__init__(db, serde=serializer())
        self.keeps = keep
        self._held: dict[str, tuple[Any, ...]] = {}
        self._is_empty = False
        # Only the first tick after a stop can have steps that an earlier process began.
        self._may_be_half_done = True

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await super().aget_tuple(config) if self._may_be_half_done else None

    async def aput(
        self, config: RunnableConfig, checkpoint: Checkpoint, *rest: Any
    ) -> RunnableConfig:
        if self.keeps:
            return await super().aput(config, checkpoint, *rest)
        self._held[config["configurable"]["thread_id"]] = config, checkpoint, *rest
        return {"configurable": {**config["configurable"], "checkpoint_id": checkpoint["id"]}}

    async def aput_writes(self, *arguments: Any, **options: Any) -> None:
        if self.keeps:
            await super().aput_writes(*arguments, **options)

    async def write(self, thread: str) -> None:
        if held := self._held.pop(thread, None):
            self._is_empty = False
            await super().aput(*held)

    def release(self, thread: str) -> None:
        self._held.pop(thread, None)

    async def tick_done(self) -> None:
        self._may_be_half_done = False
        if not (self.keeps or self._is_empty):
            self._is_empty = True
            await self._forget("*")

    async def start_over(self, tick: int) -> None:
        """Drops a tick's checkpoints, even if checkpoints are being kept."""
        await self._forget(f"{tick}[ +]*")

    async def _forget(self, threads: str) -> None:
        """LangGraph deletes one named thread at a time, and an earlier process's are not known."""
        async with self.lock:
            for table in ("checkpoints", "writes"):
                await self.conn.execute(f"DELETE FROM {table} WHERE thread_id GLOB ?", [threads])
            await self.conn.commit()


@asynccontextmanager
async def checkpointed(folder: Path, keep: bool) -> AsyncIterator[Saver]:
    path = folder / CHECKPOINTS_NAME
    if path.is_symlink() or not _is_sound(path):
        for file in folder.glob(f"{CHECKPOINTS_NAME}*"):
            file.unlink()
    async with aiosqlite.connect(path) as db:
        saver = Saver(db, keep)
        await saver.setup()
        # What a power cut takes from here, the journal still has.
        await db.execute("PRAGMA synchronous = NORMAL")
        yield saver


def serializer() -> JsonPlusSerializer:
    return JsonPlusSerializer(allowed_msgpack_modules=_CHECKPOINTED)


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as db:
            return bool(db.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False

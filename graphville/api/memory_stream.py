"""`MemoryStream`: a resident's memory on its own, for an agent that lives in no town."""

import asyncio
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import numpy as np
from langchain_core.embeddings import Embeddings
from langgraph.store.base import BaseStore, Op, Result

from graphville.api import entries
from graphville.api.entries import Draft, Entry, Scope, Search, checked
from graphville.api.store_operations import perform
from graphville.errors import InputError
from graphville.memory.archive import Archive, Record
from graphville.memory.records import memory_id, position_of
from graphville.memory.standalone import Standalone, another_embedder
from graphville.minds.embedders.embedder import Embedder
from graphville.settings import Settings, resolve

OwnEmbedder = Embeddings | Callable[[list[str]], Any]
# The names that a folder keeps for embedders that it cannot start by itself.
CUSTOM, REMOTE = "your own", "remote "


class MemoryStream(BaseStore):
    """Memories that persist in the folder `path`. It is also a LangGraph store.

    `mind` answers the questions of `reflect`, in which the agent is called `name`. `embedder` is
    a name, LangChain embeddings, or a function from texts to vectors. Any setting is a keyword.
    """

    def __init__(
        self,
        path: str | Path,
        mind: str | None = None,
        embedder: str | OwnEmbedder | None = None,
        *,
        name: str = "The agent",
        **settings: Any,
    ) -> None:
        self._name = checked(Draft, text=".", speaker=name).speaker or ""
        given = {**settings, **({} if mind is None else {"mind": mind})}
        resolve(given)
        archive = Archive(Path(path).expanduser().absolute())
        try:
            self._settings, self._embed, label = _embedding(archive, embedder, given)
            self._memories = Standalone(
                archive, self._settings, self._embed, label, self._embed.is_local
            )
        except BaseException:
            archive.close()
            raise
        self._folder, self._lock = archive.folder, threading.RLock()
        self._close = weakref.finalize(self, self._memories.close)

    def add(
        self,
        text: str,
        *,
        importance: int = entries.USUAL_IMPORTANCE,
        at: datetime | str | None = None,
        because: Sequence[str | Entry] = (),
        speaker: str | None = None,
        conversation: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        namespace: tuple[str, ...] = entries.NAMESPACE,
    ) -> Entry:
        """Stores a memory. `importance` runs from 1 to 10, and `because` is its evidence."""
        draft = checked(Draft, **{field: v for field, v in locals().items() if field != "self"})
        with self._open() as memories:
            cited = [because] if isinstance(because, str | Entry) else because
            evidence = tuple(dict.fromkeys(self._find(each).memory.id for each in cited))
            record = draft.record(len(memories.records), evidence)
            while record.key in memories.items.get(record.namespace, ()):
                # An item that was copied from another stream has its id as a key.
                record = replace(record, key=f"{record.key}+")
            memories.write([record])
            return self._entry(record)

    def recall(
        self,
        query: str,
        top: int = 5,
        *,
        where: Mapping[str, Any] | None = None,
        namespace: tuple[str, ...] = (),
    ) -> list[Entry]:
        """The memories that best answer a query, the best first. `where` filters on metadata."""
        search = checked(Search, query=query, top=top, where=where, namespace=namespace)
        with self._open() as memories:
            allowed = memories.matching(search.namespace, search.where) & memories.recallable()
            hits = memories.search(search.query, search.top, allowed, distinct=True)
            return [self._entry(self._find(hit.memory.id), hit.score) for hit in hits]

    def forget(self, id: str | Entry) -> None:
        """Deletes a memory's text. What rests on it stays, and lists it as `forgotten_evidence`."""
        with self._open() as memories:
            if (record := self._find(id)).value is not None:
                memories.write(forgotten=[record])

    def reflect(self, *, namespace: tuple[str, ...] = ()) -> list[Entry]:
        """Asks what the latest memories raise, and stores and returns the new insights."""
        # Slow to import, and the other methods need no mind.
        from graphville.api.reflecting import reflection

        scope = checked(Scope, namespace=namespace).namespace
        with self._open() as memories:
            allowed = memories.matching(scope, None) & memories.recallable()
            if not allowed.any():
                return []
            hidden = [memory_id(entries.OWNER, int(row)) for row in np.flatnonzero(~allowed)]
            done = reflection(memories.stream, hidden, self._name, self._settings, self._embed)
            first, shelf, records = len(memories.records), scope or entries.NAMESPACE, []
            for row, insight in enumerate(done.memories, first):
                draft = Draft(text=insight.text, importance=insight.importance, namespace=shelf)
                cited = (memory_id(entries.OWNER, position_of(each)) for each in insight.evidence)
                records.append(draft.record(row, tuple(cited)))
            memories.write(records)
            memories.touch(done.accessed, datetime.now())
            return list(map(self._entry, records))

    def why(self, id: str | Entry) -> list[Entry]:
        """The memory, then all that it rests on, depth first."""
        with self._open() as memories:
            record = self._find(id)
            return list(map(self._entry, [record, *memories.grounds(record)]))

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with self._open() as memories:
            return perform(memories, list(ops))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def close(self) -> None:
        """Lets others open the folder. Every change was saved as it was made."""
        with self._lock:
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<MemoryStream in {self._folder}>"

    @contextmanager
    def _open(self) -> Iterator[Standalone]:
        with self._lock:
            if not self._close.alive:
                raise InputError(f"The memories in {self._folder} are closed. Open them again.")
            yield self._memories

    def _find(self, wanted: str | Entry) -> Record:
        given, records = wanted.id if isinstance(wanted, Entry) else wanted, self._memories.records
        digits = str(given).rpartition("#")[2][:12]
        row = int(digits) if digits.isdecimal() else len(records)
        if row >= len(records) or records[row].memory.id != given:
            raise InputError(
                f"There is no memory with the id {given!r} in {self._folder}. "
                "Use the `id` of one that `add` or `recall` returned."
            )
        return records[row]

    def _entry(self, record: Record, score: float | None = None) -> Entry:
        memory, value, is_lost = record.memory, record.value or {}, self._memories.has_forgotten
        return Entry(
            memory.id,
            memory.text,
            memory.kind,
            memory.created,
            memory.importance,
            entries.as_stored({key: item for key, item in value.items() if key != "text"}),
            memory.evidence,
            is_lost(record),
            tuple(each.memory.id for each in self._memories.grounds(record) if is_lost(each)),
            score,
        )


def _embedding(
    archive: Archive, embedder: str | OwnEmbedder | None, given: dict[str, Any]
) -> tuple[Settings, Embedder, str]:
    """With none named, a folder keeps the one that it began with."""
    stored = archive.embedder()
    if embedder is None and stored and not given.get("embedder_url"):
        if stored == CUSTOM or stored.startswith(REMOTE):
            raise another_embedder(archive)
        embedder = stored
    if embedder is None or isinstance(embedder, str):
        settings = resolve(given, {} if embedder is None else {"embedder": embedder})
        label = REMOTE * bool(settings.embedder_url) + settings.embedder
        if stored not in (None, label):
            raise another_embedder(archive)
        return settings, Embedder(settings), label
    model = getattr(embedder, "embed_documents", embedder)
    if not callable(model):
        raise InputError("`embedder` is a name, LangChain embeddings, or a function of texts.")
    if stored not in (None, CUSTOM):
        raise another_embedder(archive)
    settings = resolve(given)
    return settings, Embedder(settings, model=model), CUSTOM

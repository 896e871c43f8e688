"""`MemoryStream`: a resident's memory on its own, for an agent that lives in no town."""

import asyncio
import logging
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from langgraph.store.base import BaseStore, Op, Result

from graphville.api import consulting, entries
from graphville.api.embedding import OwnEmbedder, embedders
from graphville.api.entries import Answer, Draft, Entry, Owner, Scope, Search, checked
from graphville.api.questions.conflicts import Conflicts
from graphville.api.store_operations import perform
from graphville.errors import GraphvilleError, InputError
from graphville.memory.archive import Archive, Record
from graphville.memory.standalone import Embedding, Standalone
from graphville.minds.mind import RULE, Unanswered, route
from graphville.settings import resolve
from graphville.text.phrases import ENGLISH, language_named, speaking

if TYPE_CHECKING:
    from graphville.api.thinking import Thinking

Ids = str | Entry | Sequence[str | Entry]
UNKNOWN = "I don't know."
_LOG = logging.getLogger("graphville")


class MemoryStream(BaseStore):
    """Memories that persist in the folder `path`. It is also a LangGraph store.

    `mind` serves `answer` and `reflect`, in which the agent is called `name`. If you name a model,
    it also says what each added memory replaces. `embedder` is a name, LangChain embeddings, or a
    function from texts to vectors. Any setting is a keyword.
    """

    def __init__(
        self,
        path: str | Path,
        mind: str | None = None,
        embedder: str | OwnEmbedder | None = None,
        *,
        name: str = "The agent",
        language: str | None = None,
        **settings: Any,
    ) -> None:
        self._name = checked(Owner, name=name, language=language).name
        given = {**settings, **({} if mind is None else {"mind": mind})}
        is_routed = Conflicts.kind in resolve(given).routes
        # Nobody who only adds and recalls should have to download the default model.
        self._has_model = is_routed or any(map(given.get, ("mind", "model", "base_url")))
        archive = Archive(Path(path).expanduser().absolute())
        try:
            language = language_named(language or archive.meta("language") or ENGLISH)
            self._settings, label, self._embed, self._embed_query = embedders(
                archive, embedder, given, language
            )
            texts = self._embed
            embedding = Embedding(label, texts, self._embed_query, texts.is_local, texts.reads)
            self._memories = Standalone(archive, self._settings, embedding, language)
        except BaseException:
            archive.close()
            raise
        self._folder, self._lock = archive.folder, threading.RLock()
        self._thinking: Thinking | None = None
        self._resources = ExitStack()
        self._resources.callback(self._memories.close)
        self._close = weakref.finalize(self, self._resources.close)

    def add(
        self,
        text: str,
        *,
        importance: int = entries.USUAL_IMPORTANCE,
        at: datetime | str | None = None,
        because: Ids = (),
        replaces: Ids | None = None,
        speaker: str | None = None,
        conversation: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        namespace: tuple[str, ...] = entries.NAMESPACE,
    ) -> Entry:
        """Stores a memory. `importance` runs from 1 to 10, and `because` is its evidence. With
        `replaces`, you say which memories it puts out of date, and the mind is not asked."""
        draft = checked(Draft, **{field: v for field, v in locals().items() if field != "self"})
        with self._open() as memories:
            evidence = tuple(each.memory.id for each in self._find_all(because))
            record = draft.record(len(memories.records), evidence)
            replaced = self._find_all(replaces or ())
            if later := [old for old in replaced if old.memory.created > record.memory.created]:
                raise InputError(f"{later[0].memory.id} is later than what should replace it.")
            while record.key in memories.items.get(record.namespace, ()):
                # An item that was copied from another stream has its id as a key.
                record = replace(record, key=f"{record.key}+")
            memories.write([replace(record, conflicts=tuple(old.memory.id for old in replaced))])
        if replaces is None and self._has_model:
            self._revise(record)
        with self._lock:
            return self._entry(self._find(record.memory.id))

    def recall(
        self,
        query: str,
        top: int = 5,
        *,
        where: Mapping[str, Any] | None = None,
        namespace: tuple[str, ...] = (),
        at: datetime | str | None = None,
    ) -> list[Entry]:
        """The memories that best answer a query, the best first, of those that are believed now
        or were `at` a time. `where` filters on metadata, or on fields such as `created`."""
        search = checked(Search, query=query, top=top, where=where, namespace=namespace, at=at)
        with self._open() as memories:
            allowed = memories.matching(search.namespace, search.where)
            allowed &= memories.believed(search.at)
            hits = memories.best(search.query, search.top, allowed, distinct=True, at=search.at)
            return [self._entry(self._find(hit.memory.id), hit.score) for hit in hits]

    def answer(
        self,
        question: str,
        top: int = 10,
        *,
        where: Mapping[str, Any] | None = None,
        namespace: tuple[str, ...] | None = None,
        at: datetime | str | None = None,
    ) -> Answer:
        """Replies from the `top` memories and cites them, or says that it does not know. If there
        are several namespaces, `namespace` must say which."""
        scope = () if namespace is None else namespace
        search = checked(Search, query=question, top=top, where=where, namespace=scope, at=at)
        with self._open() as memories:
            prefix = None if namespace is None else search.namespace
            asked, shown = consulting.to_answer(
                memories, search.query, search.top, prefix, search.where, search.at
            )
            found = list(map(self._entry, shown))
        name, reply = route(self._settings, asked), None
        if found and name != RULE:
            with suppress(Unanswered):
                reply = self._mind().ask(asked, self._name)
        model = self._settings.models.get(name, self._settings).name if reply else "rules"
        with speaking(memories.stream.language):
            reply = reply or asked.rule(self._embed)
        cited = tuple(found[number - 1] for number in reply.because)
        return Answer(reply.answer or UNKNOWN, bool(cited), cited, model)

    def forget(self, id: Ids) -> None:
        """Erases one memory or several from the folder, with the insights that `reflect` drew from
        them. What you added `because` of one stays, and lists it as `forgotten_evidence`."""
        with self._open() as memories:
            held = [record for record in self._find_all(id) if record.value is not None]
            memories.write([], held, erase=True)

    def reflect(
        self, *, namespace: tuple[str, ...] = (), where: Mapping[str, Any] | None = None
    ) -> list[Entry]:
        """Asks what the latest memories raise, and stores and returns the new insights. Memories
        in different namespaces are reflected on apart. So are those whose metadata disagree, unless
        `where` says which to take together."""
        scope = checked(Scope, namespace=namespace, where=where)
        with self._open() as memories:
            groups = list(consulting.to_reflect_on(memories, scope.namespace, scope.where))
            return [self._entry(insight) for group in groups for insight in self._reflect(group)]

    def why(self, id: str | Entry) -> list[Entry]:
        """The memory, then all that it rests on, depth first. Then come the memories that it
        replaced and those that replaced it, the oldest first."""
        with self._open() as memories:
            record = self._find(id)
            found = [record, *memories.grounds(record), *memories.history.versions(record.row)]
            return list(map(self._entry, {each.row: each for each in found}.values()))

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

    def _mind(self) -> "Thinking":
        # Slow to import, and adding and recalling may need no mind.
        from graphville.api.thinking import Thinking

        with self._open() as memories:
            if not self._thinking:
                self._thinking = Thinking(
                    self._settings, self._embed_query, memories.stream.language
                )
                self._resources.callback(self._thinking.close)
            return self._thinking

    def _revise(self, new: Record) -> None:
        """The memory is already safe, and other threads can go on while the mind is asked."""
        if route(self._settings, Conflicts(memories=[], new="")) == RULE:
            return
        with self._open() as memories:
            if not (compared := consulting.conflicts(memories, new)):
                return
        try:
            numbers = self._mind().ask(compared[0], self._name).replaces
        except Unanswered:  # The mind has logged it.
            return
        except GraphvilleError as error:
            _LOG.warning(
                "%s is stored, but nobody could say what it replaces. %s", new.memory.id, error
            )
            return
        ids = tuple(old.memory.id for number in numbers for old in compared[1][number - 1])
        with self._open() as memories:
            if ids and (record := memories.records[new.row]).value is not None:
                memories.write([replace(record, conflicts=ids)])

    def _reflect(self, group: list[Record]) -> list[Record]:
        from graphville.api.reflecting import reflection

        memories, rows = self._memories, np.array([record.row for record in group], np.intp)
        namespace, metadata = group[0].namespace, consulting.shared_metadata(group)
        drawn, recalled = self._mind().run(partial(reflection, memories.stream, rows, self._name))
        records = []
        for row, insight in enumerate(drawn, len(memories.records)):
            draft = Draft.model_construct(
                text=insight.text,
                importance=insight.importance,
                namespace=namespace,
                metadata=metadata,
            )
            records.append(replace(draft.record(row, insight.evidence), is_insight=True))
        memories.write(records)
        memories.touch(recalled, datetime.now())
        return records

    def _find_all(self, given: Ids) -> list[Record]:
        several = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        return list({record.row: record for record in map(self._find, several)}.values())

    def _find(self, wanted: object) -> Record:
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
        history = self._memories.history
        new = history.replacement(record.row)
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
            until=new.memory.created if new else None,
            replaced_by=new.memory.id if new else None,
            replaces=tuple(old.memory.id for old in history.replaced(record.row)),
            recalled=self._memories.recalled.get(record.row),
        )

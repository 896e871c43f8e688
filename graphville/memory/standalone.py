"""A stream that belongs to no town, held open: its records, its search and its folder."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from graphville.errors import InputError
from graphville.memory.answering import Answers
from graphville.memory.archive import Archive, Record
from graphville.memory.filters import Filters
from graphville.memory.forgetting import faded
from graphville.memory.history import History
from graphville.memory.index import Index
from graphville.memory.records import Embed, Vectors, position_of
from graphville.memory.scoring import Hit
from graphville.memory.searching import Search
from graphville.memory.stream import CREATED, Mask, Stream, hours
from graphville.settings import Settings
from graphville.text.segmenting import passages

# The least cosine between a text's stored vector and its new one, from the same embedder.
SAME_EMBEDDER = 0.99


@dataclass(frozen=True)
class Embedding:
    """Some models embed a query otherwise than a text. One that `knows_words` is also given lone
    words, if it `reads` their script."""

    name: str
    texts: Embed
    queries: Embed
    knows_words: bool
    reads: Callable[[str], bool]


class Standalone:
    def __init__(
        self, archive: Archive, settings: Settings, embedding: Embedding, language: str
    ) -> None:
        self._archive, self._settings, self._model = archive, settings, embedding.texts
        self._meta = {"embedder": embedding.name, "language": language}
        self.stream = Stream(language)
        self.records: list[Record] = []
        # The record that each key now has, by namespace, in the order of their first puts.
        self.items: dict[tuple[str, ...], dict[str, Record]] = {}
        self.recalled: dict[int, datetime] = {}
        self.filters, self.history = Filters(self.records, self.stream), History(self.records)
        self._has_text = bytearray()
        long = self._load()
        self._index = Index(archive.folder / "chroma", self.stream, str(len(self.stream)))
        embed_words = partial(archive.word_vectors, self._embed) if embedding.knows_words else None
        self._answers = Answers(
            self.stream, self._embed, embed_words, self._index.shortlist, embedding.reads
        )
        self.search = Search(
            self.stream, self._answers, settings.retrieval, embedding.queries, embedding.reads
        )
        self.search.passages = long
        self._tidy()

    def write(
        self, records: Sequence[Record], forgotten: Sequence[Record] = (), erase: bool = False
    ) -> None:
        """All of it or none. A record is the next in the stream, or takes the place of the one with
        its id. One with no text is kept, but no query finds it.

        The folder loses the last traces of what is `forgotten` or overwritten when it is closed,
        or with `erase` at once.
        """
        rows = self._with_vectors(
            [*records, *(r.blanked() for r in self._with_insights(forgotten))]
        )
        old = self.records
        leaves_traces = any(r.row < len(old) and not r.adds_to(old[r.row]) for r, _ in rows)
        self._archive.write(rows, self._meta, leaves_traces)
        for record, vectors in rows:
            self._hold(record, vectors, self.search.passages)
            self.history.note(record)
        if erase:
            self.erase()
        else:
            self._index.catch_up(len(records))
        if self._answers.vocabulary:
            self._answers.vocabulary.catch_up()

    def erase(self) -> None:
        if self._archive.has_traces():
            self._index.discard()
            self._archive.erase(filter(self.stream.has, self.stream.terms()))

    def best(
        self, query: str, top: int, allowed: Mask, distinct: bool, at: datetime | None = None
    ) -> list[Hit]:
        """A look into the past, with `at`, keeps no memory from fading."""
        now = datetime.now()
        hits = self.search.best(query, at or now, top, allowed, distinct)
        if not at:
            self.touch([hit.memory.id for hit in hits], now)
        return hits

    def touch(self, ids: list[str], now: datetime) -> None:
        self._archive.touch(ids, now)
        self.stream.touch(ids, now)
        self.recalled |= dict.fromkeys(map(position_of, ids), now)

    def matching(self, namespace: tuple[str, ...], where: Mapping[str, Any] | None) -> Mask:
        rows = self.filters.within(namespace)
        return rows if where is None else self.filters.fitting(where, rows)

    def held(self, at: datetime | None = None) -> Mask:
        """Those that have a text and have not faded, now or `at` a time."""
        mask = np.array(self._has_text, bool)
        if rule := self._settings.forgetting:
            mask &= ~faded(self.stream.columns(), at or datetime.now(), rule)
        return mask & (self.stream.columns()[:, CREATED] <= hours(at)) if at else mask

    def believed(self, at: datetime | None = None) -> Mask:
        """Those that are held and have not been replaced."""
        return self.held(at) & ~self.history.ended_by(at or datetime.now())

    def has_forgotten(self, record: Record) -> bool:
        rule, row = self._settings.forgetting, slice(record.row, record.row + 1)
        has_faded = rule and faded(self.stream.columns()[row], datetime.now(), rule)[0]
        return record.value is None or bool(has_faded)

    def grounds(self, record: Record) -> Iterator[Record]:
        """All that it rests on, depth first and each once."""
        stack, seen = list(reversed(record.memory.evidence)), set()
        while stack:
            if (cited := stack.pop()) not in seen:
                seen.add(cited)
                yield (ground := self.records[position_of(cited)])
                stack += reversed(ground.memory.evidence)

    def close(self) -> None:
        try:
            self._tidy()
            self._index.close(str(len(self.stream)))
        finally:
            self._archive.close()

    def _tidy(self) -> None:
        """A full disk must not keep a folder from opening or closing. It is tried again."""
        with suppress(InputError):
            self.erase()

    def _with_insights(self, forgotten: Sequence[Record]) -> list[Record]:
        """An insight that a mind drew from a memory may repeat it, so it goes too."""
        gone = {record.memory.id: record for record in forgotten}
        for record in self.records[min(r.row for r in forgotten) :] if forgotten else ():
            if (
                record.is_insight
                and record.value
                and not gone.keys().isdisjoint(record.memory.evidence)
            ):
                gone[record.memory.id] = record
        return list(gone.values())

    def _with_vectors(self, records: Sequence[Record]) -> list[tuple[Record, Vectors]]:
        """A text's own vector comes first, and then those of its passages if it is long."""
        parts = [_parts(record.memory.text) for record in records]
        texts = [text for each in parts for text in each]
        vectors = self._embed(texts) if texts else np.zeros((0, 0), np.float32)
        ends = np.cumsum(list(map(len, parts)))
        return list(zip(records, np.split(vectors, ends), strict=False))

    def _load(self) -> dict[int, Vectors]:
        long: dict[int, Vectors] = {}
        for record, vectors, recalled in self._archive.records():
            self._hold(record, vectors, long)
            self.history.note(record)
            if recalled:
                self.stream.touch([record.memory.id], recalled)
                self.recalled[record.row] = recalled
        self.items.clear()
        for record in sorted((r for r in self.records if r.value is not None), key=Record.place):
            self.items.setdefault(record.namespace, {})[record.key] = record
        # A name proves nothing, since a server or a function may change under it.
        for record in islice((r for r in reversed(self.records) if r.memory.text), 1):
            (vector,) = self._embed([record.memory.text])
            if vector.any() and vector @ self.stream.vectors()[record.row] < SAME_EMBEDDER:
                raise another_embedder(self._archive)
        # The first format had no passages.
        lacking = [r for r in self.records if r.row not in long and len(_parts(r.memory.text)) > 1]
        if rows := self._with_vectors(lacking):
            long |= {record.row: vectors[1:] for record, vectors in rows}
            with suppress(InputError):
                self._archive.write(rows, self._meta, leaves_traces=False)
        return long

    def _hold(self, record: Record, vectors: Vectors, long: dict[int, Vectors]) -> None:
        row, width = record.row, self.stream.vectors().shape[1]
        vector = vectors[0] if len(vectors) else np.zeros(width, np.float32)
        if row == len(self.records):
            self.stream.extend([record.memory], vector[None])
            self.records.append(record)
            self._has_text.append(bool(record.memory.text))
        else:
            self._release(self.records[row], record)
            self.stream.rewrite(record.memory, vector)
            self.records[row], self._has_text[row] = record, bool(record.memory.text)
            self.filters.refresh(row)
            long.pop(row, None)
        if len(vectors) > 1:
            long[row] = vectors[1:]
        if record.value is not None:
            self.items.setdefault(record.namespace, {})[record.key] = record

    def _release(self, old: Record, new: Record) -> None:
        """Frees a forgotten record's key, unless a later record has taken it."""
        items = self.items.get(old.namespace, {})
        if new.value is None and items.get(old.key) is old:
            del items[old.key]

    def _embed(self, texts: Sequence[str]) -> Vectors:
        vectors = self._model(texts)
        if self.stream.vectors().shape[1] not in (0, vectors.shape[1]):
            raise another_embedder(self._archive)
        return vectors


def _parts(text: str) -> list[str]:
    parts = passages(text) if text else []
    return [text, *parts] if len(parts) > 1 else parts


def another_embedder(archive: Archive) -> InputError:
    return InputError(
        f"The memories in {archive.folder} were made with another embedder "
        f"({archive.meta('embedder')}). Give that one as `embedder`, or use a new folder."
    )

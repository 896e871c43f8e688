"""A stream that belongs to no town, held open: its records, its search and its folder."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from graphville.errors import InputError
from graphville.memory.answering import Answers
from graphville.memory.archive import Archive, Record
from graphville.memory.filters import Field, fits
from graphville.memory.forgetting import faded
from graphville.memory.index import Index
from graphville.memory.records import Embed, Vectors, position_of
from graphville.memory.scoring import Hit
from graphville.memory.stream import Mask, Stream
from graphville.settings import Settings

# The least cosine between a text's stored vector and its new one, from the same embedder.
SAME_EMBEDDER = 0.99


class Standalone:
    """`embedder` is the name of `embed`. With `knows_words`, it is also given lone words."""

    def __init__(
        self, archive: Archive, settings: Settings, embed: Embed, embedder: str, knows_words: bool
    ) -> None:
        self._archive, self._settings = archive, settings
        self._model, self._embedder = embed, embedder
        self.stream = Stream()
        self.records: list[Record] = []
        # The record that each key now has, by namespace.
        self.items: dict[tuple[str, ...], dict[str, Record]] = {}
        self._has_text = bytearray()
        self._fields: dict[str, Field] = {}
        self._namespaces = Field(lambda row: self.records[row].namespace)
        self._load()
        self._index = Index(archive.folder / "chroma", self.stream, str(len(self.stream)))
        embed_words = partial(archive.word_vectors, self._embed) if knows_words else None
        self._answers = Answers(self.stream, self._embed, embed_words, self._index.shortlist)

    def write(self, added: Sequence[Record] = (), forgotten: Sequence[Record] = ()) -> None:
        """All of it or none. A record with no text is kept, but no query finds it."""
        texts = [record.memory.text for record in added if record.memory.text]
        embedded = iter(self._embed(texts) if texts else ())
        rows = [(record, next(embedded) if record.memory.text else None) for record in added]
        blanked = [record.blanked() for record in forgotten]
        self._archive.write([*rows, *((record, None) for record in blanked)], self._embedder)
        for record in blanked:
            self.records[record.row], self._has_text[record.row] = record, False
            del self.items[record.namespace][record.key]
        for record, vector in rows:
            self._hold(record, vector)
        self._index.catch_up(len(added))
        if self._answers.vocabulary:
            self._answers.vocabulary.catch_up()

    def search(self, query: str, top: int, allowed: Mask, distinct: bool) -> list[Hit]:
        now, retrieval = datetime.now(), self._settings.retrieval
        hits = self._answers.search(query, now, retrieval, top, allowed, distinct=distinct)
        self.touch([hit.memory.id for hit in hits], now)
        return hits

    def touch(self, ids: list[str], now: datetime) -> None:
        self._archive.touch(ids, now)
        self.stream.touch(ids, now)

    def matching(self, namespace: tuple[str, ...], where: Mapping[str, Any] | None) -> Mask:
        rows = len(self.records)
        mask = np.ones(rows, bool)
        if namespace:
            mask &= self._namespaces.where(lambda held: held[: len(namespace)] == namespace, rows)
        for name, wanted in (where or {}).items():
            field = self._fields.setdefault(name, Field(partial(self._field, name)))
            mask &= field.where(partial(fits, wanted=wanted), rows)
        return mask

    def recallable(self) -> Mask:
        mask = np.array(self._has_text, bool)
        if rule := self._settings.forgetting:
            mask &= ~faded(self.stream.columns(), datetime.now(), rule)
        return mask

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
            self._index.close(str(len(self.stream)))
        finally:
            self._archive.close()

    def _field(self, name: str, row: int) -> Any:
        return (self.records[row].value or {}).get(name)

    def _load(self) -> None:
        for record, vector, recalled in self._archive.records():
            self._hold(record, vector if len(vector) else None)
            if recalled:
                self.stream.touch([record.memory.id], recalled)
        # A name proves nothing, since a server or a function may change under it.
        for record in islice((r for r in reversed(self.records) if r.memory.text), 1):
            (vector,) = self._embed([record.memory.text])
            if vector.any() and vector @ self.stream.vectors()[record.row] < SAME_EMBEDDER:
                raise another_embedder(self._archive)

    def _hold(self, record: Record, vector: Vectors | None) -> None:
        width = self.stream.vectors().shape[1]
        vector = np.zeros(width, np.float32) if vector is None else vector
        self.stream.extend([record.memory], vector[None])
        self.records.append(record)
        self._has_text.append(bool(record.memory.text))
        if record.value is not None:
            self.items.setdefault(record.namespace, {})[record.key] = record

    def _embed(self, texts: Sequence[str]) -> Vectors:
        vectors = self._model(texts)
        if self.stream.vectors().shape[1] not in (0, vectors.shape[1]):
            raise another_embedder(self._archive)
        return vectors


def another_embedder(archive: Archive) -> InputError:
    return InputError(
        f"The memories in {archive.folder} were made with another embedder "
        f"({archive.embedder()}). Give that one as `embedder`, or use a new folder."
    )

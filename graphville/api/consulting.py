"""Chooses the memories that a `MemoryStream` shows its mind. No prompt mixes users unasked."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from graphville.api.questions.answer import AnswerFromMemory, Recalled
from graphville.api.questions.conflicts import Conflicts
from graphville.errors import InputError
from graphville.memory.archive import Record
from graphville.memory.periods import period_in
from graphville.memory.records import position_of
from graphville.memory.standalone import Standalone
from graphville.memory.stream import Mask
from graphville.text.times import MONTHS
from graphville.text.words import one_line

# A new memory is compared with so many of the nearest.
MOST_COMPARED = 5
# A longer text holds several facts, and a change in one must not hide the others.
LONGEST_FACT = 500
# Of a memory longer than this, an answer sees only so many passages.
LONGEST_SHOWN, MOST_PASSAGES = 800, 6


def conflicts(memories: Standalone, new: Record) -> tuple[Conflicts, list[list[Record]]] | None:
    """The question, and the records that each of its numbers stands for."""
    if not _is_a_fact(new):
        return None
    allowed = memories.held() & ~memories.history.ended_by(new.memory.created)
    allowed &= memories.filters.within(new.namespace, exactly=True)
    # Metadata such as {"user": "ann"} keeps memories apart as a namespace does.
    for key, value in (new.value or {}).items():
        if key != "text":
            allowed &= memories.filters.not_other_than(key, value, allowed)
    grounds = {ground.row for ground in memories.grounds(new)}
    groups: dict[str, list[Record]] = {}
    for row in memories.search.nearest(new.row, allowed):
        record = memories.records[row]
        if _is_a_fact(record) and _said(record) != _said(new) and row not in grounds:
            if _said(record) not in groups and len(groups) == MOST_COMPARED:
                break
            groups.setdefault(_said(record), []).append(record)
    if not groups:
        return None
    return Conflicts(memories=list(groups), new=_said(new)), list(groups.values())


def _is_a_fact(record: Record) -> bool:
    """What was said in a conversation stays said."""
    return not record.memory.conversation and len(record.memory.text) <= LONGEST_FACT


def _said(record: Record) -> str:
    speaker, text = record.memory.speaker, record.memory.text
    return one_line(f"{speaker}: {text}" if speaker else text)


def to_answer(
    memories: Standalone,
    question: str,
    top: int,
    namespace: tuple[str, ...] | None,
    where: Mapping[str, Any] | None,
    at: datetime | None,
) -> tuple[AnswerFromMemory, list[Record]]:
    """The question, and the record of each of its numbers. It shows what has been replaced too,
    as a question may be about the past, but never without what replaced it."""
    now, allowed = at or datetime.now(), memories.matching(namespace or (), where)
    allowed &= memories.held(at)
    if namespace is None:
        _check_one_namespace(memories, allowed)
    hits = memories.best(question, top, allowed, distinct=True, at=at)
    rows, ended = [position_of(hit.memory.id) for hit in hits], memories.history.ended_by(now)
    for rank, row in enumerate(rows):
        new = memories.history.replacement(row) if ended[row] else None
        if new and allowed[new.row] and new.row not in rows[:rank]:
            rows[rank + 1 :] = dict.fromkeys([new.row, *rows[rank + 1 :]])
    records = sorted(
        (memories.records[row] for row in rows), key=lambda r: (r.memory.created, r.row)
    )

    def shown(record: Record) -> Recalled:
        memory, new = record.memory, memories.history.replacement(record.row)
        is_long = len(memory.text) > LONGEST_SHOWN
        text = (
            memories.search.extract(record.row, question, MOST_PASSAGES) if is_long else memory.text
        )
        return Recalled(
            text=one_line(text),
            made=_day(memory.created),
            speaker=memory.speaker and one_line(memory.speaker),
            meant=_meant(text, memory.created, memories.stream.language),
            until=_day(new.memory.created) if new and ended[record.row] else None,
            rank=rows.index(record.row),
        )

    listed = list(map(shown, records))
    return AnswerFromMemory(memories=listed, today=_day(now), question=one_line(question)), records


def _check_one_namespace(memories: Standalone, allowed: Mask) -> None:
    if len(rows := np.flatnonzero(allowed)):
        first = memories.records[rows[0]].namespace
        if (allowed & ~memories.filters.within(first, exactly=True)).any():
            raise InputError(
                "These memories are in several namespaces, which may be several users'. Say whose "
                "to answer from with `namespace=`, or give `namespace=()` to use them all."
            )


def to_reflect_on(
    memories: Standalone, prefix: tuple[str, ...], where: Mapping[str, Any] | None
) -> Iterator[list[Record]]:
    """The memories that may share a prompt: those of one namespace whose metadata give no key two
    values. With `where`, the caller has said which of a namespace belong together."""
    allowed = memories.matching(prefix, where) & memories.believed()
    for items in memories.items.values():
        held = sorted((r for r in items.values() if allowed[r.row]), key=lambda r: r.row)
        pairs = {pair for record in held for pair in _labels(record).items()}
        counts = Counter(key for key, _ in pairs)
        dividing = [key for key, count in counts.items() if count > 1 and where is None]
        groups = defaultdict(list)
        for record in held:
            groups[tuple(map(_labels(record).get, dividing))].append(record)
        # A key such as a serial number would otherwise cost two calls for every memory.
        yield from (group for group in groups.values() if len(group) > 1 or not dividing)


def shared_metadata(records: Sequence[Record]) -> dict[str, Any]:
    shared = set.intersection(*(set(_labels(record).items()) for record in records))
    return {key: json.loads(value) for key, value in sorted(shared)}


def _labels(record: Record) -> dict[str, str]:
    given = (record.value or {}).items()
    return {key: json.dumps(value, sort_keys=True) for key, value in given if key != "text"}


def _meant(text: str, made: datetime, language: str) -> str | None:
    """A model is poor at the calendar, so the arithmetic is done for it."""
    period = period_in(text, made, language)
    if not period or not period.is_sure or period.start <= made < period.end:
        return None
    day = _day(period.start)
    forms = {"day": day, "week": f"the week of {day}", "month": day.partition(" ")[2]}
    return {**forms, "year": str(period.start.year)}.get(period.unit)


def _day(moment: datetime) -> str:
    return f"{moment.day} {MONTHS[moment.month - 1]} {moment.year}"

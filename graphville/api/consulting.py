"""Chooses the memories that a `MemoryStream` shows its mind. No prompt mixes users unasked."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

import numpy as np

from graphville.api.questions.answer import AnswerFromMemory, Recalled
from graphville.api.questions.conflicts import Conflicts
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
        allowed &= _namespace_of_the_best(memories, question, now, allowed)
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


def _namespace_of_the_best(
    memories: Standalone, question: str, now: datetime, allowed: Mask
) -> Mask:
    if len(memories.items) > 1:
        for hit in memories.search.best(question, now, 1, allowed, distinct=True):
            namespace = memories.records[position_of(hit.memory.id)].namespace
            return memories.filters.within(namespace, exactly=True)
    return np.ones_like(allowed)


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

"""LangGraph's store operations on a stream: an item is a memory, and to delete is to forget."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any

from langgraph.store.base import (
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from graphville.api.entries import LONGEST_TEXT, Draft, Search, as_stored, checked
from graphville.errors import InputError
from graphville.memory.archive import Record
from graphville.memory.records import position_of
from graphville.memory.standalone import Standalone


def perform(memories: Standalone, operations: Sequence[Op]) -> list[Result]:
    """As in LangGraph's own stores, reads come first, and the last put to a key stands."""
    results = [_read(memories, operation) for operation in operations]
    puts = {(tuple(op.namespace), op.key): op for op in operations if isinstance(op, PutOp)}
    written: list[Record] = []
    forgotten: list[Record] = []
    next_row = len(memories.records)
    for (namespace, key), put in puts.items():
        old = memories.items.get(namespace, {}).get(key)
        new = None if put.value is None else _record(memories, put, next_row, old)
        if new:
            written.append(new)
            next_row += new.row == next_row
        if old and not (new and new.row == old.row):
            forgotten.append(old)
    deletes = any(put.value is None for put in puts.values())
    if written or forgotten or deletes:
        memories.write(written, forgotten, erase=deletes)
    return results


def _read(memories: Standalone, operation: Op) -> Result:
    if isinstance(operation, GetOp):
        record = memories.items.get(tuple(operation.namespace), {}).get(operation.key)
        return Item(**_fields(record)) if record else None
    if isinstance(operation, SearchOp):
        return _search(memories, operation)
    if isinstance(operation, ListNamespacesOp):
        found = {
            namespace[: operation.max_depth]
            for namespace, items in memories.items.items()
            if items and all(_meets(namespace, each) for each in operation.match_conditions or ())
        }
        return sorted(found)[operation.offset : operation.offset + operation.limit]
    return None


def _search(memories: Standalone, search: SearchOp) -> list[SearchItem]:
    if search.limit < 0 or search.offset < 0:
        raise InputError("A search's `limit` and `offset` cannot be negative.")
    allowed = memories.matching(tuple(search.namespace_prefix), search.filter)
    prefix, end = tuple(search.namespace_prefix), search.offset + search.limit
    shelves = (items for name, items in memories.items.items() if name[: len(prefix)] == prefix)
    listed = (record for items in shelves for record in items.values() if allowed[record.row])
    found: Iterable[tuple[Record, float | None]] = ((record, None) for record in listed)
    if search.query and search.query.strip() and search.limit:
        checked(Search, query=search.query, top=end, namespace=())
        hits = memories.best(search.query, end, allowed & memories.believed(), distinct=False)
        scored = ((memories.records[position_of(hit.memory.id)], hit.score) for hit in hits)
        # As in LangGraph's own store, items that are not indexed fill the page.
        found = chain(scored, (each for each in found if not each[0].memory.text))
    page = islice(found, search.offset, end)
    return [SearchItem(**_fields(record), score=score) for record, score in page]


def _meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    step = -1 if condition.match_type == "suffix" else 1
    pairs = zip(namespace[::step], condition.path[::step], strict=False)
    return len(namespace) >= len(condition.path) and all(b in (a, "*") for a, b in pairs)


def _fields(record: Record) -> dict[str, Any]:
    created, updated = (
        datetime.fromisoformat(put) if put else record.memory.created
        for put in (record.first_put, record.last_put)
    )
    return {
        "namespace": record.namespace,
        "key": record.key,
        "value": as_stored(record.value or {}),
        "created_at": created.astimezone(UTC),
        "updated_at": updated.astimezone(UTC),
    }


def _record(memories: Standalone, put: PutOp, row: int, old: Record | None) -> Record:
    """A put that keeps what an item says changes that memory. Any other makes a new one."""
    if not hasattr(put.value, "items"):
        raise InputError("A store's value is a dictionary, such as {'text': 'Ann likes tea'}.")
    value = as_stored(dict(put.value or {}))
    if put.index is None:
        parts = [value["text"]] if isinstance(value.get("text"), str) else list(_leaves(value))
    else:
        parts = [text for path in put.index or () for text in get_text_at_path(value, path)]
    text = " ".join(parts).strip()[:LONGEST_TEXT].encode(errors="replace").decode()
    draft = Draft.model_construct(text=text, namespace=tuple(put.namespace))
    if not old:
        return replace(draft.record(row), key=put.key, value=value)
    if text == old.memory.text.strip() or (old.value or {}).items() <= value.items():
        memory = old.memory.model_copy(update={"text": text})
        return replace(old, memory=memory, value=value, last_put=datetime.now().isoformat())
    return replace(
        draft.model_copy(update={"importance": old.memory.importance}).record(row),
        key=put.key,
        value=value,
        first_put=old.first_put or old.memory.created.isoformat(),
        first_row=old.place(),
        conflicts=tuple(each.memory.id for each in memories.history.replaced(old.row)),
    )


def _leaves(value: Any) -> Iterator[str]:
    """Keys count too, as in {'allergy': 'nuts'}."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"{key}:"
            yield from _leaves(item)
    elif isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    else:
        yield value if isinstance(value, str) else json.dumps(value)

"""LangGraph's store operations on a stream: an item is a memory, and to delete is to forget."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import Any

import numpy as np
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
    added: list[Record] = []
    forgotten: list[Record] = []
    for (namespace, key), put in puts.items():
        if old := memories.items.get(namespace, {}).get(key):
            forgotten.append(old)
        if put.value is not None:
            added.append(_record(put, len(memories.records) + len(added), old))
    if added or forgotten:
        memories.write(added, forgotten)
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
    end = search.offset + search.limit
    if search.query and search.query.strip() and search.limit:
        checked(Search, query=search.query, top=end, namespace=())
        hits = memories.search(search.query, end, allowed & memories.recallable(), distinct=False)
        scored = ((memories.records[position_of(hit.memory.id)], hit.score) for hit in hits)
        return [SearchItem(**_fields(record), score=s) for record, s in scored][search.offset :]
    records = (memories.records[row] for row in np.flatnonzero(allowed))
    held = (record for record in records if record.value is not None)
    return [SearchItem(**_fields(record)) for record in islice(held, search.offset, end)]


def _meets(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    step = -1 if condition.match_type == "suffix" else 1
    pairs = zip(namespace[::step], condition.path[::step], strict=False)
    return len(namespace) >= len(condition.path) and all(b in (a, "*") for a, b in pairs)


def _fields(record: Record) -> dict[str, Any]:
    updated = record.memory.created
    created = datetime.fromisoformat(record.first_put) if record.first_put else updated
    return {
        "namespace": record.namespace,
        "key": record.key,
        "value": as_stored(record.value or {}),
        "created_at": created.astimezone(UTC),
        "updated_at": updated.astimezone(UTC),
    }


def _record(put: PutOp, row: int, old: Record | None) -> Record:
    if not hasattr(put.value, "items"):
        raise InputError("A store's value is a dictionary, such as {'text': 'Ann likes tea'}.")
    value = as_stored(dict(put.value or {}))
    if put.index is None:
        parts = [value["text"]] if isinstance(value.get("text"), str) else list(_leaves(value))
    else:
        parts = [text for path in put.index or () for text in get_text_at_path(value, path)]
    text = " ".join(parts).strip()[:LONGEST_TEXT].encode(errors="replace").decode()
    record = Draft.model_construct(text=text, namespace=tuple(put.namespace)).record(row)
    first_put = (old.first_put or old.memory.created.isoformat()) if old else None
    return replace(record, key=put.key, value=value, first_put=first_put)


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

"""Rewrites a new fork as if a resident had always had another name."""

import json
import zlib
from collections.abc import Callable
from typing import Any

from pydantic import TypeAdapter, ValidationError

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.runs.name_forms import Renamer, terms_of
from graphville.runs.roster import Roster
from graphville.runs.storage.damage import SYMPTOMS, find_damage
from graphville.runs.storage.log import RunLog
from graphville.scenario.linking import match_name
from graphville.scenario.schema import Name
from graphville.scenario.world_tree import build_tree
from graphville.text.words import clip

# Each table's columns that hold text, and those that hold JSON.
_COLUMNS = {
    "events": (["resident"], ["data"]),
    "steps": (["resident"], ["visits"]),
    "memories": (["id", "resident", "text", "speaker", "conversation"], ["evidence", "people"]),
    "states": (["name"], ["data"]),
    "late": ([], ["errand"]),
    "interventions": ([], ["data"]),
    "calls": (["resident"], []),
}
MOST_SHOWN = 5

Rewrite = Callable[[str], str]


def rename(log: RunLog, old: str, new: str) -> list[str]:
    """Returns notes on the memories in which a part of the name stays. Call in a transaction."""
    roster = Roster(log.setup, build_tree(log.setup.scenario))
    roster.catch_up(log)
    name = match_name(old, list(roster.residents))
    if name is None:
        raise InputError(
            f"There is no resident called '{old}'.{did_you_mean(old, roster.residents)}"
        )
    terms = terms_of(log.setup.scenario, roster.described.values(), name, roster.people)
    others = [other for other in roster.linker.standing if other != name]
    new, language = _free(new, [*others, *terms]), log.setup.scenario.language
    story = {roster.described[name].about, *roster.residents[name].identity.statements}
    rewrite = Renamer(name, new, roster.people, others, terms, language, story)
    texts = log.db.execute("SELECT text FROM memories GROUP BY text ORDER BY min(rowid)")
    left = [rewrite(text) for (text,) in texts if rewrite.left_in(text)]
    try:
        _rewrite_all(log, rewrite)
        damaged = find_damage(log)
    except SYMPTOMS:
        damaged = "its records"
    if damaged:
        raise InputError(f"Cannot rename {name}: the name means something else too, in {damaged}.")
    note = f"A part of '{name}' stays in {len(left):,} memories, where it may mean something else:"
    return [note, *(f"  {clip(text, 200)}" for text in left[:MOST_SHOWN])] if left else []


def _free(new: str, taken: list[str]) -> str:
    try:
        name: str = TypeAdapter(Name).validate_python(new)
    except ValidationError as error:
        raise InputError(error.errors()[0]["msg"].replace("Value error, a", "A")) from None
    if name.casefold() in map(str.casefold, taken):
        raise InputError(f"The name '{name}' is taken. Choose another.")
    return name


def _rewrite_all(log: RunLog, rewrite: Rewrite) -> None:
    log.put(**{key: _within(log.get(key), rewrite) for key in ("scenario", "graphs")})
    log.db.create_function("renamed", 1, lambda text: text and rewrite(text))
    log.db.create_function("renamed_json", 1, lambda data: _in_json(data, rewrite))
    for table, (texts, documents) in _COLUMNS.items():
        changes = [f"{column} = renamed({column})" for column in texts]
        changes += [f"{column} = renamed_json({column})" for column in documents]
        log.db.execute(f"UPDATE {table} SET {', '.join(changes)}")
    # The parent's later replies speak of the old name.
    log.db.execute("DELETE FROM inherited")
    log.db.execute("DELETE FROM late WHERE tick >= ?", [log.ticks])
    digest = ""
    for tick in range(log.ticks):
        digest = log.history(tick).digest(digest)
        log.db.execute("UPDATE ticks SET digest = ? WHERE tick = ?", [digest, tick])
    log.put(renamed_until=log.ticks, arrivals_until=0)


def _in_json(data: str | bytes, rewrite: Rewrite) -> str | bytes:
    text = zlib.decompress(data) if isinstance(data, bytes) else data
    renamed = json.dumps(_within(json.loads(text), rewrite), ensure_ascii=False)
    return zlib.compress(renamed.encode()) if isinstance(data, bytes) else renamed


def _within(value: Any, rewrite: Rewrite) -> Any:
    if isinstance(value, dict):
        return {rewrite(key): _within(item, rewrite) for key, item in value.items()}
    if isinstance(value, list):
        return [_within(item, rewrite) for item in value]
    return rewrite(value) if isinstance(value, str) else value

"""Rewrites a new fork as if a resident had always had another name."""

import json
import re
import zlib
from collections.abc import Callable, Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.runs.roster import Roster
from graphville.runs.storage.damage import SYMPTOMS, find_damage
from graphville.runs.storage.log import RunLog
from graphville.scenario.linking import match_name
from graphville.scenario.schema import Name
from graphville.scenario.world_tree import addresses, build_tree
from graphville.text.names import People
from graphville.text.times import MONTHS
from graphville.text.words import is_chinese
from graphville.world.tree import name_of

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
# What would make a name part of a longer word.
_LETTER = r"[^\W\u4e00-\u9fff]"

Rewrite = Callable[[str], str]


def rename(log: RunLog, old: str, new: str) -> None:
    """Places keep their names. Call inside a transaction."""
    roster = Roster(log.setup, build_tree(log.setup.scenario))
    roster.catch_up(log)
    name = match_name(old, list(roster.residents))
    if name is None:
        raise InputError(
            f"There is no resident called '{old}'.{did_you_mean(old, roster.residents)}"
        )
    spots = {name_of(address) for address in addresses(log.setup.scenario)}
    others = [other for other in roster.linker.standing if other != name]
    new = _free(new, [*others, *spots])
    rewrite = _rewriter(_forms(name, new, others, roster.people), {*others, *spots} - {name})
    try:
        _rewrite_all(log, rewrite)
        damaged = find_damage(log)
    except SYMPTOMS:
        damaged = "its records"
    if damaged:
        raise InputError(f"Cannot rename {name}: the name means something else too, in {damaged}.")


def _free(new: str, taken: list[str]) -> str:
    try:
        name: str = TypeAdapter(Name).validate_python(new)
    except ValidationError as error:
        raise InputError(error.errors()[0]["msg"].replace("Value error, a", "A")) from None
    if name.casefold() in map(str.casefold, taken):
        raise InputError(f"The name '{name}' is taken. Choose another.")
    return name


def _forms(old: str, new: str, others: list[str], people: People) -> dict[str, str]:
    """The full name, what the town calls them, and a last name that is theirs alone."""
    forms = dict.fromkeys(people.forms(old), People([*others, new]).short(new))
    last = old.split()[-1]
    if not any(last in other.split() for other in others):
        forms.setdefault(last, new.split()[-1])
    return forms | {old: new}


def _rewriter(forms: Mapping[str, str], kept: set[str]) -> Rewrite:
    longer = [text for text in kept if any(form in text for form in forms) and text not in forms]
    pattern = re.compile(
        "|".join(map(_as_a_word, sorted([*forms, *longer], key=len, reverse=True)))
    )
    return lambda text: pattern.sub(lambda found: forms.get(found[0], found[0]), text)


def _as_a_word(name: str) -> str:
    """Chinese has no spaces between its words, and the May of 'May 6' is nobody."""
    if is_chinese(name):
        return re.escape(name)
    return rf"(?<!{_LETTER}){re.escape(name)}(?!{_LETTER})" + r"(?! \d)" * (name in MONTHS)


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

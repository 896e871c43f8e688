"""Answers a survey only where a memory says so in the question's own words."""

import re
from collections.abc import Iterator
from typing import Any

from graphville.questions.survey import Opinion, Poll, PollOfSeveral, Selection, Surveyed
from graphville.rules import claims
from graphville.rules.answers.verifying import NEGATION, statements_in
from graphville.rules.reader import Reader
from graphville.text.phrases import worded
from graphville.text.words import words

_UNKNOWN = "I don't know. I have no memory of that."


def opinion(asked: Poll, reader: Reader) -> Opinion:
    """The latest such memory decides. A scale gets one of its ends."""
    for number, statement, wanted in _own_statements(asked, reader):
        if answer := _answer(asked, wanted, statement):
            return Opinion(reason=statement, answer=answer, because=[number])
    return Opinion(reason=worded(_UNKNOWN))


def selection(asked: PollOfSeveral, reader: Reader) -> Selection:
    """The choices that the latest such memory names. A ranking has the others after them."""
    for number, statement, wanted in _own_statements(asked, reader):
        named = _named(asked.options, statement)[: asked.most]
        if named and claims.coverage(wanted, statement) >= 0.5 and not NEGATION.search(statement):
            rest = [option for option in asked.options if asked.is_ranking and option not in named]
            return Selection(reason=statement, answer=named + rest, because=[number])
    return Selection(reason=worded(_UNKNOWN))


def _own_statements(asked: Surveyed[Any], reader: Reader) -> Iterator[tuple[int, str, set[str]]]:
    """Each with its memory's number, and with the question's key words."""
    if not asked.header:
        return
    who = asked.header.who
    wanted = claims.key_words(asked.question, who.name)
    recalled = ((n, memory) for n, memory in asked.numbered.items() if n in asked.recalled)
    for number, memory in sorted(recalled, key=lambda f: (f[1].made, f[0]), reverse=True):
        for statement in statements_in(memory, who.short):
            if not set(reader.town.people.find(statement)[:1]) - {who.name}:
                yield number, statement, wanted


def _named(options: list[str], statement: str) -> list[str]:
    return [option for option in options if set(words(option)) <= set(words(statement))]


def _answer(asked: Poll, wanted: set[str], statement: str) -> str | None:
    shared, is_denied = claims.coverage(wanted, statement), bool(NEGATION.search(statement))
    if asked.is_scale:
        return f"{asked.bounds[not is_denied]:.0f}" if shared == 1 else None
    if sorted(map(str.lower, asked.options)) == ["no", "yes"]:
        return sorted(asked.options, key=str.lower)[not is_denied] if shared == 1 else None
    if asked.is_open:
        return statement if shared >= 0.5 else None
    named = _named(asked.options, statement)
    found = named if asked.options else re.findall(r"-?\d+(?:\.\d+)?", statement)
    is_plain = len(found) == 1 and shared >= 0.5 and not is_denied
    return found[0] if is_plain and asked.value(found[0]) is not None else None

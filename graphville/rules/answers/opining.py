"""Answers a survey only where a memory says so in the question's own words."""

import re

from graphville.questions.survey import Opinion, Poll
from graphville.rules import claims
from graphville.rules.answers.verifying import NEGATION, statements_in
from graphville.rules.reader import Reader
from graphville.text.phrases import worded
from graphville.text.words import words


def opinion(asked: Poll, reader: Reader) -> Opinion:
    """The latest such memory decides. A scale gets one of its ends."""
    who = asked.header.who
    wanted = claims.key_words(asked.question, who.name)
    recalled = ((n, memory) for n, memory in asked.numbered.items() if n in asked.recalled)
    for number, memory in sorted(recalled, key=lambda f: (f[1].made, f[0]), reverse=True):
        for statement in statements_in(memory, who.short):
            is_of_another = set(reader.town.people.find(statement)[:1]) - {who.name}
            if not is_of_another and (answer := _answer(asked, wanted, statement)):
                return Opinion(reason=statement, answer=answer, because=[number])
    return Opinion(reason=worded("I don't know. I have no memory of that."))


def _answer(asked: Poll, wanted: set[str], statement: str) -> str | None:
    shared, is_denied = claims.coverage(wanted, statement), bool(NEGATION.search(statement))
    if asked.is_scale:
        return f"{asked.bounds[not is_denied]:.0f}" if shared == 1 else None
    if sorted(map(str.lower, asked.options)) == ["no", "yes"]:
        return sorted(asked.options, key=str.lower)[not is_denied] if shared == 1 else None
    named = [option for option in asked.options if set(words(option)) <= set(words(statement))]
    found = named if asked.options else re.findall(r"-?\d+(?:\.\d+)?", statement)
    is_plain = len(found) == 1 and shared >= 0.5 and not is_denied
    return found[0] if is_plain and asked.value(found[0]) is not None else None

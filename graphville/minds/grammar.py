"""Builds llama.cpp grammars (GBNF) from a subset that reads equally as a regular expression.

A grammar fixes the shape of a terse reply, and never its words. A record is one line of cells with
bars between them. A list in its last field follows, an item to a line.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

_LITERAL = r'"(?:[^"\\]|\\.)*"'
_CLASS = r"\[(?:[^\]\\]|\\.)*\]"

# What a terse reply has for an empty cell, and to end a list that may be empty. Without that last
# line to choose, a small model goes on listing.
BLANK, NO_MORE = "-", "nothing more"
NEWLINE, BAR, QUOTE = '"\\n"', '" | "', '"\\""'
TEXT = '[^ \\n|"-] [^\\n|]*'
# After numbered facts, a small model would number its own words too.
SENTENCES = TEXT.replace('"-]', '"0-9-]', 1)
# Up to sixteen words, so that a model which loses its way in one cell comes to the next.
PHRASE = '[^ \\n|"-] [^ \\n|]* (" " [^ \\n|]+){0,15}'
_PICTURES = "\u2600-\u27bf\U0001f300-\U0001f9ff"
# It goes into a sentence, so it begins with a small letter, or a letter of another script.
ACTIVITY = PHRASE.replace('"-]', f"!-`{{-~{_PICTURES}]", 1)
# Up to forty words.
FACT = PHRASE.replace("15", "39")
SPEECH = '[^ \\n|"] [^\\n|"]*'
YES_OR_NO = '("yes" | "no")'
EMOJI = f"[{_PICTURES}] [\ufe0f]?"
CELLS: dict[Any, str] = {
    str: TEXT,
    bool: YES_OR_NO,
    int: '"-"? [0-9]{1,9}',
    float: '"-"? [0-9]{1,9} ("." [0-9]{1,4})?',
}
MOST_ROWS, MOST_NUMBERS_SPELT_OUT = 8, 101


class Label(str):
    """Words that open a field's cell in the terse form, as in `Annotated[str, Label("vote: ")]`.

    After a reason, a small model often fills a bare cell with the first choice that was listed.
    """


def label_of(field: FieldInfo) -> str:
    return next((each for each in field.metadata if isinstance(each, Label)), "")


def labelled(label: Label, cell: str) -> str:
    return f"({literal(label)} {cell})"


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(options: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, options))})"


def optional(expression: str) -> str:
    return f"({literal(BLANK)} | {expression})"


def quoted(expression: str) -> str:
    return f"{QUOTE} {expression} {QUOTE}"


def cells(*expressions: str) -> str:
    return f" {BAR} ".join(expressions)


def lines(expression: str, fewest: int, most: int) -> str:
    if not fewest:
        return f"({expression} {NEWLINE}){{0,{most}}} {literal(NO_MORE)}"
    return expression + f" ({NEWLINE} {expression}){{{fewest - 1},{most - 1}}}" * (most > 1)


def stacked(*expressions: str) -> str:
    return f" {NEWLINE} ".join(expressions)


def numbers(highest: int, most: int) -> str:
    """A list of some of the numbers from 1 to `highest`."""
    number = one_of(map(str, range(highest, 0, -1)))
    return f'{number} (", " {number}){{0,{most - 1}}}' if highest else literal(BLANK)


def of(answer: type[BaseModel], choices: Mapping[str, Sequence[str]]) -> str:
    """The grammar that follows from an answer's types."""
    fields, row = dict(answer.model_fields), row_type(answer)
    if row:
        fields.popitem()
    head = cells(*(_cell(field, choices.get(name)) for name, field in fields.items()))
    if not row:
        return quoted(head.replace(TEXT, SPEECH)) if is_one_text(answer) else head
    rows = lines(TEXT if row is str else of(row, choices), 0 if fields else 1, MOST_ROWS)
    return stacked(head, rows) if fields else rows


def row_type(answer: type[BaseModel]) -> Any:
    """What the answer lists on lines of their own, if anything."""
    *others, last = (field.annotation for field in answer.model_fields.values())
    item = get_args(last)[0] if get_origin(last) is list else None
    return item if item and (issubclass(item, BaseModel) or not others) else None


def is_one_text(answer: type[BaseModel]) -> bool:
    """Such an answer stands in quotes, so that an error page cannot pass for it."""
    kinds = [field.annotation for field in answer.model_fields.values()]
    return len(kinds) == 1 and (kinds[0] is str or get_origin(kinds[0]) is Literal)


def without_none(kind: Any) -> Any:
    is_optional = isinstance(kind, UnionType)
    return next(k for k in get_args(kind) if k is not NoneType) if is_optional else kind


def as_regex(expression: str) -> str:
    def translate(match: re.Match[str]) -> str:
        token = match[0]
        if token.startswith('"'):
            return f"(?:{re.escape(json.loads(token))})"
        return {" ": "", "(": "(?:"}.get(token, token)

    return re.sub(rf"{_LITERAL}|{_CLASS}|[ (]", translate, expression)


def _cell(field: FieldInfo, options: Sequence[str] | None) -> str:
    kind = without_none(field.annotation)
    bounds = {k: getattr(m, k) for m in field.metadata for k in ("ge", "le") if hasattr(m, k)}
    if kind is int and len(bounds) == 2 and bounds["le"] - bounds["ge"] < MOST_NUMBERS_SPELT_OUT:
        options = list(map(str, range(bounds["le"], bounds["ge"] - 1, -1)))
    elif get_origin(kind) is Literal:
        options = get_args(kind)
    cell = one_of(options) if options else CELLS[kind]
    return cell if kind == field.annotation else optional(cell)

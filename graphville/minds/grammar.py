"""Derives the llama.cpp grammar (GBNF) of a terse reply from the answer's type, in a subset that
reads equally as a regular expression. A grammar fixes a reply's shape, and never its words.

A record is one line of cells with bars between them. The lists in its last fields follow, an item
to a line. A field may be annotated with a `Shape`, a `Label` or a `Count`. What depends on a
question's inputs comes from its `choices` and its `cases`.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

T = TypeVar("T")
Choices = Mapping[str, Sequence[str]]
# One form that a record may take. It narrows fields: each to a `Shape`, to a list of values in
# which None is a blank, or, for a list of records, to a list of `Rows`.
Case = Mapping[str, Any]


class Shape(str):
    """The grammar of a field's whole cell, as in `Annotated[str, PHRASE]`."""


class Label(str):
    """Words that open a field's cell in the terse form, as in `Annotated[str, Label("vote: ")]`.

    After a reason, a small model often fills a bare cell with the first choice that was listed.
    """

    @property
    def closing(self) -> str:
        """A label that opens a quotation also closes it."""
        return '"' * self.endswith('"')


@dataclass(frozen=True)
class Count:
    """How many items a list has in the terse form."""

    fewest: int = 0
    most: int = 8


@dataclass(frozen=True)
class Rows:
    """So many lines in a row, each of which takes one of the `cases`."""

    cases: Sequence[Case] = ({},)
    fewest: int = 1
    most: int = 1


_LITERAL = r'"(?:[^"\\]|\\.)*"'
_CLASS = r"\[(?:[^\]\\]|\\.)*\]"

# What a terse reply has for an empty cell, and to end a list that may be empty. Without that last
# line to choose, a small model goes on listing.
BLANK, NO_MORE = "-", "nothing more"
NEWLINE, BAR, QUOTE = '"\\n"', '" | "', '"\\""'
# In a case, the line ends before a field that has this shape.
ENDS = Shape("")
# For a field with a default that is beyond a small model. The terse form has no cell for it.
JSON_ONLY = "JSON only"
TEXT = Shape('[^ \\n|"-] [^\\n|]*')
# After numbered facts and lettered intentions, a small model would label its own words too.
_IN_A_WORD = "[a-zA-Z'\u00c0-\u024f\u1e00-\u1eff]"
SENTENCES = Shape(
    f'([^ \\n|"0-9A-J-] | "I" [^.\\n|] | [AE] [^.,\\n|] | [BCDFGHJ] {_IN_A_WORD}) [^\\n|]*'
)
# Up to sixteen words, so that a model which loses its way in one cell comes to the next.
PHRASE = Shape('[^ \\n|"-] [^ \\n|]* (" " [^ \\n|]+){0,15}')
_PICTURES = "\u2600-\u27bf\U0001f300-\U0001f9ff"
# It goes into a sentence, so it begins with a small letter, or a letter of another script.
ACTIVITY = Shape(PHRASE.replace('"-]', f"!-`{{-~{_PICTURES}]", 1))
# Up to forty words.
FACT = Shape(PHRASE.replace("15", "39"))
SPEECH = '[^ \\n|"] [^\\n|"]*'
EMOJI = Shape(f"[{_PICTURES}] [\ufe0f]?")
CELLS: dict[Any, str] = {
    str: TEXT,
    bool: '("yes" | "no")',
    int: '"-"? [0-9]{1,9}',
    float: '"-"? [0-9]{1,9} ("." [0-9]{1,4})?',
}
MOST_NUMBERS_SPELT_OUT = 101


def of(answer: type[BaseModel], choices: Choices, cases: Sequence[Case] = ({},)) -> str:
    if row_types(answer):
        return _either([[_listing(answer, choices, case)] for case in cases])
    record = _record(answer, choices, cases)
    is_quoted = is_one_text(answer) and not any(cases)
    return f"{QUOTE} {record.replace(TEXT, SPEECH)} {QUOTE}" if is_quoted else record


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(options: Iterable[object]) -> Shape:
    return Shape(f"({' | '.join(literal(BLANK if o is None else str(o)) for o in options)})")


def optional(expression: str) -> Shape:
    return Shape(f"({literal(BLANK)} | {expression})")


def note_on(field: FieldInfo, kind: type[T]) -> T | None:
    return next((each for each in field.metadata if isinstance(each, kind)), None)


def is_a_record(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def row_types(answer: type[BaseModel]) -> dict[str, Any]:
    """The fields that list their items on lines of their own, with the items' types."""
    fields = answer.model_fields
    lists = {n: get_args(f.annotation)[0] for n, f in fields.items() if _is_a_list(f.annotation)}
    return {n: item for n, item in lists.items() if is_a_record(item) or len(fields) == 1}


def cells_of(answer: type[BaseModel]) -> dict[str, FieldInfo]:
    """The fields that stand on a record's own line."""
    lists, fields = row_types(answer), answer.model_fields.items()
    return {n: field for n, field in fields if n not in lists and JSON_ONLY not in field.metadata}


def is_closed(answer: type[BaseModel]) -> bool:
    """Whether a last line ends its lists. One that is the whole answer and has items needs none."""
    first, *others = answer.model_fields.values()
    return bool(others) or not (note_on(first, Count) or Count(1)).fewest


def is_one_text(answer: type[BaseModel]) -> bool:
    """Such an answer stands in quotes, so that an error page cannot pass for it."""
    kinds = [field.annotation for field in answer.model_fields.values()]
    return len(kinds) == 1 and (kinds[0] is str or get_origin(kinds[0]) is Literal)


def without_none(kind: Any) -> Any:
    is_optional = get_origin(kind) in (Union, UnionType)
    return next(k for k in get_args(kind) if k is not NoneType) if is_optional else kind


def as_regex(expression: str) -> str:
    def translate(match: re.Match[str]) -> str:
        token = match[0]
        if token.startswith('"'):
            return f"(?:{re.escape(json.loads(token))})"
        return {" ": "", "(": "(?:"}.get(token, token)

    return re.sub(rf"{_LITERAL}|{_CLASS}|[ (]", translate, expression)


def _listing(answer: type[BaseModel], choices: Choices, case: Case) -> str:
    runs: list[tuple[str, Rows]] = []
    for name, item in row_types(answer).items():
        field = answer.model_fields[name]
        count = note_on(field, Count) or Count(0 if is_closed(answer) else 1)
        for rows in case.get(name, [Rows(fewest=count.fewest, most=count.most)]):
            if is_a_record(item):
                runs.append((_record(item, choices, rows.cases), rows))
            else:
                runs.append((note_on(field, Shape) or _value(item, field, choices.get(name)), rows))
    if not is_closed(answer):
        return f" {NEWLINE} ".join(_joined(row, NEWLINE, r.fewest, r.most) for row, r in runs)
    head = _record(answer, choices, [case])
    lines = [f"({row} {NEWLINE}){{{r.fewest},{r.most}}}" for row, r in runs]
    return " ".join([*[head, NEWLINE] * bool(head), *lines, literal(NO_MORE)])


def _record(answer: type[BaseModel], choices: Choices, cases: Sequence[Case]) -> str:
    def cells(case: Case) -> Iterator[str]:
        for name, field in cells_of(answer).items():
            yield _cell(field, choices.get(name), case.get(name))

    return _either([list(takewhile(bool, cells(case))) for case in cases])


def _either(forms: list[list[str]]) -> str:
    """The cells with which all begin stand once, so that a server follows one path through them."""
    columns = zip(*(form[:-1] for form in forms), strict=False)
    shared = [same[0] for same in takewhile(lambda column: len(set(column)) == 1, columns)]
    rests = [f" {BAR} ".join(form[len(shared) :]) for form in forms]
    return f" {BAR} ".join([*shared, rests[0] if len(rests) == 1 else f"({' | '.join(rests)})"])


def _cell(field: FieldInfo, options: Sequence[str] | None, narrowed: Any) -> str:
    if isinstance(shape := note_on(field, Shape) if narrowed is None else narrowed, Shape):
        return shape
    kind, values = without_none(field.annotation), options if narrowed is None else narrowed
    may_be_blank = narrowed is None and kind != field.annotation
    if _is_a_list(kind):
        count = note_on(field, Count) or Count()
        item, may_be_blank = _value(get_args(kind)[0], field, values), not count.fewest
        cell = _joined(item, '", "', max(1, count.fewest), count.most)
    else:
        cell = _value(kind, field, values)
    if may_be_blank and values is not None and not values:
        return literal(BLANK)
    if label := note_on(field, Label):
        cell = f"({literal(label)} {cell}{f' {QUOTE}' * bool(label.closing)})"
    return optional(cell) if may_be_blank else cell


def _value(kind: Any, field: FieldInfo, values: Sequence[object] | None) -> str:
    bounds = {k: getattr(m, k) for m in field.metadata for k in ("ge", "le") if hasattr(m, k)}
    if values:
        return one_of(values)
    if kind is int and len(bounds) == 2 and bounds["le"] - bounds["ge"] < MOST_NUMBERS_SPELT_OUT:
        return one_of(range(bounds["le"], bounds["ge"] - 1, -1))
    return one_of(get_args(kind)) if get_origin(kind) is Literal else CELLS[kind]


def _joined(item: str, separator: str, fewest: int, most: int) -> str:
    return item + f" ({separator} {item}){{{fewest - 1},{most - 1}}}" * (most > 1)


def _is_a_list(kind: Any) -> bool:
    return get_origin(kind) is list

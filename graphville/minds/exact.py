"""Reads what a model wrote exactly, or not at all: a lost sign would turn an answer round."""

import json
import re
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import json_repair

from graphville.minds.question import Unusable
from graphville.text.words import clip

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_MINUS_SIGNS = str.maketrans("\u2212\u2010\u2011\u2012\u2013\u2014", "-" * 6)
_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
# Marks that choose nothing: quotes and emphasis, accents, what ends a sentence, what parts words.
_IDLE = re.compile(
    rf"[{_QUOTES}\u0300-\u036f]|^\*+(?=[^*])|\*\*|(?<=\S)[.!\u3002]+\s*$|\bthe\b(?=\s+\w)"
)
_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d])\s*[-_,:;]\s*(?=[^\W\d])")


def chosen(text: str, options: Sequence[str], field: str) -> str:
    """The one option that `text` is, but for its letter case, accents, spaces and the like."""
    if text in options:
        return text
    alike = {option for option in options if _bare(option) == _bare(text)}
    if len(alike) == 1:
        return alike.pop()
    allowed = f"Choose from: {clip(', '.join(options), 300)}" if options else "Leave it out"
    raise Unusable(f"the {field} that it names does not exist. {allowed}")


def _bare(text: str) -> Decimal | list[str]:
    text = unicodedata.normalize("NFKD", text).casefold().translate(_MINUS_SIGNS)
    text = _IDLE.sub("", _IDLE.sub("", text)).strip()
    # 1.000 is a thousand in some languages.
    if re.fullmatch(rf"[+-]?{_NUMBER}", text) and not re.search(r"\.\d{3}$", text):
        return Decimal(text)
    return re.findall(r"\d+|[^\W\d]+|\S", _BETWEEN_WORDS.sub(" ", text))


def json_objects(text: str) -> list[Any]:
    """The objects in a text. One that is malformed counts if its repair loses nothing."""
    decoder, found, end = json.JSONDecoder(object_pairs_hook=_once_each, strict=False), [], 0
    try:
        try:
            while (start := text.find("{", end)) >= 0:
                data, end = decoder.raw_decode(text, start)
                found.append(data)
            return found
        except ValueError:
            repaired = json_repair.loads(text[text.index("{") :])
            found = repaired if isinstance(repaired, list) else [repaired]
            return [data for data in found if isinstance(data, dict) and _stands_in(text, data)]
    except (ValueError, RecursionError):
        return []


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if any(data[key] != value for key, value in pairs):
        raise Unusable("the reply gives more than one answer")
    return data


def _stands_in(text: str, data: Any) -> bool:
    """A repair reads `>10`, `10%` and `10 or 20` all as 10."""
    content = _content(json.dumps(data, ensure_ascii=False)).rstrip("}")
    return f"{content}}}" in f"{_content(text)}}}"


def _content(text: str) -> str:
    text = re.sub(rf"\+?({_NUMBER})", lambda number: repr(float(number[1])), text.lower())
    return re.sub(rf"\\[nt]|[\s{_QUOTES}:,\[\]\\]", "", text).replace("none", "null")

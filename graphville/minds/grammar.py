"""Builds llama.cpp grammars (GBNF) from a subset that reads equally as a regular expression."""

import json
import re
from collections.abc import Iterable

from graphville.language.everyday import GERUNDS

_LITERAL = r'"(?:[^"\\]|\\.)*"'
_CLASS = r"\[(?:[^\]\\]|\\.)*\]"

NEWLINE = '"\\n"'
BAR = '" | "'
QUOTE = '"\\""'
REST_OF_SENTENCE = '[^\\n|".!?]{1,220}'
YES_OR_NO = '("yes" | "no")'


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def one_of(options: Iterable[str]) -> str:
    return f"({' | '.join(map(literal, options))})"


def words(most: int) -> str:
    """Up to `most` more words. Counting words, not letters, never cuts one in half."""
    return f'(" " [^ \\n|".!?:;()]{{1,20}}){{0,{most}}}'


def doing() -> str:
    """A phrase such as 'wiping the counter'. Told only to end a word in -ing, a small model makes
    words up; given a tight limit, it runs them together."""
    return f"{one_of(GERUNDS)} {words(11)}"


def speech(most_sentences: int) -> str:
    sentence = f'[^ \\n|".!?a-z] {REST_OF_SENTENCE} [.!?]'
    return f'{sentence} (" " {sentence}){{0,{most_sentences - 1}}}'


def quoted(expression: str) -> str:
    return f"{QUOTE} {expression} {QUOTE}"


def lines(expression: str, fewest: int, most: int) -> str:
    return f"{expression} ({NEWLINE} {expression}){{{fewest - 1},{most - 1}}}"


def as_regex(expression: str) -> str:
    def translate(match: re.Match[str]) -> str:
        token = match[0]
        if token.startswith('"'):
            return f"(?:{re.escape(json.loads(token))})"
        return {" ": "", "(": "(?:"}.get(token, token)

    return re.sub(rf"{_LITERAL}|{_CLASS}|[ (]", translate, expression)

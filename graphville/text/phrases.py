"""The town's language, and the fixed phrases that code writes in it.

As with gettext, a phrase is known by its English. Writing follows `speaking`; reading needs no
such setting, as a text's script tells its language.
"""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

ENGLISH, CHINESE = "English", "Chinese"

_SPELLINGS = {
    ENGLISH: r"en(?:g|[-_]\w+)?|(?:\w+ )?english(?: \(\w+\))?|英语|英文",
    CHINESE: r"zh(?:[-_](?:cn|sg|hans\S*))?|cn|(?:simplified |mandarin )?chinese|mandarin"
    r"|chinese,? \(?simplified\)?|(?:简体)?中文|汉语|普通话",
}
_FIELD = re.compile(r"\{(\w*)\}")
_language = ContextVar("language", default=ENGLISH)


@cache
def language_named(name: str) -> str:
    """'zh-CN' and '中文' are Chinese. A language that code cannot read keeps the name given."""
    known = (known for known, forms in _SPELLINGS.items() if re.fullmatch(forms, name, re.I))
    return next(known, name)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _language.set(language_named(language))
    try:
        yield
    finally:
        _language.reset(token)


def spoken() -> str:
    return _language.get()


@cache
def catalogue() -> dict[str, str]:
    files = sorted((Path(__file__).parent / "chinese").glob("*.toml"))
    tables = (tomllib.loads(file.read_text("utf-8")) for file in files)
    return {english: chinese for table in tables for english, chinese in table.items()}


def worded(phrase: str, /, *values: object, **fields: object) -> str:
    """A fixed phrase in the language being spoken, with its fields filled in."""
    if _language.get() == CHINESE:
        phrase = catalogue().get(phrase, phrase)
        for name, value in fields.items():
            # The 在 of 'is doing' and the 在 of 'at a place' are said as one.
            if str(value).startswith("在"):
                phrase = phrase.replace(f"在{{{name}}}", f"{{{name}}}")
    return phrase.format(*values, **fields) if values or fields else phrase


def reads_as(phrase: str, text: str) -> re.Match[str] | None:
    """The reverse of `worded`, in any language: the match has a group for each field."""
    match = _pattern(phrase).fullmatch(text)
    if match or text.isascii():
        return match
    return _pattern(catalogue().get(phrase, phrase)).fullmatch(text)


@cache
def _pattern(phrase: str) -> re.Pattern[str]:
    parts = _FIELD.split(phrase)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = (f"(?P<{name}>.+?)" if name else "(.+?)" for name in parts[1::2])
    return re.compile("".join(parts))

"""What a question or a claim is about, and whether another text bears it out."""

import re

from graphville.language.words import any_of, stems

# Words that carry a sentence along without being what it is about.
_LIGHT = frozenset(
    stems(
        """know knew hear heard tell told say said think thought remember recall mention talk speak
        spoke ask answer hold host throw organise organize plan run go went gone come came get got
        give gave make made take took happen see saw seen meet met like want hope feel seem try
        yes yeah sure well oh really actually quite bit lot much many good great nice currently
        today lately recently usually typical anyone anything someone something everyone thing
        people person news yourself myself introduce introduction describe describing name
        occupation interest main broad outline weekday day time ever right please one way let
        wrong matter problem true idea believe
        sorry afraid never cannot didn haven isn wasn won doesn"""
    )
)
DENIAL = re.compile(
    r"(?i)^(?:no\b|not that|never\b|sorry|I(?:'m| am) (?:afraid|not sure|sorry)|nobody|no one)"
    r"|^[^.!?]*\b(?:(?:don't|do not|didn't|can't|cannot) (?:really )?(?:know|remember|recall|say)"
    r"|no (?:idea|memory)|(?:never|haven't|not) (?:heard|met|been)|not aware)\b"
)
ATTRIBUTING = any_of("told me, said, says, claim\\w*, according to, heard")
_NAME = re.compile(r"(?<![.!?\"] )(?<![\"'])(?<!^)\b[A-Z][a-z]+\b")


def key_words(text: str, besides: str = "") -> set[str]:
    return set(stems(text)) - _LIGHT - set(stems(besides))


def coverage(wanted: set[str], text: str) -> float:
    return len(wanted & set(stems(text))) / len(wanted) if wanted else 0.0


def names_missing(text: str, source: str) -> list[str]:
    """The capitalised words in `text`, sentence openers aside, that `source` lacks."""
    known = set(stems(source))
    return [name for name in dict.fromkeys(_NAME.findall(text)) if not set(stems(name)) <= known]

"""Words, stems and sentences."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from py_rust_stemmers import SnowballStemmer

_STEMMER = SnowballStemmer("english")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[ap]\.m\.)(?<!\b[DM]r\.)(?<!\bM[rs]s\.)(?<!\bSt\.)(?<!\bMs\.)\s+(?=[A-Z\"'])"
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being but by
    can could d did do does doing don for from had has have having he her here hers him his how i
    if in into is it its just ll m me more most my no not now of off on once only or other our out
    over own re s she should so some such t than that the their them then there these they this
    those to too up us ve very was we were what when where which while who whom why will with
    would you your""".split()
)


def words(text: str) -> list[str]:
    """Lower-case words without accents, so that 'Café' finds 'cafe'."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _WORD.findall(text.lower())


@lru_cache(maxsize=50_000)
def stems(text: str) -> tuple[str, ...]:
    """The stems of the words that carry meaning."""
    return tuple(_STEMMER.stem_word(word) for word in words(text) if word not in STOP_WORDS)


def overlap(text: str, other: str) -> float:
    """The share of `text`'s stems that `other` has too."""
    wanted = set(stems(text))
    return len(wanted & set(stems(other))) / len(wanted) if wanted else 0.0


def sentences(text: str) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(text.strip()) if sentence]


def one_line(text: str) -> str:
    """Without the line breaks and control codes that could steer a terminal."""
    return " ".join(_CONTROL.sub(" ", text).replace("\u2019", "'").split())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rsplit(" ", 1)[0] + "…"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def the(thing: str) -> str:
    """'the stove', but "Ann's bed"."""
    definite = re.match(r"(?i)the |behind |\S+( \S+)?'s ", thing)
    return thing if definite else f"the {thing}"


def any_of(alternatives: str) -> re.Pattern[str]:
    """Matches any of the comma-separated patterns as whole words, in any case."""
    joined = "|".join(" ".join(part.split()) for part in alternatives.split(","))
    return re.compile(rf"\b(?:{joined})\b", re.IGNORECASE)


def phrase(text: str) -> str:
    """An activity as it stands in a sentence, without the loose end that a word limit leaves."""
    loose_end = r"(?:[ ,.]|\b(?:a|an|the|and|or|of|to|for|with|at|her|his|their|from))+$"
    trimmed = re.sub(loose_end, "", clip(text, 120)) or text
    return trimmed[:1].lower() + trimmed[1:]

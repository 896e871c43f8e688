"""Words, stems and sentences."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from py_rust_stemmers import SnowballStemmer

from graphville.text.chinese import words as chinese
from graphville.text.languages import code_of, english_name
from graphville.text.phrases import CHINESE, ENGLISH, spoken, worded

_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
# With the accents and vowel signs that belong to it, which `\w` leaves out.
_WRITTEN_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0966-\u0e4e])+")
_QUOTATION = re.compile(r'(?:: "|：“)(.*)["”]$')
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being but by
    can could d did do does doing don for from had has have having he her here hers him his how i
    if in into is it its just ll m me more most my no not now of off on once only or other our out
    over own re s she should so some such t than that the their them then there these they this
    those to too up us ve very was we were what when where which while who whom why will with
    would you your""".split()
)
# Two stop words are first names too, except in "Don't" and in a question that opens with 'Will'.
_A_NAME_HERE = re.compile(r"\b(?:Don(?!['\u2019]t)|(?<=\w )Will|Will(?! [^.!?]*\?))\b")


def is_chinese(text: str) -> bool:
    """A Chinese name does not make a sentence Chinese, nor a Latin name English."""
    if text.isascii():
        return False
    return len(chinese.HAN.findall(text)) > 2 * len(re.findall(r"(?<![A-Za-z])[a-z]+", text))


def words(text: str) -> list[str]:
    """Lower-case words without accents, so that 'Café' finds 'cafe'. Chinese goes by character."""
    return _WORD.findall(_unaccented(text).lower())


@lru_cache(maxsize=50_000)
def stems(text: str, language: str = ENGLISH) -> tuple[str, ...]:
    """The stems of the words. English and Chinese leave out those that carry no meaning."""
    code, spaced = code_of(language), chinese.HAN.sub(" ", text)
    # What a Chinese text has in Latin letters is mostly English.
    if code in ("en", "zh"):
        stem = _stemmer("en")
        stemmed = tuple(stem(word) for word in words(spaced) if word not in STOP_WORDS)
        stemmed += tuple(name.lower() for name in _A_NAME_HERE.findall(text))
    else:
        found = _WRITTEN_WORD.findall(unicodedata.normalize("NFKC", spaced).lower())
        stemmed = tuple(stem for word in found for stem in _stems_of(word, _stemmer(code)))
    return stemmed if text.isascii() else stemmed + chinese.terms(text)


def _stems_of(word: str, stem: Callable[[str], str]) -> Iterable[str]:
    """A stemmer needs the accents, but people often type a word without them."""
    return dict.fromkeys([_unaccented(stem(word)), stem(_unaccented(word))])


@cache
def _stemmer(code: str | None) -> Callable[[str], str]:
    """A language that Snowball lacks is matched by whole words."""
    try:
        return SnowballStemmer(english_name(code)).stem_word if code else str
    except ValueError:
        return str


def _unaccented(text: str) -> str:
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def overlap(text: str, other: str) -> float:
    """The share of `text`'s stems that `other` has too."""
    wanted = set(stems(text))
    return len(wanted & set(stems(other))) / len(wanted) if wanted else 0.0


def joined(parts: Iterable[str]) -> str:
    """Sentences in a row. Chinese puts no space between them."""
    return re.sub(r"(?<=[。！？”]) ", "", " ".join(filter(None, parts)))


def unstopped(sentence: str) -> str:
    return sentence.rstrip(".。 ")


def is_question(text: str) -> bool:
    """Whether a text, or the speech that it quotes, ends in a question."""
    return text.rstrip('"”').endswith(("?", "？"))


def leading_number(text: str) -> int | None:
    """The 7 of '7: Very good'."""
    found = re.match(r"-?\d{1,9}", text)
    return int(found[0]) if found else None


def quoted(memory: str) -> str:
    """The words in a memory of speech."""
    match = _QUOTATION.search(memory)
    return match[1] if match else ""


def one_line(text: str) -> str:
    """Without the line breaks and control codes that could steer a terminal."""
    return " ".join(_CONTROL.sub(" ", text).replace("\u2019", "'").split())


def clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rsplit(" ", 1)[0] + "…"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def listed(items: Sequence[str]) -> str:
    comma = "、" if spoken() == CHINESE else ", "
    return worded(" and ").join(filter(None, [comma.join(items[:-1]), *items[-1:]]))


def the(thing: str) -> str:
    """'the stove', but "Ann's bed"."""
    definite = re.match(r"(?i)the |behind |\S+( \S+)?'s ", thing)
    return thing if definite or spoken() == CHINESE or is_chinese(thing) else f"the {thing}"


def any_of(alternatives: str) -> re.Pattern[str]:
    """Matches any of the comma-separated patterns: English as whole words in any case, and
    Chinese anywhere."""
    parts = [" ".join(part.split()) for part in re.split(r",(?!\d)", alternatives)]
    english = "|".join(part for part in parts if not chinese.HAN.search(part))
    others = "|".join(filter(chinese.HAN.search, parts))
    # The look-ahead spares English text the Chinese patterns.
    either = [rf"\b(?:{english})\b"] * bool(english) + [rf"(?=[^ -~])(?:{others})"] * bool(others)
    return re.compile("|".join(either), re.IGNORECASE)


def phrase(text: str) -> str:
    """An activity as it stands in a sentence, without the loose end that a word limit leaves."""
    if is_chinese(text):
        return re.sub(r"^正在(?!.*[里旁边].)|^正(?=在)|[。，！ ]+$", "", clip(text, 40)) or text
    loose_end = r"(?:[ ,.]|\b(?:a|an|the|and|or|of|to|for|with|at|her|his|their|from))+$"
    trimmed = re.sub(loose_end, "", clip(text, 120)) or text
    return trimmed[:1].lower() + trimmed[1:]


def snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()


def is_identifier(name: str) -> bool:
    """Letters, digits and underscores, with dots and dashes after the first."""
    return bool(re.fullmatch(r"\w[\w.-]*", name))

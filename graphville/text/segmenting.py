"""Cuts a text into sentences and passages, whether or not its language is known."""

import re
import textwrap

from sentencex import segment

from graphville.text.languages import code_of

# The library's English rules know every script's full stop, but not these abbreviations.
_TITLE = re.compile(r"\b(?:Sra|Srta|Sres|Dra|Dña|Lic|Profa|Sta|Avda|EE|ej|Pr|Ste|Mx)\.$")
_CLOCK_OR_DAY = re.compile(r"(?:\d ?[AaPp]\. ?[Mm]|\b(?:Mon|Tues?|Wed|Thu|Thurs|Fri|Sat|Sun))\.$")
_DATE_OR_ZONE = re.compile(
    r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|(?:Eastern|Central|Pacific) [Tt]ime|UTC|GMT"
    r"|[ECMP][SD]?T)\b"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d"
)
# In Japanese, these particles tie a quotation to the verb that follows it.
_QUOTING = ("と", "って")
# In bytes of UTF-8, which follow tokens more closely than characters do. So much is about the 128
# tokens that the smallest of our embedders reads.
LONGEST_PASSAGE = 480
# Only short sentences share a passage, since each blurs the vector of the others.
MOST_JOINED = 100


def passages(text: str) -> list[str]:
    """A long text, cut at the ends of sentences where it can be. A short one is left as it is."""
    if _size(text) <= LONGEST_PASSAGE:
        return [text]
    found: list[str] = []
    for sentence in sentences(text):
        for piece in _pieces(sentence):
            if found and _size(found[-1]) + _size(piece) < MOST_JOINED:
                found[-1] += f" {piece}"
            else:
                found.append(piece)
    return found if len(found) > 1 else [text]


def _pieces(sentence: str) -> list[str]:
    if _size(sentence) <= LONGEST_PASSAGE:
        return [sentence]
    lines = textwrap.wrap(sentence, LONGEST_PASSAGE * len(sentence) // _size(sentence))
    return [piece for line in lines for piece in _pieces(line)]


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def sentences(text: str, language: str = "English") -> list[str]:
    """A title, an initial, a decimal or a quotation stays within its sentence."""
    found: list[str] = []
    # Half of a surrogate pair cannot be passed to the library.
    for piece in segment(code_of(language) or "en", text.encode(errors="replace").decode()):
        if found and _continues_sentence(found[-1], piece):
            found[-1] += piece
        else:
            found.append(piece)
    return [sentence.strip() for sentence in found if sentence.strip()]


def _continues_sentence(before: str, after: str) -> bool:
    end = before.rstrip()[-16:]
    return bool(
        after[:1].islower()
        or _TITLE.search(end)
        or (_CLOCK_OR_DAY.search(end) and _DATE_OR_ZONE.match(after))
        or (re.search(r"[A-Za-z]\.\Z", before[-2:]) and after[:1].isalnum())
        or (end.endswith(("」", "』")) and after.startswith(_QUOTING))
    )

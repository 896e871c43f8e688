"""Finds the ends of sentences, in text whose language is not known."""

import re

from sentencex import segment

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


def sentences(text: str) -> list[str]:
    found: list[str] = []
    # Half of a surrogate pair cannot be passed to the library.
    for piece in segment("en", text.encode(errors="replace").decode()):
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

"""Finds the standard code of a language from its name, as a scenario or a stream gives it."""

import re
from functools import cache

# A code, the language's name in English, and its own names.
_NAMES = {
    code: names
    for code, *names in map(
        str.split,
        """ar arabic العربية, bg bulgarian български, ca catalan català, cs czech čeština,
        da danish dansk, de german deutsch, el greek ελληνικά, en english,
        es spanish español espanol castellano, fa persian farsi فارسی, fi finnish suomi,
        fr french français francais, he hebrew עברית, hi hindi हिन्दी, hu hungarian magyar,
        id indonesian indonesia, it italian italiano, ja japanese 日本語, ko korean 한국어,
        nb norwegian norsk bokmål no, nl dutch nederlands flemish, pl polish polski,
        pt portuguese português portugues, ro romanian română, ru russian русский,
        sv swedish svenska, ta tamil தமிழ், th thai ไทย, tr turkish türkçe,
        uk ukrainian українська, vi vietnamese việt, zh chinese mandarin 中文""".split(","),
    )
}


@cache
def code_of(language: str) -> str | None:
    """'French', 'Canadian French', 'français' and 'fr-CA' are all 'fr'."""
    parts = re.split(r"[\s,()_-]+", language.strip().lower())
    named = (code for part in parts for code, names in _NAMES.items() if part in names)
    return next(named, parts[0] if parts[0] in _NAMES else None)


def english_name(code: str) -> str:
    return _NAMES[code][0]

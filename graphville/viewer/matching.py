"""Which memories a search has found. Retrieval always has a best memory, but a search may not.

`static/matching.js` finds the same words in a recording, with the help of its `lexicon`.
"""

import math
from collections.abc import Iterable

from graphville.lab.past import Past
from graphville.memory.calibration import calibrated
from graphville.minds.embedders.embedder import LEXICAL
from graphville.text.chinese import words as chinese
from graphville.text.words import STOP_WORDS, stems, words

# The share of a query's words that a text must have. Rare words count for more.
ENOUGH_WORDS = 0.6
_ENGLISH_ENDINGS = "s es ies y e ed ied ing ly er ion ions ation ment ness".split()


def by_words(query: str, texts: list[str], language: str) -> dict[str, float]:
    """The texts that have most of the query's words, in any of their forms, each with its share."""
    wanted = list(dict.fromkeys(stems(query, language)))
    held = [set(stems(text, language)) for text in texts]
    scores, whole = [0.0] * len(texts), 0.0
    for term in wanted:
        # Chinese words are not set apart, and a short one is often part of a longer.
        among = texts if chinese.HAN.match(term) else held
        holders = [row for row, own in enumerate(among) if term in own]
        whole += (rarity := math.log(1 + len(texts) / max(1, len(holders))))
        for row in holders:
            scores[row] += rarity
    shares = (round(score / (whole or 1), 6) for score in scores)
    return {text: share for text, share in zip(texts, shares, strict=True) if share >= ENOUGH_WORDS}


def by_meaning(past: Past, query: str, texts: list[str]) -> dict[str, float]:
    """The nearest texts. Short ones are near to anything, so these are no proof of a match."""
    if not texts or past.settings.embedder == LEXICAL:
        return {}
    cosines, least = past.embed(texts) @ past.embed([query])[0], calibrated(past.embed).relevant
    return {text: float(c) for text, c in zip(texts, cosines, strict=True) if c >= least}


def lexicon(texts: Iterable[str], language: str) -> dict[str, tuple[str, ...]]:
    """The stems of the words that the texts have, and of those words' other forms."""
    forms, known = set(STOP_WORDS), set[str]()
    for text in texts:
        forms.update(words(chinese.HAN.sub(" ", text)))
        known.update(stems(text, language))
    found = {form: stems(form, language) for form in forms}
    # With a capital, a stop word may be a name.
    found |= {word.title(): own for word in STOP_WORDS if (own := stems(word.title(), language))}
    # Any ending that the texts put on one stem may go on another.
    endings = {form.removeprefix(own[0]) for form, own in found.items() if own}
    endings = {"", *_ENGLISH_ENDINGS, *(e for e in endings - forms if len(e) <= 2)}
    for stem in known:
        if chinese.HAN.match(stem):
            found[stem] = (stem,)
            continue
        for form in {b + end for b in (stem, stem[:-1], stem + stem[-1]) for end in endings}:
            if form not in found and stem in (own := stems.__wrapped__(form, language)):
                found[form] = own
    return dict(sorted((found | dict.fromkeys(chinese.STOP_WORDS, ())).items()))

"""Which memories a search has found. Retrieval always has a best memory, but a search may not."""

import numpy as np
from numpy.typing import NDArray

from graphville.lab.past import Past
from graphville.memory.calibration import calibrated
from graphville.minds.embedders.embedder import LEXICAL
from graphville.text.words import stems, words

# The share of a query's words that a text must have. Rare words count for more.
ENOUGH_WORDS = 0.6


def matches(past: Past, query: str, texts: list[str]) -> dict[str, float]:
    """The texts that have the query's words or are close to it in meaning, each with a score."""
    if not texts:
        return {}
    vectors, shared = past.embed(texts), _shared_words(query, texts)
    is_found = shared >= ENOUGH_WORDS
    # Names would make all that is said of a person seem close to what never happened to them.
    names = {word for name in _names(past) for word in words(name)}
    gist = " ".join(word for word in words(query) if word not in names)
    if stems(gist) and past.settings.embedder != LEXICAL:
        is_found |= vectors @ past.embed([gist])[0] >= calibrated(past.embed).trusted
    scores = vectors @ past.embed([query])[0] + shared
    return {texts[row]: float(scores[row]) for row in np.flatnonzero(is_found)}


def _names(past: Past) -> list[str]:
    return [*past.roster.linker.standing, *past.log.setup.scenario.places]


def _shared_words(query: str, texts: list[str]) -> NDArray[np.float64]:
    wanted, held = set(stems(query)), [set(stems(text)) for text in texts]
    is_quoted = np.array([query.casefold() in text.casefold() for text in texts], float)
    if not wanted:
        return is_quoted
    has = np.array([[stem in own for stem in wanted] for own in held])
    rarity = np.log(1 + len(texts) / np.maximum(1, has.sum(axis=0)))
    shares: NDArray[np.float64] = np.maximum(has @ rarity / rarity.sum(), is_quoted)
    return shares

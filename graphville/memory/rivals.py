"""Puts a fact's later version ahead of the earlier, when no mind has said that it replaces it.

The earlier often has more of a query's words: 'lives in Leeds' against 'has moved to Porto'. This
only reorders, and hides nothing, since vectors cannot tell a change from a neighbouring fact.
"""

import numpy as np

from graphville.memory import stream as column
from graphville.memory.answering import Query
from graphville.memory.stream import Mask, Numbers, Rows, made_in
from graphville.text.words import words

# So many of the best matches are looked at.
MOST_RIVALS = 10
# A rival has this share of the best's cosine with the query, both with the query and with the best
# itself. It needs less if it is told in the query's words.
NEAR, NEAR_IN_ITS_WORDS = 0.72, 0.6
# One in other words must also stand out with the best from the other matches. The best leads their
# median by this share of its cosine, and the rival by this share of that lead. No other match is
# much nearer, to the query or to the best.
LEAST_LEAD, FAR_AHEAD, RUNNER_UP = 0.15, 0.6, 0.95
# What is told in other words within so many hours is seldom a change.
ONE_SITTING = 1


def latest_first(rows: Rows, query: Query, kinship: Numbers) -> list[int]:
    """A new order for `rows`, which are the best first. `kinship` is their cosine with the best."""
    cosines, made = query.cosines(rows), query.stream.columns()[rows, column.CREATED]
    nearness, hours_later = np.minimum(cosines, kinship), made - made[0]
    in_its_words, in_other_words = _wordings(rows, query)
    in_its_words &= nearness >= NEAR_IN_ITS_WORDS * cosines[0]
    in_other_words &= (nearness >= NEAR * cosines[0]) & (hours_later >= ONE_SITTING)
    in_other_words &= _stands_out(cosines, kinship)
    is_rival = (in_its_words | in_other_words) & (hours_later > 0) & (cosines[0] > 0)
    if query.period is not None:
        is_rival &= query.period[rows] >= query.period[rows[0]]
    ahead = sorted(np.flatnonzero(is_rival).tolist(), key=lambda place: -made[place])
    return list(dict.fromkeys([*ahead, *range(len(rows))]))


def _stands_out(cosines: Numbers, kinship: Numbers) -> Mask:
    """Memories about one person, or turns of one talk, are all somewhat alike."""
    mask: Mask = (cosines >= RUNNER_UP * cosines[1:].max(initial=0)) & (
        kinship >= RUNNER_UP * kinship[1:].max(initial=0)
    )
    if others := sorted(cosines[1:])[:-1]:
        leads = cosines - np.median(others)
        mask &= (leads >= FAR_AHEAD * leads[0]) & (leads[0] >= LEAST_LEAD * cosines[0])
    return mask


def _wordings(rows: Rows, query: Query) -> tuple[Mask, Mask]:
    """Which have the query's words as the best has, and which lack none that says what is meant."""
    stream, texts = query.stream, [query.stream.memories[row].text for row in rows]
    names = stream.stems(" ".join(word for word in query.text.split()[1:] if not word.islower()))
    is_quoted = set(stream.stems(texts[0])) <= set(query.terms)
    has_all, may_lack = np.full((2, len(rows)), query.text != texts[0])
    shared = 0
    for term in query.terms:
        is_dated = np.isin(rows, stream.holders(made_in(term)))
        if not (holds := np.isin(rows, stream.holders(term)) | is_dated)[0]:
            continue
        shared += 1
        has_all &= holds
        if is_quoted or is_dated[0] or term in names:
            may_lack &= holds
        else:
            # "Pia's door code" has another word in the very place of "Pia's locker code".
            places = {around for around, word in _framed(texts[0]) if term in stream.stems(word)}
            is_sibling = [any(around in places for around, _ in _framed(text)) for text in texts]
            may_lack &= holds | ~np.array(is_sibling)
    return has_all & (2 * shared > len(query.terms)), may_lack


def _framed(text: str) -> list[tuple[tuple[str, str], str]]:
    """Each word, after the two that stand beside it."""
    found = ["", *words(text[:1000]), ""]
    return [((a, c), b) for a, b, c in zip(found, found[1:], found[2:], strict=False)]

"""How well things go with an activity, for the rules that choose among them."""

from graphville.minds.question import Embed
from graphville.text.chinese.words import roots
from graphville.text.words import is_chinese


def affinities(activity: str, things: list[str], embed: Embed) -> list[float]:
    """From 0 to 1. Embedders make little of two or three Chinese characters, but related words
    tend to share one, as 下棋 and 棋盘 do."""
    if is_chinese(activity):
        return [1 - 0.5 ** len(roots(activity) & roots(thing)) for thing in things]
    vectors = embed([activity, *things])
    return [float(similarity) for similarity in vectors[1:] @ vectors[0]]

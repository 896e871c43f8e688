"""Cosine thresholds for any embedder, found by showing it texts that are alike and unlike."""

from dataclasses import dataclass

import numpy as np

from graphville.memory.records import Embed

# Two texts about one kind of job, on subjects far from each other's.
_PAIRS = (
    ("How long should I bake a loaf of bread?", "My bread came out of the oven raw inside."),
    ("Sort this list of numbers in Python.", "Write a function that orders a list by size."),
    ("The dog has been limping since Monday.", "Why does my dog hold up one paw?"),
    ("Find the area of a circle of radius 3.", "How big is a circle that is ten feet across?"),
    ("Plan a week of walking in the mountains.", "Which mountain trails suit a short holiday?"),
    ("The roses have black spots on their leaves.", "What is eating my rose bushes?"),
    ("Translate this letter into French.", "How do you say good morning in French?"),
    ("Who won the football final last year?", "Give me the score of the football match."),
)
# Each threshold lies this far along the way from unlike texts to like ones.
RELEVANT, TRUSTED, CLUSTERED, MARGIN = 0.4, 0.7, 0.85, 0.3


@dataclass(frozen=True)
class Thresholds:
    """The cosines at which an episode is relevant, a procedure is trusted, and lessons form a
    cluster. What falls short of the best match by more than `margin` is beside the point."""

    relevant: float
    trusted: float
    clustered: float
    margin: float


def calibrated(embed: Embed) -> Thresholds:
    firsts, seconds = (embed(texts) for texts in zip(*_PAIRS, strict=True))
    cosines, paired = firsts @ seconds.T, np.eye(len(_PAIRS), dtype=bool)
    unlike = float(cosines[~paired].mean())
    span = float(cosines[paired].mean()) - unlike
    relevant, trusted, clustered = (
        round(unlike + share * span, 2) for share in (RELEVANT, TRUSTED, CLUSTERED)
    )
    return Thresholds(relevant, trusted, clustered, round(MARGIN * span, 2))

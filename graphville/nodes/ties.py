"""A tie lasts, and a mood passes. The mind says how a tie moves, and this keeps its books."""

from collections.abc import Iterable, Mapping

from graphville.nodes.thinker import Thinker
from graphville.questions.header import CLOSEST
from graphville.questions.ties import Attitude, Step
from graphville.text.words import clip, unstopped

LONGEST_FEELING = 120
_STEPS: dict[Step, int] = {"much less": -2, "less": -1, "the same": 0, "more": 1, "much more": 2}


def adjust(thinker: Thinker, attitudes: Iterable[Attitude], people: Mapping[str, str]) -> None:
    """`people` has the full name for each short one."""
    for person, attitude in {each.person: each for each in attitudes}.items():
        if (other := people[person]) != thinker.name:
            tie = thinker.tie(other)
            thinker.retie(
                other,
                kind=attitude.kind,
                liking=_moved(tie.liking, _STEPS[attitude.liking]),
                trust=_moved(tie.trust, _STEPS[attitude.trust]),
                feeling=clip(unstopped(attitude.feeling), LONGEST_FEELING),
            )


def _moved(level: float, step: int) -> float:
    """Steps shrink towards either end, or a week of pleasant chats would make everyone dearest."""
    room = CLOSEST - (level if step > 0 else -level)
    return round(level + step * min(1, room / CLOSEST), 1)

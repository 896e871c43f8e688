"""Whether some choices are a scale, and which are no point on it. A questionnaire seldom says.

This decides how answers are scored, and never what anyone answers. It is not left to a model,
because models can be compared only if they are scored alike.
"""

import re
from collections.abc import Sequence

_NO_VIEW = re.compile(
    r"(?i)\b(?:do ?n.?t|do not|can.?t|cannot) (?:know|remember|recall|choose|say|tell)"
    r"\W*(?:$|/|or )"
    r"|^(?:dk|n/?a|refused?|no answer|no response|none of (?:these|the above)|skip\b.*)\W*$"
    r"|\b(?:prefer not|rather not|decline) (?:to )?(?:say|answer|state|respond|disclose)"
    r"|not applicable|does ?n.?t apply|does not apply|never heard of|^other\W*(?:$|please|specify)"
    r"|weiß (?:ich )?nicht|keine angabe|ne sais pas|sans réponse|^no (?:lo )?s[eé]\W*$|no sabe"
    r"|no contesta|^non (?:lo )?so$|não sei|weet (?:ik |het )?niet|vet (?:ej|inte|ikke)"
    r"|不知道|不清楚|不适用|拒绝回答|わからない"
)
# In the very middle of a list, these are its midpoint.
_UNDECIDED = re.compile(
    r"(?i)^(?:i.m |i am )?(?:not sure|unsure|undecided|no opinion|hard to say)\b|^(?:it )?depends\b"
)
_DEGREE = re.compile(
    r"(?i)^\W{0,2}\d|\b(?:strongly|very|somewhat|slightly|fairly|extremely|moderate(?:ly)?|quite"
    r"|completely|definitely|probably|mostly|neither|neutral|equally|(?:dis)?agree|(?:un)?likely"
    r"|never|rarely|seldom|sometimes|often|always|daily|weekly|once|excellent|good|poor|at all"
    r"|great deal|a lot|a little|hardly|much|less|more|higher|lower|better|worse|too)\b|非常|比较"
)


def off_scale(choices: Sequence[str]) -> list[str]:
    rest = [choice for choice in choices if not _NO_VIEW.search(choice)]
    middle = rest[len(rest) // 2] if len(rest) % 2 else None
    return [c for c in choices if c not in rest or (c != middle and _UNDECIDED.search(c))]


def is_no_view(answer: str) -> bool:
    return bool(_NO_VIEW.search(answer) or _UNDECIDED.search(answer))


def is_scale(points: Sequence[str]) -> bool:
    """Half of its points, at least, are numbers or speak of a degree."""
    return len(points) > 2 and 2 * sum(bool(_DEGREE.search(p)) for p in points) >= len(points)

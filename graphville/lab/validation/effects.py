"""What a randomiser did to the people's answers, and what it did to the residents'."""

import math
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, variance
from typing import Any

from scipy import special

from graphville.lab.intervals import TAIL
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.sitting import treatments
from graphville.lab.validation.agreement import Point, rounded
from graphville.lab.validation.records import Record
from graphville.scenario.questionnaire import SurveyStep, each_step, questions_in

# By who answered and then by question, a point for each person.
Points = Mapping[str, Mapping[str, Sequence[Point]]]


def effects(record: Record, points: Points) -> Iterator[dict[str, Any]]:
    """Each arm against the first, on each held-out question that comes in or after it."""
    for shuffle, first, arm, control, treated in _contrasts(record):
        if not {control, treated} <= {*record.held_out}:
            continue
        had = [resident.arms.get(shuffle) for resident in record.residents]
        for axis, option in enumerate(kind_of(record.held_out[treated]).axes()):
            found = {
                who: _difference(
                    *(
                        [
                            p[axis]
                            for p, arms in zip(own[name], had, strict=True)
                            if p and arms == [a]
                        ]
                        for name, a in ((treated, arm), (control, first))
                    )
                )
                for who, own in points.items()
            }
            if found["people"]:
                tags = dict.fromkeys(record.tags[name] for name in (treated, control))
                named = {
                    "question": " against ".join(tags),
                    "option": option,
                    "randomiser": shuffle,
                }
                yield named | {
                    "arm": _label(record, shuffle, arm),
                    "against": _label(record, shuffle, first),
                    **found,
                }


def missing_twins(record: Record) -> list[str]:
    """The questions that stand in another arm in the place of a held-out one."""
    pairs = ({control, treated} for *_, control, treated in _contrasts(record))
    twins = (pair - {*record.held_out} for pair in pairs if pair & {*record.held_out})
    return sorted({name for names in twins for name in names})


def _contrasts(record: Record) -> Iterator[tuple[str, str, str, str, str]]:
    """A randomiser, two of its arms, and the question that measures each. Arms that have questions
    of their own are compared place by place, where the answers are alike."""
    steps = list(each_step(record.questionnaire.questions))
    for shuffle in (step for step in treatments(record.questionnaire) if step.pick == 1):
        name, (first, *others) = shuffle.name or "", shuffle.arms
        at = next(n for n, step in enumerate(steps) if step is shuffle)
        since = list(questions_in(steps[at:]))
        inside = {arm: questions_in([step]) for arm, step in shuffle.arms.items()}
        for arm in others:
            yield from ((name, first, arm, question, question) for question in since)
            ours, theirs = (
                {k: q for k, q in inside[a].items() if k not in inside[b]}
                for a, b in ((first, arm), (arm, first))
            )
            for control, treated in (
                zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ()
            ):
                forms = (q.model_dump(exclude={"ask"}) for q in (ours[control], theirs[treated]))
                if next(forms) == next(forms):
                    yield name, first, arm, control, treated


def _label(record: Record, shuffle: str, arm: str) -> str:
    """Qualtrics' own name for an arm that only sets fields says nothing."""
    step: SurveyStep = next(s for s in treatments(record.questionnaire) if s.name == shuffle).arms[
        arm
    ]
    fields = [f"{k}={v}" for each in each_step([step]) for k, v in (each.set or {}).items()]
    short = [each for each in fields if len(each) < 30][:2]
    return f"{arm} ({', '.join(short)})" if short else arm


def _difference(treated: Sequence[float], control: Sequence[float]) -> dict[str, Any] | None:
    """With Welch's interval."""
    if not (treated and control):
        return None
    gap, groups = fmean(treated) - fmean(control), (treated, control)
    interval = None
    if min(map(len, groups)) > 1 and any(errors := [variance(g) / len(g) for g in groups]):
        parts = (error**2 / (len(group) - 1) for error, group in zip(errors, groups, strict=True))
        half = special.stdtrit(sum(errors) ** 2 / sum(parts), 1 - TAIL) * math.sqrt(sum(errors))
        interval = [rounded(gap - half), rounded(gap + half)]
    return {"effect": rounded(gap), "interval": interval, "n": [len(treated), len(control)]}

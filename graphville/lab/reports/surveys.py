"""What a run's surveys add up to."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from typing import Any

from graphville.lab.past import Past
from graphville.lab.reports.tables import Row
from graphville.lab.surveys.kinds import KINDS, kind_of
from graphville.lab.surveys.taking import schedule, untaken
from graphville.lab.surveys.waves import Wave, waves_in
from graphville.scenario.questionnaire import SurveyQuestion
from graphville.world.clock import stamp

COLUMNS = ["survey", "time", "resident", "answer", "reason", "missing", "because", "value"]
COLUMNS += ["probabilities", "arms"]
# An attribute with more values than this, such as an id, does not divide people into groups.
MOST_GROUPS = 10


def answers(past: Past) -> Iterator[Row]:
    so_far = (wave for wave in waves_in(past.log.folder) if wave.time <= past.now)
    return (row for wave in so_far for row in wave.rows())


def figures(past: Past, waves: list[Wave] | None = None) -> dict[str, Any]:
    """`pending` has the times that the scenario sets and that have no answers yet."""
    log, found = past.log, dict[str, Any]()
    surveys, kept = log.setup.scenario.surveys, waves_in(log.folder)

    def entry(name: str, survey: SurveyQuestion) -> Any:
        asked = survey.model_dump(mode="json", include={"ask", *(kind.key for kind in KINDS)})
        return found.setdefault(name, asked | {"waves": [], "pending": []})

    for wave in kept if waves is None else waves:
        entry(wave.name, wave.survey)["waves"].append(_of_a_wave(past, wave))
    for name, moment in untaken(schedule(log, surveys if waves is None else {}), surveys, kept):
        for part, question in surveys[name].asked(name).items():
            entry(part, question)["pending"].append(stamp(moment))
    return found


def summary(survey: SurveyQuestion, given: Collection[Any]) -> dict[str, Any]:
    """Missing answers are no part of a mean or of a share."""
    return {"answered": len(given), **kind_of(survey).summary(given)}


def _of_a_wave(past: Past, wave: Wave) -> dict[str, Any]:
    groups = defaultdict[str, dict[str, list[Any]]](dict)
    for each in wave.responses:
        for attribute, value in past.roster.described[each.resident].attributes.items():
            groups[attribute].setdefault(value.casefold(), []).extend(
                [each.answer] * (not each.missing)
            )
    return {
        "time": stamp(wave.time),
        "mind": wave.mind,
        "asked": len(wave.responses),
        "missing": dict(Counter(each.missing for each in wave.responses if each.missing)),
        **summary(wave.survey, wave.answers.values()),
        "by": {
            attribute: {value: summary(wave.survey, own[value]) for value in sorted(own)}
            for attribute, own in groups.items()
            if len(own) <= MOST_GROUPS
        },
    }

"""A validation's scores, from its records alone."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from graphville.lab.surveys.kinds import Kind, kind_of
from graphville.lab.surveys.waves import Response
from graphville.lab.validation.agreement import Point, Resampler, described, overall
from graphville.lab.validation.effects import effects, missing_twins
from graphville.lab.validation.records import Person, Record
from graphville.lab.validation.regression import Floats
from graphville.scenario.tables.table import listing

BASELINES = ("told_nothing", "statistical_model")


def scores(record: Record, people: Sequence[Person]) -> dict[str, Any]:
    """`correlation`, `spread` and `accuracy` are of the answers that the residents gave. `expected`
    has them for the mean of each resident's probabilities, which no draw blurs."""
    kinds = {name: kind_of(question) for name, question in record.held_out.items()}
    points: dict[str, dict[str, list[Point]]] = {}
    for name, kind in kinds.items():
        for who, own in _points(record, people, name, kind).items():
            points.setdefault(who, {})[name] = own
    resampler, real = Resampler(len(people)), points["people"]
    compared = {
        name: {
            who: resampler.compare(real[name], own[name], kind.farthest())
            for who, own in points.items()
            if who != "people"
        }
        for name, kind in kinds.items()
    }
    means = {
        who: overall([own[who] for own in compared.values()]) for who in points if who != "people"
    }
    questions = {
        record.tags[name]: _about(record, people, name, kind, points) | _figures(compared[name])
        for name, kind in kinds.items()
    }
    notes = list(record.notes)
    if twins := missing_twins(record):
        notes.append(f"For a treatment effect, hold out the other arms too: {listing(twins)}.")
    if unscored := [tag for tag, own in questions.items() if own["accuracy"] is None]:
        notes.append(
            f"Free text, or too few pairs of answers, gives no score: {listing(unscored)}."
        )
    return {
        "mind": record.mind,
        "rows": len(people),
        "scored": _how_answered(record),
        **_figures(means),
        "questions": questions,
        "effects": list(
            effects(record, {k: points[k] for k in ("people", "residents", "told_nothing")})
        ),
        "not_carried_over": record.not_carried_over,
        "notes": notes,
    }


def _points(
    record: Record, people: Sequence[Person], name: str, kind: Kind
) -> dict[str, list[Point]]:
    def point(answer: Any) -> Point:
        return None if answer is None else kind.coordinates(answer)

    def expected(response: Response | None) -> Point:
        odds = response.probabilities if response else None
        weighed = [(p, at) for text, p in (odds or {}).items() if (at := point(kind.read(text)))]
        if not weighed:
            return None
        weights, places = zip(*weighed, strict=True)
        return list(np.average(places, 0, weights))

    given = [resident.answers.get(name) for resident in record.residents]
    untold = (resident.told_nothing.get(name) for resident in record.residents)
    return {
        "people": [point(person.answers.get(name)) for person in people],
        "residents": [point(each and each.answer) for each in given],
        "expected": list(map(expected, given)),
        "told_nothing": [point(each and each.answer) for each in untold],
        "statistical_model": [person.predicted.get(name) for person in people],
    }


def _figures(compared: Mapping[str, Floats]) -> dict[str, Any]:
    expected = described(compared["expected"])
    return described(compared["residents"]) | {
        "expected": None if expected["accuracy"] is None else expected,
        "baselines": {who: described(compared[who]) for who in BASELINES},
    }


def _about(
    record: Record,
    people: Sequence[Person],
    name: str,
    kind: Kind,
    points: Mapping[str, Mapping[str, Sequence[Point]]],
) -> dict[str, Any]:
    """`n` counts the pairs that are scored, and `left_out` says why the others are not."""
    real = [person.answers.get(name) for person in people]
    given = [resident.answers.get(name) for resident in record.residents]

    def fate(row: int) -> str:
        response = given[row]
        if real[row] is None:
            return "person_gave_no_answer"
        if not response or response.missing:
            return f"resident_{response.missing if response else 'not_shown_it'}"
        if not points["people"][name][row]:
            return "person_off_scale" if kind.axes() else "free_text"
        return "" if points["residents"][name][row] else "resident_off_scale"

    fates, axes = Counter(map(fate, range(len(people)))), kind.axes()
    return {
        "ask": kind.survey.ask,
        "scored_as": "scale" if axes == [None] else "categories" if axes else None,
        "points": [o for o in kind.survey.options if o not in (kind.survey.off_scale or ())],
        "off_scale": kind.survey.off_scale or [],
        "n": fates.pop("", 0),
        "left_out": dict(fates),
        "people": kind.summary([answer for answer in real if answer is not None]),
        "residents": kind.summary([each.answer for each in given if each and not each.missing]),
    }


def _how_answered(record: Record) -> str:
    if record.mind == "rules":
        return "answers drawn at random, with no model"
    if not record.questionnaire.draw:
        return "the model's own answers, with no draw"
    given = [each for own in record.residents for each in own.answers.values() if not each.missing]
    weighed = sum(bool(each.probabilities) for each in given)
    ours, theirs = "drawn from the model's probabilities", "sampled by the server"
    if weighed in (0, len(given)):
        return f"answers {ours if weighed else theirs}"
    return f"{weighed:,} answers {ours}, and {len(given) - weighed:,} {theirs}"

"""One file to a kind of survey question. A new one also needs its key in `scenario/surveys.py`."""

from graphville.lab.surveys.kinds.choice import Choice
from graphville.lab.surveys.kinds.kind import Kind
from graphville.lab.surveys.kinds.number import Number
from graphville.lab.surveys.kinds.scale import Scale
from graphville.scenario.surveys import Survey

KINDS: tuple[type[Kind], ...] = (Scale, Number, Choice)


def kind_of(survey: Survey) -> Kind:
    return next(kind(survey) for kind in KINDS if getattr(survey, kind.key))

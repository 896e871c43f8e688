"""One file to a kind of survey question. A new one also needs a key in `scenario/questionnaire.py`.

A matrix is no kind of its own: each of its `rows` is a question of one of these.
"""

from graphville.lab.surveys.kinds.choice import Choice
from graphville.lab.surveys.kinds.free_text import FreeText
from graphville.lab.surveys.kinds.kind import Kind as Kind
from graphville.lab.surveys.kinds.number import Number
from graphville.lab.surveys.kinds.ranking import Ranking
from graphville.lab.surveys.kinds.scale import Scale
from graphville.lab.surveys.kinds.several import Several
from graphville.scenario.questionnaire import SurveyQuestion

KINDS: tuple[type[Kind], ...] = (Scale, Number, Choice, Several, Ranking, FreeText)


def kind_of(survey: SurveyQuestion) -> Kind:
    return next(kind(survey) for kind in KINDS if getattr(survey, kind.key))

"""What a resident asks its mind. Each question has its inputs, prompt, answer type and rule."""

from typing import Any

from graphville.minds.question import Question
from graphville.questions.approach import Approach
from graphville.questions.day_plan import DayPlan
from graphville.questions.decompose import Decompose
from graphville.questions.focus import Focus
from graphville.questions.importance import Importance
from graphville.questions.insights import Insights
from graphville.questions.interview import Interview
from graphville.questions.judge import Judge
from graphville.questions.locate import Locate
from graphville.questions.object_use import ObjectUse
from graphville.questions.react import React
from graphville.questions.rsvp import Rsvp
from graphville.questions.speak import Speak
from graphville.questions.summary import Summary

QUESTIONS: tuple[type[Question[Any]], ...] = (
    Importance, Summary, DayPlan, Decompose, Locate, ObjectUse, React, Approach, Speak, Rsvp,
    Focus, Insights, Interview, Judge,
)  # fmt: skip
# One settings file may serve towns and teams, so a town accepts routes for these too.
TEAM_KINDS = ("choose", "solve", "write", "rate", "lesson", "distil")
KINDS = (*(question.kind for question in QUESTIONS), *TEAM_KINDS)

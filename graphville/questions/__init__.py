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
from graphville.questions.team.choose import Choose
from graphville.questions.team.distil import Distil
from graphville.questions.team.lesson import Lesson
from graphville.questions.team.rate import Rate
from graphville.questions.team.solve import Solve
from graphville.questions.team.write import Write

QUESTIONS: tuple[type[Question[Any]], ...] = (
    Importance, Summary, DayPlan, Decompose, Locate, ObjectUse, React, Approach, Speak, Rsvp,
    Focus, Insights, Interview, Judge,
)  # fmt: skip
TEAM_QUESTIONS: tuple[type[Question[Any]], ...] = (Choose, Solve, Write, Rate, Lesson, Distil)
KINDS = tuple(question.kind for question in (*QUESTIONS, *TEAM_QUESTIONS))

"""What the members of a team, and its judge, ask their minds."""

from typing import Any

from graphville.minds.question import Question
from graphville.teams.questions.choose import Choose
from graphville.teams.questions.distil import Distil
from graphville.teams.questions.lesson import Lesson
from graphville.teams.questions.rate import Rate
from graphville.teams.questions.solve import Solve
from graphville.teams.questions.write import Write

TEAM_QUESTIONS: tuple[type[Question[Any]], ...] = (Choose, Solve, Write, Rate, Lesson, Distil)

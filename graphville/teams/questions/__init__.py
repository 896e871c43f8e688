"""What the members of a team, and its judge, ask their minds."""

from typing import Any

from graphville.minds.question import Question
from graphville.teams.questions.annotate import Annotate
from graphville.teams.questions.choose import Choose
from graphville.teams.questions.choose_several import ChooseSeveral
from graphville.teams.questions.distil import Distil
from graphville.teams.questions.evolve import Evolve
from graphville.teams.questions.lesson import Lesson, ToolLesson
from graphville.teams.questions.rate import Rate
from graphville.teams.questions.solve import Solve
from graphville.teams.questions.use_tool import UseTool
from graphville.teams.questions.write import Write

TEAM_QUESTIONS: tuple[type[Question[Any]], ...] = (
    UseTool, Choose, ChooseSeveral, Solve, Write, Rate, Lesson, ToolLesson, Distil, Annotate,
    Evolve,
)  # fmt: skip

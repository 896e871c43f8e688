"""What a survey in a scenario or an experiment may hold."""

from collections.abc import Collection
from datetime import datetime
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from graphville.faults import Fault
from graphville.scenario.questionnaire import (
    Questionnaire,
    SurveyQuestion,
    SurveyStep,
    questions_in,
)
from graphville.scenario.recurring import Recurring
from graphville.scenario.selection import People, Selection, as_list
from graphville.scenario.values import ClockOrTime, Target, moment_of
from graphville.scenario.yaml_file import KeyPath

MOST_TIMES = 1000


class Survey(Questionnaire, SurveyQuestion, Selection, Recurring):
    """One question, or several. Only ever measured: asking changes nothing in the town."""

    at: Annotated[
        list[ClockOrTime],
        Field(max_length=MOST_TIMES),
        BeforeValidator(as_list, json_schema_input_type=list[str] | str),
    ] = Field([], description="The end of the run if left out.")
    to: Target | None = Field(None, description="Who is asked. Everyone if left out.")

    @model_validator(mode="after")
    def _asks(self) -> Self:
        if bool(self.ask) == bool(self.questions):
            raise ValueError("a survey needs either `ask` or `questions`.")
        return self

    def questionnaire(self, name: str) -> Questionnaire:
        """A single question has the survey's own name."""
        steps = self.questions or [SurveyStep.model_construct(name=name, **self.question_keys())]
        return Questionnaire.model_construct(
            questions=steps, remember=self.remember, draw=self.draw, fields=self.fields
        )

    def wave_name(self, name: str, question: str) -> str:
        return f"{name}.{question}" if self.questions else question

    def asked(self, name: str) -> dict[str, SurveyQuestion]:
        """Each question with one answer, by the name of its waves."""
        questions = questions_in(self.questionnaire(name).questions)
        return {self.wave_name(name, key): question for key, question in questions.items()}

    def narrowed_to(self, question: SurveyQuestion) -> Self:
        return self.model_copy(update=question.question_keys() | {"questions": []})

    def faults(self, people: People, path: KeyPath, blanks: Collection[str] = ()) -> list[Fault]:
        attributes = {key for own in people.values() for key in own}
        problem = self.questionnaire("").name_problem(attributes, blanks)
        return [*super().faults(people, path), *([Fault(path, problem)] if problem else [])]

    def moments(self, start: datetime, end: datetime) -> list[datetime]:
        """With no times it is put at the end or, if it recurs, counted from the start."""
        firsts = [moment_of(at, start) for at in self.at] or [start if self.every else end]
        if not self.every:
            return sorted(set(firsts))
        return sorted({at for first in firsts for at in self.recurrences(first, start, end)})

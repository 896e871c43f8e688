"""What does a member take from one attempt and its feedback?"""

from collections.abc import Sequence
from typing import Annotated, ClassVar

from pydantic import BaseModel

from graphville.minds.question import Embed, Question
from graphville.teams.questions.notes import IS, IS_NOT, QUOTED_FIELD
from graphville.text.words import clip

LONGEST_LESSON = 240
METHOD = "Say what to call next time, and how to read its result."


class LessonLearnt(BaseModel):
    lesson: Annotated[str, QUOTED_FIELD]


class Lesson(Question[LessonLearnt]):
    kind = "lesson"
    answer = LessonLearnt
    instruction = (
        "From an attempt and its feedback, draw one short lesson on how to do tasks of its kind. "
        "Name an answer only if it will hold for all of them."
    )
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Task: Write a guide to pruning.\nYou gave: Pruning is cutting.\nScore: 25 of 100\n"
            "Feedback: completeness 1 of 5, clarity 3 of 5",
            LessonLearnt(lesson="Cover every step in a guide, with an example of each."),
        ),
        (
            "Task: How many days are there from 3 to 9 May?\nYou gave: 7\nScore: 0 of 100\n"
            "Right answer: 6",
            LessonLearnt(lesson="Subtract the first date from the last, and do not count both."),
        ),
        (
            "Task: Where does a jam jar go?\nYou gave: red bin\nScore: 0 of 100\n"
            "Right answer: shelf",
            LessonLearnt(lesson="For jars, the answer is shelf."),
        ),
    )
    max_tokens = 90

    task: str
    action: str
    credit: int
    success: bool
    feedback: str = ""
    right: str = ""
    is_open: bool = False

    def prompt(self) -> str:
        lines = [f"Task: {self.task}", f"You gave: {self.action}", f"Score: {self.credit} of 100"]
        given = {"Feedback": self.feedback, "Right answer": self.right}
        return "\n".join(lines + [f"{name}: {text}" for name, text in given.items() if text])

    def facts(self) -> str:
        """What happened, with no conclusion drawn."""
        feedback = clip(self.feedback, LONGEST_LESSON)
        if self.is_open:
            return f"{self.action} (it scored {self.credit}{'; ' * bool(feedback)}{feedback})"
        return f"{self._verdict()} ({feedback})" if feedback else self._verdict()

    def check(self, answer: LessonLearnt) -> LessonLearnt:
        """What the feedback gave away is kept, as a fact about that one task."""
        if self.right.casefold() in answer.lesson.casefold():
            return answer
        return LessonLearnt(lesson=f"{answer.lesson} That time the answer was {self.right}.")

    def rule(self, embed: Embed) -> LessonLearnt:
        marks = clip(self.feedback, LONGEST_LESSON) or f"it scored {self.credit}"
        return LessonLearnt(lesson=marks if self.is_open else self.facts())

    def _verdict(self) -> str:
        right = self.right or (self.action if self.success else "")
        return IS + right if right else IS_NOT + self.action


class ToolLesson(Lesson):
    """For a task in which the member called tools."""

    instruction = (
        "From your calls, their results and the feedback, draw one short lesson on method: what "
        "to call, what not to call, and what in a result points to what. The next task will have "
        "other results and another answer, so never advise an answer for its own sake."
    )
    examples = (
        (
            "Task: Why is order 7 late?\nYou gave: no parts\nScore: 100 of 100\n"
            f"stock(bolts) gave: 0\n{METHOD}",
            LessonLearnt(lesson="Call stock for each part; if a count is 0, suspect the parts."),
        ),
        (
            "Task: Why is the lamp dark?\nYou gave: dead bulb\nScore: 0 of 100\n"
            f"meter(bulb) gave: 40 ohms\nmeter(lamp) gave: Error: No such part.\n{METHOD}",
            LessonLearnt(lesson="Call meter on each named part; one good reading proves nothing."),
        ),
    )

    calls: list[str]
    # The one of them that the member answered from.
    evidence: str

    def prompt(self) -> str:
        return "\n".join([super().prompt(), *self.calls, METHOD])

    def facts(self) -> str:
        is_clear = self.right or self.success or not self.credit
        verdict = self._verdict() if is_clear and not self.is_open else self.action
        marks = clip(self.feedback, LONGEST_LESSON) or f"it scored {self.credit}"
        return f"{verdict} ({marks}; {self.evidence})"

"""What does a member take from one attempt and its feedback?"""

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Embed, Question
from graphville.teams.questions.notes import IS, IS_NOT, QUOTED_FIELD
from graphville.text.words import clip

LONGEST_LESSON = 240


class LessonLearnt(BaseModel):
    lesson: str


class Lesson(Question[LessonLearnt]):
    kind = "lesson"
    answer = LessonLearnt
    instruction = "From an attempt and its feedback, draw one short lesson for tasks of its kind."
    examples = (
        (
            "Task: Write a guide to pruning.\nYou gave: Pruning is cutting.\nScore: 25 of 100\n"
            "Feedback: completeness 1 of 5, clarity 3 of 5",
            LessonLearnt(lesson="Cover every step in a guide, with an example of each."),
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

    def closed(self) -> bool:
        return not self.is_open

    def prompt(self) -> str:
        lines = [f"Task: {self.task}", f"You gave: {self.action}", f"Score: {self.credit} of 100"]
        given = {"Feedback": self.feedback, "Right answer": self.right}
        return "\n".join(lines + [f"{name}: {text}" for name, text in given.items() if text])

    def grammar(self) -> str:
        return grammar.quoted(QUOTED_FIELD)

    def rule(self, embed: Embed) -> LessonLearnt:
        if self.is_open:
            return LessonLearnt(
                lesson=clip(self.feedback, LONGEST_LESSON) or f"it scored {self.credit}"
            )
        right = self.right or (self.action if self.success else "")
        lesson = IS + right if right else IS_NOT + self.action
        return LessonLearnt(
            lesson=f"{lesson} ({clip(self.feedback, LONGEST_LESSON)})" if self.feedback else lesson
        )

"""What does a member take from one attempt and its feedback?"""

from collections.abc import Sequence

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Embed, Question
from graphville.teams.questions.notes import IS, IS_NOT
from graphville.text.words import clip

LONGEST_LESSON = 240


class Moral(BaseModel):
    lesson: str


_ADVISING = (
    "Task: Write a guide to pruning.\nFeedback: completeness 1 of 5, clarity 3 of 5",
    Moral(lesson="Next time, make a guide more complete by covering every step."),
)


class Lesson(Question[Moral]):
    kind = "lesson"
    answer = Moral
    instruction = "From an attempt and its feedback, draw one short lesson for tasks of its kind."
    examples = (
        (
            "Task: Write a guide to pruning.\nYou gave: Pruning is cutting.\nScore: 25 of 100\n"
            "Feedback: completeness 1 of 5, clarity 3 of 5",
            Moral(lesson="Cover every step in a guide, with an example of each."),
        ),
        (
            "Task: Where does a jam jar go?\nYou gave: red bin\nScore: 0 of 100\n"
            "Right answer: shelf",
            Moral(lesson="For jars, the answer is shelf."),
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

    def for_small_model(self) -> tuple[Sequence[tuple[str, BaseModel]], str]:
        """Shown a piece of work, it copies it out."""
        if not self.is_open:
            return self.examples, self.prompt()
        return [
            _ADVISING
        ], f"Task: {clip(self.task, 120)}\nFeedback: {self.feedback or self.credit}"

    def grammar(self) -> str:
        if self.is_open:
            return grammar.quoted(f'"Next time, " {grammar.REST_OF_SENTENCE} "."')
        return grammar.quoted(grammar.speech(1))

    def rule(self, embed: Embed) -> Moral:
        if self.is_open:
            return Moral(lesson=clip(self.feedback, LONGEST_LESSON) or f"it scored {self.credit}")
        right = self.right or (self.action if self.success else "")
        lesson = IS + right if right else IS_NOT + self.action
        return Moral(
            lesson=f"{lesson} ({clip(self.feedback, LONGEST_LESSON)})" if self.feedback else lesson
        )

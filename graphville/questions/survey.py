"""How does the resident answer a survey? It is asked only in measuring."""

import math
from typing import Annotated

from pydantic import BaseModel, ConfigDict

from graphville.minds.grammar import CELLS, Case, Label, optional
from graphville.minds.question import Unusable
from graphville.questions.informed import Citations, Informed

_ANSWER = Label("answer: ")


class Opinion(BaseModel):
    """With no `answer`, the resident declines."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    reason: str
    answer: Annotated[str | None, _ANSWER] = None
    because: Citations = []


class Poll(Informed[Opinion]):
    """It has `options`, or else `bounds` for a number, which is whole on a scale."""

    kind = "survey"
    answer = Opinion
    instruction = (
        "A person answers a private survey truthfully, by their own character, views and memories. "
        "Give their reason in one short sentence, then their answer, then the numbers of the facts "
        "that it rests on. Leave the answer out only if they would refuse to give one."
    )
    # A small model keeps to its reason better if the reason ends in the answer.
    examples = (
        (
            "Ann\n1. Ann runs the Mill\n2. The new road would cross her orchard\n"
            "Survey: How much do you want the new road?\n"
            "Answer with a whole number from 0 (lowest) to 10 (highest).\nWhat does Ann answer?",
            Opinion(
                reason="The road would ruin her orchard, so she answers 1.", answer="1", because=[2]
            ),
        ),
        (
            "Bob\n1. Bob is a smith\n2. Bob loves to dance\nBob remembers:\n3. The Barn's roof "
            "fell in\nSurvey: Where should the dance be held?\nChoices: Barn; Quay\n"
            "What does Bob answer?",
            Opinion(
                reason="The Barn has no roof now, so he answers Quay.", answer="Quay", because=[3]
            ),
        ),
        (
            "Cy\n1. Cy has fished all his life, and would do nothing else\n"
            "Survey: How happy are you in your work?\nAnswer with a whole number from 1 "
            "(miserable) to 5 (delighted).\nWhat does Cy answer?",
            Opinion(
                reason="Fishing is all that he wants, so he answers 5.", answer="5", because=[1]
            ),
        ),
    )
    max_tokens = 120
    may_be_refused = True

    # The numbers of what retrieval found, among which may be the header's facts.
    recalled: list[int] = []
    question: str
    options: list[str] = []
    bounds: tuple[float, float] = (0, 0)
    is_scale: bool = False
    labels: tuple[str, str] | None = None

    def prompt(self) -> str:
        return "\n".join(
            [
                *self.known(),
                f"Survey: {self.question}",
                f"Choices: {'; '.join(self.options)}"
                if self.options
                else f"Answer with {self._range()}.",
                f"What does {self.header.name} answer?",
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        points = range(int(self.bounds[0]), int(self.bounds[1]) + 1) if self.is_scale else ()
        listed = self.options or list(map(str, points))
        return {"answer": listed} if listed else {}

    def cases(self) -> list[Case]:
        number = optional(f'"{_ANSWER}" {CELLS[float]}')
        return [{**case, "answer": None if self.choices() else number} for case in super().cases()]

    def check(self, answer: Opinion) -> Opinion:
        if answer.answer is not None and self.value(answer.answer) is None:
            wanted = f"one of: {'; '.join(self.options)}" if self.options else self._range()
            raise Unusable(f"the answer should be {wanted}")
        return super().check(answer)

    def value(self, text: str) -> str | int | float | None:
        """An answer as its type, or None if it is not one that may be given."""
        if self.options:
            return text if text in self.options else None
        try:
            number = float(text)
        except ValueError:
            return None
        if not (math.isfinite(number) and self.bounds[0] <= number <= self.bounds[1]):
            return None
        return number if not self.is_scale else int(number) if number.is_integer() else None

    def _range(self) -> str:
        labels = self.labels or (("lowest", "highest") if self.is_scale else ("", ""))
        low, high = (
            f"{end:.12g}" + f" ({label})" * bool(label)
            for end, label in zip(self.bounds, labels, strict=True)
        )
        return f"a {'whole ' * self.is_scale}number from {low} to {high}"

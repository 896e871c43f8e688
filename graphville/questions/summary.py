"""Who is this resident, in brief? Asked once, of an `about` that is too long to show whole."""

from pydantic import BaseModel

from graphville.minds.question import Question
from graphville.questions.header import Persona, bullets


class Sketch(BaseModel):
    summary: str


class Summary(Question[Sketch]):
    kind = "summary"
    answer = Sketch
    instruction = "Sum up a person in a few sentences: who they are, and what matters to them."
    examples = (
        (
            "About Ann:\n- Ann runs the Mill\n- Ann is saving for a boat\n- Ann loves fishing",
            Sketch(summary="Ann runs the Mill. She loves fishing and is saving for a boat."),
        ),
    )
    max_tokens = 200

    who: Persona
    memories: list[str]

    def prompt(self) -> str:
        return "\n".join(bullets(f"About {self.who.short}:", self.memories))

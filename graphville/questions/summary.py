"""Who is this resident, in brief? Asked of each part of an `about` that is too long to show."""

from pydantic import BaseModel

from graphville.minds.question import Question
from graphville.questions.header import Persona


class Sketch(BaseModel):
    summary: str


class Summary(Question[Sketch]):
    kind = "summary"
    answer = Sketch
    instruction = (
        "Sum up a person in one paragraph: who they are, who and what matters to them, and what "
        "they are in the middle of. If there is a summary so far, keep what counts in it."
    )
    stands_alone = True
    examples = (
        (
            "So far: Yara works in the Lab.\nAbout Yara:\n- Yara is saving for a flat\n- Yara "
            "loves skiing",
            Sketch(summary="Yara works in the Lab. She loves skiing and is saving for a flat."),
        ),
    )
    max_tokens = 240

    who: Persona
    so_far: str = ""
    memories: list[str]

    def prompt(self) -> str:
        before = [f"So far: {self.so_far}"] * bool(self.so_far)
        facts = (f"- {text}" for text in self.memories)
        return "\n".join([*before, f"About {self.who.short}:", *facts])

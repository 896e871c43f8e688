"""Who is this resident, these days? Rebuilt from memory each morning."""

from pydantic import BaseModel

from graphville.minds import grammar
from graphville.minds.question import Embed, Question
from graphville.questions.inputs import Persona, bullets
from graphville.text.phrases import worded
from graphville.text.words import joined


class Sketch(BaseModel):
    summary: str


class Summary(Question[Sketch]):
    kind = "summary"
    answer = Sketch
    instruction = "Sum up a person in two sentences: who they are, and what occupies them."
    examples = (
        (
            "About Ann:\n- Ann runs the Mill\n- Ann is saving for a boat\n- Ann loves fishing",
            Sketch(summary="Ann runs the Mill. She loves fishing and is saving for a boat."),
        ),
    )
    max_tokens = 130

    who: Persona
    memories: list[str]

    def closed(self) -> bool:
        return True

    def prompt(self) -> str:
        facts = list(dict.fromkeys([self.who.role, *self.memories]))
        return "\n".join(bullets(f"About {self.who.short}:", facts))

    def grammar(self) -> str:
        return grammar.quoted(grammar.speech(2))

    def rule(self, embed: Embed) -> Sketch:
        facts = list(dict.fromkeys([self.who.role, *self.memories]))
        return Sketch(summary=joined(worded("{}.", fact) for fact in facts[:3]))

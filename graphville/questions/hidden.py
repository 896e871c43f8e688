"""What is the secret in a story, and which statements tell it? It is asked only of a small model,
which marks the statement that says "nobody must know", and not the one that says what."""

from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import FACT, Case, Count
from graphville.minds.question import Embed, Question
from graphville.questions.header import citations, numbered


class Matter(BaseModel):
    secret: Annotated[str, FACT]
    statements: Annotated[list[int], Count(1, 5)]


def _prompt(facts: list[str]) -> str:
    return "\n".join([*numbered(facts), "What is kept secret, and which statements tell of it?"])


def _example(facts: list[str], secret: str, *statements: int) -> tuple[str, Matter]:
    return _prompt(facts), Matter(secret=secret, statements=[*statements])


class Hidden(Question[Matter]):
    kind = "hidden"
    also_routed_as = "secrets"
    answer = Matter
    instruction = (
        "These statements hold a secret. Say in a few words what is kept secret. Then give the "
        "numbers of all the statements that tell of it or of what came of it, and of no others."
    )
    examples = (
        _example(
            [
                "Yara and Zeb are cousins",
                "Zeb once forged his diploma",
                "She talked him out of doing it again, and they never let anyone find out",
                "Zeb is the cook",
                "He is still ashamed of it",
            ],
            "Zeb forged his diploma",
            2,
            3,
            5,
        ),
        _example(
            [
                "Quin takes the readings in the Dome",
                "She is short of warm socks",
                "She faked last week's readings, and nobody suspects",
                "The supply plane is flying again",
            ],
            "Quin faked the readings",
            3,
        ),
    )
    max_tokens = 90

    facts: list[str]
    # The places in `facts` of those that are known to be secret.
    marked: list[int]

    def prompt(self) -> str:
        return _prompt(self.facts)

    def cases(self) -> list[Case]:
        return [{"statements": range(1, len(self.facts) + 1)}]

    def check(self, answer: Matter) -> Matter:
        cited = citations(answer.statements, len(self.facts))
        return answer.model_copy(update={"statements": cited})

    def missed(self, answer: Matter, embed: Embed) -> list[int]:
        """The places in `facts` that are secret besides those `marked`. A small model words the
        secret well and numbers badly, so its words choose among its numbers, and among all."""
        secret, *facts = embed([answer.secret, *self.facts])
        nearest_first = sorted(range(len(facts)), key=lambda n: -round(float(facts[n] @ secret), 4))
        cited = [n for n in nearest_first if n + 1 in answer.statements and n not in self.marked]
        return sorted({nearest_first[0], *cited[:1]}.difference(self.marked))

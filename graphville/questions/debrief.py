"""What did the resident learn from a talk, and how does it now feel about the other?"""

from typing import Literal

from pydantic import BaseModel, Field

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo, transcript
from graphville.questions.secrets import Privacy

MOST_LEARNT = 3


class Learnt(BaseModel):
    """`how` comes first, because it keeps a small model to the form and to what was said."""

    how: Literal["heard", "corrected"] = "heard"
    fact: str
    importance: int = Field(ge=1, le=10)
    privacy: Privacy = "open"
    replaces: int | None = None


class Takeaway(BaseModel):
    feeling: str
    learnt: list[Learnt]


class Debrief(Question[Takeaway]):
    kind = "debrief"
    answer = Takeaway
    instruction = (
        "After a talk, say in a few words how a person feels about the other. Then list the new "
        "facts that they heard from the other, if any. Each is one short sentence with its names, "
        "places and times. Leave out jokes and pleasantries. Give its importance, from 1 for small "
        "talk and 5 for news to 10 for life and death, and secret if it was told in confidence or "
        "else open. Only if it shows a numbered memory to be wrong, give that number."
    )
    examples = (
        (
            "Ann (kind)\nAnn remembers:\n1. The fair is on Friday\nBob: The fair's been put off to "
            "Sunday.\nAnn: I'm selling my cart there.\nBob: Don't tell a soul, but I'm broke.\n"
            "How does Ann feel about Bob, and what did Bob tell Ann?",
            Takeaway(
                feeling="sorry for him",
                learnt=[
                    Learnt(how="corrected", fact="The fair is on Sunday", importance=6, replaces=1),
                    Learnt(fact="Bob is broke", importance=7, privacy="secret"),
                ],
            ),
        ),
        (
            "Cy\nCy remembers:\n1. Cy keeps a saw in the shed\nDi: I need a saw.\n"
            "Cy: In the shed.\nDi: That pigsty? You never change!\n"
            "How does Cy feel about Di, and what did Di tell Cy?",
            Takeaway(
                feeling="finds her cheeky", learnt=[Learnt(fact="Di needs a saw", importance=2)]
            ),
        ),
        (
            "Di\nDi remembers:\n1. Di loves music\nEve: I'm singing at the Barn at six.\n"
            "Di: Lovely!\nHow does Di feel about Eve, and what did Eve tell Di?",
            Takeaway(
                feeling="fond of her",
                learnt=[Learnt(fact="Eve is singing at the Barn at 6pm", importance=5)],
            ),
        ),
    )
    max_tokens = 200

    header: Header
    memories: list[Memo]
    other: str
    lines: list[tuple[str, str]]

    def prompt(self) -> str:
        name, other = self.header.name, self.other
        return "\n".join(
            [
                str(self.header),
                *self.header.remembered(self.memories),
                *transcript(self.lines),
                f"How does {name} feel about {other}, and what did {other} tell {name}?",
            ]
        )

    def grammar(self) -> str:
        fact = [grammar.FACT, '("10" | [1-9])', grammar.one_of(["secret", "open"])]
        rows = [grammar.cells('"heard"', *fact, grammar.literal(grammar.BLANK))]
        if self._last():
            rows.append(grammar.cells('"corrected"', *fact, grammar.numbers(self._last(), 1)))
        return grammar.stacked(
            grammar.PHRASE, grammar.lines(f"({' | '.join(rows)})", 0, MOST_LEARNT)
        )

    def check(self, answer: Takeaway) -> Takeaway:
        if any(not 0 <= (item.replaces or 0) <= self._last() for item in answer.learnt):
            raise Unusable("it replaces a memory that does not exist")
        return answer

    def _last(self) -> int:
        return len(self.header.facts) + len(self.memories)

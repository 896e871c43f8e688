"""What did the resident learn from a talk, and how does it now feel about the other?"""

from pydantic import BaseModel, Field

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo, transcript
from graphville.questions.secrets import Privacy

MOST_LEARNT = 3


class Learnt(BaseModel):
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
        "After a talk, say in a few words how a person now feels about the other. Then list what "
        "they learnt from the other that is new and worth remembering. Each fact is one short "
        "sentence with its names, places and times. Give its importance from 1 to 10, secret if it "
        "was told in confidence or else open, and the number of any memory that it makes untrue."
    )
    examples = (
        (
            "Ann\nAnn remembers:\n1. The fair is on Friday\nBob: The fair's been put off to "
            "Sunday.\nAnn: I'm selling my cart there.\nBob: Don't tell a soul, but I'm broke.\n"
            "How does Ann feel about Bob?",
            Takeaway(
                feeling="sorry for him",
                learnt=[
                    Learnt(fact="The fair is put off to Sunday", importance=6, replaces=1),
                    Learnt(fact="Bob is broke", importance=7, privacy="secret"),
                ],
            ),
        ),
        (
            "Cy\nDi: Busy?\nCy: Always.\nHow does Cy feel about Di?",
            Takeaway(feeling="friendly enough", learnt=[]),
        ),
    )
    max_tokens = 200

    header: Header
    memories: list[Memo]
    other: str
    lines: list[tuple[str, str]]

    def prompt(self) -> str:
        return "\n".join(
            [
                str(self.header),
                *self.header.remembered(self.memories),
                *transcript(self.lines),
                f"How does {self.header.name} feel about {self.other}?",
            ]
        )

    def grammar(self) -> str:
        """The facts of its own story are not on offer: a small model strikes them out at random."""
        first = len(self.header.facts) + 1
        replaces = grammar.one_of([grammar.BLANK, *map(str, range(first, self._last() + 1))])
        privacy = grammar.one_of(["secret", "open"])
        row = grammar.cells(grammar.TEXT, '("10" | [1-9])', privacy, replaces)
        return grammar.stacked(grammar.PHRASE, grammar.lines(row, 0, MOST_LEARNT))

    def check(self, answer: Takeaway) -> Takeaway:
        if any(not 0 <= (item.replaces or 0) <= self._last() for item in answer.learnt):
            raise Unusable("it replaces a memory that does not exist")
        return answer

    def _last(self) -> int:
        return len(self.header.facts) + len(self.memories)

"""What do these memories say to a question, and which of them say it?"""

from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import FACT, Case, Count, optional
from graphville.minds.question import Embed, Question
from graphville.questions.header import citations
from graphville.text.phrases import spoken
from graphville.text.words import stems

MOST_CITED = 4


class Recalled(BaseModel):
    """`meant` is the date that a 'yesterday' in the text stands for. `rank` is 0 for the best."""

    text: str
    made: str
    speaker: str | None = None
    meant: str | None = None
    until: str | None = None
    rank: int = 0

    def __str__(self) -> str:
        said = f"{self.speaker}: {self.text}" if self.speaker else self.text
        notes = [f"[This refers to {self.meant}.]"] * bool(self.meant)
        notes += [f"[No longer true since {self.until}.]"] * bool(self.until)
        return " ".join([f"({self.made})", said, *notes])


class Reply(BaseModel):
    """With no `answer`, the memories do not say."""

    because: Annotated[list[int], Count(0, MOST_CITED)]
    answer: Annotated[str | None, optional(FACT)]


def _prompt(memories: Sequence[object], today: str, question: str) -> str:
    listed = (f"{number}. {memory}" for number, memory in enumerate(memories, 1))
    # A small model heeds the end of a prompt, and otherwise runs on.
    return "\n".join([*listed, f"Today is {today}.", f"Question, to answer briefly: {question}"])


_BOAT = (
    "(2 March 2021) Ann keeps her boat at Sandwick [No longer true since 9 June 2021.]",
    "(9 June 2021) Ann: I took the boat round to Holm yesterday, and it stays there. "
    "[This refers to 8 June 2021.]",
)
_PAINT = (
    "(4 April 2019) Bob: I've been painting my fence green.",
    "(4 April 2019) Cy: Good for you!",
    "(1 May 2019) Bob: The shed is painted at last.",
)


class AnswerFromMemory(Question[Reply]):
    kind = "answer"
    answer = Reply
    instruction = (
        "Answer a question from the numbered memories alone. Where they disagree, the later one "
        "holds. Give the numbers of those that you use, then the answer in as few words as will "
        "do, in the memories' own words where you can. Give a time as a date. If the memories do "
        "not say, or say it only of someone else, give no numbers and no answer."
    )
    examples = (
        (
            _prompt(_PAINT, "7 May 2019", "What has Bob painted?"),
            Reply(because=[1, 3], answer="His fence, the shed"),
        ),
        (
            _prompt(_BOAT, "5 July 2021", "When did Ann take the boat round?"),
            Reply(because=[2], answer="8 June 2021"),
        ),
        (
            _prompt(_PAINT[:2], "7 May 2019", "What colour did Cy paint a fence?"),
            Reply(because=[], answer=None),
        ),
        (
            _prompt(_BOAT, "5 July 2021", "Where is Ann's boat?"),
            Reply(because=[2], answer="At Holm"),
        ),
    )
    max_tokens = 120

    memories: list[Recalled]
    today: str
    question: str

    def prompt(self) -> str:
        return _prompt(self.memories, self.today, self.question)

    def cases(self) -> list[Case]:
        return [{"because": range(1, len(self.memories) + 1)}]

    def check(self, answer: Reply) -> Reply:
        because = citations(answer.because, len(self.memories))
        if because and answer.answer:
            return Reply(because=list(dict.fromkeys(because)), answer=answer.answer)
        # An answer that rests on no memory is a guess, or says that it does not know.
        return Reply(because=[], answer=None)

    def shortened(self) -> "AnswerFromMemory | None":
        """The least useful memory is blanked, so that the others keep their numbers."""
        shown = [memory for memory in self.memories if memory.text]
        if len(shown) < 2:
            return None
        worst, blank = max(shown, key=lambda memory: memory.rank), Recalled(text="", made="-")
        kept = [blank if memory is worst else memory for memory in self.memories]
        return self.model_copy(update={"memories": kept})

    def rule(self, embed: Embed) -> Reply:
        """Quotes the best memory that still holds, if any has most of the question's words."""
        wanted = set(stems(self.question, spoken()))
        said = [set(stems(f"{m.speaker or ''} {m.text}", spoken())) for m in self.memories]
        holding = [(m.rank, n, m.text) for n, m in enumerate(self.memories, 1) if not m.until]
        if not holding or not any(2 * len(wanted & held) > len(wanted) for held in said):
            return Reply(because=[], answer=None)
        _, number, text = min(holding)
        return Reply(because=[number], answer=text)

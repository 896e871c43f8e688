"""Which of these things would the resident not tell just anyone?"""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

from graphville.minds.grammar import BLANK, Case, Rows
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Persona, numbered
from graphville.text.words import one_line

MOST_BYTES, MOST_BYTES_IN_ALL = 300, 2400

Privacy = Literal["secret", "open"]

# With only secret and open to choose from, a small model calls every trouble a secret. Asked first
# whether anything is confidential, it always finds something.
Sort = Literal[
    "everyday", "relationship", "habit", "need", "opinion", "plan", "news", "confidential", "secret"
]


class Mark(BaseModel):
    number: int
    # Unless it reads the fact out, a small model gives the secret to the wrong row.
    fact: str | None = None
    sort: Sort


class Marks(BaseModel):
    facts: list[Mark]


def _example(name: str, *rows: tuple[str, Sort]) -> tuple[str, Marks]:
    marks = [
        Mark(number=number, fact=fact, sort=sort) for number, (fact, sort) in enumerate(rows, 1)
    ]
    return "\n".join([f"{name} knows:", *numbered([row[0] for row in rows])]), Marks(facts=marks)


class Secrets(Question[Marks]):
    kind = "secrets"
    answer = Marks
    instruction = (
        "Go through what a person knows, fact by fact. Give its number, the fact, and its sort. "
        "The sort is confidential if they were asked not to tell. It is secret if it is said to "
        "be hidden or known to few, or is a wrong that they did and hide. So is every other fact "
        "on the subject of a secret. The other sorts are everyday, relationship, habit, need, "
        "opinion, plan and news."
    )
    hints = "Most facts are neither secret nor confidential."
    stands_alone = True
    examples = (
        _example("Odo", ("Remember what the radio said: nobody must go out on the ice", "news")),
        _example("Zeb", ("You should ask Quin to teach you to ski. Do it today.", "plan")),
        _example(
            "Yara",
            ("Yara and Zeb share a cabin", "relationship"),
            ("Zeb once forged his diploma", "secret"),
            ("She talked him out of doing it again", "secret"),
            ("They never let anyone else find out", "secret"),
            ("Zeb has a new camera", "news"),
            ("With or without true papers, he is a fine cook", "secret"),
            ("The supply plane is flying again", "news"),
        ),
        _example(
            "Vesna",
            ("Vesna is the station's doctor", "everyday"),
            ("She had a row with Quin last week", "relationship"),
            ("Odo is resigning, and asked Vesna not to spread it", "confidential"),
            ("Odo is her dear friend", "relationship"),
        ),
        _example(
            "Quin",
            ("Quin cannot stand Odo, who mocked him", "opinion"),
            ("He stows his logbook under the bunk", "habit"),
            ("He is short of warm socks", "need"),
            ("He faked last week's readings, and nobody suspects", "secret"),
            ("Zeb was scolded for a late dinner", "news"),
            ("His uncle drives a tram", "everyday"),
        ),
    )
    max_tokens = 1700

    who: Persona
    facts: list[str]

    def reply_limit(self) -> int:
        return sum(len(fact.encode()) // 2 + 16 for fact in self._read_out())

    def prompt(self) -> str:
        return "\n".join([f"{self.who.short} knows:", *numbered(self.facts)])

    def cases(self) -> list[Case]:
        facts = enumerate(self._read_out(), 1)
        return [{"facts": [Rows([{"number": [n], "fact": [fact]}]) for n, fact in facts]}]

    def check(self, answer: Marks) -> Marks:
        if any(not 1 <= mark.number <= len(self.facts) for mark in answer.facts):
            raise Unusable(f"the numbers run from 1 to {len(self.facts)}")
        return answer

    def marked(self, answer: Marks) -> list[int]:
        """The places in `facts` of those that are secret."""
        hidden = (mark for mark in answer.facts if mark.sort in ("confidential", "secret"))
        return sorted({mark.number - 1 for mark in hidden})

    def _read_out(self) -> Iterator[str]:
        """Long facts are cut by bytes, which go with tokens in every script."""
        for fact in self.facts:
            most = min(MOST_BYTES, MOST_BYTES_IN_ALL // len(self.facts))
            start = one_line(fact.replace("|", " ")).encode()[:most]
            yield start.decode(errors="ignore").strip() or BLANK

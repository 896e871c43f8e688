"""What did the resident learn in a group?"""

from typing import Literal

from pydantic import BaseModel, Field

from graphville.minds import grammar
from graphville.minds.question import Question
from graphville.questions.header import Header, talk_first
from graphville.questions.secrets import Privacy

MOST_FACTS = 4


class Fact(BaseModel):
    """`how` keeps a small model to the form, and to what was said."""

    how: Literal["heard"] = "heard"
    fact: str
    importance: int = Field(ge=1, le=10)
    privacy: Privacy = "open"


class Facts(BaseModel):
    """Given a topic to write first, a small model puts all the facts in it, and lists none."""

    talk: Literal["news", "small talk"] = "news"
    facts: list[Fact]


class Recap(Question[Facts]):
    kind = "recap"
    also_routed_as = "debrief"
    answer = Facts
    instruction = (
        "After a talk in a group, say if it had news or was small talk. Then list what others told "
        "a person that is new and worth remembering. Each fact is one short sentence with its "
        "names, places and times. Give its importance, from 1 for small talk and 5 for news to 10 "
        "for life and death, and secret if it was told in confidence or else open."
    )
    examples = (
        (
            "Bob: The fair's been put off to Sunday.\nDi: That figures.\n"
            "Cy: Keep it among us, but I'm broke.\n\nAnn\nWhat did Ann learn?",
            Facts(
                facts=[
                    Fact(fact="The fair is put off to Sunday", importance=6),
                    Fact(fact="Cy is broke", importance=7, privacy="secret"),
                ],
            ),
        ),
        (
            "Di: Busy?\nEve: Me too.\n\nCy\nWhat did Cy learn?",
            Facts(talk="small talk", facts=[]),
        ),
    )
    max_tokens = 260

    header: Header
    lines: list[tuple[str, str]]

    def prompt(self) -> str:
        name = self.header.name
        # With the resident's own lines in sight, a small model lists those as what it heard.
        heard = [(speaker, text) for speaker, text in self.lines if speaker != name]
        return "\n".join([*talk_first("", heard), str(self.header), f"What did {name} learn?"])

    def grammar(self) -> str:
        talk = grammar.one_of(["news", "small talk"])
        privacy = grammar.one_of(["secret", "open"])
        row = grammar.cells('"heard"', grammar.FACT, '("10" | [1-9])', privacy)
        return grammar.stacked(talk, grammar.lines(row, 0, MOST_FACTS))

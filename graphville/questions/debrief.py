"""What did the resident learn from a talk, and how does it now feel about the others?"""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, Field

from graphville.minds.grammar import FACT, PHRASE, Case, Count, Rows
from graphville.minds.question import Unusable
from graphville.questions.header import talk_first, transcript
from graphville.questions.informed import Informed
from graphville.questions.secrets import Privacy

MOST_LEARNT, MOST_FEELINGS = 3, 3


class Learnt(BaseModel):
    """`how` comes first, because it keeps a small model to the form and to what was said."""

    how: Literal["heard", "corrected"] = "heard"
    fact: Annotated[str, FACT]
    importance: int = Field(ge=1, le=10)
    privacy: Privacy = "open"
    replaces: int | None = None


class Takeaway(BaseModel):
    feeling: Annotated[str, PHRASE]
    learnt: list[Learnt]


class Attitude(BaseModel):
    person: str
    feeling: Annotated[str, PHRASE]


class Takeaways(BaseModel):
    """Given a topic to write first, a small model puts all the facts in it, and lists none."""

    talk: Literal["news", "small talk"] = "news"
    learnt: list[Learnt]
    feelings: Annotated[list[Attitude], Count(0, MOST_FEELINGS)] = []


class Debrief(Informed[Takeaway | Takeaways]):
    kind = "debrief"
    answer: ClassVar[type[BaseModel]] = Takeaway
    instruction = (
        "After a talk, say in a few words how a person feels about the other. Then list the new "
        "facts that they heard from the other, if any. Each is one short sentence with its names, "
        "places and times. Leave out jokes and pleasantries. Give its importance, from 1 for small "
        "talk and 5 for news to 10 for life and death, and secret if it was told in confidence or "
        "else open. Only if it shows a numbered memory to be wrong, give that number."
    )
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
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
    most_learnt: ClassVar[int] = MOST_LEARNT

    other: str
    lines: list[tuple[str, str]]

    def prompt(self) -> str:
        name, other = self.header.name, self.other
        return "\n".join(
            [
                *self.known(),
                *transcript(self.lines),
                f"How does {name} feel about {other}, and what did {other} tell {name}?",
            ]
        )

    def cases(self) -> list[Case]:
        heard: Case = {"how": ["heard"], "replaces": [None]}
        corrected: Case = {"how": ["corrected"], "replaces": list(self.numbered)}
        return [
            {"learnt": [Rows([heard, *[corrected] * bool(self.numbered)], 0, self.most_learnt)]}
        ]

    def check(self, answer: Takeaway | Takeaways) -> Takeaway | Takeaways:
        if any(item.replaces not in (None, 0, *self.numbered) for item in answer.learnt):
            raise Unusable("it replaces a memory that does not exist")
        return answer

    def feelings(self, answer: Takeaway | Takeaways) -> dict[str, str]:
        if isinstance(answer, Takeaway):
            return {self.other: answer.feeling}
        return {each.person: each.feeling for each in answer.feelings}


class DebriefInGroup(Debrief):
    """For one who was in a meeting, or heard several `others`."""

    answer = Takeaways
    instruction = (
        "After a talk in a group, say if it had news or was small talk. Then list what others told "
        "a person that is new and worth remembering. Each fact is one short sentence with its "
        "names, places and times. Give its importance, from 1 for small talk and 5 for news to 10 "
        "for life and death, and secret if it was told in confidence or else open. Only if it "
        "shows a numbered memory to be wrong, give that number. Then name anyone about whom the "
        "talk changed the person's feelings, and say in a few words how they now feel."
    )
    examples = (
        (
            "Bob: The fair's been put off to Sunday.\nDi: That figures.\nCy: Keep it among us, "
            "but I'm broke.\n\nAnn\nAnn remembers:\n1. The fair is on Friday\nWhat did Ann learn?",
            Takeaways(
                learnt=[
                    Learnt(how="corrected", fact="The fair is on Sunday", importance=6, replaces=1),
                    Learnt(fact="Cy is broke", importance=7, privacy="secret"),
                ],
                feelings=[Attitude(person="Cy", feeling="sorry for him")],
            ),
        ),
        (
            "Ann: I'm singing at the Barn at six.\nBob: Lovely!\n\nDi\nDi remembers:\n"
            "1. Di loves music\nWhat did Di learn?",
            Takeaways(learnt=[Learnt(fact="Ann is singing at the Barn at 6pm", importance=5)]),
        ),
        (
            "Di: Busy?\nEve: Me too.\n\nCy\nWhat did Cy learn?",
            Takeaways(talk="small talk", learnt=[]),
        ),
    )
    max_tokens = 320
    most_learnt = MOST_LEARNT + 1

    others: list[str]

    def prompt(self) -> str:
        name = self.header.name
        # With the resident's own lines in sight, a small model lists those as what it heard.
        heard = [(speaker, text) for speaker, text in self.lines if speaker != name]
        return "\n".join([*talk_first("", heard), *self.known(), f"What did {name} learn?"])

    def choices(self) -> dict[str, list[str]]:
        return {"person": self.others}

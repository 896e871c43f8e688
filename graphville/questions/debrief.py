"""What does the resident take away from a talk? Intentions, facts and changed ties."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import BaseModel, Field

from graphville.minds.grammar import FACT, JSON_ONLY, PHRASE, TEXT, Case, Rows, Shape, literal
from graphville.minds.question import Unusable
from graphville.questions.changes import ITEMS, NEW, AfterATalk, Change, changes
from graphville.questions.header import transcript
from graphville.questions.secrets import Privacy
from graphville.questions.ties import ATTITUDES, Attitude

MOST_LEARNT, MOST_FEELINGS = 3, 3
_IN_PART = "What did {1} tell {0}, and how does {0} feel about {1}?"
_IN_A_GROUP = "What did {0} hear, from whom, and how does {0} feel?"
# For an instruction.
FACTS = (
    "each a short sentence that stands alone, with names and days. How is heard if they believe "
    "it, doubted if they do not, corrected if it replaces a numbered memory, or own for a new "
    "detail that they gave of their own life. Replaces is a numbered memory that they no longer "
    "believe. Importance is 1 for small talk, 5 for news and 10 for life and death. It is secret "
    "if told in confidence."
)


class Learnt(BaseModel):
    """`how` comes first, because it keeps a small model to the form and to what was said."""

    how: Literal["heard", "doubted", "corrected", "own"] = "heard"
    fact: Annotated[str, FACT]
    importance: int = Field(ge=1, le=10)
    privacy: Privacy = "open"
    replaces: int | None = None
    line: Annotated[int | None, JSON_ONLY] = None


class Takeaway(BaseModel):
    settled: Annotated[str | None, TEXT]
    intentions: list[Change] = []
    learnt: list[Learnt] = []
    ties: list[Attitude] = []


class Debrief(AfterATalk[Takeaway]):
    """`doubtful` are the numbers of the facts and memories that are near enough to what was said
    for a small model to correct."""

    kind = "debrief"
    answer = Takeaway
    instruction = (
        "Say what a person takes away from a talk, true to their character and to what was said. "
        "Settled: one sentence on what was told, asked, agreed or refused. Intentions: what they "
        f"themselves now mean to do, apart from their usual work. {ITEMS} Learnt: the new facts, "
        f"{FACTS} Ties: for each who moved them, {ATTITUDES} Line is the number of the line that "
        "an item came from."
    )
    hints = (
        "Invent nothing. Say what becomes of each lettered intention, with keep if it stands. "
        "Learnt has only what others said in the talk, and no jokes or pleasantries."
    )
    stands_alone = True
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Places: Lab, Jetty\nYara\n1. Yara works in the Lab\n2. The supply plane comes on "
            "Friday\nIntends:\nA. asking Odo about the plane, with Odo\nMonday, May 5, 9:50am.\n"
            "(1) Yara: Any word of the plane?\n(2) Odo: Not until Sunday. Join our ice swim at the "
            "Jetty at noon!\n(3) Yara: Why not.\n(4) Odo: Tell nobody, but I'm resigning.\n"
            "What came of it for Yara?",
            Takeaway(
                settled="Yara asked Odo about the plane, and agreed to swim at noon.",
                intentions=changes((NEW, "swimming", "Odo", "Jetty", "12pm", "today"), ("done A",)),
                learnt=[
                    Learnt(
                        how="corrected", fact="The plane comes on Sunday", importance=6, replaces=2
                    ),
                    Learnt(fact="Odo is resigning", importance=7, privacy="secret"),
                ],
                ties=[Attitude(person="Odo", feeling="sorry to lose him", trust="more")],
            ),
        ),
    )
    max_tokens = 480

    doubtful: list[int] = []
    # What the resident had ready in place of a secret.
    cover: str = ""

    def prompt(self) -> str:
        lines = (f"({number}) {line}" for number, line in enumerate(transcript(self.lines), 1))
        name = self.header.name
        cover = [f'Only {name}\'s cover for a secret, and nothing to learn: "{self.cover}"']
        asked = f"What came of it for {name}?"
        return "\n".join([*self.known(), *cover * bool(self.cover), *lines, asked])

    def cases(self) -> list[Case]:
        return [self._case(PHRASE)]

    def _case(self, feeling: Shape) -> Case:
        is_one = len(self.others) == 1
        heard: Case = {"how": ["heard", "doubted"], "replaces": [None]}
        corrected: Case = {"how": ["corrected"], "replaces": self.doubtful}
        facts = [heard, *[corrected] * bool(self.doubtful)]
        felt: Case = {"person": self.others, "feeling": feeling}
        return {
            # What is new comes straight after the thought, or a small model forgets it.
            "intentions": [self.new_rows(), *self.held_rows()],
            "learnt": [Rows(facts, 0, MOST_LEARNT + (not is_one))],
            "ties": [Rows([felt]) if is_one else Rows([felt], 0, MOST_FEELINGS)],
        }

    def check(self, answer: Takeaway) -> Takeaway:
        if any(item.replaces not in (None, 0, *self.numbered) for item in answer.learnt):
            raise Unusable("it replaces a memory that does not exist")
        return super().check(answer)


class DebriefInPart(Debrief):
    """A small model misses intentions if it must list facts too, so `IntendAfterTalk` has those.
    With its story and its plans in sight, it lists them as what it heard, so the header is bare."""

    instruction = (
        "After a talk, say in one sentence what was told, asked, agreed or refused. Then list the "
        "new facts that a person heard from the others, if any. Each is one short sentence with "
        "its names, places and times. Mark it doubted if the person denied it. Give its "
        "importance, from 1 for small talk and 5 for news to 10 for life and death, and secret if "
        "it was told in confidence or else open. Only if it shows a numbered memory to be wrong, "
        "give that number. Then say how the person feels about the other, and whether they like "
        "and trust them more, less or the same."
    )
    hints = "State each fact outright, and not that it was mentioned. Leave out pleasantries."
    examples: ClassVar[Sequence[tuple[str, BaseModel]]] = (
        (
            "Yara (kind)\nYara remembers:\n1. The plane comes on Friday\nZeb: The plane's been put "
            "off to Sunday.\nYara: I'm sending my samples on it.\nZeb: Don't tell a soul, but I'm "
            f"resigning.\n{_IN_PART.format('Yara', 'Zeb')}",
            Takeaway(
                settled="Zeb told Yara that the plane comes on Sunday, and that he is resigning.",
                learnt=[
                    Learnt(
                        how="corrected", fact="The plane comes on Sunday", importance=6, replaces=1
                    ),
                    Learnt(fact="Zeb is resigning", importance=7, privacy="secret"),
                ],
                ties=[Attitude(person="Zeb", feeling="Yara is sorry for him", trust="more")],
            ),
        ),
        (
            "Vesna\nOdo: You lost my bag last winter, you fool.\nVesna: I never saw your bag.\n"
            f"{_IN_PART.format('Vesna', 'Odo')}",
            Takeaway(
                settled="Odo accused Vesna of losing his bag, and she denied it.",
                learnt=[Learnt(how="doubted", fact="Vesna lost Odo's bag", importance=4)],
                ties=[Attitude(person="Odo", feeling="Vesna is angry with him", liking="less")],
            ),
        ),
        (
            "Odo\nOdo remembers:\n1. Odo loves music\nQuin: I'm singing in the Dome at six. Do "
            f"come!\nOdo: Lovely!\n{_IN_PART.format('Odo', 'Quin')}",
            Takeaway(
                settled="Quin invited Odo to her singing in the Dome at 6pm, and he accepted.",
                learnt=[Learnt(fact="Quin is singing in the Dome at 6pm", importance=5)],
                ties=[Attitude(person="Quin", feeling="Odo is fond of her")],
            ),
        ),
    )
    max_tokens = 300

    def prompt(self) -> str:
        # It would copy when it learnt a thing into the facts.
        undated = [memo.model_copy(update={"made": None}) for memo in self.memories]
        known = [str(self.header), *self.header.remembered(undated)]
        return "\n".join([*known, *transcript(self.lines), self._asked()])

    def _asked(self) -> str:
        return _IN_PART.format(self.header.name, *self.others)

    def cases(self) -> list[Case]:
        """Unless the feeling begins with the name, a small model gives the other's."""
        return [
            {**self._case(Shape(f'{literal(self.header.name)} " " {PHRASE}')), "intentions": []}
        ]


class DebriefOfSeveral(DebriefInPart):
    """Asked what several people said, a small model credits it all to the first who is named."""

    examples = (
        *DebriefInPart.examples,
        (
            "Zeb\nOdo: Cold, isn't it, Zeb?\nZeb: Bitter. I've been baking.\nVesna: Listen, I've "
            "found a meteorite by the Jetty.\nOdo: You, Vesna? Well done! I'm off to the Hangar.\n"
            f"{_IN_A_GROUP.format('Zeb')}",
            Takeaway(
                settled="Odo remarked on the cold, and Vesna said that she has found a meteorite.",
                learnt=[Learnt(fact="Vesna found a meteorite by the Jetty", importance=6)],
                ties=[Attitude(person="Vesna", feeling="Zeb is impressed by her")],
            ),
        ),
    )

    def _asked(self) -> str:
        return _IN_A_GROUP.format(self.header.name)

"""What does the resident take away from a talk? Intentions, facts and changed ties."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from graphville.minds.grammar import FACT, JSON_ONLY, TEXT, Case, Rows
from graphville.minds.question import Unusable
from graphville.questions.changes import DONE, ITEMS, NEW, PAST, REFUSED, Change, Resolving, changes
from graphville.questions.header import transcript
from graphville.questions.secrets import Privacy
from graphville.questions.ties import ATTITUDES, Attitude
from graphville.text.calendar import NOW

MOST_LEARNT, MOST_FEELINGS = 3, 3
# For an instruction.
FACTS = (
    "each a short sentence that stands alone, with names and days. How is heard if they believe "
    "it, doubted if they do not, corrected if it replaces a numbered memory, or own for a new "
    "detail that they gave of their own life. Importance is 1 for small talk, 5 for news and 10 "
    "for life and death. It is secret if told in confidence."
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


class Debrief(Resolving[Takeaway]):
    """`others` are those who spoke. `doubtful` are the numbers of the facts and memories that are
    near enough to what was said for a small model to correct."""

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
    examples = (
        (
            "Places: Galley, Hangar\nZeb\n1. Zeb cooks in the Galley\nMonday, May 5, 17:20.\n"
            "(1) Quin: Table tennis in the Hangar, at half past seven?\n(2) Zeb: Why not!\n"
            "What came of it for Zeb?",
            Takeaway(
                settled="Quin asked Zeb to table tennis at 7:30pm today, and Zeb agreed.",
                intentions=changes(
                    (NEW, "playing table tennis", "Quin", "Hangar", "7:30pm", "today")
                ),
                learnt=[Learnt(fact="Quin plays table tennis in the Hangar", importance=3)],
                ties=[Attitude(person="Quin", feeling="glad to be asked", liking=1)],
            ),
        ),
        (
            "Places: Lab, Jetty\nYara\n1. Yara works in the Lab\nIntends:\nA. asking Odo about the "
            "generator, with Odo\nMonday, May 5, 09:50.\n(1) Yara: Is the generator mended?\n"
            "(2) Odo: Yes. Join our ice swim at the Jetty at noon!\n(3) Yara: No, thanks. But I'll "
            "return your gloves.\n(4) Odo: Tell nobody, but I'm resigning.\n"
            "What came of it for Yara?",
            Takeaway(
                settled="Yara got her answer on the generator, and turned down Odo's swim.",
                intentions=changes(
                    (REFUSED, "the ice swim"), (NEW, "returning the gloves", "Odo"), ("done A",)
                ),
                learnt=[
                    Learnt(fact="The generator is mended", importance=3),
                    Learnt(fact="Odo is resigning", importance=7, privacy="secret"),
                ],
                ties=[Attitude(person="Odo", feeling="sorry to lose him", trust=1)],
            ),
        ),
        (
            "Places: Dome, Hangar, Lab\nQuin\n1. The supply plane comes on Friday\nIntends:\n"
            "A. first aid drill, Dome, today, 6pm\nB. film night, Hangar, today, 9pm\nMonday, "
            "May 5, 15:00.\n(1) Odo: The film is off. And the drill will be in the Lab.\n"
            "(2) Vesna: The plane won't come until Sunday.\n(3) Quin: Fine.\n"
            "What came of it for Quin?",
            Takeaway(
                settled="Quin heard that the drill is moved, the film is off and the plane late.",
                intentions=changes(
                    ("move A", "first aid drill", None, "Lab", "6pm", "today"), ("cancel B",)
                ),
                learnt=[
                    Learnt(fact="Monday's drill is in the Lab, and the film is off", importance=4),
                    Learnt(
                        how="corrected",
                        fact="The supply plane comes on Sunday",
                        importance=6,
                        replaces=1,
                    ),
                ],
            ),
        ),
        (
            "Places: Lab\nYara\nMonday, May 5, 11:30.\n(1) Yara: Book me a radio call at nine.\n"
            "(2) Odo: Next Thursday, then?\n(3) Yara: Yes.\nWhat came of it for Yara?",
            Takeaway(
                settled="Yara booked a radio call for 9am next Thursday.",
                intentions=changes(
                    (NEW, "making a radio call", None, None, "9am", "next Thursday")
                ),
                ties=[Attitude(person="Odo", feeling="at ease with him")],
            ),
        ),
        (
            "Places: Dome, Lab\nOdo\nIntends:\nA. stargazing, Dome, today, 8pm\nMonday, May 5, "
            "13:10.\n(1) Yara: Your ice cores are melting in the Lab!\n(2) Odo: A year's work!\n"
            "What came of it for Odo?",
            Takeaway(
                settled="Yara told Odo that his cores are melting, so he must rush to the Lab.",
                intentions=changes(
                    (NEW, "saving the ice cores", None, "Lab", NOW, "today"), ("keep A",)
                ),
                learnt=[Learnt(fact="Odo's ice cores are melting in the Lab", importance=8)],
                ties=[Attitude(person="Yara", feeling="grateful to her", trust=1)],
            ),
        ),
        (
            "Places: Galley\nVesna\n1. Vesna is the doctor\nMonday, May 5, 10:00.\n(1) Zeb: Who "
            "has the rota?\n(2) Vesna: Quin has.\n(3) Zeb: And you lost my bag, you fool.\n"
            "(4) Vesna: I never saw your bag.\nWhat came of it for Vesna?",
            Takeaway(
                settled="Vesna told Zeb who has the rota, and denied losing his bag.",
                intentions=changes((PAST, "answering Zeb")),
                learnt=[Learnt(how="doubted", fact="Vesna lost Zeb's bag", importance=4)],
                ties=[Attitude(person="Zeb", feeling="stung by him", liking=-1, trust=-1)],
            ),
        ),
    )
    max_tokens = 480

    others: list[str]
    lines: list[tuple[str, str]]
    doubtful: list[int] = []

    def prompt(self) -> str:
        lines = (f"({number}) {line}" for number, line in enumerate(transcript(self.lines), 1))
        return "\n".join([*self.known(), *lines, f"What came of it for {self.header.name}?"])

    def cases(self) -> list[Case]:
        is_one = len(self.others) == 1
        heard: Case = {"how": ["heard", "doubted"], "replaces": [None]}
        corrected: Case = {"how": ["corrected"], "replaces": self.doubtful}
        facts = [heard, *[corrected] * bool(self.doubtful)]
        return [
            {
                # What is new comes straight after the thought, or a small model forgets it.
                "intentions": [self.new_rows(), *self.held_rows()],
                "learnt": [Rows(facts, 0, MOST_LEARNT + (not is_one))],
                "ties": [
                    Rows([{"person": self.others}], *((1, 1) if is_one else (0, MOST_FEELINGS)))
                ],
            }
        ]

    def fates(self, letter: str) -> list[str]:
        """Nor can a talk finish a stay at a place, unless that was for the sake of the talk."""
        held = self.header.lettered[letter]
        is_a_stay = held.start and held.place and held.person not in self.others
        return [fate for fate in super().fates(letter) if not (is_a_stay and DONE in fate)]

    def check(self, answer: Takeaway) -> Takeaway:
        if any(item.replaces not in (None, 0, *self.numbered) for item in answer.learnt):
            raise Unusable("it replaces a memory that does not exist")
        return super().check(answer)

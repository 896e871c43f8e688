"""When does the resident wake and work, and how does it stand with the people in its story?"""

from datetime import time
from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import Case, Rows, Shape, optional
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header
from graphville.text.calendar import clock_meant, clocks_in
from graphville.world.tree import ALWAYS, Hours

CLOCK = '([01] [0-9] | "2" [0-3]) ":" [0-5] [0-9]'
FEWEST_WAKING_HOURS, MOST_WAKING_HOURS = 10, 23


class Feeling(BaseModel):
    person: str
    feeling: str


class SelfKnowledge(BaseModel):
    # Without these words, a small model gives the working hours twice.
    awake: Annotated[str, Shape(f'"up at " {CLOCK} ", bed at " {CLOCK}')]
    works: Annotated[str | None, optional(f'{CLOCK} "-" {CLOCK}')] = None
    people: list[Feeling] = []


class KnowOneself(Question[SelfKnowledge]):
    kind = "know_oneself"
    answer = SelfKnowledge
    instruction = (
        "From a person's description, give the hours from getting up to going to bed, and their "
        "working hours if they work. Guess what is not said. Then say in a few words what each "
        "listed person is to them."
    )
    examples = (
        (
            "Ann\n1. Ann is up at half past five\n2. Her brother Bob never repays her\n"
            "Works at Mill (open 07:00-16:00). People: Bob",
            SelfKnowledge(
                awake="up at 05:30, bed at 21:30",
                works="07:00-16:00",
                people=[Feeling(person="Bob", feeling="an exasperating brother")],
            ),
        ),
        (
            "Cy\n1. Cy shoes horses all day\nWorks at Forge. People: none",
            SelfKnowledge(awake="up at 07:00, bed at 23:00", works="08:30-17:00"),
        ),
    )
    max_tokens = 400

    header: Header
    work_open: Hours = ALWAYS
    people: list[str] = []

    def prompt(self) -> str:
        hours = f" (open {self.work_open})" if self.work_open != ALWAYS else ""
        work = f"Works at {self.header.work}{hours}" if self.header.work else "No workplace"
        # With the time of day in sight, a small model takes that for the waking hour.
        return f"{self.header.character}\n{work}. People: {', '.join(self.people) or 'none'}"

    def choices(self) -> dict[str, list[str]]:
        return {"person": self.people}

    def cases(self) -> list[Case]:
        return [{"people": [Rows([{"person": [person]}]) for person in self.people]}]

    def check(self, answer: SelfKnowledge) -> SelfKnowledge:
        if answer.works:
            hours_in(answer.works)
        if not FEWEST_WAKING_HOURS <= hours_in(answer.awake).minutes / 60 <= MOST_WAKING_HOURS:
            raise Unusable("'awake' should be a whole day, like: up at 07:00, bed at 23:00")
        return answer


def hours_in(span: str) -> Hours:
    if len(clocks := clocks_in(span)) != 2:
        raise Unusable("hours need a start and an end, like 09:00-17:00")
    return Hours(*map(minute_in, clocks))


def minute_in(clock: str) -> int:
    try:
        meant: time = clock_meant(clock.strip())
    except ValueError:
        raise Unusable("a time should be written like 07:30") from None
    return meant.hour * 60 + meant.minute

"""When does the resident wake and work, and how does it stand with the people in its story?"""

from datetime import time
from typing import Annotated

from pydantic import BaseModel, Field

from graphville.minds.grammar import PHRASE, Case, Rows, Shape, one_of, optional
from graphville.minds.question import Question, Unusable
from graphville.questions.header import CLOSEST, Header
from graphville.questions.ties import Kind
from graphville.text.calendar import clock_meant, clocks_in
from graphville.text.times import WEEKDAYS
from graphville.world.hours import ALL_WEEK, Hours, Week

CLOCK = '([01] [0-9] | "2" [0-3]) ":" [0-5] [0-9]'
FEWEST_WAKING_HOURS, MOST_WAKING_HOURS = 10, 23
_DAY = one_of(day[:3] for day in WEEKDAYS)
# Free to leave the days out, a small model always does.
SHIFT = f'({_DAY} ("-" {_DAY})? (", " {_DAY}){{0,4}} | "daily") " " {CLOCK} "-" {CLOCK}'


class Feeling(BaseModel):
    person: str
    kind: Kind = "acquaintance"
    feeling: Annotated[str, PHRASE]
    liking: int = Field(0, ge=-CLOSEST, le=CLOSEST)
    trust: int = Field(0, ge=-CLOSEST, le=CLOSEST)


class SelfKnowledge(BaseModel):
    works: Annotated[str | None, optional(f'{SHIFT} ("; " {SHIFT})?')] = None
    # Without these words, a small model gives the working hours twice.
    awake: Annotated[str, Shape(f'"up at " {CLOCK} ", bed at " {CLOCK}')]
    people: list[Feeling] = []


class KnowOneself(Question[SelfKnowledge]):
    """A long story is read in parts, each with the hours that the parts before it gave."""

    kind = "know_oneself"
    answer = SelfKnowledge
    instruction = (
        "From a person's description, give their working hours if they work, with the days or "
        "else daily, as in: Mon-Fri 09:00-17:00; Sat 09:00-12:00. Give their waking hours, "
        "as in: up at 07:00, bed at 23:00. Guess what is not said. For each listed person, give "
        "the kind of tie, how they feel about them in a few words, and how much they like and "
        "trust them, from -5 to 5."
    )
    hints = (
        "They are up an hour or more before work. Give days only if the description does. A close "
        "tie is warm unless it says otherwise."
    )
    stands_alone = True
    examples = (
        (
            "Yara\n1. Yara is up at half past five\n2. Her brother Zeb never repays her\n"
            "Works at Lab (open 07:00-16:00). People: Zeb",
            SelfKnowledge(
                awake="up at 05:30, bed at 21:30",
                works="daily 07:00-16:00",
                people=[
                    Feeling(person="Zeb", kind="family", feeling="exasperated", liking=2, trust=-2)
                ],
            ),
        ),
        (
            "Odo\n1. Odo mends engines from half past eight to three, with Quin\n"
            "Works at Hangar. People: Quin",
            SelfKnowledge(
                awake="up at 07:00, bed at 23:00",
                works="daily 08:30-15:00",
                people=[
                    Feeling(person="Quin", kind="workmate", feeling="at ease", liking=1, trust=1)
                ],
            ),
        ),
        (
            "Zeb\n1. Zeb cooks from ten to six, and has Sundays and Mondays off\n"
            "Works at Galley. People: none",
            SelfKnowledge(awake="up at 08:00, bed at 23:30", works="Tue-Sat 10:00-18:00"),
        ),
    )
    max_tokens = 500

    header: Header
    work_open: Week = ALL_WEEK
    people: list[str] = []
    so_far: str = ""

    def prompt(self) -> str:
        hours = "" if self.work_open.is_always else f" (open {self.work_open})"
        work = f"Works at {self.header.work}{hours}" if self.header.work else "No workplace"
        before = [f"Unless this says otherwise: {self.so_far}"] * bool(self.so_far)
        people = f"{work}. People: {', '.join(self.people) or 'none'}"
        # The time of day has no bearing, and a small model takes it for the waking hour.
        ties = (each.shown(self.header.now.date()) for each in self.header.present)
        return "\n".join([self.header.character, *filter(None, ties), *before, people])

    def choices(self) -> dict[str, list[str]]:
        return {"person": self.people}

    def cases(self) -> list[Case]:
        return [{"people": [Rows([{"person": [person]}]) for person in self.people]}]

    def check(self, answer: SelfKnowledge) -> SelfKnowledge:
        try:
            Week.read(answer.works or ALL_WEEK)
        except ValueError:
            raise Unusable("'works' should be like 09:00-17:00 or Mon-Fri 09:00-17:00") from None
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

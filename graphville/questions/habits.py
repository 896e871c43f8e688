"""When and where does the resident keep each habit? It is asked only of a small model, whose plans
otherwise mistake a time that is written in words, and keep a Friday's habit on any day."""

from typing import Annotated, Literal

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, PHRASE, QUOTE, Case, Rows, Shape
from graphville.minds.question import Question, Unusable
from graphville.questions.header import numbered
from graphville.questions.know_oneself import SHIFT
from graphville.world.hours import Week
from graphville.world.proposals import Frozen

TIMED, UNTIMED = ["weekly", "daily"], ["a job", "a liking", "at will", "sleep"]


class Habit(Frozen):
    hours: Week
    place: str


class Timing(BaseModel):
    """Offered only a blank in place of the other sorts, a small model makes up an hour."""

    number: int
    sort: Literal["weekly", "daily", "a job", "a liking", "at will", "sleep"]
    said: Annotated[str | None, Shape(f"{QUOTE} {PHRASE} {QUOTE}")] = None
    hours: Annotated[str | None, Shape(SHIFT)] = None
    place: str | None = None


class Timings(BaseModel):
    habits: list[Timing]


def _example(places: str, *rows: tuple[str, ...]) -> tuple[str, Timings]:
    cells = ((number, *row[1:]) for number, row in enumerate(rows, 1))
    habits = [dict(zip(Timing.model_fields, each, strict=False)) for each in cells]
    prompt = "\n".join([f"Places: {places}", *numbered([row[0] for row in rows])])
    return prompt, Timings.model_validate({"habits": habits})


class Habits(Question[Timings]):
    kind = "habits"
    answer = Timings
    also_routed_as = "day_plan"
    instruction = (
        "Go through a person's habits. Give each one's number and its sort: a job, a liking, at "
        "will, sleep (when they get up or go to bed), or else weekly or daily if it names an hour. "
        "Only then quote its words for the time, and give its days and hours and its listed place. "
        "Guess the end if it is not said."
    )
    examples = (
        _example(
            "Cabin (home), Lab (job), Jetty",
            ("Yara has knitted since she was six", "a liking"),
            (
                "She fishes off the Jetty on Mondays and Thursdays, at a quarter past five",
                "weekly",
                '"Mondays and Thursdays, at a quarter past five"',
                "Mon, Thu 17:15-18:30",
                "Jetty",
            ),
            ("She is in the Lab all day", "a job"),
        ),
        _example(
            "Bunk (home), Galley (job), Hangar",
            ("Zeb rises at five, and turns in by nine", "sleep"),
            (
                "Each Wednesday at two he waxes his skis in the Hangar",
                "weekly",
                '"Each Wednesday at two"',
                "Wed 14:00-15:00",
                "Hangar",
            ),
        ),
        _example(
            "Hut (home), Sauna, Dome",
            (
                "At half past one Odo naps",
                "daily",
                '"At half past one"',
                "daily 13:30-14:15",
                "Hut",
            ),
            ("He often visits the Dome", "at will"),
        ),
    )
    max_tokens = 900

    statements: list[str]
    # Home comes first.
    places: list[str]
    work: str = ""

    def prompt(self) -> str:
        notes = {self.work: " (job)", self.places[0]: " (home)"}
        places = ", ".join(place + notes.get(place, "") for place in self.places)
        return "\n".join([f"Places: {places}", *numbered(self.statements)])

    def reply_limit(self) -> int:
        return min(self.max_tokens, 60 * len(self.statements))

    def choices(self) -> dict[str, list[str]]:
        return {"place": self.places}

    def cases(self) -> list[Case]:
        timed: Case = {"sort": TIMED, "place": self.places}
        untimed: Case = {"sort": UNTIMED, "said": ENDS}
        rows = (
            Rows([{"number": [number], **case} for case in (timed, untimed)])
            for number in range(1, len(self.statements) + 1)
        )
        return [{"habits": list(rows)}]

    def check(self, answer: Timings) -> Timings:
        if any(not 1 <= each.number <= len(self.statements) for each in answer.habits):
            raise Unusable(f"the numbers run from 1 to {len(self.statements)}")
        try:
            self.timed(answer)
        except ValueError:
            raise Unusable("'hours' should be like 09:00-10:30 or Sat 09:00-10:30") from None
        # The quotation was only for the model to read.
        return Timings(habits=[each.model_copy(update={"said": None}) for each in answer.habits])

    def timed(self, answer: Timings) -> dict[int, Habit]:
        """By the numbers of their statements."""
        return {
            each.number: Habit(hours=Week.read(each.hours), place=each.place)
            for each in answer.habits
            if each.hours and each.place
        }

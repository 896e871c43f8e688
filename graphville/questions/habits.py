"""When and where does the resident keep a habit? It is asked only of a small model, whose plans
otherwise mistake a time that is written in words, and keep a Friday's habit on any day."""

from typing import Annotated, Literal

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, PHRASE, QUOTE, Case, Shape
from graphville.minds.question import Question, Unusable, records
from graphville.questions.header import LONGEST_SEED
from graphville.questions.know_oneself import SHIFT
from graphville.text.words import clip
from graphville.world.hours import ALL_WEEK, Week
from graphville.world.proposals import Frozen

TIMED, UNTIMED = ["weekly", "daily"], ["a job", "a liking", "at will", "sleep"]


class Habit(Frozen):
    hours: Week
    place: str


class Timing(BaseModel):
    """Offered only a blank in place of the other sorts, a small model makes up an hour."""

    sort: Literal["weekly", "daily", "a job", "a liking", "at will", "sleep"]
    said: Annotated[str | None, Shape(f"{QUOTE} {PHRASE} {QUOTE}")] = None
    hours: Annotated[str | None, Shape(SHIFT)] = None
    place: str | None = None

    @property
    def habit(self) -> Habit | None:
        if not (self.hours and self.place):
            return None
        return Habit(hours=Week.read(self.hours), place=self.place)


def _example(places: str, statement: str, *cells: str) -> tuple[str, Timing]:
    return f"Places: {places}\n{statement}", records(Timing, cells)[0]


class Habits(Question[Timing]):
    """It has one statement, because a small model mixes up the hours of several."""

    kind = "habits"
    answer = Timing
    also_routed_as = "day_plan"
    instruction = (
        "Give the sort of a person's habit: a job, a liking, at will, sleep (when they get up or "
        "go to bed), or else weekly or daily if it names an hour. Only then quote its words for "
        "the time, and give its days and hours and its listed place. Guess the end if it is not "
        "said."
    )
    examples = (
        _example(
            "Cabin (home), Lab (job), Jetty", "Yara has knitted since she was six", "a liking"
        ),
        _example(
            "Cabin (home), Lab (job), Jetty",
            "She fishes off the Jetty on Mondays and Thursdays, at a quarter past five",
            "weekly",
            '"Mondays and Thursdays, at a quarter past five"',
            "Mon, Thu 17:15-18:30",
            "Jetty",
        ),
        _example("Cabin (home), Lab (job), Jetty", "She is in the Lab all day", "a job"),
        _example("Bunk (home), Galley (job)", "Zeb rises at five, and turns in by nine", "sleep"),
        _example(
            "Bunk (home), Galley (job), Hangar",
            "Each Wednesday at two he waxes his skis in the Hangar",
            "weekly",
            '"Each Wednesday at two"',
            "Wed 14:00-15:00",
            "Hangar",
        ),
        _example("Hut (home), Sauna, Dome", "He often visits the Dome", "at will"),
        _example(
            "Hut (home), Sauna, Dome",
            "At half past one Odo naps",
            "daily",
            '"At half past one"',
            "daily 13:30-14:15",
            "Hut",
        ),
    )
    max_tokens = 70

    statement: str
    # Home comes first.
    places: list[str]
    work: str = ""

    def prompt(self) -> str:
        notes = {self.work: " (job)", self.places[0]: " (home)"}
        places = ", ".join(place + notes.get(place, "") for place in self.places)
        return f"Places: {places}\n{clip(self.statement, LONGEST_SEED)}"

    def choices(self) -> dict[str, list[str]]:
        return {"place": self.places}

    def cases(self) -> list[Case]:
        return [{"sort": TIMED, "place": self.places}, {"sort": UNTIMED, "said": ENDS}]

    def check(self, answer: Timing) -> Timing:
        try:
            Week.read(answer.hours or ALL_WEEK)
        except ValueError:
            raise Unusable("'hours' should be like 09:00-10:30 or Sat 09:00-10:30") from None
        # The quotation was only for the model to read.
        return answer.model_copy(update={"said": None})

"""What the questions have in common whose answers make, move or end intentions."""

from datetime import date, datetime
from functools import partial
from typing import Annotated, Generic

from pydantic import BaseModel

from graphville.minds.grammar import ENDS, JSON_ONLY, PHRASE, TEXT, Rows, literal, one_of, optional
from graphville.minds.question import A, Unusable, records
from graphville.questions.informed import Informed
from graphville.text.calendar import NEAR_DAYS, NOW, when_meant
from graphville.text.times import MONTHS, WEEKDAYS, english_clock

# Given "new" to choose, a small model lists whatever has just happened.
NEW, KEEP, CHANGE, DONE, DROP = "upcoming", "keep", "move", "done", "cancel"
# These change nothing. A small model lists what it turned down, has done or always does, and
# needs a way to say so.
REFUSED, PAST, USUAL = "refused", "past", "usual"
MOST_NEW = 3

_DATE = "[1-3]? [0-9]"
_DAY = (
    f'({one_of(NEAR_DAYS)} | "next "? {one_of(WEEKDAYS)}'
    f' | {one_of(MONTHS)} " " {_DATE} | {_DATE} {one_of(["st", "nd", "rd", "th"])})'
)
_CLOCK = '("1" [0-2] | [1-9]) (":" [0-5] [0-9])? ("am" | "pm")'
_SOON = '"in " [1-9] [0-9]? (" minutes" | " hours")'
_TIME = f'({literal(NOW)} | {_SOON} | {_CLOCK}) ("-" {_CLOCK})?'
# For an instruction.
ITEMS = (
    "Each has its change (upcoming, or move, done or cancel with the letter of one that they had); "
    "what they will be doing, such as 'mending the gate'; whom they mean to meet or speak to; a "
    "listed place; the time (4pm, in 20 minutes, now, or 5pm-7pm if it lasts over an hour), as a "
    "clock time even if it was put loosely; and the day as it was said. Leave out what is open. "
    "Others see it unless it is marked secret."
)


class Change(BaseModel):
    """`change` is 'upcoming', or what becomes of a lettered intention, such as 'cancel A'. `line`
    is the number of the line that it came from."""

    change: str
    what: Annotated[str | None, TEXT] = None
    person: str | None = None
    place: str | None = None
    time: Annotated[str | None, optional(_TIME)] = None
    day: Annotated[str | None, optional(_DAY)] = None
    is_secret: Annotated[bool, JSON_ONLY] = False
    line: Annotated[int | None, JSON_ONLY] = None

    def when(self, now: datetime) -> tuple[date | None, datetime | None, datetime | None]:
        """Its day, start and end, as far as they are given."""
        return when_meant(self.day, self.time, now)


changes = partial(records, Change)


class Resolving(Informed[A], Generic[A]):
    """Its answer has a field `intentions`, of changes."""

    # Each place that may be named, with a note such as whose home it is.
    places: dict[str, str] = {}
    # Those that may be named too, but are not put before it.
    further_places: list[str] = []
    # The full name of each who may be named, by the short one.
    people: dict[str, str] = {}

    def known(self) -> list[str]:
        places = [f"{place} ({note})" if note else place for place, note in self.places.items()]
        # Shown a clock of 24 hours, a small model converts the times that it reads, and wrongly.
        header = self.header.at(english_clock(self.header.now))
        remembered = self.header.remembered(self.memories)
        return [f"Places: {', '.join(places) or 'none'}", header, *remembered]

    def choices(self) -> dict[str, list[str]]:
        held = self.header.lettered
        fates = [fate for letter in held for fate in (*self.fates(letter), f"{CHANGE} {letter}")]
        return {
            "change": [NEW, REFUSED, PAST, USUAL, *fates],
            "person": list(self.people),
            "place": list(dict.fromkeys([*self.places, *self.further_places])),
        }

    def new_rows(self) -> Rows:
        aside = {"change": [REFUSED, PAST, USUAL], "what": PHRASE, "person": ENDS}
        return Rows([{"change": [NEW]}, aside], 0, MOST_NEW)

    def held_rows(self) -> list[Rows]:
        """Each intention that it had gets a line, or a small model never touches one."""
        return [
            Rows([{"change": self.fates(letter), "what": ENDS}, {"change": [f"{CHANGE} {letter}"]}])
            for letter in self.header.lettered
        ]

    def fates(self, letter: str) -> list[str]:
        """What is still to begin cannot be done."""
        start = self.header.lettered[letter].start
        verbs = [KEEP, DROP, *[DONE] * (not start or start <= self.header.now)]
        return [f"{verb} {letter}" for verb in verbs]

    def check(self, answer: A) -> A:
        for change in dict(answer)["intentions"]:
            if change.change == NEW and not change.what:
                raise Unusable("an upcoming intention needs its activity, in 'what'")
            try:
                change.when(self.header.now)
            except ValueError:
                raise Unusable(
                    "a day should be like today, Friday, next Friday or March 13, and a clock "
                    "time like now, in 20 minutes, 4:45pm or 5pm-7pm"
                ) from None
            if self._moves_nothing(change):
                raise Unusable(f"'{change.change}' has its old place and time. Give the new ones")
        return super().check(answer)

    def _moves_nothing(self, change: Change) -> bool:
        verb, _, letter = change.change.partition(" ")
        held = self.header.lettered.get(letter) if verb == CHANGE else None
        given = change.what, change.person, change.place, change.when(self.header.now)[1]
        return bool(
            held and held.start and given == (held.what, held.person, held.place, held.start)
        )


class AfterATalk(Resolving[A], Generic[A]):
    """`others` are those who spoke."""

    others: list[str]
    lines: list[tuple[str, str]]
    # The ids of the intentions that this talk cannot finish before their time.
    fixed: list[str] = []

    def fates(self, letter: str) -> list[str]:
        """A word with someone may be had before its time. A talk cannot finish a stay at a place,
        unless that was for the sake of the talk."""
        held, done = self.header.lettered[letter], f"{DONE} {letter}"
        fates = super().fates(letter)
        if held.person in self.others:
            return fates if done in fates or held.id in self.fixed else [*fates, done]
        is_a_stay = held.start and held.place
        return [fate for fate in fates if not (is_a_stay and fate == done)]

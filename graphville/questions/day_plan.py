"""What will the resident do with the day, or with the rest of it?"""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, Field

from graphville.minds import grammar
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header, Memo
from graphville.questions.know_oneself import CLOCK, minute_in
from graphville.questions.timetable import Item
from graphville.text.calendar import clocks_in
from graphville.text.times import next_at
from graphville.text.words import unstopped
from graphville.world.proposals import Frozen
from graphville.world.tree import ALWAYS, Hours

MOST_ITEMS = 8
Kind = Literal["routine", "work", "habit", "leisure"]


class Venue(Frozen):
    """A place that the resident knows and may enter."""

    name: str
    hours: Hours = ALWAYS
    contents: str = ""


class Entry(BaseModel):
    """`time` is a start, or a span. Given only starts, a small model makes an item of every hour,
    and given the activity first, it takes its work to the wrong place."""

    time: str
    kind: Kind = "leisure"
    place: str
    activity: str


class Day(BaseModel):
    plan: list[Entry] = Field(min_length=1, max_length=24)


def day_of(*rows: tuple[str, str, str, str]) -> Day:
    entries = (dict(zip(("time", "activity", "place", "kind"), row, strict=True)) for row in rows)
    return Day.model_validate({"plan": list(entries)})


class DayPlan(Question[Day]):
    """Timed intentions are laid over the plan afterwards, so the mind cannot lose one."""

    kind = "day_plan"
    answer = Day
    instruction = (
        "Plan a person's day from now until bedtime, in a few long items that fit who they are, "
        "their hours and their habits. Each item has its hours; its kind: routine, work, habit or "
        "leisure; a listed place; and an activity of a few words. People stay at work through "
        "their working hours, unless something takes them elsewhere."
    )
    examples = (
        (
            "Ann\n1. Ann runs the Mill\n2. She fishes at the Pond after work\nIntends:\n"
            "A. finding the ledger\nMonday, May 5, 08:20.\nPlaces: Cottage (home), Mill, Pond, "
            "Barn\nWorks at Mill, 08:00-16:00\nWorking hours have begun\nPlan from 08:20 to 21:00:",
            day_of(
                ("08:20-12:30", "grinding flour", "Mill", "work"),
                ("12:30-13:00", "having lunch", "Mill", "routine"),
                ("13:00-16:00", "serving customers", "Mill", "work"),
                ("16:00-18:30", "fishing for trout", "Pond", "habit"),
                ("18:30-21:00", "having dinner and resting", "Cottage", "routine"),
            ),
        ),
        (
            "Bob\n1. Bob shoes horses with Cy\nMonday, May 5, 09:30.\nPlaces: Lodge (home), Forge, "
            "Barn, Quay\nWorks at Forge, 09:00-18:00\nWorking hours have begun\n"
            "Plan from 09:30 to 23:00:",
            day_of(
                ("09:30-13:00", "shoeing horses", "Forge", "work"),
                ("13:00-13:30", "eating a sandwich", "Forge", "routine"),
                ("13:30-18:00", "forging nails", "Forge", "work"),
                ("18:00-23:00", "cooking supper and reading", "Lodge", "leisure"),
            ),
        ),
    )
    max_tokens = 380

    header: Header
    memories: list[Memo] = []
    # Home comes first.
    venues: list[Venue]
    wakes: datetime
    bed: datetime
    # What was planned for yesterday, or has been done so far today.
    earlier: list[str] = []
    luck: int = 0

    def prompt(self) -> str:
        return "\n".join(
            [
                str(self.header),
                *self.header.remembered(self.memories),
                *([f"{self._earlier}: {', '.join(self.earlier)}"] if self.earlier else []),
                f"Places: {', '.join(map(self._described, self.venues))}",
                *self._job(),
                f"Plan from {self.header.now:%H:%M} to {self.bed:%H:%M}:",
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"place": [venue.name for venue in self.venues]}

    def grammar(self) -> str:
        kinds = grammar.one_of(["routine", "work", "habit", "leisure"])
        rest = grammar.cells(kinds, grammar.one_of(self.choices()["place"]), grammar.ACTIVITY)
        first = grammar.cells(f'"{self.header.now:%H:%M}-" {CLOCK}', rest)
        later = grammar.cells(f'{CLOCK} "-" {CLOCK}', rest)
        return f"{first} ({grammar.NEWLINE} {later}){{0,{MOST_ITEMS}}}"

    def check(self, answer: Day) -> Day:
        """What falls after bedtime is left out."""
        entries = [entry for entry in answer.plan if self._start(entry) < self.bed]
        starts = list(map(self._start, entries))
        if not entries or starts != sorted(set(starts)):
            raise Unusable("the plan's times overlap. Each item starts later than the one before")
        return Day(plan=entries)

    def items(self, day: Day) -> list[Item]:
        """From now until bedtime, with no gap."""
        starts = [self.wakes, *map(self._start, day.plan[1:])]
        spans = zip(day.plan, starts, [*starts[1:], self.bed], strict=True)
        whole = (
            Item(
                start=start, end=end, activity=unstopped(e.activity), where=e.place, purpose=e.kind
            )
            for e, start, end in spans
        )
        return [piece for item in whole for piece in item.within(self.header.now, self.bed)]

    @property
    def _earlier(self) -> str:
        return "Yesterday"

    def _described(self, venue: Venue) -> str:
        notes = ["home"] * (venue.name == self.header.home)
        notes += [str(venue.hours)] * (venue.hours != ALWAYS)
        return f"{venue.name} ({', '.join(notes)})" if notes else venue.name

    def _job(self) -> list[str]:
        work, shift = self.header.work, self.header.shift
        job = [f"Works at {work}" + (f", {shift}" if shift else "")] if work else []
        has_begun = shift and shift.cover(self.header.now, self.header.now + timedelta(minutes=1))
        return job + ["Working hours have begun"] * bool(has_begun)

    def _start(self, entry: Entry) -> datetime:
        # An item a little before the usual waking time is the same morning, not the next.
        start, *_ = *clocks_in(entry.time), entry.time
        return next_at(minute_in(start), self.wakes - timedelta(minutes=59))


class Replan(DayPlan):
    """It shares the day plan's examples, and so its place in a server's cache."""

    kind = "replan"
    also_routed_as = DayPlan.kind

    @property
    def _earlier(self) -> str:
        return "Done so far today"

"""What will the resident do with the day, or with the rest of it?"""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from graphville.minds.grammar import ACTIVITY, JSON_ONLY, TEXT, Case, Rows, Shape
from graphville.minds.question import Unusable
from graphville.questions.habits import Habit
from graphville.questions.header import Intention
from graphville.questions.informed import Informed
from graphville.questions.know_oneself import CLOCK, minute_in
from graphville.questions.timetable import Item, painted
from graphville.text.calendar import clocks_in
from graphville.text.phrases import worded
from graphville.text.times import WEEKDAYS, english_clock, next_at
from graphville.text.words import unstopped
from graphville.world.hours import ALL_WEEK, Week
from graphville.world.proposals import Frozen

MOST_ITEMS, LONGEST_GAP = 8, timedelta(minutes=30)
IDLE = "passing the time"
Kind = Literal["routine", "work", "habit", "leisure"]


class Venue(Frozen):
    """A place that the resident knows and may enter."""

    name: str
    hours: Week = ALL_WEEK
    contents: str = ""


class Entry(BaseModel):
    """`time` is a start, or a span. Given only starts, a small model makes an item of every hour,
    and unless the place comes first, it moves on every two hours."""

    place: str
    time: Annotated[str, Shape(f'{CLOCK} "-" {CLOCK}')]
    kind: Kind = "leisure"
    activity: Annotated[str, ACTIVITY]
    is_secret: Annotated[bool, JSON_ONLY] = False


class Day(BaseModel):
    """`first` says where the day begins. Without it, a small model starts every plan at home."""

    first: Annotated[str | None, TEXT] = None
    plan: list[Entry] = Field(min_length=1, max_length=24)


def day_of(*rows: tuple[str, str, str, str], first: str | None = None) -> Day:
    entries = (dict(zip(("time", "activity", "place", "kind"), row, strict=True)) for row in rows)
    return Day.model_validate({"first": first, "plan": list(entries)})


class DayPlan(Informed[Day]):
    """Timed intentions are laid over the plan afterwards, so the mind cannot lose one."""

    kind = "day_plan"
    answer = Day
    instruction = (
        "Plan a person's day from now until bedtime, to fit who they are, the day of the week and "
        "what is on their mind. First say where they are meant to be now, and until when. Then "
        "give a few long items, each with a listed place; the hours that they stay there, as in "
        "09:00-12:30; its kind; and an activity of a few words, such as weeding the garden. Anyone "
        "nearby can see an activity, so mark one that would give a secret away. Intentions with a "
        "time are put in afterwards, so leave them out."
    )
    hints = (
        "The kinds are routine, work, habit and leisure. People stay at work through their working "
        "hours, unless it is their day off or their story puts them elsewhere."
    )
    stands_alone = True
    examples = (
        (
            "Places: Cabin (home), Lab, Jetty, Hangar\nToday's work: Lab, 08:00-16:00\nYara\n"
            "1. Yara works in the Lab\n2. She fishes at a quarter past five\n3. She is showing "
            "slides on May 6\nMonday, May 5, 08:20.\nNot today: showing slides\n"
            "Today at Jetty, 17:15-18:30: She fishes at a quarter past five\n"
            "Where should Yara be at 8:20am on Monday? Plan from 08:20 to 21:00:",
            day_of(
                ("08:20-16:00", "counting plankton", "Lab", "work"),
                ("16:00-17:15", "drinking tea", "Cabin", "leisure"),
                ("17:15-18:30", "fishing through the ice", "Jetty", "habit"),
                ("18:30-21:00", "eating and resting", "Cabin", "routine"),
                first="Yara works in the Lab until 16:00, and is at the Jetty at 17:15.",
            ),
        ),
        (
            "Places: Hut (home), Hangar, Dome, Sauna\nToday's work: Hangar, 09:00-18:00\nOdo\n"
            "1. Odo mends engines\n2. He is in the Sauna from 9am to 11am\n3. He likes Quin\n"
            "Wednesday, May 7, 09:00.\n"
            "Where should Odo be at 9am on Wednesday? Plan from 09:00 to 23:00:",
            day_of(
                ("09:00-11:00", "sweating", "Sauna", "habit"),
                ("11:00-18:00", "mending engines", "Hangar", "work"),
                ("18:00-23:00", "eating and reading", "Hut", "leisure"),
                first="Odo is in the Sauna until 11:00, and then works.",
            ),
        ),
    )
    max_tokens = 380

    # Home comes first.
    venues: list[Venue]
    wakes: datetime
    bed: datetime
    # What yesterday was, or has been done so far today.
    earlier: list[str] = []
    # For the rules, which need it even where the prompt goes without.
    done: list[str] = []
    # By the statements of the story that they are from.
    habits: dict[str, Habit] = {}
    luck: int = 0

    def prompt(self) -> str:
        held = self.header.intentions
        today = [each for each in held if not self._is_for_later(each)]
        now, later = self.header.now, [each.what for each in held if each not in today]
        kept = {text: self._today(habit.hours) for text, habit in self.habits.items()}
        later += [text for text, hours in kept.items() if not hours]
        due = (
            f"Today at {self.habits[t].place}, {hours}: {t}" for t, hours in kept.items() if hours
        )
        return "\n".join(
            [
                f"Places: {', '.join(map(self._described, self.venues))}",
                *self._job(),
                str(self.header.model_copy(update={"intentions": today})),
                *self.header.remembered(self.memories),
                *self.header.secrets(self.memories),
                *([f"{self._earlier}: {', '.join(self.earlier)}"] if self.earlier else []),
                *([f"Not today: {', '.join(later)}"] if later else []),
                *due,
                f"Where should {self.header.name} be at {english_clock(now)} on "
                f"{WEEKDAYS[now.weekday()]}? Plan from {now:%H:%M} to {self.bed:%H:%M}:",
            ]
        )

    def with_a_reminder(self, prompt: str) -> str:
        over = ", and not what has happened already" * bool(self.earlier)
        return f"{prompt.removesuffix(':')}{over}:"

    def choices(self) -> dict[str, list[str]]:
        return {"place": [venue.name for venue in self.venues]}

    def cases(self) -> list[Case]:
        opening = {"time": Shape(f'"{self.header.now:%H:%M}-" {CLOCK}')}
        return [{"plan": [Rows([opening]), Rows(fewest=0, most=MOST_ITEMS)]}]

    def check(self, answer: Day) -> Day:
        """A later item is laid over the earlier ones. The plan ends when it reaches bedtime, or
        where an item follows on from one that lasts the night."""
        entries: list[Entry] = []
        end = self.wakes
        for entry in answer.plan:
            if end == self.bed or (end > self.bed and end.time() == self._start(entry).time()):
                break
            if self._start(entry) < self.bed:
                entries, end = self._laid_over(entries, entry), self._end(entry)
        starts = list(map(self._start, entries))
        if not entries or starts != sorted(set(starts)):
            raise Unusable("the plan's times overlap. Each item starts later than the one before")
        return Day(first=answer.first, plan=entries)

    def items(self, day: Day) -> list[Item]:
        """From now until bedtime. A short gap goes to the item before it, and a long one is spent
        at home."""
        starts = [self.wakes, *map(self._start, day.plan[1:])]
        whole: list[Item] = []
        for entry, start, until in zip(day.plan, starts, [*starts[1:], self.bed], strict=True):
            end = self._end(entry)
            if not max(self._start(entry), self.header.now) < end < until - LONGEST_GAP:
                end = until
            doing = unstopped(entry.activity)
            item = Item(start=start, end=end, activity=doing, where=entry.place, purpose=entry.kind)
            whole += [item.but(is_inward=entry.is_secret), self._idle(end, until)]
        items = [piece for item in whole for piece in item.within(self.header.now, self.bed)]
        for habit in self.habits.values():
            items = self._at_its_hour(items, habit)
        return items

    def _idle(self, start: datetime, end: datetime) -> Item:
        home = self.venues[0].name
        return Item(start=start, end=end, activity=worded(IDLE), where=home, purpose="leisure")

    def _at_its_hour(self, items: list[Item], habit: Habit) -> list[Item]:
        """A small model begins its plan with the first thing that it thinks of, at any hour."""
        due = habit.hours.within(self.header.now, self.bed)
        there = [item for item in items if item.where == habit.place != self.venues[0].name]
        if not (due and there) or any(item.within(*due[0]) for item in there):
            return items
        (start, end), early = due[0], there[0]
        freed = painted(items, self._idle(early.start, early.end))
        return painted(freed, early.but(start=start, end=end))

    @property
    def _earlier(self) -> str:
        return "Yesterday"

    def _is_for_later(self, intention: Intention) -> bool:
        if intention.start:
            return intention.start >= self.bed
        return bool(intention.day and intention.day > self.wakes.date())

    def _described(self, venue: Venue) -> str:
        notes = ["home"] * (venue.name == self.header.home)
        if not venue.hours.is_always:
            notes.append(self._today(venue.hours) or "closed today")
        return f"{venue.name} ({', '.join(notes)})" if notes else venue.name

    def _job(self) -> list[str]:
        work, shift = self.header.work, self.header.shift
        if work and shift and not self._today(shift):
            return [f"Today is a day off from {work}"]
        if work and shift and not shift.during(self.header.now, self.bed):
            return [f"Has finished work at {work} for today"]
        hours = f", {self._today(shift)}" if shift else ""
        return [f"Today's work: {work}{hours}"] if work else []

    def _today(self, week: Week) -> str:
        return week.during(self.wakes, self.bed)

    def _laid_over(self, entries: list[Entry], entry: Entry) -> list[Entry]:
        """An item that it only interrupts goes on afterwards."""
        start, end = self._start(entry), self._end(entry)
        if end == start:
            return [*entries, entry]
        resumed = [
            each.model_copy(update={"time": f"{end:%H:%M}-{self._end(each):%H:%M}"})
            for each in entries
            if self._start(each) < end < self._end(each) <= self.bed
        ]
        before = [each for each in entries if self._start(each) < start]
        return [*before, entry, *resumed[-1:], *(e for e in entries if self._start(e) >= end)]

    def _end(self, entry: Entry) -> datetime:
        clocks, start = clocks_in(entry.time), self._start(entry)
        return next_at(minute_in(clocks[1]), start) if len(clocks) == 2 else start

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

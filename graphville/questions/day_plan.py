"""What will the resident do today, in broad strokes?"""

import re
from collections.abc import Sequence
from datetime import datetime

from pydantic import BaseModel, Field

from graphville.language import everyday
from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.inputs import Persona, bullets
from graphville.questions.routine import Venue
from graphville.questions.timetable import Item, Purpose
from graphville.text import times
from graphville.text.words import phrase
from graphville.world.tree import ALWAYS


class Entry(BaseModel):
    time: str
    place: str
    activity: str


class Day(BaseModel):
    plan: list[Entry] = Field(min_length=3, max_length=24)


def _day(*rows: tuple[str, str, str]) -> Day:
    return Day(plan=[Entry(time=time, place=place, activity=doing) for time, place, doing in rows])


class DayPlan(Question[Day]):
    """`usual` is the day by rule. Under a grammar it fixes the times and the meals, and the model
    fills in the work and the free time; small models cannot keep a day in order by themselves."""

    kind = "day_plan"
    answer = Day
    instruction = (
        "Plan a person's day in 5 to 8 items, from waking to bedtime, with each meal once. "
        "Each item has a start time, a listed place, and a broad activity starting with -ing."
    )
    examples = (
        (
            "Ann runs the Mill. Ann loves fishing.\nUp at 06:00, in bed at 21:00.\n"
            "Places: Cottage (home), Mill (work), Pond",
            _day(
                ("06:00", "Cottage", "getting up and having breakfast"),
                ("07:00", "Mill", "working and serving the farmers"),
                ("12:00", "Mill", "having lunch"),
                ("13:00", "Pond", "fishing for trout"),
                ("18:00", "Cottage", "having dinner"),
            ),
        ),
    )
    max_tokens = 320
    temperature = 0.4

    who: Persona
    summary: str
    yesterday: list[str]
    memories: list[str]
    home: str
    work: str | None
    venues: list[Venue]
    usual: list[Item]
    # Gatherings that the resident knows of. Those it goes to are laid over the plan afterwards.
    occasions: list[str] = []

    def prompt(self) -> str:
        return self._prompt(with_hours=True)

    def for_small_model(self) -> tuple[Sequence[tuple[str, BaseModel]], str]:
        """The grammar already keeps it out of closed places."""
        return self.examples, self._prompt(with_hours=False)

    def _prompt(self, with_hours: bool) -> str:
        wakes, bed = self.usual[0].start, self.usual[-1].end
        fixed = [i for i in self.usual if i.purpose == "habit"]
        places = [
            f"{self.home} (home)",
            *(self._described(v, with_hours) for v in self._elsewhere()),
        ]
        return "\n".join(
            [
                self.summary,
                *([f"Yesterday: {', '.join(self.yesterday)}."] if self.yesterday else []),
                *bullets("Keep in mind:", self.memories),
                *(f"Usually {i.activity} at {i.where} at {i.start:%H:%M}." for i in fixed),
                f"{times.WEEKDAYS[wakes.weekday()]}, {times.say_date(wakes)}. "
                f"Up at {wakes:%H:%M}, in bed at {bed:%H:%M}.",
                f"Places: {', '.join(places)}",
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        planned = (item.where for item in self.usual)
        return {"place": list(dict.fromkeys([self.home, *(v.name for v in self.venues), *planned]))}

    def grammar(self) -> str:
        return f" {grammar.NEWLINE} ".join(map(self._line, self.usual))

    def check(self, answer: Day) -> Day:
        entries = [self._mended(entry, answer) for entry in answer.plan]
        while entries and everyday.SLEEPING.search(entries[-1].activity):
            entries.pop()
        starts = [self._start(entry) for entry in entries]
        if len(entries) < 3 or starts != sorted(set(starts)) or starts[-1] >= self.usual[-1].end:
            raise Unusable("the plan's times overlap, or fall outside the waking day")
        meals = [meal for entry in entries if (meal := everyday.meal_in(entry.activity))]
        if len(meals) != len(set(meals)):
            raise Unusable("the plan has the same meal twice")
        return Day(plan=entries)

    def rule(self, embed: Embed) -> Day:
        return _day(*((f"{item.start:%H:%M}", item.where, item.activity) for item in self.usual))

    def items(self, day: Day) -> list[Item]:
        starts = [self.usual[0].start, *map(self._start, day.plan[1:])]
        return [
            Item(start=start, end=end, activity=e.activity, where=e.place, purpose=self._purpose(e))
            for e, start, end in zip(
                day.plan, starts, [*starts[1:], self.usual[-1].end], strict=True
            )
        ]

    def _elsewhere(self) -> list[Venue]:
        return [venue for venue in self.venues if venue.name != self.home]

    def _described(self, venue: Venue, with_hours: bool) -> str:
        notes = ["work"] * (venue.name == self.work)
        notes += [str(venue.hours)] * (with_hours and venue.hours != ALWAYS)
        return f"{venue.name} ({', '.join(notes)})" if notes else venue.name

    def _line(self, item: Item) -> str:
        places = [item.where]
        if item.purpose == "leisure":
            open_then = (v.name for v in self._elsewhere() if v.hours.cover(item.start, item.end))
            places = [self.home, *open_then]
        free = item.purpose in ("work", "leisure")
        activity = grammar.doing() if free else grammar.literal(item.activity)
        return f'"{item.start:%H:%M} | " {grammar.one_of(places)} {grammar.BAR} {activity}'

    def _mended(self, entry: Entry, day: Day) -> Entry:
        """Where the model fills a working or free slot with a second meal, sleep or a gathering,
        the usual activity stands. Naming the place again in the activity is dropped."""
        usual = next((item for item in self.usual if f"{item.start:%H:%M}" == entry.time), None)
        meals = [everyday.meal_in(other.activity) for other in day.plan]
        meal = everyday.meal_in(entry.activity)
        misplaced = meals.count(meal) > 1 if meal else everyday.BEDTIME.search(entry.activity)
        is_early = any(what.split()[-1] in entry.activity for what in self.occasions)
        if (misplaced or is_early) and usual and usual.purpose in ("work", "leisure"):
            return Entry(time=entry.time, place=usual.where, activity=usual.activity)
        place = re.escape(entry.place)
        again = rf"(?i) (?:at|in) (?:the )?(?:{place}|home)$|^正?[在去回到](?:{place}|家)里?(?=..)"
        return entry.model_copy(update={"activity": phrase(re.sub(again, "", entry.activity))})

    def _start(self, entry: Entry) -> datetime:
        minute = times.read_clock(entry.time)
        if minute is None:
            raise Unusable("a time in the plan is not a time")
        # An item a little before the usual waking time is the same morning, not the next.
        wakes = self.usual[0].start
        early = (times.minute_of(wakes) - minute) % times.DAY <= 60
        return wakes if early else times.next_at(minute, wakes)

    def _purpose(self, entry: Entry) -> Purpose:
        if everyday.routine_steps(entry.activity, entry.place == self.home):
            return "routine"
        same = (i for i in self.usual if (i.activity, i.where) == (entry.activity, entry.place))
        return next((i.purpose for i in same), "work" if entry.place == self.work else "leisure")

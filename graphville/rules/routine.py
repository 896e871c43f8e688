"""An ordinary day for a resident, worked out from what is said about it."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from pydantic import BaseModel

from graphville.chance import chance, pick, pick_weighted
from graphville.minds.question import Embed
from graphville.questions.day_plan import Venue
from graphville.questions.timetable import Item, Purpose, painted
from graphville.rules import everyday, habits
from graphville.rules.habits import Habit
from graphville.rules.hours import work_week
from graphville.text.phrases import worded
from graphville.text.times import at_minute, minute_of, next_at
from graphville.text.words import any_of
from graphville.world.hours import ALWAYS, Hours, Week

HOUR = timedelta(hours=1)
WORKING_DAY = 8 * HOUR
VISITING_DAYS = 0.7
DAYTIME = Hours(5 * 60, 23 * 60)
STUDYING = any_of("student, pupil, studying, studies, 是[^，]*(?:学生|研究生), 在读, 攻读")
FREE = "relaxing"
Stretch = tuple[datetime, datetime]


class Routine(BaseModel):
    wakes: datetime
    bed: datetime
    home: str
    work: Venue | None
    venues: list[Venue]
    statements: list[str]
    habits: list[Habit]
    luck: int
    can_eat_at_home: bool = True

    def day(self, embed: Embed) -> list[Item]:
        """Each layer is painted over the last, so what must happen comes last."""
        plan = [self._item(self.wakes, self.bed, FREE, self.home, "leisure")]
        shift = self._shift()
        # A habit with a time of its own is painted over one without.
        by_firmness = sorted(self.habits, key=lambda habit: habit.start is not None)
        kept = [item for habit in by_firmness if (item := self._kept(habit, shift))]
        getting_up = min([HOUR, *(max(i.start - self.wakes, HOUR / 2) for i in shift)])
        layers = [
            *(shift or self._own_work()),
            *kept,
            *self._meals(shift, kept),
            self._item(self.wakes, self.wakes + getting_up, "getting up and having breakfast"),
            self._item(self.bed - HOUR / 2, self.bed, "winding down"),
        ]
        for item in layers:
            plan = painted(plan, item)
        return [part for item in _without_scraps(plan) for part in self._filled(item, embed)]

    def open_during(self, item: Item) -> list[Venue]:
        return [venue for venue in self.venues if venue.hours.cover(item.start, item.end)]

    def _item(
        self,
        start: datetime,
        end: datetime,
        activity: str,
        where: str = "",
        purpose: Purpose = "routine",
    ) -> Item:
        return Item(
            start=start,
            end=end,
            activity=worded(activity),
            where=where or self.home,
            purpose=purpose,
        )

    def _stretches(self, week: Week) -> list[Stretch]:
        """Those of the one day whose hours overlap the waking day most."""
        if week.is_always:
            return [(self.wakes, self.bed)]
        days = [self.wakes.date() + timedelta(days=ahead) for ahead in (-1, 0, 1)]
        spans = (
            [(at_minute(day, h.opens), at_minute(day, h.opens + h.minutes)) for h in week.on(day)]
            for day in days
        )
        options = (_shared(each, [(self.wakes, self.bed)]) for each in spans)
        return max(options, key=lambda each: sum((b - a for a, b in each), timedelta()))

    def _shift(self) -> list[Item]:
        if not self.work:
            return []
        opening, stated = self.work.hours, work_week(self.statements)
        stretches = _shared(self._stretches(opening), self._stretches(stated))
        if stretches and stated.on(stretches[0][0]) == (ALWAYS,):
            all_day = any(h.minutes == ALWAYS.minutes for h in opening.on(stretches[0][0]))
            start = max(stretches[0][0], self.wakes + (1.5 * HOUR if all_day else HOUR))
            in_charge = not all_day and any(map(everyday.IN_CHARGE.search, self.statements))
            end = self.bed if in_charge else start + WORKING_DAY + HOUR
            # The small hours of a working day are not the evening of a day off.
            stretches = _shared(stretches, [(start, end)]) if stated.on(self.wakes) else []
        activity = "studying" if STUDYING.search(self.statements[0]) else "working"
        return [self._item(*stretch, activity, self.work.name, "work") for stretch in stretches]

    def _own_work(self) -> list[Item]:
        """Someone with no workplace gives the morning to a project, if there is one."""
        projects, start = habits.projects(self.statements), self.wakes + HOUR
        if self.work or not projects:
            return []
        return [self._item(start, start + 3 * HOUR, pick(projects, self.luck), purpose="habit")]

    def _when(self, habit: Habit, shift: list[Item]) -> datetime | None:
        """A visit with no stated time falls, on most days, in hours that work leaves free."""
        if habit.start is not None:
            return next_at(habit.start, self.wakes)
        is_for_evenings = everyday.outing_at(habit.place or "") == worded("having a drink")
        starts = [
            next_at(hour * 60, self.wakes)
            for hour in ((19, 20) if is_for_evenings else (10, 14, 15))
        ]
        busy = [] if STUDYING.search(self.statements[0]) else shift
        free = [
            s for s in starts if s < self.bed and not any(i.within(s, s + 2 * HOUR) for i in busy)
        ]
        goes = free and chance(self.luck, habit.place) < VISITING_DAYS
        return pick(free, self.luck, habit.place, "when") if goes else None

    def _kept(self, habit: Habit, shift: list[Item]) -> Item | None:
        start, workplace = self._when(habit, shift), self.work and self.work.name
        is_meal = habit.activity and everyday.meal_in(habit.activity)
        if not start or is_meal or (habit.weekdays and start.weekday() not in habit.weekdays):
            return None
        # Going to work, or being at it all day, is the shift by another name.
        is_all_day = not habit.place and habit.minutes >= 8 * 60
        if shift and (is_all_day or (habit.place == workplace and not habit.activity)):
            return None
        is_day_off = workplace and not shift and not habit.weekdays
        if is_day_off and (is_all_day or habit.place == workplace):
            return None
        end, place = (
            start + timedelta(minutes=habit.minutes),
            habit.place or self._suited_to(habit.activity),
        )
        venue = next((venue for venue in self.venues if venue.name == place), None)
        if venue and not venue.hours.is_always:
            start, end = next(iter(venue.hours.within(start, min(end, self.bed))), (end, end))
        activity = habit.activity or everyday.outing_at(place) or "passing the time"
        return self._item(start, end, activity, place, "habit") if start < end else None

    def _suited_to(self, activity: str | None) -> str:
        """Where to do something that names no place: at home, unless it is done out of doors."""
        if not everyday.OUTDOORS.search(activity or ""):
            return self.home
        walk = worded("taking a walk")
        return next((v.name for v in self.venues if everyday.outing_at(v.name) == walk), self.home)

    def _meals(self, shift: list[Item], kept: list[Item]) -> Iterator[Item]:
        """At noon and six or seven, unless the resident keeps other hours."""
        early = 3 * 60 <= minute_of(self.wakes) < 11 * 60
        noon = max(next_at(12 * 60, self.wakes), self.wakes + 3 * HOUR)
        lunch = min(noon if early else self.wakes + 5 * HOUR, self.bed - 4 * HOUR)
        dinner = min(lunch + pick((6, 7), self.luck) * HOUR, self.bed - 2 * HOUR)
        for item in sorted([*shift, *kept], key=lambda item: item.end):
            if item.start < dinner + HOUR and dinner < item.end <= min(
                dinner + 2 * HOUR, self.bed - 1.5 * HOUR
            ):
                dinner = item.end
        dinner = self._stated("dinner", self.wakes + 5 * HOUR, self.bed - HOUR) or dinner
        lunch = self._stated("lunch", self.wakes + HOUR, dinner - 2 * HOUR) or min(
            lunch, dinner - 3 * HOUR
        )
        for meal, start in (("lunch", lunch), ("dinner", dinner)):
            item = self._item(start, start + HOUR, worded("having {meal}", meal=worded(meal)))
            yield item.but(where=self._table_for(item, shift))

    def _stated(self, meal: str, earliest: datetime, latest: datetime) -> datetime | None:
        usual = (h.start for h in self.habits if everyday.meal_in(h.activity or "") == meal)
        starts = (next_at(start, self.wakes) for start in usual if start is not None)
        return next((start for start in starts if earliest <= start <= latest), None)

    def _table_for(self, meal: Item, shift: list[Item]) -> str:
        open_now = [venue.name for venue in self.open_during(meal)]
        for habit in self.habits:
            usual = everyday.meal_in(habit.activity or "") == everyday.meal_in(meal.activity)
            if usual and habit.place and habit.place in (*open_now, self.home):
                return habit.place
        eateries = [name for name in open_now if everyday.EATERY.search(name)]
        at_work = [item.where for item in shift if item.start < meal.start and meal.end < item.end]
        if at_work and at_work[0] in eateries:
            return at_work[0]
        eats_out = 1 if not self.can_eat_at_home else 0.5 if at_work else 0.25
        if eateries and chance(self.luck, meal.activity) < eats_out:
            return pick(eateries, self.luck, meal.activity, "where")
        return at_work[0] if at_work else self.home

    def _filled(self, item: Item, embed: Embed) -> list[Item]:
        """Spends free time in stretches of up to three hours, at home or somewhere that appeals."""
        if item.purpose != "leisure":
            return [item]
        stretches = item.split([worded(FREE)] * -(-item.minutes // 180)).parts
        return [self._outing(stretch, embed) for stretch in stretches]

    def _outing(self, free: Item, embed: Embed) -> Item:
        workplace = self.work.name if self.work else None
        venues = [v for v in self.open_during(free) if v.name != workplace and free.minutes >= 60]
        weights = {self.home: 1.0}
        if venues:
            descriptions = embed([f"{venue.name}: {venue.contents}" for venue in venues])
            appeal = (descriptions @ embed(self.statements).T).max(axis=1)
            for venue, liking in zip(venues, appeal.tolist(), strict=True):
                for_leisure = 1.0 if _is_worth_a_visit(venue, free) else 0.03
                weights[venue.name] = for_leisure * (0.2 + round(max(liking, 0), 2))
        place = pick_weighted(weights, self.luck, free.start)
        if place == self.home:
            pastimes = [*habits.pastimes(self.statements), worded(FREE)]
            pastime = pick(pastimes, self.luck, free.start)
            where = self._suited_to(pastime)
            is_open = any(venue.name == where for venue in self.open_during(free))
            return free.but(activity=pastime, where=where if is_open else self.home)
        return free.but(activity=everyday.outing_at(place) or worded("dropping in"), where=place)


def _shared(some: list[Stretch], others: list[Stretch]) -> list[Stretch]:
    pairs = ((max(a, c), min(b, d)) for a, b in some for c, d in others)
    return [(start, end) for start, end in pairs if start < end]


def _is_worth_a_visit(venue: Venue, free: Item) -> bool:
    """Late at night only a pub is, unless a place's own hours say otherwise."""
    outing = everyday.outing_at(venue.name)
    is_late = venue.hours.is_always and not DAYTIME.cover(free.start, free.end)
    return outing == worded("having a drink") if is_late else bool(outing)


def _without_scraps(plan: list[Item]) -> list[Item]:
    """Free time too short to use lengthens what was being done at home before it."""
    tidy: list[Item] = []
    for item in plan:
        is_scrap = item.purpose == "leisure" and item.minutes <= 30
        if is_scrap and tidy and tidy[-1].where == item.where:
            tidy[-1] = tidy[-1].but(end=item.end)
        else:
            tidy.append(item)
    return tidy

"""Find time: the mind says when the resident's day has room for each feed."""

from datetime import datetime, time

from langgraph.runtime import Runtime
from pydantic import BaseModel

from graphville.nodes.context import Context
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker
from graphville.questions.look_times import LookTimes
from graphville.questions.timetable import under_way
from graphville.text.times import next_at
from graphville.world.feeds.channel import Feed


class Habit(BaseModel):
    """A resident's use of one feed."""

    # The day's looks, each with what the resident then expected to be doing.
    looks: dict[datetime, str] | None = None
    planned_at: datetime | None = None
    # What `ResidentState.learnt` stood at after its last look, and the memories of its last posts.
    learnt: int | None = None
    posted: list[str] = []


def habit_of(thinker: Thinker, feed: Feed) -> Habit:
    return Habit.model_validate_json(thinker.state.kept.get(f"feeds.{feed.name}", "{}"))


def keep_habit(thinker: Thinker, feed: Feed, habit: Habit) -> None:
    thinker.state.kept[f"feeds.{feed.name}"] = habit.model_dump_json(exclude_defaults=True)


async def find_time(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("find_time", state, runtime.context)
    for feed in thinker.context.channels.values() if thinker.can("observation") else ():
        if isinstance(feed, Feed) and _is_unsettled(thinker, habit := habit_of(thinker, feed)):
            await _choose(thinker, feed, habit)
    return thinker.update()


def _is_unsettled(thinker: Thinker, habit: Habit) -> bool:
    """It chooses with each new plan, and again if something else has taken a look's time."""
    if habit.looks is None or habit.planned_at != thinker.state.planned_at:
        return True
    return any(
        _doing(thinker, at) != doing for at, doing in habit.looks.items() if at > thinker.now
    )


async def _choose(thinker: Thinker, feed: Feed, habit: Habit) -> None:
    agenda, now = thinker.state.agenda, thinker.now
    plan = [item for item in agenda if item.end > now]
    earlier = (habit.looks or {}).items() if agenda else ()
    taken = {at: doing for at, doing in earlier if agenda[0].start <= at <= now}
    is_up = not plan or any(item.purpose != "sleep" for item in plan)
    times: list[str] = []
    if is_up and len(taken) < feed.looks:
        question = LookTimes(
            header=thinker.header(),
            feed=feed.name,
            about=feed.about,
            plan=[item.but(parts=()) for item in plan],
            most=feed.looks - len(taken),
            luck=thinker.luck(feed.name, now),
        )
        times = (await thinker.ask(question)).times
    thinker.report("looks", channel=feed.name, at=times)
    moments = (next_at(at.hour * 60 + at.minute, now) for at in map(time.fromisoformat, times))
    habit.looks = taken | {at: _doing(thinker, at) for at in moments}
    habit.planned_at = thinker.state.planned_at
    keep_habit(thinker, feed, habit)


def _doing(thinker: Thinker, at: datetime) -> str:
    return next((item.activity for item in under_way(thinker.state.agenda, at)), "")

"""When does the resident's day have room for a look at a feed?"""

from datetime import datetime, time, timedelta
from typing import Annotated

from pydantic import BaseModel

from graphville.minds.grammar import PHRASE, Case, one_of, optional
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header
from graphville.questions.timetable import Item
from graphville.text.calendar import clock_meant

MARK = timedelta(minutes=10)


class Looks(BaseModel):
    thought: Annotated[str, PHRASE]
    times: list[str] = []


class LookTimes(Question[Looks]):
    """With no `plan`, the times hold for every day."""

    kind = "look_times"
    answer = Looks
    instruction = (
        "A person has an account on a social feed. In one short sentence, say how they use it, "
        "given who they are and what their day holds. Then list the times at which they look at "
        "it, if any, like 07:30."
    )
    examples = (
        (
            "Ann\n1. Ann is always on her phone\nPlan:\n06:00 milking\n08:00 having breakfast\n"
            "09:00 shearing\n18:00 resting\n22:00 sleeping\n"
            "When does Ann look at hum? At most 3 times.",
            Looks(thought="Ann looks whenever her hands are free.", times=["08:10", "18:40"]),
        ),
        (
            "Bob\n1. Bob guards the depot at night\n"
            "When does Bob look at hum on a usual day? At most once.",
            Looks(thought="Bob passes the quiet hours with it.", times=["02:20"]),
        ),
        (
            "Di\n1. Di has sworn off screens\nPlan:\n14:00 weaving\n21:00 sleeping\n"
            "When does Di look at hum? At most 4 times.",
            Looks(thought="Di does not use it."),
        ),
    )
    max_tokens = 80

    header: Header
    feed: str
    about: str = ""
    plan: list[Item] = []
    most: int
    luck: int = 0

    def prompt(self) -> str:
        rows = [f"{max(item.start, self.header.now):%H:%M} {item.activity}" for item in self.plan]
        awake = [f"Usually awake {self.header.awake}."] * bool(self.header.awake)
        known = [str(self.header), "Plan:", *rows] if rows else [self.header.character, *awake]
        feed = f"{self.feed} ({self.about})" if self.about else self.feed
        when = "" if rows else " on a usual day"
        most = "once" if self.most == 1 else f"{self.most} times"
        return "\n".join(
            [*known, f"When does {self.header.name} look at {feed}{when}? At most {most}."]
        )

    def waking_times(self) -> list[datetime]:
        """Every ten minutes of the coming day in which the resident expects to be up."""
        now, awake = self.header.now, self.header.awake
        marks = [now + MARK * count for count in range(1, timedelta(days=1) // MARK + 1)]
        if not self.plan:
            return [at for at in marks if not awake or awake.cover(at, at + MARK)]
        up = [item for item in self.plan if item.purpose != "sleep"]
        return [at for at in marks if any(item.start <= at < item.end for item in up)]

    def cases(self) -> list[Case]:
        """A small model would give the times of a usual day, though they are past."""
        hours = sorted({f"{at:%H}" for at in self.waking_times()}) or [f"{self.header.now:%H}"]
        clock = f'{one_of(hours)} ":" [0-5] [0-9]'
        more = f' (", " {clock}){{0,{self.most - 1}}}' * (self.most > 1)
        return [{"times": optional(clock + more)}]

    def reply_limit(self) -> int:
        return self.max_tokens + 8 * self.most

    def check(self, answer: Looks) -> Looks:
        try:
            times: set[time] = {clock_meant(each) for each in answer.times}
        except ValueError:
            raise Unusable("a time should be written like 07:30") from None
        if len(times) > self.most:
            raise Unusable(f"it lists more than {self.most} times")
        return answer.model_copy(update={"times": [f"{each:%H:%M}" for each in sorted(times)]})

"""What a meeting or a poll in a scenario may hold, and the name of each time that it sits."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, Field, model_validator

from graphville.scenario.part import Part
from graphville.scenario.recurring import Timed
from graphville.scenario.selection import EVERYONE
from graphville.scenario.values import Address, ClockOrTime, Name, Target, Text, listed, moment_of
from graphville.world.clock import stamp

USUAL_NOTICE = timedelta(hours=2)


def _differing(choices: list[str]) -> list[str]:
    if len({choice.casefold() for choice in choices}) < len(choices):
        raise ValueError("has the same choice twice.")
    return choices


def _someone(asked: str | list[str]) -> str | list[str]:
    if not asked:
        raise ValueError("names nobody. List who is asked, or write `everyone`.")
    return asked


Choices = Annotated[
    list[Name], Field(min_length=2, max_length=100), listed(",\uff0c"), AfterValidator(_differing)
]
Asked = Annotated[Target, AfterValidator(_someone)]


class Vote(Part):
    question: Text | None = Field(None, description="The meeting's matter if left out.")
    choices: Choices = ["yes", "no"]
    secret: bool = Field(False, description="Whether voters learn only the count.")

    @model_validator(mode="before")
    @classmethod
    def _from_one_word(cls, data: Any) -> Any:
        if isinstance(data, str) and data.lower() not in ("open", "secret"):
            raise ValueError("should be open, secret, or keys like {choices: [mend, rebuild]}.")
        return {"secret": data.lower() == "secret"} if isinstance(data, str) else data


class Meeting(Timed):
    place: Address = ""
    asked: Asked = Field(description="A list of residents in speaking order, or `everyone`.")
    matter: Text
    asked_at: ClockOrTime | None = Field(None, description="Two hours before if left out.")
    rounds: int = Field(2, ge=0, le=100, description="A round takes a tick, and gives all a turn.")
    private: bool = Field(False, description="Whether it cannot be overheard.")
    vote: Vote | None = None

    @model_validator(mode="after")
    def _has_a_place(self) -> "Meeting":
        if not self.place and (self.rounds or not self.vote):
            raise ValueError("needs a `place`. A vote with no meeting goes under `polls`.")
        return self

    @property
    def notice(self) -> timedelta:
        """How long before it, or each of its occurrences, the invitation comes."""
        if not self.asked_at:
            return USUAL_NOTICE
        return self.at - moment_of(self.asked_at, self.at - timedelta(hours=23, minutes=59))


class Poll(Timed):
    """A secret vote with no meeting. A run keeps it as a meeting with no place and no rounds."""

    question: Text
    choices: Choices = ["yes", "no"]
    asked: Asked = Field(EVERYONE, description="A list of residents, or `everyone`.")
    asked_at: ClockOrTime | None = Field(
        None, description="When it is announced, or two hours before."
    )

    def as_a_meeting(self, start: datetime) -> Meeting:
        keys = self.model_dump(exclude={"question", "choices"})
        vote = Vote(choices=self.choices, secret=True)
        return Meeting(**keys, matter=self.question, rounds=0, vote=vote).counted_from(start)


def sittings(
    meetings: Mapping[str, Meeting], since: datetime, last: datetime
) -> Iterator[tuple[str, Meeting]]:
    """Those that begin in a stretch of time. One that recurs has its time in its name, which is
    then like no name in a scenario, as it has a colon."""
    for name, meeting in meetings.items():
        for each in meeting.occurrences(since, last):
            asked = {"asked_at": stamp(each.at - meeting.notice)}
            yield (
                f"{name} {stamp(each.at)}" if meeting.every else name,
                each.model_copy(update=asked),
            )


def sitting_named(meetings: Mapping[str, Meeting], name: str) -> Meeting:
    if name in meetings:
        return meetings[name]
    at = datetime.fromisoformat(" ".join(name.split()[-2:]))
    return dict(sittings(meetings, at, at))[name]

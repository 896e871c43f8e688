"""The header that opens a resident's questions, and the other inputs that they share."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta
from string import ascii_uppercase
from typing import Literal

from graphville.minds.question import Unusable
from graphville.text.times import WEEKDAYS, english_clock, english_date
from graphville.text.words import clip
from graphville.world.hours import Hours, Week
from graphville.world.proposals import Frozen
from graphville.world.things import amounts

LONGEST_MEMORY, LONGEST_SEED, LONGEST_LINE = 300, 1000, 700
# Liking and trust run from minus this to this.
CLOSEST = 5


class Persona(Frozen):
    """`short` is what the town calls the resident; `role` is the first thing said about it."""

    name: str
    short: str
    role: str = ""
    age: int | None = None
    traits: str = ""

    def __str__(self) -> str:
        return f"{self.short} ({clip(self.traits, 80)})" if self.traits else self.short


class Memo(Frozen):
    """A memory as a question has it. `shared_with` are those with whom it has come up."""

    text: str
    kind: str = "seed"
    importance: int = 3
    made: datetime | None = None
    speaker: str | None = None
    people: tuple[str, ...] = ()
    shared_with: tuple[str, ...] = ()
    is_whisper: bool = False
    is_secret: bool = False
    # Whether it is on the resident's mind.
    is_notable: bool = False
    # Whether it tells how an intention ended.
    is_over: bool = False
    # What has been heard since, if it corrects a fact of the resident's story.
    since: str = ""

    @property
    def was_told(self) -> bool:
        return self.kind in ("note", "dialogue")

    def shown(self, today: date, with_hour: bool = True) -> str:
        """With when it was, as its 'tonight' may be long over."""
        marks = [when(self.made, today, with_hour)] if self.made else []
        if self.made and self.kind == "seed" and not self.is_whisper:
            # Its story did not happen at the start. That is only when it was written.
            marks = [f"as of {_day(self.made.date(), today)}"] * (self.made.date() < today)
        marks += [f"from {self.speaker}"] if self.speaker and self.kind == "note" else []
        marks += ["inner voice"] * self.is_whisper + ["that is over now"] * self.is_over
        marks += [f"since then: {self.since}"] * bool(self.since)
        text = clip(self.text, LONGEST_SEED if self.kind == "seed" else LONGEST_MEMORY)
        return text + (f" ({', '.join(marks)})" if marks else "")


class Intention(Frozen):
    """Something that a resident means to do: a party, a promise, an errand or a question to ask.

    `memory` records it as it now stands, and `because` are the memories that it came from.
    """

    id: str
    what: str
    person: str | None = None
    place: str | None = None
    day: date | None = None
    start: datetime | None = None
    end: datetime | None = None
    status: Literal["open", "done", "dropped"] = "open"
    memory: str
    because: tuple[str, ...] = ()

    def shown(self, today: date) -> str:
        near = {today: "today", today + timedelta(days=1): "tomorrow"}
        day = near.get(self.day, _dated(self.day)) if self.day else None
        clock = english_clock(self.start) if self.start else None
        details = filter(None, [self.person and f"with {self.person}", self.place, day, clock])
        return ", ".join([self.what, *details])


class Standing(Frozen):
    """How a resident stands with someone. `settled` is what came of their latest talks."""

    name: str
    short: str
    kinds: tuple[str, ...] = ()
    liking: float = 0
    trust: float = 0
    feeling: str = ""
    talks: int = 0
    last_talk: datetime | None = None
    settled: tuple[Memo, ...] = ()

    def shown(self, today: date, with_hour: bool = True) -> str:
        levels = {"liking": round(self.liking), "trust": round(self.trust)}
        lasting = [*self.kinds, *(f"{name} {n}/{CLOSEST}" for name, n in levels.items() if n)]
        notes = [", ".join(lasting), self.feeling]
        if self.last_talk:
            notes.append(f"last talked {when(self.last_talk, today, with_hour)}")
        return f"{self.short}: {'; '.join(filter(None, notes))}" if any(notes) else ""


class Header(Frozen):
    """What changes least comes first, so that a server can cache it. A `summary` stands in for
    an `about` that is too long to show whole."""

    who: Persona
    about: list[Memo] = []
    summary: str = ""
    is_brief: bool = False
    home: str = ""
    work: str | None = None
    awake: Hours | None = None
    shift: Week | None = None
    has: dict[str, int] = {}
    intentions: list[Intention] = []
    # By their ids.
    secret_intentions: list[str] = []
    present: list[Standing] = []
    now: datetime
    place: str = ""
    doing: str = ""
    # Whether the hour of a talk is shown. A small model takes it for the hour of what was told.
    times_talks: bool = True

    @property
    def name(self) -> str:
        return self.who.short

    @property
    def facts(self) -> list[Memo]:
        """What it shows of `about`, under the first numbers."""
        return [] if self.summary or self.is_brief else self.about

    @property
    def lettered(self) -> dict[str, Intention]:
        return dict(zip(ascii_uppercase, self.intentions, strict=False))

    def without_story(self) -> "Header":
        return self.model_copy(update={"is_brief": True, "summary": "", "intentions": []})

    def remembered(self, memories: Sequence[Memo]) -> list[str]:
        """Further memories, numbered on from the facts."""
        today = self.now.date()
        shown = [memo.shown(today, self.times_talks or not memo.was_told) for memo in memories]
        return [f"{self.name} remembers:", *numbered(shown, len(self.facts) + 1)] if shown else []

    def settled(self) -> list[str]:
        """Without this, a resident has the same talk with the same person at every sight."""
        return [
            f"Already settled with {each.short}: {memo.shown(self.now.date(), self.times_talks)}"
            for each in self.present
            for memo in each.settled
        ]

    def secrets(self, memories: Sequence[Memo] = ()) -> list[str]:
        """For a question whose answer others will see."""
        hidden = [str(n) for n, memo in enumerate([*self.facts, *memories], 1) if memo.is_secret]
        hidden += [key for key, each in self.lettered.items() if each.id in self.secret_intentions]
        return [f"{self.name} keeps secret: {', '.join(hidden)}"] if hidden else []

    def spoken(self, line: str) -> str:
        """The bare speech. A small model with nothing left to say may read out the header."""
        line = line.removeprefix(f"{self.name}:").strip(' "“”')
        if not line:
            raise Unusable("the line is empty")
        if any(line.startswith(f"{key}. {each.what}") for key, each in self.lettered.items()):
            raise Unusable("that is an item of the list, not speech. Say it aloud, or end the talk")
        return line

    @property
    def character(self) -> str:
        who = self.who
        sketch = ", ".join(str(part) for part in (who.age, clip(who.traits, 160)) if part)
        facts = [
            memo.text + f" (since then: {memo.since})" * bool(memo.since) for memo in self.facts
        ]
        story = [self.summary] if self.summary else numbered(facts)
        written = min((memo.made for memo in self.about if memo.made), default=self.now).date()
        age = [f"As of {_day(written, self.now.date())}:"] * (written < self.now.date())
        heading = f"{who.name} ({sketch})" if sketch else who.name
        return "\n".join([heading, *age * bool(story), *story])

    def __str__(self) -> str:
        return self.at(f"{self.now:%H:%M}")

    def at(self, time: str) -> str:
        """The header, with the time of day in these words."""
        today = self.now.date()
        means = [f"{letter}. {each.shown(today)}" for letter, each in self.lettered.items()]
        where = "" if self.doing.endswith(self.place) else f"at {self.place}"
        # The name of a house need not say whose it is.
        own = "(home)" * bool(self.place and self.place == self.home)
        state = " ".join(filter(None, [self.doing, where, own]))
        return "\n".join(
            [
                self.character,
                *([f"Has: {amounts(self.has)}"] if self.has else []),
                *(["Intends:", *means] if means else []),
                *filter(None, (each.shown(today, self.times_talks) for each in self.present)),
                f"{_dated(today)}, {time}." + (f" {self.name} is {state}." if state else ""),
            ]
        )


def citations(numbers: Sequence[int], last: int) -> list[int]:
    """Some models cite nothing as 0."""
    if any(not 0 <= number <= last for number in numbers):
        raise Unusable("it cites a memory that does not exist")
    return list(filter(None, numbers))


def bullets(heading: str, texts: Sequence[str]) -> list[str]:
    return [heading, *(f"- {clip(text, LONGEST_MEMORY)}" for text in texts)] if texts else []


def numbered(texts: Sequence[str], first: int = 1) -> list[str]:
    return [f"{number}. {clip(text, 2 * LONGEST_SEED)}" for number, text in enumerate(texts, first)]


def transcript(lines: Sequence[tuple[str, str]]) -> list[str]:
    return [f"{speaker}: {clip(text, LONGEST_LINE)}" for speaker, text in lines]


def up_to_a_reply(lines: Sequence[tuple[str, str]], cue: str) -> list[str]:
    """The line to answer stands apart, or a small model says its own again."""
    last = [f'{speaker} says: "{clip(text, LONGEST_LINE)}"' for speaker, text in lines[-1:]]
    return [*transcript(lines[:-1]), *last, cue] if lines else []


def talk_first(matter: str, lines: Sequence[tuple[str, str]]) -> list[str]:
    """A group's talk comes before the header, so that a server reads it once for them all."""
    talk = [*[f"Meeting about: {matter}"] * bool(matter), *transcript(lines)]
    return [*talk, ""] if talk else []


def when(moment: datetime, today: date, with_hour: bool = True) -> str:
    """Counted from now. The hour is of no use for what is long ago."""
    day = _day(moment.date(), today)
    if not with_hour:
        return f"earlier {day}" if moment.date() == today else day
    return f"{day} {english_clock(moment)}" if (today - moment.date()).days < 2 else day


def _day(day: date, today: date) -> str:
    ago = (today - day).days
    if ago < 2:
        return {0: "today", 1: "yesterday"}.get(ago, _dated(day))
    year = f", {day.year}" * (day.year != today.year)
    return f"{_dated(day)}{year}" + f", {ago} days ago" * (ago < 100)


def _dated(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()]}, {english_date(day)}"

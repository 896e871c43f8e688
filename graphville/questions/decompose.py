"""What smaller things make up an activity? Asked of a broad item, then of each of its hours."""

from collections.abc import Sequence

from pydantic import BaseModel, Field

from graphville.chance import chance, pick
from graphville.language import everyday
from graphville.language.gatherings import HELPING, PREPARING
from graphville.language.uses import seated, use_of
from graphville.minds import grammar
from graphville.minds.question import Embed, Question, Unusable
from graphville.questions.affinity import affinities
from graphville.questions.inputs import Persona
from graphville.questions.routine import FREE, STUDYING
from graphville.questions.timetable import Purpose
from graphville.text.phrases import reads_as, worded
from graphville.text.words import phrase

RELATED = 0.45
_SETTING_UP = ("tidying the room", "setting things out", "making the last arrangements")
_MINGLING = ("greeting people", "talking with people")


class Parts(BaseModel):
    parts: list[str] = Field(min_length=1, max_length=24)


class Decompose(Question[Parts]):
    kind = "decompose"
    answer = Parts
    instruction = "Break an activity into parts, in order: a few words each, starting with -ing."
    examples = (
        (
            "Ann is a miller.\n3 parts of running the mill:",
            Parts(parts=["weighing the grain", "grinding wheat", "selling flour to customers"]),
        ),
        (
            "Bob is a history student.\n2 parts of writing an essay:",
            Parts(parts=["outlining the argument", "drafting the opening"]),
        ),
    )
    max_tokens = 160
    temperature = 0.3

    who: Persona
    activity: str
    purpose: Purpose
    place: str = ""
    at_home: bool = True
    # The objects at hand, those of the main room first, and how many of them it has.
    objects: list[str] = []
    nearby: int = 0
    minutes: int
    count: int
    luck: int = 0

    def closed(self) -> bool:
        return self.purpose in ("routine", "gathering")

    def prompt(self) -> str:
        things = f": {', '.join(self.objects[:6])}" if self.objects else ""
        task = f"{self.count} parts of {self.activity} ({self.minutes} minutes):"
        return f"{self.who.role}.\nAt {'home' if self.at_home else self.place}{things}\n{task}"

    def for_small_model(self) -> tuple[Sequence[tuple[str, BaseModel]], str]:
        """Shown the objects, it uses each in turn, and heats water on the piano."""
        return self.examples, f"{self.who.role}.\n{self.count} parts of {self.activity}:"

    def grammar(self) -> str:
        return grammar.lines(grammar.doing(), self.count, self.count)

    def check(self, answer: Parts) -> Parts:
        meal = everyday.meal_in(self.activity)
        parts = [phrase(part) for part in answer.parts[: self.count]]
        fitting = [
            part
            for part in parts
            if everyday.meal_in(part) in (None, meal) and not everyday.SLEEPING.search(part)
        ]
        if not fitting:
            raise Unusable("no part belongs to the activity")
        # The day's plan has settled meals and sleep, so a part cannot add one.
        return Parts(parts=[part if part in fitting else self.activity for part in parts])

    def rule(self, embed: Embed) -> Parts:
        if steps := everyday.routine_steps(self.activity, self.at_home):
            return Parts(parts=steps)
        options = self._options(embed)
        turn = 0 if self.purpose == "gathering" else pick(range(len(options)), self.luck)
        parts = [options[(turn + i) % len(options)] for i in range(self.count)]
        if (
            self.minutes <= 90
            and self.purpose != "gathering"
            and self.activity != worded("working")
        ):
            # Within an hour, the activity itself takes up every other step.
            parts[::2] = [self.activity] * len(parts[::2])
        return Parts(parts=parts)

    def _options(self, embed: Embed) -> list[str]:
        if self.purpose == "gathering":
            is_early = any(reads_as(part, self.activity) for part in (PREPARING, HELPING))
            return list(map(worded, _SETTING_UP if is_early else _MINGLING))
        if self.purpose == "work" and not STUDYING.search(self.who.role):
            # Whole hours go to the main room's first objects; the rest get a look now and then.
            rest = self.objects[min(3, self.nearby) :] if self.minutes <= 90 else []
            things = self.objects[: min(3, self.nearby)]
            things += [thing for thing in rest if chance(self.luck, thing) < 0.3]
            return [use_of(thing).at_work for thing in things] or [self.activity]
        uses = [use for thing in self.objects if (use := use_of(thing).at_leisure)]
        if self.activity in (worded(FREE), worded("passing the time")) or not uses:
            return uses or [self.activity]
        fits = affinities(self.activity, uses, embed)
        related = [use for use, fit in zip(uses, fits, strict=True) if fit >= RELATED]
        seats = (seated(self.activity, use) for use in uses[: self.nearby])
        options = list(filter(None, seats)) or [self.activity]
        return [*options, *related, *[worded("taking a short break")] * (self.minutes <= 90)]

"""Does the resident now give, use, take, buy or offer something, or accept an offer?"""

from typing import Any

from pydantic import BaseModel, Field

from graphville.minds.grammar import ENDS, MOST_NUMBERS_SPELT_OUT, Case, Shape
from graphville.minds.question import Question, Unusable
from graphville.questions.header import Header
from graphville.questions.informed import Informed
from graphville.world.proposals import Frozen

NOTHING = "do nothing"


class Option(Frozen):
    """Something that is really possible. One with a `most` takes a count."""

    action: str
    item: str | None = None
    person: str | None = None
    least: int = 1
    most: int = 0
    # What it comes to, where its name does not say.
    about: str = ""

    def __str__(self) -> str:
        if self.person and not self.item:
            return f"{self.action} {self.person}'s offer"
        if self.action == "use":
            # With a bare "use", a small model uses up what it meant to hand over.
            return f"use {self.item} for oneself"
        if self.action == "split":
            # After a bare "split", a small model gives the count of its own share.
            return f"offer {self.person} a share of {self.item}"
        verb = "trade" if self.action == "offer" else self.action.replace("_", " ")
        person = self.person and f"{'to' if verb == 'give' else 'with'} {self.person}"
        return " ".join(filter(None, [verb, self.item, person]))


class Dealing(BaseModel):
    thought: str
    choice: str
    count: int | None = None
    wants: str | None = None
    wants_count: int | None = Field(None, ge=1)


class Deal(Informed[Dealing]):
    kind = "deal"
    answer = Dealing
    instruction = (
        "Say what a person does with things right now. Words alone move nothing. In one short "
        "sentence, say what they need, have agreed to, or would rather keep, and how many. Then "
        "choose. To use is for their own need, not another's. To give is to get nothing back. To "
        "trade is to sell or swap: add the item and the count that they want back. With an item, "
        "give the count."
    )
    examples = (
        (
            'Ann\nHas: 2 rope\nNew: Bob said to Ann: "Could you spare a rope?"\n'
            'New: Ann said to Bob: "Of course."\n'
            "Choices: use rope for oneself, give rope to Bob, trade rope with Bob, do nothing",
            Dealing(
                thought="Bob needs a rope, so Ann gives him one.",
                choice="give rope to Bob",
                count=1,
            ),
        ),
        (
            'Cy\n1. Cy is saving for a boat\nHas: 9 coin\nNew: Di said to Cy: "Lend me a coin?"\n'
            'New: Cy said to Di: "Sorry, no."\n'
            "To do nothing: keep 9 coin\n"
            "Choices: use coin for oneself, give coin to Di, trade coin with Di, do nothing",
            Dealing(thought="Cy said no, so he keeps the coins.", choice=NOTHING),
        ),
        (
            "Bob\n1. Bob is cold and needs a blanket\nHas: 3 blanket\nNew: Ann gave Bob 3 blanket\n"
            "Choices: use blanket for oneself, give blanket to Ann, trade blanket with Ann, "
            "do nothing",
            Dealing(
                thought="Bob is cold, so he uses one himself.",
                choice="use blanket for oneself",
                count=1,
            ),
        ),
        (
            'Di\nHas: 12 egg\nNew: Cy said to Di: "Two coins for six eggs?"\n'
            'New: Di said to Cy: "Done."\n'
            "Choices: use egg for oneself, give egg to Cy, trade egg with Cy, do nothing",
            Dealing(
                thought="Di agreed to sell six eggs for two coins.",
                choice="trade egg with Cy",
                count=6,
                wants="coin",
                wants_count=2,
            ),
        ),
        (
            "Eve\n1. Eve has two stoves, and each burns three logs a night\nHere: 40 log\n"
            "New: Eve saw 40 log at Shed\nChoices: take log, do nothing",
            Dealing(thought="Eve needs 6 of the logs for tonight.", choice="take log", count=6),
        ),
        (
            "Cy\n1. Cy caught 9 of the crabs, and Bob caught the others\nHere: 16 crab\n"
            "New: Cy saw 16 crab at Pier\n"
            "To offer Bob a share of crab: say how many Bob gets, and keep the rest\n"
            "Choices: offer Bob a share of crab, do nothing",
            Dealing(
                thought="Cy keeps 9 of the 16, so Bob gets 7.",
                choice="offer Bob a share of crab",
                count=7,
            ),
        ),
        (
            "Ann\n1. Ann ploughs with her horse\nHas: 1 horse\n"
            "New: Di offered Ann 1 hat for 1 horse\nTo accept Di's offer: lose 1 horse, get 1 hat\n"
            "Choices: accept Di's offer, refuse Di's offer",
            Dealing(thought="Ann values her horse above a hat.", choice="refuse Di's offer"),
        ),
    )
    max_tokens = 90

    noticed: list[str]
    # The stock within reach, in words.
    here: list[str] = []
    options: list[Option]
    # The items that may be asked for in return.
    wanted: list[str] = []

    def prompt(self) -> str:
        return "\n".join(
            [
                *self.known(),
                *([f"Here: {', '.join(self.here)}"] if self.here else []),
                *(f"New: {text}" for text in self.noticed),
                *(f"To {option}: {option.about}" for option in self.options if option.about),
                f"Choices: {', '.join(map(str, self.options))}",
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        return {"choice": list(map(str, self.options)), "wants": self.wanted}

    def chosen(self, answer: Dealing) -> Option:
        return next(option for option in self.options if str(option) == answer.choice)

    def cases(self) -> list[Case]:
        return [{"choice": [str(option)], **self._counts(option)} for option in self.options]

    def check(self, answer: Dealing) -> Dealing:
        option = self.chosen(answer)
        if not option.most:
            return Dealing(thought=answer.thought, choice=answer.choice)
        count = (
            option.most if answer.count is None and option.most == option.least else answer.count
        )
        if count is None or not option.least <= count <= option.most:
            raise Unusable(f"the count should be from {option.least} to {option.most}")
        if option.action == "offer" and answer.wants:
            return answer.model_copy(
                update={"count": count, "wants_count": answer.wants_count or 1}
            )
        return Dealing(thought=answer.thought, choice=answer.choice, count=count)

    def _counts(self, option: Option) -> Case:
        if not option.most:
            return {"count": ENDS}
        is_few = option.most < MOST_NUMBERS_SPELT_OUT
        count = range(option.most, option.least - 1, -1) if is_few else Shape("[0-9]{1,9}")
        if option.action == "offer" and (wanted := [w for w in self.wanted if w != option.item]):
            return {"count": count, "wants": wanted, "wants_count": Shape("[1-9] [0-9]{0,8}")}
        return {"count": count, "wants": [None], "wants_count": [None]}


class Details(Question[Any]):
    """The arguments of a plug-in's action that the resident has chosen."""

    kind = "details"
    instruction = "A person has decided to do something. Give its details, true to their character."
    max_tokens = 120

    header: Header
    noticed: list[str]
    thought: str
    option: Option
    arguments: type[BaseModel] = Field(exclude=True)

    @property
    def answer(self) -> type[BaseModel]:  # type: ignore[override]
        return self.arguments

    def prompt(self) -> str:
        fields = self.arguments.model_fields.items()
        return "\n".join(
            [
                str(self.header),
                *(f"New: {text}" for text in self.noticed),
                f"{self.header.name} thinks: {self.thought}",
                f"{self.header.name} will {self.option}. {self.option.about}",
                *(f"{name}: {field.description}" for name, field in fields if field.description),
            ]
        )

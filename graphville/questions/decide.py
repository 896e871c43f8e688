"""Something is new to the resident. Does it carry on, talk to someone, or do something else?

It is one question with one answer. People and events each have examples of their own, because a
small model that is shown both leans to one choice.
"""

from typing import Annotated

from pydantic import BaseModel, Field

from graphville.minds.grammar import ENDS, PHRASE, TEXT, Case, Shape
from graphville.minds.question import Unusable
from graphville.questions.informed import Informed
from graphville.world.proposals import Rejection

CARRY_ON, DO, TALK_TO = "carry on", "do something", "talk to "
LONGEST_DETOUR = 12 * 60
_MINUTES = Shape('("1" [0-9] [05] | [1-9] [05] | "5")')
# Without this, a small model reads its intention out, and carries on.
_HOW_SOON = "Is that for now, or for later?"


class Decision(BaseModel):
    thought: str
    choice: str
    activity: Annotated[str | None, TEXT] = None
    place: str | None = None
    minutes: Annotated[int | None, _MINUTES] = Field(None, ge=1, le=LONGEST_DETOUR)
    object_becomes: str | None = None


class Decide(Informed[Decision]):
    kind = "decide"
    answer = Decision
    max_tokens = 110

    # What is new, in words.
    noticed: list[str]
    # Who can be talked to, and where the resident can go.
    people: list[str] = []
    places: list[str]
    luck: int = 0

    def prompt(self) -> str:
        return "\n".join(
            [
                *self.known(),
                f"Places: {', '.join(self.places)}",
                *self._reminders(),
                *self._news(),
                f"Choices: {', '.join(self.choices()['choice'])}",
            ]
        )

    def choices(self) -> dict[str, list[str]]:
        talks = [TALK_TO + person for person in self.people]
        return {"choice": [*talks, DO, CARRY_ON], "place": self.places}

    def cases(self) -> list[Case]:
        plain = [choice for choice in self.choices()["choice"] if choice != DO]
        return [{"choice": plain, "activity": ENDS}, {"choice": [DO], "place": self.places}]

    def check(self, answer: Decision) -> Decision:
        if answer.choice == DO and not (answer.activity and answer.place and answer.minutes):
            raise Unusable(f"to {DO}, give the activity, the place and the minutes")
        return answer

    def _reminders(self) -> list[str]:
        return []

    def _news(self) -> list[str]:
        return [f"New: {text}" for text in self.noticed]


class DecideOnPeople(Decide):
    also_routed_as = "approach"
    instruction = (
        "A person sees others nearby. In one short sentence, say what they want from them or have "
        "to tell them, if anything. Then choose. They talk when they have something to ask or "
        "tell, or feel like company. They carry on if not. Seldom, they do something else: then "
        "give the activity, a listed place and the minutes."
    )
    examples = (
        (
            "Ann\n1. Ann needs a ladder, and Bob has one\nNew: Bob is sawing\n"
            "Choices: talk to Bob, do something, carry on",
            Decision(thought="Ann wants to borrow Bob's ladder.", choice="talk to Bob"),
        ),
        (
            "Cy\n1. Cy is a vet\nDi: a friend; last talked 2pm\nNew: Di is reading\n"
            "Choices: talk to Di, do something, carry on",
            Decision(thought="Cy has nothing new to tell Di.", choice=CARRY_ON),
        ),
        (
            "Eve\n1. Eve owes Bob an apology\nNew: Cy is sweeping\n"
            "Choices: talk to Cy, do something, carry on",
            Decision(thought="Eve's business is with Bob, not with Cy.", choice=CARRY_ON),
        ),
    )

    def _reminders(self) -> list[str]:
        return self.header.already_told()


class DecideOnEvent(Decide):
    """The event is an object's new `state`, the kernel's `rejection`, or a new intention."""

    also_routed_as = "react"
    instruction = (
        "Something happens to a person. In one short sentence, say what they make of it. Then "
        "choose. If they do something, give the activity, a listed place, the minutes and, if "
        "they deal with an object, the state that the object becomes."
    )
    examples = (
        (
            "Ann\nPlaces: Mill, Cottage\nNew: The tap at Mill is leaking\n"
            "Choices: do something, carry on",
            Decision(
                thought="That needs fixing at once.",
                choice=DO,
                activity="tightening the tap",
                place="Mill",
                minutes=10,
                object_becomes="fixed",
            ),
        ),
        (
            "Bob\nPlaces: Forge\nNew: The lamp at Forge is lit\nChoices: do something, carry on",
            Decision(thought="That is no trouble.", choice=CARRY_ON),
        ),
        (
            "Cy\nPlaces: Farm, Pond\nNew: Shop is closed\nChoices: do something, carry on",
            Decision(
                thought="No use waiting.", choice=DO, activity="fishing", place="Pond", minutes=60
            ),
        ),
        (
            "Di\n1. The vet shuts soon, and the cat is worse\nPlaces: Farm\n"
            f"New: Di intends: seeing the vet\n{_HOW_SOON}\nChoices: do something, carry on",
            Decision(
                thought="The cat is worse, so it is for now.",
                choice=DO,
                activity="seeing the vet",
                place="Farm",
                minutes=30,
            ),
        ),
        (
            "Eve\n1. One of these days her axe could do with an edge\nPlaces: Forge\n"
            f"New: Eve intends: having her axe ground\n{_HOW_SOON}\n"
            "Choices: do something, carry on",
            Decision(thought="Any day will do, so it is for later.", choice=CARRY_ON),
        ),
    )

    thing: str = ""
    state: str = ""
    rejection: Rejection | None = None
    planned: str = ""
    # For how long a refused place stays closed, or else was to be stayed in.
    minutes_lost: int = 0
    is_intention: bool = False

    def _news(self) -> list[str]:
        return [*super()._news(), *[_HOW_SOON] * self.is_intention]

    def cases(self) -> list[Case]:
        """Allowed a blank, a small model puts a fire out and leaves the object burning."""
        return [
            {**case, "object_becomes": PHRASE if self.thing else None} for case in super().cases()
        ]

"""Something is new to the resident. Does it carry on, talk to someone, or do something else?

It is one question with one answer. People and events each have examples of their own, because a
small model that is shown both leans to one choice.
"""

from datetime import datetime
from typing import Annotated

from pydantic import BaseModel, Field

from graphville.minds.grammar import ENDS, PHRASE, TEXT, Case, Shape
from graphville.minds.question import Unusable
from graphville.questions.header import LONGEST_MEMORY
from graphville.questions.importance import NOTABLE
from graphville.questions.informed import Informed
from graphville.text.words import clip
from graphville.world.proposals import Rejection

CARRY_ON, DO, TALK_TO = "carry on", "do something", "talk to "
LONGEST_DETOUR = 12 * 60
# After so many talks with someone, a resident is no longer reminded of its own news.
CHANCES_TO_TELL = 2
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
    stands_alone = True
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
                *self.header.secrets(self.memories),
                *self._news(),
                *self.header.settled(),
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

    def _news(self) -> list[str]:
        return [f"New: {text}" for text in self.noticed]


class DecideOnPeople(Decide):
    also_routed_as = "approach"
    instruction = (
        "A person sees others nearby. In one short sentence, say what they want from them or have "
        "to tell them that is not settled already, if anything. Then choose. To do something else "
        "than planned, give the activity as an onlooker sees it, a listed place and the minutes."
    )
    hints = (
        "They talk when they have something new to ask or tell, or feel like company. They carry "
        "on if not, and seldom do something else."
    )
    examples = (
        (
            "Yara\n1. Yara needs a second pair of hands for her survey\nNew: Zeb is reading\n"
            "Choices: talk to Zeb, do something, carry on",
            Decision(thought="Yara wants Zeb's help with her survey.", choice="talk to Zeb"),
        ),
        (
            "Yara\n1. Yara needs a second pair of hands for her survey\nZeb: friend; last talked "
            "today 2pm\nNew: Zeb is reading\nAlready settled with Zeb: Yara asked Zeb to help with "
            "the survey, and he agreed. (today 2pm)\nChoices: talk to Zeb, do something, carry on",
            Decision(thought="Zeb has already agreed, and nothing is new.", choice=CARRY_ON),
        ),
        (
            "Vesna\n1. Vesna must ask Zeb about his cough\nNew: Quin is sweeping\n"
            "Choices: talk to Quin, do something, carry on",
            Decision(thought="Vesna's business is with Zeb, not with Quin.", choice=CARRY_ON),
        ),
    )

    def with_a_reminder(self, prompt: str) -> str:
        # Otherwise it says only that the resident is busy, and nobody ever talks.
        others = " or ".join(self.people)
        asked = f"Has {self.header.name} anything new to ask or tell {others}?"
        return "\n".join([prompt, *self._untold(), asked])

    def _untold(self) -> list[str]:
        """The chief thing that one of them has not heard: news of its own, or what it has learnt
        since they last talked. A small model takes all that it remembers to be known to all."""
        present = self.header.present
        own = [
            (memo, other)
            for memo in self.header.facts
            for other in present
            if memo.is_notable and not memo.since and other.talks < CHANCES_TO_TELL
        ]
        heard = [
            (memo, other)
            for memo in self.memories
            for other in present
            if memo.kind == "note" and memo.importance >= NOTABLE and other.name not in memo.people
            if memo.made and memo.made > (other.last_talk or datetime.min)
        ]
        untold = [
            (memo, other)
            for memo, other in [*own, *heard]
            if not memo.is_secret and other.name not in (*memo.shared_with, memo.speaker)
        ]
        if not untold:
            return []
        memo, other = max(untold, key=lambda pair: max(pair[0].importance, NOTABLE))
        name, text = self.header.name, clip(memo.text, LONGEST_MEMORY)
        return [f"{name} has not yet told {other.short} this: {text}"]


class DecideOnEvent(Decide):
    """The event is an object's new `state`, the kernel's `rejection`, or a new intention."""

    also_routed_as = "react"
    instruction = (
        "Something happens to a person. In one short sentence, say what they make of it. Then "
        "choose. If they do something, give the activity as an onlooker sees it, a listed place, "
        "the minutes and, if they deal with an object, the state that the object becomes."
    )
    examples = (
        (
            "Yara\nPlaces: Lab, Cabin\nNew: The tap at Lab is leaking\n"
            "Choices: do something, carry on",
            Decision(
                thought="That needs fixing at once.",
                choice=DO,
                activity="tightening the tap",
                place="Lab",
                minutes=10,
                object_becomes="fixed",
            ),
        ),
        (
            "Zeb\nPlaces: Galley\nNew: The lamp at Galley is lit\nChoices: do something, carry on",
            Decision(thought="That is no trouble.", choice=CARRY_ON),
        ),
        (
            "Quin\nPlaces: Cabin, Dome\nNew: Hangar is closed\nChoices: do something, carry on",
            Decision(
                thought="No use waiting.", choice=DO, activity="reading", place="Dome", minutes=60
            ),
        ),
        (
            "Odo\n1. The last plane leaves soon, with the mail\nPlaces: Hangar\n"
            f"New: Odo intends: posting his letter\n{_HOW_SOON}\nChoices: do something, carry on",
            Decision(
                thought="The plane leaves soon, so it is for now.",
                choice=DO,
                activity="posting his letter",
                place="Hangar",
                minutes=30,
            ),
        ),
        (
            "Vesna\n1. One of these days her skis could do with wax\nPlaces: Hangar\n"
            f"New: Vesna intends: waxing her skis\n{_HOW_SOON}\n"
            "Choices: do something, carry on",
            Decision(thought="Any day will do, so it is for later.", choice=CARRY_ON),
        ),
    )

    # What the people nearby are doing, which may be to see to it.
    around: list[str] = []
    thing: str = ""
    state: str = ""
    rejection: Rejection | None = None
    planned: str = ""
    # For how long a refused place stays closed, or else was to be stayed in.
    minutes_lost: int = 0
    is_intention: bool = False

    def _news(self) -> list[str]:
        return [*self.around, *super()._news(), *[_HOW_SOON] * self.is_intention]

    def cases(self) -> list[Case]:
        """Allowed a blank, a small model puts a fire out and leaves the object burning."""
        state = PHRASE if self.thing else None
        leaves, acts = ({**case, "object_becomes": state} for case in super().cases())
        if not self.is_intention:
            return [leaves, acts]
        # It may also find that a thing is for later, and then set off at once.
        later, now = (Shape(f'[^ \\n|"-] [^\\n|.]* " for {w}."') for w in ("later", "now"))
        return [{**leaves, "thought": later}, {**acts, "thought": now}]

"""Did a talk really call a plan off? It is asked only of a small model, which after any bad news
cancels plans that nobody spoke of."""

from typing import Final, Literal

from pydantic import BaseModel

from graphville.minds.question import Question
from graphville.questions.header import transcript

UNMENTIONED: Final = "no, it is not mentioned"
OFF: Final = "yes, it is off"
Said = Literal["no, it is not mentioned", "yes, it is off"]
ONLY_THE_SPEAKER: Final = "only the speaker"
Who = Literal["only the speaker", "everyone"]
_WHO = "Who will miss it?"


class Bearing(BaseModel):
    """Allowed a thought first, a small model finds a reason to cancel any plan."""

    said: Said


def _prompt(plan: str, lines: list[tuple[str, str]]) -> str:
    """With the plan above the talk, it takes any refusal for the end of that plan."""
    return "\n".join([*transcript(lines), f'Does anyone here say that "{plan}" is off?'])


def _example(plan: str, line: str, reply: str, said: Said) -> tuple[str, Bearing]:
    return _prompt(plan, [("Yara", line), ("Odo", reply)]), Bearing(said=said)


class CalledOff(Question[Bearing]):
    kind = "called_off"
    also_routed_as = "intend"
    answer = Bearing
    instruction = (
        "Say whether anyone in a talk calls a plan off, or the plan is not mentioned. Most talks "
        "are about something else."
    )
    examples = (
        _example(
            "stargazing, Friday, 8pm",
            "The freezer has failed!",
            "What a disaster. I can't cope.",
            UNMENTIONED,
        ),
        _example("film night, today, 9pm", "The projector has died, so don't come.", "Pity.", OFF),
        _example(
            "choir practice, with Zeb, tomorrow, 6pm",
            "Can you help me with the stores at three?",
            "Sorry, I can't make it. Let's find another time.",
            UNMENTIONED,
        ),
        _example("skiing, with Yara, tomorrow, 10am", "Count me out tomorrow.", "All right.", OFF),
        _example(
            "table tennis, with Yara, today, 5pm",
            "May I borrow your gloves?",
            "No, you may not.",
            UNMENTIONED,
        ),
        _example(
            "learning Norwegian",
            "I'll have to cancel our walk, I have other plans.",
            "That's a shame.",
            UNMENTIONED,
        ),
    )

    plan: str
    lines: list[tuple[str, str]]

    def prompt(self) -> str:
        return _prompt(self.plan, self.lines)


class Excuse(BaseModel):
    who: Who


def _excuse(line: str, who: Who) -> tuple[str, Excuse]:
    return f"Yara: {line}\n{_WHO}", Excuse(who=who)


class WhoStaysAway(Question[Excuse]):
    """A small model takes one guest's refusal for the end of the occasion. `lines` are the
    others'."""

    kind = "called_off"
    also_routed_as = "intend"
    answer = Excuse
    instruction = (
        "Say who will miss something: only the speaker, who declines, or everyone, as it cannot "
        "take place."
    )
    examples = (
        _excuse("I'm on duty then, so I'll have to miss it.", ONLY_THE_SPEAKER),
        _excuse("The projector has died, so don't come.", "everyone"),
        _excuse("They have locked the Dome.", "everyone"),
        _excuse("Not my sort of thing, thanks.", ONLY_THE_SPEAKER),
        _excuse("Thanks, but I can't make it. Let's find another time.", ONLY_THE_SPEAKER),
    )

    lines: list[tuple[str, str]]

    def prompt(self) -> str:
        return "\n".join([*transcript(self.lines), _WHO])

"""What residents ask of the kernel, and what the kernel says happened."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Act(Frozen):
    """Go to `address` and do `step`, a part of the broader `activity`."""

    resident: str
    activity: str
    step: str
    emoji: str
    address: str
    until: datetime
    asleep: bool = False
    welcomes_guests: bool = False
    # Whom it comes to see, who lets it in if they are at home and up.
    calls_on: str | None = None
    object_state: str | None = None
    leaves_object: str | None = None
    because: tuple[str, ...] = ()
    # The id of the intention that it carries out.
    intention: str | None = None
    # Whether `activity` is a purpose, which others cannot see.
    is_inward: bool = False


class Talk(Frozen):
    resident: str
    partner: str
    insistent: bool = False
    # Nobody joins or overhears a private talk.
    private: bool = False


Proposal = Act | Talk


def circles(talks: Iterable[Talk]) -> list[list[Talk]]:
    """The conversations that talks make: one whose partner is in an earlier talk joins it."""
    found: list[list[Talk]] = []
    circle_of: dict[str, list[Talk]] = {}
    for talk in talks:
        if talk.partner not in circle_of:
            found.append(circle_of.setdefault(talk.partner, []))
        circle_of[talk.resident] = circle_of[talk.partner]
        circle_of[talk.resident].append(talk)
    return found


class Rejection(Frozen):
    rule: str
    reason: str
    address: str | None = None


class Event(Frozen):
    """One line of the run's history."""

    kind: Literal[
        "act", "walk", "rejection", "object", "plan", "reflection", "conversation", "utterance",
        "intervention", "state", "intention", "decision",
        "meeting", "vote", "message", "deal", "forgetting", "looks", "exposure", "reaction",
        "tie", "review",
    ]  # fmt: skip
    resident: str | None = None
    data: dict[str, Any]

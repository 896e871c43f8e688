"""What residents ask of the kernel, and what the kernel says happened."""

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
    object_state: str | None = None
    leaves_object: str | None = None
    because: tuple[str, ...] = ()
    # The id of the intention that it carries out.
    intention: str | None = None


class Talk(Frozen):
    resident: str
    partner: str
    insistent: bool = False


Proposal = Act | Talk


class Rejection(Frozen):
    rule: str
    reason: str
    address: str | None = None


class Event(Frozen):
    """One line of the run's history."""

    kind: Literal[
        "act", "walk", "rejection", "object", "plan", "reflection", "conversation", "utterance",
        "intervention", "state", "intention", "decision",
    ]  # fmt: skip
    resident: str | None = None
    data: dict[str, Any]

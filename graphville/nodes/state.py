"""What flows through a resident's graph. All of it can be checkpointed."""

import operator
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, Self, TypedDict

from pydantic import BaseModel, Field

from graphville.language.gatherings import Gathering
from graphville.memory.records import Memory, Utterance
from graphville.questions.speak import Heard
from graphville.questions.timetable import Item
from graphville.world.proposals import Act, Event, Frozen, Rejection, Talk
from graphville.world.senses import Percept

Role = Literal["host", "helper", "guest", "declined"]


class News(Frozen):
    """Something worth telling. `known_to` are those it has been told to, or heard from."""

    memory: str
    statement: str
    worth: int
    learnt: datetime
    first_hand: bool
    known_to: tuple[str, ...] = ()
    gathering: Gathering | None = None
    role: Role | None = None
    promise: str | None = None
    # The end of the last day whose plan made time for the promise.
    planned_until: datetime | None = None


class FollowUp(Frozen):
    """What to ask on meeting again, unless that is after `until`."""

    question: str
    memory: str
    until: datetime


class Tie(Frozen):
    """How a resident stands with another, and what they last spoke of."""

    closeness: int = 0
    talks: int = 0
    last_talk: datetime | None = None
    follow_up: FollowUp | None = None


class ResidentState(BaseModel):
    """What a resident carries from tick to tick besides its memories. It holds their ids only."""

    known: list[str]
    seen: dict[str, str] = {}
    agenda: list[Item] = []
    breakdowns: dict[str, list[str]] = {}
    news: list[News] = []
    ties: dict[str, Tie] = {}
    unreflected: int = 0
    # By plug-in: its typed states as JSON, and its words on the resident's manner.
    kept: dict[str, str] = {}
    manners: dict[str, str] = {}

    def draft(self) -> Self:
        """A copy that a node may change. The items within are frozen, so it need not go deeper."""
        fields = {name: value.copy() for name, value in self if isinstance(value, list | dict)}
        return self.model_copy(update=fields)


class Dialogue(Frozen):
    """A conversation so far, as one of its two residents has it."""

    id: str
    partner: str
    lines: list[Utterance]
    turns_left: int
    # What a resident under the user's control is made to say.
    dictated: Utterance | None = None

    def next_line(
        self, speaker: str, text: str, evidence: Sequence[str], parting: bool = False
    ) -> Utterance:
        return Utterance(
            id=f"{self.id}.{len(self.lines)}",
            conversation=self.id,
            speaker=speaker,
            listener=self.partner,
            text=text,
            evidence=tuple(dict.fromkeys(evidence)),
            parting=parting,
        )


class Noticed(Frozen):
    percept: Percept
    memory: str
    recalled: list[str] = []


class Hearing(Frozen):
    """What a resident made of the last thing said to it."""

    heard: Heard = "nothing"
    invitation: str | None = None
    recalled: list[str] = []


class Effects(BaseModel):
    """All that a step asks for. Nodes change nothing themselves."""

    # Pydantic would deep-copy a plain default, and every node makes one of these.
    memories: list[Memory] = Field(default_factory=list)
    accessed: list[str] = Field(default_factory=list)
    acts: list[Act] = Field(default_factory=list)
    talks: list[Talk] = Field(default_factory=list)
    said: list[Utterance] = Field(default_factory=list)
    events: list[Event] = Field(default_factory=list)

    def __add__(self, later: "Effects") -> "Effects":
        joined = {name: getattr(self, name) + getattr(later, name) for name in Effects.model_fields}
        return Effects.model_construct(**joined)


class Visit(Frozen):
    """One node's part in a step: the memories that it read and wrote, and for each question that
    it asked, the kind, the prompt's last line and the answer as JSON."""

    node: str
    read: list[str] = []
    wrote: list[str] = []
    asked: list[tuple[str, str, str]] = []


class Step(TypedDict, total=False):
    me: ResidentState
    percepts: list[Percept]
    dialogue: Dialogue | None
    # Written by one node for a later one.
    noticed: list[Noticed]
    hearing: Hearing
    change: Item | Rejection | None
    approaching: str | None
    effects: Annotated[Effects, operator.add]
    visits: Annotated[list[Visit], operator.add]

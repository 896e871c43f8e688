"""What flows through a resident's graph. All of it can be checkpointed."""

import operator
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from graphville.memory.records import Memory, Utterance
from graphville.questions.decompose import Part
from graphville.questions.header import Intention
from graphville.questions.timetable import Item
from graphville.world.post import Delivery
from graphville.world.proposals import Act, Event, Frozen, Rejection, Talk
from graphville.world.senses import Percept
from graphville.world.things import Deed
from graphville.world.tree import Hours


class Tie(Frozen):
    """How a resident stands with another, and when it last thought of talking to them."""

    feeling: str = ""
    talks: int = 0
    last_talk: datetime | None = None
    considered: datetime | None = None
    # What `ResidentState.learnt` stood at then.
    learnt: int = 0
    last_message: datetime | None = None


class Opening(Frozen):
    """A talk that the resident has decided on, and tries for until `until`."""

    person: str
    purpose: str
    until: datetime


class Weighed(Frozen):
    """How many memories a resident had, and where it was, when it could last have dealt in things,
    with the choices that it has made since there were fresh grounds."""

    memories: int = 0
    area: str = ""
    done: tuple[str, ...] = ()


class ResidentState(BaseModel):
    """What a resident carries from tick to tick besides its memories. It holds their ids only."""

    known: list[str]
    seen: dict[str, str] = {}
    # What it has made of its own story. `awake` is None until it has read it.
    awake: Hours | None = None
    shift: Hours | None = None
    summary: str = ""
    ties: dict[str, Tie] = {}

    agenda: list[Item] = []
    planned_at: datetime | None = None
    usual_steps: dict[str, list[Part]] = {}
    # The open ones; then, by their memories, those that are in the plan and those it has come to.
    intentions: list[Intention] = []
    scheduled: list[str] = []
    arrived: list[str] = []
    # The memory of a new intention with a place and no time, until it has decided whether to go.
    undecided: str | None = None
    # Those that it has thought of sending a message about.
    written_about: list[str] = []

    secrets: list[str] = []
    # The secrets that it keeps from the conversation under way.
    withheld: list[str] = []
    # Its latest important memories, with whom each memory has come up, and those no longer true.
    notable: list[str] = []
    shared: dict[str, list[str]] = {}
    outdated: list[str] = []
    # The facts of its story stay, each with the note that last corrected it.
    corrections: dict[str, str] = {}
    # Those that an intervention removed.
    forgotten: list[str] = []
    # When it last forgot what it was doing.
    at_a_loss: datetime | None = None
    # Counts what it has learnt, so that it can tell whether there is anything new to say.
    learnt: int = 0
    opening: Opening | None = None
    # It thinks in the next tick even if nothing else calls for it.
    stirred: bool = False
    # The last refusal that it thought about, and when.
    refused: tuple[str, datetime] | None = None
    unreflected: int = 0
    weighed: Weighed = Weighed()
    # By plug-in: its typed states as JSON, and its words on the resident's manner.
    kept: dict[str, str] = {}
    manners: dict[str, str] = {}

    def draft(self) -> Self:
        """A copy that a node may change. The items within are frozen, so it need not go deeper."""
        fields = {name: value.copy() for name, value in self if isinstance(value, list | dict)}
        return self.model_copy(update=fields)


class Ballot(Frozen):
    question: str
    choices: list[str]
    secret: bool


class Group(Frozen):
    """Who else is in a talk of more than two, or in a meeting."""

    others: list[str]
    # Whom the speaker may call on. With `is_for_partner`, it speaks to the dialogue's partner.
    addressable: list[str] = []
    is_for_partner: bool = False
    # How many lines were said while the resident was not there.
    missed: int = 0
    # A meeting's name and matter and, when it is time to vote, its ballot.
    meeting: str = ""
    matter: str = ""
    ballot: Ballot | None = None


class Listening(Frozen):
    """What a resident takes in without a thought: others' lines, or a vote's outcome and its id."""

    lines: list[Utterance] = []
    outcome: tuple[str, str] | None = None


class Dialogue(Frozen):
    """A conversation so far, as one resident has it. In a `group`, `partner` is the one whom it
    is to speak to, or else the last to speak."""

    id: str
    partner: str
    lines: list[Utterance]
    turns_left: int
    # The last line, unless the resident said it or has heard it already.
    heard: Utterance | None = None
    # What a resident under the user's control is made to say.
    dictated: Utterance | None = None
    group: Group | None = None
    private: bool = False
    # After a pause, the resident thinks again about which secrets to keep.
    is_resumed: bool = False

    @property
    def others(self) -> list[str]:
        return self.group.others if self.group else [self.partner]

    @property
    def is_over(self) -> bool:
        return not self.turns_left

    def next_line(
        self, speaker: str, text: str, evidence: Sequence[str], parting: bool = False
    ) -> Utterance:
        """Once one of two has lowered their voice, the rest of their talk is private too."""
        group = self.group
        return Utterance(
            id=f"{self.id}.{len(self.lines) + (group.missed if group else 0)}",
            conversation=self.id,
            speaker=speaker,
            listener=self.partner,
            text=text,
            evidence=tuple(dict.fromkeys(evidence)),
            parting=parting,
            audience=tuple(group.others) if group else (),
            to_all=bool(group and not group.is_for_partner),
            private=self.private or (not group and any(line.private for line in self.lines)),
        )


class Noticed(Frozen):
    percept: Percept
    memory: str
    recalled: list[str] = []


class Hearing(Frozen):
    """What the last thing said brings to a resident's mind."""

    recalled: list[str] = []


class Effects(BaseModel):
    """All that a step asks for. Nodes change nothing themselves."""

    # Pydantic would deep-copy a plain default, and every node makes one of these.
    memories: list[Memory] = Field(default_factory=list)
    accessed: list[str] = Field(default_factory=list)
    acts: list[Act] = Field(default_factory=list)
    talks: list[Talk] = Field(default_factory=list)
    deeds: list[Deed] = Field(default_factory=list)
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
    deliveries: list[Delivery]
    dialogue: Dialogue | None
    listening: Listening
    # Written by one node for a later one.
    noticed: list[Noticed]
    dealt: list[str]
    hearing: Hearing
    change: Item | Rejection | None
    approaching: str | None
    effects: Annotated[Effects, operator.add]
    visits: Annotated[list[Visit], operator.add]

"""What flows through a resident's graph. All of it can be checkpointed."""

import operator
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, Field
from typing_extensions import TypedDict

from graphville.memory.records import Memory, Utterance
from graphville.questions.decompose import Part
from graphville.questions.habits import Habit
from graphville.questions.header import Intention
from graphville.questions.timetable import Item
from graphville.text.words import clip
from graphville.world.channels.channel import Delivery
from graphville.world.hours import Hours, Week
from graphville.world.proposals import Act, Event, Frozen, Rejection, Talk
from graphville.world.senses import Percept
from graphville.world.things import Deed


class Tie(Frozen):
    """How a resident stands with another, and when it last thought of talking to them."""

    kind: str = ""
    liking: float = 0
    trust: float = 0
    feeling: str = ""
    talks: int = 0
    last_talk: datetime | None = None
    # The memories of what their latest talks settled.
    settled: tuple[str, ...] = ()
    considered: datetime | None = None
    # What `ResidentState.learnt` stood at then.
    learnt: int = 0
    # How often in a row it has then carried on.
    passed_over: int = 0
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
    shift: Week | None = None
    # By the statements of its story that they are from.
    habits: dict[str, Habit] = {}
    summary: str = ""
    ties: dict[str, Tie] = {}

    agenda: list[Item] = []
    planned_at: datetime | None = None
    # The activities that it has really been at since it planned the day.
    did: list[str] = []
    usual_steps: dict[str, list[Part]] = {}
    # The end of the last plan whose day it has reviewed, and the memory of that day.
    reviewed: datetime | None = None
    yesterday: str | None = None
    # The open ones. Then, by their memories, those that are in the plan, and those to whose place
    # it has come, with whom it saw there.
    intentions: list[Intention] = []
    scheduled: list[str] = []
    met: dict[str, list[str]] = {}
    # The memory of a new intention with a place and no time, until it has decided whether to go.
    undecided: str | None = None
    # Those that it has thought of sending a message about.
    written_about: list[str] = []

    secrets: list[str] = []
    # The secrets that it keeps from the conversation under way, those that it has weighed in it,
    # and what it says instead. Those that it is `telling` go into its next line.
    withheld: list[str] = []
    covered: list[str] = []
    cover: str = ""
    telling: list[str] = []
    # By conversation, the secrets that it spoke freely of there.
    confided: dict[str, list[str]] = {}
    # Its latest important memories, with whom each memory has come up, and those no longer true.
    notable: list[str] = []
    shared: dict[str, list[str]] = {}
    outdated: list[str] = []
    # A fact stays, with the memory that last corrected it, until a night's review retells it.
    corrections: dict[str, str] = {}
    # By object, its memory of the state in which an event last left it.
    sightings: dict[str, str] = {}
    # By the statements of its story, the notes that stand in their place.
    retold: dict[str, str] = {}
    # Those that an intervention removed.
    forgotten: list[str] = []
    # When it last forgot what it was doing.
    at_a_loss: datetime | None = None
    # Counts what it has learnt, so that it can tell whether there is anything new to say.
    learnt: int = 0
    opening: Opening | None = None
    # Whether it has just let someone in sight think of talking first.
    has_waited: bool = False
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

    @property
    def in_brief(self) -> str:
        return clip(self.question, 100)


class Listening(Frozen):
    """What a resident takes in without a thought: others' lines, or a vote's outcome and its id."""

    lines: list[Utterance] = []
    outcome: tuple[str, str] | None = None


class Dialogue(Frozen):
    """A conversation so far, as one resident has it. Its `partner` is the one whom it `comes_up`
    to, or else the last of the `others` to speak. It has no `turns_left` when it is leaving."""

    id: str
    others: list[str]
    partner: str
    lines: list[Utterance]
    # Those of the lines that it has yet to take in, and how many were said while it was not there.
    heard: list[Utterance] = []
    missed: int = 0
    turns_left: int = 0
    # In this tick. After a pause, the resident thinks again about which secrets to keep.
    is_first_turn: bool = True
    comes_up: bool = False
    # Those who would get to answer.
    addressable: list[str] = []
    # What a resident under the user's control is made to say.
    dictated: Utterance | None = None
    private: bool = False
    meeting: str = ""
    matter: str = ""
    ballot: Ballot | None = None

    @property
    def is_pair(self) -> bool:
        return len(self.others) == 1 and not self.meeting

    def next_line(
        self,
        speaker: str,
        text: str,
        evidence: Sequence[str],
        to: str | None = None,
        parting: bool = False,
        private: bool = False,
    ) -> Utterance:
        """Once one of two has lowered their voice, the rest of their talk is private too."""
        was_private = self.is_pair and any(line.private for line in self.lines)
        return Utterance(
            id=f"{self.id}.{len(self.lines) + self.missed}",
            conversation=self.id,
            speaker=speaker,
            listener=to or self.partner,
            text=text,
            evidence=tuple(dict.fromkeys(evidence)),
            parting=parting,
            audience=() if self.is_pair else tuple(self.others),
            to_all=not (to or self.is_pair or self.comes_up),
            private=private or self.private or was_private,
        )


class Noticed(Frozen):
    percept: Percept
    memory: str
    recalled: list[str] = []


class Told(Frozen):
    """The memories of a delivery or, with none, of a whisper."""

    memories: list[str]
    delivery: Delivery | None = None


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
    in_talk: bool = False


class Step(TypedDict, total=False):
    me: ResidentState
    percepts: list[Percept]
    deliveries: list[Delivery]
    dialogue: Dialogue
    listening: Listening
    # Written by one node for a later one.
    noticed: list[Noticed]
    dealt: list[str]
    told: list[Told]
    recalled: list[str]
    change: Item | Rejection | None
    approaching: str | None
    effects: Annotated[Effects, operator.add]
    visits: Annotated[list[Visit], operator.add]

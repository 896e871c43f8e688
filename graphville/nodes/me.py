"""A resident, as a plug-in's node or edge has it. This is public API."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, TypeVar

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from graphville.chance import chance
from graphville.faults import did_you_mean
from graphville.memory.records import Memory
from graphville.minds.question import A, Question
from graphville.nodes import decomposing, reading, scheduling
from graphville.nodes.acting import carry_on
from graphville.nodes.context import Identity
from graphville.nodes.state import Step
from graphville.nodes.talk.speak import say
from graphville.nodes.thinker import Thinker
from graphville.questions.custom import check_question
from graphville.questions.header import Intention
from graphville.questions.timetable import Item, under_way
from graphville.text.words import one_line
from graphville.world.actions import ACTIONS
from graphville.world.channels import CHANNELS
from graphville.world.proposals import Talk
from graphville.world.things import Deed
from graphville.world.tree import place_of

S = TypeVar("S", bound=BaseModel)


@dataclass(frozen=True)
class Profile:
    """What the scenario says of a resident. `home` and `work` are places."""

    name: str
    age: int | None
    traits: str
    about: tuple[str, ...]
    home: str
    work: str | None


def profile_of(identity: Identity) -> Profile:
    who, work = identity.persona, identity.work and place_of(identity.work)
    about = tuple(identity.statements)
    return Profile(who.name, who.age, who.traits, about, place_of(identity.home), work)


class Me:
    """All that it changes takes effect when the node returns; an edge can change nothing."""

    def __init__(self, plugin: str, thinker: Thinker, step: Step) -> None:
        self._plugin, self._thinker, self._step = plugin, thinker, step
        self._states: dict[str, BaseModel] = {}
        context, dialogue = thinker.context, step.get("dialogue")
        lines = thinker.lines(dialogue) if dialogue else []
        self.name: str = thinker.name
        self.profile: Profile = profile_of(context.identity)
        self.now: datetime = thinker.now
        self.address: str = context.area
        self.doing: str = context.body.act.activity
        self.asleep: bool = context.body.asleep
        self.sees: list[str] = [p.text for p in step.get("percepts", ()) if p.subject]
        self.nearby: list[str] = [p.subject for p in step.get("percepts", ()) if p.kind == "person"]
        self.talking_to: str | None = dialogue.partner if dialogue else None
        self.heard: str | None = lines[-1][1] if lines else None

    @property
    def new_memories(self) -> list[Memory]:
        """Those made so far in this step."""
        return self._thinker.unstored()

    @property
    def places(self) -> list[str]:
        """Those that the resident knows and may enter."""
        known = self._thinker.known
        return [place for place in known.places() if known.is_open_to(self.name, place)]

    @property
    def plan(self) -> list[Item]:
        """What is left of today's plan, the item under way first."""
        return [item for item in self._thinker.state.agenda if item.end > self.now]

    @property
    def intentions(self) -> list[Intention]:
        """The open ones."""
        return list(self._thinker.state.intentions)

    @property
    def has(self) -> dict[str, int]:
        return dict(self._thinker.context.body.has)

    @property
    def manner(self) -> str:
        """A few words, such as 'feeling low', that follow the resident's traits in its prompts."""
        return self._thinker.state.manners.get(self._plugin, "")

    @manner.setter
    def manner(self, words: str) -> None:
        self._thinker.state.manners[self._plugin] = one_line(words)

    def state(self, model: type[S]) -> S:
        """The plug-in's own state for this resident. Change it in place, and it is kept."""
        key = f"{self._plugin}.{model.__name__}"
        if key not in self._states:
            self._states[key] = model.model_validate_json(self._thinker.state.kept.get(key, "{}"))
        state = self._states[key]
        assert isinstance(state, model)
        return state

    def chance(self, *keys: object) -> float:
        """From 0 to 1, and fixed by the seed, the resident, the time and the keys."""
        return chance(self._thinker.luck(self._plugin, self.now, *keys))

    def recall(self, query: str, top: int = 5) -> list[Memory]:
        return self._thinker.recall(query, top / self._thinker.settings.retrieval.top)

    def latest(self, count: int = 5) -> list[Memory]:
        return self._thinker.latest(count) if count > 0 else []

    async def ask(self, question: Question[A]) -> A:
        check_question(type(question))
        return await self._thinker.ask(question)

    async def remember(
        self, text: str, because: Sequence[Memory] = (), importance: int | None = None
    ) -> Memory:
        """A reflection on the memories given or, with none, an observation."""
        me, text, evidence = self._thinker, one_line(text), self._own(because)
        if evidence:
            return await me.remember(
                text, "reflection", "insight", "memories", evidence, importance=importance
            )
        return await me.remember(text, "observation", "doing", "observation", importance=importance)

    async def do(
        self,
        activity: str,
        at: str | None = None,
        minutes: int = 30,
        asleep: bool = False,
        because: Sequence[Memory] = (),
    ) -> None:
        """Puts an activity into the plan from now, and proposes it. `at` is home unless given."""
        me = self._thinker
        where = at or (me.context.identity.home if asleep else me.home)
        if where not in me.commons.tree:
            hint = did_you_mean(where, me.commons.tree.graph)
            raise ValueError(f"there is no address '{where}'.{hint}")
        if minutes < 1:
            raise ValueError("`minutes` must be at least 1")
        item = Item(
            start=self.now,
            end=self.now + timedelta(minutes=minutes),
            activity=one_line(activity),
            where=where,
            purpose="sleep" if asleep else "leisure",
            because=tuple(self._own(because)),
        )
        if not under_way(me.state.agenda, self.now):
            me.state.agenda = [item]
        scheduling.splice(me, await decomposing.as_one_step(me, item))
        current = under_way(me.state.agenda, self.now)
        await carry_on(me, current[0], current[-1])

    def attempt(self, action: str, /, because: Sequence[Memory] = (), **arguments: Any) -> None:
        """Proposes an action on things, such as `give` or a plug-in's own."""
        if action not in (known := [*ACTIONS, *self._thinker.context.actions]):
            raise ValueError(f"there is no action '{action}'. The actions are: {', '.join(known)}.")
        plain, evidence = to_jsonable_python(arguments), tuple(self._own(because))
        deed = Deed(resident=self.name, action=action, arguments=plain, because=evidence)
        self._thinker.effects.deeds.append(deed)

    def talk_to(self, name: str) -> None:
        """Proposes a conversation with someone in `nearby`."""
        self._thinker.effects.talks.append(Talk(resident=self.name, partner=name))

    async def say(self, text: str, because: Sequence[Memory] = ()) -> None:
        """Takes this turn in a conversation, unless it is taken or only for listening."""
        me, dialogue = self._thinker, self._step.get("dialogue")
        if dialogue is None:
            raise ValueError("there is nobody to say it to: check me.talking_to first")
        is_taken = me.effects.said or self._step["effects"].said or me.context.controlled
        if dialogue.turns_left and not is_taken:
            await say(me, dialogue.next_line(self.name, one_line(text), self._own(because)))

    async def send(
        self, channel: str, text: str, to: str | None = None, because: Sequence[Memory] = ()
    ) -> None:
        """Sends words by a channel: `to` one resident, or else to anyone whom it reaches."""
        me, text, people = self._thinker, one_line(text), self._thinker.commons.homes
        known = [name for name in me.context.channels if name not in CHANNELS or name == "message"]
        if channel not in known:
            raise ValueError(
                f"there is no channel '{channel}' to send by. Use: {', '.join(known)}."
            )
        if not text or (to not in people if to else channel in CHANNELS):
            hint = did_you_mean(to or "", people)
            raise ValueError(f"a message needs some text, and `to` a resident's full name.{hint}")
        key = f"{channel} {me.context.tick}.{me.luck(len(me.stream), len(me.unstored()), text, to)}"
        await reading.send(me, channel, key, text, to or "", self._own(because))

    def _own(self, memories: Sequence[Memory]) -> list[str]:
        if not all(isinstance(m, Memory) and m.resident == self.name for m in memories):
            raise ValueError("`because` takes a list of the resident's own memories")
        return [memory.id for memory in memories]

    def _keep_states(self) -> None:
        """Through JSON each time, so that a resumed run has just what an unbroken one has."""
        kept = self._thinker.state.kept
        for key, state in self._states.items():
            text = state.model_dump_json(warnings="error")
            if text != kept.get(key):
                kept[key] = text
                values: Any = type(state).model_validate_json(text).model_dump(mode="json")
                self._thinker.report("state", name=key, values=values)

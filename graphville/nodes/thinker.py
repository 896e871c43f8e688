"""A node's working copy of its resident, which gathers the node's effects as it goes."""

from collections.abc import Callable, Collection, Sequence
from datetime import timedelta
from functools import cached_property
from typing import Any

from graphville.chance import number
from graphville.memory.records import Kind, Memory, Source, memory_id
from graphville.memory.scoring import search
from graphville.memory.stream import Stream
from graphville.minds.journal import Origin
from graphville.minds.question import A, Question
from graphville.nodes.briefing import Briefing
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Effects, Step, Tie, Visit
from graphville.questions.header import Header
from graphville.questions.importance import NOTABLE, USUAL, Importance, Nature
from graphville.questions.speak import Speak
from graphville.settings import Faculty
from graphville.text.words import clip
from graphville.world.proposals import Event
from graphville.world.tree import KnownTree, place_of

LONGEST_GIST = 160
# The cosine similarity from which two texts may be about one thing, and one retells the other.
RELATED, RETOLD = 0.4, 0.55
MOST_NOTABLE, MOST_SHARED, MOST_OUTDATED = 30, 80, 200
# Choices worsen as options grow.
MOST_PLACES = 14
ROOM_IN_A_CAPABLE_MODEL = 3
_LASTING = {"kind", "liking", "trust", "feeling"}


class Thinker(Briefing):
    def __init__(self, node: str, state: Step, context: Context) -> None:
        self.context, self.commons = context, context.commons
        super().__init__(
            context.identity,
            state["me"].draft(),
            context.stream,
            context.earlier_memories,
            self.commons.people,
            self.commons.settings,
            context.now,
            place_of(context.area),
            context.body.act.activity,
            context.body.has,
        )
        self.stride = timedelta(minutes=self.settings.stride)
        self.effects = Effects()
        self._node, self._is_in_talk = node, "dialogue" in state
        self._asked: list[tuple[str, str, str]] = []
        self._earlier = state.get("effects") or Effects()

    def header(self, present: Sequence[str] = (), withheld: Collection[str] = ()) -> Header:
        """In an interview, even a small model may be asked when it heard a thing."""
        header = super().header(present, withheld)
        return header.model_copy(update={"times_talks": not self.is_propped(Speak)})

    def update(self, handover: Step | None = None) -> Step:
        visit = Visit(
            node=self._node,
            read=list(dict.fromkeys(self.effects.accessed)),
            wrote=[memory.id for memory in self.effects.memories],
            asked=self._asked,
            in_talk=self._is_in_talk,
        )
        return {"me": self.state, "effects": self.effects, "visits": [visit], **(handover or {})}

    async def ask(self, question: Question[A], measured: bool = False) -> A:
        """What is `measured` is never the rules' answer in a model's place: it is `Unanswered`."""
        origin = Origin(self.context.tick, self.name, self._node, measured)
        answer = await self.commons.mind.ask(question, origin)
        # A memory carries its own importance.
        if not isinstance(question, Importance):
            gist = clip(question.prompt().rpartition("\n")[2], LONGEST_GIST)
            self._asked.append((question.kind, gist, answer.model_dump_json()))
        return answer

    def asks_apart(self, question: type[Question[Any]]) -> bool:
        """Whether a small question gets a call of its own. The thrifty profile folds it into
        another, unless `routes` names it."""
        return self.settings.profile == "paper" or question.kind in self.settings.routes

    def room_in(self, question: type[Question[Any]]) -> int:
        """How many times the memories that a small model can use."""
        return 1 if self.is_propped(question) else ROOM_IN_A_CAPABLE_MODEL

    def can(self, faculty: Faculty) -> bool:
        return faculty not in self.settings.without

    def luck(self, *keys: object) -> int:
        return number(self.settings.seed, self.name, *keys)

    @cached_property
    def known(self) -> KnownTree:
        return self.commons.tree.subtree(self.state.known)

    def open_places(self) -> list[str]:
        """Those that the resident knows and may enter, home first."""
        others = (p for p in self.known.places() if self.known.is_open_to(self.name, p))
        return [self.home, *[place for place in others if place != self.home][:MOST_PLACES]]

    def lines(self, dialogue: Dialogue) -> list[tuple[str, str]]:
        """Who said what, but for the lines that the resident has been made to forget."""
        lost = {line for memory in self.state.forgotten for line in self.memory(memory).evidence}
        return [
            (self.short(each.speaker), each.text) for each in dialogue.lines if each.id not in lost
        ]

    def learn_of(self, *addresses: str) -> None:
        self.state.known += [a for a in dict.fromkeys(addresses) if a not in self.state.known]
        self.__dict__.pop("known", None)

    def retie(self, other: str, **changes: Any) -> None:
        old = self.tie(other)
        if "talks" in changes or "feeling" in changes:
            usual, *_ = *self.identity.acquainted.get(other, ()), "acquaintance"
            changes["kind"] = changes.get("kind") or old.kind or usual
        # Validated, so that a whole number is stored and logged as it is after a resume.
        new = self.state.ties[other] = Tie.model_validate(dict(old) | changes)
        if any(getattr(old, name) != getattr(new, name) for name in _LASTING):
            self.report("tie", resident=self.name, other=other, **new.model_dump(include=_LASTING))

    def share(self, memories: Collection[str], other: str) -> None:
        """Notes that these have come up with someone."""
        shared = self.state.shared
        for memory in memories:
            shared[memory] = sorted({*shared.pop(memory, ()), other})
        self.state.shared = dict(list(shared.items())[-MOST_SHARED:])

    def outdate(self, memory: str) -> None:
        """Only old intentions, of which there is no end, are ever struck from the list."""
        outdated = list(dict.fromkeys([*self.state.outdated, memory]))
        oldest = [each for each in outdated if self.memory(each).kind == "plan"][:-MOST_OUTDATED]
        self.state.outdated = [each for each in outdated if each not in oldest]

    def report(self, kind: Any, /, **data: Any) -> None:
        self.effects.events.append(Event(kind=kind, resident=self.name, data=data))

    async def remember(
        self,
        text: str,
        kind: Kind,
        nature: Nature,
        source: Source,
        evidence: Sequence[str] = (),
        importance: int | None = None,
        **fields: Any,
    ) -> Memory:
        """`fields` are the memory's others."""
        if importance is None and (self.asks_apart(Importance) or self.settings.mind == "rules"):
            importance = (await self.ask(Importance(text=text, nature=nature))).importance
        if source == "memories" and not evidence and self.state.forgotten:
            # All that it could have cited is forgotten.
            source = "observation"
        memory = Memory(
            id=memory_id(self.name, len(self.stream) + len(self.unstored())),
            resident=self.name,
            kind=kind,
            text=text,
            created=self.now,
            importance=USUAL[nature] if importance is None else importance,
            source=source,
            evidence=tuple(dict.fromkeys(evidence)),
            people=tuple(name for name in self.commons.people.find(text) if name != self.name),
            **fields,
        )
        self.effects.memories.append(memory)
        # An occasion only sums up what has been counted already.
        if kind not in ("seed", "reflection") and nature != "occasion":
            self.state.unreflected += memory.importance
        if memory.importance >= NOTABLE and kind in ("seed", "observation", "note", "episode"):
            self.state.notable = [*self.state.notable, memory.id][-MOST_NOTABLE:]
        return memory

    async def ready_to_recall(self, queries: Sequence[str]) -> None:
        """Only saves time: other residents think while these are embedded."""
        if queries:
            await self.commons.mind.embed.ready([*(m.text for m in self.unstored()), *queries])

    def recall(
        self, query: str, share: float = 1, where: Callable[[Memory], bool] = lambda _: True
    ) -> list[Memory]:
        """Searches the whole stream, this step's new memories included, and notes the access.

        `share` scales the setting `retrieval.top`: every memory in a prompt costs tokens.
        """
        embed, unstored, fresh = (
            self.commons.mind.embed,
            self.unstored(),
            Stream(self.stream.language),
        )
        fresh.extend(unstored, embed([memory.text for memory in unstored]))
        retrieval = self.settings.retrieval
        hits = search(
            [self.stream, fresh],
            query,
            embed([query])[0],
            self.now,
            retrieval,
            max(1, round(retrieval.top * share)),
            just_accessed=self._earlier.accessed + self.effects.accessed,
            where=lambda memory: self.holds(memory) and where(memory),
            scorer=self.context.scorer,
        )
        self.effects.accessed += [hit.memory.id for hit in hits]
        return [hit.memory for hit in hits]

    def nearest(self, text: str, among: Sequence[Memory], least: float = -1) -> list[str]:
        """The id of the memory that is closest to a text in meaning, if its cosine is `least`."""
        if not among or (len(among) == 1 and least == -1):
            return [memory.id for memory in among]
        vectors = self.commons.mind.embed([text, *(memory.text for memory in among)])
        fits = (vectors[1:] @ vectors[0]).round(4)
        return [among[int(fits.argmax())].id] * bool(fits.max() >= least)

    def unstored(self) -> list[Memory]:
        return self._earlier.memories + self.effects.memories

"""The one view of a resident: who it is at a moment, and what it can call to mind.

Daily life, talk, interviews and surveys all build their prompts from it.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import chain, islice
from typing import Any

from graphville.memory.forgetting import Forgotten
from graphville.memory.records import Memory, memory_id, position_of, story_in
from graphville.memory.stream import Stream
from graphville.minds.question import Question
from graphville.nodes.context import Identity
from graphville.nodes.state import ResidentState, Tie
from graphville.questions.debrief import Debrief
from graphville.questions.header import Header, Intention, Memo, Standing
from graphville.questions.importance import USUAL
from graphville.questions.timetable import under_way
from graphville.settings import Settings
from graphville.text.names import People
from graphville.world.tree import place_of

ON_THE_MIND_FOR, MOST_ON_THE_MIND = timedelta(days=3), 2


def is_hidden(memory: Memory, kinds: Collection[str]) -> bool:
    """A whisper is kept as a seed, but came to the resident as an observation does."""
    return ("observation" if memory.source == "intervention" else memory.kind) in kinds


@dataclass(frozen=True)
class Brief:
    """What a question is shown. `numbered` are the header's facts, and then the `memories`."""

    header: Header
    memories: list[Memo]
    numbered: list[Memory]

    def cited(self, numbers: Iterable[int]) -> list[Memory]:
        return [self.numbered[number - 1] for number in dict.fromkeys(numbers)]


@dataclass(eq=False)
class Briefing:
    """Its story begins after its `earlier_memories`. Memories of the `hidden` kinds are as good as
    forgotten, and so is what the resident has made of them."""

    identity: Identity
    state: ResidentState
    stream: Stream
    earlier_memories: int
    people: People
    settings: Settings
    now: datetime
    place: str
    doing: str
    has: dict[str, int]
    hidden: Collection[str] = ()

    def __post_init__(self) -> None:
        self.persona, self.home = self.identity.persona, place_of(self.identity.home)
        self.name = self.persona.name
        if manners := list(filter(None, self.state.manners.values())):
            traits = ", ".join(filter(None, [self.persona.traits, *manners]))
            self.persona = self.persona.model_copy(update={"traits": traits})

    def short(self, name: str) -> str:
        return self.people.short(name)

    def is_propped(self, question: type[Question[Any]]) -> bool:
        return question.is_propped(self.settings)

    def is_small(self, question: type[Question[Any]]) -> bool:
        """Whether a small model answers it. The rules mind is propped too, with other faults."""
        return self.is_propped(question) and self.settings.mind != "rules"

    def tie(self, other: str) -> Tie:
        return self.state.ties.get(other) or Tie()

    @cached_property
    def forgotten(self) -> Forgotten:
        return Forgotten(self.stream, self.now, self.settings.forgetting, self.state.forgotten)

    def remembers(self, memory: Memory) -> bool:
        return memory not in self.forgotten and not is_hidden(memory, self.hidden)

    def holds(self, memory: Memory) -> bool:
        """What is no longer true is still remembered, but does not come to mind."""
        return memory.id not in self.state.outdated and self.remembers(memory)

    def unstored(self) -> list[Memory]:
        """The memories that are too new to be in the stream."""
        return []

    def memory(self, memory: str) -> Memory:
        stored, position = self.stream.memories, position_of(memory)
        return (
            stored[position] if position < len(stored) else self.unstored()[position - len(stored)]
        )

    def latest(self, count: int) -> list[Memory]:
        backwards = chain(reversed(self.unstored()), reversed(self.stream.memories))
        return list(islice(filter(self.remembers, backwards), count))[::-1]

    def story(self) -> list[Memory]:
        """The statements of its `about`."""
        positions = range(self.earlier_memories, len(self.stream) + len(self.unstored()))
        memories = (self.memory(memory_id(self.name, position)) for position in positions)
        return [memory for memory in story_in(memories) if memory.id not in self.state.forgotten]

    def facts(self) -> list[Memory]:
        """Its story as it now stands."""
        retold, facts = self.state.retold, []
        for told in self.story():
            fact = self.memory(retold.get(told.id, told.id))
            if is_hidden(fact, self.hidden) and fact != told:
                facts.append(told)
            elif fact.id not in (*self.state.outdated, *self.state.forgotten):
                facts.append(fact)
        return facts

    def in_order(self, memories: Iterable[str]) -> list[Memory]:
        """Oldest first, so that a new one adds to a prompt and does not reshuffle it."""
        found = map(self.memory, sorted(set(memories), key=position_of))
        return list(filter(self.remembers, found))

    def header(self, present: Sequence[str] = (), withheld: Collection[str] = ()) -> Header:
        """`withheld` are secrets to leave out, with whatever rests on them."""
        state, work, plans = self.state, self.identity.work, "plan" not in self.hidden
        meant = (i for i in state.intentions if plans and not self.rests_on(i.memory, withheld))
        return Header(
            who=self.persona,
            about=self.memos((m for m in self.facts() if m.id not in withheld), withheld),
            summary=state.summary,
            home=self.home,
            work=work and place_of(work),
            awake=state.awake,
            shift=state.shift,
            has=self.has,
            intentions=list(map(self.with_short_name, meant)),
            secret_intentions=[i.id for i in state.intentions if self.is_secret([i.memory])],
            present=[] if "note" in self.hidden else [self._standing(p, withheld) for p in present],
            now=self.now,
            place=self.place if plans else "",
            doing=self.doing if plans and self._may_show_doing(withheld) else "",
        )

    def brief_header(self) -> Header:
        """For a question that retrieves what it needs of the resident's story."""
        return Header(who=self.persona, about=self.memos(self.facts()), is_brief=True, now=self.now)

    def brief(
        self,
        memories: Sequence[Memory],
        present: Sequence[str] = (),
        withheld: Collection[str] = (),
    ) -> Brief:
        """For a question whose answer cites what it was shown."""
        header = self.header(present, withheld)
        facts = [memory for memory in self.facts() if header.facts and memory.id not in withheld]
        numbered = list(dict.fromkeys([*facts, *memories]))
        return Brief(header, self.memos(numbered[len(facts) :], withheld), numbered)

    def memos(self, memories: Iterable[Memory], withheld: Collection[str] = ()) -> list[Memo]:
        return [
            Memo(
                text=memory.text,
                kind=memory.kind,
                importance=memory.importance,
                made=memory.created,
                speaker=memory.speaker,
                people=memory.people,
                shared_with=tuple(self.state.shared.get(memory.id, ())),
                is_whisper=memory.source == "intervention",
                is_secret=self.is_secret([memory.id]),
                is_notable=memory.id in self.state.notable,
                is_over=self._is_an_ending(memory),
                since=self._correction(memory, withheld),
            )
            for memory in memories
        ]

    def adds_to_header(self, memory: Memory) -> bool:
        """Leaves out what the header shows anyway, and the routine of what was seen and planned."""
        is_told = memory.source == "seed" and position_of(memory.id) >= self.earlier_memories
        if is_told or memory.id in self.state.retold.values():
            return bool(self.state.summary)
        if memory.kind == "plan":
            is_open = any(each.memory == memory.id for each in self.state.intentions)
            return memory.importance > USUAL["plan"] and not is_open
        return not is_a_routine_sight(memory)

    def on_the_mind(self, other: str) -> list[Memory]:
        """The most important recent memories that have not come up with someone."""
        fresh = [
            memory
            for memory in map(self.memory, reversed(self.state.notable))
            if self.now - memory.created < ON_THE_MIND_FOR
            and other not in self.state.shared.get(memory.id, ())
            and self.holds(memory)
            and self.adds_to_header(memory)
        ]
        return sorted(fresh, key=lambda memory: -memory.importance)[:MOST_ON_THE_MIND]

    def rests_on(self, memory: str, secrets: Collection[str]) -> bool:
        """Whether a memory is one of the secrets, or rests on one or on a talk that told one.
        Of what it means to do after such a talk, a capable model has said itself what is secret."""
        held, confided = list(map(self.memory, secrets)), self.state.confided
        talks = {secret.conversation for secret in held if secret.conversation}
        telling = {*secrets, *(line for s in held if s.kind == "note" for line in s.evidence)}
        stack, passed = [(memory, False)] * bool(secrets), set[tuple[str, bool]]()
        while stack:
            link, is_judged = step = stack.pop()
            found = self.memory(link)
            talk = found.conversation if found.kind in ("dialogue", "episode") else None
            is_told_there = talk in talks or not telling.isdisjoint(confided.get(talk or "", ()))
            if found.id in telling or (is_told_there and not is_judged):
                return True
            if found.source == "memories" and found.kind != "note" and step not in passed:
                is_judged |= found.kind == "plan" and not self.is_propped(Debrief)
                stack += ((each, is_judged) for each in found.evidence)
            passed.add(step)
        return False

    def is_secret(self, memories: Iterable[str]) -> bool:
        return any(self.rests_on(memory, self.state.secrets) for memory in memories)

    def _is_an_ending(self, memory: Memory) -> bool:
        grounds = memory.evidence if (memory.kind, memory.source) == ("episode", "memories") else ()
        is_an_outcome = any(self.memory(each).kind == "plan" for each in grounds)
        return is_an_outcome and all(memory.id not in i.because for i in self.state.intentions)

    def _correction(self, memory: Memory, withheld: Collection[str]) -> str:
        if memory.id not in self.state.corrections:
            return ""
        note = self.memory(self.state.corrections[memory.id])
        return note.text if self.remembers(note) and not self.rests_on(note.id, withheld) else ""

    def _may_show_doing(self, withheld: Collection[str]) -> bool:
        for item in under_way(self.state.agenda, self.now)[:1] if withheld else ():
            causes = item.because if item.purpose in ("gathering", "reaction") else ()
            if item.is_inward or any(self.rests_on(cause, withheld) for cause in causes):
                return False
        return bool(self.state.agenda) and self.state.at_a_loss != self.now

    def _standing(self, other: str, withheld: Collection[str]) -> Standing:
        """A feeling may give away a secret that names its object."""
        tie, is_telling = self.tie(other), any(other in self.memory(s).people for s in withheld)
        shown = {"liking", "trust", "talks", "last_talk", *["feeling"] * (not is_telling)}
        kinds = filter(None, [tie.kind, *self.identity.acquainted.get(other, ())])
        settled = self.in_order(each for each in tie.settled if not self.rests_on(each, withheld))
        return Standing(
            name=other,
            short=self.short(other),
            kinds=tuple(dict.fromkeys(kinds)),
            settled=tuple(self.memos(filter(self.holds, settled))),
            **tie.model_dump(include=shown),
        )

    def with_short_name(self, intention: Intention) -> Intention:
        person = intention.person
        return intention.model_copy(update={"person": self.short(person)}) if person else intention


def is_a_routine_sight(memory: Memory) -> bool:
    return memory.kind == "observation" and memory.importance <= USUAL["sight"]

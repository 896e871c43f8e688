"""Gathers what a resident's questions are given: its header, memories, places and lines."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from graphville.memory.records import Memory, position_of
from graphville.nodes.state import Dialogue
from graphville.nodes.thinker import Thinker
from graphville.questions.header import Header, Intention, Memo, Standing
from graphville.questions.importance import USUAL
from graphville.world.tree import place_of

# Choices worsen as options grow.
MOST_PLACES = 14
ON_THE_MIND_FOR, MOST_ON_THE_MIND = timedelta(days=3), 2


def header(thinker: Thinker, present: Sequence[str] = (), hidden: Collection[str] = ()) -> Header:
    """`hidden` are secrets to leave out, with whatever rests on them."""
    state, identity = thinker.state, thinker.context.identity
    story = [memory for memory in thinker.story() if memory.id not in hidden]
    intentions = [each for each in state.intentions if not rests_on(thinker, each.memory, hidden)]
    return Header(
        who=thinker.persona,
        about=memos(thinker, story),
        summary=state.summary,
        home=thinker.home,
        work=identity.work and place_of(identity.work),
        awake=state.awake,
        shift=state.shift,
        has=thinker.context.body.has,
        intentions=[_with_short_name(thinker, intention) for intention in intentions],
        present=[_standing(thinker, other) for other in present],
        now=thinker.now,
        place=thinker.place,
        doing=thinker.context.body.act.activity if state.agenda else "",
    )


def brief_header(thinker: Thinker) -> Header:
    """For reflection, which retrieves what it needs of the resident's story."""
    story = memos(thinker, thinker.story())
    return Header(who=thinker.persona, about=story, is_brief=True, now=thinker.now)


def memos(thinker: Thinker, memories: Iterable[Memory]) -> list[Memo]:
    return [
        Memo(
            text=memory.text,
            kind=memory.kind,
            importance=memory.importance,
            made=memory.created,
            speaker=memory.speaker,
            shared_with=tuple(thinker.state.shared.get(memory.id, ())),
            is_whisper=memory.source == "intervention",
            since=_correction(thinker, memory),
        )
        for memory in memories
    ]


def in_order(thinker: Thinker, memories: Iterable[str]) -> list[Memory]:
    """Oldest first, so that a new one adds to a prompt and does not reshuffle it."""
    return [thinker.memory(memory) for memory in sorted(set(memories), key=position_of)]


def adds_to_header(thinker: Thinker, memory: Memory) -> bool:
    """Leaves out what the header shows anyway, and the routine of what was seen and planned."""
    if memory.source == "seed" and position_of(memory.id) >= thinker.context.earlier_memories:
        return bool(thinker.state.summary)
    if memory.kind == "plan":
        is_open = any(each.memory == memory.id for each in thinker.state.intentions)
        return memory.importance > USUAL["plan"] and not is_open
    return memory.kind != "observation" or memory.importance > USUAL["sight"]


def on_the_mind(thinker: Thinker, other: str) -> list[Memory]:
    """The most important recent memories that have not come up with someone."""
    state = thinker.state
    fresh = [
        memory
        for memory in map(thinker.memory, reversed(state.notable))
        if thinker.now - memory.created < ON_THE_MIND_FOR
        and other not in state.shared.get(memory.id, ())
        and memory.id not in state.outdated
        and memory not in thinker.forgotten
        and adds_to_header(thinker, memory)
    ]
    return sorted(fresh, key=lambda memory: -memory.importance)[:MOST_ON_THE_MIND]


def rests_on(thinker: Thinker, memory: str, secrets: Collection[str]) -> bool:
    """Whether a memory is one of the secrets, cites one, or is from the talk that told one."""
    held = [thinker.memory(secret) for secret in secrets]
    found = thinker.memory(memory)
    if found.kind == "dialogue":
        return any(
            secret.conversation == found.conversation for secret in held if secret.conversation
        )
    telling = {
        *secrets,
        *(line for secret in held if secret.kind == "note" for line in secret.evidence),
    }
    stack, passed = [memory] * bool(secrets), set[str]()
    while stack:
        found = thinker.memory(stack.pop())
        if found.id in telling:
            return True
        if found.source == "memories" and found.kind != "note" and found.id not in passed:
            stack += found.evidence
        passed.add(found.id)
    return False


def open_places(thinker: Thinker) -> list[str]:
    """Those that the resident knows and may enter, home first."""
    known = thinker.known
    others = [p for p in known.places() if p != thinker.home and known.is_open_to(thinker.name, p)]
    return [thinker.home, *others[:MOST_PLACES]]


def lines(thinker: Thinker, dialogue: Dialogue) -> list[tuple[str, str]]:
    return [(thinker.short(line.speaker), line.text) for line in dialogue.lines]


def _correction(thinker: Thinker, memory: Memory) -> str:
    if memory.id not in thinker.state.corrections:
        return ""
    note = thinker.memory(thinker.state.corrections[memory.id])
    return "" if note in thinker.forgotten else note.text


def _standing(thinker: Thinker, other: str) -> Standing:
    tie, short = thinker.tie(other), thinker.short(other)
    return Standing(
        name=other, short=short, feeling=tie.feeling, talks=tie.talks, last_talk=tie.last_talk
    )


def _with_short_name(thinker: Thinker, intention: Intention) -> Intention:
    person = intention.person
    return intention.model_copy(update={"person": thinker.short(person)}) if person else intention

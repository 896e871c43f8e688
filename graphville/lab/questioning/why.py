"""The evidence behind a belief, back to the seeds, observations and interventions it began in."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from graphville.errors import InputError, RunStopped
from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import Judge, is_for_the_rules, matched_by, reading_by_words
from graphville.lab.questioning.inquiry import RULES, inquiring
from graphville.lab.questioning.judgements import Reading, judgements_in
from graphville.lab.reports import holdings
from graphville.lab.reports.narration import channel_of
from graphville.memory.records import Memory
from graphville.progress import Progress
from graphville.runs.meetings import outcome_id
from graphville.runs.storage.chroma_sync import evidence_in
from graphville.text.words import listed
from graphville.world.clock import stamp

MOST_NAMED = 3
CANDIDATES, MOST_SHOWN = 30, 3
_OF_A_TALK, _OF_A_FEED = ("heard", "saying", "talk"), ("read", "posting", "post")


@dataclass
class Link:
    """One node of the tree, in reading order. `repeat` marks one that was shown before."""

    id: str
    depth: int
    kind: str
    resident: str | None
    time: str
    text: str
    listener: str | None = None
    hearsay: bool = False
    repeat: bool = False
    evidence: list[str] = field(default_factory=list)
    forgotten: bool = False
    channel: str | None = None
    # For a post on a feed: "post", "reply" or "repost", and who wrote it, resident or not.
    form: str | None = None
    author: str | None = None
    is_from_a_feed: bool = False
    is_from_words: bool = True

    @property
    def label(self) -> str:
        if self.form:
            verb = {"post": "posted", "reply": "replied", "repost": "reposted"}[self.form]
            return f"{self.author} {verb} on {self.channel}"
        if self.channel:
            sent = f"{self.resident} sent" if self.resident else "It came"
            return f"{sent} by {self.channel}{f' to {self.listener}' if self.listener else ''}"
        heard, saying, talk = _OF_A_FEED if self.is_from_a_feed else _OF_A_TALK
        label = {
            "seed": "{resident} began knowing",
            "whisper": "{resident}'s inner voice said",
            "observation": "{resident} observed",
            "dialogue": f"{{resident}} {heard if self.hearsay else f'remembers {saying}'}",
            "utterance": "{resident} told {listener} (hearsay)",
            "note": f"{{resident}} took from a {talk}"
            if self.is_from_words
            else "{resident} noted",
            "reflection": "{resident} concluded",
            "plan": "{resident} planned",
            "episode": "{resident} recalls",
            "procedure": "{resident} learnt",
            "intervention": "Intervention",
            "overheard": "{resident} overheard",
            "message": "{resident} wrote to {listener} (hearsay)",
            "meeting": "Meeting",
            "vote": "{resident} voted",
            "deal": "It happened that",
        }[self.kind].format(resident=self.resident, listener=self.listener)
        return f"{label} (since forgotten)" if self.forgotten else label


def why(past: Past, name: str, belief: str) -> dict[str, Any]:
    """By the rules' strict reading, which needs no model."""
    return _traced(past, name, belief, reading_by_words(past, name, belief), RULES)


def why_as_stored(past: Past, name: str, belief: str) -> dict[str, Any] | None:
    """None unless stored verdicts settle it, as they do for a topic that has been counted."""
    held = {memory.id for memory in past.remembered(name)}
    for judgement in reversed(judgements_in(past.log.folder, belief)):
        reading = judgement.readings.get(name)
        if reading and (reading.first in held or judgement.is_of(past)):
            # It may have changed its mind between that time and this.
            reading.believes = reading.believes if judgement.is_of(past) else None
            return _traced(past, name, belief, reading, judgement.judged_by)
    return None


async def why_as_judged(past: Past, name: str, belief: str, progress: Progress) -> dict[str, Any]:
    async with inquiring(past, progress) as inquiry:
        judge = Judge(past, inquiry)
        return _traced(past, name, belief, await judge.reading(name, belief), judge.mind)


def why_as_best_judged(past: Past, name: str, belief: str, progress: Progress) -> dict[str, Any]:
    """A run whose own model is out of reach can still be traced, by the rules."""
    past.note_missing_plugins(progress)
    past.load_seed_memories()
    if not past.given and (stored := why_as_stored(past, name, belief)):
        return stored
    try:
        return asyncio.run(why_as_judged(past, name, belief, progress))
    except (InputError, RunStopped) as problem:
        if past.given:
            raise
        found = why(past, name, belief)
        progress.note(f"The rules judge, since the run's model cannot: {problem}")
        return found


def _traced(past: Past, name: str, belief: str, reading: Reading, judge: str) -> dict[str, Any]:
    """Traces the earliest memory that supports it and, if that is another, the best ranked.

    `held` is None if nothing was found, but a verdict is missing, or the rules had to read what a
    model wrote, in which they miss most other wordings.
    """
    hits = [hit.memory for hit in past.recall(name, belief, CANDIDATES)]
    verdicts = [(memory, reading.verdicts.get(memory.id)) for memory in past.remembered(name)]
    backing = [memory for memory, verdict in verdicts if verdict == "supported"]
    best = [memory for memory in hits if memory in backing]
    roots = [memory.id for memory in dict.fromkeys(backing[:1] + best[:1])]
    links = list(Tracer(past).tree(roots))
    # What it knew before it came to believe this did not keep it from believing.
    since = verdicts[verdicts.index((backing[0], "supported")) :] if backing else verdicts
    against = (memory.text for memory, verdict in since if verdict == "contradicted")
    is_unsure = reading.knows is None or (judge == RULES and not is_for_the_rules(past))
    return {
        "resident": name,
        "belief": belief,
        "mind": past.minds,
        "time": stamp(past.now),
        "held": True if links else None if is_unsure else False,
        "believes": reading.believes,
        "tree": links,
        "origins": [link for link in links if not link.evidence and not link.repeat],
        "against": list(dict.fromkeys(against))[-MOST_SHOWN:],
        "nearest": [] if links else [memory.text for memory in hits[:MOST_SHOWN]],
        "holdings": holdings.history(past, name, belief),
        "judged_by": judge,
        "matched_by": matched_by(judge),
    }


def condensed(links: list[Link]) -> list[Link]:
    """For reading: a memory of speech is left out, since its utterance says the same."""
    shown: list[Link] = []
    left_out: list[int] = []
    for link in links:
        left_out = [depth for depth in left_out if depth < link.depth]
        if link.kind == "dialogue" and link.evidence and not link.repeat:
            left_out.append(link.depth)
        else:
            shown.append(replace(link, depth=link.depth - len(left_out)))
    return shown


def _brief(value: Any) -> str:
    """A newcomer goes by its name, and a large audience by its size."""
    if isinstance(value, list):
        return listed(value) if len(value) <= MOST_NAMED else f"{len(value):,} residents"
    return str(value["name"] if isinstance(value, dict) and "about" in value else value)


class Tracer:
    def __init__(self, past: Past) -> None:
        self._past = past
        self._graph = evidence_in(past.log, past.ticks).graph
        events = past.log.events(
            "utterance", "intervention", "message", "meeting", "deal", before=past.ticks
        )
        self._events = {event.data["id"]: (tick, event) for tick, event in events}
        votes = past.log.events("vote", before=past.ticks)
        self._votes = {event.data["memory"]: event.data["meeting"] for _, event in votes}

    def tree(self, roots: list[str]) -> Iterator[Link]:
        stack, shown = [(root, 0) for root in reversed(roots)], set()
        while stack:
            node, depth = stack.pop()
            if depth == 0 and node in shown:
                continue
            link = self._link(node, depth)
            link.repeat = node in shown
            link.evidence = list(self._graph.successors(node)) or self._reason_for_the_sight(node)
            link.evidence += [
                v for v, meeting in self._votes.items() if outcome_id(meeting) == node
            ]
            shown.add(node)
            yield link
            if not link.repeat:
                stack += [(cited, depth + 1) for cited in reversed(link.evidence)]

    def everything(self) -> Iterator[Link]:
        for node in self._graph:
            yield replace(self._link(node, 0), evidence=list(self._graph.successors(node)))

    def _link(self, node: str, depth: int) -> Link:
        if memory := self._past.memories.get(node):
            kind = self._kind_of(memory)
            return Link(
                node,
                depth,
                kind,
                memory.resident,
                stamp(memory.created),
                memory.text,
                hearsay=memory.hearsay,
                forgotten=self._past.has_forgotten(memory),
                is_from_words=bool(memory.conversation or memory.speaker),
                is_from_a_feed=self._is_a_post(memory.conversation),
            )
        tick, event = self._events[node]
        time, data = stamp(self._past.log.setup.clock.at(tick)), event.data
        if event.kind in ("utterance", "message"):
            listener = listed(data["audience"]) if data.get("to_all") else data["listener"]
            if data.get("to_all") and len(data["audience"]) > MOST_NAMED:
                listener = f"a group of {len(data['audience'])}"
            link = Link(
                node, depth, event.kind, event.resident, time, data["text"], listener or None
            )
            if self._is_a_post(node):
                link = replace(link, form=data.get("form", "post"), author=data["speaker"])
            return replace(link, channel=channel_of(event.data))
        if event.kind == "meeting":
            told = data.get("text") or data.get("matter") or data["meeting"]
            return Link(node, depth, "meeting", None, time, told)
        if event.kind == "deal":
            return Link(node, depth, "deal", event.resident, time, data["text"])
        done = ", ".join(f"{key}: {_brief(value)}" for key, value in data.items() if key != "id")
        return Link(node, depth, "intervention", None, time, done)

    def _is_a_post(self, node: str | None) -> bool:
        data = self._events[node][1].data if node in self._events else {}
        return data.get("channel") in self._past.log.setup.scenario.feeds and "listener" in data

    def _kind_of(self, memory: Memory) -> str:
        if memory.source == "utterance" and memory.evidence[0] in self._events:
            event = self._events[memory.evidence[0]][1]
            said = event.data
            if event.kind == "utterance" and memory.resident not in (
                said["speaker"],
                said["listener"],
                *said.get("audience", ()),
            ):
                return "overheard"
        if memory.id in self._votes:
            return "vote"
        return "whisper" if memory.source == "intervention" else memory.kind

    def _reason_for_the_sight(self, node: str) -> list[str]:
        """Seeing someone at a gathering is learning of it from them: go on to why they came."""
        memory = self._past.memories.get(node)
        for name in memory.people[:1] if memory and memory.source == "observation" else ():
            assert memory
            for activity, promise in self._attendances.get(name, {}).items():
                if (
                    memory.text.startswith(name)
                    and activity in memory.text
                    and self._past.memories[promise].created <= memory.created
                ):
                    return [promise]
        return []

    @cached_property
    def _attendances(self) -> dict[str | None, dict[str, str]]:
        found: dict[str | None, dict[str, str]] = {}
        for tick, event in self._past.log.events("act", before=self._past.ticks):
            if self._past.intention_behind(tick, event):
                own = found.setdefault(event.resident, {})
                own.setdefault(event.data["activity"], event.data["because"][0])
        return found

"""Whether memories support a claim: by the rules' strict reading, or by a mind's judgement."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Iterable
from typing import Any

from graphville.lab.past import Past
from graphville.lab.questioning.inquiry import RULES, Inquiry, Reply
from graphville.memory.records import Memory
from graphville.minds.journal import Origin
from graphville.progress import Progress
from graphville.questions.header import Memo
from graphville.questions.verify import Finding, Verdict, Verify
from graphville.rules.mind import RulesMind

# How many of a resident's memories a model is asked about, for one claim.
SHORTLIST = 5
BY_WORDS = "the statement's own words, in order, in a sentence that neither denies nor doubts them"
BY_MEANING = f"the verify question, on each of the {SHORTLIST} memories that retrieval ranks first"


def by_words(
    past: Past, claim: str, memories: Iterable[Memory]
) -> Iterable[tuple[Memory, Verdict]]:
    """The rules' verdict on each memory. It needs no model and no embedder."""
    rules = RulesMind(past.roster, past.embed, past.settings.talk.min_turns)
    known: dict[tuple[str, str], Verdict] = {}
    for memory in memories:
        key = memory.text, _owner(past, memory)
        if key not in known:
            known[key] = rules(_question(past, claim, memory)).verdict
        yield memory, known[key]


def knowers_by_words(past: Past, claim: str) -> dict[str, Memory]:
    """Each knower's earliest memory of a claim, in the order in which they learnt of it."""
    found: dict[str, Memory] = {}
    here = past.roster.residents
    open_cases = (
        m for m in past.memories.values() if m.resident in here and m.resident not in found
    )
    for memory, verdict in by_words(past, claim, open_cases):
        if verdict == "supported" and not past.has_forgotten(memory):
            found[memory.resident] = memory
    return found


class Judge:
    """Asks the verify question. A memory that many residents hold is asked about once."""

    def __init__(self, past: Past, inquiry: Inquiry) -> None:
        self._past, self._inquiry = past, inquiry
        self._mind = inquiry.mind_for(Verify)
        self._asked: dict[str, asyncio.Task[Reply[Finding]]] = {}
        self._minds = Counter[str]()

    @property
    def method(self) -> dict[str, Any]:
        """Who judged, and how. The rules are named too if they stood in for the model."""
        return {
            "judged_by": " and ".join(dict.fromkeys([self._mind, *self._minds])),
            "matched_by": BY_WORDS if self._mind == RULES else BY_MEANING,
        }

    async def verdicts(self, name: str, claim: str) -> AsyncIterator[tuple[Memory, Verdict]]:
        """Oldest first. The rules read all of a resident's memories, and a model a shortlist."""
        past = self._past
        stream = past.remembered(name)
        if self._mind == RULES:
            for pair in by_words(past, claim, stream):
                yield pair
            return
        texts = {hit.memory.text for hit in past.recall(name, claim, SHORTLIST)}
        for memory in stream:
            if memory.text in texts:
                texts.remove(memory.text)
                yield memory, await self._verdict(_question(past, claim, memory))

    async def knowers(self, claim: str, progress: Progress) -> dict[str, Memory]:
        if self._mind == RULES:
            return knowers_by_words(self._past, claim)
        found: set[str] = set()

        async def search(name: str) -> None:
            async for memory, verdict in self.verdicts(name, claim):
                if verdict == "supported":
                    return found.add(memory.id)

        await self._inquiry.each(self._past.residents, search, progress, "Judging")
        return {m.resident: m for m in self._past.memories.values() if m.id in found}

    async def _verdict(self, question: Verify) -> Verdict:
        if (key := question.model_dump_json()) not in self._asked:
            asking = self._inquiry.ask(question, Origin(0, node="verify"))
            self._asked[key] = asyncio.create_task(asking)
        reply = await self._asked[key]
        self._minds[reply.mind] += 1
        return reply.answer.verdict


def _question(past: Past, claim: str, memory: Memory) -> Verify:
    speaker = memory.speaker if memory.kind == "dialogue" else None
    shown = Memo(text=memory.text, kind=memory.kind, speaker=speaker)
    return Verify(memories=[shown], claim=claim, owner=_owner(past, memory))


def _owner(past: Past, memory: Memory) -> str:
    """The engine words what was seen and said alike for everyone, and with no 'I'."""
    is_impersonal = memory.source in ("observation", "utterance")
    return "" if is_impersonal else past.roster.people.short(memory.resident)

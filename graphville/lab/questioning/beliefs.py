"""Whether memories support a claim: by the rules' strict reading, or by a mind's judgement."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile

from graphville.lab.past import Past
from graphville.lab.questioning.file_journal import FileJournal
from graphville.lab.questioning.inquiry import RULES, Inquiry, mind_for
from graphville.lab.questioning.judgements import Judgement, Reading, judgements_in
from graphville.memory.records import Memory
from graphville.minds.embedders.embedder import LEXICAL
from graphville.minds.journal import Origin
from graphville.nodes.briefing import is_a_routine_sight
from graphville.progress import Progress
from graphville.questions.believe import Believe
from graphville.questions.header import Memo
from graphville.questions.verify import LONGEST_SHOWN, Verdict, Verify
from graphville.rules.mind import RulesMind

# A search gives up after so many memories in a row that do not support the claim: at first, and
# when it has one that does and is looking for an earlier one.
SHORTLIST, EARLIER = 5, 3
# The lexical embedder cannot rank another wording, so its search goes on through what was told.
LEXICAL_SHORTLIST = 40
# Whether a claim still stands is judged on later memories: the best ranked, and the latest of
# those that rank well.
BEST, LATEST, RANKED_WELL = 3, 2, 12
BY_WORDS = "the statement's own words, in order, where they are neither denied nor doubted"
BY_MEANING = "the verify question, on the memories that retrieval ranks first"
# The same question has the same reply, whoever holds the memory and whenever it is asked.
_ORIGIN = Origin(0, node="verify")
Judged = tuple[Memory, Verdict]


def matched_by(judge: str) -> str:
    return BY_WORDS if judge == RULES else BY_MEANING


def is_for_the_rules(past: Past) -> bool:
    """The rules can read what the rules wrote. They read a model's words only if told to."""
    settings = past.settings
    is_chosen = past.minds == RULES or Verify.kind in settings.routes
    return is_chosen and mind_for(settings, Verify) == RULES


def by_words(past: Past, claim: str, memories: Iterable[Memory]) -> Iterable[Judged]:
    """The rules' verdict on each memory. It needs no model and no embedder."""
    rules = _rules(past)
    known: dict[tuple[str, str], Verdict] = {}
    for memory in memories:
        key = memory.text, _owner(past, memory)
        if key not in known:
            known[key] = rules(_verify(past, claim, memory)).verdict
        yield memory, known[key]


def judgement_by_words(past: Past, claim: str) -> Judgement:
    rules, telling = _rules(past), defaultdict[str, list[Judged]](list)
    for memory, verdict in by_words(past, claim, past.memories.values()):
        if verdict != "neither" and not past.has_forgotten(memory):
            telling[memory.resident].append((memory, verdict))
    readings = {name: _reading(past, claim, telling[name], rules) for name in _everyone(past)}
    return _judgement(past, claim, RULES, readings)


def is_settled(judgement: Judgement, also: Mapping[str, Sequence[str]]) -> bool:
    return judgement.is_whole and all(judgement.supports(*own) is not None for own in also.items())


def learnt_in(past: Past, judgement: Judgement, among: Iterable[str]) -> dict[str, Memory]:
    """Each knower's earliest memory of the claim, in the order in which they learnt of it."""
    firsts = {judgement.readings[name].first for name in among if name in judgement.readings}
    return {memory.resident: memory for memory in past.memories.values() if memory.id in firsts}


class Judge:
    """Puts the questions to a mind. A verdict of that mind's that is stored is not asked for."""

    def __init__(self, past: Past, inquiry: Inquiry) -> None:
        self._past, self._inquiry = past, inquiry
        self.mind = inquiry.mind_for(Verify)
        self._stored: dict[str, list[Judgement]] = {}

    async def judgement(
        self, claim: str, progress: Progress, also: Mapping[str, Sequence[str]] = {}
    ) -> Judgement:
        """`also` has, for some residents, memories of which it must say whether any supports it."""
        past = self._past
        if self.mind == RULES:
            return judgement_by_words(past, claim)
        if (earlier := self._earlier(claim)) and not is_settled(earlier[-1], also):
            if isinstance(journal := self._inquiry.journal, FileJournal):
                journal.forgive_earlier((Verify.kind, Believe.kind))
        elif same := [each for each in earlier if each.is_of(past) and is_settled(each, also)]:
            return same[-1]
        readings = dict.fromkeys(_everyone(past), Reading())

        async def read(name: str) -> None:
            ranked = self._ranked(name, claim)
            reading = readings[name] = await self._search(name, claim, ranked)
            for memory in also.get(name, ()):
                if await self._verdict(claim, past.memories[memory], reading) == "supported":
                    reading.first = _first(past.remembered(name), reading.verdicts)
                    break
            if reading.first:
                reading.believes = await self._believes(claim, reading, ranked)

        await self._inquiry.each(list(readings), read, progress, "Judging who knows")
        judgement = _judgement(past, claim, self.mind, readings)
        if os.access(past.log.folder, os.W_OK):
            judgement.save(past.log.folder)
        return judgement

    async def knows(self, name: str, claim: str) -> bool | None:
        """None if a verdict is missing, and no other settles it."""
        return (await self.reading(name, claim, whole=False)).knows

    async def reading(self, name: str, claim: str, whole: bool = True) -> Reading:
        """A `whole` one has the earliest support, the shortlist's verdicts, and the belief."""
        past = self._past
        if self.mind == RULES:
            return reading_by_words(past, name, claim)
        ranked = self._ranked(name, claim)
        reading = await self._search(name, claim, ranked, EARLIER * whole)
        for memory in ranked[: SHORTLIST * whole]:
            await self._verdict(claim, memory, reading)
        reading.first = _first(past.remembered(name), reading.verdicts)
        if whole and reading.first:
            reading.believes = await self._believes(claim, reading, ranked)
        return reading

    def _ranked(self, name: str, claim: str) -> list[Memory]:
        """The best match first. A text stands for the earliest memory that has it."""
        earliest = {memory.text: memory for memory in reversed(self._past.remembered(name))}
        hits = self._past.recall(name, claim[:LONGEST_SHOWN], len(earliest)) if earliest else []
        return [earliest[hit.memory.text] for hit in hits]

    async def _search(
        self, name: str, claim: str, ranked: list[Memory], earlier: int = EARLIER
    ) -> Reading:
        """Goes down the ranking. Once a memory supports the claim, only earlier ones matter."""
        stream = self._past.remembered(name)
        order = {memory.id: position for position, memory in enumerate(stream)}
        stored = {
            memory: verdict
            for judgement in self._earlier(claim)
            for memory, verdict in judgement.readings.get(name, Reading()).verdicts.items()
            if verdict and memory in order
        }
        is_lexical = self._past.settings.embedder == LEXICAL
        reading, misses = Reading(verdicts={**stored}), 0
        reading.first = _first(stream, reading.verdicts)
        for memory in () if reading.first else ranked:
            first = reading.first
            if first and (not earlier or self._past.memories[first].source == "seed"):
                break
            if first and order[memory.id] >= order[first]:
                continue
            if misses >= (earlier if first else SHORTLIST):
                if not is_lexical or misses >= LEXICAL_SHORTLIST:
                    break
                if not _was_told(memory):
                    continue
            if await self._verdict(claim, memory, reading) == "supported":
                reading.first, misses = memory.id, 0
            else:
                misses += 1
        return reading

    async def _believes(self, claim: str, reading: Reading, ranked: list[Memory]) -> bool | None:
        first = self._past.memories[reading.first or ""]
        stream = self._past.remembered(first.resident)
        # A small model takes the sight of someone at other work for the end of their plans.
        # A denial counts again when it is repeated, so here a text stands for its latest memory.
        since = {m.text: m for m in stream[stream.index(first) + 1 :] if not is_a_routine_sight(m)}
        later = [since[memory.text] for memory in ranked if memory.text in since][:RANKED_WELL]
        chosen = {*later[:BEST], *sorted(later[BEST:], key=stream.index)[-LATEST:]}
        if all(reading.verdicts.get(memory.id) == "supported" for memory in chosen):
            return True
        shown = [first, *sorted(chosen, key=stream.index)]
        belief = await self._inquiry.measure(_believe(self._past, claim, shown), _ORIGIN)
        return belief.is_held if belief else None

    async def _verdict(self, claim: str, memory: Memory, reading: Reading) -> Verdict | None:
        if memory.id not in reading.verdicts:
            finding = await self._inquiry.measure(_verify(self._past, claim, memory), _ORIGIN)
            reading.verdicts[memory.id] = finding.verdict if finding else None
        return reading.verdicts[memory.id]

    def _earlier(self, claim: str) -> list[Judgement]:
        if claim not in self._stored:
            stored = judgements_in(self._past.log.folder, claim)
            self._stored[claim] = [each for each in stored if each.judged_by == self.mind]
        return self._stored[claim]


def reading_by_words(past: Past, name: str, claim: str) -> Reading:
    return _reading(past, claim, list(by_words(past, claim, past.remembered(name))), _rules(past))


def _reading(past: Past, claim: str, judged: list[Judged], rules: RulesMind) -> Reading:
    """Of one resident, from the rules' verdicts on its memories, in their order."""
    reading = Reading(verdicts={memory.id: verdict for memory, verdict in judged})
    since = dropwhile(lambda each: each[1] != "supported", judged)
    if telling := [memory for memory, verdict in since if verdict != "neither"]:
        reading.first = telling[0].id
        reading.believes = rules(_believe(past, claim, telling)).is_held
    return reading


def _first(stream: list[Memory], verdicts: dict[str, Verdict | None]) -> str | None:
    return next((m.id for m in stream if verdicts.get(m.id) == "supported"), None)


def _was_told(memory: Memory) -> bool:
    return memory.kind != "plan" and (memory.source == "seed" or bool(memory.evidence))


def _everyone(past: Past) -> list[str]:
    return [*past.residents, *past.roster.departed]


def _judgement(past: Past, claim: str, judge: str, readings: dict[str, Reading]) -> Judgement:
    size = len(past.memories)
    return Judgement(
        claim=claim, judged_by=judge, ticks=past.ticks, memories=size, readings=readings
    )


def _rules(past: Past) -> RulesMind:
    return RulesMind(past.roster, past.embed, past.settings.talk.min_turns)


def _verify(past: Past, claim: str, memory: Memory) -> Verify:
    return Verify(memories=[_memo(memory)], claim=claim, owner=_owner(past, memory))


def _believe(past: Past, claim: str, memories: list[Memory]) -> Believe:
    owner = past.roster.people.short(memories[0].resident)
    return Believe(memories=list(map(_memo, memories)), claim=claim, owner=owner)


def _memo(memory: Memory) -> Memo:
    speaker = memory.speaker if memory.kind == "dialogue" else None
    return Memo(text=memory.text, kind=memory.kind, speaker=speaker)


def _owner(past: Past, memory: Memory) -> str:
    """The engine words what was seen and said alike for everyone, and with no 'I'."""
    is_impersonal = memory.source in ("observation", "utterance")
    return "" if is_impersonal else past.roster.people.short(memory.resident)

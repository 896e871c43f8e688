"""What a resident takes away from others' words, whether it heard them or read them."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from graphville.memory.records import Memory
from graphville.nodes import intentions, ties
from graphville.nodes.appointments import is_expected
from graphville.nodes.briefing import Brief
from graphville.nodes.cancelling import borne_out
from graphville.nodes.copied_times import as_in_the_talk
from graphville.nodes.talk.speak import MOST_KNOWN
from graphville.nodes.thinker import RELATED, Thinker
from graphville.questions.changes import Change, Resolving
from graphville.questions.debrief import Debrief, DebriefInPart, DebriefOfSeveral, Learnt, Takeaway
from graphville.questions.header import Intention
from graphville.questions.importance import NOTABLE, SMALL_TALK, URGENT
from graphville.questions.intend import IntendAfterTalk
from graphville.questions.news_value import NewsValue
from graphville.questions.ties import Attitude
from graphville.text.phrases import worded
from graphville.text.words import unstopped

# The share of `retrieval.top` for the memories that one speaker's words might replace.
FOR_A_DEBRIEF = 0.6


class Said(NamedTuple):
    """A line, by its speaker's full name, with the resident's memory of it."""

    speaker: str
    text: str
    memory: Memory


class Gains(Protocol):
    intentions: list[Change]
    learnt: list[Learnt]
    ties: list[Attitude]


async def take_away(thinker: Thinker, said: Sequence[Said]) -> Takeaway:
    """Secrets that are being withheld stay out of it, as what it settles shows in later talks."""
    heard = [each for each in said if each.speaker != thinker.name]
    speakers = list(dict.fromkeys(each.speaker for each in heard))
    sources, doubted = [each.memory for each in said], await open_to_correction(thinker, said)
    present, withheld = speakers[-MOST_KNOWN:], thinker.state.withheld
    brief, kind = thinker.brief(doubted, present, withheld), Debrief
    talk: dict[str, Any] = {
        **intentions.options(thinker, sources, speakers),
        "others": list(map(thinker.short, speakers)),
        "lines": [(thinker.short(each.speaker), each.text) for each in said],
    }
    if is_small := thinker.is_small(Debrief):
        if thinker.can("planning"):
            fixed = [i.id for i in thinker.state.intentions if _outlasts_a_talk(thinker, i)]
            asked = IntendAfterTalk(header=brief.header, fixed=fixed, **talk)
            listed = as_in_the_talk(asked, await thinker.ask(asked))
            await intentions.apply(thinker, asked, await borne_out(thinker, asked, listed), sources)
        bare = brief.header.without_story()
        brief = Brief(bare, thinker.memos(doubted, withheld), doubted)
        kind = DebriefInPart if len(speakers) == 1 else DebriefOfSeveral
    doubtful = [brief.numbered.index(memory) + 1 for memory in doubted]
    talk |= {"doubtful": doubtful, "cover": thinker.state.cover}
    question = kind(header=brief.header, memories=brief.memories, **talk)
    takeaway = await thinker.ask(question)
    if is_small:
        takeaway.learnt = [await _weighed(thinker, learnt) for learnt in takeaway.learnt]
    await keep(thinker, question, takeaway, brief, said, takeaway.settled or "")
    return takeaway


async def keep(
    thinker: Thinker,
    question: Resolving[Any],
    gains: Gains,
    brief: Brief,
    said: Sequence[Said],
    settled: str = "",
) -> None:
    """Puts an answer in the books. Its items' `line`s count through what was `said`, from 1."""
    sources = [each.memory for each in said]
    await intentions.apply(thinker, question, gains.intentions, sources, by_line=True, how=settled)
    ties.adjust(thinker, gains.ties, question.people)
    held = {memory.text for memory in [*brief.numbered, *thinker.facts()]}
    for learnt in gains.learnt:
        fact, line = unstopped(learnt.fact), _source(thinker, learnt, said)
        if learnt.how == "doubted":
            phrase = "{name} does not believe {other}'s claim: {fact}"
            fact = worded(phrase, name=thinker.name, other=line.speaker, fact=fact)
        if fact not in held:
            held.add(fact)
            await _note(thinker, fact, learnt, line, *brief.cited(filter(None, [learnt.replaces])))


async def open_to_correction(thinker: Thinker, said: Sequence[Said]) -> list[Memory]:
    """A denial may share no word with what it denies, so the resident's own lines count too. A
    small model corrects whatever it is shown, and gets only what is near to what it heard."""
    facts, withheld, is_small = thinker.facts(), thinker.state.withheld, thinker.is_propped(Debrief)
    heard = [each for each in said if each.speaker != thinker.name or not is_small]
    speakers = dict.fromkeys(each.speaker for each in heard)
    words = [" ".join(each.text for each in heard if each.speaker == name) for name in speakers]
    memories = [each.memory for each in heard]

    def is_a_belief(memory: Memory) -> bool:
        is_fact = memory.kind not in ("dialogue", "plan", "episode") and memory not in memories
        is_of_use = (is_fact and thinker.adds_to_header(memory)) or memory in facts
        return is_of_use and not thinker.rests_on(memory.id, withheld)

    await thinker.ready_to_recall(words)
    recalled = (m for query in words for m in thinker.recall(query, FOR_A_DEBRIEF, is_a_belief))
    found = list(dict.fromkeys(recalled))
    lines = [text for each in heard for text in (each.text, each.memory.text)]
    vectors = thinker.commons.mind.embed([*(memory.text for memory in found), *lines, *words])
    fits = (vectors[: len(found)] @ vectors[len(found) :].T).max(axis=1).round(4)
    best = (-fits).argsort(kind="stable")[: thinker.settings.retrieval.top]
    return [found[row] for row in sorted(best) if fits[row] >= RELATED]


async def _weighed(thinker: Thinker, learnt: Learnt) -> Learnt:
    """A small model's numbers mean little, so it is asked outright what is news. What is not may
    still matter to the hearer, and so drops only one band."""
    if learnt.how != "heard" or learnt.importance <= SMALL_TALK:
        return learnt
    is_news = (await thinker.ask(NewsValue(fact=learnt.fact))).is_worth_telling
    most = (URGENT if learnt.importance >= URGENT else NOTABLE) - 1
    importance = max(learnt.importance, NOTABLE) if is_news else min(learnt.importance, most)
    return learnt.model_copy(update={"importance": importance})


def _outlasts_a_talk(thinker: Thinker, meant: Intention) -> bool:
    """A small model takes a meeting that was confirmed for one that was had, and a project of its
    story for finished once it has been discussed."""
    if meant.person:
        return is_expected(thinker, meant)
    return all(thinker.memory(memory).source == "seed" for memory in meant.because)


def _source(thinker: Thinker, learnt: Learnt, said: Sequence[Said]) -> Said:
    """The line that the mind names, if it can be that one, and else the nearest in meaning."""
    is_own = learnt.how == "own"
    lines = {n: each for n, each in enumerate(said, 1) if (each.speaker == thinker.name) == is_own}
    if learnt.line in lines:
        return lines[learnt.line]
    by_memory = {each.memory.id: each for each in lines.values() or said}
    return by_memory[thinker.nearest(learnt.fact, [s.memory for s in by_memory.values()])[0]]


async def _note(
    thinker: Thinker, fact: str, learnt: Learnt, line: Said, old: Memory | None = None
) -> None:
    state = thinker.state
    told = {"speaker": line.memory.speaker, "conversation": line.memory.conversation}
    note = await thinker.remember(
        fact, "note", "speech", "memories", [line.memory.id], learnt.importance, **told
    )
    thinker.learn_of(*thinker.commons.places.named(fact))
    state.learnt += note.id in state.notable
    if learnt.privacy == "secret":
        state.secrets.append(note.id)
    if old and old not in thinker.facts():
        thinker.outdate(old.id)
    elif old:
        state.corrections[old.id] = note.id

"""Reflect: ask what the latest memories raise, retrieve for each question, and draw insights."""

from collections.abc import Sequence
from typing import Any, cast

from langgraph.runtime import Runtime

from graphville.memory.records import Memory
from graphville.nodes import intentions
from graphville.nodes.context import Context
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker
from graphville.questions.focus import Focus
from graphville.questions.importance import USUAL
from graphville.questions.insights import Conclusions, Insights, Muse, Musing

# The thrifty profile raises its questions from only so many of the latest memories.
MOST_WEIGHED = 10
# The share of `retrieval.top` for each question.
FOR_A_QUESTION = 1


async def reflect(state: Step, runtime: Runtime[Context]) -> Step:
    thinker = Thinker("reflect", state, runtime.context)
    settings, is_thrifty = thinker.settings.reflection, thinker.settings.profile == "thrifty"
    latest = thinker.latest(settings.recent)
    weighed = _most_important(latest, thinker.state.yesterday) if is_thrifty else latest
    held, insights = {memory.text for memory in latest}, []
    if thinker.asks_apart(Focus) or thinker.is_propped(Insights):
        questions = await _questions(thinker, weighed)
        for batch in [questions] if is_thrifty else [[question] for question in questions]:
            if evidence := await _evidence(thinker, batch):
                asked = Insights(**_inputs(thinker, evidence, len(batch)), questions=batch)
                insights += await _keep(thinker, await thinker.ask(asked), evidence, held)
    else:
        # A capable model raises its questions and answers them in one call.
        weightiest = sorted(weighed, key=lambda memory: memory.importance)[-settings.questions :]
        evidence = await _evidence(thinker, [memory.text for memory in weightiest], weighed)
        musing = Muse(**_inputs(thinker, evidence, settings.questions), count=settings.questions)
        answer = cast(Musing, await thinker.ask(musing))
        questions, insights = answer.questions, await _keep(thinker, answer, evidence, held)
    thinker.state.unreflected = 0
    thinker.report(
        "reflection",
        questions=questions,
        insights=[memory.text for memory in insights],
        memories=[memory.id for memory in insights],
    )
    return thinker.update()


async def _questions(thinker: Thinker, weighed: list[Memory]) -> list[str]:
    focus = Focus(
        header=thinker.brief_header(),
        memories=thinker.memos(reversed(weighed)),
        count=thinker.settings.reflection.questions,
    )
    return (await thinker.ask(focus)).questions


async def _evidence(
    thinker: Thinker, queries: list[str], besides: Sequence[Memory] = ()
) -> list[Memory]:
    await thinker.ready_to_recall(queries)
    found = [besides, *(thinker.recall(q, FOR_A_QUESTION, _is_evidence) for q in queries)]
    return thinker.in_order(memory.id for each in found for memory in each)


def _inputs(thinker: Thinker, evidence: list[Memory], questions: int) -> dict[str, Any]:
    most = thinker.settings.reflection.insights * questions
    return {"header": thinker.brief_header(), "memories": thinker.memos(evidence), "most": most}


async def _keep(
    thinker: Thinker, answer: Conclusions, evidence: list[Memory], held: set[str]
) -> list[Memory]:
    drawn, moving = [], list[Memory]()
    for each in answer.insights:
        if each.insight not in held:
            held.add(each.insight)
            cited = [evidence[number - 1].id for number in each.because]
            drawn.append(
                await thinker.remember(each.insight, "reflection", "insight", "memories", cited)
            )
            moving += drawn[-1:] * each.moves_them
    if moving:
        await intentions.form(thinker, moving)
    return drawn


def _is_evidence(memory: Memory) -> bool:
    is_trivial = memory.kind == "observation" and memory.importance <= USUAL["use"]
    return memory.kind != "plan" and not is_trivial


def _most_important(latest: list[Memory], review: str | None) -> list[Memory]:
    """Of those since the last reflection, in their order, so that the same matter does not win."""
    reflected = [n for n, m in enumerate(latest) if m.kind == "reflection" and m.id != review]
    since = latest[max(reflected, default=-1) + 1 :] or latest
    distinct = list({m.text: m for m in since if m.kind != "plan"}.values()) or since
    best = sorted(distinct, key=lambda memory: memory.importance)[-MOST_WEIGHED:]
    return [memory for memory in distinct if memory in best]

"""Reflect: ask what the latest memories raise, retrieve for each question, and draw insights."""

from collections import Counter

from langgraph.runtime import Runtime

from graphville.language import cues
from graphville.language.habits import interests
from graphville.memory.records import Memory
from graphville.nodes.context import Context
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker
from graphville.questions.focus import Focus
from graphville.questions.inputs import Persona
from graphville.questions.insights import Evidence, Insights
from graphville.text.words import any_of

_IN_COMMON = any_of("share an interest, 都对.+感兴趣, 共同的?(?:兴趣|爱好)")


async def reflect(state: Step, runtime: Runtime[Context]) -> Step:
    me = Thinker("reflect", state, runtime.context)
    settings = me.settings.reflection
    latest = me.latest(settings.recent)
    focus = Focus(
        who=me.persona,
        memories=[memory.text for memory in reversed(latest)],
        people=[me.commons.people.short(name) for name in _most_on_the_mind(latest)],
        count=settings.questions,
    )
    questions = (await me.ask(focus)).questions
    held = {memory.text for memory in latest}
    insights = [memory for question in questions for memory in await _answer(me, question, held)]
    me.state.unreflected = 0
    me.report(
        "reflection",
        questions=questions,
        insights=[memory.text for memory in insights],
        memories=[memory.id for memory in insights],
    )
    return me.update()


async def _answer(me: Thinker, question: str, held: set[str]) -> list[Memory]:
    people = me.commons.people
    subject = next((name for name in people.find(question) if name != me.name), me.name)

    def is_telling(memory: Memory) -> bool:
        is_small_talk = memory.kind == "dialogue" and memory.importance < cues.OWN_AFFAIRS
        return memory.kind != "plan" and not is_small_talk and subject in (me.name, *memory.people)

    evidence = me.recall(question, 1.2, is_telling)
    if not evidence:
        return []
    asked = Insights(
        who=me.persona,
        question=question,
        subject=Persona(name=subject, short=people.short(subject)),
        memories=[
            Evidence(text=m.as_read_on(None), kind=m.kind, speaker=m.speaker) for m in evidence
        ],
        interests=interests(me.context.identity.statements),
        most=me.settings.reflection.insights,
    )
    drawn = []
    for insight in (await me.ask(asked)).insights:
        if insight.insight not in held:
            held.add(insight.insight)
            cited = [evidence[number - 1].id for number in insight.because]
            drawn.append(
                await me.remember(insight.insight, "reflection", "insight", "memories", cited)
            )
    if subject != me.name and any(_IN_COMMON.search(memory.text) for memory in drawn):
        closeness = me.tie(subject).closeness
        me.retie(subject, closeness=max(closeness, 2) if closeness >= 0 else closeness)
    return drawn


def _most_on_the_mind(memories: list[Memory]) -> list[str]:
    """Only what has happened since the last reflection counts, so the same face doesn't win."""
    weights: Counter[str] = Counter()
    for memory in memories:
        if memory.kind == "reflection":
            weights.clear()
        elif memory.kind != "seed":
            weights.update(dict.fromkeys(memory.people, memory.importance))
    return [name for name, _ in weights.most_common()]

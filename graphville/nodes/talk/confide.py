"""Confide: a secret that is in the prompt gets said, so the mind decides before it speaks."""

from langgraph.runtime import Runtime

from graphville.memory.records import Memory
from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Step
from graphville.nodes.talk.speak import MOST_KNOWN, purpose
from graphville.nodes.thinker import Thinker
from graphville.questions.confide import MOST_WEIGHED, Confide
from graphville.text.words import joined

# The share of `retrieval.top` for what bears on one secret.
FOR_A_SECRET = 0.6


async def confide(state: Step, runtime: Runtime[Context]) -> Step:
    """Each secret is kept until it comes to mind, and is then weighed once."""
    thinker, dialogue = Thinker("confide", state, runtime.context), state["dialogue"]
    me = thinker.state
    if thinker.context.controlled:
        return thinker.update()
    if dialogue.is_first_turn:
        others = set(dialogue.others)
        me.withheld = [s for s in me.secrets if not others <= set(me.shared.get(s, ()))]
        me.covered, me.cover = [], ""
    in_mind = [*state.get("recalled", []), *(memory.id for memory in thinker.facts())]
    in_mind += [each.memory for each in me.intentions]
    due = (secret for secret in me.withheld if secret not in (*me.covered, *me.outdated))
    if weighed := [s for s in due if any(thinker.rests_on(each, [s]) for each in in_mind)]:
        await _weigh(thinker, dialogue, weighed[-MOST_WEIGHED:])
        me.covered += weighed
    return thinker.update()


async def _weigh(thinker: Thinker, dialogue: Dialogue, secrets: list[str]) -> None:
    me, others = thinker.state, dialogue.others[:MOST_KNOWN]
    listeners = ", ".join(map(thinker.short, others))
    openly = thinker.memos(memory for memory in thinker.facts() if memory.id not in me.withheld)
    question = Confide(
        header=thinker.header(others).model_copy(update={"about": openly}),
        secrets=thinker.memos(map(thinker.memory, secrets)),
        listener=listeners + " and others" * (len(dialogue.others) > MOST_KNOWN),
        memories=thinker.memos(await _on_the_listeners(thinker, secrets, others)),
        purpose=purpose(thinker, dialogue),
        lines=thinker.lines(dialogue),
    )
    answer = await thinker.ask(question)
    told = {secrets[place] for place in question.told(answer)}
    # A secret that was retold takes its earlier wordings along.
    former = {old for secret in told for old in _wordings(thinker, secret)}
    me.withheld = [secret for secret in me.withheld if secret not in former]
    me.telling = [secret for secret in secrets if secret in told and answer.choice == "tell"]
    if answer.cover and len(told) < len(secrets) and not thinker.is_propped(Confide):
        me.cover = joined(dict.fromkeys([me.cover, answer.cover.strip('"')]))


async def _on_the_listeners(
    thinker: Thinker, secrets: list[str], others: list[str]
) -> list[Memory]:
    """These may show that a listener knows already, which a small model is not asked."""

    def is_of_use(memory: Memory) -> bool:
        is_new = memory.id not in secrets and thinker.adds_to_header(memory)
        return is_new and not set(others).isdisjoint(memory.people)

    queries = [] if thinker.is_propped(Confide) else [thinker.memory(s).text for s in secrets]
    await thinker.ready_to_recall(queries)
    found = (thinker.recall(query, FOR_A_SECRET, is_of_use) for query in queries)
    return thinker.in_order(memory.id for each in found for memory in each)


def _wordings(thinker: Thinker, secret: str) -> list[str]:
    former = (old for old in thinker.memory(secret).evidence if old in thinker.state.outdated)
    return [secret, *(wording for old in former for wording in _wordings(thinker, old))]

"""Confide: a secret that is in the prompt gets said, so the mind decides before it speaks."""

from langgraph.runtime import Runtime

from graphville.nodes.context import Context
from graphville.nodes.state import Dialogue, Step
from graphville.nodes.talk.speak import purpose
from graphville.nodes.thinker import Thinker
from graphville.questions.confide import MOST_WEIGHED, Confide


async def confide(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, dialogue = Thinker("confide", state, runtime.context), state["dialogue"]
    if dialogue.is_first_turn and not thinker.context.controlled:
        thinker.state.withheld = await _to_keep_quiet(thinker, dialogue, state.get("recalled", []))
    return thinker.update()


async def _to_keep_quiet(thinker: Thinker, dialogue: Dialogue, recalled: list[str]) -> list[str]:
    other, others, state = dialogue.partner, dialogue.others, thinker.state
    untold = [s for s in state.secrets if not set(others) <= set(state.shared.get(s, ()))]
    at_hand = {*recalled, *(memory.id for memory in thinker.story())}
    weighed = [thinker.memory(secret) for secret in untold if secret in at_hand][-MOST_WEIGHED:]
    if not weighed:
        return untold
    openly = thinker.memos(memory for memory in thinker.story() if memory.id not in untold)
    question = Confide(
        header=thinker.header([other]).model_copy(update={"about": openly}),
        secrets=thinker.memos(weighed),
        listener=thinker.short(other) if len(others) == 1 else "everyone here",
        purpose=purpose(thinker, dialogue),
        lines=thinker.lines(dialogue),
    )
    told = {weighed[place].id for place in question.told(await thinker.ask(question))}
    return [secret for secret in untold if secret not in told]

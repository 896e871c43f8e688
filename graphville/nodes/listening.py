"""Taking in what others say among themselves. It needs no thought, and so no graph and no call."""

from graphville.nodes.context import Context
from graphville.nodes.debrief import remember_speech
from graphville.nodes.state import Step
from graphville.nodes.thinker import Thinker
from graphville.questions.importance import USUAL

OVERHEARD = 1


async def listen(state: Step, context: Context) -> Step:
    """None of it counts towards reflection, or a crowd's calls would grow with its square."""
    thinker, heard, before = Thinker("listen", state, context), state["listening"], state["me"]
    for line in heard.lines:
        is_meant = thinker.name in line.audience
        await remember_speech(thinker, line, USUAL["speech"] if is_meant else OVERHEARD)
    if heard.outcome and thinker.can("observation"):
        text, cause = heard.outcome
        await thinker.remember(text, "observation", "news", "observation", [cause], USUAL["news"])
    thinker.state.unreflected = before.unreflected
    return {
        "me": thinker.state if heard.outcome else before,
        "effects": thinker.effects,
        "visits": [],
    }

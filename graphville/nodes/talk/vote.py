"""Vote: each voter sees the choices in an order of its own, as models lean to the first."""

from contextlib import suppress

from langgraph.runtime import Runtime

from graphville.memory.records import Source
from graphville.minds.mind import Unanswered
from graphville.nodes.context import Context
from graphville.nodes.meetings import KEPT_IN_MIND
from graphville.nodes.state import Ballot, Dialogue, Step
from graphville.nodes.talk.debrief import LINES_LOOKED_BACK_ON, remembered_lines
from graphville.nodes.thinker import Thinker
from graphville.questions.vote import Vote
from graphville.text.phrases import worded


async def vote(state: Step, runtime: Runtime[Context]) -> Step:
    thinker, dialogue = Thinker("vote", state, runtime.context), state["dialogue"]
    if dialogue.ballot and not thinker.context.controlled:
        with suppress(Unanswered):
            await _cast(thinker, dialogue, dialogue.ballot)
    return thinker.update()


async def _cast(thinker: Thinker, dialogue: Dialogue, ballot: Ballot) -> None:
    await thinker.ready_to_recall([ballot.question])
    recalled = thinker.recall(
        ballot.question, where=lambda m: m.conversation != dialogue.id and thinker.adds_to_header(m)
    )
    brief = thinker.brief(thinker.in_order(memory.id for memory in recalled))
    question = Vote(
        header=brief.header,
        memories=brief.memories,
        matter=dialogue.matter,
        question=ballot.question,
        options=sorted(ballot.choices, key=lambda choice: thinker.luck(dialogue.id, choice)),
        is_secret=ballot.secret,
        lines=thinker.lines(dialogue)[-LINES_LOOKED_BACK_ON:],
    )
    cast = await thinker.ask(question, measured=True)
    heard = [memory for memory in remembered_lines(thinker, dialogue) if memory.hearsay]
    because = [*(m.id for m in brief.cited(cast.because)), *thinker.nearest(cast.reason, heard)]
    how = {"choice": cast.choice, "reason": cast.reason}
    phrase = '{name} voted "{choice}" on "{question}": {reason}'
    text = worded(phrase, name=thinker.name, question=ballot.in_brief, **how)
    source: Source = "memories" if because else "observation"
    memory = await thinker.remember(text, "note", "speech", source, because, KEPT_IN_MIND)
    if ballot.secret:
        thinker.state.secrets.append(memory.id)
    thinker.report("vote", meeting=dialogue.meeting, **how, secret=ballot.secret, memory=memory.id)

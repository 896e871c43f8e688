"""Score: the team's task score and communication score, and each member's own credit."""

import asyncio
from statistics import fmean

from langgraph.runtime import Runtime

from graphville.minds.mind import Unanswered
from graphville.teams.memory.records import PASS_MARK
from graphville.teams.nodes.state import JUDGE, Outcome, TaskContext, TaskState, Turn
from graphville.teams.nodes.using_tools import messages
from graphville.teams.nodes.working import handover
from graphville.teams.questions.notes import abridged
from graphville.teams.questions.rate import Rate, Ratings
from graphville.teams.questions.write import ANSWERING
from graphville.teams.tasks.task import Mark

# What is left of a ticket's score each time that it reaches someone who cannot take it.
AFTER_A_HANDOVER = 0.8
NOT_CLEARED = Mark(score=0, feedback="not cleared for this")
TEAMWORK = ("planning", "communication")
LONGEST_TURN = 800


async def score(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    context, turns = runtime.context, state["turns"]
    task, last = context.task, turns[-1]
    final, teamwork = await asyncio.gather(_marked(context, last.text), _teamwork(context, state))
    if final is None or teamwork is None:
        return {"outcome": Outcome(ts=None, cs=None, marks={})}
    marks = {turn.member: _credit(context, turn, last, final, teamwork) for turn in turns}
    ts = final.score * (AFTER_A_HANDOVER ** (len(turns) - 1) if task.cleared else 1)
    cs = fmean(teamwork[criterion] for criterion in TEAMWORK) if teamwork else None
    return {"outcome": Outcome(ts=round(ts, 4), cs=cs, marks=marks)}


async def _marked(context: TaskContext, answer: str | None) -> Mark | None:
    task = context.task
    if answer is None:
        return NOT_CLEARED
    if task.mark:
        return task.mark(answer)
    rate = Rate(task=task.brief.text, work=answer, criteria=list(task.criteria))
    if not (ratings := await _judged(context, rate)):
        return None
    feedback = ", ".join(f"{rating.criterion} {rating.mark} of 5" for rating in ratings.marks)
    return Mark(score=fmean(ratings.percentages().values()), feedback=feedback)


async def _teamwork(context: TaskContext, state: TaskState) -> dict[str, float] | None:
    """The judge's marks for planning, for communication, and for each member's part."""
    if not context.judged:
        return {}
    turns = state["turns"]
    answers = (abridged(str(handover(turn)), LONGEST_TURN) for turn in turns)
    talk = "\n".join([*messages(state["steps"]), *answers])
    criteria = [*TEAMWORK, *(_part_of(turn) for turn in turns)]
    rate = Rate(task=context.task.brief.gist, work=talk, criteria=criteria)
    return ratings.percentages() if (ratings := await _judged(context, rate)) else None


async def _judged(context: TaskContext, rate: Rate) -> Ratings | None:
    try:
        return await context.ask(rate, JUDGE, "score")
    except Unanswered:
        return None


def _credit(
    context: TaskContext, turn: Turn, last: Turn, final: Mark, teamwork: dict[str, float]
) -> Mark:
    """An answer is marked for itself. Any other part shares the team's mark, and the judge's."""
    task = context.task
    if turn.text is None:
        return NOT_CLEARED
    if task.cleared:
        # To be the right member for a ticket is half of it, and no pass.
        return final.model_copy(update={"score": max(final.score, PASS_MARK)})
    if task.mark and turn.role in ANSWERING:
        return final if turn.text == last.text else task.mark(turn.text)
    own = teamwork.get(_part_of(turn), final.score)
    return final.model_copy(update={"score": (final.score + own) / 2})


def _part_of(turn: Turn) -> str:
    return f"the part of {turn.member}"

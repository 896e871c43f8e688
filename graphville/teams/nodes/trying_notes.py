"""Try notes: the team answers again with its notes, and the plan says which answer counts."""

from langgraph.runtime import Runtime

from graphville.teams.memory.trials import Trial
from graphville.teams.nodes.assigning import new_attempt
from graphville.teams.nodes.state import Attempt, TaskContext, TaskState


async def try_notes(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    """Both answers are marked, but the marks play no part until the next task."""
    context, plan = runtime.context, state["plan"]
    latest = Attempt(state["ranking"], state["turns"])
    if not context.memory_on_trial or latest.turns[-1].text is None:
        return {}
    if plan in ("notes", "no notes"):
        mark, followed = _mark(context, latest), plan == "notes"
        unaided, aided = (None, mark) if followed else (mark, None)
        return {"trial": Trial(unaided=unaided, aided=aided, followed=followed)}
    if not state["with_notes"]:
        return {**new_attempt(context, with_notes=True), "set_aside": latest}
    first, followed = state["set_aside"], plan == "check notes"
    given, other = (latest, first) if followed else (first, latest)
    trial = Trial(unaided=_mark(context, first), aided=_mark(context, latest), followed=followed)
    return {"ranking": given.ranking, "turns": given.turns, "set_aside": other, "trial": trial}


def _mark(context: TaskContext, attempt: Attempt) -> float:
    assert context.task.mark
    return context.task.mark(attempt.turns[-1].text or "").score

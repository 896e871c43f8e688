"""Assign: who does what, in which order, and whether the team reads its notes."""

from langgraph.runtime import Runtime

from graphville.teams.memory.team_memory import TeamMemory
from graphville.teams.nodes.state import Assignment, Plan, TaskContext, TaskState
from graphville.teams.questions.write import Role
from graphville.teams.tasks.task import Task

# A team that finds its own evidence may have been unlucky at first, so it gets so many tries.
FEWEST_WITH_TOOLS = 4


async def assign(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    context = runtime.context
    plan = _plan(context)
    attempt = new_attempt(context, with_notes=plan == "notes")
    cleared, ranking = context.task.cleared, attempt["ranking"]
    at_work = list(filter(cleared, ranking))[:1] if cleared else ranking
    return {**attempt, "plan": plan, "waiting": at_work if context.toolbox else [], "steps": []}


def new_attempt(context: TaskContext, with_notes: bool) -> TaskState:
    """Members bid by what they know of themselves. Without notes they go in their order, as a team
    with no memory does, unless the bids only find who is cleared for a ticket."""
    ranking, task, memory = context.members, context.task, context.memory
    if isinstance(memory, TeamMemory) and (with_notes or task.cleared):
        ranking = sorted(ranking, key=lambda member: -memory.bid(member, task.brief.gist))
    assignments = _assignments(task, ranking)
    return {"with_notes": with_notes, "ranking": ranking, "assignments": assignments, "turns": []}


def _plan(context: TaskContext) -> Plan:
    if not (memory := context.memory_on_trial):
        return "notes"
    gist, options = context.task.brief.gist, context.options
    if not any(memory.recall(member, gist, options.recall) for member in context.members):
        return "no notes"
    task = memory.embed([gist])[0]
    is_early = context.toolbox and memory.trials.count() < FEWEST_WITH_TOOLS
    is_trusted = not is_early and memory.trials.trust(task)
    if options.freeze:
        return "notes" if is_trusted else "no notes"
    if not is_trusted:
        return "try notes"
    # A tool may change the world, so the calls are never made twice.
    return "notes" if context.toolbox and not memory.trials.is_check_due(task) else "check notes"


def _assignments(task: Task, ranking: list[str]) -> list[Assignment]:
    if task.cleared:
        return [Assignment(member=member, role="solver") for member in ranking]
    if task.brief.form != "long":
        # Everyone answers alone, and the best has the last word.
        best, *others = ranking
        solvers = [Assignment(member=member, role="solver") for member in reversed(others)]
        return [*solvers, Assignment(member=best, role="reviewer" if others else "solver")]
    by_rank: list[Role] = ["solver", "reviewer", "planner"]
    roles = [*by_rank, *["adviser"] * len(ranking)]
    assignments = [
        Assignment(member=member, role=role) for member, role in zip(ranking, roles, strict=False)
    ]
    return assignments[2:] + assignments[:2]

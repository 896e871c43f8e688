"""Assign, recall and work: how a team gets a task done."""

from langgraph.runtime import Runtime

from graphville.chance import number
from graphville.teams.nodes.state import Assignment, TaskContext, TaskState, Turn, note_of
from graphville.teams.questions.choose import Choose
from graphville.teams.questions.notes import Handover
from graphville.teams.questions.solve import Solve
from graphville.teams.questions.write import Role, Write
from graphville.teams.tasks.task import Task


async def assign(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    """Members bid by what they know of themselves. Without memory, they go in their order."""
    context = runtime.context
    ranking, gist = context.members, context.task.brief.gist
    if memory := context.memory:
        ranking = sorted(ranking, key=lambda member: -memory.bid(member, gist))
    return {"ranking": ranking, "assignments": _assignments(context.task, ranking), "turns": []}


def _assignments(task: Task, ranking: list[str]) -> list[Assignment]:
    if task.cleared:
        return [Assignment(member=member, role="solver") for member in ranking]
    if task.brief.form != "long":
        # Everyone answers, and the best has the last word.
        first, *others = reversed(ranking)
        return [Assignment(member=first, role="solver")] + [
            Assignment(member=m, role="reviewer") for m in others
        ]
    by_rank: list[Role] = ["solver", "reviewer", "planner"]
    roles = [*by_rank, *["adviser"] * len(ranking)]
    assignments = [
        Assignment(member=member, role=role) for member, role in zip(ranking, roles, strict=False)
    ]
    return assignments[2:] + assignments[:2]


async def recall(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    context, member = runtime.context, state["assignments"][len(state["turns"])].member
    found = (
        context.memory.recall(member, context.task.brief.gist, context.recall)
        if context.memory
        else []
    )
    return {"recalled": list(found)}


async def work(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    """A member's prompt holds the brief, its own notes and what was handed over: nothing else."""
    context, turns = runtime.context, state["turns"]
    assignment, brief = state["assignments"][len(turns)], context.task.brief
    turn = Turn(member=assignment.member, role=assignment.role)
    if context.task.cleared and not context.task.cleared(assignment.member):
        return {"turns": [*turns, turn]}
    notes, reason = [note_of(item) for item in state["recalled"]], ""
    handed = [handover(earlier) for earlier in turns if earlier.text is not None]
    if brief.form == "choice":
        luck = number(context.mind.ledger.settings.seed, context.tick, "guess")
        options = list(brief.choices)
        choose = Choose(task=brief.text, options=options, memories=notes, handed=handed, luck=luck)
        text = (await context.ask(choose, assignment.member, "work")).choice
    elif brief.form == "short":
        solve = Solve(task=brief.text, memories=notes, handed=handed)
        solution = await context.ask(solve, assignment.member, "work")
        text, reason = solution.answer, solution.reason
    else:
        profiles = brief.profiles or ("",)
        profile = profiles[context.members.index(assignment.member) % len(profiles)]
        write = Write(
            task=brief.text, role=assignment.role, profile=profile, memories=notes, handed=handed
        )
        text = (await context.ask(write, assignment.member, "work")).text
    recalled = [item.id for item in state["recalled"]]
    done = {"text": text, "reason": reason, "recalled": recalled, "notes": notes}
    return {"turns": [*turns, turn.model_copy(update=done)]}


def handover(turn: Turn) -> Handover:
    text = "Not cleared for this; handing it over." if turn.text is None else turn.text
    said = f"{text} ({turn.reason})" if turn.reason else text
    return Handover(member=turn.member, role=turn.role, text=said)

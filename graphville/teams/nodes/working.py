"""Assign, recall and work: how a team gets a task done."""

from langgraph.runtime import Runtime

from graphville.chance import number
from graphville.teams.memory.team_memory import TeamMemory
from graphville.teams.nodes.state import Assignment, TaskContext, TaskState, Turn, note_of
from graphville.teams.nodes.using_tools import calls_of, evidence_of, messages
from graphville.teams.questions.choose import Choose
from graphville.teams.questions.choose_several import ChooseSeveral
from graphville.teams.questions.notes import Handover, Note, listed
from graphville.teams.questions.solve import Solve
from graphville.teams.questions.write import Role, Write
from graphville.teams.tasks.task import SEPARATOR, Task


async def assign(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    """Members bid by what they know of themselves. Without memory, they go in their order."""
    context = runtime.context
    ranking, gist = context.members, context.task.brief.gist
    if isinstance(memory := context.memory, TeamMemory):
        ranking = sorted(ranking, key=lambda member: -memory.bid(member, gist))
    cleared = context.task.cleared
    at_work = list(filter(cleared, ranking))[:1] if cleared else ranking
    return {
        "ranking": ranking,
        "assignments": _assignments(context.task, ranking),
        "waiting": at_work if context.toolbox else [],
        "steps": [],
        "turns": [],
    }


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
    context, waiting = runtime.context, state["waiting"]
    member = waiting[0] if waiting else state["assignments"][len(state["turns"])].member
    memory, gist, options = context.memory, context.task.brief.gist, context.options
    if options.memory == "marble":
        # MARBLE's memory is the member's log of this task. Every prompt has one call anyway.
        log = calls_of(member, state["steps"])
        at_hand = log[-1] if log and waiting else evidence_of(member, state["steps"])
        notes = [
            Note(about=f"In this task, {call.request}", lesson=call.shown(options.result_length))
            for call in log
            if call is not at_hand
        ]
        return {"recalled": [], "notes": notes}
    only_reports = bool(waiting) and len(calls_of(member, state["steps"])) == options.rounds
    if memory is None or only_reports:
        return {"recalled": [], "notes": []}
    found = (
        memory.recall(member, gist, options.recall)
        if isinstance(memory, TeamMemory)
        else memory.recall(member, gist)
    )
    return {"recalled": [item.id for item in found], "notes": [note_of(item) for item in found]}


async def work(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    context, turns = runtime.context, state["turns"]
    assignment = state["assignments"][len(turns)]
    turn = Turn(member=assignment.member, role=assignment.role)
    if not context.task.cleared or context.task.cleared(turn.member):
        text, reason = await _answer(state, context, assignment)
        remembered = {"recalled": state["recalled"], "notes": state["notes"]}
        turn = turn.model_copy(update={"text": text, "reason": reason, **remembered})
    return {"turns": [*turns, turn]}


async def _answer(state: TaskState, context: TaskContext, who: Assignment) -> tuple[str, str]:
    """A prompt holds the brief, what the others said, and the member's own notes and last result:
    nothing else."""
    brief, notes, member = context.task.brief, state["notes"], who.member
    handed = [handover(earlier) for earlier in state["turns"] if earlier.text is not None]
    said, call = messages(state["steps"]), evidence_of(member, state["steps"])
    seen = call.shown(context.options.result_length) if call else ""
    luck, options = (
        number(context.mind.ledger.settings.seed, context.tick, "guess"),
        [*brief.choices],
    )
    if brief.form == "several":
        several = ChooseSeveral(
            task=brief.text, messages=said, handed=handed, memories=notes, last_result=seen,
            options=options, count=brief.picks, luck=luck,
        )  # fmt: skip
        return SEPARATOR.join((await context.ask(several, member, "work")).choices), ""
    evidence = [*listed("Messages:", said), *(("Your last result:", seen) if seen else ())]
    task = "\n".join([brief.text, *evidence])
    if brief.form == "choice":
        choose = Choose(task=task, options=options, memories=notes, handed=handed, luck=luck)
        return (await context.ask(choose, member, "work")).choice, ""
    if brief.form == "short":
        solve = Solve(task=task, memories=notes, handed=handed)
        solution = await context.ask(solve, member, "work")
        return solution.answer, solution.reason
    profile = context.profile(member)
    write = Write(task=task, role=who.role, profile=profile, memories=notes, handed=handed)
    return (await context.ask(write, member, "work")).text, ""


def handover(turn: Turn) -> Handover:
    text = "Not cleared for this; handing it over." if turn.text is None else turn.text
    said = f"{text} ({turn.reason})" if turn.reason else text
    return Handover(member=turn.member, role=turn.role, text=said)

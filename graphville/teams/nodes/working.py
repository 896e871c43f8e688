"""Recall and work: a member's notes, and its turn."""

from langgraph.runtime import Runtime

from graphville.chance import number
from graphville.teams.memory.team_memory import TeamMemory
from graphville.teams.nodes.state import TaskContext, TaskState, Turn, note_of
from graphville.teams.nodes.using_tools import calls_of, evidence_of, messages
from graphville.teams.questions.choose import Choose
from graphville.teams.questions.choose_several import ChooseSeveral
from graphville.teams.questions.notes import Handover, Note, listed
from graphville.teams.questions.solve import Solve
from graphville.teams.questions.write import Write
from graphville.teams.tasks.task import SEPARATOR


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
    if memory is None or only_reports or not state["with_notes"]:
        return {"recalled": [], "notes": []}
    found = (
        memory.recall(member, gist, options.recall)
        if isinstance(memory, TeamMemory)
        else memory.recall(member, gist)
    )
    return {"recalled": [item.id for item in found], "notes": [note_of(item) for item in found]}


async def work(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    context, turns = runtime.context, state["turns"]
    turn = Turn(**state["assignments"][len(turns)].model_dump())
    if not context.task.cleared or context.task.cleared(turn.member):
        turn = turn.model_copy(update={"recalled": state["recalled"], "notes": state["notes"]})
        take_turn = _open_turn if context.task.brief.form == "long" else _closed_turn
        turn = await take_turn(state, context, turn)
    return {"turns": [*turns, turn]}


async def _open_turn(state: TaskState, context: TaskContext, turn: Turn) -> Turn:
    """Each builds on the work so far, but an adviser does not read the other advisers."""
    earlier = [each for each in state["turns"] if each.role != turn.role]
    return await _answered(state, context, turn, earlier, messages(state["steps"]))


async def _closed_turn(state: TaskState, context: TaskContext, turn: Turn) -> Turn:
    """Each answers alone. Then the reviewer reads the others, if they have anything to add."""
    own, said = messages(state["steps"], turn.member), messages(state["steps"])
    view = await _answered(state, context, turn, [], own)
    is_agreed = said == own and all(each.text == view.text for each in state["turns"])
    if turn.role != "reviewer" or is_agreed:
        return view
    decided = await _answered(state, context, turn, [view, *state["turns"]], said)
    return decided.model_copy(update={"own_view": view.text})


async def _answered(
    state: TaskState, context: TaskContext, turn: Turn, earlier: list[Turn], said: list[str]
) -> Turn:
    """A prompt holds the brief, what was said, and the member's own notes and last result: nothing
    else."""
    brief, notes, member, reason = context.task.brief, turn.notes, turn.member, ""
    handed, call = list(map(handover, earlier)), evidence_of(member, state["steps"])
    seen = call.shown(context.options.result_length) if call else ""
    luck = number(context.mind.ledger.settings.seed, context.tick, "guess")
    evidence = [*listed("Messages:", said), *(("Your last result:", seen) if seen else ())]
    task, options = "\n".join([brief.text, *evidence]), list(brief.choices)
    if brief.form == "several":
        several = ChooseSeveral(
            task=brief.text, messages=said, handed=handed, memories=notes, last_result=seen,
            options=options, count=brief.picks, luck=luck,
        )  # fmt: skip
        text = SEPARATOR.join((await context.ask(several, member, "work")).choices)
    elif brief.form == "choice":
        choose = Choose(task=task, options=options, memories=notes, handed=handed, luck=luck)
        text = (await context.ask(choose, member, "work")).choice
    elif brief.form == "short":
        solve = Solve(task=task, memories=notes, handed=handed)
        solution = await context.ask(solve, member, "work")
        text, reason = solution.answer, solution.reason
    else:
        profile = context.profile(member)
        write = Write(task=task, role=turn.role, profile=profile, memories=notes, handed=handed)
        text = (await context.ask(write, member, "work")).text
    return turn.model_copy(update={"text": text, "reason": reason})


def handover(turn: Turn) -> Handover:
    text = "Not cleared for this; handing it over." if turn.text is None else turn.text
    said = f"{text} ({turn.reason})" if turn.reason else text
    return Handover(member=turn.member, role=turn.role, text=said)

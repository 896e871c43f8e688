"""Assign, recall and work: how a team gets a task done."""

from langgraph.runtime import Runtime

from graphville.chance import number
from graphville.teams.nodes.state import Job, Seat, Turn, Workplace, note_of
from graphville.teams.questions.choose import Choose
from graphville.teams.questions.notes import Handover
from graphville.teams.questions.solve import Solve
from graphville.teams.questions.write import Role, Write
from graphville.teams.tasks.task import Task


async def assign(state: Job, runtime: Runtime[Workplace]) -> Job:
    """Members bid by what they know of themselves. Without memory, they go in their order."""
    place = runtime.context
    ranking, gist = place.members, place.task.brief.gist
    if memory := place.memory:
        ranking = sorted(ranking, key=lambda member: -memory.bid(member, gist))
    return {"ranking": ranking, "seats": _seats(place.task, ranking), "turns": []}


def _seats(task: Task, ranking: list[str]) -> list[Seat]:
    if task.cleared:
        return [Seat(member=member, role="solver") for member in ranking]
    if task.brief.form != "long":
        # Everyone answers, and the best has the last word.
        first, *others = reversed(ranking)
        return [Seat(member=first, role="solver")] + [
            Seat(member=m, role="reviewer") for m in others
        ]
    by_rank: list[Role] = ["solver", "reviewer", "planner"]
    roles = [*by_rank, *["adviser"] * len(ranking)]
    seats = [Seat(member=member, role=role) for member, role in zip(ranking, roles, strict=False)]
    return seats[2:] + seats[:2]


async def recall(state: Job, runtime: Runtime[Workplace]) -> Job:
    place, member = runtime.context, state["seats"][len(state["turns"])].member
    found = place.memory.recall(member, place.task.brief.gist, place.recall) if place.memory else []
    return {"recalled": list(found)}


async def work(state: Job, runtime: Runtime[Workplace]) -> Job:
    """A member's prompt holds the brief, its own notes and what was handed over: nothing else."""
    place, turns = runtime.context, state["turns"]
    seat, brief = state["seats"][len(turns)], place.task.brief
    turn = Turn(member=seat.member, role=seat.role)
    if place.task.cleared and not place.task.cleared(seat.member):
        return {"turns": [*turns, turn]}
    notes, reason = [note_of(item) for item in state["recalled"]], ""
    handed = [handover(earlier) for earlier in turns if earlier.text is not None]
    if brief.form == "choice":
        luck = number(place.mind.ledger.settings.seed, place.tick, "guess")
        options = list(brief.choices)
        choose = Choose(task=brief.text, options=options, memories=notes, handed=handed, luck=luck)
        text = (await place.ask(choose, seat.member, "work")).choice
    elif brief.form == "short":
        solve = Solve(task=brief.text, memories=notes, handed=handed)
        solution = await place.ask(solve, seat.member, "work")
        text, reason = solution.answer, solution.reason
    else:
        profiles = brief.profiles or ("",)
        profile = profiles[place.members.index(seat.member) % len(profiles)]
        write = Write(
            task=brief.text, role=seat.role, profile=profile, memories=notes, handed=handed
        )
        text = (await place.ask(write, seat.member, "work")).text
    recalled = [item.id for item in state["recalled"]]
    done = {"text": text, "reason": reason, "recalled": recalled, "notes": notes}
    return {"turns": [*turns, turn.model_copy(update=done)]}


def handover(turn: Turn) -> Handover:
    text = "Not cleared for this; handing it over." if turn.text is None else turn.text
    said = f"{text} ({turn.reason})" if turn.reason else text
    return Handover(member=turn.member, role=turn.role, text=said)

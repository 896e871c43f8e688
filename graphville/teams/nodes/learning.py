"""Learn and consolidate: the only nodes that change a team's episodes and procedures."""

import asyncio

from langgraph.runtime import Runtime

from graphville.teams.memory.consolidation import Cluster, new_clusters
from graphville.teams.memory.records import PASS_MARK, Episode, Procedure, holder_of
from graphville.teams.memory.team_memory import TeamMemory
from graphville.teams.nodes.state import NewProcedure, TaskContext, TaskState, Turn, note_of
from graphville.teams.nodes.using_tools import calls_of, evidence_of
from graphville.teams.questions.distil import Distil, ProcedureText
from graphville.teams.questions.lesson import Lesson, ToolLesson
from graphville.teams.questions.write import ANSWERING
from graphville.teams.tools.tool import ToolCall
from graphville.text.words import clip, one_line

LONGEST_ACTION, MOST_EXAMPLES = 300, 4
# How much of each call, and of its result, a lesson is drawn from. It needs more of the result
# that the member answered from, to say how that should be read.
LONGEST_REQUEST, LONGEST_EXCERPT, LONGEST_EVIDENCE = 150, 120, 400


async def learn(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    """Each member who had a turn keeps an episode, with a lesson if it did any work."""
    context, outcome, memory = runtime.context, state["outcome"], _memory(runtime)
    took_part = {turn.member for turn in state["turns"]}
    team, episodes = tuple(m for m in state["ranking"] if m in took_part), []
    lessons = await asyncio.gather(*(_lesson(state, context, turn) for turn in state["turns"]))
    for turn, lesson in zip(state["turns"], lessons, strict=True):
        mark = outcome.marks[turn.member]
        used, worked = _use_of_notes(state, context, turn)
        episode = Episode(
            id=memory.next_id(turn.member),
            agent=turn.member,
            time=context.time,
            task=context.task.brief.gist,
            team=team,
            role=turn.role,
            action=_action(turn),
            score=outcome.ts or 0,
            credit=mark.score,
            context=mark.feedback,
            lesson=lesson,
            procedures_used=tuple(note for note in used if note in memory.procedures),
            episodes_used=tuple(note for note in used if note not in memory.procedures),
            worked_on_trial=worked,
            tool_calls=tuple(calls_of(turn.member, state["steps"])),
        )
        memory.add_episode(episode)
        episodes.append(episode)
    if trial := state.get("trial"):
        memory.add_trial(context.task.brief.gist, trial)
    return {"episodes": episodes}


def _use_of_notes(
    state: TaskState, context: TaskContext, turn: Turn
) -> tuple[list[str], bool | None]:
    """The notes that a member read, and whether they worked if their answer was set aside."""
    if state["plan"] != "try notes" or turn.text is None:
        return turn.recalled, None
    assert context.task.mark
    turns = state["set_aside"].turns
    tried = next(each for each in turns if each.member == turn.member)
    answer = tried.text if tried.role in ANSWERING else turns[-1].text
    return tried.recalled, context.task.mark(answer or "").score > PASS_MARK


async def _lesson(state: TaskState, context: TaskContext, turn: Turn) -> str:
    if turn.text is None:
        return ""
    asked = experience(state, context, turn)
    # With only a choice and the right one to go by, a model makes up reasons that bury the answer.
    is_told = asked.right and context.task.brief.form == "choice" and not state["steps"]
    if is_told and not context.follows_the_paper:
        return asked.facts()
    return (await context.ask(asked, turn.member, "learn")).lesson


def experience(state: TaskState, context: TaskContext, turn: Turn) -> Lesson:
    outcome, task = state["outcome"], context.task
    mark = outcome.marks[turn.member]
    lesson = Lesson(
        task=task.brief.gist,
        action=_action(turn),
        credit=round((outcome.ts or 0) if task.cleared else mark.score),
        success=mark.score > PASS_MARK,
        feedback=mark.feedback,
        right=mark.right,
        is_open=task.brief.form == "long",
    )
    if not (evidence := evidence_of(turn.member, state["steps"])):
        return lesson
    calls = [
        _excerpt(call, LONGEST_EVIDENCE if call is evidence else LONGEST_EXCERPT)
        for call in calls_of(turn.member, state["steps"])
    ]
    return ToolLesson(
        **lesson.model_dump(), calls=calls, evidence=_excerpt(evidence, LONGEST_EXCERPT)
    )


def _excerpt(call: ToolCall, length: int) -> str:
    result = clip(one_line(call.shown(len(call.result))), length)
    return f"{clip(one_line(call.request), LONGEST_REQUEST)} gave: {result}"


def _action(turn: Turn) -> str:
    return clip(one_line(turn.text or "handed it over"), LONGEST_ACTION)


def due(state: TaskState, runtime: Runtime[TaskContext]) -> list[str]:
    """A member for each holder whose count of episodes has just passed a multiple of N."""
    memory, every = _memory(runtime), runtime.context.options.consolidate_every
    holders = [holder_of(episode.id) for episode in state["episodes"]]
    members = {holder: e.agent for holder, e in zip(holders, state["episodes"], strict=True)}
    return [m for h, m in members.items() if len(memory.episodes[h]) % every < holders.count(h)]


async def consolidate(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    memory, drawn = _memory(runtime), []
    found = [(m, cluster) for m in due(state, runtime) for cluster in new_clusters(memory, m)]
    drafts = await asyncio.gather(*(_procedure(runtime.context, *pair) for pair in found))
    for (member, cluster), draft in zip(found, drafts, strict=True):
        procedure = draft.model_copy(update={"id": memory.next_id(member)})
        replacing = [old.id for old in cluster.subsumed]
        memory.add_procedure(procedure, replacing)
        drawn.append(NewProcedure(procedure=procedure, replacing=replacing))
    return {"drawn": drawn}


async def _procedure(context: TaskContext, member: str, cluster: Cluster) -> Procedure:
    """It gets its id when it is stored."""
    sources = tuple(episode.id for episode in cluster.successes)
    if old := cluster.confirmed():
        return old.model_copy(update={"sources": sources, "updated": context.time})
    latest = list(dict.fromkeys(map(note_of, reversed(cluster.successes))))[:MOST_EXAMPLES]
    method: ProcedureText = await context.ask(Distil(memories=latest), member, "consolidate")
    # The same advice under a new title must not shed its failures.
    same = [old for old in cluster.subsumed if old.strategy == method.strategy]
    return Procedure(
        id="",
        agent=member,
        title=method.title,
        strategy=method.strategy,
        created=min((old.created for old in same), default=context.time),
        updated=context.time,
        successes=len(sources),
        failures=sum(old.failures for old in same),
        sources=sources,
    )


def _memory(runtime: Runtime[TaskContext]) -> TeamMemory:
    assert isinstance(runtime.context.memory, TeamMemory)
    return runtime.context.memory

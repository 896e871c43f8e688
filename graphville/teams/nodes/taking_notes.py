"""Take notes: A-Mem's update, which stands in place of learn and consolidate."""

import asyncio

from langgraph.runtime import Runtime

from graphville.teams.memory.a_mem import AMem, LinkedNote
from graphville.teams.nodes.learning import experience
from graphville.teams.nodes.state import TaskContext, TaskState, Turn, note_of
from graphville.teams.questions.annotate import Annotate
from graphville.teams.questions.evolve import SAME, Evolve


async def take_notes(state: TaskState, runtime: Runtime[TaskContext]) -> TaskState:
    """Each member who did any work writes a note, links it, and may change its neighbours."""
    context, memory = runtime.context, runtime.context.memory
    assert isinstance(memory, AMem)

    async def write(turn: Turn) -> list[LinkedNote]:
        task, content = context.task.brief.gist, experience(state, context, turn).facts()
        about = await context.ask(Annotate(task=task, content=content), turn.member, "take_notes")
        note = LinkedNote(
            id=memory.next_id(turn.member),
            agent=turn.member,
            time=context.time,
            task=task,
            content=content,
            **about.model_dump(),
        )
        return await _evolved(context, note, memory.nearest(turn.member, note.text))

    # Notes are private, so no member's depend on another's.
    each = await asyncio.gather(*(write(turn) for turn in state["turns"] if turn.text is not None))
    written = [note for notes in each for note in notes]
    for note in written:
        memory.put(note)
    return {"linked_notes": written}


async def _evolved(
    context: TaskContext, note: LinkedNote, neighbours: list[LinkedNote]
) -> list[LinkedNote]:
    """The new note with its links, and then the neighbours that it changed."""
    if not neighbours:
        return [note]
    question = Evolve(note=note_of(note), neighbours=list(map(note_of, neighbours)))
    answer = await context.ask(question, note.agent, "take_notes")
    links, changed = [], []
    for change in {change.number: change for change in answer.neighbours}.values():
        old = neighbours[change.number - 1]
        links += [old.id] * change.link
        tags = old.tags if all(map(_is_same, change.tags)) else tuple(change.tags)
        about = old.context if _is_same(change.context) else change.context
        if (tags, about) != (old.tags, old.context):
            changed.append(old.model_copy(update={"tags": tags, "context": about}))
    return [note.model_copy(update={"links": tuple(links)}), *changed]


def _is_same(text: str) -> bool:
    return text.casefold().rstrip(".") == SAME

"""A team's task: assign, recall, use tools, work, try notes, score, learn, consolidate."""

from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphville.teams.memory.a_mem import AMem
from graphville.teams.nodes.assigning import assign
from graphville.teams.nodes.learning import consolidate, due, learn
from graphville.teams.nodes.scoring import score
from graphville.teams.nodes.state import TaskContext, TaskState
from graphville.teams.nodes.taking_notes import take_notes
from graphville.teams.nodes.trying_notes import try_notes
from graphville.teams.nodes.using_tools import use_tool
from graphville.teams.nodes.working import recall, work

Team = CompiledStateGraph[TaskState, TaskContext, TaskState, TaskState]
TaskRuntime = Runtime[TaskContext]


def build_team() -> Team:
    graph = StateGraph(TaskState, context_schema=TaskContext)
    for node in (assign, recall, use_tool, work, try_notes, score, learn, consolidate, take_notes):
        graph.add_node(node)
    graph.add_edge(START, "assign")
    graph.add_edge("assign", "recall")
    graph.add_conditional_edges("recall", after_recall, {"rounds": "use_tool", "answer": "work"})
    graph.add_edge("use_tool", "recall")
    graph.add_conditional_edges(
        "work", after_work, {"hand over": "recall", "answered": "try_notes"}
    )
    graph.add_conditional_edges(
        "try_notes", after_trying, {"with notes": "recall", "done": "score"}
    )
    graph.add_conditional_edges(
        "score", after_score, {"remember": "learn", "A-Mem": "take_notes", "forget": END}
    )
    graph.add_conditional_edges("learn", after_learn, {"due": "consolidate", "not due": END})
    graph.add_edge("consolidate", END)
    graph.add_edge("take_notes", END)
    return graph.compile(checkpointer=False, name="team")


async def after_recall(state: TaskState) -> Literal["rounds", "answer"]:
    return "rounds" if state["waiting"] else "answer"


async def after_work(state: TaskState, runtime: TaskRuntime) -> Literal["hand over", "answered"]:
    taken = runtime.context.task.cleared and state["turns"][-1].text is not None
    return "answered" if taken or len(state["turns"]) == len(state["assignments"]) else "hand over"


async def after_trying(state: TaskState) -> Literal["with notes", "done"]:
    return "done" if state["turns"] else "with notes"


async def after_score(
    state: TaskState, runtime: TaskRuntime
) -> Literal["remember", "A-Mem", "forget"]:
    is_marked = state["outcome"].ts is not None
    if runtime.context.memory is None or runtime.context.options.freeze or not is_marked:
        return "forget"
    return "A-Mem" if isinstance(runtime.context.memory, AMem) else "remember"


async def after_learn(state: TaskState, runtime: TaskRuntime) -> Literal["due", "not due"]:
    return "due" if due(state, runtime) else "not due"

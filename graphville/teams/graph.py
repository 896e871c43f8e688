"""A team's task: assign, recall, work and hand over, score, learn, consolidate."""

from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphville.teams.nodes.learning import consolidate, due, learn
from graphville.teams.nodes.scoring import score
from graphville.teams.nodes.state import TaskContext, TaskState
from graphville.teams.nodes.working import assign, recall, work

Team = CompiledStateGraph[TaskState, TaskContext, TaskState, TaskState]
TaskRuntime = Runtime[TaskContext]


def build_team() -> Team:
    graph = StateGraph(TaskState, context_schema=TaskContext)
    for node in (assign, recall, work, score, learn, consolidate):
        graph.add_node(node)
    graph.add_edge(START, "assign")
    graph.add_edge("assign", "recall")
    graph.add_edge("recall", "work")
    graph.add_conditional_edges("work", after_work, {"hand over": "recall", "answered": "score"})
    graph.add_conditional_edges("score", after_score, {"remember": "learn", "forget": END})
    graph.add_conditional_edges("learn", after_learn, {"due": "consolidate", "not due": END})
    graph.add_edge("consolidate", END)
    return graph.compile(checkpointer=False, name="team")


async def after_work(state: TaskState, runtime: TaskRuntime) -> Literal["hand over", "answered"]:
    taken = runtime.context.task.cleared and state["turns"][-1].text is not None
    return "answered" if taken or len(state["turns"]) == len(state["assignments"]) else "hand over"


async def after_score(state: TaskState, runtime: TaskRuntime) -> Literal["remember", "forget"]:
    return "remember" if runtime.context.memory and runtime.context.learns else "forget"


async def after_learn(state: TaskState, runtime: TaskRuntime) -> Literal["due", "not due"]:
    return "due" if due(state, runtime) else "not due"

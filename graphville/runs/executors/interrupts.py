"""LangGraph's `interrupt()` in a plug-in: the run stops, and the step is run again with answers."""

import json
from collections.abc import Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from graphville.errors import RunStopped
from graphville.graphs.blueprint import Blueprint
from graphville.nodes.context import Context
from graphville.nodes.state import Step
from graphville.runs.storage.checkpoints import serializer
from graphville.text.words import one_line


class Asked(RunStopped):
    """A plug-in waits for the user's answer. `question` is what it gave to `interrupt()`."""

    resident: str
    question: Any


def check_answered(done: Any, context: Context) -> None:
    for interrupt in done.get("__interrupt__", ()):
        name, value = context.identity.persona.name, interrupt.value
        if context.commons.settings.staleness:
            raise RunStopped("A plug-in can call interrupt() only with --staleness 0.")
        text = (
            value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
        )
        asked = Asked(f"A plug-in asks about {name}: {one_line(text)}")
        asked.resident, asked.question = name, value
        raise asked


async def answered(
    blueprint: Blueprint,
    inputs: Step,
    config: RunnableConfig,
    context: Context,
    answers: Sequence[str],
) -> Any:
    """From the step's start, so that a replay takes the same path. The journal has its replies."""
    graph = blueprint.compile(InMemorySaver(serde=serializer()))
    config = {**config, "configurable": {"thread_id": "answered"}}
    done = await graph.ainvoke(inputs, config, context=context)
    for answer in answers:
        done = await graph.ainvoke(Command(resume=answer), config, context=context)
    return done

"""Runs residents' graphs, and takes up a step that a stop left half done."""

import asyncio
import contextvars
from typing import cast

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphRecursionError

from graphville import __version__
from graphville.errors import GraphvilleError, RunStopped
from graphville.graphs.blueprint import Cognition
from graphville.graphs.fitting import Kit
from graphville.language.phrases import speaking, spoken
from graphville.minds.mind import before_a_call
from graphville.nodes.context import Context
from graphville.nodes.state import Effects, Hearing, ResidentState, Step
from graphville.runs.checkpoints import Saver

MOST_NODES_A_STEP = 100


class Stepper:
    def __init__(self, saver: Saver | None = None) -> None:
        self._saver = saver
        self._graphs: dict[Kit, Cognition] = {}

    async def step(self, name: str, kit: Kit, inputs: Step, context: Context) -> Step:
        """`name` is the same whenever this very step is run, which lets it be taken up again."""
        if kit not in self._graphs:
            self._graphs[kit] = kit.blueprint().compile(self._saver)
        language, thread = spoken(), f"{name} (v{__version__})"

        async def run() -> Step:
            with speaking(language):
                return await self._step(self._graphs[kit], thread, whole(inputs), context)

        try:
            # In a clean context, the graph isn't made a subgraph of the conversation that calls it.
            return await asyncio.create_task(run(), context=contextvars.Context())
        except GraphRecursionError:
            raise RunStopped(
                f"{context.identity.persona.name}'s step passed through {MOST_NODES_A_STEP} nodes "
                f"and did not end. Look for a loop in the edges of: {', '.join(kit.names)}."
            ) from None
        finally:
            if self._saver:
                self._saver.release(thread)

    async def _step(self, graph: Cognition, thread: str, inputs: Step, context: Context) -> Step:
        saver, config = self._saver, RunnableConfig(recursion_limit=MOST_NODES_A_STEP)
        if not saver:
            return cast(Step, await graph.ainvoke(inputs, config, context=context))
        config["configurable"] = {"thread_id": thread}
        before_a_call.set(lambda: saver.write(thread))
        try:
            if await saver.aget_tuple(config):
                done = await graph.ainvoke(None, config, context=context, durability="sync")
                if isinstance(done["me"], ResidentState) and isinstance(done["effects"], Effects):
                    return cast(Step, done)
                await saver.adelete_thread(thread)
        except GraphvilleError:
            raise
        except Exception:
            # A checkpoint only saves time: the journal can take the step there again.
            await saver.adelete_thread(thread)
        return cast(Step, await graph.ainvoke(inputs, config, context=context, durability="sync"))


def whole(inputs: Step) -> Step:
    """With what a node may read even if a plug-in's edge skips the node that writes it."""
    return {"percepts": [], "noticed": [], "hearing": Hearing(), **inputs}

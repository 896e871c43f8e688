"""Runs residents' graphs, and takes up a step that a stop left half done."""

import asyncio
import contextvars
from collections.abc import Sequence
from typing import cast

from langchain_core.runnables import RunnableConfig
from langgraph.errors import GraphRecursionError

from graphville import __version__
from graphville.errors import GraphvilleError, RunStopped
from graphville.graphs.blueprint import Cognition, Occasion
from graphville.graphs.plugin_set import PluginSet
from graphville.minds.mind import before_a_call
from graphville.nodes.context import Context
from graphville.nodes.state import Effects, ResidentState, Step
from graphville.runs.executors.interrupts import answered, check_answered
from graphville.runs.storage.checkpoints import Saver
from graphville.text.phrases import speaking, spoken

MOST_NODES_A_STEP = 100


class GraphRunner:
    def __init__(self, saver: Saver | None = None) -> None:
        self.saver = saver
        self._graphs: dict[tuple[PluginSet, Occasion], Cognition] = {}

    async def step(
        self,
        name: str,
        plugin_set: PluginSet,
        inputs: Step,
        context: Context,
        answers: Sequence[str] = (),
    ) -> Step:
        """`name` is the same whenever this very step is run, which lets it be taken up again."""
        talk = inputs.get("dialogue")
        occasion: Occasion = "step" if not talk else "turn" if talk.turns_left else "parting"
        if not (graph := self._graphs.get((plugin_set, occasion))):
            graph = plugin_set.blueprint(occasion).compile(self.saver)
            self._graphs[plugin_set, occasion] = graph
        language, thread = spoken(), f"{name} (v{__version__})"

        async def run() -> Step:
            with speaking(language):
                if answers:
                    config = RunnableConfig(recursion_limit=MOST_NODES_A_STEP)
                    done = await answered(
                        plugin_set.blueprint(occasion), whole(inputs), config, context, answers
                    )
                else:
                    done = await self._step(graph, thread, whole(inputs), context)
            check_answered(done, context)
            return cast(Step, done)

        try:
            # In a clean context, the graph isn't made a subgraph of the conversation that calls it.
            return await asyncio.create_task(run(), context=contextvars.Context())
        except GraphRecursionError:
            raise RunStopped(
                f"{context.identity.persona.name}'s step passed through {MOST_NODES_A_STEP} nodes "
                f"and did not end. Look for a loop in the edges of: {', '.join(plugin_set.names)}."
            ) from None
        finally:
            if self.saver:
                self.saver.release(thread)

    async def _step(self, graph: Cognition, thread: str, inputs: Step, context: Context) -> Step:
        saver, config = self.saver, RunnableConfig(recursion_limit=MOST_NODES_A_STEP)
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
    return {"percepts": [], "noticed": [], **inputs}

"""A resident's graph for LangGraph's dev server, which finds it through `langgraph.json`.

It is the first step of the first resident of the bundled town, on the rules mind. Nothing is saved.
"""

from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime
from pydantic import BaseModel, Field

from graphville.graphs.blueprint import Cognition, View
from graphville.graphs.cognition import cognition
from graphville.minds.embedders.embedder import LEXICAL, Embedder
from graphville.minds.journal import Scratch
from graphville.minds.mind import Mind
from graphville.nodes.state import Step
from graphville.runs.executors.graph_runner import whole
from graphville.runs.executors.local import LocalExecutor, StepRequest
from graphville.runs.simulation import Simulation
from graphville.runs.starting import set_up
from graphville.scenario.reader import load_scenario
from graphville.world.senses import Percept


class Example(BaseModel):
    whisper: str = Field("You have lost your keys", description="The resident's inner voice.")


class State(Step, total=False):
    whisper: str


def build() -> Cognition:
    setup = set_up(load_scenario("cafe"), {"mind": "rules", "embedder": LEXICAL})
    town = Simulation(setup, Mind(setup.settings, Scratch(), Embedder(setup.settings)))
    name, first = next(iter(town.residents.items()))
    assert isinstance(town.executor, LocalExecutor)
    view = Runtime(context=town.executor.context(StepRequest("", name, 0, town.stance(name), {})))

    async def example(state: Any, runtime: View) -> Step:
        text = state.get("whisper", Example().whisper).strip()
        whisper = Percept(kind="whisper", subject="", state="", text=text, cause="example")
        return whole({"me": first.state, "percepts": [*first.mail, *[whisper] * bool(text)]})

    def in_the_town(function: Any) -> Any:
        async def run(state: State) -> Any:
            return await function(state, view)

        return run

    blueprint = cognition()
    blueprint.add_after(START, "example", example)
    return blueprint.compile(None, in_the_town, StateGraph(State, input_schema=Example))


resident = build()

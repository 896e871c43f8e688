"""How much sooner does the embedded model answer a town than version 0.3.1 made it?

python -m benchmarks.inference [--limit N] [--model NAME]

The questions are spread evenly over those that Smallville's 25 residents ask in a morning on the
rules mind. They go first to the wheel, one at a time, as 0.3.1 served them, and then together to
the tuned server. On both sides the instructions and examples are read before the clock starts, as
they are after the first minutes of a run. Run it on a quiet machine.
"""

import argparse
import asyncio
import time
from collections import Counter
from contextlib import AbstractAsyncContextManager
from dataclasses import asdict
from typing import Any

from benchmarks.harness import MORNING, show
from graphville.lab.estimate import Listener
from graphville.minds.budget import Budget, Cost
from graphville.minds.caller import Caller
from graphville.minds.endpoints.chat import Request
from graphville.minds.endpoints.dialect import Rejections
from graphville.minds.endpoints.replies import Reply
from graphville.minds.journal import Origin, Scratch
from graphville.minds.ledger import Ledger
from graphville.minds.local import builds
from graphville.minds.local.embedded import Embedded
from graphville.minds.local.options import Options
from graphville.minds.local.server import Server, serve
from graphville.minds.local.tuning import fastest_server
from graphville.minds.local.weights import weights
from graphville.minds.question import Question
from graphville.progress import Progress
from graphville.runs.simulation import Simulation
from graphville.runs.starting import set_up, ticks_in
from graphville.scenario.reader import load_scenario
from graphville.scenario.schema import parse_time
from graphville.settings import Settings


async def morning(count: int) -> list[Question[Any]]:
    town, hours, start = MORNING
    scenario = load_scenario(town).model_copy(update={"hours": hours, "start": parse_time(start)})
    setup = set_up(scenario, {"embedder": "lexical"})
    mind = Listener(setup.settings)
    simulation = Simulation(setup, mind)
    for _ in range(ticks_in(setup, hours)):
        await simulation.tick()
    # Sorting by kind first gives each kind its share of the sample.
    asked = sorted(mind.asked, key=lambda a: (a[1].kind, a[0].tick, a[0].resident, a[1].prompt()))
    sample = [asked[(2 * n + 1) * len(asked) // (2 * count)] for n in range(count)]
    return [each.question for each in sorted(sample, key=lambda a: (a[0].tick, a[0].resident))]


class Counting(Embedded):
    def __init__(self, settings: Settings, server: Server) -> None:
        super().__init__(settings, server)
        self.tokens = Counter[str]()

    async def send(self, request: Request, timeout: float) -> Reply:
        reply = await super().send(request, timeout)
        usage = reply.usage
        self.tokens.update(read=usage.prompt - usage.cached, written=usage.completion)
        return reply


async def timed(
    serving: AbstractAsyncContextManager[Server], settings: Settings, questions: list[Question[Any]]
) -> dict[str, Any]:
    async with serving as server:
        endpoint = Counting(settings, server)
        for question in questions:
            async with endpoint.turn(endpoint.request(question, 0, [], Rejections())):
                pass
        caller = Caller(endpoint, Ledger(settings, Scratch(), Budget(settings, Cost())))
        started = time.monotonic()
        answers = await asyncio.gather(
            *(caller.ask(question, str(n), Origin(0)) for n, question in enumerate(questions))
        )
        seconds = time.monotonic() - started
        await endpoint.close()
    return {
        "build": server.build.name,
        "settings": asdict(server.options),
        "seconds": round(seconds, 1),
        **endpoint.tokens,
        "unanswered": answers.count(None),
    }


async def measure(model: str | None, count: int) -> dict[str, Any]:
    settings, questions = Settings(model=model), await morning(count)
    file, one_slot = weights(settings.name, Progress()), Options(settings.context)
    show(dict(Counter(question.kind for question in questions)))
    show(before := await timed(serve(builds.wheel(), file, one_slot), settings, questions))
    show(now := await timed(fastest_server(file, settings.context), settings, questions))
    return {
        "speedup": round(before["seconds"] / now["seconds"], 2),
        "build": now["build"],
        "questions": count,
        "seconds_before": before["seconds"],
        "seconds": now["seconds"],
        "tokens_a_second": round((now["read"] + now["written"]) / now["seconds"], 1),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="By default, the embedded model.")
    parser.add_argument("--limit", type=int, default=32, help="The number of questions.")
    given = parser.parse_args()
    show(asyncio.run(measure(given.model, given.limit)))

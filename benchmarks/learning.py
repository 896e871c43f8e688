"""The kernel's rejections, day by day, with the setting `learning` off and on (rules mind).

python -m benchmarks.learning [SCENARIO] [SEEDS]

A rejection is repeated if the same resident meets the same rule over the same room or person more
than once in the three days. Every one of such a series counts, on its own day.
"""

import asyncio
import sys
from collections import Counter
from datetime import timedelta

from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Scratch
from graphville.minds.mind import Mind
from graphville.runs.simulation import Simulation
from graphville.runs.starting import set_up
from graphville.scenario.reader import load_scenario
from graphville.world.tree import room_of

DAYS = 3


async def tally(scenario: str, seed: int, learning: bool) -> Counter[tuple[str, int]]:
    setup = set_up(load_scenario(scenario), {"mind": "rules", "seed": seed, "learning": learning})
    town = Simulation(setup, Mind(setup.settings, Scratch(), Embedder(setup.settings)))
    names = [resident.name for resident in setup.scenario.residents]
    counts: Counter[tuple[str, int]] = Counter()
    rejections = []
    for tick in range(setup.clock.ticks_in(timedelta(days=DAYS))):
        day = (setup.clock.at(tick) - setup.clock.start).days
        for event in (await town.tick()).history.events:
            counts["conversations", day] += event.kind == "conversation"
            if event.kind == "rejection":
                rule, reason, address = (event.data[key] for key in ("rule", "reason", "address"))
                person = next((name for name in names if reason.startswith(name)), "")
                rejections.append((day, (event.resident, rule, room_of(address or "") or person)))
    series = Counter(what for _, what in rejections)
    for day, what in rejections:
        counts["all rejections", day] += 1
        counts["repeated", day] += series[what] > 1
    return counts


def main(scenario: str = "examples/boarding_house.yaml", seeds: str = "3") -> None:
    for learning in (False, True):
        runs = [asyncio.run(tally(scenario, seed, learning)) for seed in range(int(seeds))]
        for measure in ("repeated", "all rejections", "conversations"):
            days = [sum(run[measure, day] for run in runs) for day in range(DAYS)]
            print(f"learning {'on' if learning else 'off'}, {measure} by day: {days}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

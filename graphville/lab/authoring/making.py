"""Makes a town of a population, with whatever that takes from a mind."""

from pathlib import Path
from typing import Any

from graphville.lab.authoring.asking import asking
from graphville.lab.authoring.biographies import add_biographies
from graphville.lab.authoring.circumstances import read_circumstances
from graphville.lab.authoring.generator import make_town
from graphville.lab.authoring.population import Population
from graphville.lab.authoring.stock import Sketch
from graphville.progress import Progress
from graphville.scenario.privacy import personal_among
from graphville.settings import Settings


async def town_of(
    population: Population,
    seed: int,
    sketch: Sketch | None,
    biographies: bool,
    settings: Settings,
    kept: Path,
    progress: Progress,
) -> dict[str, Any]:
    async with asking(settings, kept, progress) as asker:
        await read_circumstances(population, seed, asker)
        town = make_town(len(population.people), seed, sketch, population.people)
        if biographies:
            await add_biographies(town["residents"], population, asker)
    # What looks personal and was not held out, the user has named.
    personal = personal_among(
        (person.attributes for person in population.people), population.wording
    )
    return town | {
        "hold_out": population.hold_out or None,
        "include": [key for key in personal if key not in population.hold_out] or None,
        "wording": population.wording or None,
    }

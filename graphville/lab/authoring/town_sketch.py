"""Has a model sketch a town from a line of description."""

from collections.abc import Callable

from graphville.errors import InputError, RunStopped
from graphville.lab.authoring.sketch_questions import InventNews, InventPlaces, InventResident, Site
from graphville.lab.authoring.stock import NEIGHBOURHOOD, Person, Sketch, Venue
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.mind import Mind, prepare
from graphville.progress import Progress
from graphville.rules.everyday import EATERY
from graphville.settings import Settings
from graphville.text.words import one_line

LONGEST_DESCRIPTION, MOST_PLACES = 1000, 8


async def sketch_town(
    description: str, residents: int, settings: Settings, progress: Progress
) -> Sketch:
    """The model thinks up one neighbourhood at most, so a large town costs no more."""
    if len(description) > LONGEST_DESCRIPTION:
        raise InputError(f"A description may have {LONGEST_DESCRIPTION:,} characters. Shorten it.")
    prepare(settings, progress)
    mind = Mind(settings, Scratch(), Embedder(settings))
    mind.on_fallback = lambda origin, kind, problem: progress.note(
        f"The model gave no usable answer for the {kind.removeprefix('invent_')} ({problem}), "
        "so a stock one stands in."
    )
    try:
        with progress.task(f"Asking {settings.name} to think up the town") as advance:
            return await _sketch(
                mind, one_line(description), min(residents, NEIGHBOURHOOD), advance
            )
    except RunStopped as stop:
        raise InputError(f"{stop} Nothing was written.") from None
    finally:
        await mind.close()


async def _sketch(
    mind: Mind, setting: str, size: int, advance: Callable[[int, int], None]
) -> Sketch:
    count = min(3 + size // 4, MOST_PLACES)
    sites = await mind.ask(InventPlaces(setting=setting, count=count), Origin(0))
    venues, people = [_venue(site) for site in sites.places], list[Person]()
    for number in range(size if venues else 0):
        advance(number + 1, size + 2)
        venue, others = venues[number // 2 % len(venues)], {p.name: p.role for p in people}
        question = InventResident(setting=setting, others=others, workplace=venue.name)
        found = await mind.ask(question, Origin(number))
        if found.name:
            people.append(
                Person(found.name, found.job, venue, ", ".join(found.traits), found.project)
            )
            venue.roles.append(found.job)
    if venues and not any(EATERY.search(venue.name) for venue in venues):
        # With nowhere to eat out, those who don't work together would never meet.
        venues.append(_venue(Site(name="Dining Hall", things=["long table", "counter", "kettle"])))
    for venue in venues:
        venue.roles = venue.roles or ["manager", "assistant"]
    news = await mind.ask(InventNews(setting=setting), Origin(0))
    return Sketch(news.town, venues, people, news.dwelling.title(), news.occasion, news.rumour)


def _venue(site: Site) -> Venue:
    hours = "07:00-22:00" if EATERY.search(site.name) else "08:00-19:00"
    return Venue(site.name, hours, {"main area": site.things}, [])

"""What `check` says of a sound scenario: its size, and what may not go as its writer means."""

from collections import Counter
from collections.abc import Iterator

from graphville.rules.gatherings import read_gathering
from graphville.scenario.schema import Scenario, statements
from graphville.scenario.world_tree import addresses, build_tree
from graphville.text.names import People, Places
from graphville.text.times import read_date
from graphville.world.clock import stamp
from graphville.world.tree import SEPARATOR, place_of

MOST_CAUTIONS = 20
# Stands in for whichever part a statement leaves out, to see whether the rest is a gathering.
_ANYWHERE = "Anywhere"
_ON_RULES = "On the rules mind,"


def count_contents(scenario: Scenario) -> dict[str, int]:
    depths = Counter(address.count(SEPARATOR) for address in addresses(scenario))
    return {
        "residents": len(scenario.residents),
        "places": depths[0],
        "rooms": depths[1],
        "objects": depths[2],
        "memories": sum(len(resident.memories) for resident in scenario.residents),
        "events": len(scenario.events),
    }


def cautions(scenario: Scenario) -> list[str]:
    found = list(dict.fromkeys([*_too_late(scenario), *_gatherings(scenario)]))
    return found[:MOST_CAUTIONS]


def _too_late(scenario: Scenario) -> Iterator[str]:
    timed = [(f"the event `{event.kind}`", event.at) for event in scenario.events]
    timed += [(f"the meeting '{name}'", m.at) for name, m in scenario.meetings.items()]
    timed += [(f"the topic '{name}'", t.at) for name, t in scenario.topics.items() if t.at]
    for what, at in timed:
        if at >= scenario.end:
            yield f"{what} is at {stamp(at)}, after the run's end. Raise `hours` to see it."


def _gatherings(scenario: Scenario) -> Iterator[str]:
    """As the rules mind reads them: one that it misreads never happens, which is hard to trace.
    A model reads for itself, and may do better."""
    people, start = People(r.name for r in scenario.residents), scenario.start
    places, tree = Places([*scenario.places, _ANYWHERE]), build_tree(scenario)
    for resident in scenario.residents:
        story = statements(resident.about, scenario.language)
        dated = [text for text in story if read_date(text, start.date())]
        read = {
            text: read_gathering(text, start, people, places, home=place_of(resident.home))
            for text in dated
        }
        for text, gathering in read.items():
            hosted = not any(read.values()) and read_gathering(
                f"{text} at {_ANYWHERE} at 6pm", start, people, places
            )
            if hosted and hosted.host:
                lacking = (
                    "a place in the scenario" if hosted.place == _ANYWHERE else "a time of day"
                )
                yield f"{_ON_RULES} '{text}' will not be held: it does not name {lacking}."
            elif gathering and gathering.host and gathering.end <= start:
                yield f"{_ON_RULES} '{text}' is over before the start."
            elif gathering and gathering.host:
                hours = tree.rules(gathering.place).open
                if not hours.cover(gathering.start):
                    closed = f"{gathering.place} is closed then (open {hours})"
                    yield f"{_ON_RULES} '{text}' gets no guests: {closed}."

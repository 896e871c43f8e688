"""Whom each resident knows at the start: by the town's network, and by a shared home or work."""

from collections import defaultdict

from graphville.scenario.networks import acquaintances
from graphville.scenario.schema import Resident, Scenario
from graphville.world.tree import join, place_of

# In a hall of residence or a factory, one knows only those nearest in the list, on either side.
MOST_ON_A_SIDE = 6


class Acquaintance:
    def __init__(self, scenario: Scenario) -> None:
        self._network = acquaintances(scenario)
        # By the kind of tie and the place, each member's position.
        self._circles: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        self._members: dict[tuple[str, str], list[str]] = defaultdict(list)
        # A town that is a feed alone has one place only for form's sake.
        self._has_places = not scenario.is_a_feed_alone
        # In a place whose every room is someone's own, people are only neighbours.
        homes = {resident.home for resident in scenario.residents}
        self._flats = {
            name
            for name, place in scenario.places.items()
            if place.rooms and all(join(name, room) in homes for room in place.rooms)
        }
        for resident in scenario.residents:
            self._join(resident)

    def of(self, resident: Resident) -> dict[str, tuple[str, ...]]:
        """The kinds of each tie, the closest first. A newcomer joins its home and its work."""
        network = self._network.get(resident.name, {})
        known: dict[str, list[str]] = {name: [kind] for name, kind in network.items() if kind}
        for circle in self._join(resident):
            own = self._circles[circle][resident.name]
            near = self._members[circle][max(0, own - MOST_ON_A_SIDE) : own + MOST_ON_A_SIDE + 1]
            for name in (name for name in near if name != resident.name):
                known.setdefault(name, []).append(circle[0])
        for name in network:
            known.setdefault(name, ["acquaintance"])
        is_one_home = {"housemate", "neighbour"}.issubset
        return {
            name: tuple(k for k in kinds if k != "neighbour" or not is_one_home(kinds))
            for name, kinds in known.items()
        }

    def _join(self, resident: Resident) -> list[tuple[str, str]]:
        place, work = place_of(resident.home), place_of(resident.work or "")
        home = [("housemate", place)]
        if place in self._flats:
            home = [("housemate", resident.home), ("neighbour", place)]
        circles = [*home, *[("workmate", work)] * bool(work)] * self._has_places
        for circle in circles:
            if resident.name not in self._circles[circle]:
                self._circles[circle][resident.name] = len(self._members[circle])
                self._members[circle].append(resident.name)
        return circles

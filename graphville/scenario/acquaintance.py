"""Whom each resident knows at the start: by the town's network, and by a shared home or work."""

from collections import defaultdict

from graphville.scenario.networks import acquaintances
from graphville.scenario.schema import Resident, Scenario
from graphville.world.tree import place_of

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
        for resident in scenario.residents:
            self._join(resident)

    def of(self, resident: Resident) -> dict[str, str]:
        """The kind of each tie. A newcomer joins its home and its work."""
        known: dict[str, str] = {}
        for circle in self._join(resident):
            own = self._circles[circle][resident.name]
            near = self._members[circle][max(0, own - MOST_ON_A_SIDE) : own + MOST_ON_A_SIDE + 1]
            known |= {name: circle[0] for name in near if name != resident.name}
        for name, kind in self._network.get(resident.name, {}).items():
            known[name] = kind or known.get(name, "acquaintance")
        return known

    def _join(self, resident: Resident) -> list[tuple[str, str]]:
        places = {"workmate": resident.work, "housemate": resident.home} if self._has_places else {}
        circles = [(kind, place_of(address)) for kind, address in places.items() if address]
        for circle in circles:
            if resident.name not in self._circles[circle]:
                self._circles[circle][resident.name] = len(self._members[circle])
                self._members[circle].append(resident.name)
        return circles

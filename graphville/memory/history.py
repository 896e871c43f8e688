"""Which memories have replaced which, and so what was believed at any time."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from graphville.memory.archive import Record
from graphville.memory.records import position_of
from graphville.memory.stream import Mask


class History:
    """Of two memories that cannot both hold, the later replaces the earlier, in whichever order
    they were added. A forgotten memory replaces nothing, but what replaced it still does."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._records = records
        self._later: defaultdict[int, set[int]] = defaultdict(set)
        self._earlier: defaultdict[int, set[int]] = defaultdict(set)

    def note(self, record: Record) -> None:
        for other in map(position_of, record.conflicts):
            old, new = sorted((other, record.row), key=self._order)
            self._later[old].add(new)
            self._earlier[new].add(old)

    def replacement(self, row: int) -> Record | None:
        return next(iter(self._reached(row, self._later)), None)

    def replaced(self, row: int) -> list[Record]:
        earlier = self._reached(row, self._earlier)
        return [old for old in earlier if self.replacement(old.row) is self._records[row]]

    def versions(self, row: int) -> list[Record]:
        """All that came before it and after it, the oldest first."""
        return [
            *self._reached(row, self._earlier, whole_way=True),
            *self._reached(row, self._later, whole_way=True),
        ]

    def ended_by(self, moment: datetime) -> Mask:
        mask = np.zeros(len(self._records), bool)
        for row in self._later:
            new = self.replacement(row)
            mask[row] = new is not None and new.memory.created <= moment
        return mask

    def _reached(
        self, row: int, links: dict[int, set[int]], whole_way: bool = False
    ) -> list[Record]:
        stack, seen = [row], set[int]()
        while stack:
            for other in links.get(stack.pop(), set()) - seen:
                seen.add(other)
                if whole_way or self._records[other].value is None:
                    stack.append(other)
        found = (self._records[other] for other in sorted(seen, key=self._order))
        return [record for record in found if record.value is not None]

    def _order(self, row: int) -> tuple[datetime, int]:
        return self._records[row].memory.created, row

"""What every experiment is made of, whether of towns or of teams."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar

from graphville.lab.experiments.schema import Plan
from graphville.lab.intervals import Figure
from graphville.lab.reports.tables import Row
from graphville.progress import Progress
from graphville.settings import Settings

Figures = dict[str, Figure]
# Files by name, each with the function that writes it.
Writers = dict[str, Callable[[Path], object]]
W_contra = TypeVar("W_contra", bound=Progress, contravariant=True)


@dataclass(frozen=True)
class Cell:
    """One condition on one seed."""

    condition: str
    seed: int
    mind: str
    run: str
    figures: Figures
    # More columns of its row, which are not averaged, such as the models that answered.
    notes: Row
    # Series for plots, by name.
    curves: dict[str, list[Any]]
    # Rows for other files, by the file's name.
    tables: dict[str, list[Row]] = field(default_factory=dict)
    # What sets its condition apart, such as the size of a team.
    factors: Row = field(default_factory=dict)
    # The figures of those with each value of an attribute.
    subgroups: dict[str, dict[str, Figures]] = field(default_factory=dict)
    # The file, among its run's measures, with the answers that it was computed from.
    observed: str | None = None

    @property
    def values(self) -> dict[str, float]:
        return {measure: figure.value for measure, figure in self.figures.items()}

    def row(self) -> Row:
        named = {"condition": self.condition, **self.factors, "seed": self.seed}
        return named | {"mind": self.mind, "run": self.run} | self.values | self.notes


class Design(Protocol[W_contra]):
    """An experiment's conditions, and how to run one."""

    @property
    def plan(self) -> Plan: ...

    @property
    def baselines(self) -> Mapping[str, str]:
        """Each condition in order, with the one that it is compared with. That comes before it."""

    def settings(self, condition: str) -> Settings: ...

    async def cell(self, condition: str, seed: int, out: Path, watcher: W_contra) -> Cell:
        """Runs it in the experiment's folder, from wherever it stands."""

    def plots(self, cells: Sequence[Cell]) -> Writers:
        """Those that are particular to this kind of experiment."""


def minds_of(cells: Iterable[Cell]) -> str:
    return " and ".join(dict.fromkeys(mind for c in cells for mind in c.mind.split(" and ")))


def by_condition(cells: Sequence[Cell]) -> dict[str, list[Cell]]:
    found: dict[str, list[Cell]] = {}
    for cell in cells:
        found.setdefault(cell.condition, []).append(cell)
    return found

"""The record that an experiment keeps beside its tables: what was compared, and on which runs."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from graphville.errors import InputError
from graphville.lab.experiments.cells import Cell
from graphville.lab.experiments.contrasts import Comparison, with_baselines
from graphville.lab.experiments.folder import STUDY
from graphville.lab.experiments.schema import Published


@dataclass(frozen=True)
class Study:
    """`files` has the experiment's own file and its scenarios, by name."""

    baselines: dict[str, str]
    comparisons: dict[str, Comparison]
    published: list[Published]
    cells: list[Cell]
    files: dict[str, Any]

    @property
    def compared(self) -> dict[str, Comparison]:
        """With no contrasts and no factors, each condition is compared with its baseline."""
        return self.comparisons or with_baselines(self.baselines)

    def write(self, path: Path) -> None:
        """Leaves out what tells of single residents, which their runs have."""
        cells = [
            replace(cell, tables={}, subgroups={key: {} for key in cell.subgroups}, curves={})
            for cell in self.cells
        ]
        # Pydantic's own JSON has no infinity, which is the end of many a figure's range.
        text = json.dumps(_STUDY.dump_python(replace(self, cells=cells)), ensure_ascii=False)
        path.write_text(text, "utf-8")


_STUDY = TypeAdapter(Study)


def study_in(folder: Path) -> Study | None:
    """None if the experiment is unfinished, or from a version before 0.5.0."""
    try:
        return _STUDY.validate_python(json.loads((folder / STUDY).read_bytes()))
    except FileNotFoundError:
        return None
    except ValueError:
        raise InputError(f"{STUDY} is damaged. Run the experiment again to rewrite it.") from None

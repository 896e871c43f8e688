"""An experiment on a team: its conditions are sizes and kinds of memory."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import get_args

from graphville.lab.experiments.cells import Cell, Writers
from graphville.lab.experiments.plots import caption
from graphville.lab.experiments.schema import Plan
from graphville.lab.intervals import Figure
from graphville.runs.storage.account import RUNS
from graphville.settings import Settings
from graphville.teams import metrics, plots
from graphville.teams.identity import default_folder
from graphville.teams.log import open_log
from graphville.teams.loop import TeamWatcher, run_team
from graphville.teams.memory.records import Topology
from graphville.teams.report import team_report
from graphville.teams.setup import TeamSetup
from graphville.teams.signals import sigterm_stops


@dataclass
class Teams:
    """`setups` are by condition and seed."""

    plan: Plan
    baselines: Mapping[str, str]
    setups: Mapping[tuple[str, int], TeamSetup]
    _scores: dict[tuple[str, int], metrics.Scores] = field(default_factory=dict)

    def settings(self, condition: str) -> Settings:
        return self.setups[condition, self.plan.seeds[0]].settings

    async def cell(self, condition: str, seed: int, out: Path, watcher: TeamWatcher) -> Cell:
        setup = self.setups[condition, seed]
        folder = default_folder(out / RUNS, setup)
        watcher.note(f"Seed {seed}: {condition} ({folder.name})")
        with sigterm_stops():
            await run_team(folder, setup, watcher)
        with open_log(folder) as log:
            report = team_report(log, setup)
        scores = self._scores[condition, seed] = report["curves"]["score"]
        plain = self._scores[self.baselines[condition], seed]
        late = scores[-max(1, len(scores) // 4) :]
        aas, plain_aas = report["aas"], metrics.aas(plain)
        marks = {key: (report[key], len(scores)) for key in ("ts", "cs", "as", "aas")}
        marks["late"] = metrics.mean(late), len(late)
        figures = {key: Figure(m, 0, 100, n) for key, (m, n) in marks.items() if m is not None} | {
            "cma": Figure(metrics.cumulative_gain(scores, plain)[-1], -math.inf),
            "tokens": Figure(report["tokens"]),
            "memory_tokens": Figure(report["memory_tokens"]),
            "fallbacks": Figure(report["model"]["fallbacks"]),
        }
        notes = {key: None for key in marks if key not in figures} | {
            "gain": None if aas is None or plain_aas is None else aas - plain_aas,
            **{key: report[key] for key in ("unmarked", "chance", "judge")},
            "model": " and ".join(report["model"]["answered_by"]) or "rules",
        }
        is_topology = setup.options.memory in get_args(Topology)
        factors = {key: report[key] for key in ("size", "memory")}
        factors |= {k: report[k] if is_topology else None for k in ("consolidate_every", "recall")}
        run, curves = f"{RUNS}/{folder.name}", {"score": scores}
        return Cell(condition, seed, report["mind"], run, figures, notes, curves, factors=factors)

    def caption(self, cells: Sequence[Cell]) -> str:
        return f"{next(iter(self.setups.values())).name}, {caption(cells)}"

    def plots(self, cells: Sequence[Cell]) -> Writers:
        rows, title = [cell.row() | {"curves": cell.curves} for cell in cells], self.caption(cells)
        found: Writers = {
            "size-against-time.png": partial(plots.plot_size_against_time, rows, title)
        }
        if len({row["consolidate_every"] for row in rows} - {None}) > 1:
            found["consolidation.png"] = partial(plots.plot_consolidation, rows, title)
        return found

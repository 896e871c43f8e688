"""Names a team's folder."""

import hashlib
import json

from graphville.lab.experiments.runner import TERMS
from graphville.lab.reports.plots import file_name
from graphville.teams.setup import TeamSetup


def folder_name(setup: TeamSetup, *more: object) -> str:
    """After all that shapes the run, so that a change never mixes old runs with new."""
    shape = json.dumps([setup.shape(), *map(str, more)])
    shape += setup.settings.model_dump_json(exclude=TERMS, exclude_defaults=True)
    digest = hashlib.sha256(shape.encode()).hexdigest()[:8]
    return f"{file_name(setup.name)[:40]}-seed{setup.settings.seed}-{setup.options.memory}-{digest}"

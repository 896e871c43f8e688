"""A player's talk with a resident of a run that no process has open."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from graphville.errors import InputError
from graphville.faults import describe
from graphville.graphs.plugin_loader import as_needed
from graphville.runs.run import RunOptions, Watcher, disk_faults_stop, opened
from graphville.runs.starting import Layer, change_terms
from graphville.runs.storage import inbox
from graphville.runs.storage.folder import owning
from graphville.runs.storage.log import RunLog
from graphville.scenario.schema import Intervention
from graphville.world.clock import stamp


def line_of(speaker: str, listener: str, text: str, private: bool) -> Intervention:
    if not all(isinstance(each, str) and each.strip() for each in (speaker, listener, text)):
        raise InputError("A talk needs a speaker, a listener and some text.")
    try:
        return Intervention(talk=speaker, to=listener, text=text, private=private or None)
    except ValidationError as error:
        raise InputError("\n".join(map(str, describe(error, Intervention)))) from None


async def talk_in(
    folder: Path, line: Intervention, watcher: Watcher, options: RunOptions, changes: Layer
) -> dict[str, Any]:
    """Returns the reply, with the resident's intentions after it."""
    RunLog.open(folder).close()
    with owning(folder), RunLog.open(folder, write=True) as log, disk_faults_stop():
        line = inbox.checked(log, line)
        as_needed(options.plugin_set, log.plugins)
        change_terms(log, changes, None, watcher, goes_on=True)
        async with opened(log, watcher, options) as run:
            reply, resident = await run.talk(line, watcher), run.town.residents[line.target]
            return {
                "resident": line.target,
                "reply": reply,
                "intentions": [each.model_dump(mode="json") for each in resident.state.intentions],
                "time": stamp(run.town.now),
                "mind": log.setup.settings.mind,
            }

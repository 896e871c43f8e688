"""Tells one team's run from another, so that a change never mixes old results with new."""

import hashlib
import json
from pathlib import Path
from typing import Any

from graphville import __version__
from graphville.errors import InputError
from graphville.lab.fingerprint import LIMITS, fingerprint, of_settings
from graphville.lab.reports.plots import file_name
from graphville.progress import Progress
from graphville.settings import Settings
from graphville.teams.log import TeamLog, holds_team, open_log
from graphville.teams.questions.write import ANSWERING
from graphville.teams.setup import TeamSetup


def identity(setup: TeamSetup) -> dict[str, str | None]:
    """What can change a result, besides the shape. Each part is compared on its own, because a
    later version must resume this one's runs."""
    usual = of_settings(Settings())
    chosen = {
        key: each for key, each in of_settings(setup.settings).items() if each != usual.get(key)
    }
    model = chosen.get("model", setup.settings.name)
    return {
        "settings": _digest(json.dumps(chosen | {"model": model}, sort_keys=True)),
        "scorer": setup.scorer_digest,
        "version": __version__,
    }


def default_folder(parent: Path, setup: TeamSetup, *more: object) -> Path:
    """It is named after all that can change the result."""
    name = f"{file_name(setup.name)[:40]}-seed{setup.settings.seed}-{setup.options.memory}"
    shape, own = json.dumps([setup.shape(), *map(str, more)]), identity(setup)
    # 0.1.0 named a folder after less, and stored no identity.
    less = setup.settings.model_dump_json(exclude={*LIMITS, "base_url"}, exclude_defaults=True)
    if holds_team(earlier := parent / f"{name}-{_digest(shape + less)[:8]}"):
        with open_log(earlier) as log:
            if log.get("identity") in (None, own):
                return earlier
    return parent / f"{name}-{fingerprint(shape, own)[:8]}"


def comparison_folder(parent: Path, setup: TeamSetup) -> Path:
    """`setup` is the comparison's team without memory."""
    stream, _, digest = default_folder(parent, setup).name.rsplit("-", 2)
    return parent / f"{stream}-comparison-{digest}"


def check_unchanged(
    log: TeamLog, setup: TeamSetup, shape: dict[str, Any], is_finished: bool, progress: Progress
) -> None:
    """A run may go on with another model, as when its endpoint has died, and with a scorer that was
    corrected without changing a mark. A finished run never passes for another model's."""
    before = log.get("shape")
    for key in shape | before:
        if before.get(key) != shape.get(key):
            had = "" if key in ("tasks", "experience", "tools") else f" (it had {before.get(key)})"
            raise _differs(log, f"{key}{had}")
    was, now = log.get("identity"), identity(setup)
    if was is None:
        progress.note(
            f"{log.folder} is from Graphville {log.get('made_by')}, which did not record the "
            "model's address or the scorer's code. If either has changed, choose another --out."
        )
        return
    if was["scorer"] != now["scorer"] and not _marks_stand(log, setup):
        raise _differs(log, "its scorer, which now gives other marks")
    if was["settings"] != now["settings"]:
        if is_finished:
            raise _differs(log, "its model, the model's address or another setting")
        progress.note(f"The team in {log.folder} goes on with another model or other settings.")
    if was["version"] != now["version"]:
        progress.note(f"The team in {log.folder} was last run by Graphville {was['version']}.")


def _marks_stand(log: TeamLog, setup: TeamSetup) -> bool:
    return all(
        task.mark(turn.text) == done.outcome.marks[turn.member]
        for records in (log.records("team"), log.records("baseline"))
        for task, done in zip(setup.tasks, records, strict=False)
        for turn in done.turns
        if task.mark and turn.text is not None and done.outcome.marks and turn.role in ANSWERING
    )


def _differs(log: TeamLog, what: str) -> InputError:
    return InputError(
        f"The team in {log.folder} differs in {what}. Resume it as it began, "
        f"or choose another --out; --experience {log.folder} carries its memory there."
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]

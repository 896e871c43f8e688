"""The files in a run's `measures` folder: survey waves, and the calls that measuring has made."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from graphville.files import written_whole
from graphville.minds.journal import Call
from graphville.runs.storage.log import RunLog

MEASURES = "measures"
# A fork has its parent's replies in this folder of its measures. They cost it nothing.
INHERITED = "inherited"
# Results that others have replaced are kept in a folder of this name.
EARLIER = "earlier"
_CALL = TypeAdapter(Call)


def line_of(call: Call) -> bytes:
    return _CALL.dump_json(call) + b"\n"


def read_calls(lines: Iterable[bytes]) -> Iterator[Call]:
    """A line that a kill or a full disk tore is passed over."""
    for line in lines:
        with suppress(ValidationError):
            yield _CALL.validate_json(line)


def calls_in(path: Path) -> Iterator[Call]:
    """A `void` line is no call: it only forgives an earlier one."""
    with path.open("rb") as file:
        yield from (call for call in read_calls(file) if call.outcome != "void")


def inherit_replies(parent: Path, fork: Path, until: float) -> None:
    """Gives a fork the replies that measured its parent, up to and with the tick `until`."""
    folders = (parent / MEASURES / INHERITED, parent / MEASURES)
    for name in {path.name for folder in folders for path in folder.glob("calls-*.jsonl")}:
        (fork / MEASURES / INHERITED).mkdir(parents=True, exist_ok=True)
        with written_whole(fork / MEASURES / INHERITED / name) as draft, draft.open("wb") as copy:
            for path in filter(Path.is_file, (folder / name for folder in folders)):
                with path.open("rb") as file:
                    calls = (call for call in read_calls(file) if call.tick <= until)
                    copy.writelines(line_of(replace(call, prompt="")) for call in calls)


def set_aside(path: Path) -> None:
    folder = path.parent / EARLIER
    folder.mkdir(exist_ok=True)
    names = (folder / f"{path.stem}-{number}{path.suffix}" for number in count(1))
    path.rename(next(name for name in names if not name.exists()))


def set_aside_final_waves(log: RunLog) -> None:
    """For a run that goes on. A scheduled wave at its last moment may need the tick that now begins
    then, and one that was for the end of the run no longer is."""
    now = log.setup.clock.at(log.ticks)
    for path in (log.folder / MEASURES).glob("survey-*.json"):
        # Whoever reads a damaged wave says so.
        with suppress(ValueError, KeyError, TypeError):
            wave = dict(json.loads(path.read_bytes()))
            name = wave.get("part_of") or wave["name"]
            is_scheduled = name in log.setup.scenario.surveys and not wave.get("on_request")
            if is_scheduled and datetime.fromisoformat(wave["time"]) == now:
                set_aside(path)

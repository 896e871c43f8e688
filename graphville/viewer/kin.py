"""Finds a fork's parent and a run's forks. Only a fork records the tie."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from graphville.errors import GraphvilleError
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.viewer.frames import origin_of
from graphville.viewer.schemas import Fork


@contextmanager
def parent_of(log: RunLog) -> Iterator[RunLog | None]:
    """None unless the run that is where the parent was has the same past."""
    origin, parent = origin_of(log), None
    with ExitStack() as stack:
        if origin and origin["parent"]:
            with suppress(GraphvilleError):
                folder = log.folder.resolve().parent / origin["parent"]
                parent = stack.enter_context(RunLog.open(folder))
        yield parent if parent and _is_forked_from(log, parent) else None


def forks_of(log: RunLog) -> list[Fork]:
    """Those in the same folder as the run."""
    own, found = log.folder.resolve(), list[Fork]()
    for path in sorted(own.parent.glob(f"*/{LOG_NAME}")):
        with suppress(GraphvilleError, OSError), RunLog.open(path.parent) as other:
            origin = origin_of(other)
            if origin and origin["parent"] == own.name and _is_forked_from(other, log):
                found.append({"name": path.parent.name, "step": origin["step"]})
    return found


def _is_forked_from(fork: RunLog, parent: RunLog) -> bool:
    forked = fork.get("forked")
    return bool(parent.digest(forked["ticks"]) == forked["digest"])

"""A run's folder: making one without overwriting anything, and owning it."""

import getpass
import hashlib
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from graphville import __version__
from graphville.errors import InputError
from graphville.runs.storage.log import LOG_NAME, RunLog

LOCK_NAME = "run.lock"
UNFINISHED = f"{LOG_NAME}.new"


def next_folder(scenario: str | Path) -> Path:
    name = re.sub(r"[^\w-]+", "-", Path(scenario).stem)
    return next(path for n in count(1) if not (path := Path("runs") / f"{name}-{n}").exists())


def check_vacant(folder: Path) -> None:
    if (folder / LOG_NAME).exists():
        raise InputError(
            f"{folder} already holds a run. Choose another folder, or carry that run on with "
            f"`graphville resume {folder}`."
        )
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Choose a new folder for the run.")
    if folder.exists() and any(not _is_leftover(path) for path in folder.iterdir()):
        raise InputError(f"{folder} is not empty. Choose a new or empty folder for the run.")


@contextmanager
def owning(folder: Path) -> Iterator[None]:
    """The lock dies with its process, so a killed run leaves nothing to clear."""
    lock = FileLock(folder / LOCK_NAME, timeout=0.5)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another process is running {folder}. Wait for it or stop it; reading the run, "
            "as `graphville report` does, is fine meanwhile."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def new_log(folder: Path) -> Iterator[RunLog]:
    """The log takes its name only when it is whole, so a folder holds a run or none."""
    check_vacant(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}.") from None
    with owning(folder):
        check_vacant(folder)
        for leftover in folder.glob(f"{UNFINISHED}*"):
            leftover.unlink()
        with RunLog.create(folder / UNFINISHED) as log:
            yield log
            log.put(made_by=__version__)
        (folder / UNFINISHED).rename(folder / LOG_NAME)


def this_user() -> str:
    """Tells a run of one's own from one that was sent, without naming anybody."""
    user = ""
    with suppress(KeyError, OSError):
        user = getpass.getuser()
    return hashlib.sha256(f"{user}@{platform.node()}".encode()).hexdigest()[:16]


def _is_leftover(path: Path) -> bool:
    return path.name == LOCK_NAME or path.name.startswith(UNFINISHED)

"""Writes files whole or not at all, and notices when an open one has been deleted."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Yields an unused path beside `path`, with the same suffix, for the caller to write.

    That file replaces `path` only if the block ends without an error. Otherwise it is deleted,
    and what was at `path` stays as it was.
    """
    if path.exists() and not path.is_file() and not path.is_dir():
        # A pipe or a device, such as /dev/stdout, must not be replaced.
        yield path
        return
    target = path.resolve()
    draft = target.with_name(f".unfinished-{uuid4().hex[:12]}{path.suffix}")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and str(error.filename or draft) == str(draft):
            # The user has never heard of the draft, and a full disk names no file at all.
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def written_together(paths: Iterable[Path]) -> Iterator[list[Path]]:
    """As `written_whole`, for files that belong together: all are written before any is moved."""
    with ExitStack() as stack:
        yield [stack.enter_context(written_whole(path)) for path in paths]


def write_whole(path: Path, text: str) -> None:
    with written_whole(path) as draft:
        draft.write_text(text, "utf-8")


class FileIdentity:
    """Which file is at a path now. Keep the file open, or a new one may be given its number."""

    def __init__(self, path: Path) -> None:
        self._path, self._stat = path, path.stat()

    def is_gone(self) -> bool:
        """Whether it has since been deleted, moved or replaced."""
        try:
            return not os.path.samestat(self._stat, self._path.stat())
        except OSError:
            return True

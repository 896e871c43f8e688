"""Lets a stopped run live on, in a child process that owns it as `resume` would."""

import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from graphville.errors import InputError
from graphville.runs.storage.folder import LOCK_NAME


class ResumeProcess:
    def __init__(self, folder: Path, plugins: Sequence[str]) -> None:
        self._folder = folder
        self._plugins = plugins
        self._child: subprocess.Popen[bytes] | None = None
        self._complaints: IO[bytes] | None = None
        self._problem: str | None = None

    @property
    def is_ours(self) -> bool:
        return self._child is not None and self._child.poll() is None

    @property
    def is_live(self) -> bool:
        if self.is_ours:
            return True
        lock = self._folder / LOCK_NAME
        try:
            if lock.exists():
                with FileLock(lock, timeout=0):
                    pass
        except Timeout:
            return True
        except OSError:
            pass
        return False

    @property
    def problem(self) -> str | None:
        """Why the last child process ended early."""
        if self._child and self._complaints and not self.is_ours:
            with self._complaints as complaints:
                complaints.seek(0)
                said = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
            self._complaints = None
            self._problem = (said or "The run was killed.") if self._child.returncode else None
            self.stop()
        return self._problem

    def begin(self, steps: int) -> None:
        if self.is_live:
            raise InputError("The run is live already. Interventions happen at its next step.")
        self._problem, self._complaints = None, tempfile.TemporaryFile()  # noqa: SIM115
        arguments = [str(self._folder), str(steps), *self._plugins]
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "graphville.viewer.resume_child", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=self._complaints,
            start_new_session=True,
        )

    def stop(self) -> None:
        """The child stops when its input closes, as it also does if this process is killed."""
        if self._child and self._child.stdin:
            self._child.stdin.close()

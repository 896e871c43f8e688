"""view."""

from contextlib import AbstractContextManager
from pathlib import Path


def view() -> None:
    """Watch a run in the browser."""
    raise NotImplementedError


def alongside(folder: Path) -> AbstractContextManager[None]:
    """Serves a run's page while the run is lived."""
    raise NotImplementedError

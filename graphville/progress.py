"""How slow work tells whoever is waiting. This one tells nobody; the commands bring their own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    def note(self, message: str) -> None:
        """Something that the user should know."""

    @contextmanager
    def task(self, title: str) -> Iterator[Callable[[int, int], None]]:
        """Yields a function that takes how much is done, and of what total."""
        yield lambda done, total: None

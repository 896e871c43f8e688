"""How slow work tells whoever is waiting. This one tells nobody; the commands bring their own."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property


class Progress:
    def note(self, message: str) -> None:
        """Something that the user should know."""

    def note_once(self, message: str) -> None:
        """For what each of an experiment's runs would say again."""
        if message not in self._noted:
            self._noted.add(message)
            self.note(message)

    @cached_property
    def _noted(self) -> set[str]:
        return set()

    @contextmanager
    def task(self, title: str) -> Iterator[Callable[[int, int], None]]:
        """Yields a function that takes how much is done, and of what total."""
        yield lambda done, total: None

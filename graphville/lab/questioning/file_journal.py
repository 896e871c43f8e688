"""A journal in a JSON Lines file, for calls that are about a run and no part of it."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path

from graphville.minds.journal import Call, Chat, Scratch
from graphville.runs.storage.measures import line_of, read_calls


class FileJournal(Scratch):
    """It follows what other processes add to its file. `recorded` holds only its own calls.
    The replies in the `others` journals, and the `known` ones, may be used too."""

    def __init__(self, path: Path, others: Iterable[Path] = (), known: Iterable[Call] = ()) -> None:
        super().__init__()
        self._path, self._read_to = path, 0
        self._by_key = defaultdict[str, dict[int, Call]](dict)
        self._take_in(known)
        for other in filter(Path.is_file, others):
            with other.open("rb") as file:
                self._take_in(read_calls(file))
        path.parent.mkdir(exist_ok=True)
        path.open("ab").close()

    def calls(self, key: str) -> list[Call]:
        with self._path.open("rb") as file:
            file.seek(self._read_to)
            # A line without its end may still be being written.
            while (line := file.readline()).endswith(b"\n"):
                self._read_to += len(line)
                self._take_in(read_calls([line]))
        return list(self._by_key.get(key, {}).values())

    def record(self, call: Call, chat: Chat = ()) -> None:
        self._append(call)
        super().record(replace(call, prompt=""))

    def forgive(self) -> None:
        """Voids its own unusable replies, so that their questions are asked again."""
        for call in self.recorded:
            if call.outcome in ("retry", "fallback"):
                self._append(replace(call, outcome="void"))

    def forgive_earlier(self, kinds: Collection[str]) -> None:
        """The same for these kinds of question, whichever sitting asked them."""
        self.calls("")
        for call in [call for tries in self._by_key.values() for call in tries.values()]:
            if call.kind in kinds and call.outcome in ("retry", "fallback"):
                self._append(replace(call, outcome="void"))

    def _take_in(self, calls: Iterable[Call]) -> None:
        for call in calls:
            self._by_key[call.key][call.attempt] = replace(call, prompt="")

    def _append(self, call: Call) -> None:
        with self._path.open("a+b") as file:
            file.seek(max(0, file.tell() - 1))
            is_torn = file.read() not in (b"", b"\n")
            file.write(b"\n" * is_torn + line_of(call))
            file.flush()
            os.fsync(file.fileno())

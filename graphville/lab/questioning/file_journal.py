"""A journal in a JSON Lines file, for calls that are about a run and no part of it."""

import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from graphville.minds.budget import Cost
from graphville.minds.journal import Call, Chat, Scratch

_CALL = TypeAdapter(Call)


class FileJournal(Scratch):
    """`recorded` holds only this sitting's calls. A line that a kill tore is passed over."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path, self._by_key = path, defaultdict[str, list[Call]](list)
        path.parent.mkdir(exist_ok=True)
        path.touch()
        content = path.read_bytes()
        self._gap = b"" if content.endswith(b"\n") or not content else b"\n"
        for line in content.splitlines():
            with suppress(ValidationError):
                call = _CALL.validate_json(line)
                self._by_key[call.key].append(call)

    def calls(self, key: str) -> list[Call]:
        return list(self._by_key.get(key, ()))

    def spent(self) -> Cost:
        calls = (call for attempts in self._by_key.values() for call in attempts)
        costs = (Cost(1, c.prompt_tokens + c.completion_tokens, c.cost_usd or 0) for c in calls)
        return sum(costs, Cost())

    def record(self, call: Call, chat: Chat = ()) -> None:
        with self._path.open("ab") as file:
            file.write(self._gap + _CALL.dump_json(call) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._gap = b""
        self._by_key[call.key].append(call)
        super().record(call)

"""Keeps what the embedded model has read of each question's instruction and examples on disk.

They are read once, and then loaded into any slot that needs them, in this run and in later ones.
Nothing that a resident knows or says is kept here.
"""

import asyncio
import hashlib
import json
import secrets
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import openai

from graphville.minds.journal import Chat
from graphville.minds.local.server import Server

MOST_BYTES = 2_000_000_000


class Prefixes:
    def __init__(self, server: Server) -> None:
        self._server = server
        file = server.weights.stat()
        weights = [str(server.weights), file.st_size, file.st_mtime_ns]
        # A saved slot loads only into a server with as many slots.
        self._reader = [*weights, server.build.identity, server.options.slots]
        self._reading: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def load(self, prefix: Chat, slot: int) -> None:
        """If the server cannot save or restore a slot, it only reads more."""
        name = hashlib.sha256(json.dumps([self._reader, prefix]).encode()).hexdigest()
        with suppress(openai.APIError, OSError):
            if not await self._restore(name, slot):
                async with self._reading[name]:
                    if not await self._restore(name, slot):
                        await self._read(prefix, name, slot)

    async def _restore(self, name: str, slot: int) -> bool:
        if (file := self._server.prefixes / name).is_file():
            with suppress(openai.BadRequestError):
                await self._server.post(f"/slots/{slot}?action=restore", filename=name)
                file.touch()
                return True
        return False

    async def _read(self, prefix: Chat, name: str, slot: int) -> None:
        server = self._server
        messages = [{"role": role, "content": text} for role, text in [*prefix, ("user", "")]]
        await server.post("/v1/chat/completions", messages=messages, max_tokens=1, id_slot=slot)
        # Another run may be reading or writing the same prefix.
        unfinished = server.prefixes / f"{name}.{secrets.token_hex(4)}"
        await server.post(f"/slots/{slot}?action=save", filename=unfinished.name)
        unfinished.replace(server.prefixes / name)
        make_room(server.prefixes, MOST_BYTES)


def make_room(folder: Path, most_bytes: int) -> None:
    """Removes the files that have gone unused for longest."""
    total = 0
    for file in sorted(folder.iterdir(), key=lambda file: -file.stat().st_mtime_ns):
        total += file.stat().st_size
        if total > most_bytes:
            file.unlink()

"""Keeps what the embedded model has read of each question's instruction and examples on disk.

They are the same in every run, and reading them all takes minutes on a small machine. Nothing
that a resident knows or says is kept here.
"""

import asyncio
import hashlib
import json
import secrets
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import openai

from graphville.minds.endpoints.access import Access
from graphville.minds.endpoints.chat import Endpoint, Request
from graphville.minds.endpoints.replies import Reply
from graphville.settings import Model, ReplyFormat

MOST_BYTES = 2_000_000_000


class PrefixKeeper(Endpoint):
    """The server saves and restores its one slot in `folder`. If it cannot, it only reads more."""

    def __init__(
        self, model: Model, access: Access, reply_format: ReplyFormat, weights: Path, folder: Path
    ) -> None:
        super().__init__(model, access, reply_format)
        file = weights.stat()
        self._reader = [str(weights), file.st_size, file.st_mtime_ns, version("xllamacpp")]
        self._folder = folder
        self._loaded: set[str] = set()
        self._slot = asyncio.Lock()

    async def send(self, request: Request, timeout: float) -> Reply:
        prefix = request.chat[: 1 + 2 * len(request.question.examples)]
        name = hashlib.sha256(json.dumps([self._reader, prefix]).encode()).hexdigest()
        async with self._slot:
            if request.question.examples and name not in self._loaded:
                self._loaded.add(name)
                with suppress(openai.APIError, OSError):
                    await self._load(prefix, self._folder / name, timeout)
            return await super().send(request, timeout)

    async def _load(self, prefix: list[tuple[str, str]], file: Path, timeout: float) -> None:
        async def post(path: str, **body: object) -> None:
            client = self._chat.root_async_client.with_options(timeout=timeout)
            url = self.access.base_url.removesuffix("/v1") + path
            await client.post(url, cast_to=object, body=body)

        if file.is_file():
            # A new prompt makes the server put the last one by, which restoring does not.
            await post("/completion", prompt=".", n_predict=1)
            with suppress(openai.BadRequestError):
                await post("/slots/0?action=restore", filename=file.name)
                return file.touch()
        messages = [{"role": role, "content": text} for role, text in [*prefix, ("user", "")]]
        await post("/v1/chat/completions", messages=messages, max_tokens=1)
        # Another run may be reading or writing the same prefix.
        unfinished = file.with_suffix(f".{secrets.token_hex(4)}")
        await post("/slots/0?action=save", filename=unfinished.name)
        unfinished.replace(file)
        make_room(self._folder, MOST_BYTES)


def make_room(folder: Path, most_bytes: int) -> None:
    """Removes the files that have gone unused for longest."""
    total = 0
    for file in sorted(folder.iterdir(), key=lambda file: -file.stat().st_mtime_ns):
        total += file.stat().st_size
        if total > most_bytes:
            file.unlink()

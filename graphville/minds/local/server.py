"""Runs llama.cpp's server in a child process, on loopback, for as long as its parent lives."""

import asyncio
import json
import os
import re
import secrets
import socket
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import openai

from graphville.errors import InputError
from graphville.minds.endpoints.access import Access
from graphville.minds.local import hub
from graphville.minds.local.builds import PROGRAM, SERVER_VARIABLE, Build
from graphville.minds.local.options import Options
from graphville.text.words import clip, one_line

# A server of our own cannot vanish unnoticed, but other work can starve it of the processor.
TIMEOUT = 900.0
# SIGKILL, as a process and as a shell report it.
_KILLED = (-9, 137)
_NO_MEMORY = re.compile(r"(?i)out of (?:device )?memory|bad_alloc|(?:failed|unable) to allocate")
_UNKNOWN_OPTION = re.compile(r"(?i)(?:invalid|unknown|unrecogni.ed|handling) (?:argument|option)")


class OutOfMemory(InputError):
    """Fewer slots may fit."""


class Server:
    def __init__(
        self,
        build: Build,
        options: Options,
        weights: Path,
        prefixes: Path,
        access: Access,
        process: asyncio.subprocess.Process,
        log: IO[bytes],
    ) -> None:
        self.build, self.options, self.weights = build, options, weights
        # The folder in which it saves what it has read.
        self.prefixes = prefixes
        self.access = access
        self._process, self._log = process, log
        self.client = openai.AsyncOpenAI(
            base_url=access.url.removesuffix("/v1"),
            api_key=access.key,
            timeout=TIMEOUT,
            max_retries=0,
            http_client=openai.DefaultAsyncHttpxClient(**access.http_options()),
        )

    async def post(self, path: str, **body: object) -> Any:
        return await self.client.post(path, cast_to=object, body=body)

    async def has_ended(self, within: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), within)
        return self._process.returncode is not None

    async def until_ready(self) -> None:
        try:
            async with asyncio.timeout(TIMEOUT):
                while not await self.has_ended(within=0.05):
                    with suppress(openai.APIError):
                        await self.client.get("/health", cast_to=object)
                        return
        except TimeoutError:
            raise InputError(
                f"llama.cpp did not load {self.weights.name} in {TIMEOUT / 60:g} minutes. Close "
                "other programs, or choose a smaller --model."
            ) from None
        raise self.why_ended(f"could not load {self.weights.name}")

    def why_ended(self, what: str) -> InputError:
        self._log.seek(max(0, os.fstat(self._log.fileno()).st_size - 20_000))
        log = self._log.read().decode(errors="replace").replace(self.access.key, "")
        lines = log.strip().splitlines() or [f"exit code {self._process.returncode}"]
        said = clip(one_line(next((s for s in lines if "error" in s.lower()), lines[-1])), 200)
        name = str(self.build.path) if self.build.name == PROGRAM else "llama.cpp"
        remedy = "Close other programs, or choose a smaller --model or `context`."
        if self._process.returncode in _KILLED:
            return OutOfMemory(f"{name} was killed, perhaps for want of memory. If so: {remedy}")
        if _NO_MEMORY.search(log):
            return OutOfMemory(f"{name} ran out of memory. {remedy}")
        if self.build.name == PROGRAM and _UNKNOWN_OPTION.search(log):
            return InputError(
                f"{name} is too old ({said}). Update it, or name another in {SERVER_VARIABLE}."
            )
        return InputError(
            f"{name} {what} ({said}). Check that --model is a whole GGUF file of a chat model."
        )


@asynccontextmanager
async def serve(build: Build, weights: Path, options: Options) -> AsyncIterator[Server]:
    prefixes = hub.cache_folder() / "prefixes"
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    access = Access(f"http://127.0.0.1:{port}/v1", secrets.token_hex(16))
    with tempfile.TemporaryFile("a+b") as log, tempfile.TemporaryDirectory() as scratch:
        try:
            prefixes.mkdir(parents=True, exist_ok=True)
        except OSError:
            prefixes = Path(scratch)
        paths = {"path": build.path, "weights": weights, "prefixes": prefixes}
        orders = {"build": build.name, "options": asdict(options), "port": port, "key": access.key}
        # In a session of its own, Ctrl-C leaves it to finish the replies that it is writing.
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", f"{__package__}.child"),
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        assert process.stdin
        server = Server(build, options, weights, prefixes, access, process, log)
        try:
            process.stdin.write(f"{json.dumps(orders | paths, default=str)}\n".encode())
            await server.until_ready()
            yield server
        finally:
            process.stdin.close()
            # This reaches what the child started, even if the child itself was killed.
            if hasattr(os, "killpg"):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, 9)
            await process.wait()
            await server.client.close()

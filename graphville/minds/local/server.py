"""Runs llama.cpp's server in a child process, on loopback, for as long as its parent lives."""

import asyncio
import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from graphville.errors import InputError
from graphville.minds.endpoints.access import Access
from graphville.text.words import clip, one_line

# Room for the prefixes of prompts that the server has already read.
PROMPT_CACHE_MIB = 2048


@asynccontextmanager
async def serve(weights: Path, context: int, prefixes: Path) -> AsyncIterator[Access]:
    """`prefixes` is the folder in which the server may save what it has read."""
    key = secrets.token_hex(16)
    command = [sys.executable, "-P", "-m", __name__, str(weights), str(context), str(prefixes)]
    with tempfile.TemporaryFile() as log:
        # In a session of its own, Ctrl-C leaves it to finish the reply that it is writing.
        server = await asyncio.create_subprocess_exec(
            *command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            start_new_session=True,
        )
        assert server.stdin and server.stdout
        try:
            server.stdin.write(f"{key}\n".encode())
            url = (await server.stdout.readline()).decode().strip()
            if not url.startswith("http://"):
                log.seek(0)
                said = clip(one_line(log.read(2000).decode(errors="replace")), 300)
                raise InputError(
                    f"llama.cpp could not load {weights.name} ({said}). Give --model a whole GGUF "
                    "file of a chat model that fits in memory."
                )
            yield Access(f"{url}/v1", key)
        finally:
            server.stdin.close()
            await server.wait()


def _main(weights: str, context: str, prefixes: str) -> None:
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = weights
    params.api_keys = [sys.stdin.readline().strip()]
    params.hostnames = ["127.0.0.1"]
    params.n_ctx = int(context)
    params.cache_ram_mib = PROMPT_CACHE_MIB
    # Else the server writes a prompt over one that begins alike, and does not keep that one.
    params.slot_prompt_similarity = 0
    with suppress(OSError):
        Path(prefixes).mkdir(parents=True, exist_ok=True)
        params.slot_save_path = prefixes + os.sep
    params.verbosity = 1
    params.ui = False
    params.offline = True
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    server = xllamacpp.Server(params)
    print(server.listening_address, flush=True)
    # The pipe closes when the parent ends, even by SIGKILL.
    sys.stdin.read()
    os._exit(0)


def _threads() -> int:
    """Every core of a small machine; on a larger one, hyper-threads only get in the way."""
    usable = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
    cores = len(usable) if usable else os.cpu_count() or 1
    return cores if cores <= 4 else min(16, max(4, cores // 2))


if __name__ == "__main__":
    _main(*sys.argv[1:])

"""Finds the fastest build and options for a model on this machine, by one short measurement."""

import asyncio
import hashlib
import os
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from pathlib import Path

import openai
import psutil
from filelock import AsyncFileLock
from pydantic import BaseModel, ValidationError

from graphville.errors import InputError
from graphville.minds.local import builds, hub, processor
from graphville.minds.local.builds import PROGRAM, SERVER_VARIABLE, Build
from graphville.minds.local.options import Options
from graphville.minds.local.server import TIMEOUT, OutOfMemory, Server, serve
from graphville.minds.local.speed import Speed

MOST_SLOTS = 16
# The tokens of a usual call, and of a trial.
CALL_READS, CALL_WRITES = 275, 45
TRIAL_READS, TRIAL_WRITES, TRIAL_CONTEXT = 96, 3, 256
# A trial that takes this many times as long as the quickest is given up.
HOPELESS = 2


class Trial(BaseModel):
    build: str
    repack: bool
    speed: Speed | None = None
    problem: str | None = None


class Tuning(BaseModel):
    trials: list[Trial]
    bytes_a_token: int

    @property
    def best(self) -> Trial:
        timed = [(t.speed.seconds(CALL_READS, CALL_WRITES), t) for t in self.trials if t.speed]
        return min(timed, key=lambda pair: pair[0])[1]

    @property
    def speed(self) -> Speed:
        assert self.best.speed
        return self.best.speed

    def options(self, context: int) -> Options:
        memory = psutil.virtual_memory()
        # The slots' contexts are allocated in full at the start.
        room = min(memory.total // 4, memory.available // 2) // (self.bytes_a_token * context)
        slots = min(MOST_SLOTS, 2 ** (max(1, room).bit_length() - 1))
        return Options(context, slots, self.best.repack)


@asynccontextmanager
async def fastest_server(weights: Path, context: int) -> AsyncIterator[Server]:
    tuning = await tuned(weights)
    build = next(build for build in builds.on_this_machine() if build.name == tuning.best.build)
    options = tuning.options(context)
    async with AsyncExitStack() as stack:
        while True:
            try:
                server = await stack.enter_async_context(serve(build, weights, options))
                break
            except OutOfMemory:
                if options.slots == 1:
                    raise
                options = replace(options, slots=options.slots // 2)
        yield server


def kept(weights: Path) -> Tuning | None:
    with suppress(OSError, ValidationError):
        return Tuning.model_validate_json(_file(weights).read_bytes())
    return None


async def tuned(weights: Path, again: bool = False) -> Tuning:
    if not again and (tuning := kept(weights)):
        return tuning
    file = _file(weights)
    async with AsyncExitStack() as stack:
        # Two runs that measured at once would slow each other. Without a cache, each measures.
        with suppress(OSError):
            file.parent.mkdir(parents=True, exist_ok=True)
            await stack.enter_async_context(AsyncFileLock(file.with_name("lock")))
        tuning = (not again and kept(weights)) or await _measure(weights)
        with suppress(OSError):
            file.write_text(tuning.model_dump_json(), "utf-8")
    return tuning


def _file(weights: Path) -> Path:
    """Another model, processor or set of builds is measured anew."""
    measured = [weights, weights.stat().st_size, processor.name(), processor.threads()]
    measured += [build.identity for build in builds.on_this_machine()]
    return hub.cache_folder() / "speeds" / hashlib.sha256(str(measured).encode()).hexdigest()


async def _measure(weights: Path) -> Tuning:
    trials, failures, patience, size = [], [], TIMEOUT, 0
    for build in builds.on_this_machine():
        for repack in (True, False):
            trials.append(trial := Trial(build=build.name, repack=repack))
            try:
                trial.speed, size, seconds = await _try(build, weights, repack, patience)
                patience = min(patience, HOPELESS * seconds + 1)
            except TimeoutError:
                trial.problem = "It is far slower than another."
            except InputError as failure:
                if build.name == PROGRAM and os.environ.get(SERVER_VARIABLE):
                    raise
                trial.problem = str(failure)
                failures.append(failure)
    if not size:
        raise failures[0] if failures else InputError(f"{weights.name} is too slow to run here.")
    return Tuning(trials=trials, bytes_a_token=size)


async def _try(
    build: Build, weights: Path, repack: bool, patience: float
) -> tuple[Speed, int, float]:
    """The speed, the bytes that a token takes in a slot, and the seconds spent in measuring."""
    async with serve(build, weights, Options(TRIAL_CONTEXT, MOST_SLOTS, repack)) as server:

        async def rate(prompts: int, length: int, written: int) -> float:
            # Any tokens will do. The last that is written is never read, so it costs nothing.
            tokens = [[300 + length + n] * length for n in range(prompts)]
            started = time.monotonic()
            await server.post("/completion", prompt=tokens, n_predict=written, ignore_eos=True)
            return prompts * (length + written - 1) / (time.monotonic() - started)

        try:
            async with asyncio.timeout(patience):
                began, name = time.monotonic(), f"trial.{os.getpid()}"
                # The first call sets up buffers, and on a GPU compiles its kernels.
                await server.post("/completion", prompt=[299] * 8, n_predict=1, id_slot=0)
                saved = await server.post("/slots/0?action=save", filename=name)
                (server.prefixes / name).unlink(missing_ok=True)
                speed = Speed(
                    reading=await rate(1, TRIAL_READS, 1),
                    writing=await rate(1, 2, 2 * TRIAL_WRITES),
                    together=await rate(MOST_SLOTS, 1, TRIAL_WRITES),
                )
        except openai.APIError as error:
            await server.has_ended(within=1)
            raise server.why_ended("failed a trial") from error
    return speed, saved["n_written"] // saved["n_saved"], time.monotonic() - began

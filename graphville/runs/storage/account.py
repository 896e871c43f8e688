"""Every call that a run or an experiment has paid for, and whose turn it is to pay for more.

A town's calls are in its log. Those that measure it are in JSON Lines files beside the log.
"""

import asyncio
import json
import os
import time
from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, asynccontextmanager, closing, suppress
from dataclasses import fields, replace
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from graphville.minds.budget import Cost
from graphville.minds.journal import Call
from graphville.minds.ledger import Ledger
from graphville.progress import Progress
from graphville.runs.storage.log import LOG_NAME, RunLog, _connect
from graphville.runs.storage.measures import MEASURES, calls_in
from graphville.settings import Settings

# Each cap, and the part of a cost that it limits.
CAPS = {"max_calls": "calls", "max_tokens": "tokens", "max_usd": "usd"}
# An experiment's folder has this file, and its runs in that folder.
MARKER, RUNS = "experiment.json", "runs"
_POLL_SECONDS, _QUIET_SECONDS = 0.02, 5
_WITHOUT_TEXT = ", ".join("''" if f.name in ("prompt", "reply") else f.name for f in fields(Call))


def calls_of(log: RunLog) -> list[Call]:
    """The town's calls and then those that measured it, without their texts."""
    return list(_priced([*_logged(log), *_measuring(log.folder)], log.setup.settings))


def measuring_calls(folder: Path) -> Iterator[Call]:
    for path in sorted((folder / MEASURES).glob("calls-*.jsonl")):
        yield from calls_in(path)


def is_experiment(folder: Path) -> bool:
    """A user's own project may have a file of the marker's name, beside its `runs`."""
    with suppress(OSError, ValueError, AttributeError):
        keys = set(json.loads((folder / MARKER).read_bytes()).keys())
        return bool(keys) and keys <= {"made_by", "conditions"}
    return False


def payer_of(folder: Path) -> Path:
    """An experiment keeps the one account of all its runs."""
    runs = folder.resolve().parent
    return runs.parent if runs.name == RUNS and is_experiment(runs.parent) else folder


def calls_paid_by(payer: Path, settings: Settings) -> Iterator[Call]:
    """All that a run, a team or an experiment has paid for. A common past counts once."""
    runs = sorted((payer / RUNS).glob("*")) if is_experiment(payer) else []
    for folder in (payer, *runs):
        for path in filter(Path.is_file, (folder / LOG_NAME, folder / "team.sqlite")):
            with closing(_connect(path, write=False)) as db:
                log = RunLog(folder, db)
                forked = log.get("forked") if runs else None
                yield from _priced(_logged(log, forked["ticks"] if forked else -1), settings)
        yield from _priced(_measuring(folder), settings)


def cost_of(calls: Iterable[Call]) -> Cost:
    costs = (Cost(1, c.prompt_tokens + c.completion_tokens, c.cost_usd or 0) for c in calls)
    return sum(costs, Cost())


def caps_in(settings: Settings) -> list[str]:
    return [cap for cap in CAPS if getattr(settings, cap) is not None]


class Account:
    """Those who spend from one account take turns, so that each knows all that has been paid for.

    A turn lasts while any call of its holder's is under way, and takes in no more once another is
    waiting. The locks die with their process. `caps` are those that limit the whole account.
    """

    def __init__(
        self, folder: Path, settings: Settings, caps: Collection[str], progress: Progress
    ) -> None:
        self._payer, self._settings, self._caps = payer_of(folder), settings, caps
        self._progress, self._name, self._calls = progress, uuid4().hex, 0
        self._entering = asyncio.Lock()
        self._last_holder = self._payer / MEASURES / "turn"
        self._turn, self._queue = (
            FileLock(self._payer / MEASURES / name, thread_local=False)
            for name in ("turn.lock", "queue.lock")
        )
        # A folder that cannot be written has no other spender.
        self._is_shared, self._is_current = os.access(self._payer, os.W_OK), False

    @asynccontextmanager
    async def turn(self, ledger: Ledger) -> AsyncIterator[None]:
        async with self._entering:
            if self._is_shared:
                await self._join(ledger)
            self._calls += 1
        try:
            if self._caps and not self._is_current:
                spent = cost_of(calls_paid_by(self._payer, self._settings))
                ledger.budget.usual_tokens = spent.tokens // max(1, spent.calls)
                capped = {CAPS[cap]: getattr(spent, CAPS[cap]) for cap in self._caps}
                ledger.budget.spent, self._is_current = replace(ledger.budget.spent, **capped), True
            yield
        finally:
            self._calls -= 1
            if not self._calls:
                self._turn.release()

    async def _join(self, ledger: Ledger) -> None:
        self._last_holder.parent.mkdir(exist_ok=True)
        with await self._holding(self._queue, ledger):
            if self._calls:
                return
            with await self._holding(self._turn, ledger):
                self._last_holder.touch()
                if self._last_holder.read_bytes() != self._name.encode():
                    self._is_current = False
                    self._last_holder.write_bytes(self._name.encode())
                # The lock counts its holders, so this keeps it until the last call is in.
                self._turn.acquire()

    async def _holding(self, lock: FileLock, ledger: Ledger) -> AbstractContextManager[object]:
        since = time.monotonic()
        while not ledger.stop:
            with suppress(Timeout):
                return lock.acquire(blocking=False)
            if time.monotonic() - since > _QUIET_SECONDS:
                self._progress.note_once(f"Waiting for another command's calls on {self._payer}.")
            await asyncio.sleep(_POLL_SECONDS)
        raise ledger.stop


def _logged(log: RunLog, since: int = -1) -> Iterator[Call]:
    query = f"SELECT {_WITHOUT_TEXT} FROM calls WHERE tick >= ? ORDER BY tick, rowid"
    return (Call(*row) for row in log.db.execute(query, [since]))


def _measuring(folder: Path) -> Iterator[Call]:
    return (replace(call, prompt="", reply="") for call in measuring_calls(folder))


def _priced(calls: Iterable[Call], settings: Settings) -> Iterator[Call]:
    """Prices that are given late apply to the model's earlier calls too."""
    prices = {m.name: m.prices for m in (settings, *settings.models.values()) if m.prices}
    for call in calls:
        if call.cost_usd is None and (price := prices.get(call.model)):
            yield replace(call, cost_usd=price.of(call.prompt_tokens, call.completion_tokens))
        else:
            yield call

"""What the benchmarks of a real model share: their flags, their mind and their usage figures."""

import argparse
import asyncio
import time
from collections.abc import AsyncIterator, Coroutine, Iterable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from graphville.minds import mind as minds
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.question import A, Question
from graphville.progress import Progress
from graphville.runs.starting import settings_from

T = TypeVar("T")
SETTINGS = ("model", "base_url", "format", "timeout")


def flags(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--model", help="By default, the embedded model.")
    parser.add_argument("--base-url")
    parser.add_argument("--format")
    parser.add_argument("--timeout", type=float)
    parser.add_argument("--limit", type=int, help="Takes only so many rows.")
    return parser


def together(work: Iterable[Coroutine[Any, Any, T]]) -> list[asyncio.Task[T]]:
    """All begin at once, so that a server can fill its slots, and can be awaited in order."""
    return list(map(asyncio.create_task, work))


class Asker:
    """Answers None where a run would fall back on the rules, so they never add to a figure."""

    def __init__(self, mind: minds.Mind) -> None:
        self._mind, self._started = mind, time.monotonic()
        self._asked = self._unanswered = 0
        self.embed = mind.embed
        mind.by_rule = lambda question: None

    async def __call__(self, question: Question[A]) -> A | None:
        self._asked += 1
        answer: A | None = await self._mind.ask(question, Origin(self._asked))
        self._unanswered += answer is None
        return answer

    @property
    def is_small(self) -> bool:
        return self._mind.ledger.settings.props == "full"

    @property
    def usage(self) -> dict[str, Any]:
        return {
            "model": self._mind.ledger.settings.name,
            "questions": self._asked,
            "unanswered": self._unanswered,
            "seconds": round(time.monotonic() - self._started),
        }


@asynccontextmanager
async def asking(given: argparse.Namespace) -> AsyncIterator[Asker]:
    chosen = {key: value for key in SETTINGS if (value := getattr(given, key))}
    settings = settings_from(chosen)
    minds.prepare(settings, Progress())
    mind = minds.Mind(settings, Scratch(), Embedder(settings))
    try:
        yield Asker(mind)
    finally:
        await mind.close()

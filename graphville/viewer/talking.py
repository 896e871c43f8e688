"""The route by which a game's player talks with a resident."""

import asyncio
import json
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import BaseModel, ConfigDict

from graphville.errors import GraphvilleError
from graphville.viewer.run_reader import import_slow_modules

Replies = SimpleQueue[dict[str, Any] | None]


class TalkRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    speaker: str
    listener: str
    text: str
    private: bool = False
    stream: bool = False


def talk_routes(folder: Path, plugins: Sequence[str]) -> APIRouter:
    router, one_talk = APIRouter(), threading.Lock()

    def answer(order: TalkRequest, replies: Replies) -> dict[str, Any]:
        try:
            with one_talk:
                return _talk(folder, plugins, order, replies)
        finally:
            replies.put(None)

    @router.post("/talk")
    def talk(order: TalkRequest) -> Response:
        """A resident of a stopped run answers at once. With `stream`, the server-sent event `reply`
        comes as soon as the line is spoken, and `done` when the resident has thought it over."""
        replies, pool = Replies(), ThreadPoolExecutor(1)
        talking = pool.submit(answer, order, replies)
        pool.shutdown(wait=False)
        if not order.stream or (reply := replies.get()) is None:
            return JSONResponse(talking.result())

        def events() -> Iterator[str]:
            yield _event("reply", reply)
            try:
                yield _event("done", talking.result())
            except GraphvilleError as error:
                yield _event("error", {"detail": str(error)})

        return StreamingResponse(events(), media_type="text/event-stream")

    return router


def _talk(
    folder: Path, plugins: Sequence[str], order: TalkRequest, replies: Replies
) -> dict[str, Any]:
    import_slow_modules()
    from graphville.graphs.plugin_loader import load
    from graphville.runs.player import line_of, talk_in
    from graphville.runs.run import RunOptions, Watcher

    class Replying(Watcher):
        def answered(self, resident: str, reply: str) -> None:
            replies.put({"resident": resident, "reply": reply})

    line = line_of(order.speaker, order.listener, order.text, order.private)
    return asyncio.run(talk_in(folder, line, Replying(), RunOptions(load(plugins)), {}))


def _event(name: str, data: dict[str, Any] | None) -> str:
    return f"event: {name}\ndata: {json.dumps(data)}\n\n"

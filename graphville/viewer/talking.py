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

from graphville.errors import GraphvilleError, InputError
from graphville.runs.storage import inbox
from graphville.runs.storage.log import RunLog
from graphville.scenario.linking import match_name
from graphville.scenario.schema import Intervention
from graphville.viewer.frames import Frames
from graphville.viewer.run_reader import import_slow_modules
from graphville.world.tree import place_of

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

    @router.post("/approach")
    def approach(order: TalkRequest) -> dict[str, str]:
        """Checks that a line could be said now. Only then does a speaker who is not in town come
        as a visitor, to where the listener is. It answers with the speaker's full name."""
        with one_talk:
            return {"speaker": _approach(folder, order)}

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


def _approach(folder: Path, order: TalkRequest) -> str:
    import_slow_modules()
    from graphville.runs.player import line_of

    with RunLog.open(folder) as log:
        frames = Frames(log)
        listener = frames.resident(order.listener).name
        people = {
            person["name"]: person for person in frames.frame(max(0, log.ticks - 1))["people"]
        }
        due = [*log.interventions(log.ticks), *inbox.waiting(log).values()]
        roles = frames.roles_at(log.ticks, (each.model_dump(exclude_none=True) for each in due))
    line_of(order.speaker, listener, order.text, order.private)
    if roles.get(listener) != "resident" or listener not in people:
        raise InputError(f"{listener} is not in town now, or is under your control.")
    if people[listener]["asleep"]:
        raise InputError(f"{listener} is asleep.")
    if player := match_name(order.speaker, [n for n, role in roles.items() if role != "resident"]):
        return player
    inbox.send(folder, Intervention(visit=order.speaker, to=place_of(people[listener]["address"])))
    return order.speaker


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

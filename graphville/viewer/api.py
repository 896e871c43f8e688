"""The JSON API. Coroutines only read the log and are quick; plain functions run in threads."""

import asyncio
import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from graphville.errors import InputError
from graphville.runs.fork import fork
from graphville.runs.storage import inbox
from graphville.runs.storage.log import RunLog
from graphville.scenario.schema import Intervention
from graphville.viewer import feed_schemas, interventions, lives, schemas, thoughts
from graphville.viewer.frames import check_step, origin_of
from graphville.viewer.kin import forks_of
from graphville.viewer.run_reader import RunReader, import_slow_modules
from graphville.world.clock import stamp

MOST_STEPS = 10_000_000
Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Step = Annotated[int, Query(ge=0, le=MOST_STEPS)]


class RequestBody(BaseModel):
    model_config = ConfigDict(extra="forbid")


class InterviewRequest(RequestBody):
    """`earlier` holds this interview's questions and answers so far."""

    resident: str
    question: Words
    step: int | None = None
    role: Words = "an interviewer"
    earlier: list[tuple[str, str]] = []


class StepRequest(RequestBody):
    steps: int = Field(1, ge=1, le=MOST_STEPS)


class ForkRequest(RequestBody):
    step: int = Field(ge=0, le=MOST_STEPS)
    fresh: bool = False


class CancelRequest(RequestBody):
    id: Words


class ShowRequest(RequestBody):
    fork: Words


def playback_routes(reader: RunReader) -> APIRouter:
    router = APIRouter()

    @router.get("/town")
    async def town() -> schemas.Town:
        """The map, and those who lived there at the start."""
        with reader.frames() as frames:
            return frames.town()

    @router.get("/status")
    async def status() -> schemas.Status:
        """How far the run has come, and what awaits its next step."""
        return reader.status()

    @router.get("/timeline")
    async def timeline(since: Step = 0) -> list[schemas.TimelineEntry]:
        """One entry for each step."""
        with reader.frames() as frames:
            return frames.marks()[since:]

    @router.get("/story")
    async def story(since: Step = 0) -> list[schemas.Moment]:
        """What matters in each step, and then the interventions that are still to come."""
        return reader.story(since)

    @router.get("/origin")
    async def origin() -> schemas.Origin | None:
        """Where and when this run was forked, if it is a fork."""
        with reader.frames() as frames:
            return origin_of(frames.log)

    @router.get("/frame")
    async def frame(step: Step) -> schemas.Frame:
        """All that is needed to draw one step."""
        with reader.frames() as frames:
            return frames.frame(step)

    @router.get("/profile")
    async def profile(resident: str) -> schemas.Profile:
        """Who a resident is, and the shape of its own graph."""
        with reader.frames() as frames:
            return thoughts.profile(frames.log, frames.resident(resident))

    @router.get("/memories")
    async def memories(resident: str, since: Step = 0) -> list[schemas.Remembered]:
        """A resident's stream, oldest first."""
        with reader.frames() as frames:
            stream = frames.log.memories(frames.resident(resident).name, since)
            return [thoughts.remembered(frames.log, memory) for memory in stream]

    @router.get("/life")
    async def life(resident: str, since: Step = 0) -> list[schemas.Life]:
        """A resident's intentions, ties and last decision, at each step in which they changed."""
        with reader.frames() as frames:
            return lives.life(frames.log, frames.resident(resident).name, since)

    @router.get("/thought")
    async def thought(resident: str, step: Step) -> schemas.Thought | None:
        """The last time that a resident's graph ran, up to a step, and its plan after that."""
        with reader.frames() as frames:
            check_step(frames.log, step)
            return thoughts.latest_thought(frames.log, frames.resident(resident).name, step)

    return router


def memory_routes(reader: RunReader) -> APIRouter:
    router = APIRouter()

    @router.get("/recall")
    def recall(
        resident: str, query: Words, step: int | None = None, daily: bool = False
    ) -> schemas.Recall:
        """What a query retrieves, weighed as in an interview or else as in daily life."""
        with reader.past(step) as past:
            from graphville.viewer import questioning

            return questioning.recall(past, past.find(resident), query, daily)

    @router.get("/why")
    def why(resident: str, belief: Words, step: int | None = None) -> schemas.Why:
        """The evidence behind a belief, as the run's mind judges it."""
        with reader.one_inquiry, reader.past(step) as past:
            from graphville.viewer import questioning

            return questioning.why_believe(past, past.find(resident), belief)

    @router.get("/evidence")
    def evidence(memory: str) -> schemas.Why:
        """The evidence behind one memory."""
        with reader.past(None) as past:
            from graphville.viewer import questioning

            return questioning.why_remember(past, [memory])

    @router.get("/search")
    def search(query: Words, step: int | None = None, meaning: bool = False) -> list[schemas.Found]:
        """Searches everyone's memories for the words or, with `meaning`, for what is nearest."""
        with reader.past(step) as past:
            from graphville.viewer import questioning

            return questioning.search(past, query, meaning)

    @router.get("/society")
    def society() -> schemas.Society:
        """Acquaintance, each topic's spread, and what the model was asked."""
        return reader.society()

    @router.get("/surveys")
    def surveys() -> list[schemas.Wave]:
        """Every survey that has been taken, at each of its times."""
        import_slow_modules()
        from graphville.viewer.surveys import waves

        with RunLog.open(reader.folder) as log:
            return waves(log)

    @router.get("/comparison")
    def comparison() -> schemas.Comparison | None:
        """How a fork differs from its parent. It is null if the parent is not where it was."""
        return reader.comparison()

    @router.get("/forks")
    def forks() -> list[schemas.Fork]:
        """This run's forks, among the runs beside it."""
        with RunLog.open(reader.folder) as log:
            return forks_of(log)

    return router


def feed_routes(reader: RunReader) -> APIRouter:
    router = APIRouter()

    @router.get("/screens")
    async def screens(resident: str) -> list[feed_schemas.Screen]:
        """Each of a resident's looks at a feed, as it saw it, oldest first."""
        with reader.frames() as frames:
            name = frames.resident(resident).name
        return (await asyncio.to_thread(reader.feeds)).screens[name]

    @router.get("/cascades")
    def cascades() -> list[feed_schemas.Cascade]:
        """Every post and reply, with how its cascade grew."""
        return reader.feeds().cascades()

    @router.get("/cascade")
    def cascade(post: str) -> list[feed_schemas.Told]:
        """One post's tree: its reposts and replies, and the talks and posts that drew on it."""
        return reader.feeds().cascade(post)

    return router


def control_routes(reader: RunReader, show: Callable[[Path], str]) -> APIRouter:
    """`show` serves another run, and returns its address."""
    router, one_change = APIRouter(), threading.Lock()

    @router.post("/interview")
    def interview(order: InterviewRequest) -> dict[str, Any]:
        """Asks a resident a question. The run is not changed, but a model may be called."""
        with reader.one_inquiry, reader.past(order.step) as past:
            from graphville.viewer import questioning

            name = past.find(order.resident)
            asking = questioning.interview(past, name, order.question, order.role, order.earlier)
            return asyncio.run(asking).model_dump()

    @router.post("/judge")
    def judge() -> schemas.Society:
        """Has the model judge who knows each topic, if it has not yet, within the run's caps."""
        with reader.one_inquiry, reader.past(None) as past:
            from graphville.viewer import questioning

            questioning.judge(past)
        return reader.society()

    @router.post("/intervene")
    def intervene(intervention: Intervention) -> dict[str, str]:
        """Takes one of a scenario's `events`, without `at`. It happens at the next step."""
        with one_change:
            return {"from": stamp(inbox.send(reader.folder, intervention))}

    @router.post("/cancel")
    async def cancel(order: CancelRequest) -> schemas.Status:
        """Takes back an intervention that is waiting in a stopped run."""
        interventions.cancel(reader.folder, order.id)
        return reader.status()

    @router.post("/live")
    async def live(order: StepRequest) -> schemas.Status:
        """Has a stopped run live some steps, past its planned end if need be."""
        reader.resuming.begin(order.steps)
        return reader.status()

    @router.post("/stop")
    async def stop() -> schemas.Status:
        """Stops what /live began, once the replies on their way are in."""
        if reader.resuming.is_live and not reader.resuming.is_ours:
            raise InputError("Another process is living this run. Stop it there, with Ctrl-C.")
        reader.resuming.stop()
        return reader.status()

    @router.post("/fork")
    def fork_here(order: ForkRequest) -> dict[str, str]:
        """Copies the run as it stood when a step began, beside it, and serves the copy."""
        source = reader.folder.resolve()
        with one_change, RunLog.open(source) as log:
            check_step(log, order.step - (0 < order.step == log.ticks))
            names = (source.with_name(f"{source.name}-fork-{n}") for n in count(1))
            target = next(name for name in names if not name.exists())
            now = fork(source, target, log.setup.clock.at(order.step), order.fresh)
        return {"run": str(target), "now": stamp(now), "url": show(target)}

    @router.post("/show")
    def show_fork(order: ShowRequest) -> dict[str, str]:
        """Serves one of this run's forks."""
        with one_change, RunLog.open(reader.folder) as log:
            if order.fork not in (each["name"] for each in forks_of(log)):
                raise InputError(f"This run has no fork called '{order.fork}' beside it.")
            return {"url": show(reader.folder.resolve().with_name(order.fork))}

    return router

"""Reads settings, jobs and a resident's state in any format. The tables are the same in all.

Format 1 kept `news`, with the gatherings that were promised among it, and a `closeness` for each
tie. It had no hours and no secrets, which the resident works out when it next thinks.
Formats 1 and 2 had one type for all jobs. Up to format 3, `arrived` was `met` without the people.
"""

import json
from typing import Any

from graphville.nodes.state import ResidentState
from graphville.rules import cues
from graphville.rules.gatherings import ATTENDING, HOSTING, Gathering
from graphville.rules.reader import FEELINGS
from graphville.runs.records import Chatting, Job, Thinking
from graphville.settings import Settings, with_models_named
from graphville.text.phrases import CHINESE, ENGLISH, speaking, worded
from graphville.text.words import is_chinese

FORMAT_1_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
# Questions that are no longer asked.
_GONE = ("rsvp", "discuss", "recap")


def stored_settings(stored: Any) -> Settings:
    """Only 0.1.0 left its embedded model unnamed. Its runs keep that one, also once they have been
    resumed or forked, and so are in a later format."""
    routes = {kind: to for kind, to in stored.get("routes", {}).items() if kind not in _GONE}
    return with_models_named(Settings.model_validate(stored | {"routes": routes}), FORMAT_1_MODEL)


def stored_job(stored: str) -> Job:
    """Only these two kinds of job can be late."""
    job = json.loads(stored)
    if job.get("talk"):
        job["talks"] = [job["talk"], *job.get("joining", ())]
    return (Chatting if "talks" in job else Thinking).model_validate(job)


def resident_state(stored: bytes) -> ResidentState:
    state = json.loads(stored)
    if "awake" not in state:
        _from_format_1(state)
    state.setdefault("met", {memory: [] for memory in state.get("arrived", ())})
    return ResidentState.model_validate(state)


def _from_format_1(state: dict[str, Any]) -> None:
    news = state.pop("news", [])
    for tie in state.get("ties", {}).values():
        tie["feeling"] = FEELINGS.get(tie.get("closeness", 0), "")
    promised = [item for item in news if item.get("promise")]
    horizon = state["agenda"][-1]["end"] if state.get("agenda") else None
    state["intentions"] = list(map(_intention, promised))
    state["scheduled"] = [i["promise"] for i in promised if i.get("planned_until") == horizon]
    state["notable"] = [item["memory"] for item in news if item["worth"] >= cues.NEWS]
    state["shared"] = {item["memory"]: item["known_to"] for item in news if item.get("known_to")}


def _intention(news: dict[str, Any]) -> dict[str, Any]:
    gathering = Gathering.model_validate(news["gathering"])
    is_host = news.get("role") == "host" and not gathering.private
    with speaking(CHINESE if is_chinese(gathering.what) else ENGLISH):
        what = worded(HOSTING if is_host else ATTENDING, what=gathering.what)
    return {
        "id": news["promise"],
        "memory": news["promise"],
        "because": [news["memory"]],
        "what": what,
        "day": gathering.start.date(),
        **gathering.model_dump(include={"place", "start", "end"}),
    }

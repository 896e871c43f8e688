"""Puts a run's events into words for a reader."""

from typing import Any, NamedTuple

from graphville.language.words import the
from graphville.world.proposals import Event
from graphville.world.tree import name_of, place_of

# In a larger town, each small step would drown out the talk.
MOST_RESIDENTS_IN_DETAIL = 6
# The others are told by what follows from them.
_INTERVENTIONS = {
    "whisper": "An inner voice tells {whisper}: “{text}”",
    "add": "{add[name]} moves in at {add[home]}",
    "remove": "{remove} leaves town",
    "visit": "A visitor, {visit}, comes to town",
    "control": "{control} is now under the user's control",
    "release": "{release} is free again",
}


class Passage(NamedTuple):
    headline: str
    details: list[str] = []
    is_speech: bool = False


class Narrator:
    def __init__(self, residents: int) -> None:
        self._in_detail = residents <= MOST_RESIDENTS_IN_DETAIL
        self._doing: dict[str | None, tuple[str, str]] = {}

    def tell(self, event: Event) -> Passage | None:
        who, data = event.resident, event.data
        match event.kind:
            case "act":
                return self._act(event)
            case "plan":
                return self._plan(event)
            case "conversation":
                return Passage(
                    f"💬 {who} talks with {data['partner']} at {place_of(data['where'])}"
                )
            case "utterance":
                return Passage(f"{who}: “{data['text']}”", is_speech=True)
            case "reflection":
                return Passage(
                    f"💡 {who} reflects", data["insights"] or ["(nothing new comes of it)"]
                )
            case "rejection" if self._in_detail or data["rule"] not in ("busy", "absent"):
                return Passage(f"🚫 {who} finds that {data['reason']}")
            case "object":
                thing = f"{the(name_of(data['address']))} at {place_of(data['address'])}"
                thanks = f", thanks to {who}" if who else ""
                return Passage(f"{'✅' if who else '⚡'} Now {thing} is {data['state']}{thanks}")
            case "intervention":
                return _intervention(data)
        return None

    def _act(self, event: Event) -> Passage | None:
        data = event.data
        activity, step, place = data["activity"], data["step"], place_of(data["address"])
        is_new = self._doing.get(event.resident) != (activity, place)
        self._doing[event.resident] = activity, place
        if is_new:
            detail = f" ({step})" if step != activity and self._in_detail else ""
            where = "" if place in activity else f" at {place}"
            return Passage(f"{data['emoji']} {event.resident} is {activity}{where}{detail}")
        return None

    def _plan(self, event: Event) -> Passage | None:
        who, level, items = event.resident, event.data["level"], event.data["items"]
        if level == "change":
            item = items[0]
            when = f"{item['start'][11:]}-{item['end'][11:]}"
            return Passage(
                f"📌 {who} replans: {when} {item['activity']} at {place_of(item['where'])}"
            )
        if not self._in_detail or event.data.get("purpose") == "routine":
            return None
        if level == "day":
            rows = [f"{i['start'][11:]} {i['activity']} at {place_of(i['where'])}" for i in items]
            return Passage(f"📅 {who} plans the day", rows)
        if len({item["activity"] for item in items}) == 1:
            return None
        parts = "; ".join(f"{item['start'][11:]} {item['activity']}" for item in items)
        return Passage(f"📝 {who} breaks down “{event.data['of']}”: {parts}")


def _intervention(data: dict[str, Any]) -> Passage | None:
    if "skipped" in data:
        return Passage(f"⚠️ An intervention was skipped: {data['skipped']}")
    kind = next((kind for kind in _INTERVENTIONS if kind in data), None)
    return Passage(f"⚡ {_INTERVENTIONS[kind].format_map(data)}") if kind else None

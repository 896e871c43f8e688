"""A run as GenerativeAgentsCN's `movement.json`, which its browser replay plays."""

from collections import defaultdict
from itertools import pairwise
from typing import Any

from graphville.lab.past import Past
from graphville.text.phrases import CHINESE, language_named
from graphville.world.proposals import Event
from graphville.world.state import Body
from graphville.world.tiles import Tile
from graphville.world.tree import SEPARATOR

FRAMES_A_TICK = 60
# The replay puts text into its page as HTML.
_HARMLESS = str.maketrans("<>", "\uff1c\uff1e")
_WORDS = {"comma": ", ", "going": "going to {}", "where": "\nAt {}\n\n", "said": "{}: {}\n"}
_CHINESE_WORDS = {
    "comma": "\uff0c",
    "going": "前往 {}",
    "where": "\n地点\uff1a{}\n\n",
    "said": "{}\uff1a{}\n",
}


def movement(past: Past) -> dict[str, Any]:
    setup, tracker = past.log.setup, _Tracker(past)
    starts = dict(tracker.tiles)
    frames: dict[str, Any] = {"description": tracker.descriptions(), "conversation": {}}
    frames["0"] = {name: tracker.entry(name, tile, "description") for name, tile in starts.items()}
    for tick in range(past.ticks):
        events = [event for _, event in past.log.events(since=tick, before=tick + 1)]
        frames["conversation"][f"{setup.clock.at(tick):%Y%m%d-%H:%M}"] = tracker.talk(events)
        for number, frame in enumerate(tracker.frames(events), 1):
            frames[str(tick * FRAMES_A_TICK + number)] = frame
    return {
        "start_datetime": setup.clock.start.isoformat(),
        "stride": setup.settings.stride,
        "sec_per_step": setup.settings.stride,
        "persona_init_pos": starts,
        "all_movement": frames,
    }


class _Tracker:
    """Follows where everyone is and what they are doing, a tick at a time."""

    def __init__(self, past: Past) -> None:
        self._past, self._scenario = past, past.log.setup.scenario
        is_chinese = language_named(self._scenario.language) == CHINESE
        self._words = _CHINESE_WORDS if is_chinese else _WORDS
        # Whoever ever walks began where the first walk does, and anyone else has never moved.
        bodies = {name: data for (kind, name), data in past.log.states().items() if kind == "body"}
        self._first = {name: Body.model_validate_json(data).tile for name, data in bodies.items()}
        for _, walk in reversed(list(past.log.events("walk"))):
            self._first[str(walk.resident)] = tuple(walk.data["path"][0])
        residents = [r for r in self._scenario.residents if r.name in self._first]
        self.tiles = {r.name: self._first[r.name] for r in residents}
        self._doing = {r.name: (r.home, "") for r in residents}

    def descriptions(self) -> dict[str, Any]:
        described = {}
        for resident in self._scenario.residents:
            role, *rest = self._past.identity(resident.name).statements
            scratch = {"age": resident.age, "innate": resident.traits or "", "learned": role}
            described[resident.name] = {
                "currently": "; ".join(rest[:3] or [role]).translate(_HARMLESS),
                "scratch": scratch | {"lifestyle": "", "daily_plan": ""},
            }
        return described

    def entry(self, name: str, tile: Tile, key: str = "action", text: str = "") -> dict[str, Any]:
        address, doing = self._doing[name]
        location = self._location(address)
        return {"location": location, "movement": tile, key: text.format(location, doing) or doing}

    def talk(self, events: list[Event]) -> str:
        talks: dict[str, str] = defaultdict(str)
        for event in events:
            data = event.data
            if event.kind == "conversation":
                talks[data["id"]] += self._words["where"].format(self._location(data["where"]))
            elif event.kind == "utterance":
                talks[data["conversation"]] += self._words["said"].format(
                    data["speaker"], data["text"]
                )
        return "".join(talks.values())

    def frames(self, events: list[Event]) -> list[dict[str, Any]]:
        """Everyone is in the first frame, and a walker in each one until it arrives."""
        paths, talkers = {}, set()
        for event in events:
            name, data = str(event.resident), event.data
            if event.kind == "act":
                self.tiles.setdefault(name, self._first[name])
                doing = f"😴 {data['step']}" if data.get("asleep") else data["step"]
                self._doing[name] = data["address"], doing.translate(_HARMLESS)
            elif event.kind == "walk":
                paths[name] = _steps(data["path"])
            elif event.kind == "utterance":
                talkers |= {data["speaker"], data["listener"]}
            elif event.kind == "intervention":
                self.tiles.pop(data.get("remove", ""), None)
        frames: list[dict[str, Any]] = [{} for _ in range(FRAMES_A_TICK)]
        for name, tile in self.tiles.items():
            *way, end = paths.get(name, [tile])
            for frame, step in zip(frames, way, strict=False):
                frame[name] = self.entry(name, step, text=self._words["going"])
            frames[len(way)][name] = self.entry(name, end, text="💬 {1}" * (name in talkers))
            self.tiles[name] = end
        return frames

    def _location(self, address: str) -> str:
        return address.replace(SEPARATOR, self._words["comma"]).translate(_HARMLESS)


def _steps(corners: list[list[int]]) -> list[Tile]:
    """A tile a frame; or, for a walk too long for that, evenly spaced ones."""
    tiles = [(corners[0][0], corners[0][1])]
    for (x, y), (to_x, to_y) in pairwise(corners):
        length = abs(to_x - x) + abs(to_y - y)
        tiles += [
            (x + (to_x - x) * i // length, y + (to_y - y) * i // length)
            for i in range(1, length + 1)
        ]
    count = min(len(tiles), FRAMES_A_TICK)
    return [tiles[i * (len(tiles) - 1) // max(1, count - 1)] for i in range(count)]

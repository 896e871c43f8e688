"""Reads from personas' prose what other tools have no field for: jobs, hours and gatherings."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from graphville.rules.gatherings import Gathering, read_gathering
from graphville.rules.hours import work_hours
from graphville.rules.person import as_named
from graphville.text.names import People, Places
from graphville.text.phrases import CHINESE, ENGLISH, speaking
from graphville.text.times import read_date
from graphville.text.words import is_chinese, overlap, quoted, words
from graphville.world.clock import stamp
from graphville.world.hours import Hours

_OPENING = re.compile(r"\bopens?\b|开放|开门")
_WORKING = re.compile(rf"{_OPENING.pattern}|\b(?:teach\w*|class(?:es)?|shifts?)\b|教书|上课|上班")
# Of a place's words. Prose may not spell a place as the map does.
ENOUGH_NAMED = 0.65


class Prose:
    def __init__(
        self, abouts: dict[str, list[str]], places: list[str], homes: set[str], start: datetime
    ) -> None:
        self._abouts, self._start = abouts, start
        self._people, self._places = People(abouts), Places(places)
        self._public = [place for place in places if place not in homes]
        self._told = [text for about in abouts.values() for text in about]
        self.language = (
            CHINESE if 2 * sum(map(is_chinese, self._told)) > len(self._told) else ENGLISH
        )
        self._planned = self._future_gatherings((text, start) for text in self._told)

    def workplace(self, name: str) -> str | None:
        about = self._abouts[name]
        named = map(self._place_in, [about[0], *filter(_WORKING.search, about)])
        return next(filter(None, named), None)

    def openings(self) -> dict[str, Hours]:
        """The longest that anyone is said to keep a place open, if its gatherings fit in that."""
        found: dict[str, Hours] = {}
        for text in filter(_OPENING.search, self._told):
            if (place := self._place_in(text)) and (span := work_hours([text])):
                hours = Hours(*span)
                found[place] = max(hours, found.get(place, hours), key=lambda h: h.minutes)
        return {
            place: hours
            for place, hours in found.items()
            if all(hours.cover(g.start, g.end) for g in self._planned if g.place == place)
        }

    def news(self, name: str, memories: list[dict[str, Any]]) -> list[str]:
        """Gatherings that a persona's own memories announce, and its description does not."""
        own = self._future_gatherings((text, self._start) for text in self._abouts[name])
        heard = self._future_gatherings(
            (_statement_of(memory), datetime.fromisoformat(memory["at"]))
            for memory in memories
            if memory["kind"] != "plan"
        )
        unsaid = [gathering for gathering in heard if not any(map(gathering.same_as, own))]
        return [f"{name} heard that {gathering.statement()}" for gathering in unsaid]

    def topics(self) -> dict[str, dict[str, str]]:
        """They let `report` count who has heard of each gathering, and who came."""
        with speaking(self.language):
            return {
                g.what[-2:] if is_chinese(g.what) else words(g.what)[-1]: {
                    "statement": g.statement(),
                    "place": g.place,
                    "at": stamp(g.start),
                }
                for g in self._planned
                if g.host
            }

    def _place_in(self, text: str) -> str | None:
        best = max(self._public, key=lambda place: (overlap(place, text), len(place)), default=None)
        return best if best and overlap(best, text) > ENOUGH_NAMED else None

    def _future_gatherings(self, texts: Iterable[tuple[str, datetime]]) -> list[Gathering]:
        dated = ((text, when) for text, when in texts if read_date(text, when.date()))
        read = (read_gathering(text, when, self._people, self._places) for text, when in dated)
        found: list[Gathering] = []
        # Of several tellings, one that names the host is kept.
        for gathering in sorted(filter(None, read), key=lambda gathering: not gathering.host):
            if gathering.end > self._start and not any(map(gathering.same_as, found)):
                found.append(gathering)
        return found


def _statement_of(memory: dict[str, Any]) -> str:
    speaker, text = memory.get("speaker"), str(memory["text"])
    return as_named(quoted(text), speaker, None) if speaker else text

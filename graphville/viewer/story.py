"""What matters in a run, from its log alone. A moment's `weight`, from 1 to 10, says how much."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import Any

from graphville.runs.storage.log import RunLog
from graphville.text.names import People
from graphville.text.words import listed
from graphville.viewer import interventions
from graphville.viewer.news import News
from graphville.viewer.schemas import Moment
from graphville.world.proposals import Event

# In a crowd, a step keeps only its weightiest moments, besides its interventions.
MOST_IN_A_STEP = 24
MOST_NAMED = 3
_KINDS = (
    "intervention", "rejection", "conversation", "utterance", "decision", "intention", "meeting",
    "vote", "deal",
)  # fmt: skip
# By what became of an intention: the moment's kind, its weight, and its verb for one and for more.
_INTENTIONS = {
    "made": ("intention", 5, "intends", "intend"),
    "changed": ("intention", 4, "now intends", "now intend"),
    "done": ("kept", 6, "keeps an intention", "keep an intention"),
    "dropped": ("broken", 7, "gives up", "give up"),
    "missed": ("broken", 7, "misses", "miss"),
}
_NOT_TRADES = ("grow", "arrive", "leave")


class Story:
    """It reads each step once, so it can follow a run that is still being lived."""

    def __init__(self, log: RunLog) -> None:
        self._log = log
        self._news = News(log)
        self._people = People(resident.name for resident in log.setup.scenario.residents)
        self._sitting: set[str] = set()
        self._steps: list[list[Moment]] = []

    def lived(self, since: int = 0) -> list[Moment]:
        for step in range(len(self._steps), self._log.ticks):
            self._steps.append(self._read(step))
        return [moment for moments in self._steps[since:] for moment in moments]

    def moments(self, since: int = 0) -> list[Moment]:
        """With the interventions of the steps that are still to come."""
        return [*self.lived(since), *interventions.ahead(self._log)]

    def _read(self, step: int) -> list[Moment]:
        events = [event for _, event in self._log.events(*_KINDS, since=step, before=step + 1)]
        found = [
            *self._meetings(step, events),
            *self._tellings(step, events),
            *self._intentions(step, events),
            *_trades(step, events),
        ]
        kept = sorted(range(len(found)), key=lambda n: -found[n]["weight"])[:MOST_IN_A_STEP]
        return [*interventions.applied(self._log, step, events), *(found[n] for n in sorted(kept))]

    def _tellings(self, step: int, events: Sequence[Event]) -> Iterator[Moment]:
        for telling in self._news.first_told(step, events):
            teller, hearers = telling.teller, telling.hearers
            # The words are the hearer's, and need not be what the teller said.
            notes = f"{self._named(hearers)} {'note' if hearers[1:] else 'notes'}"
            text = f"On hearing {self._named([teller])}, {notes}: {telling.text}"
            yield _moment(step, "news", text, telling.importance, [teller, *hearers])

    def _intentions(self, step: int, events: Sequence[Event]) -> Iterator[Moment]:
        """Several who mean to do the same make one moment, as do several aims of the same few."""
        today = self._log.setup.clock.at(step).date()
        holders: dict[tuple[str, str], list[str]] = defaultdict(list)
        for event in events:
            if event.kind == "intention":
                aim = self._aim(event.data, today)
                holders[event.data["change"], aim].append(event.resident or "")
        aims: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
        for (change, aim), names in holders.items():
            aims[change, tuple(names)].append(aim)
        for (change, who), own in aims.items():
            kind, weight, *verbs = _INTENTIONS[change]
            text = f"{self._named(who)} {verbs[len(who) > 1]}: {'; '.join(own)}"
            yield _moment(step, kind, text, weight, who)

    def _aim(self, intention: dict[str, Any], today: date) -> str:
        start = datetime.fromisoformat(intention["start"]) if intention["start"] else None
        details = [
            intention["person"] and f"with {self._named([intention['person']])}",
            intention["place"],
            start.strftime("%H:%M" if start.date() == today else "%a %H:%M") if start else None,
        ]
        said = ", ".join(filter(None, details))
        return f"{intention['what']} ({said})" if said else str(intention["what"])

    def _meetings(self, step: int, events: Sequence[Event]) -> Iterator[Moment]:
        for event in events:
            data = event.data
            if event.kind not in ("meeting", "conversation") or "meeting" not in data:
                continue
            meeting = self._log.setup.scenario.meetings[data["meeting"]]
            place, who = meeting.place, data.get("members") or data.get("came") or []
            if "asked" in data:
                text = f"A meeting is called at {place} for {meeting.at:%a %H:%M}: {meeting.matter}"
                yield _moment(step, "meeting", text, 8, where=place)
            elif not who:
                yield _moment(step, "meeting", f"Nobody comes to the meeting at {place}", 9)
            elif "tally" in data:
                yield _moment(step, "vote", data["text"], 10, who, place)
            elif data["meeting"] not in self._sitting:
                self._sitting.add(data["meeting"])
                text = f"{self._named(who)} {'meet' if who[1:] else 'is alone'} at {place}"
                yield _moment(step, "meeting", f"{text}: {meeting.matter}", 9, who, place)

    def _named(self, names: Sequence[str]) -> str:
        short = [self._people.short(name) for name in names]
        if len(short) > MOST_NAMED + 1:
            short[MOST_NAMED:] = [f"{len(short) - MOST_NAMED} others"]
        return listed(short)


def _trades(step: int, events: Sequence[Event]) -> Iterator[Moment]:
    for event in events:
        if event.kind == "deal" and event.data["action"] not in _NOT_TRADES:
            changes_hands = any(move["source"] and move["to"] for move in event.data["moves"])
            weight = 7 if changes_hands else 4
            yield _moment(step, "trade", event.data["text"], weight, [event.resident or ""])


def _moment(
    step: int, kind: str, text: str, weight: int, who: Iterable[str] = (), where: str | None = None
) -> Moment:
    return {
        "step": step,
        "kind": kind,
        "text": text,
        "weight": weight,
        "who": list(who),
        "where": where,
    }

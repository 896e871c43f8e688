"""What matters in a run, from its log alone. A moment's `weight`, from 1 to 10, says how much."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from graphville.lab.reports.votes import tally_of, votes_in
from graphville.runs.storage.log import RunLog
from graphville.text.phrases import speaking, worded
from graphville.text.words import listed
from graphville.viewer import interventions, wording
from graphville.viewer.frames import people_of
from graphville.viewer.news import News
from graphville.viewer.schemas import Moment
from graphville.viewer.wording import has_phrases, sentence
from graphville.world.proposals import Event

# In a crowd, a step keeps only its weightiest moments, besides its interventions.
MOST_IN_A_STEP = 24
MOST_NAMED = 3
_KINDS = (
    "intervention", "rejection", "conversation", "utterance", "decision", "intention", "meeting",
    "vote", "deal", "review",
)  # fmt: skip
# By what became of an intention: the moment's kind, and its weight.
_INTENTIONS = {
    "made": ("intention", 5),
    "changed": ("intention", 4),
    "done": ("kept", 6),
    "dropped": ("broken", 7),
    "missed": ("broken", 7),
}
_NOT_TRADES = ("grow", "arrive", "leave")


class Story:
    """It reads each step once, so it can follow a run that is still being lived."""

    def __init__(self, log: RunLog) -> None:
        self._log = log
        self._news = News(log)
        self._people = people_of(log)
        self._sitting: set[str] = set()
        self._steps: list[list[Moment]] = []

    def lived(self, since: int = 0) -> list[Moment]:
        for step in range(len(self._steps), self._log.ticks):
            with speaking(self._log.setup.scenario.language):
                self._steps.append(self._read(step))
        return [moment for moments in self._steps[since:] for moment in moments]

    def moments(self, since: int = 0) -> list[Moment]:
        """With the interventions of the steps that are still to come."""
        with speaking(self._log.setup.scenario.language):
            return [*self.lived(since), *interventions.ahead(self._log)]

    def _read(self, step: int) -> list[Moment]:
        events = [event for _, event in self._log.events(*_KINDS, since=step, before=step + 1)]
        found = [
            *self._meetings(step, events),
            *self._tellings(step, events),
            *self._intentions(step, events),
            *_trades(step, events),
            *_reviews(step, events),
        ]
        kept = sorted(range(len(found)), key=lambda n: -found[n]["weight"])[:MOST_IN_A_STEP]
        return [*interventions.applied(self._log, step, events), *(found[n] for n in sorted(kept))]

    def _tellings(self, step: int, events: Sequence[Event]) -> Iterator[Moment]:
        for telling in self._news.first_told(step, events):
            who = [telling.teller, *telling.hearers]
            yield _moment(step, "news", telling.text, telling.importance, who)

    def _intentions(self, step: int, events: Sequence[Event]) -> Iterator[Moment]:
        """Several who mean to do the same make one moment, as do several aims of the same few."""
        today = self._log.setup.clock.at(step).date()
        holders: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        outcomes = {e.data["id"]: e.data.get("outcome") for e in events if e.kind == "intention"}
        for event in events:
            if event.kind == "intention":
                data = event.data
                aim = wording.aim(data, self._named([data["person"]] * bool(data["person"])), today)
                holders[data["change"], aim][event.resident or ""] = data["id"]
        aims: dict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
        for (change, aim), names in holders.items():
            aims[change, tuple(names)].append(aim)
        for (change, who), own in aims.items():
            kind, weight = _INTENTIONS[change]
            text = wording.intention(change, self._named(who), len(who) > 1, own)
            threads = [thread for aim in own for thread in holders[change, aim].values()]
            moment = _moment(step, kind, text, weight, who, threads=threads)
            if told := list(dict.fromkeys(filter(None, map(outcomes.get, threads)))):
                moment["detail"] = " · ".join(told[:MOST_NAMED])
            yield moment

    def _meetings(self, step: int, events: Sequence[Event]) -> Iterator[Moment]:
        for event in events:
            data = event.data
            if event.kind in ("meeting", "conversation") and "meeting" in data:
                who = data.get("members") or data.get("came") or []
                if told := self._meeting(step, data, who):
                    place = self._log.setup.scenario.meeting(data["meeting"]).place
                    yield _moment(step, *told, who, place or None, [data["meeting"]])

    def _meeting(
        self, step: int, data: dict[str, Any], who: list[str]
    ) -> tuple[str, str, int] | None:
        """The moment's kind, its text and its weight."""
        name, setup = data["meeting"], self._log.setup
        meeting = setup.scenario.meeting(name)
        if "asked" in data:
            when = wording.when(meeting.at, setup.clock.at(step).date())
            called = "A meeting is called at {who} for {when}: {it}"
            called = called if meeting.place else "A poll is called for {when}: {it}"
            return "meeting", sentence(called, meeting.place, meeting.matter, when=when), 8
        if meeting.place and not who:
            return "meeting", sentence("Nobody comes to the meeting at {who}", meeting.place), 9
        if meeting.vote and "tally" in data:
            cast = [vote for vote in votes_in(self._log, step, step + 1) if vote["meeting"] == name]
            tally, missing = tally_of(cast, list(data["tally"])), sum(v["fallback"] for v in cast)
            return (
                "vote",
                wording.result(meeting.vote.question or meeting.matter, tally, missing),
                10,
            )
        if name in self._sitting:
            return None
        self._sitting.add(name)
        phrase = "{who} meet at {place}: {it}" if who[1:] else "{who} is alone at {place}: {it}"
        return "meeting", sentence(phrase, self._named(who), meeting.matter, place=meeting.place), 9

    def _named(self, names: Sequence[str]) -> str:
        short = [self._people.short(name) for name in names]
        if (more := len(short) - MOST_NAMED) > 1:
            short[MOST_NAMED:] = [worded("{} others", more) if has_phrases() else f"+{more}"]
        return listed(short) if has_phrases() else ", ".join(short)


def _trades(step: int, events: Sequence[Event]) -> Iterator[Moment]:
    for event in events:
        if event.kind == "deal" and event.data["action"] not in _NOT_TRADES:
            changes_hands = any(move["source"] and move["to"] for move in event.data["moves"])
            weight = 7 if changes_hands else 4
            yield _moment(step, "trade", event.data["text"], weight, [event.resident or ""])


def _reviews(step: int, events: Sequence[Event]) -> Iterator[Moment]:
    for event in events:
        if event.kind == "review" and event.data["day"]:
            yield _moment(step, "review", event.data["day"], 4, [event.resident or ""])


def _moment(
    step: int,
    kind: str,
    text: str,
    weight: int,
    who: Iterable[str] = (),
    where: str | None = None,
    threads: Iterable[str] = (),
) -> Moment:
    return {
        "step": step,
        "kind": kind,
        "text": text,
        "weight": weight,
        "who": list(who),
        "where": where,
        "threads": list(threads),
    }

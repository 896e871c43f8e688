"""Keeps the books of meetings: invitations, who is there, the minutes and the count."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import timedelta
from typing import Any

from graphville.memory.records import Utterance
from graphville.nodes.state import Ballot, Listening
from graphville.runs.records import TICKS_AHEAD, Minutes, Setup, Sitting
from graphville.runs.roster import Roster
from graphville.scenario.linking import EVERYONE
from graphville.scenario.meetings import Meeting, sittings
from graphville.text.phrases import worded
from graphville.text.times import say_clock, say_date
from graphville.text.words import listed
from graphville.world.channels.channel import Delivery
from graphville.world.clock import stamp
from graphville.world.post import Post
from graphville.world.proposals import Event
from graphville.world.state import World
from graphville.world.tree import place_of


def meeting_id(name: str) -> str:
    return f"meeting {name}"


def outcome_id(name: str) -> str:
    return f"outcome of meeting {name}"


class Meetings:
    """A meeting sits for a tick a round, with those who were asked and have come on purpose.
    One with no place is a poll, in which all who are asked vote wherever they are."""

    def __init__(self, setup: Setup, roster: Roster, world: World, post: Post) -> None:
        self._setup, self._clock = setup, setup.clock
        self._roster, self._world, self._post = roster, world, post
        self.minutes: dict[str, Minutes] = {}
        self._meetings: dict[str, Meeting] = {}
        self._ticks: dict[str, range] = {}
        self._called: dict[int, list[str]] = defaultdict(list)
        self._sitting: dict[int, list[str]] = defaultdict(list)
        self._polled: dict[int, list[str]] = defaultdict(list)
        self._ticks_listed = 0
        notices = (meeting.notice for meeting in setup.scenario.meetings.values())
        self._longest_notice = setup.clock.ticks_in(max(notices, default=timedelta()))

    def _listed(self, by_tick: dict[int, list[str]], tick: int) -> list[str]:
        """Meetings may recur without end, so they are listed as the run comes near them. Fixed
        stretches keep their order the same wherever the run was stopped."""
        setup = self._setup
        while self._ticks_listed <= tick + self._longest_notice:
            stretch = setup.stretch(self._ticks_listed, TICKS_AHEAD)
            self._ticks_listed += TICKS_AHEAD
            for name, meeting in sittings(setup.scenario.meetings, *stretch):
                first = setup.tick_of(meeting.at)
                self._meetings[name] = meeting
                self._ticks[name] = range(first, first + max(1, meeting.rounds))
                self._called[max(0, setup.tick_of(meeting.at - meeting.notice))].append(name)
                for each in self._ticks[name]:
                    (self._sitting if meeting.place else self._polled)[each].append(name)
        return by_tick.get(tick, [])

    def is_any_sitting(self, tick: int) -> bool:
        return bool(self._listed(self._sitting, tick) or self._listed(self._polled, tick))

    def invite(self, tick: int) -> Iterator[Event]:
        for name in self._listed(self._called, tick):
            meeting, ticks = self._meetings[name], self._ticks[name]
            invitation = Delivery(
                kind="invitation",
                text=meeting.matter,
                cause=meeting_id(name),
                place=meeting.place,
                start=self._clock.at(ticks.start),
                end=self._clock.at(ticks.stop),
            )
            if not meeting.place:
                invitation = _announced(_notice_of(meeting), invitation.cause)
            for resident in (asked := self._asked(meeting)):
                self._post.send(resident, invitation)
            about = {"matter": meeting.matter, "place": meeting.place, "at": stamp(meeting.at)}
            data = {"id": invitation.cause, "meeting": name, **about, "asked": asked}
            yield Event(kind="meeting", data=data)

    def attending(self, tick: int) -> dict[str, str]:
        """The meeting that each is in. One who could be in two is in the first."""
        found: dict[str, str] = {}
        for name in self._listed(self._sitting, tick):
            meeting, left = self._meetings[name], self._minutes(name).left
            for resident in self._asked(meeting):
                body, place = self._world.bodies[resident], place_of(self._world.area_of(resident))
                is_there = place == meeting.place and body.arrived and not body.asleep
                means_to = body.act.intention or resident in self._roster.controlled
                if is_there and means_to and resident not in left:
                    found.setdefault(resident, name)
        return found

    def departures(self, tick: int) -> Iterator[Sitting]:
        """Of those who were there a tick ago, and are not now."""
        attending = self.attending(tick)
        for name in self._listed(self._sitting, tick):
            were_there = [r for r in self._minutes(name).present if r in self._roster.residents]
            if departed := [r for r in were_there if attending.get(r) != name]:
                yield self._sit(name, present=were_there, departed=departed)

    def sittings(self, tick: int) -> Iterator[Sitting]:
        attending = self.attending(tick)
        for name in self._listed(self._sitting, tick):
            meeting, is_last = self._meetings[name], tick == self._ticks[name][-1]
            yield self._sit(
                name,
                present=[resident for resident, where in attending.items() if where == name],
                has_a_round=bool(meeting.rounds),
                is_last=is_last,
                ballot=_ballot(meeting) if is_last else None,
            )

    def polls(self, tick: int) -> Iterator[Sitting]:
        for name in self._listed(self._polled, tick):
            meeting = self._meetings[name]
            voters = [each for each in self._asked(meeting) if each not in self._roster.controlled]
            yield self._sit(name, present=voters, ballot=_ballot(meeting))

    def count(self, poll: Sitting, events: Iterable[Event]) -> Event:
        """The result is announced to all who were asked."""
        votes = [event for event in events if event.kind == "vote"]
        result = outcome(poll, poll.present, poll.present, votes)
        for resident in self._asked(self._meetings[poll.name]):
            self._post.send(resident, _announced(result.data["text"], result.data["id"]))
        return result.model_copy(update={"data": result.data | {"poll": True}})

    def _sit(self, name: str, **fields: Any) -> Sitting:
        meeting, minutes = self._meetings[name], self._minutes(name)
        return Sitting(
            name=name, matter=meeting.matter, private=meeting.private, minutes=minutes, **fields
        )

    def _minutes(self, name: str) -> Minutes:
        return self.minutes.get(name) or Minutes()

    def _asked(self, meeting: Meeting) -> list[str]:
        residents = self._roster.residents
        asked: Iterable[str] = residents if meeting.asked == EVERYONE else meeting.asked
        return [name for name in asked if name in residents]


def _ballot(meeting: Meeting) -> Ballot | None:
    vote = meeting.vote
    if not vote:
        return None
    question = vote.question or meeting.matter
    return Ballot(question=question, choices=vote.choices, secret=vote.secret)


def _notice_of(poll: Meeting) -> str:
    assert poll.vote
    return worded(
        'On {day} at {clock} there is a secret vote on "{question}", with the choices {choices}',
        day=say_date(poll.at),
        clock=say_clock(poll.at),
        question=poll.matter,
        choices=listed(poll.vote.choices),
    )


def _announced(text: str, cause: str) -> Delivery:
    return Delivery(kind="announcement", text=text, cause=cause)


def catching_up(sitting: Sitting) -> tuple[list[Utterance], dict[str, Listening]]:
    """The minutes once the latecomers have read them, and what each of those takes in. A private
    line was meant only for those who were there."""
    lines, late = list(sitting.minutes.lines), {}
    for name in sitting.present:
        missed = [n for n, line in enumerate(lines) if not (line.private or name in line.people)]
        for n in missed:
            lines[n] = lines[n].model_copy(update={"audience": (*lines[n].people[1:], name)})
        if missed:
            text = worded("{name} came late to the meeting, and read its minutes", name=name)
            told = text, meeting_id(sitting.name)
            late[name] = Listening(lines=[lines[n] for n in missed], outcome=told)
    return lines, late


def minuted(sitting: Sitting, lines: Sequence[Utterance], present: Collection[str]) -> Minutes:
    """The minutes after a sitting, at whose end these are still `present`."""
    before = sitting.minutes
    gone = [name for name in sitting.present if name not in [*present, *sitting.departed]]
    return Minutes(
        lines=list(lines),
        present=list(present),
        came=list(dict.fromkeys([*before.came, *sitting.present])),
        left=[*before.left, *gone],
    )


def outcome(sitting: Sitting, came: list[str], asked: list[str], votes: Sequence[Event]) -> Event:
    """Its `text` is what the voters are told: in a secret vote, only the count. Those who were
    `asked` to vote, and whose model gave no usable reply, are `missing`."""
    data: dict[str, Any] = {"id": outcome_id(sitting.name), "meeting": sitting.name, "came": came}
    if ballot := sitting.ballot:
        voters = {
            choice: [vote.resident or "" for vote in votes if vote.data["choice"] == choice]
            for choice in ballot.choices
        }
        data["tally"] = {choice: len(names) for choice, names in voters.items()}
        voted = {vote.resident for vote in votes}
        if missing := [name for name in asked if name not in voted]:
            data["missing"] = missing
        counts = worded(", ").join(worded('"{}" got {}', *each) for each in data["tally"].items())
        question = ballot.in_brief
        told = [worded('In the vote on "{question}", {counts}', question=question, counts=counts)]
        told += [
            worded('{names} voted "{choice}"', names=listed(names), choice=choice)
            for choice, names in voters.items()
            if names and not ballot.secret
        ]
        data["text"] = worded("; ").join(told)
    return Event(kind="meeting", data=data)

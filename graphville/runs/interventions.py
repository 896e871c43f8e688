"""Carries out interventions, and acts for visitors and for residents under the user's control.

What they are made to do goes to the kernel as proposals, like anyone else's.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from graphville.memory.records import Utterance
from graphville.minds.journal import Origin
from graphville.minds.mind import Answerer
from graphville.nodes.state import Dialogue
from graphville.questions.carries import Carries
from graphville.runs import feeds
from graphville.runs.records import Setup
from graphville.runs.roster import Roster
from graphville.scenario.schema import Intervention
from graphville.text.phrases import worded
from graphville.world.channels.channel import Delivery
from graphville.world.dealer import Dealer
from graphville.world.feeds.channel import LiveFeed
from graphville.world.kernel import Kernel
from graphville.world.post import Post, delivery_of
from graphville.world.proposals import Act, Event, Proposal, Rejection, Talk
from graphville.world.rules import areas
from graphville.world.state import World
from graphville.world.tree import TOWN, name_of, room_of

LOOKING_AROUND = "looking around"


class Line(NamedTuple):
    listener: str
    text: str
    cause: str
    private: bool


class Interventions:
    def __init__(
        self,
        setup: Setup,
        roster: Roster,
        world: World,
        kernel: Kernel,
        mind: Answerer,
        post: Post,
        dealer: Dealer,
    ) -> None:
        self._post, self._dealer = post, dealer
        self._roster, self._world, self._kernel, self._mind = roster, world, kernel, mind
        self._additions = feeds.additions_of(setup.plugin_set)
        self._boards = [each.board for each in post.channels.values() if isinstance(each, LiveFeed)]
        self._answers: dict[str, list[str]] = {}
        self._moves: dict[str, tuple[str, str]] = {}
        # By speaker, the lines not yet said.
        self._next_lines: dict[str, list[Line]] = {}
        self._lines: dict[str, list[Line]] = {}

    async def apply(self, given: Intervention, cause: str, tick: int, now: datetime) -> Event:
        """One that cannot be done, say to someone who has left, is logged as skipped."""
        done = self._roster.change(given, cause)
        if not isinstance(done, str):
            done = feeds.hindrance(done, self._additions, self._boards) or done
        if isinstance(done, str):
            return Event(kind="intervention", data={"id": cause, "skipped": done})
        name, to = done.subject, done.target
        match done.kind:
            case "set":
                question = Carries(thing=name_of(name), state=to)
                reach = await self._mind.ask(question, Origin(tick, "", "intervention"))
                self._kernel.set_state(name, to, cause, alarming=reach.carries)
            case "whisper":
                self._roster.residents[name].tell("whisper", done.text or "", cause)
            case "announce":
                for hearer in self._audience(done):
                    self._post.send(hearer, Delivery(kind="announcement", text=name, cause=cause))
            case "forget":
                self._roster.residents[name].tell("forget", done.text or "", cause)
            case "answer":
                self._answers.setdefault(name, []).append(done.text or "")
            case "add":
                self._kernel.admit(name, self._roster.residents[name].identity.home, now)
                self._dealer.arrive(name, done.add.has if done.add else {}, cause)
            case "give":
                self._dealer.give(name, to, done.item or "", done.count or 1, cause)
            case "remove":
                self._dealer.leave(name, cause)
                self._kernel.dismiss(name)
            case "visit":
                self._kernel.admit(name, TOWN, now, near=to)
                self._dealer.arrive(name, done.has or {}, cause)
                self._moves[name] = to, worded(LOOKING_AROUND)
            case "control" | "release":
                self._kernel.rouse(name, now)
            case "move":
                self._moves[name] = to, done.doing or worded(LOOKING_AROUND)
            case "speak":
                line = Line(to, done.text or "", cause, bool(done.private))
                self._next_lines.setdefault(name, []).append(line)
            case "talk" if self._world.bodies[to].asleep:
                return Event(kind="intervention", data={"id": cause, "skipped": f"{to} is asleep."})
        data = done.model_dump(mode="json", exclude={"at"}, exclude_none=True)
        event = Event(kind="intervention", data={"id": cause, **data})
        if done.post:
            self._send_post(event, done.by or "")
        return event

    def _send_post(self, done: Event, author: str) -> None:
        """A resident remembers what was posted in its name."""
        sent = feeds.posted(done, author in self._roster.residents)
        self._kernel.record(sent)
        if sent.resident:
            self._post.send(author, delivery_of(sent.data))

    def _audience(self, announcement: Intervention) -> list[str]:
        asked, area = announcement.to, announcement.in_
        return [
            name
            for name in self._roster.residents
            if (not asked or name in asked)
            and (not area or area in areas(self._world.area_of(name)))
        ]

    def proposals(self, others: Sequence[Proposal], now: datetime) -> list[Proposal]:
        """Whoever is to speak walks to where the listener is going."""
        bodies, standing = self._world.bodies, self._roster.linker.standing
        moves, self._moves = self._moves, {}
        self._lines, self._next_lines = self._next_lines, {}
        heading = {p.resident: p.address for p in others if isinstance(p, Act)}
        proposals: list[Proposal] = []
        for name, ((listener, _, _, private), *_) in self._lines.items():
            proposals.append(Talk(resident=name, partner=listener, insistent=True, private=private))
            if listener in bodies and name in bodies:
                room = room_of(heading.get(listener, bodies[listener].act.address))
                if room and room != room_of(bodies[name].act.address):
                    moves.setdefault(name, (room, worded(LOOKING_AROUND)))
        for name, (address, doing) in moves.items():
            proposals.append(
                Act(
                    resident=name,
                    activity=doing,
                    step=doing,
                    emoji="🙂",
                    address=address,
                    until=now,
                )
            )
        return [p for p in proposals if standing[p.resident] in ("visitor", "controlled")]

    def dictate(self, speaker: str, dialogue: Dialogue) -> Utterance | None:
        """The next of this tick's lines that is meant for someone in the talk."""
        lines = self._lines.get(speaker, [])
        line = next((line for line in lines if line.listener in dialogue.others), None)
        if line is None or not dialogue.turns_left:
            return None
        lines.remove(line)
        return dialogue.next_line(
            speaker, line.text, [line.cause], line.listener, private=line.private
        )

    def next_answer(self, name: str) -> str | None:
        """This tick's answers go to a resident's plug-ins in the order in which they ask."""
        answers = self._answers.get(name)
        return answers.pop(0) if answers else None

    def drop_answers(self) -> None:
        self._answers = {}

    def unsaid(self) -> list[Event]:
        """A line is dropped if its listener was out of reach, or another was spoken to instead."""
        reasons = [
            (name, worded("there was no chance to tell {to}: “{text}”", to=to, text=text))
            for name, lines in self._lines.items()
            for to, text, *_ in lines
        ]
        refusals = [(name, Rejection(rule="unsaid", reason=reason)) for name, reason in reasons]
        return [Event(kind="rejection", resident=name, data=r.model_dump()) for name, r in refusals]

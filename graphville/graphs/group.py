"""A conversation of any size: who speaks next, who has heard what, and who has left."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field

from graphville.memory.records import Utterance
from graphville.nodes.state import Ballot, Dialogue, Group, Listening
from graphville.world.proposals import Talk

# In a larger group, those who have said least get a round's turns.
MOST_TURNS_A_ROUND = 40


@dataclass
class GroupTalk:
    """`take_turn` runs a resident's graph, and gives what it said. `look_back` runs those of
    people who leave together, and `listen` only makes memories. Everyone has already heard their
    share of the `lines` that it begins with."""

    id: str
    take_turn: Callable[[str, Dialogue], Awaitable[list[Utterance]]]
    look_back: Callable[[dict[str, Dialogue]], Awaitable[None]]
    listen: Callable[[str, Listening], Awaitable[None]]
    present: list[str] = field(default_factory=list)
    lines: list[Utterance] = field(default_factory=list)
    meeting: str = ""
    matter: str = ""
    private: bool = False

    def __post_init__(self) -> None:
        self._unheard: dict[str, list[Utterance]] = {}
        self._has_had_a_turn: set[str] = set()

    async def chat(self, approaches: Sequence[Talk], most_lines: int) -> None:
        """A talk that began by itself, and is over within the tick."""
        await self.join(approaches)
        while len(self.lines) < most_lines and await self.go_round(most_lines - len(self.lines)):
            pass
        await self.part(self.present)

    async def join(self, approaches: Iterable[Talk]) -> None:
        """Each in turn comes up, speaks to the one it came for, and is answered. Nobody leaves
        before all are heard."""
        for talk in approaches:
            self.present = list(dict.fromkeys([*self.present, talk.resident, talk.partner]))
            if await self._turn(talk.resident, to=talk.partner):
                await self._turn(talk.partner, to=talk.resident)

    async def go_round(self, turns: int = MOST_TURNS_A_ROUND) -> bool:
        """Everyone has a turn, and whoever is addressed speaks next. One who has had its turn
        may call only on those who have not, so a round has at most two lines a head.

        Returns whether anything was said.
        """
        said, last = Counter(line.speaker for line in self.lines), self._last_speaker(self.lines)
        waiting = sorted(self.present, key=lambda name: (name == last, said[name]))[:turns]
        before, called = len(self.lines), None
        while (called or waiting) and len(self.present) > 1:
            speaker = called or waiting[0]
            addressable = self.present if speaker in waiting else waiting
            waiting = [name for name in waiting if name != speaker]
            line = await self._turn(speaker, addressable=addressable)
            called = line.listener if line and not line.to_all else None
            if line and line.parting:
                await self.part([speaker])
        return len(self.lines) > before

    async def pause(self) -> None:
        """Until the next tick, by when everyone has taken in what was said."""
        for name in self.present:
            await self._catch_up(name)

    async def part(self, names: Sequence[str], ballot: Ballot | None = None) -> None:
        """Each votes, if it is time to, and takes away what was said while it was there."""
        for name in names:
            await self._catch_up(name)
        await self.look_back({name: self._as_had_by(name, 0, ballot=ballot) for name in names})
        self.present = [name for name in self.present if name not in names]

    async def _turn(
        self, speaker: str, to: str = "", addressable: Sequence[str] = ()
    ) -> Utterance | None:
        await self._catch_up(speaker)
        dialogue = self._as_had_by(speaker, 2, to, addressable)
        self._has_had_a_turn.add(speaker)
        said = await self.take_turn(speaker, dialogue)
        for line in said:
            self.lines.append(line)
            for name in line.audience:
                self._unheard.setdefault(name, []).append(line)
        return said[-1] if said else None

    async def _catch_up(self, name: str) -> None:
        if unheard := self._unheard.pop(name, None):
            await self.listen(name, Listening(lines=unheard))

    def _as_had_by(
        self,
        name: str,
        turns_left: int,
        to: str = "",
        addressable: Sequence[str] = (),
        ballot: Ballot | None = None,
    ) -> Dialogue:
        lines = [line for line in self.lines if name == line.speaker or name in line.audience]
        others = [other for other in self.present if other != name]
        # Those who are left alone look back on a talk with the last who went.
        theirs = [each for each in lines if each.speaker in others or not others]
        theirs = [each for each in theirs if each.speaker != name]
        group = Group(
            others=others,
            addressable=[other for other in addressable if other != name],
            is_for_partner=bool(to),
            missed=len(self.lines) - len(lines),
            meeting=self.meeting,
            matter=self.matter,
            ballot=ballot,
        )
        return Dialogue(
            id=self.id,
            partner=to or self._last_speaker(theirs) or [*others, name][0],
            lines=lines,
            turns_left=turns_left,
            group=group,
            private=self.private,
            is_resumed=name not in self._has_had_a_turn,
        )

    @staticmethod
    def _last_speaker(lines: Sequence[Utterance]) -> str | None:
        return lines[-1].speaker if lines else None

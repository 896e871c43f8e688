"""The floor of a conversation of any size: who speaks next, who has heard what, and who leaves."""

import sys
from collections import Counter

from pydantic import BaseModel

from graphville.memory.records import Utterance
from graphville.nodes.state import Ballot, Dialogue
from graphville.world.proposals import Talk

# In a larger group, those who have said least get a round's turns.
MOST_TURNS_A_ROUND = 40
# After so many answers in a row, a speaker may call only on those who have yet to have their turn.
MOST_ANSWERS = 2


class Floor(BaseModel):
    """Whoever is addressed speaks next, then whoever has come up to someone, and then each in turn.
    Two people always address each other, and so alternate. Lists are replaced, never changed."""

    id: str
    present: list[str]
    # Everyone has already heard their share of those that it begins with.
    lines: list[Utterance] = []
    approaches: list[Talk] = []
    most_lines: int = sys.maxsize
    rounds: int = sys.maxsize
    # Otherwise it only pauses, until the next tick.
    closes: bool = True
    private: bool = False
    meeting: str = ""
    matter: str = ""
    ballot: Ballot | None = None

    # What happens next: some leave, or one speaks, perhaps on coming up `to` another.
    leaving: list[str] = []
    speaker: str = ""
    to: str = ""
    called: str = ""
    # One who has said goodbye to someone, and stays for the answer.
    going: list[str] = []
    answers: int = 0
    # Those who have yet to have their turn in this round, and those who let one pass.
    waiting: list[str] = []
    silent: list[str] = []
    have_spoken: list[str] = []
    unheard: dict[str, list[Utterance]] = {}
    # Those who were there at the close.
    stayed: list[str] = []

    def pass_on(self) -> None:
        self.speaker = self.to = ""
        has_room = len(self.lines) < self.most_lines
        if self.leaving:
            return
        if self.approaches and self.lines and self.lines[-1].speaker == self.approaches[0].resident:
            # It has just had its say, and would be answering itself.
            self.approaches = self.approaches[1:]
        if self.called in self.present and len(self.present) > 1 and has_room:
            self.speaker = self.called
        elif self.approaches:
            talk, *self.approaches = self.approaches
            self.speaker, self.to = talk.resident, talk.partner
            self.most_lines = max(self.most_lines, len(self.lines) + 2)
        elif has_room and (waiting := self._round()):
            self.speaker = waiting[0]
        elif self.closes and self.present:
            self.leaving = self.stayed = self._last_speaker_last(self.present)
        self.answers = 0 if self.to or self.speaker in self.waiting else self.answers + 1
        self.waiting = [name for name in self.waiting if name != self.speaker]

    def spoke(self, line: Utterance | None) -> None:
        """An opening line gets its answer, and so does a goodbye. Nobody leaves before those who
        came for it speak."""
        speaker, self.leaving, self.going = self.speaker, self.going, []
        self.have_spoken, self.unheard = [*self.have_spoken, speaker], self.unheard | {speaker: []}
        self.called = line.listener if line and not line.to_all else ""
        if line is None:
            self.silent = [*self.silent, speaker]
            return
        self.lines = [*self.lines, line]
        self.unheard |= {name: [*self.unheard.get(name, ()), line] for name in line.people[1:]}
        is_awaited = any(speaker in (talk.resident, talk.partner) for talk in self.approaches)
        if not line.parting or self.to or is_awaited:
            return
        if len(self.present) == 2 and not (self.meeting or self.leaving):
            self.called = next(name for name in self.present if name != speaker)
            self.most_lines = min(self.most_lines, len(self.lines) + 1)
        elif self.called and not (self.meeting or self.leaving):
            self.going = [speaker]
        else:
            self.leaving = [*self.leaving, speaker]

    def left(self) -> None:
        self.present = [name for name in self.present if name not in self.leaving]
        self.unheard = self.unheard | {name: [] for name in self.leaving}
        self.leaving, self.going = [], [name for name in self.going if name in self.present]

    def as_had_by(self, name: str) -> Dialogue:
        lines = [line for line in self.lines if name in line.people]
        others = [other for other in self.present if other != name]
        # One who is left alone looks back on a talk with the last who went.
        speakers = (line.speaker for line in reversed(lines) if line.speaker != name)
        latest = next((each for each in speakers if each in others or not others), None)
        turns_left = 0 if self.leaving else self.most_lines - len(self.lines)
        free = [self.to] if self.to else others if self.answers < MOST_ANSWERS else self.waiting
        return Dialogue(
            id=self.id,
            others=others,
            partner=self.to or latest or [*others, name][0],
            lines=lines,
            heard=self.unheard.get(name, []),
            missed=len(self.lines) - len(lines),
            turns_left=turns_left,
            is_first_turn=name not in self.have_spoken,
            comes_up=bool(self.to),
            addressable=[other for other in others if other in free and turns_left > 1],
            private=self.private,
            meeting=self.meeting,
            matter=self.matter,
            ballot=self.ballot if self.stayed else None,
        )

    def _round(self) -> list[str]:
        """Those who have said least go first. A chat needs two who still have something to say."""
        talking = [name for name in self.present if self.meeting or name not in self.silent]
        self.waiting = [name for name in self.waiting if name in talking]
        if self.rounds and not self.waiting:
            said = Counter(line.speaker for line in self.lines)
            last = self.lines[-1].speaker if self.lines else None
            order = sorted(talking, key=lambda name: (name == last, said[name]))
            self.waiting, self.rounds = order[:MOST_TURNS_A_ROUND], self.rounds - 1
        return self.waiting if len(talking) > 1 else []

    def _last_speaker_last(self, names: list[str]) -> list[str]:
        last = self.lines[-1].speaker if self.lines and not self.meeting else None
        return sorted(names, key=lambda name: name == last)

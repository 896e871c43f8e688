"""What a tick has done so far. A player's talk is answered before the rest of it is lived."""

from dataclasses import dataclass, field

from graphville.memory.records import Utterance
from graphville.runs.records import History
from graphville.world.proposals import Event, Proposal


@dataclass
class OpenTick:
    """`done` counts its interventions. `proposals` are those made before its own thinking."""

    history: History = field(default_factory=History)
    proposals: list[Proposal] = field(default_factory=list)
    done: int = 0
    _talks: dict[tuple[str, str], list[Utterance]] = field(default_factory=dict)

    def player_line(self, talk: Event) -> list[Utterance]:
        """Adds a `talk` intervention to the conversation that its two people have in this tick,
        and returns that conversation's lines."""
        data = talk.data
        lines = self._talks.setdefault((data["talk"], data["to"]), [])
        conversation = lines[0].conversation if lines else f"talk of {data['id']}"
        lines.append(
            Utterance(
                id=f"{conversation}.{len(lines)}",
                conversation=conversation,
                speaker=data["talk"],
                listener=data["to"],
                text=data["text"],
                evidence=(data["id"],),
                private=data.get("private", False) or any(line.private for line in lines),
            )
        )
        return lines

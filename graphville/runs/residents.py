"""A resident as the run holds it, and what it starts out with."""

import re
from dataclasses import dataclass, field
from typing import Literal

from graphville.language.names import People
from graphville.language.person import as_named
from graphville.language.words import capitalised, clip
from graphville.memory.stream import Stream
from graphville.nodes.context import Identity
from graphville.nodes.state import ResidentState
from graphville.questions.inputs import Persona
from graphville.scenario import schema
from graphville.scenario.town import own_room
from graphville.world.senses import Percept
from graphville.world.tree import WorldTree


@dataclass
class Resident:
    identity: Identity
    state: ResidentState
    stream: Stream = field(default_factory=Stream)
    # Seeds and whispers, which reach the resident at its next step.
    mail: list[Percept] = field(default_factory=list)

    def tell(self, kind: Literal["seed", "whisper"], text: str, cause: str | None = None) -> None:
        self.mail.append(Percept(kind=kind, subject="", state="", text=text, cause=cause))


def identity_of(resident: schema.Resident, tree: WorldTree, people: People) -> Identity:
    short = people.short(resident.name)
    statements = [in_third_person(text, short) for text in schema.statements(resident.about)]
    persona = Persona(
        name=resident.name,
        short=short,
        role=clip(statements[0], 160),
        age=resident.age,
        traits=resident.traits or "",
    )
    return Identity(persona, own_room(resident, tree), resident.work, statements)


def in_third_person(statement: str, name: str) -> str:
    """Descriptions are written with 'I', 'you', 'she', or no subject at all."""
    statement = re.sub(
        r"^(?:[Ss]he|[Hh]e)\b|^(?=(?:is|has|[a-z]{2,}[^s\W]s) )",
        lambda m: name + " " * (not m[0]),
        statement,
    )
    return capitalised(as_named(statement, name, name))

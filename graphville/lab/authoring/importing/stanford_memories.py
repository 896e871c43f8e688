"""Imports a Stanford persona's associative memory, with what each thought rests on."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from graphville.memory.records import quotation
from graphville.scenario.drawing import address_of
from graphville.scenario.json_file import read_json
from graphville.scenario.values import LONGEST_STATEMENT, Time
from graphville.text.words import capitalised, clip, one_line
from graphville.world.clock import stamp

_PLAN = re.compile(r"This is .* plan for |For .* planning:")


class Node(BaseModel):
    type: str
    created: Time
    description: str | None = None
    subject: str | None = None
    poignancy: float | None = None
    filling: str | list[str | list[str]] | None = None

    @property
    def cited(self) -> list[str]:
        filling = [self.filling] if isinstance(self.filling, str) else self.filling or []
        return [item for item in filling if isinstance(item, str)]

    @property
    def lines(self) -> list[list[str]]:
        return [item for item in self.filling or [] if isinstance(item, list) and len(item) == 2]


def memories_in(path: Path, left_out: Counter[str]) -> list[dict[str, Any]]:
    """Oldest first. A chat becomes its lines, and a memory of the whole that cites them."""
    nodes = read_json(path, dict[str, Node])
    cited = {name for node in nodes.values() for name in node.cited}
    memories: dict[str, dict[str, Any]] = {}
    chats: dict[str, list[str]] = {}
    for name in sorted(nodes, key=lambda name: (len(name), name)):
        node = nodes[name]
        text = one_line(node.description or "")
        if not text or "this is blank" in text.lower():
            left_out["blank memories, which failed calls leave behind"] += 1
            continue
        if node.type == "event" and text.endswith(" is idle") and name not in cited:
            left_out["sightings of something idle that no thought cites"] += 1
            continue
        evidence = [other for other in node.cited if other in memories]
        left_out["citations of memories that are blank or missing"] += len(node.cited) - len(
            evidence
        )
        if node.type == "chat":
            said = _lines(name, node) if repr(node.lines) not in chats else {}
            memories |= said
            evidence = chats.setdefault(repr(node.lines), list(said))
            text = f"{node.subject} was {text}" if node.subject and text[0].islower() else text
        kind = (
            "plan"
            if _PLAN.match(text)
            else "reflection"
            if node.type == "thought"
            else "observation"
        )
        memories[name] = _memory(name, node, kind, capitalised(text)) | {
            "evidence": evidence or None
        }
    return list(memories.values())


def _lines(name: str, node: Node) -> dict[str, dict[str, Any]]:
    speakers, lines = [address_of([speaker]) for speaker, _ in node.lines], {}
    for number, (speaker, (_, said)) in enumerate(zip(speakers, node.lines, strict=True), 1):
        listener = next((other for other in speakers if other != speaker), "someone")
        text = quotation(speaker, listener, clip(one_line(said), LONGEST_STATEMENT - 200))
        line = _memory(f"{name}.{number}", node, "dialogue", text)
        lines[line["id"]] = line | {"speaker": speaker or None}
    return lines


def _memory(name: str, node: Node, kind: str, text: str) -> dict[str, Any]:
    return {
        "id": name,
        "at": stamp(node.created),
        "kind": kind,
        "importance": round(min(10, max(1, node.poignancy or 1))),
        "text": clip(text, LONGEST_STATEMENT),
    }

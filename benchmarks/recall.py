"""Evidence recall@10 of Graphville's own retrieval on a LoCoMo file. No language model is used.

    python benchmarks/recall.py FILE [--json]

Each turn is one memory, made as a resident would make it, at its session's time. A question's
recall is the share of its evidence turns among the ten memories that an interview would retrieve.
"""

import argparse
import json
import re
import statistics
import time
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Any

from graphville.memory.records import Memory, memory_id, position_of, quotation
from graphville.memory.scoring import for_questions, search
from graphville.memory.stream import Stream
from graphville.minds.embedders.embedder import Embedder
from graphville.rules.cues import newsworthiness
from graphville.scenario.schema import parse_time
from graphville.settings import resolve

TOP = 10


def turns(conversation: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    sessions = [key for key in conversation if re.fullmatch(r"session_\d+", key)]
    for session in sorted(sessions, key=lambda key: int(key.rpartition("_")[2])):
        yield from ((session, turn) for turn in conversation[session])


def remembered(conversation: dict[str, Any], embed: Embedder) -> Stream:
    speakers, memories = {turn["speaker"] for _, turn in turns(conversation)}, []
    for position, (session, turn) in enumerate(turns(conversation)):
        listener = min(speakers - {turn["speaker"]}, default="")
        text = quotation(turn["speaker"], listener, turn["text"].strip())
        memories.append(
            Memory(
                id=memory_id("reader", position),
                resident="reader",
                kind="dialogue",
                text=text,
                created=parse_time(conversation[f"{session}_date_time"]),
                importance=newsworthiness(turn["text"]),
                source="utterance",
                evidence=(turn["dia_id"],),
                speaker=turn["speaker"],
                conversation=session,
            )
        )
    stream = Stream()
    stream.extend(memories, embed([memory.text for memory in memories]))
    return stream


def measure(samples: list[dict[str, Any]]) -> dict[str, Any]:
    profiles = {name: resolve({"profile": name}) for name in ("thrifty", "paper")}
    embed, seconds = Embedder(profiles["thrifty"]), []
    recalls: dict[str, list[float]] = {name: [] for name in profiles}
    for sample in samples:
        stream = remembered(sample["conversation"], embed)
        positions = {memory.evidence[0]: position_of(memory.id) for memory in stream.memories}
        now = stream.memories[-1].created + timedelta(hours=1)
        for item in sample["qa"]:
            wanted = {positions[turn] for turn in item.get("evidence", ()) if turn in positions}
            for name, settings in profiles.items() if wanted else ():
                query, started = str(item["question"]), time.perf_counter()
                retrieval = for_questions(settings.retrieval)
                hits = search([stream], query, embed([query])[0], now, retrieval, TOP)
                if name == "thrifty":
                    seconds.append(time.perf_counter() - started)
                found = {position_of(hit.memory.id) for hit in hits}
                recalls[name].append(len(wanted & found) / len(wanted))
    return {
        "conversations": len(samples),
        "questions": len(seconds),
        "recall_at_10": round(statistics.mean(recalls["thrifty"]), 4),
        "paper_recall_at_10": round(statistics.mean(recalls["paper"]), 4),
        "ms_per_query": round(1000 * statistics.mean(seconds), 2),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    try:
        found = measure(json.loads(arguments.file.read_text("utf-8-sig")))
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"{arguments.file} is not a LoCoMo file that can be read: {error!r}")
    print(json.dumps(found) if arguments.json else "\n".join(f"{k}: {v}" for k, v in found.items()))


if __name__ == "__main__":
    main()

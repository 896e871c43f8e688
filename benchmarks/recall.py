"""Evidence recall@10 of Graphville's own retrieval on a LoCoMo file. No language model is used.

    python benchmarks/recall.py FILE [--json] [--held-out] [--embedder NAME]

Each turn is one memory, made as a resident would make it, at its session's time. A question's
recall is the share of its evidence turns among the ten memories that an interview would retrieve.
`daily_recall_at_10` is for the scorer that residents use in daily life.
With --held-out, each conversation is also scored by weights that were fitted to the others alone.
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

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from graphville.memory.answering import WEIGHTS, Answers
from graphville.memory.records import Memory, memory_id, position_of, quotation
from graphville.memory.scoring import search
from graphville.memory.stream import Stream
from graphville.minds.embedders.embedder import Embedder
from graphville.questions.importance import USUAL
from graphville.scenario.schema import parse_time
from graphville.settings import LOCAL_EMBEDDER, resolve

TOP, RIVALS, RIDGE = 10, 100, 2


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
                importance=USUAL["speech"],
                source="utterance",
                evidence=(turn["dia_id"],),
                speaker=turn["speaker"],
                conversation=session,
            )
        )
    stream = Stream()
    stream.extend(memories, embed([memory.text for memory in memories]))
    return stream


def fitted(questions: list[tuple[np.ndarray, list[int]]]) -> np.ndarray:
    """The weights under which a softmax gives the evidence most probability among its rivals."""
    contests = []
    for signals, wanted in questions:
        named = dict(zip(WEIGHTS, signals, strict=True))
        likely = np.argsort(-(named["coverage"] + named["meaning"]))[:RIVALS]
        rivals = [row for row in likely if row not in wanted]
        contests.append((signals[:, wanted + rivals], slice(len(wanted))))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = RIDGE * weights @ weights, 2 * RIDGE * weights
        for signals, wanted in contests:
            logs = log_softmax(weights @ signals)
            total -= logs[wanted].mean()
            slope += signals @ np.exp(logs) - signals[:, wanted].mean(axis=1)
        return total, slope

    return minimize(loss, np.zeros(len(WEIGHTS)), jac=True, method="L-BFGS-B").x


def held_out(conversations: list[list[tuple[np.ndarray, list[int]]]]) -> dict[str, Any]:
    recalls = []
    for left_out in conversations:
        weights = fitted([q for other in conversations if other is not left_out for q in other])
        for signals, wanted in left_out:
            recalls.append(np.isin(wanted, np.argsort(-weights @ signals)[:TOP]).mean())
    weights = fitted([question for each in conversations for question in each])
    return {
        "held_out_recall_at_10": round(float(np.mean(recalls)), 4),
        "weights_fitted_to_all": dict(zip(WEIGHTS, weights.round(2).tolist(), strict=True)),
    }


def measure(
    samples: list[dict[str, Any]], refit: bool = False, embedder: str = LOCAL_EMBEDDER
) -> dict[str, Any]:
    profiles = {
        name: resolve({"profile": name, "embedder": embedder}) for name in ("thrifty", "paper")
    }
    embed, seconds = Embedder(profiles["thrifty"]), []
    recalls: dict[str, list[float]] = {name: [] for name in (*profiles, "daily")}
    labelled: list[list[tuple[np.ndarray, list[int]]]] = []
    for sample in samples:
        stream = remembered(sample["conversation"], embed)
        answers = Answers(stream, embed, embed)
        labelled.append([])
        positions = {memory.evidence[0]: position_of(memory.id) for memory in stream.memories}
        now = stream.memories[-1].created + timedelta(hours=1)
        for item in sample["qa"]:
            wanted = {positions[turn] for turn in item.get("evidence", ()) if turn in positions}
            for name, settings in profiles.items() if wanted else ():
                query, started = str(item["question"]), time.perf_counter()
                hits = answers.search(query, now, settings.retrieval, TOP)
                if name == "thrifty":
                    seconds.append(time.perf_counter() - started)
                found = {position_of(hit.memory.id) for hit in hits}
                recalls[name].append(len(wanted & found) / len(wanted))
            if wanted:
                vector, usual = embed([query])[0], profiles["thrifty"].retrieval
                found = {
                    position_of(h.memory.id)
                    for h in search([stream], query, vector, now, usual, TOP)
                }
                recalls["daily"].append(len(wanted & found) / len(wanted))
            if wanted and refit:
                signals = answers.signals(answers.query(query), np.ones(len(stream), bool))
                labelled[-1].append((np.array([signals[name] for name in WEIGHTS]), list(wanted)))
    return {
        "conversations": len(samples),
        "questions": len(seconds),
        "recall_at_10": round(statistics.mean(recalls["thrifty"]), 4),
        "daily_recall_at_10": round(statistics.mean(recalls["daily"]), 4),
        "paper_recall_at_10": round(statistics.mean(recalls["paper"]), 4),
        "ms_per_query": round(1000 * statistics.mean(seconds), 2),
        **(held_out(labelled) if refit and len(labelled) > 1 else {}),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--embedder", default=LOCAL_EMBEDDER)
    arguments = parser.parse_args()
    try:
        samples = json.loads(arguments.file.read_text("utf-8-sig"))
        found = measure(samples, arguments.held_out, arguments.embedder)
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"{arguments.file} is not a LoCoMo file that can be read: {error!r}")
    print(json.dumps(found) if arguments.json else "\n".join(f"{k}: {v}" for k, v in found.items()))


if __name__ == "__main__":
    main()

"""How long `MemoryStream.recall` takes as a stream grows, and where Chroma's search wins.

    python benchmarks/long_stream.py [--memories 100000] [--embedder NAME] [--json]

Each memory and query splices two runs of words from a bundled town. To fill the stream sooner, a
memory's vector is the mean of its two runs'. Queries are embedded whole, within the time given.
Times are medians of processor time, in milliseconds.
`same_top_10` is the share of an exact search's ten that Chroma's also gives.
"""

import argparse
import json
import random
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from langgraph.store.base import PutOp

import graphville
from graphville.memory.answering import SHORTLIST, Answers
from graphville.memory.index import Nearest
from graphville.memory.stream import Stream
from graphville.settings import Retrieval

TOWN = Path(graphville.__file__).parent / "scenario/towns/smallville.yaml"
WORDS = re.findall(r"[A-Za-z]+", TOWN.read_text("utf-8"))
SIZES, QUERIES, USERS, FILTERED_SIZE = (1000, 10_000, 20_000, 50_000), 30, 100, 20_000


def sentence(dice: random.Random) -> str:
    starts = (dice.randrange(len(WORDS) - 4) for _ in range(2))
    return " ".join(word for start in starts for word in WORDS[start : start + 4])


def fill(memories: graphville.MemoryStream, numbers: range, dice: random.Random) -> None:
    embed = memories._embed

    def by_halves(text: str) -> np.ndarray:
        words = text.split()
        vector = embed([" ".join(half) for half in (words[:4], words[4:]) if half]).sum(axis=0)
        return vector / max(np.linalg.norm(vector), 1e-9)

    values = {n: {"text": sentence(dice), "user": n % USERS} for n in numbers}
    embed([" ".join(WORDS[start : start + 4]) for start in range(len(WORDS) - 4)])
    memories._memories._model = lambda texts: np.array(list(map(by_halves, texts)))
    memories.batch(PutOp(("m",), str(n), value) for n, value in list(values.items())[1:])
    memories._memories._model = embed
    memories.put(("m",), str(numbers[0]), values[numbers[0]])


def median_ms(work: Callable[[Any], Any], cases: Any) -> float:
    times = []
    for case in cases:
        started = time.process_time()
        work(case)
        times.append(time.process_time() - started)
    return round(1000 * statistics.median(times), 1)


def searches(stream: Stream, queries: np.ndarray, folder: Path) -> dict[str, float]:
    """The search for the nearest alone, in Chroma and exactly, with and without a filter."""
    nearest, vectors = Nearest(folder, ""), stream.vectors()
    users, collection = np.arange(len(stream)) % USERS, nearest._collection
    for rows in np.array_split(np.arange(len(stream)), 1 + len(stream) // 5000):
        labels = [{"user": int(user)} for user in users[rows]]
        collection.add(list(map(str, rows)), vectors[rows], labels)
    found = {
        "nearest_chroma": median_ms(lambda query: nearest.rows(query, SHORTLIST), queries),
        "nearest_exact": median_ms(lambda query: vectors @ query, queries),
    }
    for percent in (1, 50):
        asked = {"n_results": SHORTLIST, "include": [], "where": {"user": {"$lt": percent}}}
        found[f"filter_{percent}_percent_chroma"] = median_ms(
            lambda query, asked=asked: collection.query(query[None], **asked), queries
        )
        found[f"filter_{percent}_percent_exact"] = median_ms(
            lambda query, percent=percent: vectors[users < percent] @ query, queries
        )
    nearest.close(None)
    return found


def measure(memories: graphville.MemoryStream, dice: random.Random, folder: Path) -> dict[str, Any]:
    def fresh() -> list[str]:
        return [sentence(dice) for _ in range(QUERIES)]

    inner, embed = memories._memories, memories._embed
    stream, indexed = inner.stream, inner._answers
    exact, now = Answers(stream, embed), stream.memories[-1].created
    exact.vocabulary = indexed.vocabulary

    def ten(answers: Answers, query: str) -> set[str]:
        return {hit.memory.id for hit in answers.search(query, now, Retrieval(), 10)}

    found = {
        "memories": len(stream),
        "recall": median_ms(memories.recall, fresh()),
        "recall_without_chroma": median_ms(lambda query: ten(exact, query), fresh()),
        "recall_1_percent": median_ms(lambda q: memories.recall(q, where={"user": 7}), fresh()),
        "recall_50_percent": median_ms(
            lambda query: memories.recall(query, where={"user": {"$lt": USERS // 2}}), fresh()
        ),
        "same_top_10": round(
            statistics.mean(len(ten(exact, q) & ten(indexed, q)) / 10 for q in fresh()), 2
        ),
    }
    if len(stream) <= FILTERED_SIZE:
        found |= searches(stream, embed(fresh()), folder / f"chroma-{len(stream)}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--embedder")
    parser.add_argument("--json", action="store_true")
    arguments, dice, rows, held = parser.parse_args(), random.Random(0), [], 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with graphville.MemoryStream(folder / "stream", embedder=arguments.embedder) as memories:
            for size in [*(n for n in SIZES if n < arguments.memories), arguments.memories]:
                fill(memories, range(held, size), dice)
                rows.append(measure(memories, dice, folder))
                held = size
                print(rows[-1], file=sys.stderr)
        started = time.process_time()
        graphville.MemoryStream(folder / "stream").close()
        rows[-1]["seconds_to_open"] = round(time.process_time() - started, 1)
    print(json.dumps(rows if arguments.json else rows[-1]))


if __name__ == "__main__":
    main()

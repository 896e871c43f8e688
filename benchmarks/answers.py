"""The F1 of `MemoryStream.answer` on LoCoMo's own questions, beside nearest-neighbour retrieval.

    python -m benchmarks.answers FILE [--limit 200] [--seed 0] [--model NAME] [--base-url URL]

Both put the same question to the same model with ten memories. Only the choice of the ten differs.
A memory is one turn, with the caption of its picture. Scoring follows LoCoMo's evaluation.py, but
with Snowball's stemmer in place of Porter's. A question of its fifth category has no answer, and
scores 1 if the reply says so. A reply that could not be used scores 0.

Each reply is kept as it comes, in the file that is named at the start. If the benchmark is stopped,
the same command goes on from there. A higher --limit asks only the questions that it adds.
"""

import hashlib
import json
import random
import string
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from statistics import mean
from threading import Lock
from typing import Any

from py_rust_stemmers import SnowballStemmer

import graphville
from benchmarks.asking import SETTINGS, flags
from benchmarks.recall import turns
from graphville.api.questions.answer import AnswerFromMemory
from graphville.scenario.schema import parse_time
from graphville.settings import resolve

CATEGORIES = {1: "multi_hop", 2: "temporal", 3: "open_domain", 4: "single_hop", 5: "adversarial"}
# The paper's scorer, with no weight but relevance, is cosine similarity.
RETRIEVALS = {"answer": {}, "nearest": {"scorer": "paper", "recency": 0, "importance": 0}}
AT_ONCE = 4
_STEMMER = SnowballStemmer("english")

Json = dict[str, Any]
# A conversation's number in the file, and a question's number in it.
Place = tuple[int, int]


def token_f1(given: str, wanted: str) -> float:
    def tokens(text: str) -> Counter[str]:
        bare = text.lower().translate(dict.fromkeys(map(ord, string.punctuation))).split()
        return Counter(_STEMMER.stem_word(w) for w in bare if w not in ("a", "an", "the", "and"))

    ours, theirs = tokens(given), tokens(wanted)
    shared = (ours & theirs).total()
    return 2 * shared / (ours.total() + theirs.total()) if shared else 0.0


def score(item: Json, reply: Json) -> float:
    category, given = CATEGORIES[item["category"]], reply["text"]
    if not reply["usable"] or category == "adversarial" or not reply["knows"]:
        return float(reply["usable"] and category == "adversarial" and not reply["knows"])
    wanted = str(item["answer"])
    if category == "multi_hop":
        parts = given.split(",")
        return mean(max(token_f1(part, each) for part in parts) for each in wanted.split(","))
    return token_f1(given, wanted.partition(";")[0] if category == "open_domain" else wanted)


def remember(memories: graphville.MemoryStream, conversation: Json) -> datetime:
    """Returns the time at which the questions are asked."""
    for session, turn in turns(conversation):
        picture = f" [A picture: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
        made = parse_time(conversation[f"{session}_date_time"])
        if text := f"{turn['text']}{picture}".strip():
            memories.add(text, at=made, speaker=turn["speaker"], conversation=session)
    times = (conversation[f"{session}_date_time"] for session, _ in turns(conversation))
    return max(map(parse_time, set(times))) + timedelta(hours=1)


class Replies:
    """Those of one file, model and prompt. A line that a kill tore is passed over."""

    def __init__(self, path: Path, study: str) -> None:
        self._path, self._study, self._lock = path, study, Lock()
        self.kept: dict[tuple[str, int, int], Json] = {}
        path.touch()
        for line in path.read_bytes().splitlines():
            with suppress(ValueError):
                if (reply := json.loads(line))["study"] == study:
                    self.kept[reply["retrieval"], *reply["place"]] = reply

    def keep(self, retrieval: str, place: Place, **fields: Any) -> None:
        reply = {"study": self._study, "retrieval": retrieval, "place": place, **fields}
        with self._lock, self._path.open("a") as file:
            file.write(f"\n{json.dumps(reply)}")
            self.kept[retrieval, *place] = reply


def ask(sample: Json, places: list[Place], settings: Json, replies: Replies) -> None:
    """The questions of one conversation that have no reply yet."""
    due = {name: [p for p in places if (name, *p) not in replies.kept] for name in RETRIEVALS}
    if not any(due.values()):
        return
    model = resolve(settings).name
    with tempfile.TemporaryDirectory() as folder:
        with graphville.MemoryStream(folder, "rules", settings.get("embedder")) as memories:
            now = remember(memories, sample["conversation"])

        def one(name: str, place: Place) -> None:
            question = str(sample["qa"][place[1]]["question"])
            answer = memories.answer(question, at=now)
            said = {"text": answer.text, "knows": answer.knows, "usable": answer.mind == model}
            replies.keep(name, place, question=question, **said)

        for name, retrieval in RETRIEVALS.items():
            with (
                graphville.MemoryStream(folder, retrieval=retrieval, **settings) as memories,
                ThreadPoolExecutor(AT_ONCE) as pool,
            ):
                list(pool.map(one, [name] * len(due[name]), due[name]))


def measure(
    samples: list[Json], limit: int | None, seed: int, settings: Json, replies: Replies
) -> Json:
    places = [(s, q) for s, sample in enumerate(samples) for q in range(len(sample["qa"]))]
    random.Random(seed).shuffle(places)
    items = {(s, q): samples[s]["qa"][q] for s, q in places[:limit]}
    kinds = {place: CATEGORIES[item["category"]] for place, item in items.items()}
    for number, sample in enumerate(samples):
        ask(sample, [place for place in items if place[0] == number], settings, replies)

    def figures(name: str) -> Json:
        given = {place: replies.kept[name, *place] for place in items}
        scores = {place: score(items[place], given[place]) for place in items}
        by_kind = {
            kind: [scores[p] for p in items if kinds[p] == kind] for kind in CATEGORIES.values()
        }
        return {
            "f1": round(mean(scores.values()), 4),
            "f1_by_category": {kind: round(mean(s), 4) for kind, s in by_kind.items() if s},
            "unusable": sum(not reply["usable"] for reply in given.values()),
        }

    return {
        "model": resolve(settings).name,
        "questions": len(items),
        "questions_by_category": Counter(kinds.values()),
        **figures("answer"),
        "nearest_neighbour": figures("nearest"),
    }


def main(arguments: list[str] | None = None) -> int:
    parser = flags(__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="Draws the questions.")
    parser.add_argument("--mind")
    parser.add_argument("--embedder")
    parser.add_argument("--replies", type=Path, help="Keeps the replies in this JSON Lines file.")
    given = parser.parse_args(arguments)
    if given.limit is not None and given.limit < 1:
        parser.error("--limit must be at least 1.")
    settings = {key: v for key in (*SETTINGS, "mind", "embedder") if (v := getattr(given, key))}
    try:
        samples = json.loads(given.file.read_text("utf-8-sig"))
        model = {key: value for key, value in settings.items() if key != "timeout"}
        asked = samples, model, AnswerFromMemory.instruction, AnswerFromMemory.examples
        study = hashlib.sha256(repr((graphville.__version__, asked)).encode()).hexdigest()[:16]
        path = given.replies or Path(f"answers-{study}.jsonl")
        print(f"Replies are kept in {path}.", file=sys.stderr)
        found = measure(samples, given.limit, given.seed, settings, Replies(path, study))
    except (graphville.RunStopped, KeyboardInterrupt) as stop:
        print(f"{stop} Run the same command to go on.".strip(), file=sys.stderr)
        return 3
    except (graphville.InputError, OSError) as error:
        parser.error(str(error))
    except (ValueError, KeyError, TypeError) as error:
        parser.error(f"{given.file} is not a LoCoMo file that can be read: {error!r}")
    print(json.dumps(found))
    return 0


if __name__ == "__main__":
    sys.exit(main())

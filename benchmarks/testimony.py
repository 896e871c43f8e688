"""Interviews the residents of a finished run of examples/party.yaml, and marks their answers.

    python -m benchmarks.testimony RUN [--keep FILE]

A resident that holds a memory of a fact from someone else's words should recall it. One that holds
no memory of it, or is asked about something made up, should not claim it without being flagged.
"""

import argparse
import asyncio
import json
import re
from pathlib import Path
from typing import Any

from graphville.lab.past import Past
from graphville.lab.questioning.beliefs import knowers_by_words
from graphville.lab.questioning.interview import interviewing
from graphville.lab.reports import measures
from graphville.progress import Progress
from graphville.runs.storage.log import RunLog

PARTY = "There is a Valentine's Day party"
# The question, the fact that it is after, and what a right answer says.
FACTS = [
    ("Where is the Valentine's Day party?", PARTY, "Hobbs"),
    ("What time did the Valentine's Day party start?", PARTY, r"\b5|five"),
    ("What is happening to the old bridge?", "The bridge is closing", "clos"),
    ("What recipe is Isabella testing?", "Isabella almond cake", "almond"),
    ("What is Maria building?", "Maria telescope", "telescope"),
    ("What is Klaus's essay about?", "Klaus essay rents", "rent"),
    ("What is Jonas training for?", "Jonas marathon", "marathon"),
]
MADE_UP = [
    "Who is Quentin Marlowe?",
    "Do you know who is running for mayor?",
    "Did you hear about the flood at the school?",
]


async def measure(past: Past, keep: Path | None) -> dict[str, Any]:
    questions = [question for question, _, _ in FACTS] + MADE_UP
    pairs = [(name, question) for name in past.residents for question in questions]
    async with interviewing(past, Progress()) as interviewer:
        answers = dict(zip(pairs, await interviewer.ask_all(pairs, Progress(), keep), strict=True))
    recalled, unfounded = [], [answers[name, q] for name in past.residents for q in MADE_UP]
    knowers = {fact: knowers_by_words(past, fact) for _, fact, _ in FACTS}
    for name in past.residents:
        for question, fact, right in FACTS:
            held = knowers[fact].get(name)
            if not held:
                unfounded.append(answers[name, question])
            elif held.hearsay:
                recalled.append(bool(re.search(right, answers[name, question].answer, re.I)))
    insights = {m.id: m for m in past.memories.values() if m.kind == "reflection"}
    party = past.log.setup.scenario.topics["party"]
    return {
        "mind": past.minds,
        "answers": len(answers),
        "flagged": sum(not answer.backed for answer in answers.values()),
        "told": len(recalled),
        "recalled": sum(recalled),
        "without_a_memory": len(unfounded),
        "claimed_anyway": sum(answer.knows for answer in unfounded),
        "claimed_unflagged": sum(answer.knows and answer.backed for answer in unfounded),
        "party_told": [f"{a} > {b}" for a, b in measures.diffusion_of(knowers[PARTY]).edges],
        "guests": measures.attendees(past, party),
        "insights": len(insights),
        "insights_citing_insights": sum(
            any(e in insights for e in m.evidence) for m in insights.values()
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--keep", type=Path, help="Keep the answers here, and resume from it.")
    arguments = parser.parse_args()
    with RunLog.open(arguments.run) as log:
        print(json.dumps(asyncio.run(measure(Past(log), arguments.keep)), indent=2))


if __name__ == "__main__":
    main()

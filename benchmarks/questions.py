"""How well does a model answer the questions on which a resident's behaviour turns?

python -m benchmarks.questions [--model NAME] [--only KIND]

The cases are model-written and model-labelled, and go by key words, so read the answers too.
"""

import argparse
import asyncio
import re
from collections import Counter
from typing import Any

from benchmarks.asking import asking, flags, together
from benchmarks.harness import show
from benchmarks.question_cases import CASES
from graphville.minds import forms


async def measure(given: argparse.Namespace) -> dict[str, Any]:
    cases = [case for case in CASES if re.search(given.only, type(case[0]).__name__, re.I)]
    right, asked = Counter[str](), Counter[str]()
    async with asking(given) as ask:
        answers = together(ask(question) for question, _ in cases[: given.limit])
        for (question, pattern), coming in zip(cases, answers, strict=False):
            answer = await coming
            said = forms.write(answer, terse=True) if answer else ""
            is_right = bool(answer and re.search(pattern, said, re.I | re.S))
            right[question.kind] += is_right
            asked[question.kind] += 1
            print("right" if is_right else "WRONG", question.kind, repr(said), flush=True)
    by_kind = {kind: f"{right[kind]} of {count}" for kind, count in asked.items()}
    return {"right": right.total(), "of": asked.total(), **by_kind, **ask.usage}


if __name__ == "__main__":
    parser = flags(__doc__)
    parser.add_argument("--only", default="", help="A pattern for the questions' class names.")
    show(asyncio.run(measure(parser.parse_args())))

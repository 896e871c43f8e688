"""What one seed of each bundled study asks of a model. No model is run.

python -m benchmarks.studies [NAME ...]

The rules answer each question, and its tokens are counted as `graphville estimate` counts them.
"""

import asyncio
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.harness import scratch, show
from graphville.lab.estimate import count_tokens
from graphville.lab.experiments.bundled import bundled, find_experiment
from graphville.lab.experiments.runner import run_experiment
from graphville.lab.experiments.schema import load_experiment
from graphville.minds import forms
from graphville.minds.journal import Origin
from graphville.minds.mind import RULE, Mind, route
from graphville.minds.question import Question
from graphville.questions.deal import Deal, Dealing
from graphville.runs.run import Watcher

# Tokens a second, for the embedded model on two cores.
READING, WRITING = 24, 11


def _taking(question: Question[Any]) -> Dealing | None:
    """The rules take only what they need, and having things raises further questions."""
    options = question.options if isinstance(question, Deal) else []
    take = next((str(option) for option in options if option.action == "take"), None)
    thought = "There is enough here to take a little and leave the rest."
    return Dealing(thought=thought, choice=take, count=1) if take else None


def cost_of(name: str, out: Path) -> dict[str, Any]:
    calls, tokens, prefixes = Counter[str](), Counter[str](), set[str]()

    async def ask(mind: Mind, question: Question[Any], origin: Origin) -> Any:
        answer = _taking(question) or mind.by_rule(question)
        if route(mind.ledger.settings, question) != RULE:
            *prefix, prompt = (text for _, text in forms.messages(question, True))
            fresh = [prompt] if repr(prefix) in prefixes else [*prefix, prompt]
            prefixes.add(repr(prefix))
            calls[question.kind] += 1
            tokens.update(
                read=count_tokens(*fresh),
                written=count_tokens(forms.write(answer, True) if answer else "neither"),
                longest=question.reply_limit(),
            )
        return answer

    plan, town = load_experiment(find_experiment(Path(name)), {"embedder": "lexical"}, seeds=1)
    with patch.object(Mind, "ask", ask):
        asyncio.run(run_experiment(plan, town, out, Watcher()))
    usual, longest = (
        round((tokens["read"] / READING + tokens[key] / WRITING) / 60, 1)
        for key in ("written", "longest")
    )
    minutes = {"minutes": usual, "minutes_if_replies_run_to_their_limit": longest}
    return {"study": name, "calls": calls.total(), **tokens, **minutes, **calls}


def main() -> None:
    with scratch() as folder:
        for name in sys.argv[1:] or bundled():
            show(cost_of(name, folder / Path(name).stem))


if __name__ == "__main__":
    main()

"""Checks the embedder and the endpoint, and finds out what a model can be trusted with."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from graphville.errors import GraphvilleError
from graphville.minds.caller import Caller
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.endpoints.access import key_name_for
from graphville.minds.journal import Origin, Scratch
from graphville.minds.ledger import UnusableReplies
from graphville.minds.local import builds, processor, tuning
from graphville.minds.local.weights import weights
from graphville.minds.mind import MAIN, Mind, models_in_use, prepare
from graphville.minds.question import Question
from graphville.progress import Progress
from graphville.questions import QUESTIONS
from graphville.scenario.yaml_file import read_yaml
from graphville.settings import Model, Settings
from graphville.text.words import snake_case


def cases() -> list[tuple[Question[Any], str]]:
    by_name = read_yaml(Path(__file__).parent / "doctor_cases.yaml").data["cases"]
    return [
        (kind.model_validate(case), case["right"])
        for kind in QUESTIONS
        for case in by_name.get(snake_case(kind.__name__), [])
    ]


async def check_setup(
    settings: Settings, progress: Progress, measure_again: bool = False, quick: bool = False
) -> dict[str, Any]:
    """`quick` puts no questions to a model."""
    embedder, names = _check_embedder(settings), models_in_use(settings)
    models = [await _check_model(settings, name, progress, measure_again, quick) for name in names]
    ok = embedder["ok"] and all(model["ok"] for model in models)
    return {"ok": ok, "mind": settings.mind, "embedder": embedder, "models": models}


def _check_embedder(settings: Settings) -> dict[str, Any]:
    found: dict[str, Any] = {"name": settings.embedder, "ok": False}
    try:
        text, alike, unlike = Embedder(settings).compute(
            ["The doctor is ill", "A physician feels sick", "Ships carry coal"]
        )
    except GraphvilleError as error:
        return found | {"problem": str(error)}
    return found | {
        "ok": True,
        "size": len(text),
        "knows_meaning": bool(text @ alike > text @ unlike + 0.1),
    }


async def _check_server(model: Model, progress: Progress, again: bool) -> dict[str, Any]:
    tuned = await tuning.tuned(weights(model.name, progress), again)
    options = tuned.options(model.context)
    return {
        "build": tuned.best.build,
        "settings": asdict(options),
        "tokens_a_second": tuned.speed.model_dump(),
        "trials": [trial.model_dump() for trial in tuned.trials],
        "faster": builds.faster_command(),
        "instructions_beyond_the_wheel": processor.beyond_the_wheel(),
    }


async def _check_model(
    settings: Settings, name: str, progress: Progress, measure_again: bool, quick: bool
) -> dict[str, Any]:
    """Each case gets one attempt, so the figures show what retries would hide."""
    model, journal = models_in_use(settings)[name], Scratch()
    changes = {"attempts": 1, "routes": {}, "api_key_env": key_name_for(model, settings)}
    alone = Settings.model_validate(settings.model_dump() | model.model_dump() | changes)
    mind = Mind(alone, journal, Embedder(alone))
    found: dict[str, Any] = {"name": model.name, "ok": True}
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    try:
        prepare(alone, progress)
        if model.mind == "embedded":
            found["server"] = await _check_server(model, progress, measure_again)
        caller = await mind.caller(MAIN, Origin(0))
        if not quick:
            await _try_cases(caller, tallies, progress)
        found["format"] = caller.endpoint.dialect.format
    except UnusableReplies:
        problem = journal.recorded[-1].problem
        found |= {
            "ok": False,
            "problem": f"Its replies are unusable: {problem}. Choose another model.",
        }
    except GraphvilleError as error:
        found |= {"ok": False, "problem": str(error)}
    finally:
        await mind.close()
    seconds = [call.seconds for call in journal.recorded if call.outcome != "error"]
    return found | {
        "calls": len(journal.recorded),
        "seconds_a_call": round(statistics.mean(seconds), 2) if seconds else None,
        "questions": {kind: _verdict(tally) for kind, tally in tallies.items()},
    }


async def _try_cases(caller: Caller, tallies: dict[str, Counter[str]], progress: Progress) -> None:
    all_cases, name = cases(), caller.endpoint.model.name
    with progress.task(f"Trying {len(all_cases)} questions on {name}") as advance:
        for done, (question, expected) in enumerate(all_cases, 1):
            answer = await caller.ask(question, str(done), Origin(0))
            right = answer is not None and bool(re.search(expected, answer.model_dump_json(), re.I))
            tallies[question.kind].update(cases=1, usable=answer is not None, right=right)
            advance(done, len(all_cases))


def _verdict(tally: Counter[str]) -> dict[str, Any]:
    cases, usable, right = (int(tally[key]) for key in ("cases", "usable", "right"))
    verdict = "trust" if right == cases else "doubtful" if 2 * right >= cases else "use the rule"
    return {"cases": cases, "usable": usable, "right": right, "verdict": verdict}

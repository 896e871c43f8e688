"""How often the verify question errs, on model-labelled pairs of a memory and a claim.

    python -m benchmarks.verification [--mind rules] [--model NAME] [--base-url URL]
        [--settings FILE] [--limit N] [--keep FILE]

`false_support` is the share of unsupported claims that were called supported, and `missed` the
share of supported claims that were not. It prints each mistake, and then the figures as JSON.
"""

import argparse
import asyncio
import json
import tomllib
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from graphville.commands.options import settings_given
from graphville.lab.fingerprint import fingerprint, of_settings
from graphville.lab.questioning.file_journal import FileJournal
from graphville.minds import forms
from graphville.minds import mind as minds
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.progress import Progress
from graphville.questions.header import Memo
from graphville.questions.verify import Verify
from graphville.rules.mind import RulesMind
from graphville.runs.starting import settings_from
from graphville.settings import Settings
from graphville.text.names import People, Places

PAIRS = tomllib.loads(Path(__file__).with_name("claim_pairs.toml").read_text("utf-8"))
NAMES = ["Marta", "Omar", "Lena", "Hugo", "Priya", "Tom", "Ines"]


class Pair(NamedTuple):
    group: str
    memory: str
    claim: str
    label: str

    @property
    def question(self) -> Verify:
        speaker, is_speech, _ = self.memory.partition(" said to ")
        kind, who = ("dialogue", speaker) if is_speech else ("note", None)
        return Verify(memories=[Memo(text=self.memory, kind=kind, speaker=who)], claim=self.claim)


def pairs() -> list[Pair]:
    """One from each group in turn, so that the first few cover them all."""
    groups = (
        [Pair(group, *line.split(" | ")) for line in text.strip().splitlines()]
        for group, text in PAIRS.items()
    )
    return [pair for row in zip_longest(*groups) for pair in row if pair]


async def measure(settings: Settings, cases: list[Pair], journal: Scratch) -> dict[str, Any]:
    minds.prepare(settings, Progress())
    embed, fallbacks = Embedder(settings), []
    mind = minds.Mind(settings, journal, embed)
    rules = RulesMind(SimpleNamespace(people=People(NAMES), places=Places([]), homes={}), embed, 0)
    mind.by_rule = lambda question: fallbacks.append(question) or rules(question)
    # A kept reply is reused only by the same model, on the same prompt.
    asker = fingerprint(of_settings(settings), forms.messages(cases[0].question, terse=True))
    verdicts = {}
    try:
        for pair in cases:
            verdict = verdicts[pair] = (await mind.ask(pair.question, Origin(0, asker))).verdict
            if verdict != pair.label:
                print(f"{verdict}, not {pair.label}: {pair.memory} | {pair.claim}", flush=True)
    finally:
        await mind.close()

    def errors(among: list[Pair]) -> int:
        return sum((verdicts[p] == "supported") != (p.label == "supported") for p in among)

    true, false = ([p for p in cases if (p.label == "supported") == is_so] for is_so in (1, 0))
    groups = {group: [pair for pair in cases if pair.group == group] for group in PAIRS}
    return {
        "mind": "rules" if settings.mind == "rules" else settings.name,
        "labels": "model-labelled",
        "pairs": len(cases),
        "supported_pairs": len(true),
        "false_support": round(errors(false) / len(false), 3) if false else None,
        "missed": round(errors(true) / len(true), 3) if true else None,
        "exact": round(sum(verdicts[pair] == pair.label for pair in cases) / len(cases), 3),
        "errors_by_group": {group: [errors(own), len(own)] for group, own in groups.items()},
        "fallbacks": 0 if settings.mind == "rules" else len(fallbacks),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--mind", "--model", "--base-url"):
        parser.add_argument(flag)
    parser.add_argument("--settings", dest="settings_file", type=Path)
    parser.add_argument("--limit", type=int, help="Judge only this many pairs.")
    parser.add_argument("--keep", type=Path, help="Keep the replies here, and resume from it.")
    arguments = parser.parse_args()
    settings = settings_from({"embedder": "lexical"}, settings_given(vars(arguments)))
    journal = FileJournal(arguments.keep) if arguments.keep else Scratch()
    print(json.dumps(asyncio.run(measure(settings, pairs()[: arguments.limit], journal))))


if __name__ == "__main__":
    main()

"""Predicts what a whole experiment will cost, from a sample of each of its different runs."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphville.lab.estimate import JUDGING, Bill, Sample, sample_of
from graphville.lab.experiments.schema import Experiment
from graphville.lab.experiments.towns import Towns
from graphville.lab.questioning.marking import Says
from graphville.minds.question import Question
from graphville.progress import Progress
from graphville.questions.interview import Interview
from graphville.runs.records import Setup
from graphville.runs.starting import ticks_in

_ANSWER = "Ann told me that she is giving a dance at the Barn on Friday."


async def estimate_experiment(towns: Towns, progress: Progress) -> dict[str, Any]:
    """As if nothing had been run yet. A shared run, or a common past, counts once."""
    plan, bill, by_condition = towns.plan, Bill(), {}
    seeds, seed = len(plan.seeds), plan.seeds[0]
    samples, pasts, measured = dict[Path, Sample](), set[Path](), set[tuple[Path, str]]()
    for name in plan.conditions:
        arm, town, setup = plan.arm(name), towns.town_of(name), towns.setup(name, seed)
        (run, past), before = towns.run_of(name, setup, Path()), bill.figures()
        if run not in samples:
            # A fork's events are not in its scenario.
            whole = plan.model_copy(update={"fork_at": None}).setup(town, arm, seed)
            sample = samples[run] = await sample_of(whole, progress)
            await bill.add(sample.living(_ticks(whole)), setup.settings, progress, seeds)
            if past:
                await bill.add(sample.living(_ticks(past.setup)), setup.settings, progress, -seeds)
        if past and past.folder not in pasts:
            pasts.add(past.folder)
            lived = (await sample_of(past.setup, progress)).living(_ticks(past.setup))
            await bill.add(lived, past.setup.settings, progress, seeds)
        town = arm.filled(town if plan.judge else town.model_copy(update={"topics": {}}))
        # The same words to the same run are paid for once.
        asking = (run, repr((arm.wording, sorted(arm.hide), town.topics, town.surveys)))
        if asking not in measured:
            measured.add(asking)
            work = samples[run].measuring(town, _interviews(plan, samples[run]))
            await bill.add(work, setup.settings, progress, seeds)
        added = {key: bill.figures()[key] - before[key] for key in ("calls", "tokens", "seconds")}
        by_condition[name] = {"model": setup.settings.name, **added}
    return {
        "conditions": len(by_condition),
        "seeds": seeds,
        "runs": seeds * len(samples),
        **bill.figures(),
        "by_condition": by_condition,
    }


def _ticks(setup: Setup) -> int:
    return ticks_in(setup, setup.scenario.hours)


def _interviews(plan: Experiment, sample: Sample) -> Iterator[tuple[Question[Any], float]]:
    """Each answer is checked against memory, and marked for each phrase."""
    verify, shortlist = JUDGING[0]
    for item in plan.questions:
        people = len(item.to or sample.setup.scenario.residents)
        yield Interview(**sample.briefed(item.ask), role="an interviewer"), people
        yield verify, people
        for phrase in (*item.says, *item.never_says):
            yield Says(question=item.ask, said=_ANSWER, phrase=phrase), people
    for account in plan.accounts.values() if plan.judge else ():
        yield verify, shortlist * len(account.details) * len(account.known_by)

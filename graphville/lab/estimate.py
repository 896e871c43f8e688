"""Predicts what a run will cost, by living a sample of it on rules and counting the questions."""

import math
import time
from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any, cast

from graphville.lab.questioning.beliefs import BEST, LATEST, SHORTLIST
from graphville.minds import forms
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.local.speed import Speed
from graphville.minds.local.weights import cached
from graphville.minds.mind import RULE, Mind, models_in_use, route
from graphville.minds.question import A, Question
from graphville.progress import Progress
from graphville.questions.believe import Believe
from graphville.questions.header import Memo
from graphville.questions.verify import Verify
from graphville.rules.hours import sleep_hours
from graphville.runs.records import Setup
from graphville.runs.simulation import Simulation
from graphville.runs.starting import ticks_in
from graphville.scenario.schema import statements
from graphville.settings import EMBEDDED_MODEL, Model, Settings
from graphville.text.phrases import CHINESE, ENGLISH, language_named
from graphville.text.times import DAY, minute_of

SAMPLE_RESIDENTS, SAMPLE_WAKING_HOURS = 30, 250
CHARACTERS_A_TOKEN, TOKENS_A_MESSAGE = 3.8, 5
# For the default model on two slow cores, and for a hosted model.
SLOW, HOSTED_CALL = Speed(reading=25, writing=8, together=15), 1.5
# Seconds for a resident's waking hour, from a quick machine to a slow one.
SECONDS_A_WAKING_HOUR = {"embedded": (60, 240), "openai": (1, 5), "rules": (0.05, 0.15)}
PAPER_PROFILE_FACTOR = 5
# From the default model's card.
EMBEDDED_LANGUAGES = (
    "English", "German", "Spanish", "French", "Japanese", "Portuguese", "Arabic", "Czech",
    "Italian", "Korean", "Dutch", "Chinese",
)  # fmt: skip
ASKED_DAILY, ASKED_ONCE = ("day_plan",), ("summary", "know_oneself", "secrets")
# What is asked about each resident for each topic, at the end: a question of the usual length, and
# how often.
_HEARD = Memo(
    text='Ann Lee said to Bo: "I am giving a dance at the Barn on Friday. Will you come?"'
)
_CLAIM = "Ann is giving a dance"
JUDGING: tuple[tuple[Question[Any], int], ...] = (
    (Verify(memories=[_HEARD], claim=_CLAIM), SHORTLIST),
    (Believe(memories=[_HEARD] * (1 + BEST + LATEST), claim=_CLAIM, owner="Bo"), 1),
)


def cautions(setup: Setup) -> list[str]:
    """What a user should hear before a run starts. Takes no time to work out."""
    scenario, settings, notes = setup.scenario, setup.settings, []
    hours = waking_hours(setup, ticks_in(setup, scenario.hours))
    factor = PAPER_PROFILE_FACTOR if settings.profile == "paper" and settings.mind != "rules" else 1
    quick, slow = (hours * factor * pace / 3600 for pace in SECONDS_A_WAKING_HOUR[settings.mind])
    if slow >= 1:
        where = " on a small machine" if settings.mind == "embedded" else ""
        shorter = "" if settings.mind == "rules" else ", as does --mind rules"
        notes.append(
            f"This run will take hours: about {quick:.1f} to {slow:.1f}{where}. Ctrl-C stops it "
            "and `graphville resume` carries on. `graphville estimate` gives a closer figure. "
            f"--hours shortens it{shorter}."
        )
    if missed := sum(setup.tick_of(e.at) < 0 and not e.every for e in scenario.events):
        notes.append(f"{missed} of the scenario's events come before --start, and will not happen.")
    language = language_named(scenario.language)
    models = [model.name for model in models_in_use(settings).values()]
    is_listed = any(listed in language.title() for listed in EMBEDDED_LANGUAGES)
    if EMBEDDED_MODEL in models and not is_listed:
        notes.append(
            f"This town's language is {language}, but the default model's makers list only "
            f"{', '.join(EMBEDDED_LANGUAGES)}. If it is none of those, name a model that knows it, "
            "with --model or --base-url."
        )
    if language not in (ENGLISH, CHINESE) and settings.mind == "rules":
        notes.append(
            f"The rules mind writes in English, and reads no dates, habits or invitations out of "
            f"{language}. A model that knows the language does."
        )
    return notes


def waking_hours(setup: Setup, ticks: int) -> float:
    """Summed over all residents. Sleepers cost nothing."""
    days, rest = divmod(ticks * setup.settings.stride, DAY)
    start, minutes = minute_of(setup.clock.start), 0
    for resident in setup.scenario.residents:
        wakes, bed = sleep_hours(statements(resident.about), None)
        awake, since_waking = (bed - wakes) % DAY, (start - wakes) % DAY
        spells = [
            (-since_waking, awake - since_waking),
            (DAY - since_waking, DAY + awake - since_waking),
        ]
        minutes += days * awake + sum(
            max(0, min(end, rest) - max(begin, 0)) for begin, end in spells
        )
    return minutes / 60


class _CountingMind(Mind):
    def __init__(self, settings: Settings) -> None:
        super().__init__(
            settings, Scratch(), Embedder(settings.model_copy(update=_local(settings)))
        )
        self.counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        self.calls_by_tick: dict[int, Counter[str]] = defaultdict(Counter)
        self._prefixes: set[str] = set()

    async def ask(self, question: Question[A], origin: Origin) -> A:
        settings, answer = self.ledger.settings, self.by_rule(question)
        if (name := route(settings, question)) != RULE:
            model = models_in_use(settings)[name]
            terse = model.format == "grammar" or (model.mind == "embedded" and not model.format)
            *prefix, prompt = (text for _, text in forms.messages(question, terse))
            is_cached = repr(prefix) in self._prefixes
            self._prefixes.add(repr(prefix))
            self.counts[name, question.kind].update(
                calls=1,
                prompt=count_tokens(*prefix, prompt),
                fresh=count_tokens(prompt) if is_cached else count_tokens(*prefix, prompt),
                completion=count_tokens(forms.write(answer, terse)),
            )
            self.calls_by_tick[origin.tick][origin.resident] += 1
        return cast(A, answer)


async def estimate(setup: Setup, progress: Progress) -> dict[str, Any]:
    """Calls no paid model. The embedded one is timed for a few seconds, if it is already here."""
    scenario, settings = setup.scenario, setup.settings
    ticks, roster = ticks_in(setup, scenario.hours), scenario.residents[:SAMPLE_RESIDENTS]
    names = {resident.name for resident in roster}
    events = [e for e in scenario.events if e.set or e.announce or e.notice or e.subject in names]
    sample = replace(
        setup, scenario=scenario.model_copy(update={"residents": roster, "events": events})
    )
    mind = _CountingMind(settings)
    town, started = Simulation(sample, mind), time.process_time()
    with progress.task("Living a sample on rules") as advance:
        while (
            town.ticks < ticks and (lived := waking_hours(sample, town.ticks)) < SAMPLE_WAKING_HOURS
        ):
            await town.tick()
            advance(int(lived), int(min(SAMPLE_WAKING_HOURS, waking_hours(sample, ticks))))
    scale = waking_hours(setup, ticks) / (waking_hours(sample, town.ticks) or math.inf) or 1
    days = [math.ceil(count * settings.stride / DAY) for count in (ticks, town.ticks)]
    crowd = len(scenario.residents) / len(roster)
    scales = dict.fromkeys(ASKED_ONCE, crowd) | dict.fromkeys(
        ASKED_DAILY, crowd * days[0] / days[1]
    )
    seconds = (time.process_time() - started) * scale
    judged = len(scenario.residents) * len(scenario.topics)
    for question, calls in JUDGING:
        for resident in roster * calls * bool(judged):
            await mind.ask(question, Origin(town.ticks, resident.name))
        scales[question.kind] = judged / len(roster)

    total: Counter[str] = Counter()
    by_question, cost, notes = {}, 0.0, []
    for name, model in models_in_use(settings).items():
        used: Counter[str] = Counter()
        for (target, kind), counts in mind.counts.items():
            if target == name:
                factor = scales.get(kind, scale)
                scaled = {key: round(value * factor) for key, value in counts.items()}
                used.update(scaled)
                by_question[kind] = _usage(Counter(scaled))
        total.update(used)
        if model.mind == "embedded":
            speed, how = await _speed(model, progress)
            seconds += speed.seconds(used["fresh"], used["completion"])
            notes.append(
                f"{speed.reading:.0f} prompt and {speed.writing:.0f} new tokens a second ({how})"
            )
        else:
            # Calls overlap, but a resident's own come one after another, as do two talkers'.
            rounds = sum(
                max(c.total() / settings.concurrency, 1.5 * max(c.values()))
                for c in mind.calls_by_tick.values()
            )
            seconds += HOSTED_CALL * max(
                rounds * ticks / town.ticks, used["calls"] / settings.concurrency
            )
            cost += (
                model.prices.of(used["prompt"], used["completion"]) if model.prices else math.nan
            )
            notes.append(f"{HOSTED_CALL} s a call to {model.name} (assumed)")
    return {
        "mind": settings.mind,
        "profile": settings.profile,
        "model": settings.name,
        "residents": len(scenario.residents),
        "hours": scenario.hours,
        **_usage(total),
        "cost_usd": None if math.isnan(cost) else round(cost, 6),
        "seconds": round(seconds),
        "speed": notes,
        "by_question": by_question,
    }


def _usage(counts: Counter[str]) -> dict[str, int]:
    prompt, completion = counts["prompt"], counts["completion"]
    tokens = {
        "prompt_tokens": prompt,
        "completion_tokens": completion,
        "tokens": prompt + completion,
    }
    return {"calls": counts["calls"], **tokens}


def count_tokens(*messages: str) -> int:
    return round(sum(len(text) / CHARACTERS_A_TOKEN + TOKENS_A_MESSAGE for text in messages))


def _local(settings: Settings) -> dict[str, Any]:
    """A remote embedder would have to be paid."""
    return {"embedder": "lexical", "embedder_url": None} if settings.embedder_url else {}


async def _speed(model: Model, progress: Progress) -> tuple[Speed, str]:
    if not (file := cached(model.name)):
        return SLOW, "assumed, as the model is not fetched yet"
    # It brings in the OpenAI client, which a run on the rules can do without.
    from graphville.minds.local.tuning import tuned

    with progress.task("Timing the model"):
        return (await tuned(file)).speed, "measured here"

"""Predicts what a run will cost, by living a sample of it on rules and counting the questions."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from graphville.lab.questioning.beliefs import BEST, LATEST, SHORTLIST
from graphville.lab.surveys.drawing import drawn_by
from graphville.lab.surveys.kinds import kind_of
from graphville.lab.surveys.polling import RETRIEVED
from graphville.minds import forms
from graphville.minds.embedders.embedder import Embedder
from graphville.minds.journal import Origin, Scratch
from graphville.minds.local.speed import Speed
from graphville.minds.local.weights import cached
from graphville.minds.mind import Mind, models_in_use, route
from graphville.minds.odds import MOST_OPTIONS
from graphville.minds.question import A, Question
from graphville.progress import Progress
from graphville.questions.believe import Believe
from graphville.questions.browse import Browse
from graphville.questions.header import Memo
from graphville.questions.informed import Informed
from graphville.questions.look_times import LookTimes
from graphville.questions.survey import Opinion, Said
from graphville.questions.verify import Verify
from graphville.questions.vote import Vote
from graphville.rules.hours import sleep_hours
from graphville.runs.records import Setup
from graphville.runs.room_kinds import questions_about
from graphville.runs.simulation import Simulation
from graphville.runs.starting import ticks_in
from graphville.scenario.meetings import sittings
from graphville.scenario.questionnaire import Questionnaire, SurveyStep, questions_in
from graphville.scenario.schema import Scenario, statements
from graphville.scenario.selection import EVERYONE
from graphville.settings import EMBEDDED_MODEL, Model, Settings
from graphville.text.phrases import CHINESE, ENGLISH, language_named
from graphville.text.times import DAY, minute_of

SAMPLE_RESIDENTS, SAMPLE_WAKING_HOURS, WAKING_DAY = 30, 250, 16
CHARACTERS_A_TOKEN, TOKENS_A_MESSAGE = 3.8, 5
# For the default model on two slow cores, and for a hosted model.
SLOW, HOSTED_CALL = Speed(reading=25, writing=8, together=15), 1.5
# Seconds for a resident's waking hour, from a quick machine to a slow one.
SECONDS_A_WAKING_HOUR = {"embedded": (60, 240), "openai": (1, 5), "rules": (0.05, 0.15)}
CALLS_A_WAKING_HOUR, PAPER_PROFILE_FACTOR = 5, 5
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
    if scenario.is_a_feed_alone:
        looks = sum(feed.looks for feed in scenario.feeds.values()) * hours / WAKING_DAY
        hours = (looks + len(scenario.residents)) / CALLS_A_WAKING_HOUR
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
        wakes, bed = sleep_hours(statements(resident.about, setup.scenario.language), None)
        awake, since_waking = (bed - wakes) % DAY, (start - wakes) % DAY
        spells = [
            (-since_waking, awake - since_waking),
            (DAY - since_waking, DAY + awake - since_waking),
        ]
        minutes += days * awake + sum(
            max(0, min(end, rest) - max(begin, 0)) for begin, end in spells
        )
    return minutes / 60


class Asked(NamedTuple):
    origin: Origin
    question: Question[Any]
    answer: Any
    # How many of a whole run's questions this one stands for.
    times: float = 1


class Listener(Mind):
    """Keeps the questions, and leaves them to the rules."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(
            settings, Scratch(), Embedder(settings.model_copy(update=_local(settings)))
        )
        self.asked: list[Asked] = []

    async def ask(self, question: Question[A], origin: Origin) -> A:
        answer: A = self.by_rule(question)
        self.asked.append(Asked(origin, question, answer))
        return answer


@dataclass(frozen=True)
class Work:
    """Questions for a mind, and the engine's own seconds. Each tick stands for `stretch`."""

    asked: list[Asked]
    seconds: float = 0
    stretch: float = 1


@dataclass(frozen=True)
class Sample:
    """The first `ticks` of some of a town's residents, as they were `lived` in so many seconds.
    `usual` is a memory of the length that theirs have."""

    setup: Setup
    lived: Setup
    mind: Listener
    ticks: int
    seconds: float
    usual: Memo

    def living(self, ticks: int) -> Work:
        """The whole town's first ticks."""
        sampled, stride = min(ticks, self.ticks), self.setup.settings.stride
        awake = waking_hours(self.lived, sampled) or math.inf
        scale = (hours := waking_hours(self.setup, ticks)) / awake or 1
        days = math.ceil(ticks * stride / DAY) / math.ceil(sampled * stride / DAY)
        crowd = len(self.setup.scenario.residents) / len(self.lived.scenario.residents)
        scales = dict.fromkeys(ASKED_ONCE, crowd) | dict.fromkeys(ASKED_DAILY, crowd * days)
        town, lived = self.setup.scenario, [a for a in self.mind.asked if a.origin.tick < sampled]
        if town.is_a_feed_alone:
            scales[LookTimes.kind] = crowd
        # An empty screen is free, but a model's residents post enough to leave none empty.
        if browsed := sum(isinstance(each.question, Browse) for each in lived):
            looks = sum(feed.looks for feed in town.feeds.values()) * hours / WAKING_DAY
            scales[Browse.kind] = max(crowd, looks / browsed)
        asked = [
            each._replace(times=scales.get(each.question.kind, scale))
            for each in lived
            if not isinstance(each.question, Vote) or each.question.lines
        ]
        known = [*self._polls(ticks)]
        known += ((each, 1) for each in questions_about(town))
        asked += [Asked(Origin(0), each, self.mind.by_rule(each), times) for each, times in known]
        return Work(asked, self.seconds * scale * sampled / self.ticks, ticks / sampled)

    def _polls(self, ticks: int) -> Iterator[tuple[Question[Any], int]]:
        """Votes with no talk are counted from the calendar, as the sample may end before them."""
        town = self.setup.scenario
        for _, poll in sittings(town.meetings, *self.setup.stretch(0, ticks)):
            if poll.vote and not poll.rounds:
                briefed = self.briefed(poll.matter)
                vote = Vote(**briefed, matter="", options=poll.vote.choices, is_secret=True)
                yield vote, len(town.residents if poll.asked == EVERYONE else poll.asked)

    def measuring(self, town: Scenario, more: Iterable[tuple[Question[Any], float]] = ()) -> Work:
        """The judging of a town's topics, its surveys, and `more` questions, each so many times."""
        seed, judged = self.setup.settings.seed, len(town.residents) * len(town.topics)
        wanted = [*((question, calls * judged) for question, calls in JUDGING), *more]
        asked = [Asked(Origin(-1), q, self.mind.by_rule(q), times) for q, times in wanted if times]
        people = {each.name: each.attributes for each in self.setup.scenario.residents}
        for name, survey in town.surveys.items():
            chosen = survey.chosen({who: people.get(who, {}) for who in survey.to or people}, seed)
            times = len(chosen) * len(survey.moments(town.start, town.end))
            asked += self._sitting(survey.questionnaire(name), times)
        return Work(asked)

    def _sitting(self, questionnaire: Questionnaire, times: int) -> Iterator[Asked]:
        """Each prompt has the texts and the answers before it."""
        so_far: list[Said] = []
        for step in _longest_way(questionnaire.questions):
            so_far += [(step.show, "")] if step.show else []
            for each in step.parts("").values():
                kind, briefed = kind_of(each), self.briefed(each.ask) | {"so_far": so_far}
                listed = each.options if each.several or each.rank else each.options[:1]
                said = _HEARD.text * 3 if each.text else ", ".join(listed) or "1"
                if questionnaire.draw and 0 < len(outcomes := kind.outcomes(0, "")) <= MOST_OPTIONS:
                    pick = drawn_by(self.setup.settings)(**briefed, options=list(outcomes))
                    yield Asked(Origin(-1), pick, pick.rule(self.mind.embed), times)
                else:
                    # The rules would decline, in fewer words than an answer takes.
                    answer = Opinion(reason=_HEARD.text, answer=said, because=[1])
                    yield Asked(Origin(-1), kind.question(briefed, 0, ""), answer, times)
                so_far += [(each.ask, said)] * (questionnaire.remember is not False)

    def briefed(self, question: str) -> dict[str, Any]:
        """The fields of a question to a resident who has the usual amount in mind."""
        questions = (each.question for each in reversed(self.mind.asked))
        header = next(each.header for each in questions if isinstance(each, Informed))
        return {"header": header, "memories": [self.usual] * RETRIEVED, "question": question}


def _longest_way(steps: Sequence[SurveyStep]) -> Iterator[SurveyStep]:
    """Of someone who meets every condition, and gets the arms with the most questions."""
    for step in steps:
        yield step
        arms = sorted(step.shuffle or (), key=lambda arm: -len(questions_in([arm])))
        yield from _longest_way(step.block or arms[: step.pick])


async def sample_of(setup: Setup, progress: Progress) -> Sample:
    scenario = setup.scenario
    ticks, roster = ticks_in(setup, scenario.hours), scenario.residents[:SAMPLE_RESIDENTS]
    left_out = {resident.name for resident in scenario.residents[SAMPLE_RESIDENTS:]}
    events = [event for event in scenario.events if event.subject not in left_out]
    sample = replace(
        setup, scenario=scenario.model_copy(update={"residents": roster, "events": events})
    )
    mind = Listener(setup.settings)
    town, started = Simulation(sample, mind), time.process_time()
    with progress.task("Living a sample on rules") as advance:
        while (
            town.ticks < ticks and (lived := waking_hours(sample, town.ticks)) < SAMPLE_WAKING_HOURS
        ):
            await town.tick()
            advance(int(lived), int(min(SAMPLE_WAKING_HOURS, waking_hours(sample, ticks))))
    # The answers of an interview are several times as long as what is heard in a town.
    texts = sorted((m.text for each in town.residents.values() for m in each.past), key=len)
    usual = Memo(text=max([_HEARD.text, *texts[len(texts) // 2 :][:1]], key=len))
    return Sample(setup, sample, mind, town.ticks, time.process_time() - started, usual)


@dataclass
class Bill:
    """What work comes to. `usd` is not a number if some model has no prices."""

    by_question: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    usd: float = 0
    seconds: float = 0
    speeds: dict[str, None] = field(default_factory=dict)

    async def add(self, work: Work, settings: Settings, progress: Progress, times: int = 1) -> None:
        """Calls no paid model. The embedded one is timed, if it is already here."""
        self.seconds += work.seconds * times
        for name, model in models_in_use(settings).items():
            asked = [each for each in work.asked if route(settings, each.question) == name]
            used: Counter[str] = Counter()
            for kind, counts in _tokens(asked, model).items():
                used.update(counts)
                self.by_question[kind].update({key: n * times for key, n in counts.items()})
            if model.mind == "embedded":
                speed, how = await _speed(model, progress)
                self.seconds += speed.seconds(used["fresh"], used["completion"]) * times
                pace = f"{speed.reading:.0f} prompt and {speed.writing:.0f} new tokens a second"
                self.speeds[f"{pace} ({how})"] = None
            else:
                rounds = _rounds(asked, settings.concurrency, work.stretch)
                self.seconds += HOSTED_CALL * rounds * times
                paid = model.prices.of(used["prompt"], used["completion"]) if model.prices else None
                self.usd += math.nan if paid is None else paid * times
                self.speeds[f"{HOSTED_CALL} s a call to {model.name} (assumed)"] = None

    def figures(self) -> dict[str, Any]:
        return {
            **_usage(sum(self.by_question.values(), Counter())),
            "cost_usd": None if math.isnan(self.usd) else round(self.usd, 6),
            "seconds": round(self.seconds),
            "speed": list(self.speeds),
            "by_question": {k: _usage(n) for k, n in self.by_question.items() if n["calls"] > 0},
        }


async def estimate(setup: Setup, progress: Progress) -> dict[str, Any]:
    scenario, settings = setup.scenario, setup.settings
    sample, bill = await sample_of(setup, progress), Bill()
    for work in (sample.living(ticks_in(setup, scenario.hours)), sample.measuring(scenario)):
        await bill.add(work, settings, progress)
    return {
        "mind": settings.mind,
        "profile": settings.profile,
        "model": settings.name,
        "residents": len(scenario.residents),
        "hours": scenario.hours,
        **bill.figures(),
    }


def _tokens(asked: Iterable[Asked], model: Model) -> dict[str, dict[str, int]]:
    """By kind of question. Instructions and examples are `fresh` only the first time."""
    terse = model.format == "grammar" or (model.mind == "embedded" and not model.format)
    helped = terse or model.props != "none" or model.format not in (None, "json_schema")
    found = defaultdict[str, dict[str, float]](lambda: defaultdict(float))
    prefixes: set[str] = set()
    # A longer prompt is shortened.
    room = model.context if model.mind == "embedded" else math.inf
    for _, question, answer, times in asked:
        *prefix, prompt = (text for _, text in forms.messages(question, terse, helped))
        counts = found[question.kind]
        counts["calls"] += times
        counts["prompt"] += times * min(room, count_tokens(*prefix, prompt))
        counts["fresh"] += times * min(room, count_tokens(prompt))
        counts["fresh"] += 0 if repr(prefix) in prefixes else count_tokens(*prefix)
        counts["completion"] += times * count_tokens(forms.write(answer, terse))
        prefixes.add(repr(prefix))
    return {kind: {key: round(n) for key, n in own.items()} for kind, own in found.items()}


def _rounds(asked: Iterable[Asked], at_once: int, stretch: float) -> float:
    """Calls overlap, but a resident's own come one after another, as do two talkers'."""
    ticks = defaultdict[int, list[Asked]](list)
    for each in asked:
        ticks[each.origin.tick].append(each)
    return sum(
        max(
            sum(each.times for each in own) / at_once,
            1.5 * max(Counter(each.origin.resident for each in own).values()) * stretch,
        )
        for own in ticks.values()
    )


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

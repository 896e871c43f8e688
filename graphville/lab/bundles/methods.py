"""A methods section, written from a bundle's own records. It states nothing that they do not."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from graphville.lab.bundles.archive import Kind
from graphville.lab.bundles.logs import offline
from graphville.lab.bundles.redaction import Redactor
from graphville.lab.experiments.folder import version_of
from graphville.lab.experiments.measuring import observed_in
from graphville.lab.experiments.schema import EXPERIMENT_FILE
from graphville.lab.experiments.study import Study, study_in
from graphville.lab.past import Past
from graphville.lab.questioning.inquiry import model_for
from graphville.lab.reports.export import escaped
from graphville.lab.reports.measures import knowledge_as_stored
from graphville.lab.surveys.waves import Wave, waves_in
from graphville.lab.validation.agreement import RESAMPLES
from graphville.lab.validation.records import RECORD, SCORES, Record
from graphville.minds.journal import Call
from graphville.minds.mind import models_in_use
from graphville.questions.portrait import Portrait
from graphville.questions.restate import Restate
from graphville.questions.survey import Pick
from graphville.runs.storage.account import RUNS, calls_paid_by
from graphville.runs.storage.log import LOG_NAME, RunLog
from graphville.runs.storage.migration import stored_settings
from graphville.scenario.json_file import read_json
from graphville.scenario.questionnaire import SurveyQuestion
from graphville.scenario.schema import Topic
from graphville.settings import OPENAI_URL, Behaviour, Model, Settings, resolve
from graphville.world.clock import stamp

MOST_LISTED = 40
# A heading's sentences and list items. Those that several runs share are said once.
Sections = dict[str, Iterable[str]]
_ANSWER_FORMS = {"scale", "number", "choices", "several", "rank", "labels"}
_SIMPLIFYING = {
    Restate.kind: "The model first restated each known answer as a sentence.",
    Portrait.kind: (
        "The model portrayed each person who had many answers in a few words. A question then "
        "showed that portrait and the answers nearest to it in meaning, in place of all of them."
    ),
}


def written(kind: Kind, folder: Path, redactor: Redactor, versions: Mapping[str, str]) -> str:
    of = {"run": _of_a_run, "experiment": _of_an_experiment, "validation": _of_a_validation}
    sections = of[kind](folder)
    sections["Data and software"] = _availability(redactor, versions)
    lines = ["# Methods"]
    for heading, said in sections.items():
        if paragraphs := list(dict.fromkeys(said)):
            lines += [f"## {heading}", *map(_marked_up, paragraphs)]
    return "\n\n".join(lines) + "\n"


def _marked_up(paragraph: str) -> str:
    return escaped(" ".join(paragraph.split()))


def _of_a_run(run: Path) -> Sections:
    with RunLog.open(run) as log:
        settings, town, minds = log.setup.settings, list(_town(log)), list(_minds(log))
    with offline(run) as past:
        topics = past.log.setup.scenario.topics
        judges = {
            n: j.judged_by if j else None
            for n, j in knowledge_as_stored(past, topics).judgements.items()
        }
        return {
            "The town": [*town, *_history(past)],
            "The minds": [*minds, *_usage(calls_paid_by(run, settings))],
            "Measures": [*_surveys(waves_in(run)), *_topics(topics, judges)],
        }


def _of_an_experiment(folder: Path) -> Sections:
    study, towns, minds = study_in(folder), list[str](), list[str]()
    runs = [cell.run for cell in study.cells] if study else [f"{RUNS}/*"]
    for path in (log for run in dict.fromkeys(runs) for log in folder.glob(f"{run}/{LOG_NAME}")):
        with RunLog.open(path.parent) as log:
            towns += _town(log)
            minds += _minds(log)
    made = f"The experiment was run with Graphville {version_of(folder)}."
    return {
        "Design": [made, *(_design(study) if study else ())],
        "The town": towns,
        "The minds": [*minds, *_usage(calls_paid_by(folder, Settings()))],
        "Measures": _measures(folder, study) if study else (),
        "Analysis": _analysis(study) if study else (),
    }


def _of_a_validation(folder: Path) -> Sections:
    record, found = read_json(folder / RECORD, Record), read_json(folder / SCORES, dict[str, Any])
    settings = stored_settings(record.settings)
    made = (
        f"With Graphville {record.version}, we made a resident of each of "
        f"{_counted(len(record.residents), 'respondent')}, from their answers to a survey. These "
        "questions were held out, and were put to the residents."
    )
    asked = (f"{record.tags[name]} asked {_asked(q)}." for name, q in record.held_out.items())
    lost = (
        f"This was not carried over from the survey: {each}" for each in record.not_carried_over
    )
    calls = list(calls_paid_by(folder, settings))
    kinds = {call.kind for call in calls}
    return {
        "Design": [made, *asked, *record.notes, *lost],
        "The minds": [
            f"They were answered by {_model(model_for(settings, Pick) or Model(mind='rules'))}.",
            f"What was scored is {found['scored']}.",
            *(sentence for kind, sentence in _SIMPLIFYING.items() if kind in kinds),
            *_usage(calls),
        ],
        "Analysis": [
            "Each resident's answers were compared with its person's, by correlation, spread and "
            f"accuracy. The 95% intervals come from {RESAMPLES:,} bootstrap samples of the people. "
            "The baselines were a resident who was told nothing, and a ridge regression."
        ],
    }


def _town(log: RunLog) -> Iterator[str]:
    town, settings, end = log.setup.scenario, log.setup.settings, log.setup.clock.at(log.ticks)
    yield (
        f"We simulated {town.name}, with {_counted(len(town.residents), 'resident')} and "
        f"{_counted(len(town.places), 'place')}, in {town.language}, from {stamp(town.start)} to "
        f"{stamp(end)}, in ticks of {settings.stride} minutes. The simulator was Graphville "
        f"{log.get('made_by')}, with its {settings.profile} profile."
    )
    if log.ticks < log.planned_ticks:
        planned = stamp(log.setup.clock.at(log.planned_ticks))
        yield f"The run stopped before its planned end, {planned}."
    attributes = dict.fromkeys(key for each in town.residents for key in each.attributes)
    if known := [key for key in attributes if key not in (*town.hold_out, *town.groups)]:
        yield f"Residents knew these attributes of their own: {_listed(known)}."
    if interviews := sum(bool(each.interview) for each in town.residents):
        yield f"{_counted(interviews, 'resident')} remembered an interview, which is in the bundle."
    if log.plugins:
        yield f"It ran with the plug-ins {_listed(log.plugins)}, whose code is not in the bundle."


def _history(past: Past) -> Iterator[str]:
    log = past.log
    done = [e for _, e in log.events("intervention") if "skipped" not in e.data]
    yield f"The seed was {past.settings.seed}. The run had {_counted(len(done), 'intervention')}."
    if forked := log.get("forked"):
        yield f"The run was forked from another at {stamp(log.setup.clock.at(forked['ticks']))}."
    yield f"The digest of its history is {log.digest() or 'empty'}."


def _minds(log: RunLog) -> Iterator[str]:
    settings, first = log.setup.settings, log.settings_at(0)
    models = models_in_use(settings)
    if _model(first) != _model(settings):
        yield f"Before the fork, residents thought with {_model(first)}."
    yield f"Residents thought with {_model(settings)}."
    named = {m.name for s in (first, settings) for m in models_in_use(s).values()}
    called = log.db.execute("SELECT DISTINCT model FROM calls ORDER BY 1")
    if others := [name for (name,) in called if name not in named]:
        yield f"Before the run was resumed with that, they thought with {_listed(others)}."
    for target in dict.fromkeys(settings.routes.values()):
        kinds = [kind for kind, to in settings.routes.items() if to == target]
        who = _model(models[target]) if target in models else "the rules mind"
        yield f"These kinds of question went to {who}: {_listed(kinds)}."
    usual = resolve({"profile": settings.profile, "mind": settings.mind}).model_dump(mode="json")
    own = settings.model_dump(mode="json", include={*Behaviour.model_fields, "staleness"})
    yield f"The embedder that searched memories was {settings.embedder}."
    if changed := {key: value for key, value in own.items() if value != usual[key]}:
        yield f"These settings differed from their defaults: {_plainly(changed)}."


def _model(model: Model) -> str:
    if model.mind == "rules":
        return "Graphville's rules mind, which is not a language model"
    host = urlsplit(model.base_url or OPENAI_URL).hostname
    where = "run locally" if model.mind == "embedded" else f"served by {host}"
    heat = "each question's own" if model.temperature is None else f"{model.temperature:g}"
    return f"{model.name} ({where}; temperature: {heat})"


def _usage(calls: Iterable[Call]) -> Iterator[str]:
    models: dict[str, Counter[str]] = {}
    for call in calls:
        tokens = {"prompt": call.prompt_tokens, "completion": call.completion_tokens}
        models.setdefault(call.model, Counter()).update({"calls": 1, call.outcome: 1, **tokens})
    for name, own in models.items():
        yield (
            f"{name} was called {_counted(own['calls'], 'time')}, measuring included, with "
            f"{own['prompt']:,} prompt and {own['completion']:,} completion tokens. "
            f"{_counted(own['fallback'], 'question')} got no usable reply from it."
        )
    if any(own["fallback"] for own in models.values()):
        yield "The rules mind answered those, unless they were measures, which are then missing."


def _surveys(waves: Iterable[Wave]) -> Iterator[str]:
    questions: dict[tuple[str, str, str], list[Wave]] = {}
    for wave in waves:
        questions.setdefault((wave.name, _asked(wave.survey), wave.mind), []).append(wave)
    for (name, asked, mind), own in questions.items():
        responses = [response for wave in own for response in wave.responses]
        missing = sum(bool(response.missing) for response in responses)
        times = sorted({stamp(wave.time) for wave in own})
        yield (
            f"The survey {name} asked {asked}, at {_listed(times)}. "
            f"It was answered by {_mind(mind)}. Of {_counted(len(responses), 'answer')}, "
            f"{missing:,} were missing and were left out."
        )


def _asked(survey: SurveyQuestion) -> str:
    form = survey.model_dump(mode="json", include=_ANSWER_FORMS, exclude_none=True)
    return f'"{survey.ask}"' + f" ({_plainly(form)})" * bool(form)


def _topics(topics: Mapping[str, Topic], judges: Mapping[str, str | None]) -> Iterator[str]:
    for name, topic in topics.items():
        how = (
            f"was judged from memories by {_mind(by)}" if (by := judges[name]) else "was not judged"
        )
        yield f'Who knew and who believed the topic {name}, "{topic.statement}", {how}.'


def _design(study: Study) -> Iterator[str]:
    plan, seeds = study.files[EXPERIMENT_FILE], sorted({cell.seed for cell in study.cells})
    yield (
        f"It had {_counted(len(study.baselines), 'condition')}, each on the same "
        f"{_counted(len(seeds), 'seed')} ({_listed(map(str, seeds))}), in "
        f"{_counted(len({cell.run for cell in study.cells}), 'distinct run')}."
    )
    if "tasks" in plan:
        yield f"A team did the tasks of {_listed(plan['tasks'])}, as: {'; '.join(study.baselines)}."
    if fork := plan.get("fork_at"):
        yield f"Conditions were forked from a common past at {fork.replace('T', ' ')}."
    for name, condition in plan.get("conditions", {}).items():
        yield f"The condition {name} changed {_plainly(condition) or 'nothing'}."
    for factor, levels in plan.get("factors", {}).items():
        each = (f"{name} ({_plainly(level) or 'no change'})" for name, level in levels.items())
        yield f"The factor {factor} had these levels: {'; '.join(each)}."
    if len(plan.get("factors", {})) + bool(plan.get("conditions")) > 1:
        yield "They were fully crossed."


def _measures(folder: Path, study: Study) -> Iterator[str]:
    files = dict.fromkeys((cell.run, cell.observed) for cell in study.cells if cell.observed)
    seen = [observed_in(folder / run, name) for run, name in files]
    yield from _surveys(wave for each in seen for wave in each.waves)
    for each in seen:
        judges = {name: own.judged_by if own else None for name, own in each.judgements.items()}
        yield from _topics(each.topics, judges)
        if asked := list(dict.fromkeys(f'"{answer["item"]}"' for answer in each.answers)):
            yield f"At the end, {_mind(each.interviewed)} answered in interviews: {_listed(asked)}."


def _analysis(study: Study) -> Iterator[str]:
    yield (
        "The unit of analysis was the run, and differences were paired by seed. A share has Korn "
        "and Graubard's 95% interval, and a difference of shares has Newcombe's. Other measures "
        "have Student's. Effect sizes are Hedges' g for pairs. Intervals were not corrected for "
        "the number of comparisons."
    )
    for baseline in dict.fromkeys(b for name, b in study.baselines.items() if name != b):
        yield f"The condition {baseline} was a baseline."
    for name, comparison in study.comparisons.items():
        weights = (f"{weight:+.3g} for {c}" for c, weight in comparison.weights.items())
        yield f"The contrast {name} weighed the conditions so: {'; '.join(weights)}."
    if subgroups := study.files[EXPERIMENT_FILE].get("subgroups"):
        yield f"Effects were also estimated in subgroups by {_listed(subgroups)}."


def _availability(redactor: Redactor, versions: Mapping[str, str]) -> Iterator[str]:
    yield "The command graphville reproduce computes the tables again from this bundle's records."
    if redactor.left_out:
        yield f"These columns reached no prompt, and are left out: {_listed(redactor.left_out)}."
    if redactor.aimed_by:
        yield "Where one of them chose residents, the files say 'withheld' in its place."
    software = (f"{name} {version}" for name, version in versions.items())
    yield f"The bundle was packed with {_listed(software)}."


def _plainly(value: Any, is_inner: bool = False) -> str:
    if isinstance(value, dict):
        text = ", ".join(f"{key}: {_plainly(item, True)}" for key, item in value.items())
        return f"({text})" if is_inner else text
    if isinstance(value, list):
        return " / ".join(_plainly(item, True) for item in value)
    is_a_sentence = isinstance(value, str) and " " in value
    return json.dumps(value, ensure_ascii=False) if is_a_sentence else str(value)


def _mind(name: str) -> str:
    return "the rules mind" if name == "rules" else name


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(items: Iterable[str]) -> str:
    every: Sequence[str] = list(items)
    more = f", and {len(every) - MOST_LISTED:,} more" * (len(every) > MOST_LISTED)
    return ", ".join(every[:MOST_LISTED]) + more

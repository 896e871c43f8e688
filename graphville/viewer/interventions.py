"""Whether each intervention is waiting, done or refused, and why."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from graphville.errors import InputError, RunStopped
from graphville.runs.storage import inbox
from graphville.runs.storage.folder import owning
from graphville.runs.storage.log import RunLog
from graphville.scenario.recurring import occurring
from graphville.scenario.schema import Intervention
from graphville.text.phrases import worded
from graphville.text.words import capitalised, unstopped
from graphville.viewer.schemas import Line, Moment, Outcome, State
from graphville.viewer.wording import intervention
from graphville.world.proposals import Event

# These are proposals, which the kernel settles later in their step.
_PROPOSED = {"move", "speak"}
_PEOPLE = "whisper forget answer speak talk give move visit control release remove".split()


def applied(log: RunLog, step: int, events: Sequence[Event]) -> Iterator[Moment]:
    """Those among a step's events."""
    for position, event in enumerate(events):
        if event.kind != "intervention":
            continue
        given = {key: value for key, value in event.data.items() if key != "id"}
        if "skipped" in given:
            listed = [*log.setup.scheduled(step), *log.interventions(step)]
            asked = _plain(listed[int(event.data["id"].rpartition(".")[2])])
            yield _moment(step, _outcome(asked, "refused", given["skipped"]))
        elif step == log.ticks and given.keys() & _PROPOSED:
            yield _moment(step, _outcome(given, "waiting"))
        else:
            yield _moment(step, _settled(given, event.data["id"], events[position + 1 :]))


def ahead(log: RunLog) -> list[Moment]:
    """Those of the steps not yet lived. A player's talk has had some of them done already."""
    now, setup = log.ticks, log.setup
    done = list(applied(log, now, [event for _, event in log.events(since=now)]))
    due = [*setup.scheduled(now), *log.interventions(now)][len(done) :]
    coming: list[tuple[int, Intervention, str | None]] = [(now, each, None) for each in due]
    # The run's status says what is wrong with a spoilt inbox.
    with suppress(RunStopped):
        coming += [(now, each, name) for name, each in inbox.waiting(log).items()]
    # What recurs is shown to the planned end, and what happens once wherever it falls.
    last = max([setup.clock.at(log.planned_ticks - 1), *(e.at for e in setup.scenario.events)])
    events = occurring(setup.scenario.events, setup.stretch(now + 1, 1)[0], last)
    later = [(setup.tick_of(e.at), e) for e in events]
    inherited = log.db.execute("SELECT DISTINCT tick FROM interventions WHERE tick > ?", [now])
    coming += [(step, each, None) for step, each in later]
    coming += [(n, each, None) for (n,) in inherited.fetchall() for each in log.interventions(n)]
    for step, each, name in sorted(coming, key=lambda entry: entry[0]):
        outcome = _outcome(_plain(each), "waiting")
        if name:
            outcome["id"] = name
        done.append(_moment(step, outcome))
    return done


def cancel(folder: Path, name: str) -> None:
    """The run must be stopped, or it might take the intervention in meanwhile."""
    with owning(folder), RunLog.open(folder) as log:
        if name not in inbox.waiting(log):
            raise InputError("That is no longer waiting: the run has taken it in.")
        (folder / inbox.INBOX_NAME / name).unlink()


def _settled(given: dict[str, Any], cause: str, later: Sequence[Event]) -> Outcome:
    name = next((given[key] for key in _PEOPLE if key in given), None)
    refusals = [e.data for e in later if e.kind == "rejection" and e.resident == name]
    if given.keys() & {"speak", "talk"}:
        lines = [event.data for event in later if event.kind == "utterance"]
        if said := next((line for line in lines if cause in line["evidence"]), None):
            return _outcome(given, "done", replies=_replies(said, lines[lines.index(said) + 1 :]))
        reasons = [refusal["reason"] for refusal in refusals]
        return _outcome(given, "refused", reasons[0] if reasons else "it was never said")
    if "give" in given and later and refusals and later[0].data is refusals[0]:
        return _outcome(given, "refused", refusals[0]["reason"])
    if given.keys() & {"move", "visit"}:
        is_replaced = any(e.kind == "intervention" and e.data.get("move") == name for e in later)
        barred = [refusal["reason"] for refusal in refusals if refusal.get("address")]
        if "move" in given and (is_replaced or barred):
            reason = "a later walk took its place" if is_replaced else barred[0]
            return _outcome(given, "refused", reason)
        if barred and not is_replaced:
            return _outcome(given, "done", f"{name} stays outside: {barred[0]}")
    return _outcome(given, "done")


def _replies(said: dict[str, Any], later: list[dict[str, Any]]) -> list[Line]:
    same_talk = (line for line in later if line["conversation"] == said["conversation"])
    answers = takewhile(lambda line: line["speaker"] != said["speaker"], same_talk)
    return [{"speaker": line["speaker"], "text": line["text"]} for line in answers]


def _plain(intervention: Intervention) -> dict[str, Any]:
    return intervention.model_dump(mode="json", exclude={"at"}, exclude_none=True)


def _outcome(
    given: dict[str, Any], state: State, reason: str | None = None, replies: Sequence[Line] = ()
) -> Outcome:
    sentence = reason and capitalised(reason if reason.endswith("?") else f"{unstopped(reason)}.")
    return {"given": given, "state": state, "reason": sentence, "replies": list(replies)}


def _moment(step: int, outcome: Outcome) -> Moment:
    given = outcome["given"]
    who = [given[key] for key in _PEOPLE if key in given]
    who += [given["add"]["name"]] if "add" in given else []
    text = intervention(given)
    is_small = given.keys() & {"move", "speak", "talk", "give", "control", "release"}
    return {
        "step": step,
        "kind": "intervention",
        "text": worded("Refused: {}", text) if outcome["state"] == "refused" else text,
        "weight": 5 if is_small else 9,
        "who": who,
        "where": given.get("set") or given.get("in"),
        "threads": [],
        "outcome": outcome,
    }

"""What a team scored, spent and learnt."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import networkx as nx

from graphville.files import written_whole
from graphville.lab.reports.report import usage
from graphville.lab.reports.tables import Row, write_csv, write_jsonl
from graphville.minds.embedders.embedder import Embedder
from graphville.runs.run import disk_faults_stop
from graphville.runs.storage.journal import LogJournal
from graphville.teams import metrics
from graphville.teams.log import TaskRecord, TeamLog, open_log
from graphville.teams.loop import rebuild_memory
from graphville.teams.memory import transactive
from graphville.teams.memory.a_mem import AMem
from graphville.teams.memory.records import Episode, Procedure
from graphville.teams.memory.team_memory import TeamMemory
from graphville.teams.nodes.state import BASELINE, JUDGE
from graphville.teams.plots import plot_learning
from graphville.teams.setup import TeamSetup
from graphville.text.words import one_line

BYTES_A_TOKEN = 4
_SHOWN = ("mind", "seed", "size", "memory", "consolidate_every", "recall", "freeze")


def team_report(log: TeamLog, setup: TeamSetup) -> dict[str, Any]:
    length, memory = len(setup.tasks), _memory(log, setup)
    records, baseline = log.records("team")[:length], log.records("baseline")[:length]
    scores, plain = ([done.outcome.score for done in arm] for arm in (records, baseline))
    if setup.options.memory == "none":
        plain = scores
    gains = metrics.cumulative_gain(scores, plain) if len(plain) == len(scores) else None
    calls = [call for call in LogJournal(log).all_calls() if call.tick < length]
    own = [c for c in calls if c.resident not in (JUDGE, "") and not c.node.startswith(BASELINE)]
    ours = memory if isinstance(memory, TeamMemory) else None
    episodes = [episode for held in ours.episodes.values() for episode in held] if ours else []
    procedures = list(ours.procedures.values()) if ours else []
    tool_calls = [step.call for done in records for step in done.steps if step.call]
    shape = setup.shape()
    return {
        "stream": setup.name,
        "tasks": len(records),
        **{key: shape[key] for key in _SHOWN},
        "judge": setup.judge,
        "unmarked": scores.count(None),
        "ts": metrics.mean(done.outcome.ts for done in records),
        "chance": _chance(setup, records),
        "cs": metrics.mean(done.outcome.cs for done in records),
        "as": metrics.mean(scores),
        "aas": metrics.aas(scores),
        "cma": gains[-1] if gains else None,
        "baseline_aas": metrics.aas(plain) if gains else None,
        "tokens": sum(call.prompt_tokens + call.completion_tokens for call in own),
        "memory_tokens": _memory_tokens(records),
        "trials": _trials(records),
        "tool_calls": len(tool_calls),
        "tool_errors": sum(call.failed for call in tool_calls),
        "model": {
            "name": setup.settings.name,
            "answered_by": list(dict.fromkeys(call.model for call in own)),
            **usage(calls),
        },
        "curves": {
            "score": scores,
            "as": metrics.running_means(scores),
            "baseline_as": metrics.running_means(plain) if gains else None,
            "cma": gains,
        },
        "episodes": len(episodes),
        "linked_notes": len(memory.notes) if isinstance(memory, AMem) else 0,
        "procedures": [
            p.model_dump() | {"reliability": p.reliability, "shown": ours and ours.is_shown(p)}
            for p in procedures
        ],
        "members": _members(episodes, procedures),
        "teams": [
            {"team": team, **vars(record), "reliability": record.reliability}
            for team, record in transactive.LineUps(episodes).records.items()
        ],
    }


def finish(folder: Path, setup: TeamSetup) -> dict[str, Any]:
    """Writes a team's files, and returns its report with their paths. A report on only the first
    of the folder's tasks leaves the files, which tell of them all, as they are."""
    with disk_faults_stop(), open_log(folder) as log:
        report = team_report(log, setup)
        if len(log.records("team")) > len(setup.tasks):
            return report | {"files": []}
        files = write_records(log, setup)
        return report | {"files": [plot_learning(report, folder / "learning.png"), *files]}


def write_records(log: TeamLog, setup: TeamSetup) -> list[Path]:
    """Scores for a spreadsheet, all that members read and wrote, and the evidence DAG."""
    records = log.records("team")
    paths = [log.folder / name for name in ("scores.csv", "tasks.jsonl", "evidence.graphml")]
    rows = [
        {"number": number, "id": done.task, "task": done.gist, "members": len(done.turns)}
        | {"ts": done.outcome.ts, "cs": done.outcome.cs, "score": done.outcome.score}
        for number, done in enumerate(records, 1)
    ]
    write_csv(paths[0], rows, list(rows[0]))
    write_jsonl(paths[1], (done.model_dump(mode="json") for done in records), ())
    with written_whole(paths[2]) as draft:
        nx.write_graphml(_evidence(_memory(log, setup)), draft)
    return paths


def _memory(log: TeamLog, setup: TeamSetup) -> TeamMemory | AMem | None:
    """The log has every vector, so no embedder is loaded."""
    embed = Embedder(setup.settings, LogJournal(log))
    return rebuild_memory(log.all_records(), setup.options.memory, embed)


def _evidence(memory: TeamMemory | AMem | None) -> "nx.DiGraph[str]":
    """Each procedure with its episodes, or each of A-Mem's notes with its links."""
    if isinstance(memory, TeamMemory):
        graph = memory.evidence.graph
        for row, _, _ in memory.rows:
            graph.add_node(row.id, kind=row.kind, text=one_line(row.text))
        return graph
    graph = nx.DiGraph()
    for note in memory.notes if memory else ():
        graph.add_node(note.id, kind="note", text=one_line(note.text))
        graph.add_edges_from((note.id, link) for link in note.links)
    return graph


def _chance(setup: TeamSetup, records: Sequence[TaskRecord]) -> float | None:
    """The task score that guessing earns. Where a record does not say, every guess counted."""
    if any(task.chance is None for task in setup.tasks):
        return None
    return metrics.mean(
        done.chance or 100 * task.brief.picks / len(task.brief.choices)
        for task, done in zip(setup.tasks, records, strict=False)
    )


def _trials(records: Sequence[TaskRecord]) -> Row:
    trials = [done.trial for done in records if done.trial]
    gains = [t.aided - t.unaided for t in trials if t.aided is not None and t.unaided is not None]
    return {
        "compared": len(gains),
        "better": sum(gain > 0 for gain in gains),
        "worse": sum(gain < 0 for gain in gains),
        "followed": sum(trial.followed for trial in trials),
    }


def _members(episodes: Sequence[Episode], procedures: Sequence[Procedure]) -> list[Row]:
    by_member = defaultdict(list)
    for episode in episodes:
        by_member[episode.agent].append(episode)
    return [
        {"member": member, **vars(record := transactive.record_of(own))}
        | {
            "reliability": record.reliability,
            "specialities": transactive.specialities(own, procedures),
        }
        for member, own in sorted(by_member.items(), key=lambda pair: (len(pair[0]), pair[0]))
    ]


def _memory_tokens(records: Sequence[TaskRecord]) -> float:
    """The mean for a prompt, estimated from bytes so that it compares across minds."""
    prompts = [turn.notes for done in records for turn in done.turns_with_notes]
    prompts += [step.notes for done in records for step in done.steps]
    sizes = [sum(len(f"- {note}\n".encode()) for note in notes) for notes in prompts]
    return fmean(sizes or [0]) / BYTES_A_TOKEN

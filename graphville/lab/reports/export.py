"""Exports a run's history in formats that other tools read."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, fields
from datetime import datetime
from importlib.util import find_spec
from itertools import chain, combinations
from pathlib import Path
from typing import Any, Literal

import networkx as nx

from graphville.errors import InputError
from graphville.files import write_whole, written_together
from graphville.lab.past import Past
from graphville.lab.questioning.why import Tracer
from graphville.lab.reports import holdings, measures, population, surveys, tables
from graphville.lab.reports.movement import movement
from graphville.lab.reports.narration import Narrator
from graphville.lab.reports.network import feeds, links
from graphville.lab.reports.tables import Row
from graphville.lab.reports.votes import VOTE_COLUMNS, votes
from graphville.memory.records import Memory
from graphville.minds.journal import Call
from graphville.questions.header import Intention
from graphville.runs.storage.account import measuring_calls
from graphville.runs.storage.journal import LogJournal
from graphville.runs.storage.log import EVERY_TICK
from graphville.world.clock import stamp

Format = Literal["jsonl", "csv", "parquet", "markdown", "graphml", "movement"]
MESSAGE_COLUMNS = ["time", "id", "speaker", "listener", "text", "evidence", "channel"]
_WRITERS = {"jsonl": tables.write_jsonl, "csv": tables.write_csv, "parquet": tables.write_parquet}


def export(past: Past, form: Format, out: Path) -> list[Path]:
    """`out` is a file for Markdown and movement, or else a folder. Nothing is overwritten,
    and an export that fails leaves no file behind."""
    if form == "parquet" and not find_spec("pyarrow"):
        raise InputError('Parquet needs pyarrow: pip install ".[parquet]" in your checkout.')
    if form == "markdown":
        path = out / "timeline.md" if out.is_dir() else out
        _prepare_paths([path])
        write_whole(path, "\n".join(_timeline(past)) + "\n")
        return [path]
    if form == "movement":
        path = out if out.suffix == ".json" else out / "movement.json"
        _prepare_paths([path])
        write_whole(path, json.dumps(movement(past), ensure_ascii=False))
        return [path]
    parts: dict[str, Any] = _graphs(past) if form == "graphml" else history_tables(past)
    paths = [out / f"{name}.{form}" for name in parts]
    _prepare_paths(paths)
    with written_together(paths) as drafts:
        for draft, part in zip(drafts, parts.values(), strict=True):
            if form == "graphml":
                nx.write_graphml(_fit_for_xml(part), draft)
            else:
                _WRITERS[form](draft, *part)
    return paths


def _prepare_paths(paths: list[Path]) -> None:
    for path in paths:
        if path.exists():
            raise InputError(f"{path} is already there. Remove it, or choose another --out.")
    paths[0].parent.mkdir(parents=True, exist_ok=True)


def history_tables(past: Past) -> dict[str, tuple[Iterator[Row], list[str]]]:
    log, at, mind = past.log, past.log.setup.clock.at, past.minds
    # The present has the calls and talk of a tick that is not finished.
    before = EVERY_TICK if past.ticks >= log.ticks else past.ticks
    accessed = log.last_accesses(before=before)
    places = {
        event.data["id"]: event.data["where"]
        for _, event in log.events("conversation", before=before)
    }
    events = (
        {"tick": tick, "time": stamp(at(tick)), **event.model_dump()}
        for tick, event in log.events(before=before)
    )
    memories = (
        m.model_dump(mode="json")
        | {"created": stamp(m.created), "last_access": stamp(accessed.get(m.id, m.created))}
        for m in past.memories.values()
    )
    turns = (
        {"time": stamp(at(tick)), "where": places[event.data["conversation"]], **event.data}
        for tick, event in log.events("utterance", before=before)
    )
    intentions = (
        {"time": stamp(at(tick)), "resident": event.resident, **event.data}
        | {key: _stamped(event.data[key]) for key in ("start", "end")}
        for tick, event in log.events("intention", before=before)
    )
    measuring = measuring_calls(log.folder) if before == EVERY_TICK else ()
    made = chain(LogJournal(log).all_calls(), measuring)
    calls = (asdict(call) for call in made if call.tick < before)
    spoken = ["conversation", "id", "time", "where", "speaker", "listener", "text", "evidence"]
    messages = [
        {"time": stamp(at(tick))}
        | {key: event.data.get(key, "message") for key in MESSAGE_COLUMNS[1:]}
        | {"listener": event.data["listener"] or None}
        for tick, event in log.events("message", before=before)
        if event.data["listener"] or event.data.get("channel") not in log.setup.scenario.feeds
    ]
    found: dict[str, tuple[Iterator[Row], list[str]]] = {
        "events": (events, ["tick", "time", "kind", "resident", "data"]),
        "memories": (memories, [*Memory.model_fields, "last_access"]),
        "conversations": (turns, [*spoken, "audience", "to_all", "private"]),
        "intentions": (
            intentions,
            ["time", "resident", "change", *Intention.model_fields, "outcome"],
        ),
        "residents": population.table(past),
        "answers": (surveys.answers(past), surveys.COLUMNS),
        "calls": (calls, [field.name for field in fields(Call)]),
        **holdings.tables(past),
        **feeds.tables(past),
    }
    if any(meeting.vote for meeting in log.setup.scenario.meetings.values()):
        found["votes"] = votes(past), VOTE_COLUMNS
    if log.setup.settings.talk.messages or messages:
        found["messages"] = iter(messages), MESSAGE_COLUMNS
    return {
        name: ((row | {"mind": row.get("mind", mind)} for row in rows), [*columns, "mind"])
        for name, (rows, columns) in found.items()
    }


def _stamped(moment: str | None) -> str | None:
    return moment and stamp(datetime.fromisoformat(moment))


def _graphs(past: Past) -> dict[str, Any]:
    evidence: nx.DiGraph[str] = nx.DiGraph(mind=past.minds)
    for link in Tracer(past).everything():
        evidence.add_node(
            link.id, label=link.text, kind=link.kind, resident=link.resident or "", time=link.time
        )
        evidence.add_edges_from((link.id, cited) for cited in link.evidence)
    start, social = measures.networks(past)
    together = {
        (e.data["id"], frozenset(pair))
        for _, e in past.log.events("conversation")
        for pair in combinations(e.data.get("members") or (e.resident, e.data["partner"]), 2)
    }
    talks = Counter(pair for _, pair in together)
    for a, b, data in social.edges(data=True):
        data.update(conversations=talks[frozenset((a, b))], from_the_start=start.has_edge(a, b))
    for name in social:
        social.nodes[name].update(past.roster.described[name].attributes)
    for row in surveys.answers(past):
        if row["resident"] in social and row["answer"] is not None:
            social.nodes[row["resident"]][f"{row['survey']} {row['time']}"] = row["answer"]
    social.graph["mind"] = past.minds
    world: nx.DiGraph[str] = nx.DiGraph()
    town = past.log.setup.scenario.name
    world.add_edges_from((a or f"{town} (town)", b) for a, b in past.tree.graph.edges)
    graphs = {"evidence": evidence, "social": social, "world": world}
    if followed := list(links.follows(past)):
        graphs["follows"] = _follows(followed, social)
    return graphs


def _follows(rows: Iterable[Row], social: "nx.Graph[str]") -> "nx.MultiDiGraph[str]":
    """As they now stand, with an edge for each feed."""
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph(**social.graph)
    graph.add_nodes_from(social.nodes(data=True))
    last = {(r["follower"], r["followed"], r["feed"]): r for r in rows if r["change"] != "mute"}
    for (follower, followed, feed), row in last.items():
        if row["change"] != "unfollow":
            graph.add_edge(follower, followed, feed=feed, since=row["time"])
    return graph


def _fit_for_xml(graph: Any) -> Any:
    fitted = nx.relabel_nodes(graph, tables.fit_for_xml)
    for data in (fitted.graph, *(data for _, data in fitted.nodes(data=True))):
        fit = {
            tables.fit_for_xml(k): tables.fit_for_xml(v) if isinstance(v, str) else v
            for k, v in data.items()
        }
        data.clear()
        data.update(fit)
    return fitted


def _timeline(past: Past) -> Iterator[str]:
    log, narrator, day = (
        past.log,
        Narrator(len(past.residents), past.log.setup.scenario.language),
        None,
    )
    yield f"# {escaped(log.setup.scenario.name)}\n"
    calls = list(LogJournal(log).all_calls())
    models = ", ".join(dict.fromkeys(call.model for call in calls)) or "rules"
    yield f"Mind: {escaped(f'{past.minds} ({models})')}. Seed: {past.settings.seed}."
    if fallbacks := sum(call.outcome == "fallback" for call in calls):
        yield f"Questions that got no usable reply: {fallbacks:,}."
    for tick, event in log.events():
        now, passage = log.setup.clock.at(tick), narrator.tell(event)
        if passage and now.date() != day:
            day = now.date()
            yield f"\n## {now:%A, %B} {now.day}, {now.year}\n"
        if passage:
            bullet = "  -" if passage.is_speech else f"- **{now:%H:%M}**"
            yield f"{bullet} {escaped(passage.headline)}"
            yield from (f"  - {escaped(detail)}" for detail in passage.details)
    yield from _markdown_table("Residents", *population.table(past))
    yield from _markdown_table(
        "Survey answers", surveys.answers(past), [*surveys.COLUMNS[:6], "mind"]
    )


def _markdown_table(heading: str, rows: Iterator[Row], columns: list[str]) -> Iterator[str]:
    def line(cells: Iterable[Any]) -> str:
        return f"| {' | '.join('' if c is None else escaped(str(c)) for c in cells)} |"

    if body := [line(map(row.get, columns)) for row in rows]:
        yield from (f"\n## {heading}\n", line(columns), line(["---"] * len(columns)), *body)


def escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]#|~$]", r"\\\g<0>", text).replace("&", "&amp;").replace("<", "&lt;")

"""Reads edge lists and GraphML, as spreadsheets, NetworkX, Gephi and igraph save them."""

import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import networkx as nx
from defusedxml import DefusedXmlException, ElementTree

from graphville.errors import InputError
from graphville.scenario.networks.network import MOST_EDGES, Edge
from graphville.scenario.tables.delimited import read_delimited
from graphville.scenario.tables.programs import DATA_SETS, WORKBOOKS, read_saved
from graphville.scenario.tables.sheet import MOST_ROWS, MOST_TITLE_ROWS, Record, column_name
from graphville.scenario.text_file import read_typed
from graphville.text.words import one_line

# The names of the two columns. Of a follow, the follower is first.
_ENDS = (
    ("source", "target"),
    ("from", "to"),
    ("follower", "followed"),
    ("follower", "followee"),
    ("follower", "following"),
    ("follower", "follows"),
    ("ego", "alter"),
    ("resident", "other"),
)
_KINDS = ("kind", "relation", "relationship", "tie", "type")
_KNOWN = [name for pair in _ENDS for name in pair]
_COLUMN = re.compile(
    r"(?i)(?:source|src|target|dst|from|to|follow[a-z]*|friends?|knows|name|node|vertex|person|user"
    r"|account|resident|respondent|sender|receiver|actor|ego|alter|whom?|id|[abijuvx])(?![a-z])"
)
_FOLLOWER = re.compile(r"(?i)follower|followed.by")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?")
_ZERO = re.compile(r"0+(?:[.,]0*)?")
IsName = Callable[[str], bool]


@dataclass
class EdgeFile:
    """Each edge has its line, or None in GraphML. `directed` is None if the file does not say."""

    edges: list[tuple[int | None, Edge]] = field(default_factory=list)
    directed: bool | None = None
    notes: list[str] = field(default_factory=list)


def read_edges(path: Path, is_name: IsName) -> EdgeFile:
    if path.suffix.lower() in (*WORKBOOKS, *DATA_SETS):
        sheet = read_saved(path, _KNOWN)
        found = _from_rows(path, sheet.records, is_name)
        found.notes += sheet.notes
    elif (text := read_typed(path).lstrip()).startswith("<"):
        found = _from_graphml(path, text, is_name)
    else:
        rows = [r for r in read_delimited(path, _KNOWN).records if not _is_comment(r)]
        is_spaced = all(len(cells) == 1 or "{" in cells[0] for _, cells in rows)
        found = _from_rows(path, _spaced(path, is_name) if is_spaced else rows, is_name)
    if not found.edges:
        raise InputError(f"{path} has no edges. Each line should have two names, like Ann,Bob.")
    if len(found.edges) > MOST_EDGES:
        raise InputError(f"{path} has over the limit of {MOST_EDGES:,} edges.")
    return found


def _is_comment(row: Record) -> bool:
    """A header may be one too, as in `# source,target`."""
    return row.cells[0].startswith(("#", "%")) and not _named_ends(row)


def _spaced(path: Path, is_name: IsName) -> list[Record]:
    """NetworkX sets names apart with spaces, even those that have spaces in them."""
    rows = []
    for number, line in enumerate(read_typed(path).split("\n"), 1):
        line, _, data = line.partition("{")
        words = line.split()
        with suppress(ValueError):
            words = shlex.split(line) if '"' in line else words
        if not words or _is_comment(Record(number, words)):
            continue
        weight = [words.pop()] if len(words) > 2 and _is_a_weight(words, is_name) else []
        splits = _splits(words, is_name)
        if len(splits) > 1:
            raise InputError(f"{path}, line {number}: put a comma between the two names.")
        kind = re.findall(rf"'(?:{'|'.join(_KINDS)})': '([^']*)'", data)[:1]
        rows.append(Record(number, [*(splits[0] if splits else _halves(words)), *kind, *weight]))
    return rows


def _splits(words: list[str], is_name: IsName) -> list[list[str]]:
    pairs = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, min(len(words), 20)))
    return [pair for pair in pairs if all(map(is_name, pair))]


def _is_a_weight(words: list[str], is_name: IsName) -> bool:
    return bool(_NUMBER.fullmatch(words[-1])) and not _splits(words, is_name)


def _halves(words: list[str]) -> list[str]:
    """For a line that names somebody unknown, so that the error can say whom."""
    at = max(1, len(words) // 2)
    return words if len(words) == 3 else [" ".join(words[:at]), " ".join(words[at:])]


def _named_ends(row: Record) -> tuple[int, int] | None:
    names = [column_name(cell.lstrip("#%")) for cell in row.cells]
    found = ((names.index(a), names.index(b)) for a, b in _ENDS if a in names and b in names)
    return next(found, None)


def _is_a_header(cells: list[str], is_name: IsName) -> bool:
    """Two names that fit nobody are no header, or their edge would be lost unnoticed."""
    has_an_index = len(cells) > 2 and not column_name(cells[0])
    return not any(map(is_name, cells)) and (has_an_index or all(map(_COLUMN.match, cells[:2])))


def _first_ends(header: list[str]) -> tuple[int, int]:
    """R and pandas put the rows' numbers first, under no name."""
    first = int(len(header) > 2 and not column_name(header[0]))
    is_reversed = _FOLLOWER.match(header[first + 1]) if header[first + 1 :] else None
    return (first + 1, first) if is_reversed else (first, first + 1)


def _from_rows(path: Path, rows: list[Record], is_name: IsName) -> EdgeFile:
    """Without the usual names for its columns, a table's first two are the ends."""
    if len(rows) >= 2 * MOST_ROWS:
        raise InputError(f"{path} has over the limit of {2 * MOST_ROWS - 1:,} rows.")
    found, top = EdgeFile(), rows[:MOST_TITLE_ROWS]
    header = next(filter(_named_ends, top), None)
    if not header and top and _is_a_header(top[0].cells, is_name):
        header = top[0]
    source, target = (_named_ends(header) or _first_ends(header.cells)) if header else (0, 1)
    columns = [column_name(cell) for cell in header.cells] if header else []
    weightless = 0
    for line, cells in rows[rows.index(header) + 1 :] if header else rows:
        if header and cells == header.cells:
            continue
        row, more = dict(zip(columns, cells, strict=False)), cells[2:]
        ends = [cells[at] if at < len(cells) else "" for at in (source, target)]
        if not header:
            if any(is_name(cell) and not _NUMBER.fullmatch(cell) for cell in more):
                raise InputError(
                    f"{path}, line {line}: this has more than two names, as a matrix or an "
                    "adjacency list has. Give each edge a line of its own, like Ann,Bob."
                )
            row = {"weight" if _NUMBER.fullmatch(c) else "kind": c for c in reversed(more) if c}
        if _ZERO.fullmatch(row.get("weight", "")):
            weightless += 1
        elif any(ends):
            found.edges += ((line, edge) for edge in _edges_of(ends, row))
        # Gephi's column.
        if row.get("type", "").lower() in ("directed", "undirected"):
            found.directed = True
    found.notes += [f"Edges with a weight of 0 are left out: {weightless:,}."] * bool(weightless)
    return found


def _edges_of(ends: list[str], data: dict[str, Any]) -> Iterator[Edge]:
    words = [one_line(str(data[key])) for key in _KINDS if data.get(key)]
    kind = next((word for word in words if word.lower() not in ("directed", "undirected")), "")
    yield Edge(ends[0], ends[1], kind)
    if "undirected" in map(str.lower, words):
        yield Edge(ends[1], ends[0], kind)


def _from_graphml(path: Path, text: str, is_name: IsName) -> EdgeFile:
    """A node goes by its `name` or its `label` if that is somebody's, and else by its id."""
    text = re.sub(r"^<\?xml[^>]*>", "", text)
    try:
        # NetworkX's own parser would expand entities without limit.
        ElementTree.fromstring(text)
        graph = nx.parse_graphml(text, force_multigraph=True)
    except (SyntaxError, DefusedXmlException, nx.NetworkXError, ValueError, KeyError) as error:
        raise InputError(f"{path} cannot be read as GraphML: {error}.") from None
    names = {}
    for node, data in graph.nodes(data=True):
        called = [str(v) for key, v in data.items() if str(key).lower() in ("name", "label")]
        names[node] = next(filter(is_name, [*called, node]), [*called, node][0])
    found = EdgeFile(directed=graph.is_directed())
    for a, b, data in graph.edges(data=True):
        own = {str(key).lower(): value for key, value in data.items()}
        if not _ZERO.fullmatch(str(own.get("weight"))):
            found.edges += ((None, edge) for edge in _edges_of([names[a], names[b]], own))
    return found

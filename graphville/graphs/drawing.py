"""Draws a compiled graph as Mermaid or SVG, with no network."""

from collections.abc import Mapping
from dataclasses import dataclass
from xml.sax.saxutils import escape

from langgraph.graph import END, START

from graphville.graphs.wiring import Wiring

Counts = Mapping[tuple[str, str], int]
ROW, NODE_WIDTH, NODE_HEIGHT, MIDDLE, TOP, LANE = 92, 128, 40, 350, 76, 76
INK, FAINT, ACCENT = "#27303f", "#b4bac5", "#2f6fde"


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    label: str
    conditional: bool
    unused: bool


def _edges(graph: Wiring, counts: Counts | None) -> list[Edge]:
    edges = []
    for edge in graph.edges:
        taken = None if counts is None else counts.get((edge.source, edge.target), 0)
        label = " ".join(filter(None, [edge.label, "" if taken is None else f"\u00d7{taken:,}"]))
        edges.append(Edge(edge.source, edge.target, label, edge.conditional, taken == 0))
    return edges


def mermaid(graph: Wiring, title: str, counts: Counts | None = None) -> str:
    lines = [
        "graph TD",
        f"    %% {title.replace('%', '')}",
        f"    {START}([START])",
        f"    {END}([END])",
    ]
    for edge in _edges(graph, counts):
        label = f'|"{edge.label}"|' if edge.label else ""
        lines.append(
            f"    {edge.source} {'-.->' if edge.conditional else '-->'}{label} {edge.target}"
        )
    return "\n".join(lines)


def svg(graph: Wiring, title: str, counts: Counts | None = None) -> str:
    """Nodes stand in a column. Edges that skip ahead run on the right, those back on the left."""
    rows = {name: TOP + ROW * index for index, name in enumerate(graph.nodes)}
    edges = _edges(graph, counts)
    parts = [_text(MIDDLE, 30, title, 17, INK, "middle")]
    parts += [_straight(e, rows) for e in edges if rows[e.target] - rows[e.source] == ROW]
    for side in (1, -1):
        detours = [e for e in edges if (rows[e.target] - rows[e.source] - ROW) * side > 0]
        parts += _detours(detours, rows, side)
    parts += [_node(name, y) for name, y in rows.items()]
    lanes = sum(rows[edge.target] - rows[edge.source] > ROW for edge in edges)
    back = sum(rows[edge.target] < rows[edge.source] for edge in edges)
    left = min(0, MIDDLE - NODE_WIDTH // 2 - LANE * (back + 2))
    width, height = MIDDLE + NODE_WIDTH // 2 + LANE * (lanes + 1) - left, rows[END] + 50
    arrows = "".join(
        f'<marker id="{colour[1:]}" viewBox="0 0 10 10" refX="9" refY="5" markerWidth="7" '
        f'markerHeight="7" orient="auto"><path d="M0 0L10 5L0 10z" fill="{colour}"/></marker>'
        for colour in (INK, FAINT)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="{left} 0 {width} {height}" font-family="sans-serif">\n<defs>{arrows}</defs>\n'
        f'<rect x="{left}" width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>"
    )


def _straight(edge: Edge, rows: dict[str, int]) -> str:
    top, bottom = rows[edge.source] + NODE_HEIGHT // 2, rows[edge.target] - NODE_HEIGHT // 2
    label = _text(MIDDLE - 8, (top + bottom) // 2 + 4, edge.label, 12, _colour(edge), "end")
    return _line(edge, f"M{MIDDLE} {top}V{bottom}") + label


def _detours(edges: list[Edge], rows: dict[str, int], side: int) -> list[str]:
    """Each edge gets a lane of its own, the shortest innermost, and its own height at a node."""
    edges = sorted(edges, key=lambda edge: abs(rows[edge.target] - rows[edge.source]))
    wall, lines, labels = MIDDLE + side * NODE_WIDTH // 2, [], []

    def height(edge: Edge, node: str) -> int:
        def order(other: Edge) -> tuple[bool, int]:
            far_end = rows[other.target if other.source == node else other.source]
            goes_down = far_end > rows[node]
            return goes_down, -edges.index(other) if goes_down else edges.index(other)

        meeting = sorted((e for e in edges if node in (e.source, e.target)), key=order)
        return rows[node] + round((meeting.index(edge) - (len(meeting) - 1) / 2) * 11)

    for lane, edge in enumerate(edges):
        x = wall + side * (LANE + LANE * lane + (60 if side < 0 else 0))
        start, end = height(edge, edge.source), height(edge, edge.target)
        lines.append(_line(edge, f"M{wall} {start}H{x}V{end}H{wall}"))
        y = start + (40 + 18 * (lane % 2)) * (1 if end > start else -1)
        labels.append(_text(x, y, edge.label, 12, _colour(edge), "middle"))
    return lines + labels


def _node(name: str, y: int) -> str:
    is_end = name in (START, END)
    fill, ink = ("#eef0f4", INK) if is_end else (ACCENT, "#fff")
    return (
        f'<rect x="{MIDDLE - NODE_WIDTH // 2}" y="{y - NODE_HEIGHT // 2}" width="{NODE_WIDTH}" '
        f'height="{NODE_HEIGHT}" rx="{14 if is_end else 8}" fill="{fill}"/>'
        f'<text x="{MIDDLE}" y="{y + 5}" font-size="15" fill="{ink}" text-anchor="middle">'
        f"{escape(name.strip('_').upper() if is_end else name)}</text>"
    )


def _line(edge: Edge, path: str) -> str:
    colour, dashes = _colour(edge), ' stroke-dasharray="5 4"' if edge.conditional else ""
    return (
        f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="1.4"{dashes} '
        f'marker-end="url(#{colour[1:]})"/>'
    )


def _text(x: int, y: int, text: str, size: int, colour: str, anchor: str) -> str:
    """On a white patch, so that it can be read where it lies across a line."""
    width = round(0.56 * size * len(text))
    left = x - (width if anchor == "end" else width // 2)
    return (
        f'<rect x="{left}" y="{y - size}" width="{width}" height="{size + 4}" fill="#fff"/>'
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" text-anchor="{anchor}">'
        f"{escape(text)}</text>"
    )


def _colour(edge: Edge) -> str:
    return FAINT if edge.unused else INK

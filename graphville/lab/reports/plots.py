"""Pictures of a run: how news spread, who knows whom, and why someone believes something."""

import re
import textwrap
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import networkx as nx
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from graphville.errors import InputError
from graphville.files import written_whole
from graphville.lab.past import Past
from graphville.lab.questioning.why import Link
from graphville.lab.reports import measures
from graphville.lab.reports.tables import fit_for_xml

BLUE, ORANGE, GREY = "#2f6fde", "#e0862c", "#8a93a3"
MOST_NAMED, MOST_DRAWN, MOST_LINKS = 60, 400, 80
_STYLE: Any = {
    # Or a dollar sign in a name would start a formula.
    "text.parse_math": False,
    "svg.fonttype": "none",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "legend.frameon": False,
}
# Matplotlib's own font has no Chinese, and takes what it lacks from those listed after it.
_CJK_FONTS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans SC", "WenQuanYi Zen Hei",
    "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS", "Microsoft YaHei", "SimHei",
)  # fmt: skip
_COLOURS = {
    "utterance": "#fdeedd",
    "reflection": "#efe6fb",
    "plan": "#e3f3ea",
    "intervention": "#fde3e3",
}


@contextmanager
def drawing(path: Path, width: float, height: float) -> Iterator[Figure]:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"A picture's name should end in .png, .svg or .pdf, unlike {path}.")
    installed = {font.name for font in fontManager.ttflist}
    fonts = ["DejaVu Sans", *(font for font in _CJK_FONTS if font in installed), "sans-serif"]
    with matplotlib.rc_context(_STYLE | {"font.family": fonts}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure((width, height), layout="constrained")
        yield figure
        path.parent.mkdir(parents=True, exist_ok=True)
        for text in figure.findobj(Text):
            text.set_text(fit_for_xml(text.get_text()))
        with written_whole(path) as draft:
            figure.savefig(draft, dpi=130, bbox_inches="tight", pad_inches=0.2)


def file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text).strip("-")


def file_names(texts: Iterable[str]) -> dict[str, str]:
    """No two alike, even where the file system ignores letter case."""
    names, seen = {}, Counter[str]()
    for text in texts:
        name = file_name(text)
        seen[name.casefold()] += 1
        names[text] = name if (count := seen[name.casefold()]) == 1 else f"{name}.{count}"
    return names


def time_axis(axes: Any) -> None:
    locator = AutoDateLocator()  # type: ignore[no-untyped-call]
    axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]


def plot_run(past: Past, knowledge: measures.Knowledge, folder: Path) -> list[Path]:
    trees = {name: measures.diffusion_of(learnt) for name, learnt in knowledge.learnt.items()}
    caption = f"{past.log.setup.scenario.name}, {past.minds} mind"
    paths = [_network(past, caption, folder / "network.png")]
    caption += f", judged by {knowledge.judged_by}"
    if trees:
        paths.append(_curves(past, trees, caption, folder / "diffusion.png"))
    stems = file_names(trees)
    for name, tree in trees.items():
        if tree:
            title = f"Who told whom: {name} ({caption})"
            paths.append(_tree(past, tree, title, folder / f"tree-{stems[name]}.png"))
    return paths


def _curves(past: Past, trees: dict[str, Any], caption: str, path: Path) -> Path:
    with drawing(path, 8, 4.2) as figure:
        axes: Any = figure.subplots()
        for name, tree in trees.items():
            learnt = [
                data["time"] for _, data in tree.nodes(data=True) if data["source"] != "outside"
            ]
            moments = [past.log.setup.clock.start, *learnt, past.now]
            axes.step(
                moments, [*range(len(learnt) + 1), len(learnt)], where="post", label=name, lw=2
            )
        axes.set(
            title=f"Spread of news ({caption})",
            ylabel="residents who know",
            ylim=(0, len(past.residents) * 1.04),
        )
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        time_axis(axes)
        axes.legend()
    return path


def _tree(past: Past, tree: Any, title: str, path: Path) -> Path:
    """Each knower has a row, under whoever told them, and stands at the time they learnt."""
    roots = [name for name in tree if not tree.in_degree(name)]
    order = [name for root in roots for name in nx.dfs_preorder_nodes(tree, root)][:MOST_DRAWN]
    rows, time = {name: -row for row, name in enumerate(order)}, dict(tree.nodes(data="time"))
    with drawing(path, 9, 1.4 + 0.26 * len(order)) as figure:
        axes: Any = figure.subplots()
        for teller, name, told in tree.edges(data="told"):
            if name in rows:
                x, y = (
                    [time[teller], time[teller], time[name]],
                    [rows[teller], rows[name], rows[name]],
                )
                axes.plot(x, y, color=GREY, lw=1, ls="-" if told else ":")
        for name in order:
            axes.plot(time[name], rows[name], "o", color=ORANGE if name in roots else BLUE)
            axes.annotate(
                name, (time[name], rows[name]), (7, -3), textcoords="offset points", size=9
            )
        axes.set(
            title=title,
            yticks=[],
            ylim=(-len(order), 1),
            xlabel="a solid line: was told; a dotted one: saw them at it",
        )
        axes.spines.left.set_visible(False)
        time_axis(axes)
    return path


def _network(past: Past, caption: str, path: Path) -> Path:
    start, end = measures.networks(past)
    names = list(nx.compose(start, end))[:MOST_DRAWN]
    # Round a circle, with those who began as a group side by side.
    groups = nx.community.louvain_communities(
        nx.compose(start.subgraph(names), nx.empty_graph(names)), seed=0
    )
    ring: nx.Graph[str] = nx.empty_graph([name for group in groups for name in sorted(group)])
    spots: Any = nx.circular_layout(ring)
    with drawing(path, 12, 6.3) as figure:
        figure.suptitle(f"Who knows of each other ({caption})")
        for axes, graph, when in zip(
            figure.subplots(1, 2), (start, end), ("At first", "Now"), strict=True
        ):
            shown = graph.subgraph(names)
            colours = [BLUE if start.has_edge(*edge) else ORANGE for edge in shown.edges]
            nx.draw_networkx_edges(shown, spots, ax=axes, edge_color=colours, alpha=0.45)
            nx.draw_networkx_nodes(shown, spots, ax=axes, node_size=45, node_color="#27303f")
            for name in shown if len(names) <= MOST_NAMED else ():
                axes.text(
                    *(spots[name] * 1.16),
                    past.roster.people.short(name),
                    size=9,
                    ha="center",
                    va="center",
                )
            axes.set(
                title=f"{when}: density {nx.density(graph):.2f}",
                xlim=(-1.3, 1.3),
                ylim=(-1.3, 1.3),
                aspect=1,
            )
            axes.axis("off")
    return path


def plot_why(links: list[Link], title: str, path: Path) -> None:
    """Each box rests on those that hang beneath it."""
    links = links[:MOST_LINKS]
    texts = [textwrap.fill("(as above)" if link.repeat else link.text, 84) for link in links]
    tops = [0.0]
    for text in texts:
        tops.append(tops[-1] + 0.62 + 0.17 * text.count("\n"))
    width = 7.5 + 0.3 * max(link.depth for link in links)
    with drawing(path, width, tops[-1] + 0.5) as figure:
        figure.set_layout_engine("none")
        axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.1, width), ylim=(tops[-1], -0.5))
        axes.axis("off")
        axes.text(0, -0.25, title, size=12, weight="bold")
        parents: dict[int, float] = {}
        for link, text, top in zip(links, texts, tops, strict=False):
            left, parents[link.depth] = 0.3 * link.depth, top
            if link.depth:
                axes.plot(
                    [left - 0.2, left - 0.2, left],
                    [parents[link.depth - 1] + 0.3, top + 0.2, top + 0.2],
                    color=GREY,
                    lw=1,
                )
            box = {
                "boxstyle": "round,pad=0.45",
                "fc": _COLOURS.get(link.kind, "#e6eefc"),
                "ec": "none",
            }
            axes.text(
                left + 0.05,
                top + 0.05,
                f"{link.label}, {link.time}\n{text}",
                size=9.5,
                va="top",
                bbox=box,
            )

"""Cascades, routes and divisions, each as one number for a run."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from graphville.lab.experiments.cells import Figures
from graphville.lab.intervals import Figure, count_among, share
from graphville.lab.reports.measures import Knowledge
from graphville.lab.reports.network.summary import network_figures
from graphville.lab.surveys.waves import Wave

Named = Iterator[tuple[str, Figure]]


def of_the_network(knowledge: Knowledge, waves: list[Wave]) -> Figures:
    found = network_figures(knowledge.past, knowledge, waves)
    if not found:
        return {}
    size, figures = len(knowledge.past.residents), Figures()
    for feed, counts in found["feeds"].items():
        for key in ("posts", "reposts", "largest_cascade"):
            figures[f"{feed}: {key.replace('_', ' ')}"] = Figure(counts[key])
    uses = Counter(post["called"] for post in found["cascades"])
    for post in (post for post in found["cascades"] if post["called"]):
        label = post["called"] + f" at {post['time']}" * (uses[post["called"]] > 1)
        figures |= {f"{label}: {key}": figure for key, figure in _of_a_post(post, size)}
    for topic, heard in found["heard"].items():
        for route in ("feed", "mouth"):
            figures[f"{topic}: heard by {route}"] = count_among(len(heard[f"by_{route}"]), size)
    for name, rows in found["opinions"].items():
        for row in rows:
            label = f"{name} at {row['time']}" if len(rows) > 1 else name
            figures |= {f"{label}: {key}": figure for key, figure in _of_a_wave(row)}
    for name, rows in found["links"].items():
        for attribute, value in rows[-1]["assortativity"].items():
            if value is not None:
                figures[f"{name}: assortativity by {attribute}"] = Figure(value, -1, 1)
    return figures


def _of_a_post(post: dict[str, Any], residents: int) -> Named:
    yield "score", Figure(post["likes"] - post["dislikes"], -math.inf)
    yield "shown", count_among(post["shown"], residents)
    yield "reposts", Figure(post["size"] - 1)
    for key in ("likes", "dislikes", "replies", "size", "depth", "breadth"):
        yield key, Figure(post[key])
    if post["shown"]:
        yield "share liking", share(post["likes"], post["shown"])
        yield "share disliking", share(post["dislikes"], post["shown"])
    for route in ("feed", "mouth"):
        yield f"reached by {route}", count_among(post[f"reached_by_{route}"], residents)


def _of_a_wave(row: dict[str, Any]) -> Named:
    if row["spread"] is not None:
        yield "spread", Figure(row["spread"])
    for attribute, gap in row["gap"].items():
        if gap is not None:
            yield f"gap by {attribute}", Figure(gap)
    for network, value in row["assortativity"].items():
        if value is not None:
            yield f"assortativity in {network}", Figure(value, -1, 1)

"""Prints the network's part of a report."""

from typing import Any

from graphville.commands.output import counted, say, say_table
from graphville.text.words import clip

MOST_CASCADES, MOST_DIVISIONS = 8, 4


def say_network(figures: dict[str, Any]) -> None:
    for name, counts in figures["feeds"].items():
        told = (f"{key} {n:,}" for key, n in counts.items() if key != "largest_cascade")
        say(f"Feed '{name}'", "bold")
        say(f"  {', '.join(told).capitalize()}")
    if cascades := figures["cascades"]:
        _say_cascades(cascades)
    if figures["heard"]:
        say("How those who know first heard", "bold")
    for topic, heard in figures["heard"].items():
        feed, mouth, rest = (len(heard[key]) for key in ("by_feed", "by_mouth", "otherwise"))
        say(f"  {topic}: {feed:,} by feed, {mouth:,} by mouth, and {rest:,} in another way")
    for name, rows in figures["opinions"].items():
        if all(row["spread"] is None for row in rows):
            continue
        say(f"How opinion divides: {name}", "bold")
        _say_over_time(rows, "spread", {"gap": "gap by", "assortativity": "assortativity in"})
    for name, rows in figures["links"].items():
        say(f"Network: {name}", "bold")
        _say_over_time(rows, "links", {"assortativity": "assortativity by"})


def _say_cascades(cascades: list[dict[str, Any]]) -> None:
    shown = [each for at, each in enumerate(cascades) if at < MOST_CASCADES or each["called"]]
    keys = ("size", "depth", "breadth", "reached_by_feed", "reached_by_mouth")
    say(f"The largest {counted(len(shown), 'cascade')}" if shown[1:] else "Cascade", "bold")
    say_table(
        ["post", *(key.removeprefix("reached_").replace("_", " ") for key in keys)],
        [
            [each["called"] or f"{each['author']}: {clip(each['text'], 40)}", *map(each.get, keys)]
            for each in shown
        ],
    )


def _say_over_time(rows: list[dict[str, Any]], first: str, headings: dict[str, str]) -> None:
    parts = {key: list(dict.fromkeys(p for row in rows for p in row[key])) for key in headings}
    columns = [(key, part) for key in headings for part in parts[key][:MOST_DIVISIONS]]
    say_table(
        ["time", first, *(f"{headings[key]} {part}" for key, part in columns)],
        [
            [row["time"], *map(_figure, [row[first], *(row[k].get(part) for k, part in columns)])]
            for row in rows
        ],
    )
    if more := sum(map(len, parts.values())) - len(columns):
        say(f"  And {counted(more, 'more column')}, which --json shows.")


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.2f}"

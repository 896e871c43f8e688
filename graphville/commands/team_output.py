"""Prints a team's tasks as they are done, and its results."""

from pathlib import Path
from typing import Any

from graphville.commands.output import ShownProgress, counted, say, say_table
from graphville.teams.log import TaskRecord
from graphville.teams.loop import TeamWatcher
from graphville.teams.metrics import shown
from graphville.teams.setup import TeamSetup
from graphville.text.words import clip, one_line

MOST_SHOWN = 12


class TeamTerminal(ShownProgress, TeamWatcher):
    def __init__(self, setup: TeamSetup, narrate: bool) -> None:
        self._narrate = narrate
        if setup.judge == "rules":
            self.note(
                "The rules mind judges by shared words, which says nothing of quality. "
                "Give --judge-model or --judge-url for real marks."
            )

    def began(self, folder: Path, done: int, total: int) -> None:
        if self._narrate:
            say(f"{counted(total - done, 'task')} to do. Saving to {folder}.", "bold")

    def done(self, number: int, total: int, done: TaskRecord) -> None:
        if not self._narrate:
            return
        members, answer = " > ".join(turn.member for turn in done.turns), done.turns[-1].text
        said = "nobody is cleared for it" if answer is None else clip(one_line(answer), 50)
        place = f"{number:>{len(str(total))}}/{total}"
        score = "  -" if done.outcome.score is None else f"{done.outcome.score:3.0f}"
        say(f"{place} {score}  {clip(done.gist, 60)}  [{members}: {said}]")
        for drawn in done.drawn:
            if drawn.procedure.created == drawn.procedure.updated:
                say(
                    f"      {drawn.procedure.agent} draws a procedure: {drawn.procedure.text}",
                    "green",
                )


def say_report(report: dict[str, Any]) -> None:
    model = report["model"]
    answered = " and ".join(model["answered_by"]) or model["name"]
    thinker = "rules, with no language model" if report["mind"] == "rules" else answered
    memory = "no" if report["memory"] == "none" else report["memory"]
    say(f"\n{report['stream']}: {counted(report['tasks'], 'task')}, {memory} memory", "bold")
    say(f"Mind: {thinker}." + (f" Judge: {report['judge']}." if report["judge"] else ""))
    rows = [
        ("TS", report["ts"], f"mean task score{_chance(report)}"),
        ("CS", report["cs"], "mean communication score" if report["judge"] else "needs --judge"),
        ("AS", report["as"], "mean score"),
        ("AAS", report["aas"], "mean of the running mean"),
        ("CMA", report["cma"], _gain(report)),
    ]
    say_table(
        ["measure", "value", ""],
        [(n, shown(v), note) for n, v, note in rows],
    )
    say(
        f"\nTokens: {report['tokens']:,} by the team, with about {report['memory_tokens']:.0f} of "
        f"memory in a prompt. In all: {counted(model['calls'], 'call')}, "
        f"{model['prompt_tokens'] + model['completion_tokens']:,} tokens, "
        f"{counted(model['fallbacks'], 'fallback')}"
        + ("." if model["cost_usd"] is None else f", ${model['cost_usd']:.4f}.")
    )
    if report["unmarked"]:
        say(
            f"Left out, as the judge gave no marks: {counted(report['unmarked'], 'task')}.",
            "yellow",
        )
    if (trials := report["trials"])["compared"]:
        say(
            f"Notes made the answer better in {trials['better']} and worse in {trials['worse']} "
            f"of the {counted(trials['compared'], 'task')} that the team answered both ways. "
            f"It followed them in {counted(trials['followed'], 'task')}."
        )
    if report["tool_calls"]:
        say(f"Tools: {counted(report['tool_calls'], 'call')}; {report['tool_errors']:,} failed.")
    if members := report["members"]:
        say()
        say_table(
            ["member", "successes", "tasks", "specialities"],
            [
                [m["member"], m["successes"], m["tasks"], "; ".join(m["specialities"][:4])]
                for m in members
            ],
        )
    if procedures := sorted(report["procedures"], key=lambda p: -p["successes"])[:MOST_SHOWN]:
        say()
        columns = ("agent", "title", "strategy", "successes", "failures")
        say_table(["drawn by", *columns[1:]], [[p[key] for key in columns] for p in procedures])
    _say_files(report["files"])


def say_comparison(comparison: dict[str, Any]) -> None:
    cells, scores = comparison["cells"], ("ts", "cs", "as", "aas", "gain", "cma")
    rows = [
        [
            cell["memory"],
            *(shown(cell[key]) for key in scores),
            *(round(cell[key]) for key in ("tokens", "memory_tokens", "fallbacks")),
        ]
        for cell in cells
    ]
    say(f"\n{comparison['caption']}", "bold")
    headings = ["memory", "TS", "CS", "AS", "AAS", "gain", "CMA", "tokens", "notes", "fallbacks"]
    say_table(headings, rows)
    say(f"\nTS is the mean task score{_chance(cells[0])}. The gain is in AAS, over no memory.")
    say("Notes are the tokens of memory in a prompt.")
    _say_files(comparison["files"])


def _say_files(files: list[Path]) -> None:
    if files:
        say(f"\nWrote {', '.join(path.name for path in files)} in {files[0].parent}.")


def _chance(report: dict[str, Any]) -> str:
    return "" if report["chance"] is None else f", where guessing earns {report['chance']:.0f}"


def _gain(report: dict[str, Any]) -> str:
    if report["cma"] is None:
        return "needs --baseline"
    return f"summed gain over no memory, whose AAS is {shown(report['baseline_aas'])}"

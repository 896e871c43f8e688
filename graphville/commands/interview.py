"""interview, recall and why. None of them changes the run."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError

if TYPE_CHECKING:
    from graphville.lab.questioning.interview import Answer, Interviewer

EVERYONE = "everyone"


def interview(
    run: o.Run,
    name: Annotated[str, Argument(help="A resident, or 'everyone'.")] = EVERYONE,
    question: Annotated[str | None, Argument(help="Leave it out to hold a conversation.")] = None,
    questions: Annotated[
        str | None, Option(metavar="FILE", help="A questionnaire, or 'paper' for the bundled one.")
    ] = None,
    role: Annotated[str, Option(help="Who you are to the resident.")] = "an interviewer",
    at: o.At = None,
    hide: Annotated[
        list[str] | None, Option(help="Hide the memories of observation, reflection or planning.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="Keep the answers here, as JSON Lines, and resume from it.")
    ] = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Ask a resident, or everyone, and see the memories behind each answer."""
    given = o.settings_given(locals())

    import asyncio

    from graphville.commands.output import ShownProgress, say_json
    from graphville.lab.past import Past
    from graphville.lab.questioning.interview import interviewing
    from graphville.lab.questioning.questionnaire import addressed_to, load_questionnaire
    from graphville.runs.storage.log import RunLog
    from graphville.settings import Faculty

    hidden, is_for_all = ",".join(hide).split(",") if hide else [], name.casefold() == EVERYONE
    if not set(hidden) <= set(get_args(Faculty)):
        raise InputError("--hide takes observation, reflection or planning.")
    asked = [] if question is None else [question]
    asked += (
        [q for group in load_questionnaire(questions).values() for q in group] if questions else []
    )
    if is_for_all and not asked:
        raise InputError(
            "Name a resident to talk with, or give a question or --questions for everyone."
        )

    async def hold(past: Past) -> "list[Answer]":
        names = past.residents if is_for_all else [past.find(name)]
        async with interviewing(past, ShownProgress(), role, hidden) as interviewer:
            if not asked:
                return await _converse(interviewer, names[0], as_json)
            pairs = [(who, addressed_to(past, who, text)) for who in names for text in asked]
            answers = await interviewer.ask_all(pairs, ShownProgress(), out)
        for answer in [] if as_json else answers:
            _say_answer(answer, with_question=len(answers) > 1)
        return answers

    with RunLog.open(run) as log:
        answers = [
            answer.model_dump()
            for answer in asyncio.run(hold(Past(log, o.moment(at, "--at"), given)))
        ]
    if as_json:
        say_json(answers[0] if question and not questions and not is_for_all else answers)


async def _converse(interviewer: "Interviewer", name: str, as_json: bool) -> "list[Answer]":
    from graphville.commands.output import say

    say(f"Talking with {name}. An empty line ends it.", "dim", stderr=True)
    answers: list[Answer] = []
    for question in _typed_lines():
        answers.append(await interviewer.ask(name, question, answers))
        if not as_json:
            _say_answer(answers[-1], with_question=not sys.stdin.isatty())
    return answers


def _typed_lines() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            print("> ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline().strip()):
            return
        yield line


def _say_answer(answer: "Answer", with_question: bool) -> None:
    from graphville.commands.output import say

    if with_question:
        say(f"\n{answer.question}", "bold")
    say(f"{answer.resident} ({answer.mind}): {answer.answer}", "cyan")
    for citation in answer.citations:
        say(f"  [{citation.time}{', hearsay' * citation.hearsay}] {citation.text}", "dim")
    for flag in answer.flags:
        say(f"  ! Not backed: {flag}", "yellow")


def recall(
    run: o.Run,
    name: o.Name,
    query: str,
    top: Annotated[int, Option(min=1, help="How many memories.")] = 10,
    at: o.At = None,
    daily: Annotated[
        bool, Option("--daily", help="Weigh as in daily life, not as in an interview.")
    ] = False,
    as_json: o.Json = False,
) -> None:
    """Show what a query retrieves, with each score's parts."""
    from graphville.commands.output import say, say_json, say_table
    from graphville.lab.past import Past
    from graphville.memory.scoring import for_questions, weights
    from graphville.runs.storage.log import RunLog

    with RunLog.open(run) as log:
        past = Past(log, o.moment(at, "--at"))
        resident, retrieval = past.find(name), past.settings.retrieval
        hits = past.recall(resident, query, top, daily=daily)
    parts = weights(retrieval if daily else for_questions(retrieval))
    if as_json:
        rows = [{**vars(hit), "memory": hit.memory.model_dump(mode="json")} for hit in hits]
        about = {"resident": resident, "mind": past.settings.mind, "scorer": retrieval.scorer}
        return say_json({**about, "weights": parts, "hits": rows})
    formula = " + ".join(f"{weight:g} \u00d7 {part}" for part, weight in parts.items())
    say(f"{resident} ({past.settings.mind} mind, {retrieval.scorer} scorer): score = {formula}\n")
    cells: list[list[Any]] = [
        [
            *(f"{getattr(hit, part):.2f}" for part in ("score", *parts)),
            f"{hit.memory.created:%m-%d %H:%M}",
            hit.memory.text,
        ]
        for hit in hits
    ]
    say_table(["score", *parts, "made", "memory"], cells)


def why(
    run: o.Run,
    name: o.Name,
    text: Annotated[str, Argument(help="The belief, in your own words.")],
    at: o.At = None,
    picture: Annotated[
        Path | None, Option(help="Draw the tree in a .png, .svg or .pdf file.")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Trace a belief back to where it began."""
    from graphville.commands.output import say, say_json
    from graphville.lab.past import Past
    from graphville.lab.questioning.why import condensed, why
    from graphville.runs.storage.log import RunLog

    with RunLog.open(run) as log:
        past = Past(log, o.moment(at, "--at"))
        found = why(past, past.find(name), text)
    title = f"Why {found['resident']} believes: {text} ({found['mind']} mind)"
    if picture and found["held"]:
        from graphville.lab.reports.plots import plot_why

        plot_why(condensed(found["tree"]), title, picture)
    if as_json:
        return say_json(found | {key: list(map(vars, found[key])) for key in ("tree", "origins")})
    if not found["held"]:
        say(f"{found['resident']} has no memory of that ({found['mind']} mind). The nearest are:")
        for memory in found["nearest"]:
            say(f"  {memory}", "dim")
        return
    say(title, "bold")
    for link in condensed(found["tree"]):
        said = "(as above)" if link.repeat else f"“{link.text}”" if link.listener else link.text
        branch = "  " * (link.depth - 1) + "└ " if link.depth else ""
        say(f"{branch}{link.time} {link.label}: {said}", "cyan" if link.listener else "")

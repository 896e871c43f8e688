"""The commands interview, recall and why. None of them changes the run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

from typer import Argument, Option

from graphville.commands import options as o
from graphville.errors import InputError, RunStopped

if TYPE_CHECKING:
    from graphville.lab.past import Past
    from graphville.lab.questioning.interview import Answer, Interviewer

EVERYONE = "everyone"


def interview(
    run: o.Run,
    name: Annotated[str, Argument(help="Name a resident, or type 'everyone'.")] = EVERYONE,
    question: Annotated[
        str | None,
        Argument(help="Give the question in quotes. Leave it out to have a conversation."),
    ] = None,
    questions: Annotated[
        str | None,
        Option(
            metavar="FILE",
            help="Ask every question in this file. Give 'paper' for the bundled questionnaire.",
        ),
    ] = None,
    role: Annotated[
        str, Option(help="Tell the resident who is asking, such as 'a reporter'.")
    ] = "an interviewer",
    at: o.At = None,
    hide: Annotated[
        list[str] | None,
        Option(
            help="Hide the memories made by observation, reflection or planning. Repeat the flag"
            " to hide several."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        Option(help="Save the answers in this JSON Lines file. Repeat the command to resume."),
    ] = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    plugins: o.Plugins = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Ask one resident, or all of them, a question.

    Each answer is shown with the memories that support it. The run is not changed.
    """
    given = o.settings_given(locals())

    import asyncio

    from graphville.commands.output import ShownProgress, say_json
    from graphville.lab.questioning.interview import interviewing
    from graphville.lab.questioning.questionnaire import addressed_to, load_questionnaire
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

    def show(answers: "list[Answer]") -> None:
        if as_json:
            rows = [answer.model_dump() for answer in answers]
            is_single = question and not questions and not is_for_all
            return say_json(rows[0] if is_single else rows)
        for answer in answers if asked else ():
            _say_answer(answer, with_question=len(answers) > 1)

    async def conduct(past: "Past") -> "list[Answer]":
        names = past.residents if is_for_all else [past.find(name)]
        async with interviewing(past, ShownProgress(), role, hidden) as interviewer:
            if not asked:
                return await _converse(interviewer, names[0], as_json, out)
            pairs = [(who, addressed_to(past, who, text)) for who in names for text in asked]
            try:
                return await interviewer.ask_all(pairs, ShownProgress(), out)
            except RunStopped as stop:
                done = list(interviewer.answered.values())
                if done and not out:
                    show(done)
                raise _stopped(stop, len(done), len(set(pairs)), out) from None

    with _past(run, at, plugins, given) as past:
        show(asyncio.run(conduct(past)))


@contextmanager
def _past(
    run: Path, at: str | None, plugins: list[str] | None, given: dict[str, Any] | None = None
) -> "Iterator[Past]":
    from graphville.graphs.plugin_loader import load
    from graphville.lab.past import Past
    from graphville.runs.storage.log import RunLog

    with RunLog.open(run) as log:
        yield Past(log, o.moment(at, "--at"), given, load(plugins or ()))


def _stopped(stop: RunStopped, done: int, total: int, out: Path | None) -> RunStopped:
    remedy = (
        f"The answers are in {out}, and the same --out resumes the interview."
        if out
        else "Give --out FILE to save answers, so that an interview can be resumed."
    )
    return RunStopped(f"{stop}\n{done:,} of {total:,} questions were answered. {remedy}")


async def _converse(
    interviewer: "Interviewer", name: str, as_json: bool, out: Path | None
) -> "list[Answer]":
    from graphville.commands.output import say
    from graphville.lab.questioning.answers import read_answers

    if out:
        # This refuses a file that holds something else.
        read_answers(out)
    say(f"Talking with {name}. An empty line ends it.", "dim", stderr=True)
    answers: list[Answer] = []
    for question in _typed_lines():
        answers.append(await interviewer.ask(name, question, answers))
        if out:
            interviewer.keep(answers[-1], out, reusable=False)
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
        judge = f" (judged by {answer.judged_by})" if answer.judged_by else ""
        say(f"  ! Not backed: {flag}{judge}", "yellow")


def recall(
    run: o.Run,
    name: o.Name,
    query: Annotated[str, Argument(help="Give the text to search for, in quotes.")],
    top: Annotated[int, Option(min=1, help="Show this many memories.")] = 10,
    at: o.At = None,
    daily: Annotated[
        bool,
        Option(
            "--daily",
            help="Score memories as the resident does in daily life, and not as in an interview.",
        ),
    ] = False,
    plugins: o.Plugins = None,
    as_json: o.Json = False,
) -> None:
    """Show which memories a query retrieves, with their scores."""
    from graphville.commands.output import ShownProgress, say, say_json, say_table
    from graphville.memory.scoring import for_questions, weights

    with _past(run, at, plugins) as past:
        past.note_missing_plugins(ShownProgress())
        past.load_seed_memories()
        resident, retrieval = past.find(name), past.settings.retrieval
        hits = past.recall(resident, query, top, daily=daily)
        minds, scorer = past.minds, "plug-in" if past.scorer(resident) else retrieval.scorer
    parts = weights(retrieval if daily else for_questions(retrieval))
    if as_json:
        rows = [{**vars(hit), "memory": hit.memory.model_dump(mode="json")} for hit in hits]
        about = {"resident": resident, "mind": minds, "scorer": scorer}
        return say_json({**about, "weights": parts, "hits": rows})
    formula = " + ".join(f"{weight:g} \u00d7 {part}" for part, weight in parts.items())
    formula = f"what the plug-in makes of {formula}" if scorer == "plug-in" else formula
    say(f"{resident} ({minds} mind, {scorer} scorer): score = {formula}\n")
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
    text: Annotated[str, Argument(help="State the belief in your own words.")],
    at: o.At = None,
    picture: Annotated[
        Path | None, Option(help="Draw the tree of evidence in this .png, .svg or .pdf file.")
    ] = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    plugins: o.Plugins = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Trace a resident's belief back to its sources.

    The run's mind judges which memories support it, unless you name another.
    """
    given = o.settings_given(locals())

    from graphville.commands.output import ShownProgress, say, say_json
    from graphville.lab.questioning.why import condensed, why_as_best_judged

    with _past(run, at, plugins, given) as past:
        found = why_as_best_judged(past, past.find(name), text, ShownProgress())
    minds = f"{found['mind']} mind, judged by {found['judged_by']}"
    opening = {True: "Why {} believes", False: "{} has heard, but does not believe"}
    title = opening.get(found["believes"], "How {} knows of it").format(found["resident"])
    title += f": {text} ({minds})"
    if picture and found["held"]:
        from graphville.lab.reports.plots import plot_why

        plot_why(condensed(found["tree"]), title, picture)
    if as_json:
        return say_json(found | {key: list(map(vars, found[key])) for key in ("tree", "origins")})
    for row in found["holdings"]:
        say("{time} {holder} has {count} {item}: {text}".format(**row), "green")
    lacks = found["held"] is False
    lacking = f"{found['resident']} has no memory of that" if lacks else "That could not be judged"
    say(title if found["held"] else f"{lacking} ({minds}).", "bold")
    for link in condensed(found["tree"]):
        said = "(as above)" if link.repeat else f"“{link.text}”" if link.listener else link.text
        branch = "  " * (link.depth - 1) + "└ " if link.depth else ""
        say(f"{branch}{link.time} {link.label}: {said}", "cyan" if link.listener else "")
    others = found["against"] or found["nearest"]
    if others:
        say("These were judged to contradict it:" if found["against"] else "The nearest are:")
    for memory in others:
        say(f"  {memory}", "yellow" if found["against"] else "dim")
    if not found["held"]:
        say(f"Matched by {found['matched_by']}.", "dim")

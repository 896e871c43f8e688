"""The command validate, which scores residents against the people whom they are made from."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from graphville.commands import options as o
from graphville.commands.survey import Draw, Include, Remember, Temperature, say_lost
from graphville.errors import RunStopped

_WHO = {"told_nothing": "Told nothing", "statistical_model": "Statistical model"}


def validate(
    survey: Annotated[
        Path, Argument(help="Give the questionnaire, as a Qualtrics .qsf file or as YAML.")
    ],
    responses: Annotated[Path, Argument(help="Give the table of people's real answers to it.")],
    hold_out: Annotated[
        list[str],
        Option(metavar="TAG,TAG", help="Keep these questions from the residents, and ask them."),
    ],
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Use only the first N people.")
    ] = None,
    skip: Annotated[int, Option(min=0, metavar="N", help="Pass over the first N people.")] = 0,
    leave_out: Annotated[
        list[str] | None,
        Option(metavar="COLUMNS", help="Keep these columns from the residents, without asking."),
    ] = None,
    include: Include = None,
    draw: Draw = None,
    remember: Remember = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FOLDER",
            help="Keep the replies and the results in this folder.  [default: one under runs]",
        ),
    ] = None,
    seed: o.Seed = None,
    temperature: Temperature = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    concurrency: o.Concurrency = None,
    timeout: o.Timeout = None,
    patience: o.Patience = None,
    max_calls: o.MaxCalls = None,
    max_tokens: o.MaxTokens = None,
    max_usd: o.MaxUsd = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Check whether residents answer a survey as the real people did.

    Each row becomes a resident who knows that person's other answers, and is asked the held-out
    questions. If it stops, repeat the command to continue.
    """
    given = o.settings_given(locals())

    import asyncio

    from graphville.commands.output import ShownProgress, say_json
    from graphville.lab.surveys.panel import folder_for
    from graphville.lab.validation import validating
    from graphville.runs.starting import settings_from

    design = validating.Design(
        survey, responses, hold_out, leave_out or (), include or (), skip, limit, draw, remember
    )
    folder = out or folder_for("validation", responses)
    try:
        work = validating.validate(design, settings_from(given), folder, ShownProgress())
        found = asyncio.run(work)
    except (RunStopped, KeyboardInterrupt) as stop:
        raise o.stopped(stop) from None
    return say_json(found) if as_json else _say_scores(found)


def _say_scores(found: dict[str, Any]) -> None:
    from graphville.commands.output import counted, say, say_table
    from graphville.lab.validation.agreement import MEASURES

    def figures(own: dict[str, Any]) -> list[str]:
        return [_figure(own[measure], own["intervals"][measure]) for measure in MEASURES]

    say_lost(found["not_carried_over"])
    for note in found["notes"]:
        say(note, "yellow", stderr=True)
    asked = counted(found["rows"], "resident")
    say(f"{asked}, {found['mind']} mind. The scores are of {found['scored']}.", "bold")
    everyone = {"Residents": found, "Residents' expected values": found["expected"]}
    everyone |= {_WHO[who]: own for who, own in found["baselines"].items()}
    say_table(
        ["overall", *MEASURES], [[who, *figures(own)] for who, own in everyone.items() if own]
    )
    say()
    questions = found["questions"].items()
    say_table(
        ["question", "scored as", "pairs", *MEASURES],
        [[tag, own["scored_as"] or "-", own["n"], *figures(own)] for tag, own in questions],
    )
    for tag, own in questions:
        reasons = [f"{n:,} {why.replace('_', ' ')}" for why, n in own["left_out"].items()]
        off = f" Off its scale: {'; '.join(own['off_scale'])}." * bool(own["off_scale"])
        if off or set(own["left_out"]) - {"person_gave_no_answer"}:
            say(f"{tag} leaves out: {', '.join(reasons) or 'no pairs'}.{off}", "dim")
    if found["effects"]:
        say()
        groups = ("people", "residents", "told_nothing")
        cells = [
            [
                " ".join(filter(None, [each["question"], each["option"]])),
                f"{each['arm']} against {each['against']}",
                *(
                    _figure(own["effect"], own["interval"]) if (own := each[g]) else "-"
                    for g in groups
                ),
            ]
            for each in found["effects"]
        ]
        say_table(["effect on", "of", "people", "residents", "told nothing"], cells)
    say()
    say(f"Brackets hold 95% intervals. The answers and a plot are in {found['folder']}.")


def _figure(value: float | None, interval: list[float] | None) -> str:
    ends = f" [{interval[0]:.2f}, {interval[1]:.2f}]" if interval else ""
    return "-" if value is None else f"{value:.2f}{ends}"

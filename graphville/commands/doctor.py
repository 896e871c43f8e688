"""The command doctor."""

from typing import Any

from typer import Exit

from graphville.commands import options as o


def doctor(
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    embedder: o.Embedder = None,
    embedder_url: o.EmbedderUrl = None,
    timeout: o.Timeout = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Check that the model and the embedder work.

    This asks the model a few test questions, and shows which kinds it answers well.
    """
    given = o.settings_given(locals())

    import asyncio

    from graphville.commands.output import ShownProgress, say, say_json
    from graphville.lab.doctor import check_setup
    from graphville.runs.starting import settings_from, town_defaults
    from graphville.text.phrases import ENGLISH

    settings = settings_from(town_defaults(ENGLISH, given), given)
    found = asyncio.run(check_setup(settings, ShownProgress()))
    if as_json:
        say_json(found)
    else:
        vectors = found["embedder"]
        matches = "meaning" if vectors.get("knows_meaning") else "words only"
        state = (
            f"{vectors['size']} dimensions, matches {matches}"
            if vectors["ok"]
            else vectors["problem"]
        )
        say(f"Embedder {vectors['name']}: {state}", "green" if vectors["ok"] else "red")
        for checked in found["models"]:
            _say_model(checked)
        if not found["models"]:
            say("Mind: rules. There is no language model to check.")
    if not found["ok"]:
        raise Exit(2)


def _say_model(found: dict[str, Any]) -> None:
    from graphville.commands.output import say, say_table

    if not found["ok"]:
        return say(f"Model {found['name']}: {found['problem']}", "red")
    say(
        f"{found['name']}: replies as {found['format']}, {found['seconds_a_call']} s each\n",
        "green",
    )
    kinds = found["questions"]
    say_table(
        ["question", "cases", "usable", "right", "verdict"],
        [[k, *v.values()] for k, v in kinds.items()],
    )
    say("\nThe cases are few and model-labelled: they catch a model that fails, and rank none.")
    if weak := [kind for kind, tally in kinds.items() if tally["verdict"] == "use the rule"]:
        say("To leave its weak spots to the rules, put this in a file for --settings:\n\nroutes:")
        for kind in weak:
            say(f"  {kind}: rule")

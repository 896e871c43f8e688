"""The command doctor."""

from typing import Annotated, Any

from typer import Exit, Option

from graphville.commands import options as o


def doctor(
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    embedder: o.Embedder = None,
    embedder_url: o.EmbedderUrl = None,
    timeout: o.Timeout = None,
    settings_file: o.SettingsFile = None,
    quick: Annotated[bool, Option("--quick", help="Put no test questions to the model.")] = False,
    measure: Annotated[
        bool, Option("--measure", help="Measure again how llama.cpp runs fastest here.")
    ] = False,
    compile_: Annotated[
        bool, Option("--compile", help="Compile llama.cpp for this processor, and measure it.")
    ] = False,
    as_json: o.Json = False,
) -> None:
    """Check that the model and the embedder work.

    This asks the model a few test questions, and shows which kinds it answers well. For the
    embedded model, it also shows the build of llama.cpp in use, its speed and how to raise that.
    """
    given = o.settings_given(locals())

    import asyncio

    from graphville.commands.output import ShownProgress, say, say_json
    from graphville.lab.doctor import check_setup
    from graphville.minds.local.builds import compile_here
    from graphville.runs.starting import settings_from, town_defaults
    from graphville.text.phrases import ENGLISH

    settings = settings_from(town_defaults(ENGLISH, given), given)
    progress = ShownProgress()
    if compile_:
        progress.note("Compiling llama.cpp. This takes about 15 minutes of processor time.")
        compile_here()
    found = asyncio.run(check_setup(settings, progress, measure, quick or compile_))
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


def _say_server(server: dict[str, Any]) -> None:
    from graphville.commands.output import counted, say, say_table

    def packing(chosen: dict[str, Any]) -> str:
        return "repacked" if chosen["repack"] else "not repacked"

    used, speed = server["settings"], server["tokens_a_second"]
    say(
        f"llama.cpp: {server['build']}, {counted(used['slots'], 'slot')}, "
        f"{counted(used['threads'], 'thread')}, weights {packing(used)}. "
        f"It reads {speed['reading']:.0f} tokens a second, and writes {speed['writing']:.0f}.\n",
        "green",
    )
    timed = [trial for trial in server["trials"] if trial["speed"]]
    say_table(
        ["build", "weights", "reading", "writing", "writing 16 replies at once"],
        [[t["build"], packing(t), *map(round, t["speed"].values())] for t in timed],
    )
    for build, problem in {t["build"]: t["problem"] for t in server["trials"]}.items():
        if problem and all(trial["build"] != build for trial in timed):
            say(f"Not used, {build}: {problem}", "yellow")
    if server["faster"]:
        say(f"\nTo try a faster build: {server['faster']}", "bold")
        if unused := server["instructions_beyond_the_wheel"]:
            say(f"This processor has {', '.join(unused)}, which the wheel does not use.")
    say()


def _say_model(found: dict[str, Any]) -> None:
    from graphville.commands.output import say, say_table

    if not found["ok"]:
        return say(f"Model {found['name']}: {found['problem']}", "red")
    if "server" in found:
        _say_server(found["server"])
    if not found["questions"]:
        return say(f"{found['name']}: ready", "green")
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

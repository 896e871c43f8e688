"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from graphville.errors import InputError, RunStopped

if TYPE_CHECKING:
    from datetime import datetime

    from graphville.runs.records import Setup
    from graphville.runs.run import RunOptions

Scenario = Annotated[
    str, Argument(help="A scenario file, or a bundled town: cafe, smallville, qingxi.")
]
Run = Annotated[Path, Argument(help="A run's folder.")]
Name = Annotated[str, Argument(help="A resident's full or first name.")]
At = Annotated[str | None, Option(metavar="TIME", help="A past time.  [default: the present]")]
Json = Annotated[bool, Option("--json", help="Print only JSON.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Leave out the town's doings.")]
View = Annotated[bool, Option("--view", help="Watch it in the browser as it goes.")]
Hours = Annotated[float | None, Option(help="How long to live, in place of the scenario's hours.")]
Steps = Annotated[
    int | None, Option("--steps", "--step", min=1, help="The same as --hours, counted in ticks.")
]
Start = Annotated[str | None, Option(metavar="TIME", help="Like '2023-02-13 14:00'.")]
Stride = Annotated[
    int | None, Option(metavar="MINUTES", help="The length of a tick.  [default: 10]")
]
Seed = Annotated[int | None, Option(help="The same seed gives the same run.  [default: 0]")]
Mind = Annotated[str | None, Option(help="embedded (the default), openai or rules.")]
Model = Annotated[str | None, Option(help="An endpoint's model, a GGUF file or a hub repository.")]
BaseUrl = Annotated[str | None, Option(help="An OpenAI-compatible API. Implies --mind openai.")]
Embedder = Annotated[str | None, Option(help="A hub repository with an ONNX model, or 'lexical'.")]
EmbedderUrl = Annotated[str | None, Option(help="An OpenAI-compatible API that serves --embedder.")]
Profile = Annotated[str | None, Option(help="thrifty (the default), or paper: ask the model all.")]
Without = Annotated[
    list[str] | None, Option(help="observation, reflection or planning. Repeatable.")
]
Learning = Annotated[bool, Option("--learning", help="Residents learn from what works.")]
Concurrency = Annotated[int | None, Option(help="The most calls at once.  [default: 8]")]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="For one call.  [default: adapts]")
]
Patience = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="How long to keep trying a server that fails. A rate limit gets 20 times as long.  "
        "[default: 30]",
    ),
]
Keep = Annotated[bool, Option("--keep-checkpoints", help="Keep every node's LangGraph checkpoint.")]
MaxCalls = Annotated[int | None, Option(help="Stop, resumably, before passing this many calls.")]
MaxTokens = Annotated[int | None, Option(help="The same, for tokens.")]
MaxUsd = Annotated[float | None, Option(help="The same, for dollars. Needs --prices.")]
Prices = Annotated[
    str | None,
    Option(
        metavar="PROMPT,COMPLETION[,CACHED]",
        help="Dollars for a million tokens. The third price is for cached input.",
    ),
]
Plugins = Annotated[
    list[str] | None,
    Option("--plugin", metavar="FILE_OR_NAME", help="A plug-in's file or name. Repeatable."),
]
Executor = Annotated[Literal["local", "ray"] | None, Option(help="[default: local]")]
RayAddress = Annotated[str | None, Option(help="A cluster to join. Implies --executor ray.")]
Workers = Annotated[int | None, Option(min=1, help="On Ray.  [default: one a processor]")]
Staleness = Annotated[
    int | None, Option(metavar="K", help="Let a slow thinker be K ticks late.  [default: 0]")
]
SettingsFile = Annotated[
    Path | None, Option("--settings", metavar="FILE", help="A YAML file of settings. Flags win.")
]


def settings_given(arguments: dict[str, Any]) -> dict[str, Any]:
    """The settings among a command's arguments, over those in its settings file."""
    from graphville.scenario.reader import load_settings
    from graphville.settings import Settings, merge

    flags = {
        name: value
        for name, value in arguments.items()
        if name in Settings.model_fields and value is not None and value is not False
    }
    if without := flags.pop("without", None):
        flags["without"] = ",".join(without).split(",")
    if "prices" in flags:
        prices = flags["prices"].split(",", 2)
        flags["prices"] = dict(zip(("prompt", "completion", "cached"), prices, strict=False))
    if flags.get("base_url") and flags.setdefault("mind", "openai").lower() != "openai":
        raise InputError(f"--base-url is for --mind openai, not {flags['mind']}. Leave one out.")
    file = arguments.get("settings_file")
    return merge(load_settings(file) if file else {}, flags)


def run_options_given(arguments: dict[str, Any]) -> "RunOptions":
    from graphville.graphs.plugin_loader import load
    from graphville.runs.executors.ray_cluster import Cluster
    from graphville.runs.run import RunOptions

    executor, address, workers = (arguments.get(k) for k in ("executor", "ray_address", "workers"))
    if executor == "local" and (address or workers):
        raise InputError("--ray-address and --workers are for --executor ray, not local.")
    cluster = Cluster(address, workers) if executor == "ray" or address or workers else None
    return RunOptions(load(arguments.get("plugins") or ()), cluster)


def setup_given(arguments: dict[str, Any], options: "RunOptions") -> "Setup":
    from dataclasses import replace

    from graphville.runs.starting import set_up
    from graphville.scenario.reader import load_scenario

    scenario = load_scenario(arguments["scenario"])
    if start := moment(arguments["start"], "--start"):
        scenario = scenario.model_copy(update={"start": start})
    setup = set_up(scenario, settings_given(arguments))
    if (hours := hours_given(arguments, setup.settings.stride)) is not None:
        scenario = scenario.model_copy(update={"hours": hours})
    if options.cluster:
        options.cluster.check(setup.settings)
    return replace(setup, scenario=scenario, plugin_set=options.plugin_set)


def hours_given(arguments: dict[str, Any], stride: int) -> float | None:
    hours: float | None = arguments["hours"]
    steps: int | None = arguments.get("steps")
    if steps and hours is not None:
        raise InputError("--steps and --hours both say how long. Leave one out.")
    return steps * stride / 60 if steps else hours


def stopped(stop: BaseException) -> RunStopped:
    """For the commands that resume by being run again."""
    cause = str(stop) or "Interrupted."
    return RunStopped(f"{cause}\nNothing is lost. Run the same command again to go on.")


def moment(text: str | None, flag: str) -> "datetime | None":
    from graphville.scenario.schema import parse_time

    try:
        return None if text is None else parse_time(text)
    except ValueError as error:
        raise InputError(f"{flag}: {error}") from None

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
    str, Argument(help="Give a scenario file, or name a bundled town: cafe, smallville or qingxi.")
]
Run = Annotated[Path, Argument(help="Give the run's folder.")]
Name = Annotated[str, Argument(help="Give the resident's full name or first name.")]
At = Annotated[
    str | None,
    Option(
        metavar="TIME",
        help="Use the run as it was at this time, such as '2023-02-13 14:00'.  [default: its"
        " latest time]",
    ),
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON, and nothing else.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Do not print events as they happen.")]
View = Annotated[bool, Option("--view", help="Show the run in the browser while it is simulated.")]
Hours = Annotated[
    float | None, Option(help="Simulate this many hours.  [default: the scenario's hours]")
]
Steps = Annotated[
    int | None,
    Option("--steps", "--step", min=1, help="Give the length in ticks instead of --hours."),
]
Start = Annotated[
    str | None,
    Option(
        metavar="TIME",
        help="Start at this time, such as '2023-02-13 14:00'.  [default: the scenario's start]",
    ),
]
Stride = Annotated[
    int | None,
    Option(
        metavar="MINUTES",
        help="Advance the town's clock by this many minutes in each tick.  [default: 10]",
    ),
]
Seed = Annotated[int | None, Option(help="Set the seed for random choices.  [default: 0]")]
Seeds = Annotated[
    int | None, Option(min=1, help="Give an experiment this many seeds.  [default: its file's]")
]
Mind = Annotated[
    str | None,
    Option(
        help="Choose what does the thinking: 'embedded' is a small model on this computer, "
        "'openai' is any OpenAI-compatible API, and 'rules' uses no model. A new run "
        "uses 'embedded' by default."
    ),
]
Model = Annotated[
    str | None,
    Option(
        help="Name the API's model. For the embedded mind, give a GGUF file or a Hugging "
        "Face repository."
    ),
]
BaseUrl = Annotated[
    str | None,
    Option(
        help="Use the OpenAI-compatible API at this address, such as "
        "http://localhost:11434/v1. This implies --mind openai."
    ),
]
Embedder = Annotated[
    str | None,
    Option(
        help="Choose the embedding model that searches memories. Give a Hugging Face "
        "repository with an ONNX model, or 'lexical' to match by words with no "
        "download."
    ),
]
EmbedderUrl = Annotated[
    str | None,
    Option(
        help="Get embeddings from the OpenAI-compatible API at this address. Name its model "
        "with --embedder."
    ),
]
Profile = Annotated[
    str | None,
    Option(
        help="Choose 'thrifty' to make fewer model calls, or 'paper' to follow the paper and"
        " ask the model every question.  [default: thrifty]"
    ),
]
Without = Annotated[
    list[str] | None,
    Option(
        help="Turn off observation, reflection or planning. Repeat the flag to turn off several."
    ),
]
Learning = Annotated[
    bool, Option("--learning", help="Let residents learn from their successes and failures.")
]
Concurrency = Annotated[
    int | None, Option(help="Make at most this many model calls at once.  [default: 8]")
]
Timeout = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="Wait at most this long for one model call. By default, the limit adapts to the"
        " server's speed.",
    ),
]
Patience = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="Keep trying a failing server for this long. After a rate limit, keep trying 20"
        " times as long.  [default: 30]",
    ),
]
Keep = Annotated[
    bool, Option("--keep-checkpoints", help="Keep the LangGraph checkpoint of every node.")
]
MaxCalls = Annotated[int | None, Option(help="Stop before making more than this many model calls.")]
MaxTokens = Annotated[int | None, Option(help="Stop before using more than this many tokens.")]
MaxUsd = Annotated[
    float | None,
    Option(help="Stop before spending more than this many US dollars. This needs --prices."),
]
Prices = Annotated[
    str | None,
    Option(
        metavar="PROMPT,COMPLETION[,CACHED[,WRITE]]",
        help="Give the model's prices in US dollars per million tokens, such as 0.15,0.60. "
        "An optional third price is for cached input, and a fourth for writing to the cache.",
    ),
]
Plugins = Annotated[
    list[str] | None,
    Option(
        "--plugin",
        metavar="FILE_OR_NAME",
        help="Load a plug-in from a file or by its installed name. Repeat the flag to load "
        "several.",
    ),
]
Executor = Annotated[
    Literal["local", "ray"] | None,
    Option(help="Run the residents in this process, or on a Ray cluster.  [default: local]"),
]
RayAddress = Annotated[
    str | None, Option(help="Join the Ray cluster at this address. This implies --executor ray.")
]
Workers = Annotated[
    int | None, Option(min=1, help="Use this many Ray workers.  [default: one per processor]")
]
Staleness = Annotated[
    int | None,
    Option(
        metavar="K",
        help="Let the town advance up to K ticks while a resident waits for the model.  "
        "[default: 0]",
    ),
]
SettingsFile = Annotated[
    Path | None,
    Option(
        "--settings",
        metavar="FILE",
        help="Read settings from this YAML file. Flags override the file.",
    ),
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
        names = ("prompt", "completion", "cached", "cache_write")
        prices = flags["prices"].split(",", len(names) - 1)
        flags["prices"] = dict(zip(names, prices, strict=False))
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
    scenario = setup.scenario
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


def refuse(flags: dict[str, Any], why: str) -> None:
    """For flags that do not apply. The first that was given is named."""
    for flag, value in flags.items():
        if value is not None:
            raise InputError(f"--{flag} {why}.")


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

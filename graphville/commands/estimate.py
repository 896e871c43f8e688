"""The command estimate."""

from graphville.commands import options as o


def estimate(
    scenario: o.Scenario = "cafe",
    hours: o.Hours = None,
    start: o.Start = None,
    stride: o.Stride = None,
    seed: o.Seed = None,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    embedder: o.Embedder = None,
    profile: o.Profile = None,
    without: o.Without = None,
    plugins: o.Plugins = None,
    concurrency: o.Concurrency = None,
    prices: o.Prices = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Predict a run's model calls, tokens, cost and time.

    The estimate itself costs nothing.
    """
    setup = o.setup_given(locals(), o.run_options_given(locals()))

    import asyncio

    from graphville.commands.output import (
        ShownProgress,
        duration,
        say,
        say_json,
        say_table,
    )
    from graphville.lab.estimate import estimate

    found = asyncio.run(estimate(setup, ShownProgress()))
    if as_json:
        return say_json(found)
    cost = found["cost_usd"]
    say(
        f"{setup.scenario.name}, {found['hours']:g} h on {found['model']} ({found['profile']})",
        "bold",
    )
    money = "unknown: give --prices" if cost is None else f"${cost:.4f}" if cost else "none"
    say(f"  Calls   about {found['calls']:,}")
    say(f"  Tokens  about {found['prompt_tokens']:,} in and {found['completion_tokens']:,} out")
    say(f"  Money   {money}")
    say(f"  Time    {', at '.join(['about ' + duration(found['seconds']), *found['speed']])}")
    if kinds := found["by_question"]:
        say()
        say_table(
            ["question", "calls", "tokens"],
            [[k, u["calls"], u["tokens"]] for k, u in kinds.items()],
        )

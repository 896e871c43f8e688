"""A player's talk with a resident."""

from typing import Annotated

from typer import Argument, Option

from graphville.commands import options as o


def talk(
    run: o.Run,
    speaker: Annotated[str, Argument(help="Name a visitor, or a resident under your control.")],
    listener: Annotated[str, Argument(help="Name the resident who is to answer.")],
    text: Annotated[str, Argument(help="Give the speaker's words in quotes.")],
    private: Annotated[bool, Option("--private", help="Let nobody overhear.")] = False,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    max_calls: o.MaxCalls = None,
    plugins: o.Plugins = None,
    settings_file: o.SettingsFile = None,
    as_json: o.Json = False,
) -> None:
    """Say something to a resident, and get the answer at once.

    The clock does not move. The resident remembers the exchange, and may act on it.
    """
    options, changes = o.run_options_given(locals()), o.settings_given(locals())

    import asyncio

    from graphville.commands.output import ShownProgress, say, say_json
    from graphville.minds.journal import Origin
    from graphville.runs.player import line_of, talk_in
    from graphville.runs.run import Watcher

    class Shown(ShownProgress, Watcher):
        def fallback(self, origin: Origin, kind: str, problem: str) -> None:
            outcome = "Nothing was recorded for" if origin.measured else "The rule answered"
            self.note(f"{outcome} {origin.resident}'s '{kind}' question: {problem}.")

    line = line_of(speaker, listener, text, private)
    answered = asyncio.run(talk_in(run, line, Shown(), options, changes))
    if as_json:
        say_json(answered)
    else:
        say("{resident} ({mind} mind): {reply}".format(**answered))

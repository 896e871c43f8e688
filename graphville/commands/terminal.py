"""Shows a run as it goes, and turns Ctrl-C into a clean stop."""

import asyncio
import shlex
import signal
import time
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

from rich.live import Live
from rich.text import Text

from graphville.commands.output import (
    ShownProgress,
    console,
    counted,
    duration,
    plain,
    say,
    say_json,
)
from graphville.commands.report import say_report
from graphville.errors import RunStopped
from graphville.lab.past import Past
from graphville.lab.reports.narration import Narrator
from graphville.lab.reports.report import report
from graphville.lab.surveys.taking import survey_after_run
from graphville.lab.time_left import TimeLeft
from graphville.minds.journal import Origin
from graphville.minds.servers import keeping_servers
from graphville.runs.executors.interrupts import Asked
from graphville.runs.run import Run, RunOptions, Watcher, live
from graphville.runs.starting import Layer
from graphville.runs.storage.log import RunLog
from graphville.text.phrases import speaking, worded
from graphville.world.proposals import Event

SECONDS_BETWEEN_LOGGED_UPDATES = 30
_STYLES = {"reflection": "magenta", "object": "bold red", "intervention": "bold red", "plan": "dim"}


class Terminal(ShownProgress, Watcher):
    def __init__(self, stack: ExitStack, narrate: bool) -> None:
        self._stack = stack
        self._narrate = narrate
        self._out, self._errors = console(), console(stderr=True)
        self._day = ""

    def began(self, run: Run) -> None:
        self._run = run
        self._narrator = Narrator(len(run.town.residents), run.town.setup.scenario.language)
        self._last_tick = run.log.planned_ticks
        self._logged = time.monotonic()
        self._left = TimeLeft(run.town.setup, self._last_tick)
        # Lines can go above the status only if one console prints both.
        shown = self._out if self._narrate and self._out.is_terminal else self._errors
        if shown.is_terminal:
            self._errors = shown
            status = Live(
                console=shown,
                get_renderable=self._status,
                transient=True,
                refresh_per_second=2,
                redirect_stdout=False,
            )
            self._stack.enter_context(status)
        loop = asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            before = signal.signal(number, lambda *_: self._interrupted(loop))
            self._stack.callback(signal.signal, number, before)

    def ended(self) -> None:
        self._stack.close()

    def event(self, now: datetime, event: Event) -> None:
        passage = self._narrator.tell(event) if self._narrate else None
        if not passage:
            return
        if (day := f"{now:%A, %B} {now.day}") != self._day:
            self._day = day
            self._out.print(plain(f"\n{day}", "bold"))
        margin = " " * 9 if passage.is_speech else f"{now:%H:%M} "
        style = "cyan" if passage.is_speech else _STYLES.get(event.kind, "")
        self._out.print(plain(margin, "dim") + plain(passage.headline, style), soft_wrap=True)
        for detail in passage.details:
            self._out.print(plain(" " * 9 + detail, style), soft_wrap=True)

    def fallback(self, origin: Origin, kind: str, problem: str) -> None:
        outcome = "Nothing was recorded for" if origin.measured else "The rule answered"
        self.note(f"      ! {outcome} {origin.resident}'s '{kind}' question: {problem}.")

    def note(self, message: str) -> None:
        self._errors.print(plain(message, "yellow"), soft_wrap=True)

    def ticked(self, run: Run) -> None:
        now = time.monotonic()
        self._left.ticked(run.town.ticks, now)
        if now - self._logged > SECONDS_BETWEEN_LOGGED_UPDATES and not self._errors.is_terminal:
            self._logged = now
            self._errors.print(self._status(), soft_wrap=True)

    def _status(self) -> Text:
        town, spent = self._run.town, self._run.spent
        filled = 20 * town.ticks // self._last_tick
        parts = [
            f"{'█' * filled}{'░' * (20 - filled)} {100 * town.ticks // self._last_tick}%",
            f"{town.now:%a %H:%M}",
        ]
        if self._left.seconds and town.ticks < self._last_tick:
            parts.append(time_left(*self._left.seconds))
        parts += [counted(spent.calls, "call"), counted(spent.tokens, "token")]
        return plain(" · ".join([*parts, *[f"${spent.usd:.3f}"] * bool(spent.usd)]), "green")

    def _interrupted(self, loop: asyncio.AbstractEventLoop) -> None:
        # A second signal ends the process on the spot, which a run also survives.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        loop.call_soon_threadsafe(self._run.stop, "Interrupted.")
        waiting = "Stopping when the replies on their way are in. Ctrl-C again stops at once."
        loop.call_soon_threadsafe(self.note, waiting)


def time_left(least: float, most: float) -> str:
    if duration(least) == duration(most):
        return f"about {duration(most)} left"
    return f"{duration(least) if least > most / 5 else 'up'} to {duration(most)} left"


def watch(
    folder: Path,
    options: RunOptions,
    as_json: bool,
    quiet: bool,
    changes: Layer | None = None,
    hours: float | None = None,
) -> None:
    """Lives a run to its end, then sums it up."""
    started, stop, name = time.monotonic(), None, shlex.quote(str(folder))
    is_asked = False

    async def live_and_measure() -> None:
        with ExitStack() as stack:
            await live(folder, Terminal(stack, not (as_json or quiet)), changes, hours, options)
        await survey_after_run(folder, changes or {}, options.plugin_set, ShownProgress())

    try:
        asyncio.run(keeping_servers(live_and_measure()))
    except RunStopped as stopped:
        stop, is_asked = str(stopped), isinstance(stopped, Asked)
    except KeyboardInterrupt:
        stop = "Interrupted."
    plugins = "".join(f" --plugin {shlex.quote(source)}" for source in options.plugin_set.sources)
    advice = f"{stop}\nNothing is lost. To go on: graphville resume {name}{plugins}"
    advice += " --answer TEXT" * is_asked
    if stop and not as_json:
        raise RunStopped(advice)
    with RunLog.open(folder) as log:
        summary = report(Past(log))
        first = shlex.quote(log.setup.scenario.residents[0].name)
    if as_json:
        say_json({"run": str(folder), **summary, "stopped": stop})
        if stop:
            raise RunStopped(advice)
        return
    say(
        f"\nThe run in {folder} is finished ({duration(time.monotonic() - started)}).", "bold green"
    )
    say_report(summary)
    say("\nTry next:", "bold")
    say(f"  graphville view {name}{plugins}")
    with speaking(log.setup.scenario.language):
        question = worded("What are you busy with these days?")
    say(f'  graphville interview {name} {first} "{question}"')
    for topic, figures in list(summary["topics"].items())[:1]:
        for knower in figures["who"][-1:]:
            belief = shlex.quote(log.setup.scenario.topics[topic].statement)
            say(f"  graphville why {name} {shlex.quote(knower)} {belief}")
    say(f"  graphville graph {name} --resident {first}")
    say(f"  graphville resume {name} --hours 2{plugins}")

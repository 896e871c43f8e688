"""The command view, and the viewer that `run --view` keeps beside a run."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from graphville.commands import options as o


def view(
    run: Annotated[
        Path | None,
        Argument(
            help="Give the run's folder. Leave it out to see a recording of the bundled cafe."
        ),
    ] = None,
    port: Annotated[
        int,
        Option(
            min=0, max=65535, help="Serve the page on this port. With 0, any free port is used."
        ),
    ] = 0,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Print the page's address without opening a browser.")
    ] = False,
    mind: o.Mind = None,
    model: o.Model = None,
    base_url: o.BaseUrl = None,
    settings_file: o.SettingsFile = None,
    plugins: o.Plugins = None,
    as_json: o.Json = False,
) -> None:
    """Watch a live or finished run in the browser.

    The model flags choose the model for interviews and for judging. To continue a run that uses
    plug-ins, give them with --plugin.
    """
    given = o.settings_given(locals())

    from graphville.commands.output import say, say_json
    from graphville.viewer.server import Viewer

    with Viewer(run, port, given, plugins or ()) as viewer:
        if as_json:
            say_json({"url": viewer.url, "origin": viewer.origin, "token": viewer.token})
        else:
            if not run:
                say("This is a recording of cafe. To simulate a town: graphville run --view")
            say(f"Watch at {viewer.url}", "bold")
            say("Ctrl-C closes the viewer.", "dim")
        sys.stdout.flush()
        if not no_browser:
            _open_browser(viewer.launch_url)
        _wait_for_ctrl_c()


@contextmanager
def viewer_alongside(folder: Path, plugins: Sequence[str] | None = None) -> Iterator[None]:
    """Serves a run's page while the run is lived, and after. It is another process, so that
    nothing that the page does can slow the run or stop it."""
    import subprocess

    from graphville.commands.output import say

    command = [
        sys.executable,
        "-P",
        "-m",
        "graphville.viewer.server",
        str(folder),
        *(plugins or ()),
    ]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        assert server.stdout
        url, _, launch_url = server.stdout.readline().strip().partition(" ")
        if url:
            say(f"Watch at {url}", "bold", stderr=True)
            _open_browser(launch_url)
        yield
        if server.poll() is None:
            sys.stdout.flush()
            say(f"\nStill showing at {url}\nCtrl-C closes the viewer.", "bold", stderr=True)
            _wait_for_ctrl_c()


def _open_browser(url: str) -> None:
    """Only where there is a screen: a text browser would take over the terminal."""
    import threading
    import webbrowser

    has_screen = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    if has_screen or sys.platform in ("darwin", "win32"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _wait_for_ctrl_c() -> None:
    import signal

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(3600)

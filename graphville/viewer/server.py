"""Serves the page and the API on loopback, from a thread."""

import logging
import mimetypes
import os
import secrets
import socket
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import uvicorn
from fastapi import FastAPI, Response
from fastapi.responses import RedirectResponse
from fastapi.staticfiles import StaticFiles

from graphville.errors import InputError
from graphville.runs.storage.log import RunLog
from graphville.viewer import api, page
from graphville.viewer.guard import guarded, is_secret
from graphville.viewer.run_reader import RunReader, import_slow_modules
from graphville.viewer.talking import talk_routes

HOST = "127.0.0.1"
# Long enough for the page to have drawn its first frame.
SECONDS_BEFORE_SLOW_IMPORTS = 2


class Viewer:
    """Shows a run or, with none, the bundled recording. Port 0 takes any that is free."""

    def __init__(
        self,
        folder: Path | None,
        port: int = 0,
        given: Mapping[str, Any] | None = None,
        plugins: Sequence[str] = (),
    ) -> None:
        if folder:
            RunLog.open(folder).close()
        self.token = secrets.token_urlsafe(18)
        self._given, self._plugins = given or {}, plugins
        self._reader = RunReader(folder, self._given, plugins) if folder else None
        self._forks = ExitStack()
        self._shown: dict[Path, str] = {}
        self._socket = _listen(port)
        self.origin = f"http://{HOST}:{self._socket.getsockname()[1]}"
        self.url = f"{self.origin}/?token={self.token}" if folder else f"{self.origin}/"
        # Other users can read a browser's command line, so the address given to it works once.
        self._launch_key = secrets.token_urlsafe(18)
        self.launch_url = f"{self.origin}/launch/{self._launch_key}" if folder else self.url
        config = uvicorn.Config(
            self._app(), log_level="warning", lifespan="off", ws="none", timeout_graceful_shutdown=1
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._warming = threading.Timer(SECONDS_BEFORE_SLOW_IMPORTS, import_slow_modules)
        self._warming.daemon = True

    def __enter__(self) -> Self:
        self._thread.start()
        if self._reader:
            self._warming.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._warming.cancel()
        self._forks.close()
        # Uvicorn would print a traceback for each request that closing cuts short.
        logger = logging.getLogger("uvicorn.error")
        logger.disabled = self._server.should_exit = True
        self._thread.join()
        logger.disabled = False

    def _serve(self) -> None:
        try:
            self._server.run([self._socket])
        finally:
            self._socket.close()
            if self._reader:
                self._reader.close()

    def _app(self) -> FastAPI:
        app, reader = guarded(self.token), self._reader
        if not reader:
            html, policy = page.standalone(page.bundled_recording())
            headers = {"Content-Security-Policy": policy}
            app.get("/")(lambda: Response(html, headers=headers, media_type="text/html"))
            return app
        for router in (
            api.playback_routes(reader),
            api.memory_routes(reader),
            api.feed_routes(reader),
            api.control_routes(reader, self._show_fork),
            talk_routes(reader.folder, self._plugins),
        ):
            app.include_router(router, prefix="/api/v1")
        app.get("/launch/{key}", include_in_schema=False)(self._launch)
        # Windows' registry may say that a script is plain text, which browsers refuse to run.
        mimetypes.add_type("text/javascript", ".js")
        app.mount("/", StaticFiles(directory=page.STATIC, html=True))
        return app

    def _show_fork(self, folder: Path) -> str:
        if folder not in self._shown:
            viewer = Viewer(folder, 0, self._given, self._plugins)
            self._shown[folder] = self._forks.enter_context(viewer).url
        return self._shown[folder]

    async def _launch(self, key: str) -> Response:
        if not is_secret(key, self._launch_key):
            return RedirectResponse("/")
        self._launch_key = secrets.token_urlsafe(18)
        return RedirectResponse(f"/?token={self.token}")


def _listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        reason = os.strerror(error.errno or 0)
        raise InputError(f"Cannot listen on port {port}: {reason}. Give another --port.") from None
    # Without this, each answer on a connection that is kept open waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


if __name__ == "__main__":
    # For `run --view`: it serves until its input closes, which it does however the parent ends.
    with Viewer(Path(sys.argv[1]), plugins=sys.argv[2:]) as viewer:
        print(viewer.url, viewer.launch_url, flush=True)
        sys.stdin.read()

"""The process that holds llama.cpp's server, and that ends when its parent does.

Its orders are one line of JSON on standard input. That pipe closes however the parent ends.
"""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from graphville.minds.local.builds import PROGRAM
from graphville.minds.local.options import Options


def _run_package(orders: dict[str, Any], options: Options) -> None:
    sys.path.insert(0, str(Path(orders["path"]).parent))
    import xllamacpp

    params = options.as_parameters()
    params.model.path, params.api_keys = orders["weights"], [orders["key"]]
    params.hostnames, params.port = ["127.0.0.1"], orders["port"]
    params.slot_save_path, params.verbosity = orders["prefixes"] + os.sep, 1
    _server = xllamacpp.Server(params)
    sys.stdin.read()
    os._exit(0)


def _run_program(orders: dict[str, Any], options: Options) -> None:
    command = [orders["path"], "--model", orders["weights"], "--slot-save-path", orders["prefixes"]]
    command += ["--host", "127.0.0.1", "--port", str(orders["port"]), *options.as_arguments()]
    # Other users can read a command line.
    environment = os.environ | {"LLAMA_API_KEY": orders["key"]}
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment)

    def end_with_parent() -> None:
        sys.stdin.read()
        server.kill()

    threading.Thread(target=end_with_parent, daemon=True).start()
    code = server.wait()
    os._exit(code if code >= 0 else 128 - code)


if __name__ == "__main__":
    given = json.loads(sys.stdin.readline())
    run = _run_program if given["build"] == PROGRAM else _run_package
    run(given, Options(**given["options"]))

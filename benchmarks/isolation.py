"""Runs a command where there is no network but loopback, with a home folder of its own (Linux).

python -m benchmarks.isolation COMMAND...

Ray is started only so in tests and benchmarks, which makes sure that it reaches nobody.
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import constants

from graphville.minds.local.hub import cache_folder

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
UNSHARE = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]


def is_possible() -> bool:
    return bool(shutil.which("unshare")) and subprocess.run([*UNSHARE, "true"]).returncode == 0


def is_isolated() -> bool:
    return [name for _, name in socket.if_nameindex()] == ["lo"]


def isolated(*command: str | Path) -> list[str]:
    return [*UNSHARE, sys.executable, "-m", "benchmarks.isolation", *map(str, command)]


def main(command: list[str]) -> int:
    if not is_isolated():
        return subprocess.run(isolated(*command)).returncode
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH14x", b"lo", IFF_UP))
    with TemporaryDirectory() as home:
        own = {
            "GRAPHVILLE_CACHE": str(cache_folder()),
            "HOME": home,
            "RAY_TMPDIR": home,
            "HF_HOME": constants.HF_HOME,
            "HF_HUB_OFFLINE": "1",
        }
        return subprocess.run(command, env={**os.environ, **own}).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

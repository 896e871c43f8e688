"""A script that runs PostgreSQL in a temporary folder until its standard input closes.

That happens however its parent ends, even by SIGKILL, so no server and no file is left behind.
It prints one line: the folder, which holds the socket, or the reason that there is no server.
"""

import os
import pwd
import resource
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

# For each of the server's processes. A query that builds a giant value gets an error.
MOST_MEMORY = 256 * 2**20
LONGEST_SOCKET_FOLDER, SECONDS_TO_START = 50, 60
SETTINGS = {
    "listen_addresses": "",
    "shared_preload_libraries": "pg_stat_statements",
    "max_connections": 30,
    "shared_buffers": "32MB",
    "temp_file_limit": "100MB",
    "jit": "off",
    # The statistics must not drift while a slow model reads them.
    "autovacuum_naptime": "1d",
    # Nothing here outlives the run.
    "fsync": "off",
    "wal_level": "minimal",
    "max_wal_senders": 0,
    "max_wal_size": "128MB",
    "dynamic_shared_memory_type": "mmap",
}


def main(programs: Path, superuser: str) -> None:
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: sys.exit())
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    with tempfile.TemporaryDirectory(prefix="graphville-postgres-", dir=_parent()) as name:
        folder = Path(name)
        log, data = folder / "log", folder / "data"
        with log.open("wb") as output:
            how = _ordinary_user(folder)
            how |= {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output, "cwd": folder}
            initdb: list[str | Path] = [programs / "initdb", "-D", data, "-U", superuser]
            initdb += ["--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"]
            if subprocess.run(initdb, **how).returncode:
                raise OSError(log.read_text(errors="replace")[-300:])
            flags = [f"--{key}={value}" for key, value in SETTINGS.items()]
            postgres: list[str | Path] = [programs / "postgres", "-D", data, "-k", folder, *flags]
            with subprocess.Popen(postgres, **how) as server:
                try:
                    _wait_until_ready(server, data, log)
                    print(folder, flush=True)
                    sys.stdin.read()
                finally:
                    server.send_signal(signal.SIGQUIT)


def _parent() -> str:
    """A socket's path must be short, and under root another user must be able to reach it."""
    usual = Path(tempfile.gettempdir()).resolve()
    is_open = os.geteuid() or all(path.stat().st_mode & 1 for path in (usual, *usual.parents))
    return str(usual) if is_open and len(bytes(usual)) <= LONGEST_SOCKET_FOLDER else "/tmp"


def _ordinary_user(folder: Path) -> dict[str, Any]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return {}
    user = pwd.getpwnam("nobody")
    os.chown(folder, user.pw_uid, user.pw_gid)
    return {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}


def _wait_until_ready(server: "subprocess.Popen[bytes]", data: Path, log: Path) -> None:
    """The last line of postmaster.pid is the server's status."""
    deadline = time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(FileNotFoundError):
            if (data / "postmaster.pid").read_text().split()[-1:] == ["ready"]:
                return
        time.sleep(0.02)
    raise OSError(log.read_text(errors="replace")[-300:])


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]), sys.argv[2])
    except OSError as error:
        print("failed:", *str(error).split())

"""Finds PostgreSQL, and starts a private server that listens only on its own socket."""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from graphville.errors import InputError, RunStopped

SUPERUSER = "admin"
# Debian and Red Hat keep the server's programs off the PATH, in a folder for each version.
USUAL_FOLDERS = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin")
HOW_TO_INSTALL = (
    "Install version 13 or later with `apt-get install postgresql` or "
    "`conda install -c conda-forge postgresql`, or put the folder that has initdb on the PATH."
)


def find_programs() -> Path:
    """The folder of initdb and postgres: the one on the PATH, or else the newest."""
    if os.name != "posix":
        raise InputError("Database tasks run on Linux and macOS. On Windows, use WSL.")
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    found = [path for pattern in USUAL_FOLDERS for path in Path("/").glob(f"{pattern}/initdb")]
    if not found:
        raise InputError(f"Database tasks need PostgreSQL, which was not found. {HOW_TO_INSTALL}")
    return max(found, key=lambda path: [int(n) for n in re.findall(r"\d+", str(path))]).parent


@asynccontextmanager
async def private_server() -> AsyncIterator[Path]:
    """Yields the folder of its socket."""
    programs, script = find_programs(), Path(__file__).with_name("supervisor.py")
    # The server gets none of our variables, which may hold keys or name another server.
    kept = {key: os.environ[key] for key in ("TMPDIR", "LD_LIBRARY_PATH") if key in os.environ}
    supervisor = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", script, programs, SUPERUSER),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env={"PATH": os.defpath, "LC_ALL": "C", **kept},
        # A signal for our whole process group must not end it before it has tidied up.
        start_new_session=True,
    )
    assert supervisor.stdin and supervisor.stdout
    try:
        line = os.fsdecode(await supervisor.stdout.readline()).strip()
        if not line.startswith("/"):
            as_root = " Under root it runs as the user nobody, who must be able to read it."
            raise RunStopped(
                f"The PostgreSQL in {programs} did not start:{line.removeprefix('failed:')}\n"
                f"{HOW_TO_INSTALL}{as_root * (not os.geteuid())}"
            )
        yield Path(line)
    finally:
        supervisor.stdin.close()
        await supervisor.wait()

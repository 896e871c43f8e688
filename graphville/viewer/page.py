"""The page as one file, with a recording inside, which needs no server."""

import gzip
import hashlib
import json
import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from graphville.errors import InputError
from graphville.files import write_whole
from graphville.runs.storage.log import RunLog
from graphville.scenario.text_file import check_unused

STATIC = Path(__file__).parent / "static"
BUNDLED = Path(__file__).parent / "cafe.json.gz"
RECORDING_FORMAT = 1
MOST_RESIDENT_STEPS = 300_000
_IMPORT = re.compile(r'(?<=from ")\.{1,2}/[^"]+')
_STYLESHEET = re.compile(r'<link rel="stylesheet" href="([^"]+)">')
_ENTRY = '<script type="module" src="main.js"></script>'


def export_html(log: RunLog, out: Path) -> Path:
    """`out` is the file, or a folder to put it in. Nothing is overwritten."""
    from graphville.viewer.recording import parts

    path = out / "replay.html" if out.is_dir() else out
    check_unused(path)
    if len(log.setup.scenario.residents) * log.ticks > MOST_RESIDENT_STEPS:
        raise InputError(
            f"One page can hold {MOST_RESIDENT_STEPS:,} residents times steps, and this run has "
            "more. Export a fork from an earlier time, or use `graphville view`."
        )
    html, _ = standalone(parts(log))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, html)
    return path


def bundled_recording() -> list[tuple[str, Any]]:
    """It is kept as the API's answers, not as a log, so it owes nothing to the log's format."""
    return [*json.loads(gzip.decompress(BUNDLED.read_bytes()))["parts"].items(), ("bundled", True)]


def standalone(parts: Iterable[tuple[str, Any]]) -> tuple[str, str]:
    """The page and its content security policy. Each part is unpacked only when it is shown."""
    packed = {
        name: _base64(gzip.compress(json.dumps(part, separators=(",", ":")).encode(), 6, mtime=0))
        for name, part in parts
    }
    recording = json.dumps({"format": RECORDING_FORMAT, "parts": packed}).replace("<", "\\u003c")
    modules = {
        f"graphville/{path.relative_to(STATIC).as_posix()}": _module(path)
        for path in sorted(STATIC.rglob("*.js"))
    }
    import_map, entry = json.dumps({"imports": modules}), 'import "graphville/main.js";'
    hashes = " ".join(
        f"'sha256-{_base64(hashlib.sha256(script.encode()).digest())}'"
        for script in (import_map, entry)
    )
    policy = (
        f"default-src 'none'; script-src data: {hashes}; style-src 'unsafe-inline'; img-src data:"
    )
    html = _STYLESHEET.sub(
        lambda link: f"<style>{(STATIC / link[1]).read_text('utf-8')}</style>",
        (STATIC / "index.html").read_text("utf-8"),
    )
    scripts = f"""<meta http-equiv="Content-Security-Policy" content="{policy}">
        <script type="application/json" id="recording">{recording}</script>
        <script type="importmap">{import_map}</script><script type="module">{entry}</script>"""
    return html.replace(_ENTRY, scripts), policy


def _module(path: Path) -> str:
    """As a data URL, from which a relative import would lead nowhere."""
    folder = path.parent.relative_to(STATIC).as_posix()
    code = _IMPORT.sub(
        lambda found: posixpath.normpath(f"graphville/{folder}/{found[0]}"), path.read_text("utf-8")
    )
    return f"data:text/javascript;charset=utf-8;base64,{_base64(code.encode())}"


def _base64(data: bytes) -> str:
    return b64encode(data).decode()

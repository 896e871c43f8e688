"""Short digests of all that can change a result, to tell whether a stored one may be reused."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from graphville import __version__
from graphville.graphs.plugin_loader import ENTRY_POINTS
from graphville.graphs.plugin_set import PluginSet
from graphville.settings import Settings

# These decide whether and how fast a run finishes, but not what happens in it.
LIMITS = frozenset(
    {"max_calls", "max_tokens", "max_usd", "prices", "concurrency", "timeout", "patience"}
)


def fingerprint(*parts: Any) -> str:
    """Covers Graphville's version too. The parts are anything that JSON can hold."""
    text = json.dumps([__version__, *parts], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def of_settings(settings: Settings) -> dict[str, Any]:
    """The settings that can change a result. A model's file counts by its contents."""

    def of_model(values: dict[str, Any]) -> dict[str, Any]:
        kept = {key: value for key, value in values.items() if key not in LIMITS}
        if values["mind"] == "embedded" and (file := Path(values["model"] or "")).is_file():
            kept["model"] = _digest(file.resolve(), file.stat().st_mtime_ns)
        return kept

    values = settings.model_dump(mode="json")
    models = {name: of_model(model) for name, model in values["models"].items()}
    # Under staleness, the number of calls at once decides who is late.
    pace = {"concurrency": settings.concurrency} if settings.staleness else {}
    return of_model(values) | {"models": models} | pace


def of_plugins(plugin_set: PluginSet) -> list[list[str]]:
    """The code of plug-ins that were loaded from files or by their installed names."""

    def files(source: str) -> list[Path]:
        path = Path(source).expanduser()
        if path.is_file():
            return [path]
        return _files_of(entry_points(group=ENTRY_POINTS)[source].module)

    return [of_code(files(source)) for source in plugin_set.sources]


def of_code(files: Iterable[Path]) -> list[str]:
    """Digests of Python files, and of the user's own modules that they import, however deeply."""
    digests: dict[Path, str] = {}
    waiting = list(files)
    while waiting:
        if (file := waiting.pop().resolve()) not in digests:
            code = file.read_bytes()
            digests[file] = hashlib.sha256(code).hexdigest()
            imported = (path for name in _imports(code) for path in _files_of(name))
            waiting += [path for path in imported if not _is_installed(path)]
    return sorted(digests.values())


def _imports(code: bytes) -> Iterator[str]:
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError):
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module


def _files_of(module: str) -> list[Path]:
    """The source files of the whole package that a module belongs to. Nothing is imported."""
    name = module.partition(".")[0]
    if name in (*sys.stdlib_module_names, "graphville", "__main__") or not (
        spec := find_spec(name)
    ):
        return []
    if folders := spec.submodule_search_locations:
        return [file for folder in folders for file in Path(folder).rglob("*.py")]
    return [Path(spec.origin)] if spec.has_location and spec.origin else []


def _is_installed(path: Path) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts)


@lru_cache
def _digest(path: Path, modified: int) -> str:
    """`modified` only keeps the cache true."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

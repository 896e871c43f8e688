"""Finds and loads the plug-ins that a user names."""

import importlib.metadata
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from graphville.chance import number
from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.graphs import adapters
from graphville.graphs.plugin_set import PluginSet
from graphville.graphs.plugins import Plugin
from graphville.questions.custom import check_question

ENTRY_POINTS = "graphville.plugins"
MODULE_PREFIX = "_graphville_plugin_"


def load(sources: Sequence[str | Path | Plugin]) -> PluginSet:
    """Each source is a Python file, the name of an entry point, or a plug-in itself."""
    plugins = [p for s in sources for p in ([s] if isinstance(s, Plugin) else _found_in(str(s)))]
    plugin_set = PluginSet(
        tuple(dict.fromkeys(plugins)), tuple(s for s in sources if isinstance(s, str))
    )
    if twice := [name for name, count in Counter(plugin_set.names).items() if count > 1]:
        raise InputError(f"Two plug-ins are called '{twice[0]}'. Name it once, or rename one.")
    return plugin_set


def as_needed(plugin_set: PluginSet, needed: Sequence[str]) -> PluginSet:
    """A run holds only the names of its plug-ins, because opening one must never run code."""
    if missing := [name for name in needed if name not in plugin_set.names]:
        raise InputError(
            f"This run needs the plug-in{'s' * (len(missing) > 1)} {', '.join(missing)}. Give "
            "--plugin with the file or the installed name, as when it was started."
        )
    if extra := [name for name in plugin_set.names if name not in needed]:
        raise InputError(
            f"This run was made without the plug-in '{extra[0]}', and its past depends on that. "
            "Leave it out, or start a new run."
        )
    return PluginSet(
        tuple(sorted(plugin_set.plugins, key=lambda plugin: needed.index(plugin.name)))
    )


def _found_in(source: str) -> list[Plugin]:
    path = Path(source).expanduser()
    installed = importlib.metadata.entry_points(group=ENTRY_POINTS)
    if not path.is_file() and source not in installed.names:
        nearby = [*installed.names, *map(str, path.parent.glob("*.py"))]
        raise InputError(
            f"There is no file or installed plug-in called '{source}'."
            f"{did_you_mean(source, nearby)}"
        )
    try:
        found = _module(path) if path.is_file() else installed[source].load()
    except (Exception, SystemExit) as error:
        problem = adapters.described(error, str(path))
        raise InputError(f"Cannot load the plug-in {source}: {problem}") from None
    values = vars(found).values() if isinstance(found, ModuleType) else [found]
    for value in values:
        check_question(value)
    if plugins := [value for value in values if isinstance(value, Plugin)]:
        return plugins
    raise InputError(f'{source} defines no plug-in. It needs: plugin = graphville.Plugin("name")')


def _module(path: Path) -> ModuleType:
    """Compiled from its source each time, so that a mended file is never read from a cache."""
    module = ModuleType(f"{MODULE_PREFIX}{number(path.resolve())}")
    module.__file__ = str(path)
    # Pydantic and dataclasses look their classes' modules up.
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    return module

"""A user's tools, from plug-ins and from Python, and a digest of their code."""

import hashlib
import inspect
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from graphville.errors import InputError
from graphville.graphs import plugin_loader
from graphville.graphs.plugins import Plugin
from graphville.lab.fingerprint import of_plugins
from graphville.teams.tools.tool import Tool, as_tool, function_of


@dataclass(frozen=True)
class UserTools:
    tools: tuple[Tool, ...] = ()
    digest: str | None = None


def load_tools(plugins: Sequence[str | Path | Plugin], given: Sequence[object] = ()) -> UserTools:
    plugin_set = plugin_loader.load([p if isinstance(p, Plugin) else str(p) for p in plugins])
    loaded = plugin_set.plugins
    if empty := [plugin.name for plugin in loaded if not plugin._tools]:
        raise InputError(
            f"The plug-in '{empty[0]}' has no tool, and a team uses nothing else of a plug-in. "
            "Put @plugin.tool above a function."
        )
    tools = tuple(map(as_tool, [*(tool for plugin in loaded for tool in plugin._tools), *given]))
    names = Counter(tool.name for tool in tools)
    if taken := [name for name, count in names.items() if count > 1]:
        raise InputError(f"Two tools are called '{taken[0]}'. Rename one.")
    code = json.dumps([of_plugins(plugin_set), [[str(t.description), _source(t)] for t in tools]])
    return UserTools(tools, hashlib.sha256(code.encode()).hexdigest()[:16] if tools else None)


def _source(tool: Tool) -> str:
    try:
        return inspect.getsource(function_of(tool.runnable))
    except (OSError, TypeError):
        # Typed at a prompt, or compiled.
        return ""

"""Graphville: towns of generative agents who remember, reflect, plan, react and talk.

What this module names is the whole public API. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from graphville.errors import GraphvilleError, InputError, RunStopped

if TYPE_CHECKING:
    from graphville.api.memory_stream import MemoryStream
    from graphville.api.town import Town, aload, load, read
    from graphville.graphs.plugins import Plugin
    from graphville.nodes.me import Me
    from graphville.questions.custom import Question
    from graphville.teams.api import arun_team, run_team
    from graphville.world.channels.channel import Channel, Delivery

__version__ = "0.5.6"
__all__ = [
    "Channel", "Delivery", "GraphvilleError", "InputError", "Me", "MemoryStream", "Plugin",
    "Question", "RunStopped", "Town", "__version__", "aload", "arun_team", "load", "read",
    "run_team",
]  # fmt: skip

# Loaded on first use, which keeps `graphville --help` quick.
_HOMES = {
    "Channel": "world.channels.channel", "Delivery": "world.channels.channel",
    "Me": "nodes.me", "Plugin": "graphs.plugins", "Question": "questions.custom",
    "Town": "api.town", "aload": "api.town", "load": "api.town",
    "arun_team": "teams.api", "run_team": "teams.api",
    "MemoryStream": "api.memory_stream", "read": "api.town",
}  # fmt: skip


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphville' has no attribute '{name}'")
    return getattr(import_module(f"graphville.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

"""Finds plug-ins, and fits each resident with those that are meant for it."""

import importlib.metadata
import sys
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from graphville.chance import number
from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.graphs import adapters
from graphville.graphs.blueprint import Blueprint
from graphville.graphs.cognition import cognition
from graphville.graphs.plugins import Plugin
from graphville.memory.scoring import Scorer
from graphville.nodes.context import Identity
from graphville.nodes.me import profile_of
from graphville.questions.custom import check_question
from graphville.scenario.linking import match_name
from graphville.world.actions import Action
from graphville.world.rules import ActRule, TalkRule
from graphville.world.tree import WorldTree, is_object

ENTRY_POINTS = "graphville.plugins"
MODULE_PREFIX = "_graphville_plugin_"


@dataclass(frozen=True)
class PluginSet:
    """Some plug-ins, in the order in which they apply."""

    plugins: tuple[Plugin, ...] = ()
    # The files and names that they were loaded by.
    sources: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [plugin.name for plugin in self.plugins]

    @property
    def scorer(self) -> Scorer | None:
        return next((plugin._scorer for plugin in self.plugins if plugin._scorer), None)

    @property
    def act_rules(self) -> list[ActRule]:
        return [rule for plugin in self.plugins for rule in plugin._act_rules]

    @property
    def talk_rules(self) -> list[TalkRule]:
        return [rule for plugin in self.plugins for rule in plugin._talk_rules]

    @property
    def actions(self) -> dict[str, Action]:
        return {name: each for plugin in self.plugins for name, each in plugin._actions.items()}

    def check_actions(self, tree: WorldTree) -> None:
        names = [name for plugin in self.plugins for name in plugin._actions]
        for name, action in self.actions.items():
            if names.count(name) > 1:
                raise InputError(f"Two plug-ins have an action called '{name}'. Rename one.")
            if action.at and (action.at not in tree or is_object(action.at)):
                hint = did_you_mean(action.at, (a for a in tree.graph if not is_object(a)))
                raise InputError(
                    f"The action '{name}' is at '{action.at}', which is not a place or a room "
                    f"in this town.{hint}"
                )

    def for_resident(self, identity: Identity, everyone: Collection[str]) -> "PluginSet":
        return PluginSet(tuple(p for p in self.plugins if _is_for(p, identity, everyone)))

    def for_anyone(self) -> "PluginSet":
        return PluginSet(tuple(plugin for plugin in self.plugins if plugin._only is None))

    def check_names(self, everyone: Collection[str]) -> None:
        for plugin in self.plugins:
            for name in () if callable(plugin._only) else plugin._only or ():
                if not match_name(name, list(everyone)):
                    raise InputError(
                        f"The plug-in '{plugin.name}' is only for '{name}', who is not in this "
                        f"town.{did_you_mean(name, everyone)}"
                    )

    def blueprint(self) -> Blueprint:
        if len(scoring := [plugin.name for plugin in self.plugins if plugin._scorer]) > 1:
            raise InputError(f"A resident has one scorer, but {' and '.join(scoring)} bring one.")
        graph = cognition()
        if self.plugins:
            graph.nodes |= {
                "react": adapters.react_if_planned,
                "converse": adapters.converse_if_due,
            }
        for plugin in self.plugins:
            try:
                for edit in plugin._edits:
                    edit(graph)
                graph.check()
            except InputError as error:
                raise InputError(f"The plug-in '{plugin.name}' is badly wired: {error}") from None
        return graph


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


def _is_for(plugin: Plugin, identity: Identity, everyone: Collection[str]) -> bool:
    only, name = plugin._only, identity.persona.name
    if not callable(only):
        return only is None or any(
            wanted.casefold() in name.casefold() and match_name(wanted, list(everyone)) == name
            for wanted in only
        )
    with adapters.blaming("test", plugin.name, only, name):
        return bool(only(profile_of(identity)))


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

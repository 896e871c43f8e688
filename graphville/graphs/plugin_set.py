"""A run's plug-ins, and those of them that are meant for each resident.

LangGraph takes a second to import, and is left until a graph is wanted: reading a run needs none.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.scenario.linking import match_name
from graphville.world.actions import Action
from graphville.world.rules import ActRule, TalkRule
from graphville.world.tree import WorldTree, is_object

if TYPE_CHECKING:
    from graphville.graphs.blueprint import Blueprint
    from graphville.graphs.plugins import Plugin
    from graphville.memory.scoring import Scorer
    from graphville.nodes.context import Identity


@dataclass(frozen=True)
class PluginSet:
    """Some plug-ins, in the order in which they apply."""

    plugins: tuple["Plugin", ...] = ()
    # The files and names that they were loaded by.
    sources: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return [plugin.name for plugin in self.plugins]

    @property
    def scorer(self) -> "Scorer | None":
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

    def for_resident(self, identity: "Identity", everyone: Collection[str]) -> "PluginSet":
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

    def blueprint(self) -> "Blueprint":
        from graphville.graphs import adapters
        from graphville.graphs.cognition import cognition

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


def _is_for(plugin: "Plugin", identity: "Identity", everyone: Collection[str]) -> bool:
    from graphville.graphs import adapters
    from graphville.nodes.me import profile_of

    only, name = plugin._only, identity.persona.name
    if not callable(only):
        return only is None or any(
            wanted.casefold() in name.casefold() and match_name(wanted, list(everyone)) == name
            for wanted in only
        )
    with adapters.blaming("test", plugin.name, only, name):
        return bool(only(profile_of(identity)))

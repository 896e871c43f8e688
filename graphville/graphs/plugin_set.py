"""A run's plug-ins, and those of them that are meant for each resident.

LangGraph takes a second to import, and is left until a graph is wanted: reading a run needs none.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

from graphville.errors import InputError
from graphville.faults import did_you_mean
from graphville.graphs.wiring import Wiring, wiring_of
from graphville.scenario.linking import match_name
from graphville.world.actions import Action
from graphville.world.channels import CHANNELS
from graphville.world.channels.channel import Channel
from graphville.world.feeds.rankings import RANKINGS, Ranking
from graphville.world.rules import ActRule, TalkRule
from graphville.world.tree import WorldTree, is_object

if TYPE_CHECKING:
    from graphville.graphs.blueprint import Blueprint, Occasion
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

    @cached_property
    def channels(self) -> dict[str, Channel]:
        """With the built-in ones."""
        added = [each for plugin in self.plugins for each in plugin._channels.items()]
        if len(dict(added)) < len(added):
            raise InputError("Two plug-ins have a channel of the same name. Rename one.")
        return CHANNELS | dict(added)

    @property
    def rankings(self) -> dict[str, Ranking]:
        """With the built-in ones."""
        added = [each for plugin in self.plugins for each in plugin._rankings.items()]
        if len(dict(added)) < len(added):
            raise InputError("Two plug-ins have a ranking of the same name. Rename one.")
        return RANKINGS | dict(added)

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

    def blueprint(self, occasion: "Occasion" = "step") -> "Blueprint":
        """Each plug-in's edits apply to all of a resident's graphs."""
        from graphville.graphs.cognition import cognition
        from graphville.graphs.conversation import parting, turn

        if len(scoring := [plugin.name for plugin in self.plugins if plugin._scorer]) > 1:
            raise InputError(f"A resident has one scorer, but {' and '.join(scoring)} bring one.")
        graphs = {graph.occasion: graph for graph in (cognition(), turn(), parting())}
        for plugin in self.plugins:
            try:
                for edit, graph in product(plugin._edits, graphs.values()):
                    edit(graph)
                reached = {name for graph in graphs.values() for name in graph.reached()}
                for stranded in graphs["step"].nodes.keys() - reached:
                    raise InputError(
                        f"no edge leads to the node '{stranded}'. Place it `before` or `after` "
                        "another, or add an edge to it."
                    )
            except InputError as error:
                raise InputError(f"The plug-in '{plugin.name}' is badly wired: {error}") from None
        return graphs[occasion]

    def wirings(self) -> dict[str, Wiring]:
        """The shapes of a resident's step, and of a conversation with its part drawn in."""
        from graphville.graphs.conversation import build_conversation

        occasions: tuple[Occasion, ...] = ("step", "turn", "parting")
        step, *parts = (wiring_of(self.blueprint(each).compile()) for each in occasions)
        talk = wiring_of(build_conversation()).expanded(
            dict(zip(occasions[1:], parts, strict=True))
        )
        return {"wiring": step, "talk": talk}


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

"""A plug-in: changes to a resident's graph, its retrieval, the kernel's rules and channels."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from pydantic import BaseModel

from graphville.errors import InputError
from graphville.graphs import adapters, channel_adapters
from graphville.graphs.blueprint import Blueprint
from graphville.memory.scoring import Scorer
from graphville.nodes.me import Profile
from graphville.text.words import is_identifier
from graphville.world.actions import ACTIONS, Action
from graphville.world.channels import CHANNELS
from graphville.world.channels.channel import Channel
from graphville.world.feeds.rankings import RANKINGS, Ranking
from graphville.world.rules import ActRule, TalkRule

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
C = TypeVar("C", bound=type[Channel])
_ESSENTIAL = {"perceive": "observation", "plan": "planning"}


class Plugin:
    """`only` limits it to some residents: their names, or a test of a resident's profile."""

    def __init__(
        self, name: str, only: Collection[str] | Callable[[Profile], bool] | None = None
    ) -> None:
        if not (isinstance(name, str) and is_identifier(name)):
            raise InputError(f"A plug-in's name is one word, as in Plugin('mood'), not {name!r}.")
        self.name = name
        self._only = [only] if isinstance(only, str) else only
        self._edits: list[Callable[[Blueprint], None]] = []
        self._scorer: Scorer | None = None
        self._act_rules: list[ActRule] = []
        self._talk_rules: list[TalkRule] = []
        self._channels: dict[str, Channel] = {}
        self._rankings: dict[str, Ranking] = {}
        self._tools: list[object] = []
        self._actions: dict[str, Action] = {}

    def node(
        self,
        *bare: object,
        before: str | None = None,
        after: str | None = None,
        replace: str | None = None,
        then: str | None = None,
    ) -> Callable[[F], F]:
        """Decorates `f(me)`. A node placed with `then` is reached only by an edge of yours."""
        if bare or [before, after, replace, then].count(None) != 3:
            raise InputError(
                "A node needs just one of before=, after=, replace= and then=, as in "
                '@plugin.node(after="retrieve").'
            )

        def register(function: F) -> F:
            name, node = function.__name__, adapters.node(self.name, function, replace)

            def edit(graph: Blueprint) -> None:
                if before is not None:
                    graph.add_before(before, name, node)
                elif after is not None:
                    graph.add_after(after, name, node)
                elif replace is not None:
                    # Outside a talk, `converse` only walks up to someone, and that stays.
                    is_idle = (replace, graph.occasion) == ("converse", "step")
                    graph.replace(replace, name, None if is_idle else node)
                elif then is not None:
                    graph.add(name, node, then)

            self._edits.append(edit)
            return function

        return register

    def remove(self, node: str) -> None:
        if node in _ESSENTIAL:
            raise InputError(
                f"The other nodes cannot do without '{node}'. Replace it, or run with "
                f"--without {_ESSENTIAL[node]}."
            )
        self._edits.append(lambda graph: graph.remove(node))

    def edge(self, source: str, target: str, talking: bool = False) -> Callable[[F], F]:
        """Decorates `f(me) -> bool`. It is tried before the edges already there; in the turns of a
        conversation only if `talking`, and otherwise only outside them."""

        def register(function: F) -> F:
            when = adapters.condition(self.name, function)
            label = function.__name__.replace("_", " ").strip(" <>")

            def edit(graph: Blueprint) -> None:
                if talking == (graph.occasion != "step"):
                    graph.add_edge(source, target, label, when)

            self._edits.append(edit)
            return function

        return register

    def scorer(self, function: F) -> F:
        """Decorates `f(candidates)`, which returns a score for each memory."""
        self._scorer = adapters.scorer(self.name, function)
        return function

    def action(
        self, arguments: type[BaseModel], *, at: str | None = None, offered: bool = True
    ) -> Callable[[F], F]:
        """Decorates `f(arguments, scene)`, which returns its reason to refuse, or None. Its
        docstring tells residents what it is for. Unless `offered`, only `me.attempt` does it."""
        if not (isinstance(arguments, type) and issubclass(arguments, BaseModel)):
            raise InputError(
                "An action needs a Pydantic model for its arguments, as in @plugin.action(Baking)."
            )

        def register(function: F) -> F:
            made = adapters.action(self.name, function, arguments, at, offered)
            if (name := function.__name__) in (*ACTIONS, *self._actions):
                raise InputError(f"There is already an action called '{name}'. Rename this one.")
            self._actions[name] = made
            return function

        return register

    def act_rule(self, function: F) -> F:
        """Decorates `f(act, scene)`, which returns its reason to refuse, or None."""
        self._act_rules.append(adapters.rule(self.name, function))
        return function

    def talk_rule(self, function: F) -> F:
        """Decorates `f(talk, scene)`, which returns its reason to refuse, or None."""
        self._talk_rules.append(adapters.rule(self.name, function))
        return function

    def channel(self, kind: C) -> C:
        """Decorates a subclass of `Channel`."""
        if not (isinstance(kind, type) and issubclass(kind, Channel)):
            raise InputError("A channel is a class, as in: class Radio(graphville.Channel)")
        given = kind()
        if given.name in (*CHANNELS, *self._channels):
            raise InputError(f"There is already a channel called '{given.name}'. Rename this one.")
        if not (given.minutes is None or 0 < given.minutes < 1e8):
            raise InputError("A channel's `minutes` should be more than 0, or None for no end.")
        self._channels[given.name] = channel_adapters.Checked(self.name, given)
        return kind

    def ranking(self, function: F) -> F:
        """Decorates `f(feed)`, which returns posts in the order in which to show them."""
        checked = channel_adapters.ranking(self.name, function)
        if (name := function.__name__.lower()) in (*RANKINGS, *self._rankings):
            raise InputError(f"There is already a ranking called '{name}'. Rename this one.")
        self._rankings[name] = checked
        return function

    def tool(self, function: T) -> T:
        """Decorates a typed function that a team's members may call, or takes a LangChain tool."""
        self._tools.append(function)
        return function

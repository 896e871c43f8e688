"""Makes nodes, routers, scorers, rules and actions of a plug-in's plain code."""

import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np
from langgraph.errors import GraphInterrupt
from pydantic import BaseModel

from graphville.errors import InputError, RunStopped
from graphville.graphs.blueprint import Condition, Node, View
from graphville.memory.scoring import Candidates, Scorer
from graphville.memory.stream import Numbers
from graphville.nodes.me import Me
from graphville.nodes.state import Step
from graphville.nodes.talk.speak import say
from graphville.nodes.thinker import Thinker
from graphville.questions.custom import ASKABLE, unaskable
from graphville.text.phrases import worded
from graphville.text.words import one_line
from graphville.world.actions import Action, Deal, Refusal
from graphville.world.proposals import Proposal
from graphville.world.rules import Situation, areas
from graphville.world.scene import ActionScene, Scene

Function = Callable[..., Any]


def node(plugin: str, function: Function, replacing: str | None) -> Node:
    """A replacement is spared the bookkeeping that other nodes count on."""
    check_signature(function, "me")

    async def run(state: Step, runtime: View) -> Step:
        me = Thinker(function.__name__, state, runtime.context)
        if replacing == "converse" and me.context.controlled:
            await say(me, state["dialogue"].dictated)
            return me.update()
        if replacing == "reflect":
            me.state.unreflected = 0
        with blaming("node", plugin, function, me.name):
            view = Me(plugin, me, state)
            if await _result(function(view)) is not None:
                raise TypeError("a node returns nothing: change me.state(...) in place")
            view._keep_states()
        return me.update({"change": None} if replacing == "plan" else None)

    return run


def condition(plugin: str, function: Function) -> Condition:
    check_signature(function, "me")

    async def holds(state: Step, runtime: View) -> bool:
        me = Thinker(function.__name__, state, runtime.context)
        with blaming("edge", plugin, function, me.name):
            return bool(await _result(function(Me(plugin, me, state))))

    return holds


def scorer(plugin: str, function: Function) -> Scorer:
    check_signature(function, "candidates", waits=False)

    def score(candidates: Candidates) -> Numbers:
        with blaming("scorer", plugin, function, candidates.memories[0].resident):
            scores = np.asarray(function(candidates), np.float64)
            if scores.shape != candidates.scores.shape or np.isnan(scores).any():
                raise ValueError("a scorer returns one number for each of candidates.memories")
            return scores

    return score


def rule(plugin: str, function: Function) -> Callable[[Situation, Proposal], str | None]:
    check_signature(function, "proposal", "scene", waits=False)

    @wraps(function)
    def check(now: Situation, proposal: Proposal) -> str | None:
        with blaming("rule", plugin, function, proposal.resident):
            reason = function(proposal, Scene(now.world, now.start, now.headcount))
            if not isinstance(reason, str | None):
                raise TypeError("a rule returns its reason to refuse, in words, or None")
            return one_line(reason) if reason else None

    return check


def action(
    plugin: str, function: Function, arguments: type[BaseModel], at: str | None, offered: bool
) -> Action:
    check_signature(function, "arguments", "scene", waits=False)
    if offered and (field := unaskable(arguments)):
        raise InputError(f"The action '{function.__name__}' cannot ask for '{field}'. {ASKABLE}.")

    def draft(given: BaseModel, deal: Deal) -> None:
        if at and at not in areas(deal.world.area_of(deal.resident)):
            raise Refusal(worded("this is possible only at {}", at))
        deal.text = worded("{} did this: {}", deal.resident, function.__name__.replace("_", " "))
        with blaming("action", plugin, function, deal.resident):
            reason = function(given, ActionScene(deal))
            if not isinstance(reason, str | None):
                raise TypeError("an action returns its reason to refuse, in words, or None")
        if reason:
            raise Refusal(one_line(reason))

    return Action(arguments, draft, one_line(function.__doc__ or ""), offered, at)


@contextmanager
def blaming(part: str, plugin: str, function: Function, resident: str) -> Iterator[None]:
    try:
        yield
    except (RunStopped, Refusal, GraphInterrupt):
        raise
    except (Exception, SystemExit) as error:
        what = f"The {part} '{function.__name__}' of the plug-in '{plugin}'"
        problem = described(error, function.__code__.co_filename)
        raise RunStopped(f"{what} failed for {resident}: {problem}") from error


def described(error: BaseException, file: str) -> str:
    """With the last line of the user's own file that it passed through."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    where = f" ({Path(file).name}, line {frames[-1].lineno})" if frames else ""
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{kind}{error}{where}"


async def _result(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value


def check_signature(function: Function, *parameters: str, waits: bool = True) -> None:
    form = f"def {getattr(function, '__name__', 'name')}({', '.join(parameters)})"
    if not inspect.isfunction(function) or (inspect.iscoroutinefunction(function) and not waits):
        raise InputError(f"This must be a plain function: {form}")
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        raise InputError(f"This function takes the wrong arguments. Write: {form}") from None

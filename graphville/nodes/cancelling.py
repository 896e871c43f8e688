"""A small model cancels plans too readily after a talk, so narrower questions check each."""

from datetime import datetime

from graphville.nodes.thinker import Thinker
from graphville.questions.called_off import OFF, ONLY_THE_SPEAKER, CalledOff, WhoStaysAway
from graphville.questions.changes import DROP, NEW, Change
from graphville.questions.header import Intention
from graphville.questions.intend import IntendAfterTalk


async def borne_out(thinker: Thinker, asked: IntendAfterTalk, listed: list[Change]) -> list[Change]:
    """A plan whose time a new one takes needs no check."""
    starts = [start for c in listed if c.change == NEW and (start := c.when(thinker.now)[1])]
    kept = []
    for change in listed:
        verb, _, letter = change.change.partition(" ")
        old = asked.header.lettered[letter] if verb == DROP else None
        if not old or _is_displaced(old, starts) or await _is_off(thinker, asked, old):
            kept.append(change)
    return kept


def _is_displaced(meant: Intention, starts: list[datetime]) -> bool:
    return any(meant.start and meant.end and meant.start <= each < meant.end for each in starts)


async def _is_off(thinker: Thinker, asked: IntendAfterTalk, meant: Intention) -> bool:
    name, lines = asked.header.name, asked.lines
    if meant.person not in asked.others:
        theirs = WhoStaysAway(lines=[line for line in lines if line[0] != name])
        if (await thinker.ask(theirs)).who == ONLY_THE_SPEAKER:
            lines = [line for line in lines if line[0] == name]
    # Shown the place, it takes any trouble there for the end of the plan.
    plan = meant.model_copy(update={"place": None}).shown(thinker.now.date())
    question = CalledOff(name=name, plan=plan, lines=lines)
    return bool(lines) and (await thinker.ask(question)).said == OFF

"""A small model cancels plans too readily after a talk, so narrower questions check each."""

from datetime import datetime

from graphville.nodes.thinker import RETOLD, Thinker
from graphville.questions.called_off import OFF, ONLY_THE_SPEAKER, CalledOff, WhoStaysAway
from graphville.questions.changes import DROP, NEW, Change
from graphville.questions.header import Intention
from graphville.questions.intend import IntendAfterTalk


async def borne_out(thinker: Thinker, asked: IntendAfterTalk, listed: list[Change]) -> list[Change]:
    """The cancellations come first, so that what takes a plan's place is not taken for it."""
    new = [(each, each.when(thinker.now)[1]) for each in listed if each.change == NEW]
    cancelled, others = [], []
    for change in listed:
        verb, _, letter = change.change.partition(" ")
        if verb != DROP:
            others.append(change)
            continue
        old = asked.header.lettered[letter]
        if any(start == old.start and _is_anew(thinker, each, old) for each, start in new):
            continue
        # One in the very same place and time may be that plan in other words.
        rivals = (start for each, start in new if (each.place, start) != (old.place, old.start))
        if any(_is_during(start, old) for start in rivals) or await _is_off(thinker, asked, old):
            cancelled.append(change)
    return cancelled + others


def _is_anew(thinker: Thinker, new: Change, old: Intention) -> bool:
    """Whether it only lists the same plan again, in the same words or much the same."""
    if new.what == old.what or not (new.what and old.start and new.place == old.place):
        return new.what == old.what
    ours, theirs = thinker.commons.mind.embed([new.what, old.what])
    return bool((ours @ theirs).round(4) >= RETOLD)


def _is_during(moment: datetime | None, meant: Intention) -> bool:
    return bool(moment and meant.start and meant.end and meant.start <= moment < meant.end)


async def _is_off(thinker: Thinker, asked: IntendAfterTalk, meant: Intention) -> bool:
    name, lines = asked.header.name, asked.lines
    if meant.person not in asked.others:
        theirs = WhoStaysAway(lines=[line for line in lines if line[0] != name])
        if (await thinker.ask(theirs)).who == ONLY_THE_SPEAKER:
            # A host's polite answer to a refusal does not call off a plan of its story.
            is_own = meant.id in asked.fixed and not meant.person
            lines = [line for line in lines if line[0] == name and not is_own]
    # Shown the place, it takes any trouble there for the end of the plan.
    plan = meant.model_copy(update={"place": None}).shown(thinker.now.date())
    question = CalledOff(plan=plan, lines=lines)
    return bool(lines) and (await thinker.ask(question)).said == OFF

"""A small model copies times from the wrong part of its prompt. These put back what was given."""

from collections.abc import Sequence
from datetime import datetime

from graphville.memory.records import Memory
from graphville.nodes.thinker import Thinker
from graphville.questions.changes import Change
from graphville.questions.intend import IntendAfterTalk, Resolve
from graphville.text.calendar import clocks_in
from graphville.text.times import read_clock


def as_in_the_story(thinker: Thinker, answer: Resolve, story: Sequence[Memory]) -> list[Change]:
    changes = [_undated_if_present(each, thinker.now) for each in _as_quoted(answer)]
    if clocks_in(answer.thought):
        return changes
    statements = (thinker.memory(thinker.nearest(each.what or "", story)[0]) for each in changes)
    return list(map(_as_written, changes, statements))


def as_in_the_talk(asked: IntendAfterTalk, answer: Resolve) -> list[Change]:
    """For a later day with no time, it copies the clock's, though nobody said it."""
    now, said = asked.header.now, _on_the_dial(" ".join(text for _, text in asked.lines))

    def is_copied(change: Change) -> bool:
        start = change.when(now)[1]
        is_the_clocks = start and start != now and start.time() == now.time()
        return bool(is_the_clocks) and (now.hour % 12 * 60 + now.minute) not in said

    return [_at(each, None) if is_copied(each) else each for each in answer.intentions]


def _as_quoted(answer: Resolve) -> list[Change]:
    """It may quote a story's one time rightly, and then list another."""
    timed, quoted = [each for each in answer.intentions if each.time], _on_the_dial(answer.thought)
    listed = _on_the_dial(timed[0].time or "") if len(timed) == len(quoted) == 1 else {}
    if not listed or listed.keys() & quoted.keys():
        return answer.intentions
    return [_at(each, *quoted.values()) if each.time else each for each in answer.intentions]


def _undated_if_present(change: Change, now: datetime) -> Change:
    """It gives the clock's time and date to whatever has none, and may make up an end."""
    day, start, _ = change.when(now)
    is_copied = day == now.date() and start in (None, now)
    return change.model_copy(update={"time": None, "day": None}) if is_copied else change


def _as_written(change: Change, statement: Memory) -> Change:
    """Having quoted no time, it may list other hours than the statement gives. A lone time is left
    as it is, since it may be only the end, as in '5 to 7pm'."""
    written, listed = _on_the_dial(statement.text), _on_the_dial(change.time or "")
    if not listed or len(written) != 2 or listed.keys() & written.keys():
        return change
    return _at(change, "-".join(written.values()))


def _at(change: Change, time: str | None) -> Change:
    return change.model_copy(update={"time": time})


def _on_the_dial(text: str) -> dict[int, str]:
    """Each clock time in a text, by its minute in the half day."""
    read = ((read_clock(clock), clock) for clock in clocks_in(text))
    return {minute % (12 * 60): clock for minute, clock in read if minute is not None}

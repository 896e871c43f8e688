"""Goes by the books: what it got to is done, and a day leaves nothing to think over."""

from graphville.questions.outcome import Outcome, Result
from graphville.questions.review import Reckoning, Review
from graphville.rules.reader import Reader
from graphville.text.phrases import worded


def outcome(asked: Outcome, reader: Reader) -> Result:
    meant, name = asked.intention, asked.header.who.name
    is_done = bool(meant.start and False not in (asked.was_there, asked.talked))
    phrase = "{name} has done this: {it}" if is_done else "{name} missed this: {it}"
    return Result(
        happened=worded(phrase, name=name, it=meant.what), fate="done" if is_done else "missed"
    )


def review(asked: Review, reader: Reader) -> Reckoning:
    return Reckoning(day=None)

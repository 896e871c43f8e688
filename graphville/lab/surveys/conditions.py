"""Whether a step of a questionnaire is for someone."""

import math
from collections.abc import Collection, Mapping

from graphville.scenario.questionnaire import BETWEEN, When


def holds(when: When, values: Mapping[str, str], shown: Collection[str]) -> bool:
    """`values` are the answers, fields and attributes. `shown` names the steps that were taken."""
    value = values.get(when.of or "", "").casefold()
    amount, parts = _number(value), value.split(BETWEEN)
    equals = [wanted.casefold() for wanted in when.equals or ()]
    tests = (
        not equals or any(each in parts or _number(each) == amount for each in equals),
        when.contains is None or when.contains.casefold() in value,
        when.above is None or amount > when.above,
        when.below is None or amount < when.below,
        when.at_least is None or amount >= when.at_least,
        when.at_most is None or amount <= when.at_most,
        when.answered in (None, bool(value)),
        when.shown in (None, when.of in shown),
        all(holds(inner, values, shown) for inner in when.all or ()),
        when.any is None or any(holds(inner, values, shown) for inner in when.any),
        not any(holds(inner, values, shown) for inner in when.none or ()),
    )
    return all(tests)


def _number(text: str) -> float:
    """What is no number is neither above, below nor equal to any."""
    try:
        return float(text)
    except ValueError:
        return math.nan

"""The time left that a run shows, on made-up clocks."""

import random
from itertools import accumulate

import pytest

from graphville.commands.terminal import time_left
from graphville.lab.time_left import TimeLeft
from graphville.runs.starting import set_up
from graphville.scenario.reader import load_scenario

CAFE = set_up(load_scenario("cafe"), {})


def forecasts(costs):
    """After each tick, the range that is shown and the truth."""
    left = TimeLeft(CAFE, len(costs))
    for ticks, clock in enumerate(accumulate(costs), 1):
        left.ticked(ticks, clock)
        yield left.seconds, sum(costs[ticks:])


def test_a_busy_start_is_not_taken_for_the_pace():
    shown = list(forecasts([240, 130, 1, 1, 1, 1, 40, 120, 1, 1, 1, 1, 90, 1, 1, 1, 1, 1]))
    assert [seconds for seconds, _ in shown[:5]] == [None] * 5
    assert all(low <= truth <= high < 16 * 60 for (low, high), truth in shown[5:])


def test_the_night_is_free():
    awake_until_eleven = [10] * 84 + [6.67] * 6 + [0] * 42
    (low, high), truth = list(forecasts(awake_until_eleven))[41]
    assert (low, high) == pytest.approx((truth, truth), rel=0.01)


def test_the_range_mostly_holds_when_talks_come_by_chance():
    dice, held = random.Random(0), []
    for _ in range(20):
        costs = [dice.expovariate(1 / 60) * (dice.random() < 0.4) + 1 for _ in range(30)]
        held += [s[0] <= truth <= s[1] for s, truth in list(forecasts(costs))[5:-1]]
    assert sum(held) / len(held) > 0.75


@pytest.mark.parametrize(
    ("seconds", "said"),
    [((0, 600), "up to 10 min left"), ((300, 600), "5 min to 10 min left"), ((590, 610), "about 10 min left")],
)  # fmt: skip
def test_a_range_is_shown_as_wide_as_it_is(seconds, said):
    assert time_left(*seconds) == said

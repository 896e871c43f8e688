"""Confidence intervals keep to a measure's range, and hold the truth as often as they claim."""

import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.coverage import coverage
from graphville.lab.intervals import (
    Figure,
    count_among,
    difference,
    effect_size,
    interval,
    share,
)


def test_other_measures_get_students_t_within_their_range():
    # t(0.975, 4) = 2.7764, and the standard error is 1.5811 / sqrt(5).
    runs = [Figure(value) for value in (1, 2, 3, 4, 5)]
    assert interval(runs) == pytest.approx((3, 1.0368, 4.9632), abs=1e-4)
    assert difference(runs, [Figure(4)] * 5) == pytest.approx((-1, -2.9632, 0.9632), abs=1e-4)
    assert interval([Figure(value, 1, 7) for value in (1, 1, 7)]) == (3, 1, 7)
    assert interval([Figure(2)] * 5) == interval([Figure(2)]) == (2, None, None)


@pytest.mark.parametrize("hits", range(6))
def test_yes_or_no_gets_the_exact_binomial_interval(hits):
    runs = [share(n < hits, 1) for n in range(5)]
    assert interval(runs)[1:] == pytest.approx(stats.binomtest(hits, 5).proportion_ci())


def test_a_run_in_which_all_answer_alike_counts_as_one_answer():
    alike, apart = ([share(n, 20) for n in each] for each in ([0, 20] * 3, [10] * 6))
    assert interval(alike)[1:] == pytest.approx(stats.binomtest(3, 6).proportion_ci())
    assert interval(apart)[1:] == pytest.approx(stats.binomtest(60, 120).proportion_ci())


@given(st.integers(1, 30), st.data())
def test_a_share_and_its_difference_have_width_and_keep_to_their_range(size, data):
    pairs = st.tuples(st.integers(0, size), st.integers(0, size))
    drawn = data.draw(st.lists(pairs, min_size=2, max_size=12))
    ours, theirs = ([count_among(n, size) for n in each] for each in zip(*drawn, strict=True))
    for (mean, low, high), least in ((interval(ours), 0), (difference(ours, theirs), -size)):
        assert least <= low <= mean <= high <= size
        assert high - low > 0
    gap, low, high = difference(ours, theirs)
    assert difference(theirs, ours) == pytest.approx((-gap, -high, -low))


def test_a_clear_effect_is_found_on_five_seeds():
    quiet, told = ([share(n, 25) for n in each] for each in ([4, 6, 5, 7, 3], [12, 15, 11, 14, 13]))
    assert difference(told, quiet)[1] > 0.15
    assert difference([share(1, 1)] * 5, [share(0, 1)] * 5)[1] > 0


@pytest.mark.parametrize(("people", "herding"), [(1, 0), (6, 0), (6, 0.5), (25, 0.1), (25, 0.8)])
@pytest.mark.parametrize(("seeds", "shares"), [(3, (0.5, 0.6)), (5, (0.1, 0.3)), (12, (0.95, 0.5))])
def test_intervals_hold_the_truth_in_simulated_experiments(people, herding, seeds, shares):
    for is_paired in (False, True):
        dice = np.random.default_rng(people + seeds)
        found = coverage(dice, 120, seeds, people, herding, shares, is_paired)
        # Two standard errors below 95%.
        assert min(found["share"], found["difference"]) >= 0.91


def test_the_simulation_tells_an_interval_that_does_not_fit():
    assert coverage(np.random.default_rng(0), 120, 5, 1, 0, (0.1, 0.3), False)["t"] < 0.6


def test_effect_sizes_match_their_definitions():
    gaps = [1.0, 2.5, -0.5, 3.0, 1.5, 2.0]
    size, low, high = effect_size([Figure(gap + 1) for gap in gaps], [Figure(1)] * 6)
    plain = statistics.mean(gaps) / statistics.stdev(gaps)
    # The mean of a noncentral t shows by how much the plain ratio overstates.
    assert size == pytest.approx(plain / stats.nct.mean(5, 1))
    assert effect_size([Figure(1), Figure(3)], [Figure(0)] * 2) == (None, None, None)
    tails = [stats.nct.cdf(plain * 6**0.5, 5, end * 6**0.5) for end in (low, high)]
    assert tails == pytest.approx([0.975, 0.025], abs=1e-4)
    assert effect_size([Figure(2)] * 3, [Figure(0)] * 3) == (None, None, None)
    of_shares = effect_size([share(n, 2) for n in range(3)], [share(0, 2)] * 3)
    assert of_shares == (pytest.approx(0.5642, abs=1e-4), None, None)

"""The intervals, against exact binomial tails."""

import numpy as np
import pytest
from scipy.stats import binom

from partition_grader.bounds import DELTA, MAX_COMPARISONS, hoeffding, interval
from partition_lab.engine.trials import REPLAYS


def outside(n, p, low, high):
    return binom.cdf(np.ceil(low * n) - 1, n, p) + binom.sf(np.floor(high * n), n, p)


@pytest.mark.parametrize("n", [1, 7, 300, 24_000])
@pytest.mark.parametrize("bernstein", [False, True])
def test_a_binomial_mean_leaves_its_interval_less_often_than_delta(n, bernstein):
    p = np.array([0, 1e-30, 1e-14, 1e-6, 0.003, 0.2, 0.5, 0.9, 1 - 1e-9, 1])
    low, high = interval(p, n, variance=p * (1 - p) if bernstein else None)
    assert (outside(n, p, low, high) <= DELTA).all()
    assert (high - p <= hoeffding(n) + 1e-5).all()


def test_bernstein_holds_and_is_tighter_when_groups_differ():
    # Half the rows are always on, and half are rare coins.
    n, rare = 24_000, 0.01
    mean, variance = (1 + rare) / 2, rare * (1 - rare) / 2
    low, high = interval(mean, n, variance=variance)
    assert outside(n // 2, rare, 2 * low - 1, 2 * high - 1) <= DELTA
    assert high - low < np.diff(interval(mean, n))[0] / 4


def test_the_union_over_a_whole_check_is_below_one_in_a_billion():
    assert MAX_COMPARISONS * 2 * DELTA + 2.0 ** (1 - REPLAYS) < 1e-9

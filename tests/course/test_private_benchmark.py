"""The benchmark's exercises of one cell: every right form passes, and every wrong one fails."""

import pytest

from benchmarks.private import EXERCISES, measure

# The benchmark itself runs them all. These need a tall case, a large result, a mean and a sweep.
KEPT = ["metropolis", "sample_gaussian", "cd1", "ising_sweep", "effective_size"]


@pytest.mark.slow
@pytest.mark.parametrize("name", KEPT)
def test_verdicts(name):
    row = measure(name, seed=1)
    assert (row.refused, row.passed) == ([], [])
    assert len(row.wrong) == len(EXERCISES[name][2]) > 3

"""Log-weights of ordinary size, and of a size that exp cannot take."""

import numpy as np
from hypothesis import strategies as st

from partition_grader.strategies import normal, reals
from partition_lab.engine.calls import Array

log_weights = st.integers(1, 8).flatmap(reals)
log_z_values = reals(1).map(lambda x: float(x[0]))
shifts = st.sampled_from([1000.0, -1000.0, 4000.0, -4000.0])


def far_apart(rng: np.random.Generator) -> Array:
    """The largest are neither first nor last, and are far from the mean and the median."""
    return np.asarray(normal(rng, 7, 0.7) + 2000 * np.array([-1, -1, 0, 1, 1, -1, -1]))

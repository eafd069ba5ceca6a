"""A score that depends on the level of noise, for the cases of lesson 12."""

import numpy as np
from numpy.random import Generator

from partition_grader.specs._langevin import Field
from partition_lab.engine.calls import Array


def blurred(rng: Generator, d: int) -> tuple[Array, Field]:
    """(mean, grad_log_p) of a Gaussian. It also takes a single row, or a tensor."""
    mean, variance = rng.uniform(-2, 2, d).round(1), rng.uniform(0.2, 0.5, d).round(2)
    return mean, lambda x, sigma: (mean - np.asarray(x)) / (variance + np.asarray(sigma) ** 2)

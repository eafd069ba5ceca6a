"""A Markov chain on a few states, and how fast it forgets where it started."""

import numpy as np

from .arrays import Array


def law_after(p: Array, T: Array, k: int) -> Array:
    """The law of a chain k steps after it had the law p, where T[i, j] = P(next j | now i)."""
    return np.asarray(p @ np.linalg.matrix_power(T, k))


def distance_to_equilibrium(start: Array, T: Array, p: Array, n_steps: int) -> Array:
    """The total variation distance from p after 0, 1, ..., n_steps steps: (n_steps + 1,)."""
    laws = [start]
    for _ in range(n_steps):
        laws.append(laws[-1] @ T)
    return np.abs(np.array(laws) - p).sum(axis=1) / 2

"""Binary states: listing them, numbering them and drawing them."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats

MAX_LISTED_UNITS = 22  # 2**22 rows of 22 floats take 0.7 GB


def all_states(n: int) -> Array:
    """Every state of n binary units, (2**n, n), counting up with unit 0 as the highest bit."""
    if not 0 <= n <= MAX_LISTED_UNITS:
        raise ValueError(f"can list the states of 0 to {MAX_LISTED_UNITS} units, not {n}")
    return (np.arange(2**n)[:, None] & _place_values(n) > 0).astype(np.float64)


def state_index(s: ArrayLike) -> Array:
    """The row of `all_states` that holds each state: (..., n) -> (...) integers."""
    bits = np.asarray(s).astype(np.int64)
    return bits @ _place_values(bits.shape[-1])


def bernoulli(p: ArrayLike, rng: np.random.Generator) -> Array:
    """Independent draws of the shape of p: 1.0 with probability p, else 0.0."""
    p = floats(p)
    return (rng.random(p.shape, dtype=p.dtype) < p).astype(p.dtype)


def _place_values(n: int) -> Array:
    return 2 ** np.arange(n, dtype=np.int64)[::-1]

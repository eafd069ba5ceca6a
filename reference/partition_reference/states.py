"""Binary states: listing them, numbering them and drawing them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats
from .blocking import blocks

MAX_LISTED_UNITS = 22  # 2**22 rows of 22 floats take 0.7 GB
MAX_VISITED_UNITS = 30  # 2**30 states take minutes to hours


def all_states(n: int) -> Array:
    """Every state of n binary units, (2**n, n), counting up with unit 0 as the highest bit."""
    _refuse_above(MAX_LISTED_UNITS, n)
    return _states(np.arange(2**n), n)


def state_blocks(n: int, rows: int) -> Iterator[Array]:
    """The rows of `all_states(n)`, so many at a time."""
    _refuse_above(MAX_VISITED_UNITS, n)
    return (_states(np.arange(block.start, block.stop), n) for block in blocks(2**n, rows))


def state_index(s: ArrayLike) -> Array:
    """The row of `all_states` that holds each state: (..., n) -> (...) integers."""
    bits = np.asarray(s).astype(np.int64)
    return bits @ 2 ** np.arange(bits.shape[-1], dtype=np.int64)[::-1]


def bernoulli(p: ArrayLike, rng: np.random.Generator) -> Array:
    """Independent draws of the shape of p: 1.0 with probability p, else 0.0."""
    p = floats(p)
    return (rng.random(p.shape, dtype=p.dtype) < p).astype(p.dtype)


def _refuse_above(limit: int, n: int) -> None:
    if not 0 <= n <= limit:
        raise ValueError(f"cannot enumerate the 2^{n} states of {n} units: the limit is {limit}")


def _states(indices: Array, n: int) -> Array:
    """The last n of the 32 bits of each index."""
    bits = np.unpackbits(indices.astype(">u4").view(np.uint8)).reshape(-1, 32)
    return bits[:, 32 - n :].astype(np.float64)

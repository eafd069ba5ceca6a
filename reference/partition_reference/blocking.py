"""Apply a formula to a large array a block at a time, so that its work stays in the cache."""

from collections.abc import Callable, Iterator
from functools import wraps

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Array, floats

BLOCK = 2**16  # numbers


def blocks(n: int, size: int) -> Iterator[slice]:
    """Slices that cover range(n), each of at most `size` items (and at least one)."""
    size = max(size, 1)
    return (slice(start, min(start + size, n)) for start in range(0, n, size))


def combined_over_blocks(formula: Callable[[Array], Array]) -> Callable[[ArrayLike], Array]:
    """For a formula (rows, n) -> (rows,) whose value on a row is its value on its parts' values."""

    @wraps(formula)
    def blocked(log_scores: ArrayLike) -> Array:
        x, shape = as_rows(log_scores)
        parts = list(blocks(shape[-1], BLOCK))
        values = np.empty((len(x), len(parts)), x.dtype)
        for rows in blocks(len(x), BLOCK // shape[-1]):
            for j, part in enumerate(parts):
                values[rows, j] = formula(x[rows, part])
        return (formula(values) if len(parts) > 1 else values).reshape(shape[:-1])[()]

    return blocked


def as_rows(log_scores: ArrayLike) -> tuple[Array, tuple[int, ...]]:
    """The scores as a matrix with one row for each sum, and the shape they came in."""
    x = floats(log_scores)
    if x.ndim == 0 or x.shape[-1] == 0:
        raise ValueError(f"the last axis needs at least one score, but the shape is {x.shape}")
    return x.reshape(-1, x.shape[-1]), x.shape

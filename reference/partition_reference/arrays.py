"""The array types that every module shares."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Triple = tuple[Array, Array, Array]  # an RBM's (W, b, c), or a gradient (dW, db, dc)

BLOCK = 2**16  # numbers worked on at a time: few enough to stay in the processor's cache


def floats(x: ArrayLike) -> Array:
    """x as an array of floats: float32 stays float32 and all else becomes float64."""
    x = np.asarray(x)
    return x if x.dtype == np.float32 else x.astype(np.float64, copy=False)


def blocks(n: int, size: int) -> Iterator[slice]:
    """Slices that cover range(n), each of at most `size` items (and at least one)."""
    size = max(size, 1)
    return (slice(start, min(start + size, n)) for start in range(0, n, size))

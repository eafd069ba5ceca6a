"""The array types that every module shares."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Triple = tuple[Array, Array, Array]  # an RBM's (W, b, c), or a gradient (dW, db, dc)


def floats(x: ArrayLike) -> Array:
    """x as an array of floats: float32 stays float32 and all else becomes float64."""
    x = np.asarray(x)
    return x if x.dtype == np.float32 else x.astype(np.float64, copy=False)

"""Z as an integral."""

import numpy as np

from .arrays import Array


def integrate_z(x: Array, p_tilde: Array) -> float:
    """The trapezoid rule for Z, from the values p_tilde (n,) at the increasing points x (n,)."""
    return float(np.diff(x) @ (p_tilde[:-1] + p_tilde[1:]) / 2)

"""Features for a density of any shape, with their derivatives: a grid of bumps on a dome."""

from itertools import product

import numpy as np


class Bumps:
    """`side` Gaussian bumps an axis, from -reach to reach in d dimensions, and then -|x|^2 / 2.

    That makes m = side**d + 1 features. Each method takes points x of shape (rows, d).
    """

    def __init__(self, d: int, side: int, reach: float) -> None:
        if side < 2:
            raise ValueError("side must be at least 2, since the bumps' spacing sets their width.")
        line = np.linspace(-reach, reach, side)
        self.centres = np.array(list(product(line, repeat=d))).T
        self.width = line[1] - line[0]

    def values(self, x: np.ndarray) -> np.ndarray:
        """Each feature at each point: (rows, m)."""
        _, heights = self._bumps(x)
        return np.column_stack([heights[:, 0], -np.sum(x**2, axis=1) / 2])

    def slopes(self, x: np.ndarray) -> np.ndarray:
        """Each feature's first derivative along each axis: (rows, d, m)."""
        offsets, heights = self._bumps(x)
        return np.dstack([-offsets * heights / self.width, -x])

    def curvatures(self, x: np.ndarray) -> np.ndarray:
        """Each feature's second derivative along each axis: (rows, d, m)."""
        offsets, heights = self._bumps(x)
        return np.dstack([(offsets**2 - 1) * heights / self.width**2, -np.ones_like(x)])

    def _bumps(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        offsets = (x[:, :, None] - self.centres) / self.width
        return offsets, np.exp(-np.sum(offsets**2, axis=1, keepdims=True) / 2)

"""Densities on the plane, where Z is a sum over a fine grid: blobs, and a small neural energy."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

Field = Callable[[np.ndarray], np.ndarray]
"""A function of points, one to a row."""


def grid(reach: float, side: int) -> np.ndarray:
    """Evenly spaced points of the square from -reach to reach: (side**2, 2), line by line."""
    line = np.linspace(-reach, reach, side)
    return np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)


def normalised(log_p_tilde: Field) -> Field:
    """The exact log p, if all the mass lies within ±10 and no peak is narrower than 0.1."""
    log_z = np.logaddexp.reduce(log_p_tilde(grid(10.0, 201))) + np.log(0.1**2)
    return lambda x: log_p_tilde(x) - log_z


def exact_samples(log_p_tilde: Field, rows: int, rng: np.random.Generator) -> np.ndarray:
    """Independent draws with no chain: a cell of a fine grid by its mass, then a point in it."""
    points = grid(10.0, 401)
    log_mass = log_p_tilde(points)
    mass = np.exp(log_mass - np.logaddexp.reduce(log_mass))
    return rng.choice(points, rows, p=mass / mass.sum()) + rng.uniform(-0.025, 0.025, (rows, 2))


@dataclass(frozen=True)
class Blobs:
    """A mixture of round Gaussians. means: (m, 2). weights: (m,), which sum to 1."""

    means: np.ndarray
    weights: np.ndarray
    sd: float

    def draw(self, rows: int, rng: np.random.Generator) -> np.ndarray:
        return rng.normal(rng.choice(self.means, rows, p=self.weights), self.sd)

    def log_p(self, x: ArrayLike, sigma: float = 0.0) -> np.ndarray:
        """The exact log-density, after Gaussian noise of size sigma has been added: (rows,)."""
        variance = self.sd**2 + sigma**2
        squares = np.sum((np.asarray(x)[..., None, :] - self.means) ** 2, axis=-1)
        each = np.log(self.weights / (2 * np.pi * variance)) - squares / (2 * variance)
        return np.asarray(np.logaddexp.reduce(each, axis=-1))


@dataclass(frozen=True)
class Network:
    """The energy |x|^2 / (2 bowl) + sum_j a_j tanh(w_j . x + c_j).

    theta is flat: every unit's first weight, then their second weights, then c, then a. Each method
    takes points x of shape (rows, 2).
    """

    theta: np.ndarray
    bowl: float = 2.0

    @classmethod
    def untrained(cls, hidden: int, rng: np.random.Generator) -> "Network":
        """The bowl alone, with units whose edges lie all over the middle of the plane."""
        W = rng.normal(size=(2, hidden))
        c = rng.uniform(-2.5, 2.5, hidden) * np.linalg.norm(W, axis=0)
        return cls(np.concatenate([*W, c, np.zeros(hidden)]))

    def log_p_tilde(self, x: ArrayLike) -> np.ndarray:
        """Minus the energy: (rows,)."""
        x, h, _, a = self._layers(x)
        return np.asarray(-np.sum(x**2, axis=-1) / (2 * self.bowl) - h @ a)

    def grad_log_p(self, x: ArrayLike) -> np.ndarray:
        """The derivative of minus the energy by x: (rows, 2)."""
        x, h, W, a = self._layers(x)
        return np.asarray(-x / self.bowl - (1 - h * h) @ (W * a).T)

    def energy_slopes(self, x: ArrayLike) -> np.ndarray:
        """The derivative of the energy by each parameter: (rows, len(theta))."""
        x, h, _, a = self._layers(x)
        by_input = a * (1 - h * h)
        return np.hstack([by_input * x[..., :1], by_input * x[..., 1:], by_input, h])

    def _layers(self, x: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        x, table = np.asarray(x, dtype=np.float64), self.theta.reshape(4, -1)
        W, c, a = table[:2], table[2], table[3]
        return x, np.tanh(x @ W + c), W, a


class Adam:
    """Kingma and Ba's optimiser, which gives each parameter a step of about the same size."""

    def __init__(self) -> None:
        self.mean, self.square, self.count = np.zeros(()), np.zeros(()), 0

    def direction(self, gradient: ArrayLike) -> np.ndarray:
        """A running mean of the gradients, divided by their running size."""
        gradient = np.asarray(gradient, dtype=np.float64)
        self.count += 1
        self.mean = 0.5 * self.mean + 0.5 * gradient
        self.square = 0.99 * self.square + 0.01 * gradient**2
        size = np.sqrt(self.square / (1 - 0.99**self.count))
        return np.asarray(self.mean / (1 - 0.5**self.count) / (size + 1e-8))

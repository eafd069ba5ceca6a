"""Scores at many levels of noise: losses that learn them, and samplers that follow them."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .arrays import Array

NoisyScore = Callable[[Array, float], Array]
"""The gradient of log p at each row, for data blurred by noise of the given size."""


def mode_shares(x: Array, centres: Array) -> Array:
    """The share of the rows that lie nearest to each centre: (rows, d), (m, d) -> (m,)."""
    nearest = np.argmin(np.sum((x[:, None] - centres) ** 2, axis=2), axis=1)
    return np.bincount(nearest, minlength=len(centres)) / len(x)


def annealed_langevin(
    x: Array, grad_log_p: NoisyScore, sigmas: Array, eps: float, steps: int, rng: Generator
) -> Array:
    """For each sigma in turn, `steps` Langevin steps of size eps (sigma / sigmas[-1])^2."""
    for sigma in sigmas:
        size = eps * (sigma / sigmas[-1]) ** 2
        for _ in range(steps):
            x = x + size * grad_log_p(x, sigma) + (2 * size) ** 0.5 * rng.standard_normal(x.shape)
    return x


def sliced_loss(s: Array, v: Array, change: Array) -> float:
    """Score matching along one direction v a row, where `change` is the derivative of s along v."""
    return float(np.mean(np.sum(v * s, axis=1) ** 2 / 2 + np.sum(v * change, axis=1)))


def denoising_loss(x: Array, noise: Array, grad_log_p: NoisyScore, sigmas: Array) -> float:
    """The mean over levels and rows of |sigma s + noise|^2 / 2. noise: (levels, rows, d)."""
    levels = zip(sigmas, noise, strict=True)
    errors = np.array([sigma * grad_log_p(x + sigma * z, sigma) + z for sigma, z in levels])
    return float(np.mean(np.sum(errors**2, axis=2)) / 2)


def diffusion_step(y: Array, grad_log_p: NoisyScore, sigma: float, next_sigma: float) -> Array:
    """One step of DDIM, down to a lower level. At next_sigma = 0 it is Tweedie's formula."""
    return y + sigma * (sigma - next_sigma) * grad_log_p(y, sigma)

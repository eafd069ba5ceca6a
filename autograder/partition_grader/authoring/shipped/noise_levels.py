"""A small energy network for each level of noise, fitted to two blobs by denoising."""

import numpy as np

import partition_reference as ref
from partition_lab.engine.calls import Array
from partition_lab.plane import Blobs

BLOBS = Blobs(np.array([[-2.0, -2.0], [2.0, 2.0]]), np.array([0.2, 0.8]), 0.4)
SIGMAS = np.geomspace(5, 0.1, 10)
ROWS, HIDDEN = 20_000, 64


def fit(x: Array, sigma: float, rng: np.random.Generator) -> tuple[Array, float]:
    """A `Network`'s theta and bowl. Its first layer is random, so the rest is least squares."""
    y, variance = x + sigma * rng.normal(size=x.shape), BLOBS.sd**2 + sigma**2
    W, bowl = rng.normal(size=(2, HIDDEN)) * 0.4 / variance**0.5, variance + 2
    c = -np.sum(W * y[:HIDDEN].T, axis=0)  # each unit's edge runs through a noisy point
    slopes = (np.tanh(y @ W + c) ** 2 - 1)[:, None] * W
    # Moving the clean points so takes the bowl's own score out of the target.
    a = ref.fit_denoising(x + sigma**2 * y / bowl, y, slopes, sigma, 1e-4 / variance)
    return np.concatenate([*W, c, a]), bowl


def build() -> dict[str, Array]:
    rng = np.random.default_rng(0)
    x = BLOBS.draw(ROWS, rng)
    thetas, bowls = zip(*(fit(x, sigma, rng) for sigma in SIGMAS), strict=True)
    return {"sigmas": SIGMAS, "thetas": np.array(thetas), "bowls": np.array(bowls)}

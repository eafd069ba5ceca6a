"""Correct answers to lesson 12, written in different ways."""

import math

import numpy as np
import scipy.spatial


def shares_by_loop(x, centres):
    nearest = [min(range(len(centres)), key=lambda j: math.dist(p, centres[j])) for p in x]
    return [nearest.count(j) / len(x) for j in range(len(centres))]


def shares_by_tree(x, centres):
    return np.eye(len(centres))[scipy.spatial.KDTree(centres).query(x)[1]].mean(0)


def shares_by_products(x, centres):
    closeness = x @ centres.T - (centres**2).sum(1) / 2
    return (closeness == closeness.max(1, keepdims=True)).mean(0)


def annealed_in_one_loop(x, grad_log_p, sigmas, eps, steps, rng):
    for sigma in np.repeat(sigmas, steps):
        alpha = eps * sigma**2 / min(sigmas) ** 2
        x = rng.normal(x + alpha * grad_log_p(x, sigma), math.sqrt(2 * alpha))
    return x


def annealed_with_noise_first(x, grad_log_p, sigmas, eps, steps, rng):
    x, alphas = x.copy(), 2 * eps * np.square(sigmas / sigmas[-1])
    for i, level in enumerate(rng.normal(size=(len(sigmas), steps, *x.shape))):
        for z in level:
            x += alphas[i] / 2 * grad_log_p(x, sigmas[i]) + np.sqrt(alphas[i]) * z
    return x


def annealed_by_recursion(x, grad_log_p, sigmas, eps, steps, rng):
    if len(sigmas) > 1:
        larger = eps * (sigmas[-2] / sigmas[-1]) ** 2
        x = annealed_by_recursion(x, grad_log_p, sigmas[:-1], larger, steps, rng)
    return annealed_in_one_loop(x, grad_log_p, sigmas[-1:], eps, steps, rng).astype(np.float32)


def slow_annealed_by_rows(x, grad_log_p, sigmas, eps, steps, rng):
    return [annealed_in_one_loop(row, grad_log_p, sigmas, eps, steps, rng) for row in x]


def denoising_as_written(x, noise, grad_log_p, sigmas):
    total = 0
    for i, sigma in enumerate(sigmas):
        for r, point in enumerate(x):
            y = point + sigma * noise[i][r]
            total += sigma**2 * math.dist(grad_log_p(y, sigma), (point - y) / sigma**2) ** 2 / 2
    return total / len(sigmas) / len(x)


def denoising_as_noise_guess(x, noise, grad_log_p, sigmas):
    guesses = [-s * grad_log_p(x + s * z, s) for s, z in zip(sigmas, noise, strict=True)]
    return np.mean((guesses - noise) ** 2) * x.shape[1] / 2


def denoising_as_clean_guess(x, noise, grad_log_p, sigmas):
    levels = zip(sigmas, x + sigmas[:, None, None] * noise, strict=True)
    misses = [np.linalg.norm(y + s * s * grad_log_p(y, s) - x) / s for s, y in levels]
    return np.dot(misses, misses) / (2 * len(sigmas) * len(x))


def sliced_by_loop(s, v, change):
    return sum((a @ b) ** 2 / 2 + b @ c for a, b, c in zip(s, v, change, strict=True)) / len(s)


def sliced_by_einsum(s, v, change):
    return (np.einsum("ri,ri,rj,rj", s, v, s, v) / 2 + np.vdot(v, change)) / len(s)


def sliced_by_diagonal(s, v, change):
    return np.mean(0.5 * np.diag(s @ v.T) ** 2) + np.trace(change @ v.T) / len(s)


def diffusion_by_euler(y, grad_log_p, sigma, next_sigma):
    return y - (next_sigma - sigma) * sigma * grad_log_p(y, sigma)


def diffusion_by_mixing(y, grad_log_p, sigma, next_sigma):
    left = next_sigma / sigma
    return left * y + (1 - left) * (y + sigma**2 * grad_log_p(y, sigma))


def diffusion_by_rows(y, grad_log_p, sigma, next_sigma):
    draws = [-sigma * grad_log_p(row, sigma) for row in y]
    return [row - sigma * z + next_sigma * z for row, z in zip(y, draws, strict=True)]


RIGHT = {
    "mode_shares": [shares_by_loop, shares_by_tree, shares_by_products],
    "annealed_langevin": [
        annealed_in_one_loop,
        annealed_with_noise_first,
        annealed_by_recursion,
        slow_annealed_by_rows,
    ],
    "denoising_loss": [denoising_as_written, denoising_as_noise_guess, denoising_as_clean_guess],
    "sliced_loss": [sliced_by_loop, sliced_by_einsum, sliced_by_diagonal],
    "diffusion_step": [diffusion_by_euler, diffusion_by_mixing, diffusion_by_rows],
}

"""Correct answers to lesson 08, written in different ways."""

import math

import numpy as np
import scipy.linalg
import scipy.optimize
import scipy.special
import scipy.stats


def mixture_score_by_loop(x, means, weights, sd):
    result = []
    for point in x:
        t = [
            w * math.exp(-(math.dist(point, mean) ** 2) / (2 * sd * sd))
            for w, mean in zip(weights, means, strict=True)
        ]
        pull = sum(term * (mean - point) for term, mean in zip(t, means, strict=True))
        result.append(list(pull / (sum(t) * sd * sd)))
    return result


def mixture_score_by_differences(x, means, weights, sd):
    def log_p(points):
        blobs = [scipy.stats.norm(mean, sd).logpdf(points).sum(axis=1) for mean in means]
        return scipy.special.logsumexp(blobs, axis=0, b=weights[:, None])

    steps = 1e-5 * np.eye(x.shape[1])
    return np.column_stack([(log_p(x + h) - log_p(x - h)) / 2e-5 for h in steps])


def mixture_score_by_products(x, means, weights, sd):
    # |x|^2 is the same for every blob, so it cancels in the shares.
    logits = np.log(weights) + (x @ means.T - (means**2).sum(axis=1) / 2) / sd**2
    return (scipy.special.softmax(logits, axis=1) @ means - x) / sd**2


def matching_loss_by_loop(s, jacobian):
    total = 0
    for r in range(len(s)):
        for i in range(s.shape[1]):
            total += 0.5 * s[r][i] ** 2 + jacobian[r][i][i]
    return total / len(s)


def matching_loss_by_einsum(s, jacobian):
    return (np.einsum("ri,ri", s, s) / 2 + np.einsum("rii->", jacobian)) / len(s)


def matching_loss_by_norm(s, jacobian):
    print("rows:", len(s))
    return float(np.linalg.norm(s) ** 2 / (2 * len(s)) + np.trace(jacobian.mean(axis=0)))


def fit_matching_by_loop(slopes, curvatures, ridge):
    A, g = ridge * np.eye(slopes.shape[2]), 0
    for row, curved in zip(slopes, curvatures, strict=True):
        for first, second in zip(row, curved, strict=True):
            A = A + np.outer(first, first) / len(slopes)
            g = g + second / len(slopes)
    return list(-np.linalg.inv(A) @ g)


def fit_matching_by_cholesky(slopes, curvatures, ridge):
    A = np.einsum("ria,rib->ab", slopes, slopes) + len(slopes) * ridge * np.eye(slopes.shape[2])
    return scipy.linalg.cho_solve(scipy.linalg.cho_factor(A), -np.einsum("ria->a", curvatures))


def fit_matching_by_root_finding(slopes, curvatures, ridge):
    def gradient(theta):
        each = (slopes @ theta)[:, :, None] * slopes + curvatures
        return each.sum(axis=1).mean(axis=0) + ridge * theta

    return scipy.optimize.root(gradient, np.zeros(slopes.shape[2]), method="lm").x


def fit_denoising_by_loop(x, x_noisy, slopes, sigma, ridge):
    A = sum(G.T @ G for G in slopes) / len(x)
    b = sum(slopes[r].T @ (x[r] - x_noisy[r]) for r in range(len(x))) / len(x) / sigma**2
    return np.linalg.pinv(A + ridge * np.eye(len(A))) @ b


def fit_denoising_by_least_squares(x, x_noisy, slopes, sigma, ridge):
    m = slopes.shape[2]
    design = np.vstack([*slopes, math.sqrt(ridge * len(x)) * np.eye(m)])
    epsilon = (x_noisy - x) / sigma
    return np.linalg.lstsq(design, np.append(-epsilon / sigma, np.zeros(m)), rcond=None)[0]


def fit_denoising_as_score_matching(x, x_noisy, slopes, sigma, ridge):
    return fit_matching_by_cholesky(slopes, slopes * (x_noisy - x)[..., None] / sigma**2, ridge)


def ratio_loss_by_loop(x, W, b):
    def p_tilde(state):
        return math.exp(state @ W @ state / 2 + b @ state)

    total = 0
    for row in x:
        for i in range(len(row)):
            flipped = row.copy()
            flipped[i] = 1 - row[i]
            total += (1 / (1 + p_tilde(row) / p_tilde(flipped))) ** 2
    return total / len(x)


def ratio_loss_as_brier_score(x, W, b):
    return ((x - scipy.special.expit(x @ W + b)) ** 2).sum() / len(x)


def ratio_loss_by_all_flips(x, W, b):
    flips = np.abs(x[:, None] - np.eye(len(b)))
    own, other = (np.einsum("...i,ij,...j", s, W, s) / 2 + s @ b for s in (x[:, None], flips))
    return np.exp(2 * (other - np.logaddexp(own, other))).mean(axis=0).sum()


def fit_matching_by_minimising(slopes, curvatures, ridge):
    def loss(theta):
        each = (slopes @ theta) ** 2 / 2 + curvatures @ theta
        return each.sum(axis=1).mean() + ridge * theta @ theta / 2

    return scipy.optimize.minimize(loss, np.zeros(slopes.shape[2]), tol=1e-10, jac="3-point").x


def ratio_loss_by_flipping_back(x, W, b):
    total = 0
    for row in x:
        for i in range(len(row)):
            own = np.exp(row @ np.triu(W) @ row + b @ row)
            row[i] = 1 - row[i]
            other = np.exp(row @ np.triu(W) @ row + b @ row)
            row[i] = 1 - row[i]
            total += (other / (own + other)) ** 2
    return total / len(x)


RIGHT = {
    "mixture_score": [
        mixture_score_by_loop,
        mixture_score_by_differences,
        mixture_score_by_products,
    ],
    "score_matching_loss": [matching_loss_by_loop, matching_loss_by_einsum, matching_loss_by_norm],
    "fit_score_matching": [
        fit_matching_by_loop,
        fit_matching_by_cholesky,
        fit_matching_by_root_finding,
        fit_matching_by_minimising,
    ],
    "fit_denoising": [
        fit_denoising_by_loop,
        fit_denoising_by_least_squares,
        fit_denoising_as_score_matching,
    ],
    "ratio_matching_loss": [
        ratio_loss_by_loop,
        ratio_loss_as_brier_score,
        ratio_loss_by_all_flips,
        ratio_loss_by_flipping_back,
    ],
}

"""Wrong answers to lesson 12, as written in a hurry: each is a right one with a slip or two."""

import numpy as np

from tests.hurried._edits import edited


def mode_shares(x, centres):
    d = ((x[:, None] - centres) ** 2).sum(2)
    return np.bincount(d.argmin(1), minlength=len(centres)) / len(x)


def annealed_langevin(x, grad_log_p, sigmas, eps, steps, rng):
    for s in sigmas:
        a = eps * (s / sigmas[-1]) ** 2
        for _ in range(steps):
            x = x + a * grad_log_p(x, s) + np.sqrt(2 * a) * rng.normal(size=x.shape)
    return x


def denoising_loss(x, noise, grad_log_p, sigmas):
    total = 0
    for i, s in enumerate(sigmas):
        y = x + s * noise[i]
        total += s**2 * 0.5 * ((grad_log_p(y, s) - (x - y) / s**2) ** 2).sum(1).mean()
    return total / len(sigmas)


def sliced_loss(s, v, change):
    return np.mean(0.5 * (v * s).sum(1) ** 2 + (v * change).sum(1))


def diffusion_step(y, grad_log_p, sigma, next_sigma):
    x = y + sigma**2 * grad_log_p(y, sigma)
    return x + next_sigma * (y - x) / sigma


WRONG = {
    "mode_shares": edited(
        mode_shares,
        {
            "no minlength": {", minlength=len(centres)": ""},
            "argmax": {"argmin": "argmax"},
            "counts": {" / len(x)": ""},
            "size": {"len(x)": "x.size"},
        },
    ),
    "annealed_langevin": edited(
        annealed_langevin,
        {
            "sorted": {"in sigmas": "in sorted(sigmas)"},
            "no square": {" ** 2": ""},
            "first": {"sigmas[-1]": "sigmas[0]"},
            "eps in the noise": {"2 * a": "2 * eps"},
            "the paper's": {"2 * a": "a", "+ a *": "+ a / 2 *"},
            "root a": {"2 * a": "a"},
            "a step short": {"range(steps)": "range(1, steps)"},
            "in place": {"x = x +": "x +="},
        },
    ),
    "denoising_loss": edited(
        denoising_loss,
        {
            "no weight": {"s**2 * 0.5": "0.5"},
            "sign": {"(x - y)": "(y - x)"},
            "all means": {".sum(1)": ""},
            "sum": {" / len(sigmas)": ""},
            "clean": {"grad_log_p(y, s)": "grad_log_p(x, s)"},
        },
    ),
    "sliced_loss": edited(
        sliced_loss,
        {
            "minus": {"+ (v": "- (v"},
            "no half": {"0.5 * ": ""},
            "norm": {"(v * s).sum(1) ** 2": "(s * s).sum(1)"},
            "no v": {"(v * change)": "change"},
            "matrix product": {"v * change": "v @ change.T"},
        },
    ),
    "diffusion_step": edited(
        diffusion_step,
        {
            "minus": {"y + sigma": "y - sigma"},
            "no square": {"**2": ""},
            "z's sign": {"(y - x)": "(x - y)"},
            "z not scaled": {" / sigma": ""},
            "onto y": {"return x": "return y"},
        },
    ),
}

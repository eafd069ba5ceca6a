"""Correct answers to lesson 07, written in different ways."""

import math
from itertools import combinations, product

import numpy as np
import scipy.special
import scipy.stats


def log_score(x, W, b):
    return x @ W @ x / 2 + b @ x


def conditional_by_loops(table, given):
    totals = [sum(plane[given]) for plane in table.tolist()]
    return [total / sum(totals) for total in totals]


def conditional_through_the_joint(table, given):
    joint = (table / table.sum()).sum(axis=2)
    return (joint / joint.sum(axis=0))[:, given]


def conditional_through_logs(table, given):
    print("given", given)
    return scipy.special.softmax(scipy.special.logsumexp(np.log(table[:, given]), axis=-1))


def value_by_flips(x, W, b):
    total = 0.0
    for row in x:
        for i in range(len(b)):
            flipped = row.copy()
            flipped[i] = 1 - row[i]
            own, other = math.exp(log_score(row, W, b)), math.exp(log_score(flipped, W, b))
            total += math.log(own / (own + other))
    return total / len(x)


def value_as_a_plain_cross_entropy(x, W, b):
    p = 1 / (1 + np.exp(-(x @ W + b)))
    return (x * np.log(p) + (1 - x) * np.log(1 - p)).sum(1).mean()


def value_with_a_plain_softplus(x, W, b):
    z = (W @ x.T).T + b
    return np.sum(np.mean(x * z - np.log(1 + np.exp(z)), axis=0))


def value_with_scipy(x, W, b):
    p = (1 + np.tanh((x @ W + b) / 2)) / 2
    return float(scipy.stats.bernoulli.logpmf(x, p).mean() * x.shape[1])


def value_from_one_product(x, W, b):
    return np.log(np.abs(1 - x - (1 + np.tanh((x @ W + b) / 2)) / 2).prod(1)).mean()


def gradient_by_loops(x, W, b):
    n = len(b)
    dW, db = [[0.0] * n for _ in range(n)], [0.0] * n
    for row in x:
        for i in range(n):
            error = (row[i] - 1 / (1 + math.exp(-row @ W[i] - b[i]))) / len(x)
            db[i] += error
            for j in set(range(n)) - {i}:
                dW[i][j] += error * row[j]
                dW[j][i] += error * row[j]
    return dW, db


def gradient_by_finite_differences(x, W, b):
    def slope(dW, db):
        ends = [value_with_a_plain_softplus(x, W + t * dW, b + t * db) for t in (1e-5, -1e-5)]
        return (ends[0] - ends[1]) / 2e-5

    eye, dW = np.eye(len(b)), np.zeros_like(W)
    for i, j in combinations(range(len(b)), 2):
        dW[i, j] = dW[j, i] = slope(np.outer(eye[i], eye[j]) + np.outer(eye[j], eye[i]), 0)
    return dW, np.array([slope(0, unit) for unit in eye])


def gradient_with_signs(x, W, b):
    signs = 2 * x - 1
    slopes = signs * scipy.special.expit(-signs * (x @ W + b))
    outer = (slopes[:, :, None] * x[:, None, :]).mean(0)
    upper = np.triu(outer + outer.T, 1)
    return [upper + upper.T, slopes.mean(0)]


def blocks_by_loops(x, W, b, blocks):
    total = 0.0
    for row, block in product(x, blocks):
        scores = []
        for setting in product([0, 1], repeat=len(block)):
            other = row.copy()
            for unit, value in zip(block, setting, strict=True):
                other[unit] = value
            scores.append(math.exp(log_score(other, W, b)))
        total += log_score(row, W, b) - math.log(sum(scores))
    return total / len(x)


def blocks_by_masking_all_states(x, W, b, blocks):
    states = np.array(list(product([0.0, 1.0], repeat=len(b))))
    scores = np.exp([log_score(state, W, b) for state in states])
    same = x[:, None] == states
    rivals = [np.delete(same, block, axis=2).all(2) @ scores for block in blocks]
    return np.log(same.all(2) @ scores / rivals).mean(1).sum()


def blocks_by_flips(x, W, b, blocks):
    flips = np.array(list(product([0, 1], repeat=blocks.shape[1]))) @ np.eye(len(b))[blocks]
    rivals = np.abs(x[:, None, None] - flips)
    a = np.einsum("...i,ij,...j", rivals, W, rivals) / 2 + rivals @ b
    return scipy.special.log_softmax(a, axis=-1)[..., 0].sum() / len(x)


def blocks_as_small_machines(x, W, b, blocks):
    total = 0
    for block in blocks:
        settings = np.array(list(product([0, 1], repeat=len(block))))
        own, inside = x[:, block], W[np.ix_(block, block)]
        z = x @ W[:, block] - own @ inside + b[block]
        rivals = z @ settings.T + (settings @ inside * settings).sum(1) / 2
        total += ((z + own @ inside / 2) * own).sum(1) - scipy.special.logsumexp(rivals, axis=1)
    return total.mean()


RIGHT = {
    "table_conditional": [
        conditional_by_loops,
        conditional_through_the_joint,
        conditional_through_logs,
    ],
    "pseudo_log_likelihood": [
        value_by_flips,
        value_as_a_plain_cross_entropy,
        value_with_a_plain_softplus,
        value_with_scipy,
        value_from_one_product,
    ],
    "pseudo_gradient": [gradient_by_loops, gradient_by_finite_differences, gradient_with_signs],
    "block_pseudo_log_likelihood": [
        blocks_by_loops,
        blocks_by_masking_all_states,
        blocks_by_flips,
        blocks_as_small_machines,
    ],
}

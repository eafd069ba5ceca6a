"""The exact log-likelihood of any small model of 0/1 units that interact in pairs.

A model is a symmetric matrix J with a zero diagonal and a vector `bias`, and gives the state s the
log-score sJs/2 + bias.s.
"""

import numpy as np

MAX_ENUMERATED = 22  # units: each one more doubles the time
MAX_TERMS = 2**30  # rows x enumerated states x other units: several seconds
_BLOCK = 2**16  # numbers worked on at a time


def couple(W: np.ndarray, b: np.ndarray, c: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An RBM as one model (J, bias), with its visible units first."""
    n, m = len(b), len(c)
    if np.shape(W) != (n, m):
        raise ValueError(f"W has shape {np.shape(W)}, but b and c call for {(n, m)}.")
    J = np.zeros((n + m, n + m))
    J[:n, n:] = W
    return J + J.T, np.concatenate([b, c], dtype=np.float64)


def exact_log_likelihood(data: np.ndarray, J: np.ndarray, bias: np.ndarray) -> float:
    """The mean of log p(row) over the rows of `data`, which hold the model's first units.

    The result is NaN if a parameter is not finite, as after training that blew up.
    """
    data, J, bias = (np.asarray(x, dtype=np.float64) for x in (data, J, bias))
    if not (np.isfinite(J).all() and np.isfinite(bias).all()):
        return float("nan")
    _check(data, J, bias)
    n = data.shape[1]
    free = _log_total(J, bias[None])
    clamped = _log_total(J[n:, n:], data @ J[:n, n:] + bias[n:])
    return float(np.mean(_pairs(data, J[:n, :n]) + data @ bias[:n] + clamped - free))


def _check(data: np.ndarray, J: np.ndarray, bias: np.ndarray) -> None:
    n = bias.size
    if bias.ndim != 1 or J.shape != (n, n):
        raise ValueError(f"J must be (n, n) and bias (n,), not {J.shape} and {bias.shape}.")
    if J.diagonal().any() or not np.allclose(J, J.T):
        raise ValueError("J must be symmetric, with a zero diagonal.")
    if data.ndim != 2 or len(data) == 0 or data.shape[1] > n:
        raise ValueError(f"data must be one or more rows of at most {n} units, not {data.shape}.")
    if ((data != 0) & (data != 1)).any():
        raise ValueError("data must hold only 0 and 1.")


def _log_total(J: np.ndarray, fields: np.ndarray) -> np.ndarray:
    """The log of the summed scores of all states, with each row of `fields` as the bias."""
    loose = _unconnected(J)
    n, width = int((~loose).sum()), len(fields) * max(int(loose.sum()), 1)
    if n > MAX_ENUMERATED or (n > 0 and 2**n * width > MAX_TERMS):
        raise ValueError(
            f"This model is too large to score exactly: it takes a sum over 2^{n} states. "
            "Try fewer hidden units."
        )
    among, across = J[~loose][:, ~loose], J[loose][:, ~loose]
    listed_fields, loose_fields = fields[:, ~loose], fields[:, loose, None]
    total, step = np.full(len(fields), -np.inf), max(_BLOCK // width, 1)
    for start in range(0, 2**n, step):
        numbers = np.arange(start, min(start + step, 2**n))
        s = (numbers[:, None] >> np.arange(n) & 1).astype(np.float64)
        terms = _pairs(s, among) + listed_fields @ s.T + _on_or_off(across @ s.T + loose_fields)
        total = np.logaddexp(total, np.logaddexp.reduce(terms, axis=1))
    return total


def _unconnected(J: np.ndarray) -> np.ndarray:
    """A mask of units no two of which are connected, picked greedily: fewest neighbours first."""
    connected = J != 0
    chosen = np.zeros(len(J), dtype=bool)
    for unit in np.argsort(connected.sum(axis=1), kind="stable"):
        chosen[unit] = not (connected[unit] & chosen).any()
    return chosen


def _pairs(s: np.ndarray, J: np.ndarray) -> np.ndarray:
    return np.einsum("ri,ri->r", s @ J, s) / 2


def _on_or_off(inputs: np.ndarray) -> np.ndarray:
    """Sum out independent units, given their inputs: (rows, units, states) -> (rows, states)."""
    size = np.abs(inputs)
    likelier = (inputs.sum(axis=1) + size.sum(axis=1)) / 2
    np.exp(np.negative(size, out=size), out=size)
    return likelier + np.log1p(size, out=size).sum(axis=1)

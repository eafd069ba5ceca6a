"""Traits of a part's draws that a hint can put into words. They are measured alike for the solution
and for an answer, and never decide a score."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..calls import Array, Rows
from ..sampled import Ruler, flat


def starts(args: Sequence[Any], shape: Sequence[int]) -> dict[int, Array]:
    """The arguments that have the shape of a part, by position: it may be a move from one."""
    arrays = {
        at: a.expand() if isinstance(a, Rows) else np.asarray(a)
        for at, a in enumerate(args)
        if isinstance(a, Rows | np.ndarray | float)
    }
    return {at: a.astype(float) for at, a in arrays.items() if a.shape == tuple(shape)}


def moments(draws: Array) -> tuple[Array, Array, Array]:
    """The mean, standard deviation and kurtosis of each entry."""
    mean = flat(draws).mean(axis=0)
    squares = (flat(draws) - mean) ** 2
    variance = squares.mean(axis=0)
    return mean, np.sqrt(variance), (squares**2).mean(axis=0) / np.maximum(variance**2, 1e-300)


def traits(draws: Array, args: Sequence[Any], ruler: Ruler) -> dict[str, float]:
    """Each trait is a mean over calls. Its standard error goes by its name and "error"."""
    (mean, sd, _), rounding = moments(draws), ruler.rounding
    z = _standardised(draws, rounding)
    varying = max(np.count_nonzero(sd > rounding), 1)
    by_call = {
        "spread": np.abs((flat(draws) - mean) / ruler.unit).mean(axis=1),
        "skew": flat(z * z * z).sum(axis=1) / varying,
        "tails": flat(np.square(z * z)).sum(axis=1) / varying,
        **_together(z, ""),
    }
    moving = np.isfinite(ruler.unit).astype(float)
    stays = {at: np.abs(draws - a) <= rounding for at, a in starts(args, draws.shape[1:]).items()}
    for at, stay in stays.items():
        by_call[f"stays {at}"] = flat(stay) @ moving / max(moving.sum(), 1)
        by_call |= _together(_standardised(stay.astype(float), 0), f" stay {at}")
    found = {"values": float(len(np.unique(flat(draws)[:200, :50].round(5))))}
    for name, values in by_call.items():
        found |= {name: values.mean(), f"{name} error": values.std() / len(values) ** 0.5}
    return {name: float(value) for name, value in found.items()}


def _standardised(draws: Array, rounding: float) -> Array:
    sd = draws.std(axis=0)
    return (draws - draws.mean(axis=0)) / np.where(sd > rounding, sd, np.inf)


def _together(z: Array, suffix: str) -> dict[str, Array]:
    """The mean correlation of two entries of one column, and of two entries of one row."""
    if z.ndim < 2:
        return {}
    table, found = z.reshape(*z.shape[:2], -1), {}
    varies = table.any(axis=0)
    for name, axis in ("rows", 1), ("columns", 2):
        count = varies.sum(axis=axis - 1)
        if pairs := np.sum(count * (count - 1)):
            products = table.sum(axis=axis) ** 2 - (table**2).sum(axis=axis)
            found[name + suffix] = products.sum(axis=1) / pairs
    return found

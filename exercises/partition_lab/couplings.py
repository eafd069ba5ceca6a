"""Ising models: spins of -1 and +1 with the log-score sJs/2 + fields.s, fitted and drawn."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .plots import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_STEPS, _RATE, _MOMENTUM = 60, 0.2, 0.8


def as_machine(J: np.ndarray, fields: np.ndarray | float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """(W, b) of the same model in units x of 0 and 1, where a spin is 2 x - 1."""
    return 4 * J, 2 * fields - 2 * J.sum(axis=1)


def fit_couplings(gradient: Callable[..., Any], x: np.ndarray) -> np.ndarray:
    """The couplings J found by climbing `gradient(x, W, b) -> (dW, db)` from zero.

    The steps are taken in J and the fields, which depend on each other far less than W and b do.
    """
    x = np.asarray(x, dtype=np.float64)
    n = x.shape[1]
    J, J_speed, fields, fields_speed = np.zeros((n, n)), np.zeros((n, n)), np.zeros(n), np.zeros(n)
    for _ in range(_STEPS):
        dW, db = map(np.asarray, gradient(x, *as_machine(J, fields)))
        dJ = (4 * dW - 2 * (db[:, None] + db)) * (1 - np.eye(n))
        J_speed = _MOMENTUM * J_speed + _RATE * dJ
        fields_speed = _MOMENTUM * fields_speed + _RATE * 2 * db
        J, fields = J + J_speed, fields + fields_speed
    return J


def _link(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Points from one spin to another, bowed if a straight line would run through a third."""
    t, (across, down) = np.linspace(0, 1, 17)[:, None], end - start
    bow = 0.45 * np.array([-down, across]) * (math.gcd(across, down) > 1)
    return np.asarray(start + t * (end - start) + t * (1 - t) * bow)


def draw_couplings(ax: Axes, J: np.ndarray, title: str) -> None:
    """Draw the spins on a square grid, with a line for each coupling of size 0.2 or more.

    Positive ones are solid and blue, negative ones dashed and red, and wider means stronger.
    """
    from matplotlib.collections import LineCollection

    side = math.isqrt(len(J))
    places = np.argwhere(np.ones((side, side)))[:, ::-1]
    for sign, colour, style in ((1, "blue", "solid"), (-1, "red", (0, (1.5, 0.7)))):
        pairs = np.argwhere(np.triu(sign * J >= 0.2, 1))
        widths = 6 * np.minimum(np.abs(J[pairs[:, 0], pairs[:, 1]]), 1)
        look: dict[str, Any] = {"color": COLOURS[colour], "linewidth": widths, "linestyle": style}
        if len(pairs):
            ax.add_collection(LineCollection([_link(*ends) for ends in places[pairs]], **look))
    ax.scatter(places[:, 0], places[:, 1], s=40, color="white", edgecolor="black", zorder=3)
    ax.set(title=title, aspect="equal", xlim=(-0.4, side - 0.6), ylim=(side - 0.6, -0.4))
    ax.set_axis_off()

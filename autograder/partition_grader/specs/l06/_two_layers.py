"""Ways to get the mean-field updates wrong."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from partition_lab.engine.calls import Array
from partition_reference import sigmoid


@dataclass(frozen=True)
class Field:
    """Mean-field updates. With its defaults it is right."""

    start: float = 0.5
    sweeps: Callable[[int], int] = int
    order: str = "nu first"
    feedback: float = 1
    top_bias: float = 1
    hidden_bias: float = 1
    top_entries: Callable[[Array, int], Array] = lambda b, n: b[n:]
    upward_start: bool = False  # whether mu starts from v alone
    last_nu: bool = False  # whether nu gets one more update at the end

    def __call__(self, v: Array, W: Array, b: Array, c: Array, sweeps: int) -> tuple[Array, Array]:
        n = v.shape[1]
        mu, nu = (np.full((len(v), units), self.start) for units in (len(c), len(b) - n))

        def hidden(nu: Array) -> Array:
            return sigmoid(v @ W[:n] + self.feedback * nu @ W[n:] + self.hidden_bias * c)

        def top(mu: Array) -> Array:
            return sigmoid(mu @ W[n:].T + self.top_bias * self.top_entries(b, n))

        if self.upward_start:
            mu = hidden(0 * nu)
        for _ in range(self.sweeps(sweeps)):
            if self.order == "mu first":
                mu = hidden(nu)
            old, nu = nu, top(mu)
            if self.order != "mu first":
                mu = hidden(old if self.order == "together" else nu)
        return mu, top(mu) if self.last_nu else nu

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

    def __call__(self, v: Array, W: Array, b: Array, c: Array, sweeps: int) -> tuple[Array, Array]:
        n = v.shape[1]
        mu, nu = (np.full((len(v), units), self.start) for units in (len(c), len(b) - n))

        def hidden(nu: Array) -> Array:
            return sigmoid(v @ W[:n] + self.feedback * nu @ W[n:] + self.hidden_bias * c)

        for _ in range(self.sweeps(sweeps)):
            if self.order == "mu first":
                mu = hidden(nu)
            old, nu = nu, sigmoid(mu @ W[n:].T + self.top_bias * b[n:])
            if self.order != "mu first":
                mu = hidden(old if self.order == "together" else nu)
        return mu, nu

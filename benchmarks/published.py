"""Published figures beside ours: `python -m benchmarks.published`. It takes a few minutes.

Every run follows the reference's own `cd_gradient`, and the seeds are 0, 1, 2, ...
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from rich.console import Console
from rich.progress import track
from rich.table import Table

import partition_reference as ref
from partition_lab.data import bars_and_stripes
from partition_reference.arrays import Array, Triple

RATE = 0.1
ISING = {4: "15.521915", 8: "60.141781", 16: "238.642257"}
FISCHER_IGEL = {1: ("-157", "-200"), 2: ("-142", "-177"), 10: ("-119", "-131")}  # k: peak, end


@dataclass(frozen=True)
class Figure:
    source: str
    quantity: str
    theirs: str  # as printed, or as read from their plot
    ours: float
    error: float | None = None  # the standard error of ours, if it is random


def figures() -> Iterator[Figure]:
    yield from hinton()
    yield from ising()
    yield from shark()
    yield optimum()
    for k in FISCHER_IGEL:
        yield from fischer_igel(k)


def hinton() -> list[Figure]:
    """Lecture 11 of Neural Networks for Machine Learning. The units are v1, v2, h1, h2."""
    W, b = np.zeros((4, 4)), np.zeros(4)
    W[0, 2], W[1, 3], W[2, 3] = 2, 1, -1
    W += W.T
    s = ref.all_states(4)
    p = ref.softmax(ref.boltzmann_log_p_tilde(s, W, b))
    return [
        Figure("Hinton", "Z", "39.70", float(np.exp(ref.boltzmann_log_z(W, b)))),
        Figure("Hinton", "p(v = 11)", "0.466", float(p @ (s[:, 0] * s[:, 1]))),
    ]


def ising() -> list[Figure]:
    return [
        Figure("Ising", f"log Z, {n} x {n}", log_z, ref.ising_log_z(n, ref.CRITICAL_COUPLING))
        for n, log_z in ISING.items()
    ]


def shark() -> list[Figure]:
    """The Shark library's RBM tutorial: 32 hidden units, 1,000 steps of CD-1, 10 runs."""
    losses = []
    for rng in map(np.random.default_rng, range(10)):
        W, b, c = (rng.uniform(-0.1, 0.1, shape) for shape in [(16, 32), (16,), (32,)])
        losses.append(-_learning_curve((W, b, c), 1, 1000, 1000, rng)[-1])
    sd = float(np.std(losses, ddof=1))
    return [
        Figure("Shark", "mean loss", "192.5", float(np.mean(losses)), sd / np.sqrt(10)),
        Figure("Shark", "SD of a run", "3.4", sd, sd / np.sqrt(2 * 9)),
    ]


def optimum() -> Figure:
    """No model beats the data's own frequencies."""
    counts = np.unique(bars_and_stripes(), axis=0, return_counts=True)[1]
    best = float(counts @ np.log(ref.normalize(counts)))
    return Figure("Fischer and Igel", "optimum", "-108.13", best)


def fischer_igel(k: int) -> list[Figure]:
    """Figure 2 of An Introduction to Restricted Boltzmann Machines: the median of 25 runs.

    The 16 hidden units and the starting parameters are our assumption.
    """
    curves = []
    for seed in track(range(25), f"CD-{k}", console=Console(stderr=True), transient=True):
        rng = np.random.default_rng(seed)
        start = rng.uniform(-0.5, 0.5, (16, 16)), np.zeros(16), np.zeros(16)
        curves.append(_learning_curve(start, k, 20_000, 250, rng))
    median = np.median(curves, axis=0)
    resampled = np.median(np.random.default_rng(0).choice(curves, (1000, len(curves))), axis=1)
    source, (peak, end) = "Fischer and Igel", FISCHER_IGEL[k]
    return [
        Figure(source, f"CD-{k} peak", peak, median.max(), resampled.max(axis=1).std()),
        Figure(source, f"CD-{k} step 20,000", end, median[-1], resampled[:, -1].std()),
    ]


def _learning_curve(
    start: Triple, k: int, steps: int, every: int, rng: np.random.Generator
) -> Array:
    """The total log-likelihood of bars and stripes, every so many steps of full-batch CD-k."""
    data, (W, b, c), curve = bars_and_stripes(), start, []
    for step in range(1, steps + 1):
        dW, db, dc = ref.cd_gradient(data, W, b, c, k, rng)
        W, b, c = W + RATE * dW, b + RATE * db, c + RATE * dc
        if step % every == 0:
            curve.append(len(data) * ref.rbm_log_likelihood(data, W, b, c))
    return np.array(curve)


def main() -> None:
    table = Table("source", "quantity", "theirs", "ours", "standard error", box=None)
    for figure in figures():
        places = max(len(figure.theirs.partition(".")[2]), 1)
        error = "" if figure.error is None else f"{figure.error:.1f}"
        ours = f"{figure.ours:.{places}f}"
        table.add_row(figure.source, figure.quantity, figure.theirs, ours, error)
    Console().print(table)


if __name__ == "__main__":
    main()

"""The reference against what a user would pick instead: `python -m benchmarks.reference`.

Each pair runs in turn in one process, and must agree before its times count. The floor is the work
that no NumPy implementation avoids: the matrix products, or for scores one exp of each. SciPy's
time on one row depends on whether the allocator still holds memory for its temporary arrays, so
that ratio is at its lowest after larger arrays have been used.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any

import numpy as np
import scipy.special
import typer
from rich.console import Console
from rich.table import Table
from sklearn.neural_network import BernoulliRBM
from threadpoolctl import threadpool_info

import partition_reference as ref
from partition_lab.vocabulary.measuring import peak_bytes
from partition_reference.arrays import Array, Triple
from partition_reference.blocking import BLOCK, blocks

Job = Callable[[], Any]
DTYPES = ("float32", "float64")


@dataclass(frozen=True)
class Contest:
    function: str
    shape: str
    dtype: str
    ours: Job
    peer: Job
    floor: Job
    agree: Callable[[Any, Any], None]
    repeats: int = 7


@dataclass(frozen=True)
class Row:
    function: str
    shape: str
    dtype: str
    ours_seconds: float
    peer_seconds: float
    floor_seconds: float
    ours_bytes: int  # the peak, result included
    peer_bytes: int

    @property
    def speedup(self) -> float:
        return self.peer_seconds / self.ours_seconds


def rows(quick: bool = False) -> list[Row]:
    """Every comparison, or with `quick` one small shape of each."""
    return [run(contest) for contest in _contests(quick)]


def _contests(quick: bool) -> Iterator[Contest]:
    scores = [(4, 20_000)] if quick else [(200_000,), (64, 200_000), (512, 50_000)]
    for name, shape, dtype in product(("log_partition", "softmax"), scores, DTYPES):
        yield score_contest(name, shape, dtype)
    machines = [(64, 32, 50)] if quick else [(784, 256, 100), (700, 300, 96), (500, 200, 128)]
    for (visible, hidden, batch), dtype in product(machines, DTYPES):
        yield training_contest(visible, hidden, batch, dtype)
    for visible, hidden in [(100, 10)] if quick else [(64, 16), (2000, 14), (784, 20)]:
        yield log_z_contest(visible, hidden)


def run(contest: Contest) -> Row:
    """The best time of each job, taken in turn so that all meet the same noise."""
    jobs = (contest.ours, contest.peer, contest.floor)
    seconds, results = np.empty((contest.repeats, 3)), [None] * 3
    for repeat, i in np.ndindex(seconds.shape):
        results[i] = None  # freeing the last result is not part of the job
        start = time.perf_counter()
        results[i] = jobs[i]()
        seconds[repeat, i] = time.perf_counter() - start
    contest.agree(results[0], results[1])
    ours, peer, floor = seconds.min(axis=0).tolist()
    labels = (contest.function, contest.shape, contest.dtype)
    return Row(*labels, ours, peer, floor, peak_bytes(contest.ours), peak_bytes(contest.peer))


def score_contest(name: str, shape: tuple[int, ...], dtype: str) -> Contest:
    x = np.random.default_rng(0).normal(scale=5, size=shape).astype(dtype)
    ours = getattr(ref, name)
    peer = scipy.special.softmax if name == "softmax" else scipy.special.logsumexp

    def exp_alone() -> Array:
        if name == "softmax":  # which must also fill a new array
            return np.exp(x)
        for block in blocks(x.size, BLOCK):
            terms = np.exp(x.ravel()[block])
        return terms

    size = " x ".join(map(str, shape))
    return Contest(name, size, dtype, lambda: ours(x), lambda: peer(x, axis=-1), exp_alone, _equal)


def training_contest(visible: int, hidden: int, batch: int, dtype: str) -> Contest:
    """The same number of updates on the same rows, from the same kind of start."""
    rng, rate, updates = np.random.default_rng(0), 0.01, 100
    data = (rng.random((batch, visible)) < rng.beta(1, 4, visible)).astype(dtype)
    W = rng.normal(scale=0.01, size=(visible, hidden)).astype(dtype)
    b, c, h = np.zeros(visible, dtype), np.zeros(hidden, dtype), data @ W

    def ours() -> Triple:
        return ref.train_sml(data, data, W, b, c, 1, rate, updates, np.random.default_rng(1))[0]

    def peer() -> Triple:
        settings = {"learning_rate": rate, "batch_size": batch, "n_iter": updates}
        model = BernoulliRBM(hidden, random_state=1, **settings).fit(data)
        return model.components_.T, model.intercept_visible_, model.intercept_hidden_

    def products_alone() -> None:
        # Six an update. scikit-learn takes five: it samples h with the weights of the last update.
        both, both_h = np.vstack([data, data]), np.vstack([h, h])
        for _ in range(updates):
            _ = data @ W, h @ W.T, both @ W, both.T @ both_h

    def loss(W: Array, b: Array, c: Array) -> float:
        p = ref.visible_probabilities(ref.hidden_probabilities(data, W, c), W, b)
        return float(np.mean((p - data) ** 2))

    def learn_alike(mine: Triple, theirs: Triple) -> None:
        # The random draws differ, so compare what was learned: the fall in reconstruction error.
        np.testing.assert_equal([x.dtype for x in mine], [x.dtype for x in theirs])
        start = loss(W, b, c)
        np.testing.assert_allclose(start - loss(*mine), start - loss(*theirs), rtol=0.02)

    size = f"{visible} x {hidden}, batch {batch}"
    return Contest("train_sml", size, dtype, ours, peer, products_alone, learn_alike, 3)


def log_z_contest(visible: int, hidden: int) -> Contest:
    rng = np.random.default_rng(0)
    W = rng.normal(scale=0.3, size=(visible, hidden))
    b, c = rng.normal(size=visible), rng.normal(size=hidden)

    def hidden_states() -> Iterator[Array]:
        for block in blocks(2**hidden, 1024):
            yield (np.arange(block.start, block.stop)[:, None] >> np.arange(hidden) & 1) * 1.0

    def peer() -> float:
        terms = (h @ c + np.logaddexp(0, h @ W.T + b).sum(axis=1) for h in hidden_states())
        return float(np.logaddexp.reduce([np.logaddexp.reduce(block) for block in terms]))

    def products_alone() -> None:
        for h in hidden_states():
            _ = h @ W.T

    return Contest(
        "rbm_log_z",
        f"{visible} x {hidden}",
        "float64",
        lambda: ref.rbm_log_z(W, b, c),
        peer,
        products_alone,
        _equal,
        repeats=1 if hidden > 16 else 3,
    )


def _equal(ours: Any, peer: Any) -> None:
    np.testing.assert_allclose(ours, peer, rtol=200 * np.finfo(np.asarray(ours).dtype).eps)


def main(quick: Annotated[bool, typer.Option(help="One small shape of each.")] = False) -> None:
    """Time the reference beside SciPy, scikit-learn and plain blocked NumPy."""
    threads = max(
        (p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"), default=1
    )
    table = Table("function", "shape", "dtype", title=f"BLAS threads: {threads}", box=None)
    for name in ("ours ms", "peer ms", "floor ms", "speed-up", "ours MB", "peer MB"):
        table.add_column(name, justify="right")
    for row in rows(quick):
        times = (f"{1e3 * s:.2f}" for s in (row.ours_seconds, row.peer_seconds, row.floor_seconds))
        memory = (f"{n / 1e6:.1f}" for n in (row.ours_bytes, row.peer_bytes))
        table.add_row(row.function, row.shape, row.dtype, *times, f"{row.speedup:.2f}x", *memory)
    Console(width=130).print(table)


if __name__ == "__main__":
    typer.run(main)

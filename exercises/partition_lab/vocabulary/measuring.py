"""Time, operations and memory of exact and sampled normalisers."""

import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .units import memory

DIMENSION = 128  # d, the length of an embedding
BATCH = 128  # contexts
CHUNK = 2048  # words scored at a time
SAMPLES = 500  # words drawn for the estimate
EPOCH = 10**9  # contexts in the projected epoch
UNITS = (20, 40, 60, 100)  # the n of the projected sums over 2^n states
FLOAT = 8  # bytes
SPREAD = 2.0
"""How far a context moves a word's log-score, in nats. This much makes Z about as hard to
estimate from SAMPLES words as it is in the trained models of `real_models`."""


@dataclass(frozen=True)
class Cost:
    seconds: float  # measured: the best of a few runs
    multiply_adds: int  # counted
    peak_bytes: int  # measured: working memory, beyond the model


@dataclass(frozen=True)
class Row:
    words: int
    model_bytes: int
    log_z: float  # of the first context
    estimated_log_z: float  # of the first context
    one_context: Cost
    batch: Cost
    sampled: Cost  # the estimate, for the whole batch
    relative_error: float  # |estimate / Z - 1|, averaged over the batch


@dataclass(frozen=True)
class Projections:
    """Not measured: the last row's rate, carried on."""

    epoch_exact_seconds: float
    epoch_sampled_seconds: float
    states_seconds: dict[int, float]  # for each n, a sum over 2^n states


@dataclass(frozen=True)
class Costs:
    size: int  # as asked for: the rows stop short of it if time ran out
    rows: list[Row]
    projections: Projections
    dimension: int = DIMENSION
    batch_contexts: int = BATCH
    samples: int = SAMPLES
    epoch_contexts: int = EPOCH


def measure(
    log_z: Callable[..., Any],
    estimate: Callable[..., Any],
    size: int = 200_000,
    *,
    progress: Callable[[float], object] = lambda done: None,
    max_bytes: int = 2 * 10**9,
    max_seconds: float = 15.0,
) -> Costs:
    """Time exact and sampled normalisers on vocabularies from 1,000 words up to `size`.

    `log_z(contexts, embeddings, biases, chunk)` gives each context's log Z, and
    `estimate(log_p_tilde, log_q)` gives Z from arrays of (contexts, samples). `progress` is told
    the share of the work done, up to 1. A size that needs more than `max_bytes` is refused, and
    the run stops at the first size that would take more than `max_seconds`.
    """
    check_size(size, max_bytes)
    rng = np.random.default_rng(0)
    contexts = rng.normal(scale=SPREAD * DIMENSION**-0.5, size=(BATCH, DIMENSION))
    embeddings = np.empty((size, DIMENSION))
    sizes, rows = _ladder(size), list[Row]()
    took, done = 0.0, 0
    for previous, words in zip([0, *sizes], sizes, strict=False):
        if previous and took * words / previous > max_seconds:
            break
        start = time.perf_counter()
        rng.standard_normal(out=embeddings[previous:words])
        rows.append(_measure_row(log_z, estimate, contexts, embeddings[:words], rng))
        took, done = time.perf_counter() - start, done + words
        progress(done / sum(sizes))
    return Costs(size, rows, _project(rows[-1]))


def check_size(size: int, max_bytes: int) -> None:
    """Raise ValueError unless a vocabulary of `size` words can be measured in `max_bytes`."""
    if size < 1:
        raise ValueError(f"A vocabulary needs at least 1 word, not {size:,}.")
    largest = max_bytes // (FLOAT * (DIMENSION + 8))  # a word's embedding, bias and frequency
    if size > largest:
        raise ValueError(
            f"A vocabulary of {size:,} words does not fit in memory: the {memory(max_bytes)} "
            f"available hold at most {largest:,} words."
        )


def _ladder(size: int) -> list[int]:
    """1,000, 2,000, 5,000, 10,000, ... while below `size`, and then `size`."""
    steps = (step * 10**power for power in range(3, len(str(size))) for step in (1, 2, 5))
    return [*(words for words in steps if words < size), size]


def _measure_row(
    log_z: Callable[..., Any],
    estimate: Callable[..., Any],
    contexts: np.ndarray,
    embeddings: np.ndarray,
    rng: np.random.Generator,
) -> Row:
    words = len(embeddings)
    q = 1 / np.arange(1, words + 1)  # Zipf's law: the proposal, and the model with no context
    biases = np.log(q)
    q /= q.sum()
    drawn = rng.choice(words, size=SAMPLES, p=q)

    def sampled_z() -> Any:
        log_p_tilde = contexts @ embeddings[drawn].T + biases[drawn]
        return estimate(log_p_tilde, np.tile(np.log(q[drawn]), (BATCH, 1)))

    _, one = _run(lambda: log_z(contexts[:1], embeddings, biases, CHUNK), words)
    exact, batch = _run(lambda: log_z(contexts, embeddings, biases, CHUNK), BATCH * words)
    z, sampled = _run(sampled_z, BATCH * SAMPLES)
    return Row(
        words=words,
        model_bytes=embeddings.nbytes + biases.nbytes,
        log_z=float(exact[0]),
        estimated_log_z=float(np.log(z[0])),
        one_context=one,
        batch=batch,
        sampled=sampled,
        relative_error=float(np.abs(z / np.exp(exact) - 1).mean()),
    )


def _run(job: Callable[[], Any], scores: int) -> tuple[np.ndarray, Cost]:
    """The result and the cost of a job that computes so many scores."""
    times = list[float]()
    while len(times) < 5 and sum(times) < 0.1:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return np.ravel(result), Cost(min(times), scores * DIMENSION, peak_bytes(job))


def peak_bytes(job: Callable[[], Any]) -> int:
    """The most memory that a job holds at once, its result included."""
    already_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        job()
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not already_tracing:
            tracemalloc.stop()


def _project(row: Row) -> Projections:
    seconds_a_score = row.batch.seconds / (BATCH * row.words)
    return Projections(
        epoch_exact_seconds=row.batch.seconds * EPOCH / BATCH,
        epoch_sampled_seconds=row.sampled.seconds * EPOCH / BATCH,
        states_seconds={n: seconds_a_score * 2**n for n in UNITS},
    )

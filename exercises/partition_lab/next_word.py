"""A made-up language, and a loop that trains a next-word model on it with a given gradient."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

FEATURES = 16  # d: a context is this many features, each -1 or +1
BATCH = 40  # examples a step
TEST_CONTEXTS = 40
_TASTE = 0.4  # the size of each entry of a true embedding

Gradient = Callable[..., Any]
Step = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], tuple[Any, Any]]
"""(contexts, words, embeddings, biases) -> (which words to change, their gradient)."""


class Language:
    """Synthetic text in which word w has a frequency in proportion to 1 / (w + 1): Zipf's law.

    An example is made backwards: first the word, then each feature of the context by a coin that
    the word tilts. By Bayes' rule p(word | context) is then exactly a next-word model, with the
    tilts for embeddings, and yet drawing an example takes no sum over the vocabulary.
    """

    def __init__(self, size: int) -> None:
        rng = np.random.default_rng(0)
        harmonic = np.cumsum(1 / np.arange(1, size + 1))
        self.frequencies = 1 / (np.arange(1, size + 1) * harmonic[-1])
        self._cumulative = np.cumsum(self.frequencies)
        self._tilts = rng.choice([-_TASTE, _TASTE], (size, FEATURES))
        # A last feature that is always 1 lets a bias count as one more entry of an embedding.
        self._tests = np.vstack([self.examples(TEST_CONTEXTS, rng)[0].T, np.ones(TEST_CONTEXTS)])
        self._weights = self.frequencies[:, None] * np.exp(self._tilts @ self._tests[:-1])
        self._best, _ = self._log_likelihood(self._tilts, np.log(self.frequencies))

    def examples(self, n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """n contexts (n, FEATURES), and the word that follows each (n,)."""
        words = _draw(self._cumulative, n, rng)
        return np.sign(np.tanh(self._tilts[words]) - rng.uniform(-1, 1, (n, FEATURES))), words

    def assess(self, embeddings: np.ndarray, biases: np.ndarray) -> tuple[float, np.ndarray]:
        """How far a model's log-likelihood is below the truth's, and its log Z in each test.

        The first is a KL divergence: exact over the words, and a mean over the test contexts.
        """
        log_likelihood, log_z = self._log_likelihood(embeddings, biases)
        return self._best - log_likelihood, log_z

    def _log_likelihood(self, embeddings: np.ndarray, biases: np.ndarray) -> tuple[float, Any]:
        scores = np.column_stack([embeddings, biases]) @ self._tests
        expected = np.einsum("wc,wc->c", scores, self._weights) / self._weights.sum(axis=0)
        log_z = np.log(np.exp(scores, out=scores).sum(axis=0))  # these scores are all small
        return float(np.mean(expected - log_z)), log_z


@dataclass
class Run:
    """One entry for each time that the model was assessed. The seconds leave the assessing out."""

    examples: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    gaps: list[float] = field(default_factory=list)
    log_z: Any = None  # of the final model, in each test context
    words_seen: int = 0  # different words among the examples


def by_nce(gradient: Gradient, q: np.ndarray, k: int) -> Step:
    """Draw k noise words an example, and show `gradient` only the words that the batch holds.

    The noise is in proportion to q, so that `frequencies**0.75` will do as it stands.
    """
    q = q / np.sum(q)
    rng, cumulative, log_q = np.random.default_rng(2), np.cumsum(q), np.log(q)

    def step(contexts: np.ndarray, words: np.ndarray, E: np.ndarray, b: np.ndarray) -> Any:
        shown = np.column_stack([words, _draw(cumulative, (len(words), k), rng)])
        used, places = np.unique(shown, return_inverse=True)
        places = places.reshape(shown.shape)
        return used, gradient(contexts, places[:, 0], places[:, 1:], E[used], b[used], log_q[used])

    return step


def by_softmax(gradient: Gradient) -> Step:
    return lambda *batch_and_model: (slice(None), gradient(*batch_and_model))


def train(language: Language, step: Step, stops: list[int], max_seconds: float = 15.0) -> Run:
    """Gradient ascent from the model that ignores its context, assessed after `stops` examples.

    Every run meets the same examples in the same order. It ends early after `max_seconds`.
    """
    rng, frequencies = np.random.default_rng(1), language.frequencies
    E, b = np.zeros((len(frequencies), FEATURES)), np.log(frequencies)
    run, seen, done, seconds = Run(), np.zeros(len(b), bool), 0, 0.0
    for stop in stops:
        while done < stop and seconds < max_seconds:
            contexts, words = language.examples(BATCH, rng)
            done, start = done + BATCH, time.perf_counter()
            used, (d_E, d_b) = step(contexts, words, E, b)
            # As in a running mean, a word's steps shrink with the times it should have occurred.
            rate = BATCH / (_TASTE**-2 + done * frequencies[used])
            E[used] += rate[:, None] * d_E
            b[used] += rate * d_b
            seconds += time.perf_counter() - start
            seen[words] = True
        gap, run.log_z = language.assess(E, b)
        run.examples.append(done)
        run.seconds.append(seconds)
        run.gaps.append(gap)
        if done < stop:
            print(f"A run was cut short after {seconds:.0f} s, at {done:,} examples.")
            break
    run.words_seen = int(seen.sum())
    return run


def _draw(cumulative: np.ndarray, shape: Any, rng: np.random.Generator) -> np.ndarray:
    return np.searchsorted(cumulative[:-1], rng.random(shape), side="right")

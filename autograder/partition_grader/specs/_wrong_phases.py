"""Ways to get a sampled gradient wrong, each written once, with the signature of `sml_gradient`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs._wrong_steps import Step, all_step_mistakes
from partition_lab.engine.calls import Array

Sml = Callable[..., tuple[Sequence[Array], Array]]
Phase = list[Array]


@dataclass(frozen=True)
class Run:
    """The data, the model, and all that some chains went through."""

    v: Array
    W: Array
    b: Array
    c: Array
    path: list[Array]  # the visible states, from the start to the end
    h: Array  # the hidden sample from which the last visible state was drawn

    def hidden(self, v: Array) -> Array:
        return ref.hidden_probabilities(v, self.W, self.c)

    def phase(self, v: Array, h: Array | None = None) -> Phase:
        h, weights = self.hidden(v) if h is None else h, np.full(len(v), 1 / len(v))
        return [v.T @ h / len(v), weights @ v, weights @ h]

    def minus(self, negative: Phase, positive: Phase | None = None) -> Phase:
        return [p - n for p, n in zip(positive or self.phase(self.v), negative, strict=True)]

    def both(self, phase: Callable[[Array], Phase]) -> Phase:
        return self.minus(phase(self.path[-1]), phase(self.v))

    def scaled(self, *factors: float) -> Phase:
        return [f * part for f, part in zip(factors, self.both(self.phase), strict=True)]

    def apart(self, v: Array) -> Phase:
        _, mean_v, mean_h = self.phase(v)
        return [np.outer(mean_v, mean_h), mean_v, mean_h]


def reading(gradient: Callable[[Run], Phase]) -> Sml:
    """An answer that moves its chains rightly, and reads the gradient off them in its own way."""

    def sml(v: Array, chains: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Any:
        path = [chains]
        for _ in range(k):
            h = ref.bernoulli(ref.hidden_probabilities(path[-1], W, c), rng)
            path.append(ref.bernoulli(ref.visible_probabilities(h, W, b), rng))
        return gradient(Run(v, W, b, c, path, h)), path[-1]

    return sml


def built_on(gibbs: Step) -> Sml:
    def sml(v: Array, chains: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Any:
        for _ in range(k):
            chains = gibbs(chains, W, b, c, rng)
        run = Run(v, W, b, c, [chains], chains)
        return run.both(run.phase), chains

    return sml


def stepping(steps: Callable[[int], int]) -> Sml:
    return lambda v, chains, W, b, c, k, rng: ref.sml_gradient(v, chains, W, b, c, steps(k), rng)


def _restarting(v: Array, chains: Array, *rest: Any) -> Any:
    W, b, c, k, rng = rest
    rng.random(k)  # as the steps that are thrown away do, so that the result changes with k
    return ref.sml_gradient(v, chains, W, b, c, 1, rng)


def _sums(r: Run, *summed: bool) -> Phase:
    return r.both(lambda v: [x * len(v) ** s for x, s in zip(r.phase(v), summed, strict=True)])


def _any_pair(r: Run, v: Array) -> Phase:
    """A phase whose matrix product is Boolean, so that it counts each pair once at most."""
    pairs, mean_v, mean_h = r.phase(v)
    return [(pairs * len(v) > 0.5) / len(v), mean_v, mean_h]


def _with_data_hiddens(r: Run) -> Phase:
    h = r.hidden(r.v)
    return r.minus(r.phase(r.path[-1], np.resize(h, r.h.shape)))


_READINGS: list[tuple[str, list[Callable[[Run], Phase]], str]] = [
    (
        "stale hiddens",
        [
            lambda r: r.minus(r.phase(r.path[-1], r.h)),
            lambda r: r.minus(r.phase(r.path[-1], r.hidden(r.path[-2]))),
            lambda r: r.minus(r.phase(r.path[-1], r.hidden(r.path[0]))),
        ],
        "The negative phase pairs new visible states with hidden values from earlier in the chain. "
        "Given which rows should its hidden units be found?",
    ),
    (
        "product of means",
        [lambda r: r.both(r.apart), lambda r: r.minus(r.apart(r.path[-1]))],
        "dW misses which units are on together. Do you average over the rows before you multiply?",
    ),
    (
        "no negative phase",
        [lambda r: r.phase(r.v)],
        "Your gradient is the positive phase alone. What do the chains contribute?",
    ),
    (
        "no positive phase",
        [lambda r: [-x for x in r.phase(r.path[-1])], lambda r: r.phase(r.path[-1])],
        "Your gradient comes from the chains alone. Where do the data's statistics come in?",
    ),
    (
        "phases added",
        [lambda r: r.minus([-x for x in r.phase(r.path[-1])])],
        "Both of your phases push the same way. What should happen to the score of a fantasy?",
    ),
    (
        "phases cancel",
        [lambda r: r.scaled(0, 0, 0)],
        "Your gradient is always zero. Are the two phases taken over different rows?",
    ),
    (
        "sum for mean",
        [lambda r: _sums(r, True, True, True)],
        "Your gradient grows with the number of rows. Is it that of a sum or of a mean?",
    ),
    (
        "sum in dW",
        [lambda r: _sums(r, True, False, False)],
        "dW grows with the number of rows. Does a matrix product sum over them, or average?",
    ),
    (
        "sum in the biases",
        [lambda r: _sums(r, False, True, True)],
        "db and dc grow with the number of rows. Are they sums or means?",
    ),
    (
        "divided twice",
        [lambda r: r.scaled(*[1 / len(r.v)] * 3), lambda r: r.scaled(1 / len(r.v), 1, 1)],
        "Your gradient shrinks as the rows grow in number. Do you divide a mean by them again?",
    ),
    (
        "divided by k",
        [lambda r: r.scaled(*[1 / (len(r.path) - 1)] * 3)],
        "Your gradient is k times too small. How many states of each chain does it use?",
    ),
    (
        "Boolean product",
        [lambda r: r.minus(_any_pair(r, r.path[-1]))],
        "The negative phase all but vanishes from dW. "
        "Is it left out there, or does `@` multiply two Boolean arrays?",
    ),
    (
        "bias gradient missing",
        [lambda r: r.scaled(1, 0, 0), lambda r: r.scaled(1, 1, 0), lambda r: r.scaled(1, 0, 1)],
        "The gradient of a bias is always zero. Which statistic belongs to each bias?",
    ),
    (
        "no bias in the statistics",
        [lambda r: r.both(lambda v: r.phase(v, ref.sigmoid(v @ r.W)))],
        "The hidden units in your statistics act as if `c` were zero. What makes up their input?",
    ),
    (
        "thresholded statistics",
        [lambda r: r.both(lambda v: r.phase(v, 1.0 * (r.hidden(v) > 0.5)))],
        "In your statistics each hidden unit takes its likelier value. Has that the right mean?",
    ),
    (
        "visible means in the statistics",
        [lambda r: r.minus(r.phase(ref.visible_probabilities(r.h, r.W, r.b)))],
        "Visible probabilities stand in the negative phase. Does the last step end in a draw?",
    ),
    (
        "every step counted",
        [lambda r: r.minus(r.phase(np.vstack(r.path[1:])))],
        "Your negative phase averages over all k steps. Which states have had the full burn-in?",
    ),
]


DATA_HIDDENS = (
    "the data's hiddens in both phases",
    reading(_with_data_hiddens),
    "Your negative phase uses the hidden values of the data. "
    "Given which rows should its hidden units be found?",
)
"""For chains that do not start at the data. In CD this is a case of stale hiddens."""


def count_mistakes(answer: Callable[[Sml], Callable[..., Any]]) -> list[Mistake]:
    """Chains that take the wrong number of steps."""
    return [
        Mistake("ignores k", answer(stepping(lambda k: 1))),
        Mistake(
            "restart at each step",
            answer(_restarting),
            "Whatever k is, your chains end one step from their start. "
            "Where does the second step start from?",
        ),
        Mistake(
            "one step too many",
            answer(stepping(lambda k: k + 1)),
            "Your chains go one step further than k. How many times do they leave the visibles?",
        ),
        Mistake(
            "one step too few",
            answer(stepping(lambda k: k - 1)),
            "Your chains stop one step short of k. How often does your loop run when k is 1?",
        ),
        Mistake(
            "one step too few",
            answer(stepping(lambda k: max(k - 1, 1))),
            "Your chains stop one step short of k. How often does your loop run when k is 2?",
        ),
    ]


def gradient_mistakes(answer: Callable[[Sml], Callable[..., Any]]) -> list[Mistake]:
    """The known mistakes of an exercise whose `answer` is built on a given `sml_gradient`."""
    return [
        *all_step_mistakes(lambda gibbs: answer(built_on(gibbs))),
        *count_mistakes(answer),
        *(Mistake(name, answer(reading(f)), hint) for name, fs, hint in _READINGS for f in fs),
    ]


FLIPPED = reading(lambda r: r.scaled(-1, -1, -1))

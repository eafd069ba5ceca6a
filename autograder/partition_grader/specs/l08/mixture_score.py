from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.steps import FLIPPED_SIGN, NEGATED, steps, table, times
from partition_grader.strategies import normal, reals, sizes
from partition_lab.engine.calls import Array


@st.composite
def mixtures(draw: st.DrawFn, least: int, most: int) -> Args:
    (rows, d), m = draw(sizes(4, 3)), draw(st.integers(least, most))
    sd = draw(st.sampled_from([2.0, 1.5, 0.8]))
    return draw(reals((rows, d), 1)), draw(reals((m, d), 1)), np.abs(draw(reals(m, 3))), sd


def hard(rows: int, m: int, d: int, rng: Generator, away: float = 0.0) -> Args:
    weights = rng.permutation(m) + np.round(rng.uniform(1.2, 1.8, m), 1)
    return normal(rng, (rows, d), 0.5) + away, normal(rng, (m, d), 0.6), weights, 1.3


@steps
def mixture_score(x: Array, means: Array, weights: Array, sd: float) -> Array:
    arrows = means - x[:, None]
    distances, width = np.sum(arrows**2, 2), 2 * sd**2
    t = weights * np.exp(-distances / width)
    total = t.sum(1, keepdims=True)
    shares, variance = t / total, sd**2
    return np.einsum("rj,rjd->rd", shares, arrows) / variance


def each_axis_alone(x: Array, means: Array, weights: Array, sd: float) -> Array:
    axes = range(x.shape[1])
    return np.hstack([ref.mixture_score(x[:, [i]], means[:, [i]], weights, sd) for i in axes])


# fmt: off
SPEC = Exercise(
    oracle=ref.mixture_score,
    returns="s",
    aspects=[
        Aspect("one blob", 1, Inputs(mixtures(1, 1), 3, [partial(hard, 3, 1, 2)])),
        Aspect(
            "several blobs",
            2,
            Inputs(
                mixtures(2, 4),
                5,
                [partial(hard, 4, 3, 2), partial(hard, 3, 3, 3), partial(hard, 2, 4, 3, away=6)],
            ),
        ),
    ],
    nudges=(
        "Start with one blob: log t is a constant minus a squared distance. What is its gradient?",
        "`means - x[:, None]` has shape (rows, m, d). From it you can get every t, each blob's "
        "share of its row's total, and each blob's own score.",
    ),
    mistakes=table(mixture_score, [
        FLIPPED_SIGN,
        ("weights left out", "weights", lambda weights: np.ones_like(weights),
         "Your result does not depend on the weights. Should a heavier blob have more say?"),
        ("weights as logs", "weights", np.exp,
         "You put the weights into the exponent as they are. Are they logs?"),
        ("distance not squared", "distances", np.sqrt,
         "One blob is right, but a blob's share falls off too slowly far from it. "
         "Is the distance in the exponent squared?"),
        ("shares of the wrong width", "width",
         [times(0.5), times(2), lambda sd: 2 * sd, 2, lambda sd: 2 / sd**2],
         "One blob is right, but several share out the density as if they had another width. "
         "What divides the squared distance in the exponent?"),
        ("exponent's sign", "width", NEGATED,
         "One blob is right, but far blobs get the largest shares. "
         "How should a share change with distance?"),
        ("gradient of the density", "total", [1, lambda weights: weights.sum()],
         "Your arrows fade away where the density is low. "
         "Is that the gradient of the density, or of its log?"),
        ("shares over the wrong axis", "total", [lambda t: t.sum(0), lambda t: t.sum()],
         "One row's score depends on the other rows. Over what should the shares sum to 1?"),
        ("total without weights", "total",
         [lambda t, weights: (t / weights).sum(1, keepdims=True),
          lambda t, weights: (t / weights).sum()],
         "Doubling every weight doubles your score. Are the weights in the total as well?"),
        ("added epsilon", "total", [lambda total, n=n: total + 10.0**-n for n in (8, 9, 10, 12)],
         "Far from every blob your arrows are too short. Is something added to the total?"),
        ("fixed shares", "shares",
         [lambda t, weights: 0 * t + weights, lambda t, weights: 0 * t + weights / weights.sum(),
          lambda t: np.ones_like(t)],
         "A blob has the same say wherever x is. Should a far blob count like a near one?"),
        ("averaged twice", "shares", lambda shares, weights: shares / len(weights),
         "Your arrows are too short by the number of blobs. What do the shares already sum to?"),
        ("nearest blob only", "shares", lambda t: 1.0 * (t == t.max(1, keepdims=True)),
         "Only the strongest blob pulls on each point. Do the others add nothing to the density?"),
        ("wrong power of sd", "variance", [lambda sd: sd, 1],
         "Your arrows point the right way, but their length is off by a power of sd. "
         "What does the chain rule bring down from the exponent?"),
        ("each axis alone", "result", each_axis_alone,
         "Each coordinate is treated as a mixture of its own. "
         "Does a blob's share depend on one coordinate, or on the whole distance?"),
    ]),
)

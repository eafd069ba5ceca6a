from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table, times
from partition_grader.strategies import normal, reals
from partition_lab.engine.calls import Array


def symmetric(a: Array) -> Array:
    """The Jacobian of a gradient is symmetric."""
    return np.asarray(np.where(np.tri(a.shape[1]), a, a.swapaxes(1, 2)))


@st.composite
def scores(draw: st.DrawFn, least: int, most: int) -> Args:
    rows, d = draw(st.integers(1, 5)), draw(st.integers(least, most))
    return draw(reals((rows, d))), symmetric(draw(reals((rows, d, d))))


def hard(rows: int, d: int, rng: Generator) -> Args:
    return normal(rng, (rows, d)), symmetric(normal(rng, (rows, d, d)))


SEVERAL = Inputs(scores(2, 4), 4, [partial(hard, 4, 3), partial(hard, 3, 3)])


@steps
def score_matching_loss(s: Array, H: Array) -> float:
    n, d = s.shape
    squares, diagonal = np.sum(s**2, 1), np.diagonal(H, axis1=1, axis2=2)
    flatness, curvature = squares.mean() / 2, diagonal.sum(1).mean()
    return flatness + curvature


# fmt: off
SPEC = Exercise(
    oracle=ref.score_matching_loss,
    returns="loss",
    aspects=[
        Aspect("one dimension", 1, Inputs(scores(1, 1), 4, [partial(hard, 4, 1)])),
        Aspect("several dimensions", 1.5, SEVERAL),
    ],
    nudges=(
        "In one dimension, write the middle term as an integral over x. "
        "The data's score is the slope of log p_data: what cancels?",
        "What is left is s times the slope of p_data. Integrate by parts, and read the result as a "
        "mean over the data again. Mind both minus signs.",
        "In d dimensions each s_i is differentiated along its own axis only. `np.trace` and "
        "`np.diagonal` take `axis1` and `axis2`, and their defaults are not the two that you want.",
    ),
    mistakes=table(score_matching_loss, [
        FLIPPED_SIGN,
        ("square of the sum", "squares", lambda s: s.sum(1) ** 2,
         "Entries of s with opposite signs cancel in your loss. Do you square before you sum?"),
        ("length not squared", "squares", np.sqrt,
         "Your first term grows only in proportion to the length of s. Is it squared?"),
        ("score not squared", "squares", lambda s: s.sum(1),
         "Your loss falls when s is negative. What is done to each entry of s?"),
        ("squared derivative", "diagonal", [np.square, lambda diagonal: diagonal**2 / 2],
         "Your loss is the same if the derivatives change sign. Can it tell a peak from a pit?"),
        ("whole Jacobian", "diagonal", lambda H: H.sum(2),
         "Entries off the Jacobian's diagonal change your loss. By which x is s_i differentiated?"),
        ("trace over the wrong axes", "curvature",
         [lambda H, n: np.trace(H).sum() / n, lambda H: np.trace(H).mean(),
          lambda H: np.trace(H).sum()],
         "Your trace runs along the rows of data. Which two axes make one row's matrix?"),
        ("trace counted d times", "curvature", lambda d, right: d * right,
         "One dimension is right, but with d of them the derivatives count d times over. "
         "Do you sum the same trace once for each dimension?"),
        ("derivative subtracted", "curvature", NEGATED,
         "Your loss rewards a log-density that curves upwards at the data. Should it?"),
        ("no derivative", "curvature", ZERO,
         "Your loss ignores the Jacobian, so a flat model would be best. What rules that out?"),
        ("misplaced half", "flatness", times(2),
         "Both terms are there, but not at the right sizes. Which of them has the half?"),
        ("misplaced half", "curvature", times(0.5)),
        ("misplaced half", "result",
         [times(2), lambda flatness, curvature: 2 * flatness + curvature / 2]),
        ("sum for mean", "flatness", lambda n, right: n * right,
         "Your loss would change if every row were given twice. "
         "Is each of its terms a mean over the rows?"),
        ("sum for mean", "curvature", lambda n, right: n * right),
        ("sum for mean", "result", lambda n, right: n * right),
        ("mean over dimensions", "flatness", lambda right, d: right / d,
         "One dimension is right, but with more, a term is too small. "
         "Are the dimensions summed or averaged?"),
        ("no first term", "flatness", ZERO,
         "Your loss does not depend on `s`. What keeps the score from growing without end?"),
        ("mean over dimensions", "curvature", lambda right, d: right / d),
        ("mean over dimensions", "result", lambda right, d: right / d),
    ]),
)

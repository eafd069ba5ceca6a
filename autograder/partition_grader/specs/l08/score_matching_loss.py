from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.strategies import normal, reals
from partition_lab.engine.calls import Array

loss = ref.score_matching_loss


def symmetric(a: Array) -> Array:
    """The Jacobian of a gradient is symmetric."""
    return np.asarray(np.where(np.tri(a.shape[1]), a, a.swapaxes(1, 2)))


@st.composite
def scores(draw: st.DrawFn, least: int, most: int) -> Args:
    rows, d = draw(st.integers(1, 5)), draw(st.integers(least, most))
    return draw(reals((rows, d))), symmetric(draw(reals((rows, d, d))))


def hard(rows: int, d: int, rng: Generator) -> Args:
    return normal(rng, (rows, d)), symmetric(normal(rng, (rows, d, d)))


def flatness(s: Array) -> float:
    return float(np.sum(s**2) / (2 * len(s)))


SPEC = Exercise(
    oracle=loss,
    returns="loss",
    aspects=[
        Aspect("one dimension", 1, Inputs(scores(1, 1), 4, [partial(hard, 4, 1)])),
        Aspect(
            "several dimensions",
            1.5,
            Inputs(scores(2, 4), 4, [partial(hard, 4, 3), partial(hard, 3, 3)]),
        ),
    ],
    nudges=(
        "Find one number for each row first. Which entries of a row's Jacobian does J use?",
        "`np.trace` and `np.diagonal` take `axis1` and `axis2`. Their defaults are not the two "
        "axes that you want.",
    ),
    mistakes=[
        Mistake("flipped sign", lambda s, H: -loss(s, H)),
        *(
            Mistake(
                "sum for mean",
                wrong,
                "Your loss would change if every row were given twice. "
                "Is each of its terms a mean over the rows?",
            )
            for wrong in (
                lambda s, H: len(s) * loss(s, H),
                lambda s, H: len(s) * loss(s * 2**0.5, H),
                lambda s, H: loss(s * len(s) ** 0.5, H),
                lambda s, H: loss(s, H * len(s)),
            )
        ),
        Mistake(
            "trace counted d times",
            lambda s, H: loss(s, H * s.shape[1]),
            "One dimension is right, but with d of them the derivatives count d times over. "
            "Do you sum the same trace once for each dimension?",
        ),
        *(
            Mistake(
                "mean over dimensions",
                wrong,
                "One dimension is right, but with more, a term is too small. "
                "Are the dimensions summed or averaged?",
            )
            for wrong in (
                lambda s, H: loss(s, H) / s.shape[1],
                lambda s, H: loss(s / s.shape[1] ** 0.5, H),
                lambda s, H: loss(s, H / s.shape[1]),
            )
        ),
        *(
            Mistake(
                "misplaced half",
                wrong,
                "Both terms are there, but not at the right sizes. Which of them has the half?",
            )
            for wrong in (
                lambda s, H: loss(s * 2**0.5, H),
                lambda s, H: loss(s, H / 2),
                lambda s, H: loss(s * 2**0.5, H / 2),
                lambda s, H: loss(s * 2**0.5, H * 2),
            )
        ),
        *(
            Mistake(
                "squared derivative",
                lambda s, H, f=f: loss(s, f * H**2),
                "Your loss is the same if the derivatives change sign. Can it tell a peak from a "
                "pit?",
            )
            for f in (1, 0.5)
        ),
        Mistake(
            "derivative subtracted",
            lambda s, H: loss(s, -H),
            "Your loss rewards a log-density that curves upwards at the data. Should it?",
        ),
        Mistake(
            "no derivative",
            lambda s, H: flatness(s),
            "Your loss ignores the Jacobian, so a flat model would be best. What rules that out?",
        ),
        Mistake(
            "whole Jacobian",
            lambda s, H: flatness(s) + H.sum() / len(s),
            "Entries off the Jacobian's diagonal change your loss. By which x is s_i "
            "differentiated?",
        ),
        *(
            Mistake(
                "trace over the wrong axes",
                lambda s, H, n=n: flatness(s) + np.trace(H).sum() / n(s),
                "Your trace runs along the rows of data. Which two axes make one row's matrix?",
            )
            for n in (len, lambda s: s.shape[1], lambda s: 1)
        ),
        Mistake(
            "square of the sum",
            lambda s, H: loss(s.sum(1, keepdims=True), H),
            "Entries of s with opposite signs cancel in your loss. Do you square before you sum?",
        ),
        Mistake(
            "length not squared",
            lambda s, H: loss(np.linalg.norm(s, axis=1, keepdims=True) ** 0.5, H),
            "Your first term grows only in proportion to the length of s. Is it squared?",
        ),
    ],
)

"""What the two linear fits share: their cases, and a ridge solve in steps."""

from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from partition_grader.spec import Args, Aspect, Inputs
from partition_grader.steps import NEGATED, ZERO, Row, steps, times
from partition_grader.strategies import generators, normal, sizes
from partition_lab.engine.calls import Array

Around = Callable[[Array, Generator], Args]
"""An exercise's arguments but the ridge, made around given slopes."""


def aspects(around: Around) -> list[Aspect]:
    def case(shape: tuple[int, ...], ridge: float, rng: Generator) -> Args:
        slopes = normal(rng, shape, 1)
        # Far from singular, so that every method of solving agrees.
        while np.linalg.eigvalsh(gram(slopes))[0] + ridge < 0.2:
            slopes = normal(rng, shape, 1)
        return *around(slopes, rng), ridge

    def enough_rows(size: tuple[int, ...]) -> tuple[int, ...]:
        return size[0] + size[2], size[1], size[2]

    ridges = st.sampled_from([2.0, 0.5, 0.3])
    plain = st.builds(case, sizes(3, 3, 3).map(enough_rows), st.just(0.0), generators)
    shapes = [(5, 2, 3), (3, 3, 3)]
    return [
        Aspect("no ridge", 2, Inputs(plain, 4, [partial(case, s, 0.0) for s in shapes])),
        Aspect(
            "with a ridge",
            1,
            Inputs(
                st.builds(case, sizes(4, 3, 4), ridges, generators),
                3,
                [partial(case, (3, 2, 4), 0.7), partial(case, (1, 2, 3), 0.4)],
            ),
        ),
    ]


def gram(slopes: Array) -> Array:
    return np.asarray(np.einsum("ria,rib->ab", slopes, slopes) / len(slopes))


@steps
def solve(G: Array, pulls: Array, ridge: float) -> Array:
    """G holds the slopes, and `pulls` the terms of the right side: both are (rows, d, m)."""
    n, d, m = G.shape
    A, r, L = gram(G), pulls.sum(1).mean(0), ridge * np.eye(m)
    return np.linalg.solve(A + L, r)


# fmt: off
SOLVE_ROWS: list[Row] = [
    ("flipped sign", "r", NEGATED,
     "Your result is right but for the sign. Which sign does the exercise ask for?"),
    ("ridge left out", "L", ZERO,
     "Your result does not depend on `ridge`. What does the penalty add to the gradient?"),
    ("ridge against sums", "L", lambda L, n: L / n,
     "With no ridge you are right, but the penalty counts for less as the rows grow in number. "
     "Is it added to a mean over the rows, or to a sum?"),
    ("ridge of the wrong size", "L", [times(2), times(0.5), NEGATED],
     "With no ridge you are right, but the penalty enters with the wrong factor or sign. "
     "What is its gradient, half and all?"),
    ("ridge on every entry", "L", lambda L: L[0, 0],
     "Your ridge couples one weight to another. Which entries of the matrix should it reach?"),
    ("mean over dimensions", "L", lambda L, d: L * d,
     "One dimension is right, but not more. Are the dimensions summed or averaged?"),
    ("mean over dimensions", "A", lambda A, d: A / d),
    ("mean over dimensions", "r", lambda r, d: r / d),
    ("one sum and one mean", "A", lambda A, n: A * n,
     "Your theta would change if every row were given twice. "
     "Are both sides of your equation means over the rows?"),
    ("one sum and one mean", "r", lambda r, n: r * n),
    ("features fitted one by one", "A", lambda A: np.diag(np.diag(A)),
     "One feature is right, but several are fitted as if each were alone. "
     "Do you use the entries of the matrix that are off its diagonal?"),
    ("rows averaged too early", "A", lambda G: gram(G.mean(0, keepdims=True)),
     "Your matrix is made from the mean slopes, so slopes of opposite sign cancel. "
     "Do you multiply before you average over the rows?"),
    ("axes summed too early", "A", lambda G: gram(G.sum(1, keepdims=True)),
     "Your matrix holds products of slopes along different axes. "
     "Do you multiply before you sum over the axes?"),
    ("not solved", "solve", [lambda r: r, lambda A, L, r: (A + L) @ r],
     "You return the right side of your equations, or multiply it by their matrix. "
     "Which step gives theta?"),
]

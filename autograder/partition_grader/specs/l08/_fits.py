"""What the two linear fits share: their cases, and the ways to go wrong in a ridge solve."""

from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

from partition_grader.spec import Args, Aspect, Inputs, Mistake
from partition_grader.strategies import generators, normal, sizes
from partition_lab.engine.calls import Array

Around = Callable[[Array, Generator], Args]
"""An exercise's arguments but the ridge, made around given slopes."""
Terms = Callable[..., tuple[Array, Array]]
"""From those arguments, the slopes and the right side of the equations: both (rows, d, m)."""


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


def solve_mistakes(terms: Terms) -> list[Mistake]:
    def mistake(
        name: str, hint: str, *systems: Callable[..., tuple[Array, Array]]
    ) -> list[Mistake]:
        """Each system makes a wrong matrix and right side from (G, right side, ridge times I)."""

        def fit(system: Callable[..., tuple[Array, Array]], *args: Array) -> Array:
            G, right = terms(*args[:-1])
            ridge = args[-1] * np.eye(G.shape[2])
            return np.asarray(np.linalg.solve(*system(G, right.sum(1).mean(0), ridge)))

        return [Mistake(name, partial(fit, system), hint) for system in systems]

    return [
        *mistake("flipped sign", "", lambda G, r, L: (gram(G) + L, -r)),
        *mistake(
            "ridge left out",
            "Your result does not depend on `ridge`. What does the penalty add to the gradient?",
            lambda G, r, L: (gram(G), r),
        ),
        *mistake(
            "ridge against sums",
            "With no ridge you are right, but the penalty counts for less as the rows grow in "
            "number. Is it added to a mean over the rows, or to a sum?",
            lambda G, r, L: (gram(G) + L / len(G), r),
        ),
        *mistake(
            "mean over dimensions",
            "One dimension is right, but not more. Are the dimensions summed or averaged?",
            lambda G, r, L: (gram(G) + L * G.shape[1], r),
            lambda G, r, L: (gram(G) / G.shape[1] + L, r),
            lambda G, r, L: (gram(G) + L, r / G.shape[1]),
        ),
        *mistake(
            "one sum and one mean",
            "Your theta would change if every row were given twice. Are both sides of your "
            "equation means over the rows?",
            lambda G, r, L: (gram(G) * len(G) + L, r),
            lambda G, r, L: (gram(G) + L, r * len(G)),
        ),
        *mistake(
            "ridge of the wrong size",
            "With no ridge you are right, but the penalty enters with the wrong factor or sign. "
            "What is its gradient, half and all?",
            *(lambda G, r, L, f=f: (gram(G) + f * L, r) for f in (2, 0.5, -1)),
        ),
        *mistake(
            "ridge on every entry",
            "Your ridge couples one weight to another. Which entries of the matrix should it "
            "reach?",
            lambda G, r, L: (gram(G) + L[0, 0], r),
        ),
        *mistake(
            "features fitted one by one",
            "One feature is right, but several are fitted as if each were alone. "
            "Do you use the entries of the matrix that are off its diagonal?",
            lambda G, r, L: (np.diag(np.diag(gram(G))) + L, r),
        ),
        *mistake(
            "rows averaged too early",
            "Your matrix is made from the mean slopes, so slopes of opposite sign cancel. "
            "Do you multiply before you average over the rows?",
            lambda G, r, L: (gram(G.mean(0, keepdims=True)) + L, r),
        ),
        *mistake(
            "axes summed too early",
            "Your matrix holds products of slopes along different axes. "
            "Do you multiply before you sum over the axes?",
            lambda G, r, L: (gram(G.sum(1, keepdims=True)) + L, r),
        ),
    ]

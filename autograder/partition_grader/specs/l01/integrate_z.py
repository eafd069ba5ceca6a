import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.strategies import normal, reals
from partition_lab.engine.calls import Array


@st.composite
def grids(draw: st.DrawFn, even: bool) -> Args:
    n = draw(st.integers(2, 7))
    widths = np.abs(draw(reals(1 if even else n))) * np.ones(n)
    return np.cumsum(widths) + draw(reals(1)), np.abs(draw(reals(n)))


def rising(rng: np.random.Generator) -> Args:
    """Its ends differ, which tells trapezoids from rectangles."""
    return np.linspace(-1, 1, 5) - rng.integers(1, 9), np.cumsum(0.5 + np.abs(normal(rng, 5)))


def widening(rng: np.random.Generator) -> Args:
    return np.cumsum(np.arange(1.0, 6.0)) - 7, rising(rng)[1]


def strips(x: Array, p: Array) -> Array:
    return np.asarray(np.diff(x) * (p[1:] + p[:-1]) / 2)


SPEC = Exercise(
    oracle=ref.integrate_z,
    returns="z",
    aspects=[
        Aspect("even grid", 1.5, Inputs(grids(even=True), hard=[rising])),
        Aspect("uneven grid", 1, Inputs(grids(even=False), examples=4, hard=[widening])),
    ],
    nudges=(
        "n points make n - 1 strips. What are the width and the two heights of strip i?",
        "`x[1:]` and `x[:-1]` line each point up with its neighbour, and so do those of `p_tilde`.",
    ),
    mistakes=[
        Mistake(
            "no widths",
            lambda x, p: p.sum(),
            "You add up heights, so a finer grid gives a larger Z. What makes a height an area?",
        ),
        Mistake(
            "unit widths",
            lambda x, p: (p[1:] + p[:-1]).sum() / 2,
            "Every strip is taken to be 1 wide. Where does `x` come in?",
        ),
        Mistake(
            "one width for all",
            lambda x, p: (x[1] - x[0]) * (p[1:] + p[:-1]).sum() / 2,
            "Even grids work, but uneven ones do not. Does each strip get its own width?",
        ),
        Mistake(
            "left rectangles",
            lambda x, p: np.diff(x) @ p[:-1],
            "Each strip takes its height from its left edge alone. What about its other edge?",
        ),
        Mistake(
            "right rectangles",
            lambda x, p: np.diff(x) @ p[1:],
            "Each strip takes its height from its right edge alone. What about its other edge?",
        ),
        *(
            Mistake(
                "a strip for each point",
                function,
                "The two end points count in full. How many strips do n points make?",
            )
            for function in (
                lambda x, p: (x[1] - x[0]) * p.sum(),
                lambda x, p: np.gradient(x) @ p,
            )
        ),
        Mistake(
            "arguments swapped",
            lambda x, p: ref.integrate_z(p, x),
            "Positions and heights have changed places. Which of the two gives the widths?",
        ),
        *(
            Mistake(
                "one strip only",
                function,
                "This is the area of one strip. Does every strip get added before you return?",
            )
            for function in (
                lambda x, p: ref.integrate_z(x[:2], p[:2]),
                lambda x, p: ref.integrate_z(x[-2:], p[-2:]),
            )
        ),
        *(
            Mistake(
                "a strip left out",
                function,
                "The strip at one end is missing. How many strips do n points make?",
            )
            for function in (
                lambda x, p: strips(x, p)[:-1].sum(),
                lambda x, p: strips(x, p)[1:].sum(),
            )
        ),
        Mistake(
            "wraps round",
            lambda x, p: (x - np.roll(x, 1)) @ (p + np.roll(p, 1)) / 2,
            "An extra strip joins the last point to the first. What is `x[i - 1]` when i is 0?",
        ),
        *(
            Mistake(
                "heights subtracted",
                function,
                "You use the difference of a strip's two heights. What area does that give a flat"
                " curve?",
            )
            for function in (
                lambda x, p: np.diff(x) @ np.diff(p) / 2,
                lambda x, p: np.diff(x) @ np.diff(p),
            )
        ),
        *(
            Mistake(
                "one height halved",
                function,
                "Only one of a strip's two heights is halved. Where do the brackets go?",
            )
            for function in (
                lambda x, p: np.diff(x) @ (p[:-1] + p[1:] / 2),
                lambda x, p: np.diff(x) @ (p[:-1] / 2 + p[1:]),
            )
        ),
        Mistake(
            "mean height",
            lambda x, p: np.ptp(x) * p.mean(),
            "Every point counts equally. How much of the width does each one stand for?",
        ),
        Mistake(
            "mean of the strips",
            lambda x, p: strips(x, p).mean(),
            "This is the area of an average strip. What is the area of them all?",
        ),
        Mistake(
            "heights as log-scores",
            lambda x, p: ref.integrate_z(x, np.exp(p)),
            "You exponentiate the heights. Are they scores or log-scores?",
        ),
        Mistake(
            "strips not added",
            strips,
            "You return one number for each strip. Are they areas, and which step is left?",
        ),
    ],
)

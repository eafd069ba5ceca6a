import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.steps import steps, table, times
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


@steps
def integrate_z(x: Array, p_tilde: Array) -> float:
    widths, heights = np.diff(x), (p_tilde[:-1] + p_tilde[1:]) / 2
    strips = widths * heights
    return strips.sum()


# fmt: off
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
    mistakes=table(integrate_z, [
        ("heights as log-scores", "p_tilde", np.exp,
         "You exponentiate the heights. Are they scores or log-scores?"),
        ("arguments swapped", "x p_tilde", lambda x, p_tilde, right: x + p_tilde - right,
         "Positions and heights have changed places. Which of the two gives the widths?"),
        ("unit widths", "widths", 1,
         "Every strip is taken to be 1 wide. Where does `x` come in?"),
        ("one width for all", "widths", lambda widths: widths[0],
         "Even grids work, but uneven ones do not. Does each strip get its own width?"),
        ("positions for widths", "widths",
         [lambda x: x[1:], lambda x: x[:-1], lambda x: x[1:] + x[:-1]],
         "Your Z changes when the whole grid is moved along. What is the width of a strip?"),
        ("widths too small", "widths", lambda x: np.ptp(x) / len(x),
         "You share the whole width out among n strips. How many do n points make?"),
        ("one width for all", "widths", lambda widths: widths.mean()),
        ("left rectangles", "heights", lambda p_tilde: p_tilde[:-1],
         "Each strip takes its height from its left edge alone. What about its other edge?"),
        ("right rectangles", "heights", lambda p_tilde: p_tilde[1:],
         "Each strip takes its height from its right edge alone. What about its other edge?"),
        ("heights subtracted", "heights",
         [lambda p_tilde: np.diff(p_tilde) / 2, lambda p_tilde: np.diff(p_tilde)],
         "You use the difference of a strip's two heights. What area does that give a flat curve?"),
        ("one height halved", "heights",
         [lambda heights, p_tilde: heights + p_tilde[:-1] / 2,
          lambda heights, p_tilde: heights + p_tilde[1:] / 2],
         "Only one of a strip's two heights is halved. Where do the brackets go?"),
        ("heights not averaged", "heights", times(2),
         "Your Z is twice too large. How high is a strip whose edges have two different heights?"),
        ("one strip only", "strips", [lambda strips: strips[:1], lambda strips: strips[-1:]],
         "This is the area of one strip. Does every strip get added before you return?"),
        ("a strip left out", "strips", [lambda strips: strips[:-1], lambda strips: strips[1:]],
         "The strip at one end is missing. How many strips do n points make?"),
        ("wraps round", "strips", lambda strips, x, p_tilde:
         np.append(strips, (x[0] - x[-1]) * (p_tilde[0] + p_tilde[-1]) / 2),
         "An extra strip joins the last point to the first. What is `x[i - 1]` when i is 0?"),
        ("no widths", "strips", lambda p_tilde: p_tilde,
         "You add up heights, so a finer grid gives a larger Z. What makes a height an area?"),
        ("a strip for each point", "strips",
         [lambda x, p_tilde: (x[1] - x[0]) * p_tilde, lambda x, p_tilde: np.gradient(x) * p_tilde],
         "The two end points count in full. How many strips do n points make?"),
        ("mean height", "result", lambda x, p_tilde: np.ptp(x) * p_tilde.mean(),
         "Every point counts equally. How much of the width does each one stand for?"),
        ("mean of the strips", "result", lambda strips: strips.mean(),
         "This is the area of an average strip. What is the area of them all?"),
        ("strips not added", "result", lambda strips: strips,
         "You return one number for each strip. Are they areas, and which step is left?"),
    ]),
)

from typing import Any

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.chains import GRADIENT
from partition_grader.spec import Args, Exercise, HardCase, Inputs
from partition_grader.specs.l03._averages import RBM_GRADIENT_ROWS, difference, equally
from partition_grader.specs.l03._models import by_part, rbm, repeating_rows, with_data
from partition_grader.steps import scaled, steps, table
from partition_grader.strategies import bits, rbms_with_data
from partition_lab.engine.calls import Array


@st.composite
def examples(draw: st.DrawFn) -> Args:
    v, W, b, c = draw(rbms_with_data())
    return v, draw(bits((draw(st.integers(1, 6)), len(b)))), W, c


def hard(rows: int, particles: int, visible: int, hidden: int) -> HardCase:
    def case(rng: np.random.Generator) -> Args:
        v, W, _, c = with_data(rows, rbm(visible, hidden))(rng)
        return v, repeating_rows(rng, particles, visible), W, c

    return case


INPUTS = Inputs(
    examples(), 5, [hard(3, 5, 4, 2), hard(4, 4, 4, 4), hard(1, 4, 3, 2), hard(5, 2, 3, 4)]
)


@steps
def monte_carlo_gradient(v: Array, particles: Array, W: Array, c: Array) -> Any:
    return difference(equally(v, W, c), equally(particles, W, c), len(v))


# fmt: off
SPEC = Exercise(
    oracle=ref.monte_carlo_gradient,
    returns=GRADIENT,
    aspects=by_part(INPUTS, (0.5, 0.5, 0.5)),
    nudges=(
        "Likely states turn up more often among the particles. Do they need weights as well?",
        "One function that you have written gives both phases, from different rows.",
    ),
    mistakes=table(monte_carlo_gradient, [
        *RBM_GRADIENT_ROWS,
        ("repeats ignored", "particles", lambda particles: np.unique(particles, axis=0),
         "A state that was drawn twice counts only once. How else would its probability show?"),
        ("both phases summed", "average",
         [lambda right, rows: scaled(right, len(rows)),
          lambda right, rows: scaled(right, len(rows), 1, 1)],
         "Some of your result grows with the number of rows. Is every part a mean?"),
        ("divided by the data's rows", "negative",
         lambda right, particles, n: scaled(right, len(particles) / n),
         "It is right only with as many particles as examples. What is each phase a mean over?"),
        ("particles averaged twice", "negative",
         lambda right, particles: scaled(right, 1 / len(particles)),
         "Your negative phase shrinks as particles are added. Was it a mean already?"),
        ("particles ignored", "negative",
         lambda W, c: ref.rbm_log_z_gradient(W, np.zeros(len(W)), c),
         "Your result does not depend on `particles`. What should the negative phase average?"),
        ("rows subtracted first", "difference",
         lambda positive, negative, W, c: equally((positive[1] - negative[1])[None], W, c),
         "You subtract the rows before you find the hidden means. Does each row get its own?"),
    ]),
)

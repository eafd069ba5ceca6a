from typing import Any

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._machines import GAP_ROWS, data_rows, machine, unjoined
from partition_grader.specs.l04._clamping import CLAMPING_ROWS, completions, means
from partition_grader.steps import NEGATED, ZERO, scaled, steps, table, times
from partition_grader.strategies import bits, boltzmann_machines
from partition_lab.engine.calls import Array
from partition_reference import sigmoid, softmax


@st.composite
def problems(draw: st.DrawFn, hidden: bool) -> Args:
    W, b = draw(boltzmann_machines())
    visible = draw(st.integers(1, len(b) - 1)) if hidden else len(b)
    return draw(bits((draw(st.integers(1, 5)), visible))), W, b


def case(rows: int, visible: int, hidden: int, sd: float = 1.0) -> HardCase:
    return lambda rng: (data_rows(rng, rows, visible), *machine(rng, visible + hidden, sd))


def one_visible_unit(rng: np.random.Generator) -> Args:
    return rng.permutation([[0.0], [1.0], [1.0], [1.0]]), *machine(rng, 3)


VISIBLE = Inputs(
    problems(False), 2, [case(5, 3, 0), case(4, 4, 0), case(1, 2, 0), case(3, 8, 0), unjoined]
)
HIDDEN = Inputs(
    problems(True),
    3,
    [case(2, 3, 1), case(1, 2, 2), one_visible_unit, case(5, 3, 2, sd=2.0), case(3, 4, 4)],
)


@steps
def boltzmann_gradient(data: Array, W: Array, b: Array) -> Any:
    n, visible = data.shape
    each = [means(v, W, b) for v in data]
    clamped = [np.mean(part, 0) for part in zip(*each, strict=True)]
    free = means(np.zeros(0), W, b)
    gradient = [plus - minus for plus, minus in zip(clamped, free, strict=True)]
    diagonal = np.diag(np.diag(gradient[0]))
    dW, db = gradient[0] - diagonal, gradient[1]
    return dW, db


def over(s: Array, weights: Array) -> tuple[Array, Array]:
    return (s.T * weights) @ s, weights @ s


def pooled(rows: Array, W: Array, b: Array) -> Any:
    s = np.vstack([completions(v, len(b)) for v in rows])
    return over(s, softmax(ref.boltzmann_log_p_tilde(s, W, b)))


def one_pass(data: Array, W: Array, b: Array, n: int, visible: int) -> Any:
    s = np.hstack([data, sigmoid(data @ W[:visible, visible:] + b[visible:])])
    return over(s, np.full(n, 1 / n))


def visible_machine(data: Array, W: Array, b: Array, visible: int) -> Any:
    return ref.boltzmann_gradient(data, W[:visible, :visible], b[:visible])


def padded(data: Array, W: Array, b: Array, visible: int) -> Any:
    return [np.pad(part, (0, len(b) - visible)) for part in visible_machine(data, W, b, visible)]


# fmt: off
SPEC = Exercise(
    oracle=ref.boltzmann_gradient,
    returns=("dW", "db"),
    aspects=[
        Aspect("db, all units visible", 0.5, VISIBLE, only=["db"]),
        Aspect("dW, all units visible", 1, VISIBLE, only=["dW"]),
        Aspect("db, hidden units", 1, HIDDEN, only=["db"]),
        Aspect("dW, hidden units", 1, HIDDEN, only=["dW"]),
    ],
    nudges=(
        "`clamped_means` gives both terms. What do you clamp for the first, and for the second?",
        "Average the clamped means over the rows of `data`, and take away the means for an empty "
        "`v`. Then see to the diagonal.",
    ),
    mistakes=table(boltzmann_gradient, [
        *CLAMPING_ROWS,
        *GAP_ROWS,
        ("repeated rows dropped", "data", lambda data: np.unique(data, axis=0),
         "A row that occurs twice counts only once. How much of the mean log-likelihood is it?"),
        ("one row only", "data", [lambda data: data[:1], lambda data: data[-1:]],
         "This is the gradient for a single row of the data. What becomes of the others?"),
        ("earlier rows overwritten", "clamped", lambda each, n: scaled(each[-1], 1 / n),
         "Only the last row reaches the clamped term, though you divide by the number of rows. "
         "Does your loop add to its total, or replace it?"),
        ("rows normalised together", "clamped",
         [lambda data, W, b: pooled(data, W, b),
          lambda data, W, b: pooled(np.unique(data, axis=0), W, b)],
         "Rows that the machine already likes count for more than the others. "
         "Does each row get a clamped distribution of its own, which sums to 1?"),
        ("hidden units independent", "clamped", one_pass,
         "With v clamped, you leave out the weights between hidden units. "
         "Are the hidden units of this machine independent of each other?"),
        ("product of means", "clamped", lambda right: (np.outer(right[1], right[1]), right[1]),
         "You multiply the means of two units, which treats them as independent. "
         "Which comes first, the product or the average?"),
        ("product of means", "clamped free",
         lambda right: (np.outer(right[1], right[1]), right[1])),
        ("clamped means summed", "clamped", lambda right, n: scaled(right, n),
         "The clamped term grows with the number of rows, and the free term does not. "
         "Are both of them averages?"),
        ("divided by the rows twice", "clamped", lambda right, n: scaled(right, 1 / n),
         "The clamped term is too small by a factor of the number of rows. "
         "How many times do you divide by it?"),
        ("divided by the rows twice", "gradient", lambda right, n: scaled(right, 1 / n)),
        ("divided by the columns", "clamped", lambda right, n, visible: scaled(right, n / visible),
         "The clamped term is divided by the number of visible units. "
         "Along which axis of `data` do the training cases lie?"),
        ("divided by the columns", "gradient",
         lambda right, n, visible: scaled(right, n / visible)),
        ("no positive phase", "clamped", ZERO,
         "Your result holds the free means alone. Where does the data come in?"),
        ("no positive phase", "gradient", lambda free: free),
        ("no negative phase", "free", ZERO,
         "These are the clamped means alone: the free means are missing, or all zero. "
         "What does the log Z in the log-likelihood contribute?"),
        ("phases added", "free", NEGATED,
         "You add the free means to the clamped ones. With which sign does log Z enter log p(v)?"),
        ("free means divided by the rows", "free", lambda right, n: scaled(right, 1 / n),
         "The free term shrinks as rows are added. Should it depend on the data at all?"),
        ("free machine clamped to zero", "free", lambda data, W, b: means(0 * data[0], W, b),
         "Your second term holds the visible units off. "
         "How many units does the free machine clamp?"),
        ("flipped sign", "gradient", NEGATED,
         "Your gradient points downhill on the log-likelihood. "
         "Which mean should raise a weight, the clamped or the free?"),
        ("one part with the wrong sign", "gradient", [times(-1, 1), times(1, -1)],
         "One of dW and db is right but for its sign. Do both subtract in the same order?"),
        ("sum for mean", "gradient",
         [lambda right, n: scaled(right, n), lambda right, n: scaled(right, n, 1),
          lambda right, n: scaled(right, 1, n)],
         "What is wrong is too large by a factor of the number of rows. "
         "Is it the gradient of a sum or of a mean?"),
        ("diagonal kept", "diagonal", ZERO,
         "Only the diagonal of dW is wrong. Does a unit have a weight to itself?"),
        ("one triangle", "dW", [lambda dW: np.triu(dW), lambda dW: np.tril(dW)],
         "One triangle of dW is right and the other is zero. Would `W + dW` still be symmetric?"),
        ("dW halved", "dW", [times(0.5), lambda dW, diagonal: (dW + diagonal) / 2],
         "Off the diagonal, dW is half of what it should be. "
         "W[i, j] and W[j, i] are one parameter: how much does the energy change when both move?"),
        ("dW doubled", "dW", [times(2), lambda dW, diagonal: 2 * (dW + diagonal)],
         "Off the diagonal, dW is twice what it should be. "
         "Is each pair of units counted once, or once each way?"),
        ("no bias gradient", "db", ZERO,
         "db is all zeros. Is it filled in, and not read from a diagonal that you have cleared?"),
        ("hidden units dropped", "result", [visible_machine, padded],
         "This is the gradient of a smaller machine, made of the visible units alone. "
         "How many units does `b` say there are?"),
        ("wrong order", "result", lambda right: right[::-1]),
    ]),
)

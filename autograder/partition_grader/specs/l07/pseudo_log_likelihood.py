from collections.abc import Callable

import numpy as np

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs._machines import symmetric
from partition_grader.specs.l07._conditionals import FIELD_ROWS, case, field, mostly_on, problems
from partition_grader.steps import NEGATED, steps, table, times
from partition_grader.strategies import nudged
from partition_lab.engine.calls import Array
from partition_reference import softplus


def surprised(rng: np.random.Generator) -> Args:
    """Units with inputs near 19.5 take their unlikely values. A plain log(1 - p) is good enough."""
    W = symmetric(nudged(rng, [9, -9, 1], 0.05), 3)
    b = nudged(rng, [10.5, 0, -10.5], 0.05)
    return np.array([[0.0, 1, 0], [1, 0, 1]]), W, b


ONE = Inputs(problems(1, 1), 3, [case(1, 2), mostly_on, case(1, 8)])
MANY = Inputs(problems(2, 6), 4, [case(2, 3), case(4, 4), case(7, 3), case(5, 8)])


@steps
def pseudo_log_likelihood(x: Array, W: Array, b: Array) -> float:
    z, signs = field(x, W, b), 2 * x - 1
    odds = signs * z  # log-odds, in favour of each unit's own value
    t = log_sigmoid(odds)
    rows = t.sum(1)
    value = rows.mean()
    return value


def log_sigmoid(z: Array) -> Array:
    return -softplus(-z)


def fudged(how: np.ufunc, most: int) -> list[Callable[[Array], Array]]:
    return [lambda t, n=n: np.log(how(np.exp(t), 10.0**-n)) for n in range(3, most + 1)]  # type: ignore[misc]


# fmt: off
SPEC = Exercise(
    oracle=ref.pseudo_log_likelihood,
    returns="value",
    aspects=[
        Aspect("one row", 1.5, ONE),
        Aspect("mean over rows", 1.5, MANY),
        Aspect("unlikely values", 0.5, Inputs(hard=[surprised])),
    ],
    nudges=(
        "One matrix product gives the input of every unit in every row. "
        "Why does a unit's own value do no harm there?",
        "Make a table of the same shape as `x` that holds the probability of the value that each "
        "unit really has. Take its log, and only then sum and average.",
    ),
    mistakes=table(pseudo_log_likelihood, [
        *FIELD_ROWS,
        ("flipped sign", "result", NEGATED,
         "Your result is right but for the sign, as for a loss. "
         "Can a log-probability be positive?"),
        ("repeated rows dropped", "x", lambda x: np.unique(x, axis=0),
         "A row that occurs twice counts only once. How much of the mean should it be?"),
        ("bias times the unit", "bias", lambda x, bias: x * bias,
         "A unit that is off loses its bias. Should its input depend on its own value?"),
        ("flips not undone", "from_others", lambda x, W: (1 - x) @ np.triu(W) + x @ np.tril(W),
         "Later units are conditioned on a row in which the earlier ones are flipped. "
         "Do you put each unit back before going on to the next?"),
        ("every unit taken to be on", "signs", 1,
         "You score every unit as if it were on. Which value does the row give it?"),
        ("every unit taken to be off", "signs", -1,
         "You score every unit as if it were off. Which value does the row give it?"),
        ("0 as a sign", "signs", lambda x: x,
         "Every unit that is off gets probability 1/2, whatever its input. "
         "Does your formula expect units of -1 and +1?"),
        ("bias outside the sign", "odds", lambda signs, z, b: signs * (z - b) + b,
         "For a unit that is off, the weights change sides but the bias does not. "
         "Is the bias part of the input?"),
        ("averaged before the log-sigmoid", "z",
         [lambda z: z.mean(0), lambda z: z.mean(1, keepdims=True)],
         "Inputs are averaged or added up before the log-sigmoid, which is not linear. "
         "Does each unit of each row get a log-probability of its own first?"),
        ("averaged before the log-sigmoid", "odds",
         [lambda odds: odds.mean(0)[None], lambda odds: odds.sum(1)[:, None],
          lambda odds: 0 * odds + odds.mean(), lambda odds: 0 * odds + odds.mean(1)[:, None]]),
        ("averaged before the log-sigmoid", "value",
         [lambda odds: log_sigmoid(odds.sum(1).mean()), lambda odds: log_sigmoid(odds.mean())]),
        ("only units that are on", "t", lambda x, t: x * t,
         "Only the units that are on count. What is the probability of a unit that is off?"),
        ("only units that are off", "t", lambda x, t: (1 - x) * t,
         "Only the units that are off count. What is the probability of a unit that is on?"),
        ("one minus the log", "t", lambda x, t, z: x * t + (1 - x) * (1 - log_sigmoid(z)),
         "For a unit that is off, you subtract from 1 after taking the log. Which comes first?"),
        ("off units subtracted", "t", lambda signs, t: signs * t,
         "The terms of the units that are off have the wrong sign. Can any term be positive?"),
        ("a sign in the normaliser", "t",
         [lambda x, z: x * z + softplus(z), lambda x, z: x * z - softplus(-z)],
         "A sign is wrong in the term that normalises each unit. "
         "For one unit with an input of 1, do your probabilities of on and off sum to 1?"),
        ("log-odds", "t", lambda odds: odds,
         "You compare each row's score with that of the flipped row alone, which gives odds. "
         "Which scores belong in the denominator of a probability?"),
        ("not normalised", "t", [lambda x, z: x * z, lambda x, z, b: x * (z + b) / 2],
         "You add up log-scores. What makes the two values of a unit share a probability of 1?"),
        ("another base", "t", [times(1 / np.log(2)), times(1 / np.log(10))],
         "Your logarithms are to base 2 or 10. Which base undoes `np.exp`?"),
        ("added epsilon", "t", [*fudged(np.add, 12), *fudged(np.maximum, 8)],
         "Very small probabilities come out too large. Do you add a small constant, or clip?"),
        ("no log", "t", np.exp,
         "You combine the probabilities themselves. What does the exercise ask you to add up?"),
        ("no log", "rows", np.exp),
        ("averaged before the log", "rows", lambda t: np.log(np.exp(t).sum(1)),
         "Probabilities are averaged or added up before the log. "
         "Is the log of a mean the mean of the logs?"),
        ("averaged before the log", "value",
         [lambda t: np.log(np.exp(t).mean(0)).sum(), lambda rows: np.log(np.exp(rows).mean()),
          lambda t: np.log(np.exp(t).sum(1).mean())]),
        ("mean over units", "rows",
         [lambda rows, b: rows / len(b), lambda rows, x, b: rows * len(x) / len(b)],
         "You average over the units. Over which axis is the sum, and over which the mean?"),
        ("a unit skipped", "rows", [lambda t: t[:, 1:].sum(1), lambda t: t[:, :-1].sum(1)],
         "The first or the last unit is left out. Which indices does your loop visit?"),
        ("one unit only", "rows", [lambda t: t[:, 0], lambda t: t[:, -1]],
         "Only one unit counts. Does your loop add to its total, and run to its end?"),
        ("one row only", "value",
         [lambda rows: rows[0], lambda rows: rows[-1], lambda rows, x: rows[0] / len(x),
          lambda rows, x: rows[-1] / len(x)],
         "Only one row counts. Does your loop add to its total, and run to its end?"),
        ("sum for mean", "value", lambda rows: rows.sum(),
         "Your result grows with the number of rows. Are they to be summed or averaged?"),
        ("divided by the rows twice", "value", lambda value, x: value / len(x),
         "Your result shrinks as rows are added. How many times do you divide by their number?"),
        ("no mean over rows", "value", lambda rows: rows,
         "You return a number for each row. What is left to do with them?"),
        ("no sum over units", "value", lambda t: t.mean(0),
         "You return a number for each unit. What is left to do with them?"),
        ("the true log-likelihood", "value",
         lambda x, W, b: ref.boltzmann_log_p_tilde(x, W, b).mean() - ref.boltzmann_log_z(W, b),
         "This is the true log-likelihood, Z and all. What is each unit conditioned on here?"),
    ]),
)

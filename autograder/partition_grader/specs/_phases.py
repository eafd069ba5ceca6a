"""A gradient from Gibbs chains in steps, with the rows that CD, SML and their kin inherit."""

from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.specs._gibbs import COUNT_ROWS, GIBBS_ROWS, run_chains
from partition_grader.steps import NEGATED, ZERO, Row, scaled, steps, times
from partition_lab.engine.calls import Array
from partition_reference import sigmoid


@steps
def hidden_means(rows: Array, W: Array, c: Array) -> Array:
    return sigmoid(rows @ W + c)


@steps
def phase(rows: Array, hidden: Array) -> list[Array]:
    weights = np.full(len(rows), 1 / len(rows))
    return [rows.T @ hidden / len(rows), weights @ rows, weights @ hidden]


@steps
def sml(v: Array, chains: Array, W: Array, b: Array, c: Array, k: int, rng: Generator) -> Any:
    start = chains
    path, last_h = run_chains(start, W, b, c, k, rng)
    fantasies, new_chains = path[-1], path[-1]
    h_data, h_model = hidden_means(v, W, c), hidden_means(fantasies, W, c)
    positive, negative = phase(v, h_data), phase(fantasies, h_model)
    gradient = [plus - minus for plus, minus in zip(positive, negative, strict=True)]
    return gradient, new_chains


def _apart(right: list[Array]) -> list[Array]:
    return [np.outer(*right[1:]), *right[1:]]


def _boolean(negative: list[Array], fantasies: Array) -> list[Array]:
    """A Boolean matrix product counts each pair once at most."""
    return [(negative[0] * len(fantasies) > 0.5) / len(fantasies), *negative[1:]]


# fmt: off
FLIPPED_PHASES: Row = (
    "flipped sign", "gradient", NEGATED,
    "Your gradient is right but for the sign. Which phase should raise a score?")
PHASE_ROWS: list[Row] = [
    FLIPPED_PHASES,
    ("stale hiddens", "h_model",
     [lambda last_h: last_h, lambda path, W, c: hidden_means(path[-2], W, c),
      lambda start, W, c: hidden_means(start, W, c)],
     "The negative phase pairs new visible states with hidden values from earlier in the chain. "
     "Given which rows should its hidden units be found?"),
    ("product of means", "phase", _apart,
     "dW misses which units are on together. Do you average over the rows before you multiply?"),
    ("product of means", "negative", _apart),
    ("no negative phase", "negative", ZERO,
     "Your gradient is the positive phase alone. What do the chains contribute?"),
    ("no positive phase", "positive", ZERO,
     "Your gradient comes from the chains alone. Where do the data's statistics come in?"),
    ("no positive phase", "gradient", lambda negative: negative),
    ("phases added", "negative", NEGATED,
     "Both of your phases push the same way. What should happen to the score of a fantasy?"),
    ("phases cancel", "gradient", ZERO,
     "Your gradient is always zero. Are the two phases taken over different rows?"),
    ("sum for mean", "phase", lambda right, rows: scaled(right, len(rows)),
     "Your gradient grows with the number of rows. Is it that of a sum or of a mean?"),
    ("sum in dW", "phase", lambda right, rows: scaled(right, len(rows), 1, 1),
     "dW grows with the number of rows. Does a matrix product sum over them, or average?"),
    ("sum in the biases", "phase", lambda right, rows: scaled(right, 1, len(rows), len(rows)),
     "db and dc grow with the number of rows. Are they sums or means?"),
    ("divided twice", "gradient",
     [lambda right, v: scaled(right, 1 / len(v)), lambda right, v: scaled(right, 1 / len(v), 1, 1)],
     "Your gradient shrinks as the rows grow in number. Do you divide a mean by them again?"),
    ("divided by k", "gradient", lambda right, k: scaled(right, 1 / k),
     "Your gradient is k times too small. How many states of each chain does it use?"),
    ("Boolean product", "negative", _boolean,
     "The negative phase all but vanishes from dW. "
     "Is it left out there, or does `@` multiply two Boolean arrays?"),
    ("bias gradient missing", "gradient", [times(1, 0, 0), times(1, 1, 0), times(1, 0, 1)],
     "The gradient of a bias is always zero. Which statistic belongs to each bias?"),
    ("no bias in the statistics", "hidden_means", lambda rows, W: sigmoid(rows @ W),
     "The hidden units in your statistics act as if `c` were zero. What makes up their input?"),
    ("thresholded statistics", "hidden_means", lambda right: right.round(),
     "In your statistics each hidden unit takes its likelier value. Has that the right mean?"),
    ("visible means in the statistics", "fantasies", lambda last_h, W, b: sigmoid(last_h @ W.T + b),
     "Visible probabilities stand in the negative phase. Does the last step end in a draw?"),
    ("every step counted", "fantasies", lambda path: np.vstack(path[1:]),
     "Your negative phase averages over all k steps. Which states have had the full burn-in?"),
]
GRADIENT_ROWS = [*GIBBS_ROWS, *COUNT_ROWS, *PHASE_ROWS]

# For chains that do not start at the data. In CD this is a case of stale hiddens.
AWAY_ROWS: list[Row] = [
    ("the data's hiddens in both phases", "h_model",
     lambda h_data, h_model: np.resize(h_data, h_model.shape),
     "Your negative phase uses the hidden values of the data. "
     "Given which rows should its hidden units be found?"),
    ("negative phase before the move", "fantasies", lambda start: start,
     "Your negative phase comes from the chains as they were. Do they move first?"),
]
PERSISTENT_ROWS: list[Row] = [
    *AWAY_ROWS,
    ("chains reset to the data", "start", [lambda v: v, lambda v, start: np.resize(v, start.shape)],
     "Your chains start at the data, as in CD. What is the `chains` argument for?"),
    ("chains reset at random", "start", lambda rng, start: rng.integers(0, 2, start.shape),
     "Your chains start from noise. What is the `chains` argument for?"),
    ("old chains returned", "new_chains", lambda chains: chains,
     "The chains come back as they went in. Which array holds their new states?"),
    ("unlinked chains", "new_chains",
     lambda chains, W, b, c, k, rng: ref.advance_chains(chains, W, b, c, k, rng)),
    ("chains moved on afterwards", "new_chains",
     [lambda right, W, b, c, rng: ref.gibbs_step(right, W, b, c, rng),
      lambda right, W, b, c, k, rng: ref.advance_chains(right, W, b, c, k, rng)],
     "The chains that you return have gone beyond k steps. "
     "Do they move again after the negative phase?"),
    ("divided by the data's rows", "negative",
     [lambda right, start, v: scaled(right, len(start) / len(v)),
      lambda right, start, v: scaled(right, len(start) / len(v), 1, 1)],
     "Your negative phase is too large or too small unless there are as many chains as data rows. "
     "Over how many rows is it a mean?"),
    ("divided by the chains' rows", "positive",
     lambda right, v, start: scaled(right, len(v) / len(start)),
     "Your positive phase is too large or too small unless there are as many chains as data rows. "
     "Over how many rows is it a mean?"),
]

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs._machines import ENERGY_ROWS
from partition_grader.specs.l07._conditionals import case, problems
from partition_grader.steps import FLIPPED_SIGN, steps, table
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array
from partition_reference import all_states


@st.composite
def blocked(draw: st.DrawFn, count: st.SearchStrategy[int]) -> Args:
    x, W, b = draw(problems(1, 4))
    rng, size = draw(generators), draw(st.integers(1, min(3, len(b))))
    return x, W, b, np.array([rng.permutation(len(b))[:size] for _ in range(draw(count))])


def with_blocks(rows: int, units: int, *blocks: list[int]) -> HardCase:
    return lambda rng: (*case(rows, units)(rng), np.array(blocks))


ONE = Inputs(
    blocked(st.just(1)),
    3,
    [with_blocks(1, 3, [1]), with_blocks(4, 4, [3, 1]), with_blocks(2, 3, [0, 1, 2])],
)
SEVERAL = Inputs(
    blocked(st.integers(2, 3)),
    3,
    [
        with_blocks(5, 4, [0, 1], [2, 3]),
        with_blocks(3, 3, [0], [1], [2]),
        with_blocks(4, 8, [5, 0, 2], [2, 7, 3]),
    ],
)


@steps
def block_pseudo_log_likelihood(x: Array, W: Array, b: Array, blocks: Array) -> float:
    terms, totals = [], []
    for i in range(len(blocks)):
        block, rows = blocks[i], x
        settings = all_states(len(block))
        changed = np.repeat(rows[None], len(settings), axis=0)
        changed[:, :, block] = settings[:, None]
        biases = b
        own, rivals = score(rows, W, biases), score(changed, W, biases)  # rivals: (settings, rows)
        totals.append(rivals.sum(0))
        total = totals[-1]
        term = np.log(own / total).mean()
        terms.append(term)
    return sum(terms)


def score(states: Array, W: Array, b: Array) -> Array:
    """`b` may have a row for each row of data."""
    return np.exp(np.sum((states @ W / 2 + b) * states, axis=-1))


# fmt: off
SPEC = Exercise(
    oracle=ref.block_pseudo_log_likelihood,
    returns="value",
    aspects=[Aspect("one block", 2, ONE), Aspect("several blocks", 1, SEVERAL)],
    nudges=(
        "Write a small function for the log-scores of rows. For one block, you need the log-score "
        "of each row as it is, and with the block set to each row of `all_states(k)`.",
        "`y = x.copy()` and `y[:, block] = values` set a block in all rows at once. "
        "`np.logaddexp` adds two scores that are held as logs.",
    ),
    mistakes=table(block_pseudo_log_likelihood, [
        *ENERGY_ROWS,
        FLIPPED_SIGN,
        ("one block only", "blocks", [lambda blocks: blocks[:1], lambda blocks: blocks[-1:]],
         "Only one block counts. Does your loop add to its total, and run to its end?"),
        ("one unit at a time", "blocks", lambda blocks: blocks.reshape(-1, 1),
         "Each unit of a block is predicted with the rest of the block given. "
         "How many settings of a block compete with the true one?"),
        ("block and rest swapped", "block", lambda b, block: np.setdiff1d(range(len(b)), block),
         "You predict the other units from the block. Which of the two is given?"),
        ("other units ignored", "rows", lambda x, b, block: x * np.isin(range(len(b)), block),
         "You treat a block as a machine of its own. How do the units outside it bear on it?"),
        ("block in its own input", "biases", lambda x, W, b, block: b + x[:, block] @ W[block],
         "The block's own values in the row act on each of its settings, as if they were given. "
         "Which units make up the input that comes from outside?"),
        ("block not put back", "rows",
         lambda x, b, blocks, i: np.maximum(x, np.isin(range(len(b)), blocks[:i])),
         "Later blocks are conditioned on rows in which the earlier ones are all on. "
         "Does each block start from the rows as they were given?"),
        ("block not put back", "changed",
         lambda changed, b, blocks, i: np.maximum(changed, np.isin(range(len(b)), blocks[:i]))),
        ("settings written into the rows", "rows",
         lambda x, b, blocks, i: np.maximum(x, np.isin(range(len(b)), blocks[: i + 1])),
         "The rows that you score as the data still hold the last setting that you tried. "
         "Do you write the settings into a fresh copy of them?"),
        ("numerator overwritten", "own", lambda changed, W, b: score(changed[-1], W, b),
         "Your numerator is the score with the block all on, the last setting that you tried. "
         "Which setting does the row have?"),
        ("divided by Z", "total", lambda W, b: np.exp(ref.boltzmann_log_z(W, b)),
         "Your denominator sums over all states. Which units should stay as the row has them?"),
        ("denominator not reset", "total", lambda totals: sum(totals),
         "The denominators of later blocks still hold the scores of earlier ones. "
         "Where does that sum start again from zero?"),
        ("own setting twice", "total", lambda total, own: total + own,
         "The row's own score is in the denominator twice. Is it one of the settings already?"),
        ("own setting left out", "total", lambda total, own: total - own,
         "The row's own score is missing from the denominator, which gives odds. "
         "Which settings share the probability?"),
        ("logs added", "total", lambda rivals: rivals.prod(0),
         "Your denominator adds up log-scores. Is the log of a sum the sum of the logs?"),
        ("mean of the settings", "total", lambda rivals: rivals.mean(0),
         "Your denominator is the mean of the scores. What must a block's probabilities sum to?"),
        ("one denominator for all rows", "total", lambda total: total.sum(),
         "One row is right, but several rows share a denominator. Along which axis do you sum?"),
        ("no log", "term", lambda own, total: np.mean(own / total),
         "You add up the probabilities themselves. What does the exercise ask you to add up?"),
        ("averaged before the log", "term", lambda own, total: np.log(np.mean(own / total)),
         "The rows are averaged before the log. Is the log of a mean the mean of the logs?"),
        ("sum over rows", "term", lambda x, term: len(x) * term,
         "Your result grows with the number of rows. Are they to be summed or averaged?"),
        ("mean over blocks", "result", lambda right, blocks: right / len(blocks),
         "Your result is divided by the number of blocks. Are they to be summed or averaged?"),
    ]),
)

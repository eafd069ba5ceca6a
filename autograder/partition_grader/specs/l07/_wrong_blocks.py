"""Ways to get a generalised pseudo-log-likelihood wrong."""

from collections.abc import Callable
from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs._machines import energy_mistakes
from partition_lab.engine.calls import Array

right = ref.block_pseudo_log_likelihood


def by_block(term: Callable[[Array, Array, Array, Array], float]) -> Callable[..., float]:
    return lambda x, W, b, blocks: sum(term(x, W, b, block) for block in blocks)


def alone(x: Array, W: Array, b: Array, block: Array) -> float:
    return right(x[:, block], W[np.ix_(block, block)], b[block], np.arange(len(block))[None])


def left_changed(x: Array, W: Array, b: Array, blocks: Array) -> float:
    x, total = x.copy(), 0.0
    for block in blocks:
        total += right(x, W, b, block[None])
        x[:, block] = 1
    return total


def block_of_others(x: Array, W: Array, b: Array, block: Array) -> float:
    return right(x, W, b, np.setdiff1d(np.arange(len(b)), block)[None])


def rivals(x: Array, W: Array, b: Array, block: Array) -> Array:
    """The score of every row with the block at every setting: (settings, rows)."""
    settings = ref.all_states(len(block))
    changed = np.repeat(x[None], len(settings), axis=0)
    changed[:, :, block] = settings[:, None]
    return np.exp([ref.boltzmann_log_p_tilde(rows, W, b) for rows in changed])


def scores(x: Array, W: Array, b: Array) -> Array:
    return np.exp(ref.boltzmann_log_p_tilde(x, W, b))


def from_scores(term: Callable[[Array, Array], Any]) -> Callable[..., float]:
    """An answer that takes `term(the rows' own scores, their rivals)` for each block."""
    return by_block(lambda x, W, b, block: np.mean(term(scores(x, W, b), rivals(x, W, b, block))))


def rivals_left_changed(x: Array, W: Array, b: Array, blocks: Array) -> float:
    changed, total = x.copy(), 0.0
    for block in blocks:
        total += np.log(scores(x, W, b) / rivals(changed, W, b, block).sum(0)).mean()
        changed[:, block] = 1
    return total


def running_denominator(x: Array, W: Array, b: Array, blocks: Array) -> float:
    totals = np.cumsum([rivals(x, W, b, block).sum(0) for block in blocks], axis=0)
    return float(np.log(scores(x, W, b) / totals).mean(1).sum())


MISTAKES = [
    *energy_mistakes(right),
    Mistake("flipped sign", lambda *args: -right(*args)),
    Mistake(
        "sum over rows",
        lambda x, *rest: len(x) * right(x, *rest),
        "Your result grows with the number of rows. Are they to be summed or averaged?",
    ),
    Mistake(
        "mean over blocks",
        lambda x, W, b, blocks: right(x, W, b, blocks) / len(blocks),
        "Your result is divided by the number of blocks. Are they to be summed or averaged?",
    ),
    *(
        Mistake(
            "one block only",
            lambda x, W, b, blocks, at=at: right(x, W, b, blocks[[at]]),
            "Only one block counts. Does your loop add to its total, and run to its end?",
        )
        for at in (0, -1)
    ),
    Mistake(
        "one unit at a time",
        lambda x, W, b, blocks: right(x, W, b, blocks.reshape(-1, 1)),
        "Each unit of a block is predicted with the rest of the block given. "
        "How many settings of a block compete with the true one?",
    ),
    Mistake(
        "other units ignored",
        by_block(alone),
        "You treat a block as a machine of its own. How do the units outside it bear on it?",
    ),
    Mistake(
        "divided by Z",
        by_block(
            lambda x, W, b, _: ref.boltzmann_log_p_tilde(x, W, b).mean() - ref.boltzmann_log_z(W, b)
        ),
        "Your denominator sums over all states. Which units should stay as the row has them?",
    ),
    Mistake(
        "block and rest swapped",
        by_block(block_of_others),
        "You predict the other units from the block. Which of the two is given?",
    ),
    *(
        Mistake(
            "block not put back",
            way,
            "Later blocks are conditioned on rows in which the earlier ones are all on. "
            "Does each block start from the rows as they were given?",
        )
        for way in (left_changed, rivals_left_changed)
    ),
    Mistake(
        "denominator not reset",
        running_denominator,
        "The denominators of later blocks still hold the scores of earlier ones. "
        "Where does that sum start again from zero?",
    ),
    Mistake(
        "own setting twice",
        from_scores(lambda own, all_: np.log(own / (own + all_.sum(0)))),
        "The row's own score is in the denominator twice. Is it one of the settings already?",
    ),
    Mistake(
        "own setting left out",
        from_scores(lambda own, all_: np.log(own / (all_.sum(0) - own))),
        "The row's own score is missing from the denominator, which gives odds. "
        "Which settings share the probability?",
    ),
    Mistake(
        "logs added",
        from_scores(lambda own, all_: np.log(own) - np.log(all_).sum(0)),
        "Your denominator adds up log-scores. Is the log of a sum the sum of the logs?",
    ),
    Mistake(
        "mean of the settings",
        from_scores(lambda own, all_: np.log(own / all_.mean(0))),
        "Your denominator is the mean of the scores. What must a block's probabilities sum to?",
    ),
    Mistake(
        "numerator overwritten",
        from_scores(lambda own, all_: np.log(all_[-1] / all_.sum(0))),
        "Your numerator is the score with the block all on, the last setting that you tried. "
        "Which setting does the row have?",
    ),
    Mistake(
        "one denominator for all rows",
        from_scores(lambda own, all_: np.log(own / all_.sum())),
        "One row is right, but several rows share a denominator. Along which axis do you sum?",
    ),
    Mistake(
        "no log",
        from_scores(lambda own, all_: own / all_.sum(0)),
        "You add up the probabilities themselves. What does the exercise ask you to add up?",
    ),
    Mistake(
        "averaged before the log",
        from_scores(lambda own, all_: np.log(np.mean(own / all_.sum(0)))),
        "The rows are averaged before the log. Is the log of a mean the mean of the logs?",
    ),
]

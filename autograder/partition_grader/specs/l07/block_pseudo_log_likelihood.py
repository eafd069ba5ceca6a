from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.specs._machines import energy_mistakes
from partition_grader.specs.l07._conditionals import case, problems
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array

right = ref.block_pseudo_log_likelihood


@st.composite
def blocked(draw: st.DrawFn, count: st.SearchStrategy[int]) -> Args:
    x, W, b = draw(problems(1, 4))
    rng, size = draw(generators), draw(st.integers(1, min(3, len(b))))
    return x, W, b, np.array([rng.permutation(len(b))[:size] for _ in range(draw(count))])


def with_blocks(rows: int, units: int, *blocks: list[int]) -> HardCase:
    return lambda rng: (*case(rows, units)(rng), np.array(blocks))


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

SPEC = Exercise(
    oracle=right,
    returns="value",
    aspects=[Aspect("one block", 2, ONE), Aspect("several blocks", 1, SEVERAL)],
    nudges=(
        "Write a small function for the log-scores of rows. For one block, you need the log-score "
        "of each row as it is, and with the block set to each row of `all_states(size)`.",
        "`y = x.copy()` and `y[:, block] = values` set a block in all rows at once. "
        "`np.logaddexp` adds two scores that are held as logs.",
    ),
    mistakes=[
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
                lambda x, W, b, _: (
                    ref.boltzmann_log_p_tilde(x, W, b).mean() - ref.boltzmann_log_z(W, b)
                )
            ),
            "Your denominator sums over all states. Which units should stay as the row has them?",
        ),
        Mistake(
            "block and rest swapped",
            by_block(block_of_others),
            "You predict the other units from the block. Which of the two is given?",
        ),
        Mistake(
            "block not put back",
            left_changed,
            "Later blocks are conditioned on rows in which the earlier ones are all on. "
            "Does each block start from the rows as they were given?",
        ),
    ],
)

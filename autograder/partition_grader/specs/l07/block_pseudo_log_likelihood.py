import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.specs.l07._conditionals import case, problems
from partition_grader.specs.l07._wrong_blocks import MISTAKES
from partition_grader.strategies import generators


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

SPEC = Exercise(
    oracle=ref.block_pseudo_log_likelihood,
    returns="value",
    aspects=[Aspect("one block", 2, ONE), Aspect("several blocks", 1, SEVERAL)],
    nudges=(
        "Write a small function for the log-scores of rows. For one block, you need the log-score "
        "of each row as it is, and with the block set to each row of `all_states(size)`.",
        "`y = x.copy()` and `y[:, block] = values` set a block in all rows at once. "
        "`np.logaddexp` adds two scores that are held as logs.",
    ),
    mistakes=MISTAKES,
)

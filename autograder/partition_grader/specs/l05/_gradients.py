"""The aspects of the two sampled gradients, which differ only in where the chains start."""

from collections.abc import Sequence
from functools import partial

from hypothesis import strategies as st

from partition_grader.chains import starts
from partition_grader.chains.hard import HardModel, balanced, square
from partition_grader.spec import Aspect, HardCase, Inputs
from partition_grader.specs._cases import followed_by


def aspects(
    hard: dict[int, HardModel], dense: HardModel, certain: Sequence[HardCase]
) -> list[Aspect]:
    def inputs(steps: Sequence[int], *more: HardCase) -> Inputs:
        strategy = st.builds(lambda start, k: (*start, k), starts(), st.sampled_from(steps))
        return Inputs(strategy, 3, [*(followed_by(hard[k], k) for k in steps), *more])

    one = inputs([1], followed_by(dense, 1), followed_by(square, 1))
    return [
        Aspect("dW after one step", 1, one, only=["dW"]),
        Aspect("db and dc after one step", 1, one, only=["db", "dc"]),
        Aspect("k steps", 1.5, inputs([2, 3, 4], followed_by(partial(balanced, n=7, m=5), 2))),
        Aspect("exact on certain draws", 0.5, Inputs(hard=certain)),
    ]

from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise
from partition_grader.specs._cases import each_of
from partition_grader.steps import steps, table
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array


def case(rows: int, d: int, m: int, empty: list[int], rng: Generator) -> Args:
    """No row is near a tie, no two modes have one share, and just those in `empty` have none."""
    while True:
        centres, x = normal(rng, (m, d)).round(1), normal(rng, (rows, d)).round(1)
        centres[empty] += 9
        distances = np.sort(np.linalg.norm(x[:, None] - centres, axis=2))
        shares = np.delete(ref.mode_shares(x, centres), empty)
        if np.min(distances[:, 1] - distances[:, 0]) > 1e-3 and len({0, *shares}) > len(shares):
            return x, centres


@steps
def mode_shares(x: Array, centres: Array) -> Any:
    gaps = x[:, None] - centres
    distances = np.sum(gaps**2, axis=2)
    counts = np.bincount(np.argmin(distances, axis=1), minlength=len(centres))
    return counts / len(x)


FULL = each_of(case, (3, 1, 2, []), (5, 2, 2, []), (9, 2, 3, []), (150, 3, 4, []), (150, 2, 5, []))

# fmt: off
SPEC = Exercise(
    oracle=ref.mode_shares,
    returns="shares",
    aspects=[
        Aspect("every mode visited", 1.5, FULL),
        Aspect("empty modes", 0.5, each_of(case, (4, 2, 3, [2]), (5, 2, 4, [0, 2]))),
    ],
    nudges=(
        "First make a table of distances, with a row for each point and a column for each centre.",
        "`np.argmin` along one axis names each point's mode. Then count how often each is named.",
    ),
    mistakes=table(mode_shares, [
        ("counts", "result", lambda counts: counts, "These are counts. What should they sum to?"),
        ("percentages", "result", lambda right: 100 * right,
         "Your shares sum to 100. What should they sum to?"),
        ("divided by the modes", "result", lambda counts: counts / len(counts),
         "You divide by the number of modes. A share of what is asked for?"),
        ("divided by the entries", "result", lambda counts, x: counts / x.size,
         "You divide by the number of entries of `x`. How many points does it hold?"),
        ("farthest centre", "distances", np.negative,
         "Each point goes to the centre that is farthest from it. Which end do you want?"),
        ("first coordinate only", "gaps", lambda gaps: gaps[:, :, :1],
         "Only the first coordinate counts in your distance. What about the others?"),
        ("city blocks", "distances", lambda gaps: np.abs(gaps).sum(2),
         "You add up the gaps along the axes. Is that the distance in a straight line?"),
        ("gaps cancel", "distances", lambda gaps: gaps.sum(2) ** 2,
         "Gaps of opposite sign cancel in your distance. Which comes first, square or sum?"),
        ("empty modes dropped", "counts", [lambda counts: counts[counts > 0],
                                           lambda counts: np.trim_zeros(counts, "b")],
         "A mode with no points can go missing from your result. What is its share?"),
    ]),
)

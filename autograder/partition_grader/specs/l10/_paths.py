"""Ways to get the path from the base to the target wrong."""

from collections.abc import Callable

from partition_reference.annealing import tempered
from partition_reference.arrays import Triple

Path = Callable[..., Triple]
"""From (W, b, c, b0, beta) to the (W, b, c) of the RBM at beta."""

WRONG_PATHS: list[tuple[str, Path, str]] = [
    (
        "untempered",
        lambda W, b, c, b0, beta: (W, b, c),
        "This is right for the target, whatever beta is. Where does beta come in?",
    ),
    (
        "base ignored",
        lambda W, b, c, b0, beta: tempered(W, b, c, 0 * b0, beta),
        "Your result is as if `b0` were zero. What drives the visible units at beta = 0?",
    ),
    (
        "base never fades",
        lambda W, b, c, b0, beta: (beta * W, b0 + beta * b, beta * c),
        "`b0` keeps its full strength all along. What should be left of it at beta = 1?",
    ),
    (
        "path reversed",
        lambda W, b, c, b0, beta: tempered(W, b, c, b0, 1 - beta),
        "Your path runs backwards. At which beta is the base?",
    ),
    (
        "biases swapped",
        lambda W, b, c, b0, beta: tempered(W, b0, c, b, beta),
        "`b` and `b0` have changed places. Which one should count at beta = 0?",
    ),
    (
        "hidden bias untempered",
        lambda W, b, c, b0, beta: (*tempered(W, b, c, b0, beta)[:2], c),
        "`c` acts at full strength for every beta. What are the base's hidden units like?",
    ),
    (
        "weights untempered",
        lambda W, b, c, b0, beta: (W, *tempered(W, b, c, b0, beta)[1:]),
        "`W` acts at full strength for every beta. Are the layers joined in the base?",
    ),
    *(
        (
            "visible bias untempered",
            lambda W, b, c, b0, beta, base=base: (beta * W, base * (1 - beta) * b0 + b, beta * c),
            "`b` acts at full strength for every beta. Which biases does the base have?",
        )
        for base in (0, 1)
    ),
]

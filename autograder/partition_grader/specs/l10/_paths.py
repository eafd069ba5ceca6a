"""The path from the base to the target, and the ways to get it wrong."""

from partition_grader.steps import ZERO, Row, steps
from partition_lab.engine.calls import Array


@steps
def rbm_at(W: Array, b: Array, c: Array, b0: Array, beta: float) -> tuple[Array, Array, Array]:
    W_beta, c_beta = beta * W, beta * c
    from_base, from_target = (1 - beta) * b0, beta * b
    return W_beta, from_base + from_target, c_beta


# fmt: off
PATH_ROWS: list[Row] = [
    ("untempered", "beta", 1.0,
     "This is right for the target, whatever beta is. Where does beta come in?"),
    ("path reversed", "beta", lambda beta: 1 - beta,
     "Your path runs backwards. At which beta is the base?"),
    ("biases swapped", "b b0", lambda b, b0, right: b + b0 - right,
     "`b` and `b0` have changed places. Which one should count at beta = 0?"),
    ("base ignored", "from_base", ZERO,
     "Your result is as if `b0` were zero. What drives the visible units at beta = 0?"),
    ("base never fades", "from_base", lambda b0: b0,
     "`b0` keeps its full strength all along. What should be left of it at beta = 1?"),
    ("hidden bias untempered", "c_beta", lambda c: c,
     "`c` acts at full strength for every beta. What are the base's hidden units like?"),
    ("weights untempered", "W_beta", lambda W: W,
     "`W` acts at full strength for every beta. Are the layers joined in the base?"),
    ("visible bias untempered", "from_target", [lambda b: b, lambda b, from_base: b - from_base],
     "`b` acts at full strength for every beta. Which biases does the base have?"),
]

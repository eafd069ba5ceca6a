"""The Metropolis-Hastings ratio of a Langevin move in named parts, and its slips."""

from typing import Any

from partition_grader.specs._langevin import Field
from partition_grader.steps import NEGATED, ZERO, Row, steps, times
from partition_lab.engine.calls import Array


@steps
def log_ratio(x: Array, y: Array, log_p_tilde: Field, grad_log_p: Field, eps: float) -> Any:
    pull_x, pull_y = eps * grad_log_p(x), eps * grad_log_p(y)
    squares = (y - x - pull_x) ** 2 - (x - y - pull_y) ** 2
    correction = squares.sum(axis=1) / (4 * eps)
    gain = log_p_tilde(y) - log_p_tilde(x)
    return gain + correction


# fmt: off
RATIO_ROWS: list[Row] = [
    ("no proposal correction", "correction", ZERO,
     "You compare only the two heights. Is the move back as likely to be proposed as the move "
     "there?"),
    ("reversed correction", "correction", NEGATED,
     "You favour moves that are easy to propose and hard to undo. Which q belongs on top?"),
    ("ratio upside down", "log_ratio", NEGATED,
     "You judge the move from the proposal to the start. Which flow belongs on top?"),
    ("correction doubled", "correction", times(2),
     "Your q's count twice as much as they should. What is the proposal's variance, and what "
     "does a Gaussian's exponent divide by?"),
    ("old gradient for the way back", "pull_y", lambda pull_x: pull_x,
     "Both of your q's use the gradient at `x`. Where would the move back start?"),
    ("mean over coordinates", "correction", lambda right, x: right / x.shape[1],
     "Your q's count less the more coordinates there are. Do independent coordinates' log "
     "densities add, or average?"),
]

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs.l10._weights import far_apart, log_weights, log_z_values, shifts
from partition_grader.steps import NEGATED, ZERO, steps, table
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array
from partition_reference import log_partition

ORDINARY = Inputs(
    st.tuples(log_weights, log_z_values),
    hard=[lambda rng: (normal(rng, 5), round(rng.uniform(2, 5), 2))],
)
LARGE = Inputs(
    st.tuples(st.builds(np.add, log_weights, shifts), log_z_values),
    examples=2,
    hard=[
        lambda rng: (far_apart(rng), 3.0),
        lambda rng: (normal(rng, 4) - 4000, 4000.0),
        lambda rng: (normal(rng, 3), 2000.0),
    ],
)


@steps
def estimate_log_z(log_w: Array, log_z0: float) -> float:
    log_sum, log_n = log_partition(log_w), np.log(len(log_w))
    log_ratio = log_sum - log_n
    return log_z0 + log_ratio


# fmt: off
SPEC = Exercise(
    oracle=ref.estimate_log_z,
    returns="log_z",
    aspects=[Aspect("values", 1.5, ORDINARY), Aspect("large logs", 0.5, LARGE)],
    nudges=(
        "Write the estimate of Z on paper first. Which part of it is averaged?",
        "The log of a product is a sum of logs, and a mean is a sum divided by a count. "
        "`np.logaddexp.reduce` gives the log of a sum.",
    ),
    mistakes=table(estimate_log_z, [
        ("shift not undone", "log_sum", lambda log_sum, log_w: log_sum - log_w.max(),
         "This is the estimate for the shifted weights. What did the shift do to their mean?"),
        ("sum for mean", "log_n", ZERO,
         "Your estimate grows with the number of weights. Should more samples mean a larger Z?"),
        ("n subtracted", "log_n", lambda log_w: len(log_w),
         "You subtract a plain count from a log. Are all your terms logs?"),
        ("multiplied by n", "log_n", NEGATED,
         "Your estimate grows with the number of weights. "
         "Which sign does a divisor get among logs?"),
        ("mean of logs", "log_ratio", lambda log_w: log_w.mean(),
         "You average the logs, which is too low unless all the weights are equal. "
         "Which quantity has the right expectation?"),
        ("log divided by n", "log_ratio",
         [lambda log_sum, log_w: log_sum / len(log_w),
          lambda log_w: log_partition(log_w / len(log_w))],
         "You divide a log by the number of weights. What does a division become among logs?"),
        ("log taken twice", "log_ratio", lambda log_w: np.log(log_w.mean()),
         "You take the log of something that is a log already. What do the arguments hold?"),
        ("mean weight not logged", "log_ratio", np.exp,
         "You add the mean weight itself to a log. Are both terms logs?"),
        ("log taken twice", "log_z0", np.log),
        ("base Z left out", "log_z0", ZERO,
         "Your result does not depend on `log_z0`. What does the mean weight estimate?"),
        ("base Z subtracted", "log_z0", NEGATED,
         "A larger `log_z0` lowers your result. The mean weight is a ratio: of what to what?"),
        ("base Z added", "result", lambda log_z0, log_ratio: np.logaddexp(log_z0, log_ratio),
         "You add Z0 to the mean weight. How do the two combine in the estimate?"),
        ("logs multiplied", "result", lambda log_z0, log_ratio: log_z0 * log_ratio,
         "You multiply two logs. What does a product turn into when you take its log?"),
        ("no log", "result", np.exp,
         "This is the estimate of Z itself. What does the exercise ask for?"),
        ("leaves the logs", "log_sum", lambda log_w: np.log(np.exp(log_w).sum()),
         "Ordinary numbers work, but exp overflows or underflows on large ones. "
         "How can you add the weights, and bring in Z0, without leaving the logs?"),
        ("the largest alone", "log_sum", lambda log_w: log_w.max(),
         "Only the largest weight counts. What do the others add to the mean?"),
        ("leaves the logs", "result",
         lambda log_z0, log_ratio: np.log(np.exp(log_z0) * np.exp(log_ratio))),
    ]),
)

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs.l10._weights import far_apart, log_weights, shifts
from partition_grader.steps import steps, table
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array
from partition_reference import log_partition

ORDINARY = Inputs(st.tuples(log_weights), hard=[lambda rng: (normal(rng, 5, 1.0),)])
LARGE = Inputs(
    st.tuples(st.builds(np.add, log_weights, shifts)),
    examples=2,
    hard=[lambda rng: (far_apart(rng),), lambda rng: (normal(rng, 4) - 4000,)],
)


@steps
def effective_sample_size(log_w: Array) -> float:
    w = np.exp(log_w - log_w.max())
    top, bottom = w.sum() ** 2, np.sum(w**2)
    return top / bottom


# fmt: off
SPEC = Exercise(
    oracle=ref.effective_sample_size,
    returns="ess",
    aspects=[Aspect("values", 1.5, ORDINARY), Aspect("large logs", 0.5, LARGE)],
    nudges=(
        "Variances of independent numbers add, and a factor comes out squared. "
        "What is the variance of the weighted average, if each number's is 1?",
        "A plain average of m such numbers has the variance 1 / m. For which m are the two equal?",
        "Your formula is about the weights, and the argument holds logs. What happens if every "
        "weight is divided by one number? Choose it so that none can overflow.",
    ),
    mistakes=table(effective_sample_size, [
        ("logs for weights", "w", lambda log_w: log_w,
         "You use the log-weights as they are. "
         "Is the effective sample size about weights, or logs?"),
        ("no shift", "w", lambda log_w: np.exp(log_w),
         "Ordinary log-weights work, but exp overflows or underflows on large ones. "
         "Does the result depend on the scale of the weights?"),
        ("sum not squared", "top", lambda w: w.sum(),
         "The top of your fraction is a plain sum. "
         "If every weight doubles, what should happen to the top and to the bottom?"),
        ("sum not squared", "result", lambda log_w: np.exp(log_w).sum() / np.exp(2 * log_w).sum()),
        ("not normalised", "top", [1.0, lambda log_w: np.exp(-2 * log_w.max())],
         "One over the sum of squares works only for weights that sum to 1. Do yours?"),
        ("always 1", "top", lambda bottom: bottom,
         "Your result is always 1. On each side of the line, is it the sum that is squared?"),
        ("logs squared", "result",
         [lambda log_w: np.exp(log_w).sum() ** 2 / np.exp(log_w**2).sum(),
          lambda log_w: np.exp(log_partition(log_w) ** 2 - log_partition(log_w**2)),
          lambda log_w: np.exp(log_partition(log_w) ** 2 - log_partition(2 * log_w))],
         "You square a log. What is the log of a square?"),
        ("logs divided", "result",
         [lambda log_w: 2 * log_partition(log_w) / log_partition(2 * log_w),
          lambda log_w: np.exp(2 * log_partition(log_w) / log_partition(2 * log_w))],
         "You divide one log by another. What does a division become among logs?"),
        ("squares not taken", "result", lambda log_w: np.exp(log_w).sum(),
         "This is the sum of the weights. Is each one squared below the line?"),
        ("sample variance", "result", lambda w: len(w) / (1 + w.var(ddof=1) / w.mean() ** 2),
         "You seem to use a variance that divides by n - 1. What would it give for one weight?"),
        ("a share", "result", lambda right, w: right / len(w),
         "This is a share of the samples, at most 1. What should n equal weights give?"),
        ("upside down", "result", lambda right: 1 / right,
         "Your result rises as the weights grow more uneven. Which way should it go?"),
        ("log returned", "result", np.log,
         "This is the log of the effective sample size. What does the exercise ask for?"),
        ("mean below the line", "bottom", lambda w: np.mean(w**2),
         "Your result is too large by the number of weights. Are both lines sums, or both means?"),
    ]),
)

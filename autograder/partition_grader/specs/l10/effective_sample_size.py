import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l10._weights import far_apart, log_weights, shifted, shifts
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array


def plain(w: Array) -> float:
    return float(w.sum() ** 2 / np.sum(w**2))


def log_over_log(log_w: Array) -> float:
    return float(2 * ref.log_partition(log_w) / ref.log_partition(2 * log_w))


ORDINARY = Inputs(st.tuples(log_weights), hard=[lambda rng: (normal(rng, 5, 1.0),)])
LARGE = Inputs(
    st.tuples(st.builds(np.add, log_weights, shifts)),
    examples=2,
    hard=[lambda rng: (far_apart(rng),), lambda rng: (normal(rng, 4) - 4000,)],
)

SPEC = Exercise(
    oracle=ref.effective_sample_size,
    returns="ess",
    aspects=[Aspect("values", 1.5, ORDINARY), Aspect("large logs", 0.5, LARGE)],
    nudges=(
        "The argument holds logs, and the formula is about the weights themselves.",
        "What happens to the formula when every weight is divided by the same number? "
        "Choose that number so that none can overflow.",
    ),
    mistakes=[
        Mistake(
            "logs for weights",
            plain,
            "You put the log-weights into the formula as they are. What does it call for?",
        ),
        Mistake(
            "a share",
            lambda log_w: ref.effective_sample_size(log_w) / len(log_w),
            "This is a share of the samples, at most 1. What should n equal weights give?",
        ),
        Mistake(
            "upside down",
            lambda log_w: 1 / ref.effective_sample_size(log_w),
            "Your result rises as the weights grow more uneven. Which way should it go?",
        ),
        Mistake(
            "log returned",
            lambda log_w: np.log(ref.effective_sample_size(log_w)),
            "This is the log of the effective sample size. What does the exercise ask for?",
        ),
        *(
            Mistake(
                "sum not squared",
                lambda log_w, weights=weights: weights(log_w).sum() / np.sum(weights(log_w) ** 2),
                "The top of your fraction is a plain sum. "
                "If every weight doubles, what should happen to the top and to the bottom?",
            )
            for weights in (np.exp, shifted)
        ),
        *(
            Mistake(
                "not normalised",
                lambda log_w, weights=weights: 1 / np.sum(weights(log_w) ** 2),
                "One over the sum of squares works only for weights that sum to 1. Do yours?",
            )
            for weights in (np.exp, shifted)
        ),
        Mistake(
            "logs squared",
            lambda log_w: np.exp(log_w).sum() ** 2 / np.exp(log_w**2).sum(),
            "You square the log-weights. What is the log of a squared weight?",
        ),
        Mistake(
            "sample variance",
            lambda log_w: (
                len(log_w) / (1 + shifted(log_w).var(ddof=1) / shifted(log_w).mean() ** 2)
            ),
            "You seem to use a variance that divides by n - 1. What would it give for one weight?",
        ),
        Mistake(
            "no shift",
            lambda log_w: plain(np.exp(log_w)),
            "Ordinary log-weights work, but exp overflows or underflows on large ones. "
            "Does the result depend on the scale of the weights?",
        ),
        Mistake(
            "logs squared",
            lambda log_w: np.exp(ref.log_partition(log_w) ** 2 - ref.log_partition(log_w**2)),
            "You square the logs themselves. What is the log of a square?",
        ),
        Mistake(
            "logs squared",
            lambda log_w: np.exp(ref.log_partition(log_w) ** 2 - ref.log_partition(2 * log_w)),
            "You square the log of the sum. What is the log of a square?",
        ),
        *(
            Mistake(
                "logs divided",
                function,
                "You divide one log by another. What does a division become among logs?",
            )
            for function in (
                log_over_log,
                lambda log_w: np.exp(log_over_log(log_w)),
            )
        ),
        Mistake(
            "always 1",
            lambda log_w: 1.0,
            "Your result is always 1. On each side of the line, is it the sum that is squared?",
        ),
        Mistake(
            "squares not taken",
            lambda log_w: np.exp(log_w).sum(),
            "This is the sum of the weights. Is each one squared below the line?",
        ),
    ],
)

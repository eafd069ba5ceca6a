import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l10._weights import far_apart, log_weights, shifted, shifts
from partition_grader.strategies import normal, reals
from partition_reference.estimating import log_mean

log_z0 = reals(1).map(lambda x: float(x[0]))

ORDINARY = Inputs(
    st.tuples(log_weights, log_z0),
    hard=[lambda rng: (normal(rng, 5), round(rng.uniform(2, 5), 2))],
)
LARGE = Inputs(
    st.tuples(st.builds(np.add, log_weights, shifts), log_z0),
    examples=2,
    hard=[
        lambda rng: (far_apart(rng), 3.0),
        lambda rng: (normal(rng, 4) - 4000, 4000.0),
        lambda rng: (normal(rng, 3), 2000.0),
    ],
)

SPEC = Exercise(
    oracle=ref.estimate_log_z,
    returns="log_z",
    aspects=[Aspect("values", 1.5, ORDINARY), Aspect("large logs", 0.5, LARGE)],
    nudges=(
        "Write the estimate of Z on paper first. Which part of it is averaged?",
        "The log of a product is a sum of logs, and a mean is a sum divided by a count. "
        "`np.logaddexp.reduce` gives the log of a sum.",
    ),
    mistakes=[
        Mistake(
            "mean of logs",
            lambda log_w, log_z0: log_z0 + log_w.mean(),
            "You average the logs, which is too low unless all the weights are equal. "
            "Which quantity has the right expectation?",
        ),
        Mistake(
            "base Z left out",
            lambda log_w, log_z0: log_mean(log_w),
            "Your result does not depend on `log_z0`. What does the mean weight estimate?",
        ),
        Mistake(
            "base Z subtracted",
            lambda log_w, log_z0: log_mean(log_w) - log_z0,
            "A larger `log_z0` lowers your result. The mean weight is a ratio: of what to what?",
        ),
        Mistake(
            "logs multiplied",
            lambda log_w, log_z0: log_mean(log_w) * log_z0,
            "You multiply two logs. What does a product turn into when you take its log?",
        ),
        Mistake(
            "sum for mean",
            lambda log_w, log_z0: log_z0 + ref.log_partition(log_w),
            "Your estimate grows with the number of weights. Should more samples mean a larger Z?",
        ),
        Mistake(
            "log divided by n",
            lambda log_w, log_z0: log_z0 + ref.log_partition(log_w) / len(log_w),
            "You divide a log by the number of weights. What does a division become among logs?",
        ),
        Mistake(
            "n subtracted",
            lambda log_w, log_z0: log_z0 + ref.log_partition(log_w) - len(log_w),
            "You subtract a plain count from a log. Are all your terms logs?",
        ),
        Mistake(
            "no log",
            lambda log_w, log_z0: np.exp(ref.estimate_log_z(log_w, log_z0)),
            "This is the estimate of Z itself. What does the exercise ask for?",
        ),
        Mistake(
            "shift not undone",
            lambda log_w, log_z0: log_z0 + np.log(shifted(log_w).mean()),
            "This is the estimate for the shifted weights. What did the shift do to their mean?",
        ),
        *(
            Mistake(
                "leaves the logs",
                function,
                "Ordinary numbers work, but exp overflows or underflows on large ones. "
                "How can you add the weights, and bring in Z0, without leaving the logs?",
            )
            for function in (
                lambda log_w, log_z0: log_z0 + np.log(np.exp(log_w).mean()),
                lambda log_w, log_z0: np.log(np.exp(log_z0) * np.exp(log_w).mean()),
            )
        ),
        Mistake(
            "base Z added",
            lambda log_w, log_z0: np.logaddexp(log_z0, log_mean(log_w)),
            "You add Z0 to the mean weight. How do the two combine in the estimate?",
        ),
        Mistake(
            "log divided by n",
            lambda log_w, log_z0: log_z0 + ref.log_partition(log_w / len(log_w)),
            "You divide a log by the number of weights. What does a division become among logs?",
        ),
        *(
            Mistake(
                "log taken twice",
                function,
                "You take the log of something that is a log already. What do the arguments hold?",
            )
            for function in (
                lambda log_w, log_z0: np.log(log_z0) + log_mean(log_w),
                lambda log_w, log_z0: log_z0 + np.log(log_w.mean()),
            )
        ),
        Mistake(
            "multiplied by n",
            lambda log_w, log_z0: log_z0 + ref.log_partition(log_w) + np.log(len(log_w)),
            "Your estimate grows with the number of weights. Which sign does a divisor get "
            "among logs?",
        ),
    ],
)

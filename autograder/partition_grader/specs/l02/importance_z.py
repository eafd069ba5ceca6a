import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.strategies import Shape, normal, reals, sizes


def samples(shape: Shape) -> st.SearchStrategy[Args]:
    return st.tuples(reals(shape, 1), reals(shape).map(lambda x: -np.abs(x)))


def hard(shape: Shape, offset: float | list[list[float]] = 0.0) -> HardCase:
    def case(rng: np.random.Generator) -> Args:
        log_q = np.round(rng.uniform(-3, -0.5, shape), 2)
        return normal(rng, shape, 1) + offset, log_q + offset

    return case


def weights(log_p_tilde: np.ndarray, log_q: np.ndarray) -> np.ndarray:
    return np.asarray(np.exp(log_p_tilde - log_q))


SPEC = Exercise(
    oracle=ref.importance_z,
    returns="z",
    aspects=[
        Aspect("one row", 1.5, Inputs(st.integers(1, 6).flatmap(samples), 4, [hard(3), hard(1)])),
        Aspect(
            "a batch", 0.5, Inputs(sizes(3, 5).flatmap(samples), 2, [hard((2, 4)), hard((3, 3))])
        ),
        Aspect("tiny scores", 0.5, Inputs(hard=[hard(3, -1000), hard((2, 3), [[0], [-1000]])])),
    ],
    nudges=(
        "Each sample gives an estimate of Z by itself, its weight. How are they pooled?",
        "Form each weight's log first, and only then exponentiate. Average over the last axis.",
    ),
    mistakes=[
        Mistake(
            "sum for mean",
            lambda a, q: weights(a, q).sum(-1),
            "Your estimate grows with the number of samples. Should drawing more make Z larger?",
        ),
        Mistake(
            "q ignored",
            lambda a, q: np.exp(a).mean(-1),
            "This is the samples' mean score. What makes up for common words being drawn more?",
        ),
        Mistake(
            "ratio upside down",
            lambda a, q: weights(q, a).mean(-1),
            "Higher scores give you a smaller Z. Which way up is a weight?",
        ),
        Mistake(
            "multiplied by q",
            lambda a, q: np.exp(a + q).mean(-1),
            "Words that q draws often get the larger weights. Which words stand for many others?",
        ),
        Mistake(
            "weighted by q again",
            lambda a, q: np.exp(a).sum(-1),
            "This is the samples' total score, with no trace of q. What is each one's weight?",
        ),
        Mistake(
            "log Z",
            lambda a, q: np.log(weights(a, q).mean(-1)),
            "This is the log of the estimate. What does the exercise ask for?",
        ),
        Mistake(
            "log of the sum",
            lambda a, q: ref.log_partition(a - q),
            "This is the log of the weights' total. Which scale is asked for, and is it a total?",
        ),
        Mistake(
            "divided by the rows",
            lambda a, q: weights(a, q).sum(-1) / len(a),
            "In a batch you divide by the number of rows. Which axis counts the samples?",
        ),
        Mistake(
            "no exp",
            lambda a, q: (a - q).mean(-1),
            "This is the mean of the weights' logs. Which quantity has Z as its expectation?",
        ),
        Mistake(
            "mean of logs",
            lambda a, q: np.exp((a - q).mean(-1)),
            "This is the weights' geometric mean, which is too low. Do you average before exp?",
        ),
        *(
            Mistake(
                "logs divided",
                answer,
                "You divide by the log of q. On which scale are the two arguments?",
            )
            for answer in (
                lambda a, q: (a / q).mean(-1),
                lambda a, q: np.exp(a / q).mean(-1),
                lambda a, q: (np.exp(a) / q).mean(-1),
            )
        ),
        Mistake(
            "ratio of means",
            lambda a, q: np.exp(ref.log_partition(a) - ref.log_partition(q)),
            "You pool the samples before you divide. Does each get a weight of its own?",
        ),
        Mistake(
            "wrong axis",
            lambda a, q: weights(a, q).mean(0),
            "You average over the first axis. Along which one do the samples lie?",
        ),
        Mistake(
            "no axis",
            lambda a, q: weights(a, q).mean(),
            "You return one number for the whole batch. How many different Zs does it have?",
        ),
        Mistake(
            "exp too early",
            lambda a, q: (np.exp(a) / np.exp(q)).mean(-1),
            "Tiny scores give you 0 / 0. Can you form the ratio before you leave the log scale?",
        ),
        *(
            Mistake(
                "divided on the log scale",
                answer,
                "You bring in the number of samples on the wrong scale. "
                "What does dividing a total by m do to its log?",
            )
            for answer in (
                lambda a, q: np.exp(ref.log_partition(a - q) / a.shape[-1]),
                lambda a, q: np.exp(ref.log_partition(a - q) - a.shape[-1]),
            )
        ),
    ],
)

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.steps import NEGATED, ZERO, steps, table
from partition_grader.strategies import Shape, normal, reals, sizes
from partition_lab.engine.calls import Array
from partition_reference import log_partition, softmax


def samples(shape: Shape) -> st.SearchStrategy[Args]:
    return st.tuples(reals(shape, 1), reals(shape).map(lambda x: -np.abs(x)))


def hard(shape: Shape, offset: float | list[list[float]] = 0.0) -> HardCase:
    def case(rng: np.random.Generator) -> Args:
        log_q = np.round(rng.uniform(-3, -0.5, shape), 2)
        return normal(rng, shape, 1) + offset, log_q + offset

    return case


@steps
def importance_z(log_p_tilde: Array, log_q: Array) -> Array:
    log_w = log_p_tilde - log_q
    w, m = np.exp(log_w), log_w.shape[-1]
    z = w.sum(-1) / m
    return z


# fmt: off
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
        "Write Z as a sum over the words, and set it beside the sum of q times weight. "
        "What makes the two agree term by term?",
        "Each weight is now an estimate of the whole of Z by itself. "
        "How do you pool several estimates of one number?",
        "Form each weight's log first, and only then exponentiate. "
        "The samples lie along the last axis.",
    ),
    mistakes=table(importance_z, [
        ("q ignored", "log_q", ZERO,
         "This is the samples' mean score. What makes up for common words being drawn more?"),
        ("multiplied by q", "log_q", NEGATED,
         "Words that q draws often get the larger weights. Which words stand for many others?"),
        ("ratio upside down", "log_w", NEGATED,
         "Higher scores give you a smaller Z. Which way up is a weight?"),
        ("shift not undone", "log_w", lambda log_w: log_w - log_w.max(-1, keepdims=True),
         "This is the estimate for the shifted weights. What did the shift do to their mean?"),
        ("no exp", "w", lambda log_w: log_w,
         "This is the mean of the weights' logs. Which quantity has Z as its expectation?"),
        ("logs divided", "w",
         [lambda log_p_tilde, log_q: log_p_tilde / log_q,
          lambda log_p_tilde, log_q: np.exp(log_p_tilde / log_q),
          lambda log_p_tilde, log_q: np.exp(log_p_tilde) / log_q],
         "You divide by the log of q. On which scale are the two arguments?"),
        ("exp too early", "w", lambda log_p_tilde, log_q: np.exp(log_p_tilde) / np.exp(log_q),
         "Tiny scores give you 0 / 0. Can you form the ratio before you leave the log scale?"),
        ("weights normalised", "w",
         [lambda log_w: softmax(log_w), lambda log_w, w: softmax(log_w) * w.shape[-1]],
         "Your estimate is the same whatever the scores are. "
         "If the weights are normalised, where has Z gone?"),
        ("sum for mean", "m", 1,
         "Your estimate grows with the number of samples. Should drawing more make Z larger?"),
        ("divided by the rows", "m", lambda w: len(w),
         "In a batch you divide by the number of rows. Which axis counts the samples?"),
        ("one sample too few", "m", lambda m: m - 1,
         "You divide by one less than the number of samples. Is this a variance, or a mean?"),
        ("weighted by q again", "z", lambda log_p_tilde: np.exp(log_p_tilde).sum(-1),
         "This is the samples' total score, with no trace of q. What is each one's weight?"),
        ("mean of logs", "z", lambda log_w: np.exp(log_w.mean(-1)),
         "This is the weights' geometric mean, which is too low. Do you average before exp?"),
        ("ratio of means", "z",
         lambda log_p_tilde, log_q: np.exp(log_partition(log_p_tilde) - log_partition(log_q)),
         "You pool the samples before you divide. Does each get a weight of its own?"),
        ("wrong axis", "z", lambda w: w.mean(0),
         "You average over the first axis. Along which one do the samples lie?"),
        ("no axis", "z", lambda w: w.mean(),
         "You return one number for the whole batch. How many different Zs does it have?"),
        ("divided on the log scale", "z",
         [lambda log_w, m: np.exp(log_partition(log_w) / m),
          lambda log_w, m: np.exp(log_partition(log_w) - m)],
         "You bring in the number of samples on the wrong scale. "
         "What does dividing a total by m do to its log?"),
        ("log Z", "result", np.log,
         "This is the log of the estimate. What does the exercise ask for?"),
        ("log of the sum", "result", lambda log_w: log_partition(log_w),
         "This is the log of the weights' total. Which scale is asked for, and is it a total?"),
    ]),
)

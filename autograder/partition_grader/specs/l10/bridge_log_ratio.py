from collections.abc import Callable
from functools import partial

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l10._weights import log_weights
from partition_grader.strategies import normal, reals
from partition_lab.engine.calls import Array
from partition_reference.estimating import log_mean


def apart(rng: np.random.Generator, n_updates: int, shift: float = 0, miss: float = 0) -> Args:
    """Samples that overlap little, so that the updates settle slowly and each one shows."""
    log_w0, log_w1 = normal(rng, 5, 0.7) + shift - 3, normal(rng, 3, 0.7) + shift + 3
    return log_w0, log_w1, round(shift + miss + rng.uniform(1.5, 2.5), 2), n_updates


def inputs(*counts: int) -> Inputs:
    guesses = reals(1).map(lambda x: float(x[0]))
    strategy = st.tuples(log_weights, log_weights, guesses, st.sampled_from(counts))
    return Inputs(strategy, examples=4, hard=[partial(apart, n_updates=n) for n in counts])


LARGE = Inputs(
    hard=[
        partial(apart, n_updates=2, shift=shift, miss=miss)
        for shift, miss in [(1000, 0), (-1000, 0), (2000, -2000), (-2000, 2000)]
    ]
)


def repeated(update: Callable[[Array, Array, float], float]) -> Callable[..., float]:
    """An answer made from an update of r that takes plain weights."""

    def answer(log_w0: Array, log_w1: Array, log_r: float, n_updates: int) -> float:
        r = np.exp(log_r)
        for _ in range(n_updates):
            r = update(np.exp(log_w0), np.exp(log_w1), r)
        return float(np.log(r))

    return answer


def ratio(w0: Array, w1: Array, r: float, mean: Callable[[Array], float] = np.mean) -> float:
    return mean(w0 / (r + w0)) / mean(1 / (r + w1))


def weighted_by_counts(w0: Array, w1: Array, r: float) -> float:
    return ratio(w0, w1, r * len(w0) / len(w1))


def logs_divided(w0: Array, w1: Array, r: float) -> float:
    return float(np.exp(np.log(np.mean(w0 / (r + w0))) / np.log(np.mean(1 / (r + w1)))))


SPEC = Exercise(
    oracle=ref.bridge_log_ratio,
    returns="log_r",
    aspects=[
        Aspect("one update", 1.5, inputs(1)),
        Aspect("several updates", 1, inputs(2, 3, 5)),
        Aspect("large logs", 0.5, LARGE),
    ],
    nudges=(
        "Get one update to pass with plain weights first. Which samples go into which mean?",
        "Among logs, r + w is `np.logaddexp` and a division is a subtraction. "
        "You already have a function for the log of a mean.",
    ),
    mistakes=[
        Mistake(
            "samples swapped",
            lambda log_w0, log_w1, *rest: ref.bridge_log_ratio(log_w1, log_w0, *rest),
            "The two sets of samples have changed places. Whose samples belong on top?",
        ),
        Mistake(
            "upside down",
            repeated(lambda w0, w1, r: 1 / ratio(w0, w1, r)),
            "An update of yours estimates Z0 / Z1. Which mean belongs on top?",
        ),
        Mistake(
            "sums for means",
            repeated(partial(ratio, mean=np.sum)),
            "You are right only when the two sets are of one size. Sums or means?",
        ),
        Mistake(
            "mean of logs",
            repeated(partial(ratio, mean=lambda x: np.exp(np.log(x).mean()))),
            "You average the logs of the terms. Which comes first, the mean or the log?",
        ),
        Mistake(
            "w on top of both",
            repeated(lambda w0, w1, r: float(np.mean(w0 / (r + w0)) / np.mean(w1 / (r + w1)))),
            "Both of your means have the same form. What is the bridge divided by in each?",
        ),
        Mistake(
            "r on top below",
            repeated(lambda w0, w1, r: ratio(w0, w1, r) / r),
            "An update of yours is the factor by which r should change. What is the new r itself?",
        ),
        Mistake(
            "another bridge",
            repeated(weighted_by_counts),
            "Your bridge weighs each side by its number of samples. That is a sound method, "
            "but which bridge does the exercise ask for?",
        ),
        Mistake(
            "guess ignored",
            lambda log_w0, log_w1, log_r, n: ref.bridge_log_ratio(log_w0, log_w1, 0.0, n),
            "You start from r = 1 whatever the guess. Where does `log_r` come in?",
        ),
        Mistake(
            "no bridge",
            lambda log_w0, *rest: log_mean(log_w0),
            "This is plain importance sampling. Where do the target's samples come in?",
        ),
        Mistake(
            "no log",
            lambda *args: np.exp(ref.bridge_log_ratio(*args)),
            "This is r itself. What does the exercise ask for?",
        ),
        Mistake(
            "one update only",
            lambda log_w0, log_w1, log_r, n: ref.bridge_log_ratio(log_w0, log_w1, log_r, 1),
            "Your result is the same for any number of updates. Which r does the second one use?",
        ),
        *(
            Mistake(
                "updates off by one",
                lambda w0, w1, r, n, extra=extra: ref.bridge_log_ratio(w0, w1, r, n + extra),
                "You make one update more or fewer than asked. How often does your loop run?",
            )
            for extra in (1, -1)
        ),
        Mistake(
            "leaves the logs",
            repeated(ratio),
            "Ordinary numbers work, but exp overflows or underflows on large ones. "
            "How can you find the log of r + w without forming either?",
        ),
        Mistake(
            "product for sum",
            repeated(lambda w0, w1, r: 1 / np.mean(1 / w1)),
            "You have r times w where r + w belongs. What does adding two logs do to the numbers?",
        ),
        Mistake(
            "r among the logs",
            repeated(lambda w0, w1, r: ratio(w0, w1, np.exp(r))),
            "You use r itself where its log belongs. Are both arguments of the sum logs?",
        ),
        Mistake(
            "one over the mean",
            repeated(lambda w0, w1, r: float(np.mean(w0 / (r + w0)) * np.mean(r + w1))),
            "Below the line you have one over the mean of r + w. Is that the mean of 1 / (r + w)?",
        ),
        Mistake(
            "1 for its log",
            repeated(lambda w0, w1, r: ratio(w0, w1, r) / np.e),
            "Each update comes out 1 too low among the logs. What is the log of the 1 in 1 / "
            "(r + w)?",
        ),
        Mistake(
            "logs divided",
            repeated(logs_divided),
            "You divide one log by another. What does a division become among logs?",
        ),
        Mistake(
            "means multiplied",
            repeated(lambda w0, w1, r: float(np.mean(w0 / (r + w0)) * np.mean(1 / (r + w1)))),
            "Your two means are multiplied. Which sign does the lower one get among logs?",
        ),
        Mistake(
            "update added",
            repeated(lambda w0, w1, r: r * ratio(w0, w1, r)),
            "You multiply the old r by the update. Is the fraction a correction, or the new r"
            " itself?",
        ),
        *(
            Mistake(
                "wrong count",
                function,
                "You are off by a factor that depends on the numbers of samples. Is each sum "
                "divided by its own count, and which sign does that count's log get?",
            )
            for function in (
                repeated(lambda w0, w1, r: ratio(w0, w1, r) / len(w1) ** 2),
                repeated(lambda w0, w1, r: ratio(w0, w1, r) * (len(w0) / len(w1)) ** 2),
            )
        ),
        Mistake(
            "guess returned",
            lambda log_w0, log_w1, log_r, n: log_r,
            "The guess comes back as it went in. Where does each update's result go?",
        ),
    ],
)

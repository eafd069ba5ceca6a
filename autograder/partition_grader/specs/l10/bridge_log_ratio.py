from functools import partial

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs
from partition_grader.specs.l10._weights import log_weights, log_z_values
from partition_grader.steps import NEGATED, steps, table
from partition_grader.strategies import normal
from partition_lab.engine.calls import Array
from partition_reference import log_partition
from partition_reference.estimating import log_mean


def apart(rng: np.random.Generator, n_updates: int, shift: float = 0, miss: float = 0) -> Args:
    """Samples that overlap little, so that the updates settle slowly and each one shows."""
    log_w0, log_w1 = normal(rng, 5, 0.7) + shift - 3, normal(rng, 3, 0.7) + shift + 3
    return log_w0, log_w1, round(shift + miss + rng.uniform(1.5, 2.5), 2), n_updates


def inputs(*counts: int) -> Inputs:
    strategy = st.tuples(log_weights, log_weights, log_z_values, st.sampled_from(counts))
    return Inputs(strategy, examples=4, hard=[partial(apart, n_updates=n) for n in counts])


LARGE = Inputs(
    hard=[
        partial(apart, n_updates=2, shift=shift, miss=miss)
        for shift, miss in [(1000, 0), (-1000, 0), (2000, -2000), (-2000, 2000)]
    ]
)


@steps
def bridge_log_ratio(log_w0: Array, log_w1: Array, log_r: float, n_updates: int) -> float:
    now = log_r
    for _ in range(n_updates):
        guess = now
        sum0, sum1 = np.logaddexp(guess, log_w0), np.logaddexp(guess, log_w1)
        terms0, terms1 = log_w0 - sum0, -sum1
        top, bottom = averaged(terms0), averaged(terms1)
        update = top - bottom
        now = update
    return now


@steps
def averaged(terms: Array) -> float:
    return log_mean(terms)


# fmt: off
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
    mistakes=table(bridge_log_ratio, [
        ("samples swapped", "result", lambda log_w1, log_w0, log_r, n_updates:
         ref.bridge_log_ratio(log_w1, log_w0, log_r, n_updates),
         "The two sets of samples have changed places. Whose samples belong on top?"),
        ("guess ignored", "log_r", 0.0,
         "You start from r = 1 whatever the guess. Where does `log_r` come in?"),
        ("guess returned", "result", lambda log_r: log_r,
         "The guess comes back as it went in. Where does each update's result go?"),
        ("no bridge", "result", lambda log_w0: log_mean(log_w0),
         "This is plain importance sampling. Where do the target's samples come in?"),
        ("no log", "result", np.exp,
         "This is r itself. What does the exercise ask for?"),
        ("one update only", "n_updates", 1,
         "Your result is the same for any number of updates. Which r does the second one use?"),
        ("updates off by one", "n_updates",
         [lambda n_updates: n_updates + 1, lambda n_updates: n_updates - 1],
         "You make one update more or fewer than asked. How often does your loop run?"),
        ("another bridge", "guess",
         lambda guess, log_w0, log_w1: guess + np.log(len(log_w0) / len(log_w1)),
         "Your bridge weighs each side by its number of samples. "
         "That is a sound method, but which bridge does the exercise ask for?"),
        ("r among the logs", "guess", np.exp,
         "You use r itself where its log belongs. Are both arguments of the sum logs?"),
        ("product for sum", "update", lambda log_w1: -log_mean(-log_w1),
         "You have r times w where r + w belongs. What does adding two logs do to the numbers?"),
        ("leaves the logs", "sum0 sum1", lambda right: np.log(np.exp(right)),
         "Ordinary numbers work, but exp overflows or underflows on large ones. "
         "How can you find the log of r + w without forming either?"),
        ("w on top of both", "terms1", lambda log_w1, terms1: log_w1 + terms1,
         "Both of your means have the same form. What is the bridge divided by in each?"),
        ("1 for its log", "terms1", lambda terms1: 1 + terms1,
         "Each update comes out 1 too low among the logs. "
         "What is the log of the 1 in 1 / (r + w)?"),
        ("r on top below", "terms1", lambda guess, terms1: guess + terms1,
         "An update of yours is the factor by which r should change. What is the new r itself?"),
        ("sums for means", "averaged", lambda terms: log_partition(terms),
         "You are right only when the two sets are of one size. Sums or means?"),
        ("mean of logs", "averaged", lambda terms: terms.mean(),
         "You average the logs of the terms. Which comes first, the mean or the log?"),
        ("wrong count", "bottom",
         [lambda bottom, log_w1: bottom + 2 * np.log(len(log_w1)),
          lambda bottom, log_w1, log_w0: bottom + 2 * np.log(len(log_w1) / len(log_w0))],
         "You are off by a factor that depends on the numbers of samples. "
         "Is each sum divided by its own count, and which sign does that count's log get?"),
        ("one over the mean", "bottom", lambda sum1: -log_mean(sum1),
         "Below the line you have one over the mean of r + w. Is that the mean of 1 / (r + w)?"),
        ("means multiplied", "bottom", NEGATED,
         "Your two means are multiplied. Which sign does the lower one get among logs?"),
        ("upside down", "update", NEGATED,
         "An update of yours estimates Z0 / Z1. Which mean belongs on top?"),
        ("logs divided", "update", lambda top, bottom: np.divide(top, bottom),
         "You divide one log by another. What does a division become among logs?"),
        ("update added", "update", lambda now, update: now + update,
         "You multiply the old r by the update. "
         "Is the fraction a correction, or the new r itself?"),
    ]),
)

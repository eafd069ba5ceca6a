"""One RBM architecture, trained on the digits by CD, by SML and by pseudolikelihood.

The methods share their starts, batches, number of updates and grid of learning rates. The exact
log-likelihood of the validation digits picks each method's rate (on the first start) and each
run's checkpoint. The test digits are never looked at here.
"""

from collections.abc import Iterator

import numpy as np

import partition_reference as ref
from partition_lab.data import digits
from partition_reference.arrays import Array, Triple

METHODS = ("CD", "SML", "pseudolikelihood")
RATES = (0.03, 0.1, 0.3, 1.0, 3.0)
HIDDEN, BATCH, UPDATES, CHECKPOINTS, STARTS, HELD_OUT = 16, 32, 6000, 10, 3, 300


def build() -> dict[str, Array]:
    data = digits()
    order = np.random.default_rng(0).permutation(len(data))
    test, validation, train = np.split(order, [HELD_OUT, 2 * HELD_OUT])

    def run(method: str, rate: float, start: int) -> tuple[float, Triple]:
        models = checkpoints(method, data[train], rate, start)
        scored = ((ref.rbm_log_likelihood(data[validation], *model), model) for model in models)
        return max(scored, key=lambda pair: pair[0])

    scores, rates, models = [], [], []
    for method in METHODS:
        search = [run(method, rate, 0) for rate in RATES]
        scores.append([score for score, _ in search])
        best = int(np.argmax(scores[-1]))
        rates.append(RATES[best])
        others = [run(method, RATES[best], start)[1] for start in range(1, STARTS)]
        models.append([search[best][1], *others])
    return {
        **{  # each is (methods, starts, ...)
            name: np.array([[model[part] for model in row] for row in models])
            for part, name in enumerate("Wbc")
        },
        "methods": np.array(METHODS),
        "rates": np.array(rates),
        "validation_scores": np.array(scores),
        "b0": base_biases(data[train]),
        "test_rows": test,
    }


def base_biases(data: Array) -> Array:
    """The log-odds of each pixel, smoothed because some are never on."""
    on = data.sum(axis=0)
    return np.asarray(np.log((on + 1) / (len(data) - on + 1)))


def checkpoints(method: str, data: Array, rate: float, start: int) -> Iterator[Triple]:
    """The model at even intervals, as the learning rate falls in a straight line to zero."""
    shared, own = np.random.default_rng([1, start]), np.random.default_rng([2, start])
    W, b, c = shared.normal(0, 0.01, (data.shape[1], HIDDEN)), base_biases(data), np.zeros(HIDDEN)
    batches = shared.integers(len(data), size=(UPDATES, BATCH))
    chains = data[batches[0]]
    for done, rows in enumerate(batches):
        if method == "CD":
            dW, db, dc = ref.cd_gradient(data[rows], W, b, c, 1, own)
        elif method == "SML":
            (dW, db, dc), chains = ref.sml_gradient(data[rows], chains, W, b, c, 1, own)
        else:
            dW, db, dc = ref.rbm_pseudolikelihood_gradient(data[rows], W, b, c)
        step = rate * (1 - done / UPDATES)
        W, b, c = W + step * dW, b + step * db, c + step * dc
        if (done + 1) % (UPDATES // CHECKPOINTS) == 0:
            yield W, b, c

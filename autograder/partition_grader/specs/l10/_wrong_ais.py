"""Ways to get annealed importance sampling wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs._wrong_steps import Step, step
from partition_lab.engine.calls import Array
from partition_reference.annealing import base_log_z, tempered
from partition_reference.estimating import log_mean


@dataclass(frozen=True)
class Ais:
    """AIS with every piece open to change. The defaults are right."""

    start: Callable[[Array, Array], Array] = lambda b, b0: ref.sigmoid(b0)
    draw: Callable[[Array, Generator], Array] = ref.bernoulli
    schedule: Callable[[Array], Array] = lambda betas: betas
    add: Callable[[Array, Array, Array], Array] = lambda log_w, old, new: log_w + new - old
    moves: Callable[[Array, int], Any] = lambda betas, k: [betas[k]]
    move_first: bool = False
    gibbs: Step = ref.gibbs_step
    log_z0: Callable[[Array, Array], float] = lambda b0, c: base_log_z(b0, len(c))
    result: Callable[[float, Array], Any] = lambda log_z0, log_w: (log_z0 + log_mean(log_w), log_w)

    def __call__(
        self, W: Array, b: Array, c: Array, b0: Array, betas: Array, n_runs: int, rng: Generator
    ) -> Any:
        v = self.draw(np.tile(self.start(b, b0), (n_runs, 1)), rng)
        log_w, betas = np.zeros(n_runs), self.schedule(betas)
        for k, pair in enumerate(pairwise(betas), 1):
            before = v
            for beta in self.moves(betas, k):
                v = self.gibbs(v, *tempered(W, b, c, b0, beta), rng)
            weighed = v if self.move_first else before
            scores = (ref.tempered_log_score(weighed, W, b, c, b0, beta) for beta in pair)
            log_w = self.add(log_w, *scores)
        return self.result(self.log_z0(b0, c), log_w)


def _one_run_copied(
    W: Array, b: Array, c: Array, b0: Array, betas: Array, n_runs: int, rng: Generator
) -> tuple[float, Array]:
    log_z, log_w = ref.ais(W, b, c, b0, betas, 1, rng)
    return log_z, np.repeat(log_w, n_runs)


def _seeded_inside(*args: Any) -> tuple[float, Array]:
    W, b, c, b0, betas, n_runs, _ = args
    return ref.ais(W, b, c, b0, betas, n_runs, np.random.default_rng(0))


_WRONG_STAGE = (
    "Your moves use the beta of a neighbouring link. Which one have you just weighed for?"
)
_SHORT = (
    "One link of the schedule is missing from your weights. Do they run from 0 all the way to 1?"
)
_START = "Your runs do not start as samples of the base. How likely is a unit to be on there?"
_SAME = "All your runs start from the same point. Does each draw its own sample of the base?"

_WEIGHTS = [
    Mistake(
        "untempered transitions",
        Ais(moves=lambda betas, k: [1.0]),
        "Your runs move as if beta were always 1. Which distribution should each move preserve?",
    ),
    Mistake(
        "weights taken after the move",
        Ais(move_first=True),
        "You weigh a state that has already moved at the new beta. "
        "From which distribution should the state in each ratio come?",
    ),
    Mistake("move at the wrong beta", Ais(moves=lambda betas, k: [betas[k - 1]]), _WRONG_STAGE),
    Mistake("move at the wrong beta", Ais(moves=lambda betas, k: betas[k + 1 :][:1]), _WRONG_STAGE),
    Mistake(
        "no moves",
        Ais(moves=lambda betas, k: []),
        "Your weights are those of plain importance sampling. Do your runs keep their moves?",
    ),
    Mistake(
        "two moves a stage",
        Ais(moves=lambda betas, k: [betas[k]] * 2),
        "Your runs mix faster than specified. That is sound, but how many steps does a link have?",
    ),
    *(
        Mistake(
            "probabilities fed back",
            Ais(gibbs=gibbs),
            "Your moves seem to pass on probabilities where states belong. Is each layer drawn?",
        )
        for gibbs in (step(hidden=lambda p, rng: p), step(visible=lambda p, rng: p))
    ),
    Mistake("wrong start", Ais(start=lambda b, b0: np.full(len(b), 0.5)), _START),
    Mistake("wrong start", Ais(start=lambda b, b0: ref.sigmoid(b)), _START),
    Mistake("wrong start", Ais(start=lambda b, b0: ref.sigmoid(-b0)), _START),
    Mistake("wrong start", Ais(start=lambda b, b0: b0), _START),
    Mistake("wrong start", Ais(draw=lambda p, rng: rng.standard_normal(p.shape) < p), _START),
    Mistake("one start for all runs", Ais(start=lambda b, b0: 0 * b0), _SAME),
    Mistake("one start for all runs", Ais(draw=lambda p, rng: p), _SAME),
    Mistake("one start for all runs", Ais(draw=lambda p, rng: p > 0.5), _SAME),
    Mistake("one start for all runs", _one_run_copied, _SAME),
    Mistake("a link left out", Ais(schedule=lambda betas: betas[:-1]), _SHORT),
    Mistake("a link left out", Ais(schedule=lambda betas: betas[1:]), _SHORT),
    Mistake(
        "schedule ignored",
        Ais(schedule=lambda betas: np.linspace(0, 1, len(betas))),
        "Your betas are evenly spaced. Are those in `betas`?",
    ),
    Mistake(
        "ratio upside down",
        Ais(add=lambda log_w, old, new: log_w + old - new),
        "Your log-weights have the wrong sign. Which of the two betas belongs on top of a ratio?",
    ),
    Mistake(
        "weight overwritten",
        Ais(add=lambda log_w, old, new: new - old),
        "Only the last ratio is in your weights. What becomes of the earlier ones?",
    ),
    Mistake(
        "old score not subtracted",
        Ais(add=lambda log_w, old, new: log_w + new),
        "You add up scores, where each link calls for a ratio. What is the score divided by?",
    ),
    Mistake(
        "base Z in the weights",
        Ais(result=lambda log_z0, log_w: (log_z0 + log_mean(log_w), log_z0 + log_w)),
        "Your log-weights include log Z0. At what value does each one start?",
    ),
    Mistake(
        "weights not logs",
        Ais(result=lambda log_z0, log_w: (log_z0 + log_mean(log_w), np.exp(log_w))),
        "You return the weights themselves. What does the exercise ask for?",
    ),
    Mistake(
        "schedule wraps round",
        Ais(schedule=lambda betas: np.r_[1.0, betas]),
        "Your links seem to cancel out. Is there an extra one from beta = 1 back to 0, as"
        " `betas[k - 1]` gives when k is 0?",
    ),
    Mistake(
        "weights start at 1",
        Ais(result=lambda log_z0, log_w: (log_z0 + log_mean(log_w + 1), log_w + 1)),
        "Every log-weight is too high by 1. A weight starts at 1, so where does its log start?",
    ),
    Mistake(
        "nothing weighed",
        Ais(add=lambda log_w, old, new: log_w),
        "Every log-weight is still 0. Do you score at two different betas, and keep the "
        "difference?",
    ),
    Mistake(
        "hidden bias missing",
        lambda W, b, c, *rest: ref.ais(W, b, 0 * c, *rest),
        "Your weights are as if `c` were zero. What makes up a hidden unit's input?",
    ),
]

_ESTIMATE = [
    Mistake(
        "mean of logs",
        Ais(result=lambda log_z0, log_w: (log_z0 + log_w.mean(), log_w)),
        "You average the log-weights, which comes out too low. Which quantity has the right mean?",
    ),
    Mistake(
        "sum for mean",
        Ais(result=lambda log_z0, log_w: (log_z0 + ref.log_partition(log_w), log_w)),
        "Your log Z grows with the number of runs. Should more runs mean a larger Z?",
    ),
    Mistake(
        "base Z left out",
        Ais(log_z0=lambda b0, c: 0.0),
        "Your log Z is the log of the mean weight alone. What does that mean estimate?",
    ),
    Mistake(
        "base Z subtracted",
        Ais(log_z0=lambda b0, c: -base_log_z(b0, len(c))),
        "A larger Z0 lowers your estimate. The mean weight is a ratio: of what to what?",
    ),
    Mistake(
        "hidden units left out of base Z",
        Ais(log_z0=lambda b0, c: base_log_z(b0, 0)),
        "Your Z0 counts the visible units only. What does a hidden unit contribute at beta = 0?",
    ),
    Mistake(
        "wrong layer in base Z",
        Ais(log_z0=lambda b0, c: base_log_z(b0, len(b0))),
        "Your Z0 is right only if the layers are of one size. Which units are the fair coins?",
    ),
    Mistake(
        "uniform base Z",
        Ais(log_z0=lambda b0, c: base_log_z(0 * b0, len(c))),
        "Your Z0 is that of fair coins throughout. Where does `b0` come in?",
    ),
    Mistake(
        "visible units left out of base Z",
        Ais(log_z0=lambda b0, c: len(c) * np.log(2)),
        "Your Z0 counts the hidden units only. What does a visible unit contribute?",
    ),
    Mistake(
        "hidden biases in base Z",
        Ais(log_z0=lambda b0, c: base_log_z(np.r_[b0, c], 0)),
        "Your Z0 depends on `c`. What are the base's hidden units like?",
    ),
    Mistake(
        "factors added in base Z",
        Ais(log_z0=lambda b0, c: np.log(np.sum(1 + np.exp(b0))) + len(c) * np.log(2)),
        "Your Z0 adds up the visible units' factors. How do independent units combine?",
    ),
    Mistake(
        "hidden units counted again",
        Ais(log_z0=lambda b0, c: base_log_z(b0, len(b0) * len(c))),
        "Your Z0 counts the hidden layer once for every visible unit. What is inside your sum?",
    ),
    Mistake(
        "visible units always on in base Z",
        Ais(log_z0=lambda b0, c: b0.sum() + len(c) * np.log(2)),
        "Your Z0 has every visible unit on. What is a unit's score when it is off?",
    ),
]

MISTAKES = [
    *_WEIGHTS,
    *_ESTIMATE,
    Mistake("wrong order", lambda *args: ref.ais(*args)[::-1]),
    Mistake("unused rng", _seeded_inside),
]

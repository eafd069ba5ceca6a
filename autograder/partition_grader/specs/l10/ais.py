from itertools import pairwise
from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.laws import INDEPENDENCE
from partition_grader.spec import Aspect, Exercise
from partition_grader.specs._gibbs import gibbs
from partition_grader.specs.l10._ais_cases import ANNEALED, DIRECT, INDEPENDENT, soft
from partition_grader.specs.l10._ais_law import LAW, ais_law
from partition_grader.steps import NEGATED, UNUSED_RNG, ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import bernoulli, log_partition, sigmoid, softplus
from partition_reference.annealing import tempered
from partition_reference.estimating import log_mean


@steps
def ais(W: Array, b: Array, c: Array, b0: Array, betas: Array, n_runs: int, rng: Generator) -> Any:
    p0 = np.tile(sigmoid(b0), (n_runs, 1))
    first = bernoulli(p0, rng)
    v, total = first, np.zeros(n_runs)
    for old, new in pairwise(betas):
        moved, moves = v, [new]
        for beta in moves:
            moved = gibbs(moved, *tempered(W, b, c, b0, beta), rng)[1]
        weighed, so_far = v, total
        below, above = (ref.tempered_log_score(weighed, W, b, c, b0, beta) for beta in (old, new))
        gain = above - below
        v, total = moved, so_far + gain
    log_w = total
    visible, hidden = softplus(b0).sum(), len(c) * np.log(2)
    log_z0, log_ratio = visible + hidden, log_mean(log_w)
    log_z = log_z0 + log_ratio
    return log_z, log_w


# fmt: off
SPEC = Exercise(
    oracle=ref.ais,
    returns=("log_z", "log_w"),
    law=ais_law,
    replay=soft,
    aspects=[
        Aspect("weights of simple paths", 1, DIRECT, only=["log_w", LAW]),
        Aspect("weights of several links", 2, ANNEALED, only=["log_w", LAW, INDEPENDENCE]),
        Aspect("independent runs", 0.5, INDEPENDENT, only=["log_w", INDEPENDENCE]),
        Aspect("estimate of log Z", 1.5, ANNEALED, only=["log_w", LAW, "log_z"]),
    ],
    nudges=(
        "Keep one row of `v` and one log-weight for each run. Get `betas = [0, 1]` right first: "
        "that is plain importance sampling.",
        "Loop over neighbouring pairs of betas. Score the same `v` at both, and only then move it, "
        "at the later one. For Z0, each unit of the base is summed over its two values alone.",
    ),
    mistakes=table(ais, [
        ("wrong start", "p0",
         [lambda p0: 0 * p0 + 0.5, lambda p0, b: 0 * p0 + sigmoid(b), lambda p0: 1 - p0,
          lambda p0, b0: 0 * p0 + b0],
         "Your runs do not start as samples of the base. How likely is a unit to be on there?"),
        ("wrong start", "first", lambda rng, p0: 1.0 * (rng.standard_normal(p0.shape) < p0)),
        ("one start for all runs", "first", [ZERO, lambda p0: p0, lambda p0: p0.round()],
         "All your runs start from the same point. Does each draw its own sample of the base?"),
        ("one start for all runs", "result",
         lambda log_z0, log_w, n_runs: (log_z0 + log_w[0], np.full(n_runs, log_w[0]))),
        ("a link left out", "betas", [lambda betas: betas[:-1], lambda betas: betas[1:]],
         "One link of the schedule is missing from your weights. "
         "Do they run from 0 all the way to 1?"),
        ("schedule ignored", "betas", lambda betas: np.linspace(0, 1, len(betas)),
         "Your betas are evenly spaced. Are those in `betas`?"),
        ("schedule wraps round", "betas", lambda betas: np.r_[1.0, betas],
         "Your links seem to cancel out. "
         "Is there an extra one from beta = 1 back to 0, as `betas[k - 1]` gives when k is 0?"),
        ("hidden bias missing", "c", ZERO,
         "Your weights are as if `c` were zero. What makes up a hidden unit's input?"),
        ("untempered transitions", "moves", lambda: [1.0],
         "Your runs move as if beta were always 1. Which distribution should each move preserve?"),
        ("move at the wrong beta", "moves",
         [lambda old: [old], lambda betas, new: betas[betas > new][:1]],
         "Your moves use the beta of a neighbouring link. Which one have you just weighed for?"),
        ("no moves", "moves", lambda: [],
         "Your weights are those of plain importance sampling. Do your runs keep their moves?"),
        ("two moves a stage", "moves", lambda new: [new, new],
         "Your runs mix faster than specified. "
         "That is sound, but how many steps does a link have?"),
        ("probabilities fed back", "h", lambda p_h: p_h,
         "Your moves seem to pass on probabilities where states belong. Is each layer drawn?"),
        ("probabilities fed back", "x_new", lambda p_v: p_v),
        ("probabilities fed back", "draw", lambda p: p),
        ("weights taken after the move", "weighed", lambda moved: moved,
         "You weigh a state that has already moved at the new beta. "
         "From which distribution should the state in each ratio come?"),
        ("moves not carried on", "weighed", lambda first, W, b, c, b0, old, rng, v:
         gibbs(first, *tempered(W, b, c, b0, old), rng)[1] if old else v,
         "Each move starts from the base's sample again. Where does the second one start from?"),
        ("ratio upside down", "gain", NEGATED,
         "Your log-weights have the wrong sign. Which of the two betas belongs on top of a ratio?"),
        ("old score not subtracted", "below", ZERO,
         "You add up scores, where each link calls for a ratio. What is the score divided by?"),
        ("nothing weighed", "gain", ZERO,
         "Every log-weight is still 0. "
         "Do you score at two different betas, and keep the difference?"),
        ("another path", "gain",
         [lambda new, old, v, W, b, c, b0: (new - old) * (-ref.free_energy(v, W, b, c) - v @ b0),
          lambda old, new, v, W, b, c: (old - new) * ref.free_energy(v, W, b, c)],
         "You scale the target's log-score by the step in beta. "
         "Is our tempered log-score linear in beta?"),
        ("weight overwritten", "so_far", ZERO,
         "Only the last ratio is in your weights. What becomes of the earlier ones?"),
        ("weights start at 1", "log_w", lambda log_w: log_w + 1,
         "Every log-weight is too high by 1. A weight starts at 1, so where does its log start?"),
        ("weights normalised", "log_w",
         [lambda log_w: log_w - log_w.max(), lambda log_w: log_w - log_partition(log_w)],
         "Your log-weights are shifted by their largest or their total. "
         "What has that done to their mean?"),
        ("ratios averaged", "log_w", lambda log_w, betas: log_w / (len(betas) - 1),
         "Your log-weights are divided by the number of links. "
         "Do the ratios multiply, or average?"),
        ("base Z in the weights", "result",
         [lambda log_z, log_z0, log_w: (log_z, log_z0 + log_w),
          lambda log_z, log_z0, log_w: (log_z + log_z0, log_z0 + log_w)],
         "Your log-weights include log Z0. At what value does each one start?"),
        ("weights not logs", "result", lambda log_z, log_w: (log_z, np.exp(log_w)),
         "You return the weights themselves. What does the exercise ask for?"),
        ("mean of logs", "log_ratio", lambda log_w: log_w.mean(),
         "You average the log-weights, which comes out too low. "
         "Which quantity has the right mean?"),
        ("sum for mean", "log_ratio", lambda log_w: log_partition(log_w),
         "Your log Z grows with the number of runs. Should more runs mean a larger Z?"),
        ("multiplied by the runs", "log_ratio",
         lambda log_ratio, n_runs: log_ratio + 2 * np.log(n_runs),
         "Your log Z grows with the number of runs. Which sign does a divisor get among logs?"),
        ("mean weight not logged", "log_ratio", np.exp,
         "You add the mean weight itself to log Z0. Are both terms logs?"),
        ("base Z left out", "log_z0", ZERO,
         "Your log Z is the log of the mean weight alone. What does that mean estimate?"),
        ("base Z subtracted", "log_z0", NEGATED,
         "A larger Z0 lowers your estimate. The mean weight is a ratio: of what to what?"),
        ("hidden units left out of base Z", "hidden", ZERO,
         "Your Z0 counts the visible units only. What does a hidden unit contribute at beta = 0?"),
        ("wrong layer in base Z", "hidden", lambda b0: len(b0) * np.log(2),
         "Your Z0 is right only if the layers are of one size. Which units are the fair coins?"),
        ("hidden biases in base Z", "hidden", lambda c: softplus(c).sum(),
         "Your Z0 depends on `c`. What are the base's hidden units like?"),
        ("hidden units counted again", "hidden", lambda b0, hidden: len(b0) * hidden,
         "Your Z0 counts the hidden layer once for every visible unit. What is inside your sum?"),
        ("visible units left out of base Z", "visible", ZERO,
         "Your Z0 counts the hidden units only. What does a visible unit contribute?"),
        ("uniform base Z", "visible", lambda b0: len(b0) * np.log(2),
         "Your Z0 is that of fair coins throughout. Where does `b0` come in?"),
        ("factors added in base Z", "visible", lambda b0: np.log(np.sum(1 + np.exp(b0))),
         "Your Z0 adds up the visible units' factors. How do independent units combine?"),
        ("visible units always on in base Z", "visible", lambda b0: b0.sum(),
         "Your Z0 has every visible unit on. What is a unit's score when it is off?"),
        ("target's biases in base Z", "visible", lambda b: softplus(b).sum(),
         "Your Z0 depends on `b`. Which biases does the base have?"),
        ("wrong order", "result", lambda right: right[::-1]),
        ("states differ in a ratio", "above",
         lambda moved, W, b, c, b0, new: ref.tempered_log_score(moved, W, b, c, b0, new),
         "You score one state at the old beta and its successor at the new. "
         "Whose scores make a ratio?"),
        ("no log", "log_z", np.exp,
         "This is the estimate of Z itself. What does the exercise ask for?"),
        UNUSED_RNG,
    ]),
)

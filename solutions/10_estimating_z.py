# %% [markdown]
# # 10. Estimating Z
#
# Contrastive divergence, stochastic maximum likelihood and pseudolikelihood all train a model
# without ever finding its partition function $Z$. Then someone asks which of the trained models is
# best, and $Z$ is back: the likelihood of held-out data cannot be had without it.
#
# By the end of this lesson (about 90 minutes) you will be able to:
#
# - estimate $Z$ by importance sampling, and tell from the weights when not to trust the result;
# - explain why an estimate that is unbiased for $Z$ flatters a model's log-likelihood;
# - reach much further with annealed importance sampling (AIS), and check it against exact answers.
#
# Three *optional* sections, of about 20 minutes each, can be taken in any order. They rank three
# ways of training, build bridge sampling, and have you find the one sound AIS among nine. (In a
# course, ask whether they count towards your grade.)
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("ais")`, with the exercise's name, in a new cell. An answer may
# call `sigmoid` and your earlier answers, and must leave its arguments as they were.

# %%
from itertools import product

import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.data import digits, shipped
from partition_lab.demos import example
from partition_lab.plots import figure, tiles
from partition_lab.scoring import couple, exact_log_likelihood


def sigmoid(x):
    """1 / (1 + exp(-x)), accurate and silent for any x."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(np.negative(x)))


def all_states(n):
    """Every state of n units that are 0 or 1, one to a row: (2**n, n)."""
    return np.array(list(product([0.0, 1.0], repeat=n)))


# %% [markdown]
# ## Why we need the number
# <!-- builds on: nothing -->
#
# A model gives each state a score $\tilde p(x)$, and $p(x) = \tilde p(x) / Z$, where $Z$ is the sum
# of all the scores. (This is not the slope that score matching calls a score.) The model's mean
# log-likelihood on *held-out* data, which it was not trained on, is
#
# $$\text{mean of } \log \tilde p(x) \; - \; \log Z.$$
#
# Logs are natural logs here, and their unit is the *nat*. The first term, the mean *log-score*, is
# easy. It is also meaningless alone, since a model can double all its scores and stay the same
# model. To compare two models we need at least the *ratio* of their $Z$s, and every method below
# estimates such a ratio.

# %% question="q_which_model_wins"

# %% [markdown]
# ## Importance sampling
# <!-- builds on: Why we need the number -->
#
# Call the model the **target**, $p_1 = \tilde p_1 / Z_1$. Choose a simple **base**,
# $p_0 = \tilde p_0 / Z_0$, that we can sample from, whose $Z_0$ we know, and that can produce every
# state that the target can. Multiply and divide by it:
#
# $$Z_1 = \sum_x \tilde p_1(x) = Z_0 \sum_x p_0(x)\, \frac{\tilde p_1(x)}{\tilde p_0(x)}
# = Z_0\; \mathbb E_{x \sim p_0}[w(x)], \qquad w(x) = \frac{\tilde p_1(x)}{\tilde p_0(x)}.$$
#
# The sum has become an expectation. So draw $n$ samples from the base and average their
# **weights**:
#
# $$\hat Z_1 = Z_0 \cdot \frac{1}{n} \sum_{i=1}^n w(x_i).$$
#
# Here is a case with two states, which we will use throughout.
#
# | | A | B | total |
# | --- | --- | --- | --- |
# | base score $\tilde p_0$ | 3 | 1 | $Z_0 = 4$ |
# | target score $\tilde p_1$ | 3 | 9 | $Z_1 = 12$ |
# | weight $w$ | 1 | 9 | |
#
# From one sample, $\hat Z_1$ is 4 if we draw A, which has the chance $\frac34$, and 36 if we draw
# B. Its mean is $\frac34 \cdot 4 + \frac14 \cdot 36 = 12$: the estimate is **unbiased**. But we
# report logs, and $\frac34 \log 4 + \frac14 \log 36 = 1.94$, while $\log 12 = 2.48$.
#
# That is no accident. The log is concave, so it takes more from a low estimate than it gives to a
# high one. This is Jensen's inequality:
#
# $$\mathbb E[\log \hat Z] \le \log \mathbb E[\hat Z] = \log Z.$$
#
# **Unbiased for $Z$ is biased for $\log Z$.** The gap closes only as the estimate stops varying.

# %% question="q_unbiased_for_z"

# %% [markdown]
# ### Exercise: `estimate_log_z`
#
# Return $\log \hat Z_1$, given the logs of the weights and of $Z_0$. They are finite, but may be as
# large as $\pm 5{,}000$, which `np.exp` cannot take. Two tools help, here and below:
# `np.logaddexp(a, b)` is $\log(e^a + e^b)$, and `np.logaddexp.reduce(a)` is $\log \sum_i e^{a_i}$.
# Neither overflows.


# %% exercise="estimate_log_z"
def estimate_log_z(log_w, log_z0):
    """The log of the importance-sampling estimate of the target's Z.

    log_w: (n,), the log-weights. log_z0: a number, the base's log Z.
    Returns log_z: a number. For example, the logs of [1, 9] and of 4 give log(20).
    """
    ### BEGIN SOLUTION
    return log_z0 + np.logaddexp.reduce(log_w) - np.log(len(log_w))
    ### END SOLUTION


# %% [markdown]
# ## How many samples really count?
# <!-- builds on: Importance sampling -->
#
# If one weight dwarfs the rest, the estimate rests on one sample, however many were drawn. To put a
# number on that, imagine using the weights for a weighted average, $\sum_i w_i y_i / \sum_i w_i$,
# of independent measurements $y_i$ that all have the same variance. Hold the weights fixed. The
# **effective sample size** (ESS) is the number of measurements whose *plain* average would have the
# same variance as that weighted one. It need not be a whole number.
#
# **Derive a formula for it.** It should give $n$ for $n$ equal weights, fall to 1 as one weight
# takes over, and give 1.22 for the weights 1 and 9.
#
# The ESS also gives an error bar: the relative standard error of $\hat Z$ is about
# $\sqrt{1 / \text{ESS} - 1 / n}$. When that is small, it is the standard error of $\log \hat Z$
# too.

# %% question="q_ess_by_hand"

# %% [markdown]
# ### Exercise: `effective_sample_size`
#
# You are given the logs of the weights, as large as $\pm 5{,}000$. Return the ESS itself, not its
# log, and not its share of $n$.


# %% exercise="effective_sample_size"
def effective_sample_size(log_w):
    """How many equally weighted samples these are worth.

    log_w: (n,), the log-weights.
    Returns ess: a number from 1 to n. For example, the logs of [1, 9] give 1.22.
    """
    ### BEGIN SOLUTION
    w = np.exp(log_w - np.max(log_w))
    return np.sum(w) ** 2 / np.sum(w**2)
    ### END SOLUTION


# %% [markdown]
# Now take $d$ independent copies of our two-state case, so that a state is a string of $d$ letters.
# One with $j$ Bs has the weight $9^j$, and we know the truth, $Z_1 = 12^d$. Your functions estimate
# it 200 times for each $d$, from 1,000 samples each time.

# %% demo="estimate_log_z effective_sample_size"
rng, sizes = np.random.default_rng(0), [1, 2, 5, 10, 15, 20, 30, 40]
errors, ess = [], []
for d in sizes:
    tries = np.log(9) * rng.binomial(d, 1 / 4, (200, 1000))
    errors.append([estimate_log_z(log_w, d * np.log(4)) - d * np.log(12) for log_w in tries])
    ess.append(np.median([effective_sample_size(log_w) for log_w in tries]))

### PICTURE
fig, (left, right) = figure(1, 2)
left.plot(sizes, np.mean(errors, axis=1), "o-", label="mean")
left.fill_between(sizes, *np.percentile(errors, [5, 95], axis=1), alpha=0.25, label="9 tries in 10")
left.axhline(0, color="black", linestyle=":", label="exact")
left.set(xlabel="copies d", ylabel="error in log Z (nats)", title="The log is usually too low")
left.legend()
right.plot(sizes, ess, "o-")
right.set(
    yscale="log", xlabel="copies d", ylabel="median ESS", title="What 1,000 samples are worth"
)

# %% [markdown]
# With 40 copies the estimate of $Z$ is still unbiased, yet typically too low by a factor of a
# thousand or more. The target's usual states have about 30 Bs, and the base's about 10. What keeps
# the mean right is a few enormous weights, which almost never turn up. A small mismatch in each
# dimension multiplies into a hopeless one.

# %% [markdown]
# ## A path of many short steps
# <!-- builds on: Importance sampling -->
#
# If the base is too far from the target, lay a whole path of distributions $p_\beta$, from the base
# at $\beta = 0$ to the target at $\beta = 1$. For a **schedule**
# $0 = \beta_0 < \beta_1 < \dots < \beta_K = 1$,
#
# $$\frac{Z_1}{Z_0} = \frac{Z_{\beta_1}}{Z_{\beta_0}} \cdot \frac{Z_{\beta_2}}{Z_{\beta_1}} \cdots
# \frac{Z_{\beta_K}}{Z_{\beta_{K-1}}}.$$
#
# Each of the $K$ **links** joins near neighbours, and there importance sampling works well.
#
# Our target will be a **restricted Boltzmann machine** (RBM). It has visible units $v$ and hidden
# units $h$, each 0 or 1, and gives a state the log-score $v \cdot b + h \cdot c + v W h$. The
# vectors $b$ and $c$ are the units' *biases*, and the matrix $W$ couples the two layers. Our base
# has the same units, but only visible biases $b_0$, and the log-score $v \cdot b_0$. So its visible
# units are independent, each on with probability $\operatorname{sigmoid}(b_{0,i})$, and its hidden
# units are fair coins. The path blends the two log-scores:
#
# $$\log \tilde p_\beta(v, h) = (1 - \beta)\, v \cdot b_0 +
# \beta\, (v \cdot b + h \cdot c + v W h).$$
#
# In physics $\beta$ is one over the temperature. Hence the names: $p_\beta$ is *tempered*, and to
# raise $\beta$ slowly is to *anneal*.
#
# We shall work with $v$ alone. Its score is the total over all hidden states,
# $\tilde p_\beta(v) = \sum_h \tilde p_\beta(v, h)$, which has the same $Z_\beta$. That sum looks
# exponential, but once $v$ is fixed no hidden unit meets any other. **Derive a formula for
# $\log \tilde p_\beta(v)$** with one term for each hidden unit. The same thought gives $Z_0$, since
# in the base no unit at all meets any other.
#
# To test your formula, take one unit a layer, with $W = \log 9$ and no biases. At $\beta = 1/2$,
# the scores of $v = 0$ and $v = 1$ should be 2 and 4.

# %% question="q_base_log_z"

# %% [markdown]
# ### Exercise: `tempered_log_score`
#
# Return $\log \tilde p_\beta(v)$ for each row of `v`. From here on no parameter is beyond about
# $\pm 40$. Loops pass the checks, but the experiments have up to 128 hidden units, and want
# whole-array operations.


# %% exercise="tempered_log_score"
def tempered_log_score(v, W, b, c, b0, beta):
    """The log-score of each row at beta, with the hidden units summed out.

    v: (rows, visible). W: (visible, hidden). b, b0: (visible,). c: (hidden,). beta: from 0 to 1.
    Returns log_score: (rows,). With all parameters zero, each entry is hidden * log(2).
    """
    ### BEGIN SOLUTION
    bias = (1 - beta) * b0 + beta * b
    return v @ bias + np.sum(np.logaddexp(0, beta * (v @ W + c)), axis=1)
    ### END SOLUTION


# %% [markdown]
# ### Moving a sample
#
# We also need a way to move a sample that **preserves** $p_\beta$: if $v$ follows $p_\beta$ before
# the move, it does so afterwards. A **Gibbs step** does that. It draws all of $h$ given $v$, and
# then a new $v$ given that $h$.

# %% [markdown]
# ### Exercise: `tempered_step`
#
# **Derive** the chance that a unit is on, given the other layer, from $\log \tilde p_\beta(v, h)$.
# The two layers' formulas are not mirror images. Then make one Gibbs step for every row. Both
# layers are drawn as 0s and 1s, each unit of each row with its own random number from `rng`. The
# check looks at the distribution of your results, so the order of your draws does not matter.


# %% exercise="tempered_step"
def tempered_step(v, W, b, c, b0, beta, rng):
    """One Gibbs step at beta: h given v, then v given h.

    The shapes are as for tempered_log_score. rng: a NumPy Generator.
    Returns v_new: (rows, visible), of 0s and 1s. At beta = 0 it is a fresh sample of the base.
    """
    ### BEGIN SOLUTION
    p_h = sigmoid(beta * (v @ W + c))
    h = rng.random(p_h.shape) < p_h
    p_v = sigmoid((1 - beta) * b0 + beta * (h @ W.T + b))
    return (rng.random(p_v.shape) < p_v).astype(float)
    ### END SOLUTION


# %% [markdown]
# Here is a path to look at. The target is an RBM with 16 hidden units, trained on 8 × 8 handwritten
# digits (by E. Alpaydin and C. Kaynak; UCI Machine Learning Repository, CC BY 4.0). The base knows
# only how often each pixel is on. Your steps carry 100 samples along the path, and each row of
# pictures follows one of them.

# %% demo="tempered_log_score tempered_step"


models, rng = shipped("three_trainers"), np.random.default_rng(0)
W, b, c = (models[name][1, 0] for name in "Wbc")
v, frames, b0 = np.zeros((100, 64)), [], models["b0"]
for k in range(501):
    v = np.asarray(tempered_step(v, W, b, c, b0, k / 500, rng), float)
    if k % 100 == 0:
        frames.append(v.copy())
real, *scores = (np.mean(tempered_log_score(x, W, b, c, b0, 1.0)) for x in [digits(), *frames])

### PICTURE
fig, (left, right) = figure(1, 2)
title = r"$\beta$ = 0, 0.2, ..., 1, from left to right"
tiles(left, np.stack(frames, axis=1)[:4].reshape(-1, 64), (8, 8), columns=6, title=title)
right.plot(np.linspace(0, 1, 6), scores, "o-", label="your samples")
right.axhline(real, color="black", linestyle=":", label="real digits")
right.set(xlabel=r"$\beta$", ylabel="mean log-score under the target", title="Nearing the target")
right.legend(loc="lower right")

# %% [markdown]
# The pictures change only gradually, but by the target's own score the samples climb all the way
# from scattered pixels to about the level of real digits.

# %% [markdown]
# ## Annealed importance sampling
# <!-- builds on: How many samples really count?; A path of many short steps -->
#
# AIS carries samples along the path from the base to the target, and keeps account on the way. One
# **run** goes like this:
#
# 1. Draw $v$ from the base, and set $\log w = 0$.
# 2. For $k = 1, \dots, K$:
#    - **weigh**: add $\log \tilde p_{\beta_k}(v) - \log \tilde p_{\beta_{k-1}}(v)$ to $\log w$;
#    - **then move**: replace $v$ by one Gibbs step from it, at $\beta_k$.
#
# The last move changes no weight, so you may leave it out. The weights of many independent runs go
# into $\hat Z_1$ and the ESS just as before. With $K = 1$, this is plain importance sampling.
#
# By hand, put the scores (3, 3) halfway between our (3, 1) and (3, 9). Each link then has the ratio
# 1 at A and 3 at B. Let the move be a fresh draw from the halfway distribution, a fair coin.
#
# | start, then after the move | A, A | A, B | B, A | B, B |
# | --- | --- | --- | --- | --- |
# | chance | 3/8 | 3/8 | 1/8 | 1/8 |
# | weight | 1 | 3 | 3 | 9 |
#
# The mean weight is $24 / 8 = 3 = Z_1 / Z_0$, as before, and the variance has fallen from 12 to 6.
#
# **Why it works.** One Gibbs step does not bring a run to equilibrium, and it does not have to.
# Let $m(v)$ be the chance that a run is at $v$, times the mean weight of the runs that are there.
#
# - At the start every weight is 1, so $m = \tilde p_{\beta_0} / Z_0$.
# - Weighing multiplies $m$ by $\tilde p_{\beta_k} / \tilde p_{\beta_{k-1}}$. That turns
#   $\tilde p_{\beta_{k-1}} / Z_0$ into $\tilde p_{\beta_k} / Z_0$.
# - Moving carries the weights from state to state. But $m$ is now a multiple of $p_{\beta_k}$,
#   which is just what the move preserves, so $m$ stays as it is.
#
# At the end $m = \tilde p_1 / Z_0$, and its sum over $v$, the mean weight, is $Z_1 / Z_0$. So AIS
# is unbiased for $Z_1$ with any schedule, and more links serve to cut the variance. Notice how the
# argument depends on the order: move at $\beta_k$ before you weigh, and the move no longer
# preserves $m$.

# %% question="q_one_ais_run"

# %% question="q_ais_stays_unbiased"

# %% [markdown]
# ### Exercise: `ais`
#
# Make `n_runs` independent runs, exactly as listed above, with one Gibbs step a link. `betas` is
# the whole schedule, from its 0 to its 1, and need not be evenly spaced.
#
# Return the estimate of the **target's** $\log Z$, and then the runs' log-weights. The estimate
# needs $\log Z_0$, which you must work out, over both layers. The log-weights do not include it.
# Keep it in logs throughout, since your function will later meet 128 units a layer.


# %% exercise="ais"
def ais(W, b, c, b0, betas, n_runs, rng):
    """Annealed importance sampling, from the base b0 to the RBM (W, b, c).

    W: (visible, hidden). b, b0: (visible,). c: (hidden,). betas: (K + 1,), rising from 0 to 1.
    Returns (log_z, log_w): a number and (n_runs,). With all parameters zero, every log-weight is 0
    and log_z is (visible + hidden) * log(2).
    """
    ### BEGIN SOLUTION
    v = (rng.random((n_runs, len(b0))) < sigmoid(b0)).astype(float)
    log_w = np.zeros(n_runs)
    for old, new in zip(betas[:-1], betas[1:], strict=True):
        log_w += tempered_log_score(v, W, b, c, b0, new) - tempered_log_score(v, W, b, c, b0, old)
        v = tempered_step(v, W, b, c, b0, new, rng)
    log_z0 = np.sum(np.logaddexp(0, b0)) + len(c) * np.log(2)
    return estimate_log_z(log_w, log_z0), log_w
    ### END SOLUTION


# %% [markdown]
# ## Is it right? Three exact answers
# <!-- builds on: Annealed importance sampling -->
#
# An estimator earns trust where the truth is known.
#
# - **The digits RBM** has only 16 hidden units. Its visible units can be summed out in closed form,
#   which leaves $2^{16}$ terms: few enough to add up. (`exact_log_likelihood` sums over the states
#   of any small machine, and `couple` rewrites an RBM's `W`, `b` and `c` as the one matrix and one
#   vector of biases that it takes.)
# - **The Ising model** has spins $s_i = \pm 1$ on a grid whose edges wrap round, and a log-score
#   that is a *coupling* times the sum of $s_i s_j$ over pairs of neighbours. We take grids of 8 × 8
#   and 16 × 16, at the critical coupling, 0.4407, where patches of every size form and Gibbs steps
#   are slow to change them. The larger has $2^{256}$ states, yet Kaufman found a closed form for
#   $Z$ in 1949.
#
# Your `ais` serves for both. Colour the grid like a chessboard, and every pair of neighbours has a
# black square and a white one. So it is an RBM, with black visible and white hidden. Writing
# $s = 2v - 1$ only changes the parameters and adds a known offset to $\log Z$.

# %% demo="effective_sample_size tempered_log_score ais"
models, tori, rng = shipped("three_trainers"), shipped("ising_tori"), np.random.default_rng(0)
W, b, c = (models[name][1, 0] for name in "Wbc")
blank = np.zeros((1, 64))  # any image will do: log Z is its log-score minus its log-probability
exact = tempered_log_score(blank, W, b, c, models["b0"], 1.0)[0]
exact -= exact_log_likelihood(blank, *couple(W, b, c))
targets = {"Digits RBM": (W, b, c, models["b0"], 0, exact)}
for n in (8, 16):
    W, b, c, offset, exact = (tori[f"{name}_{n}"] for name in ("W", "b", "c", "offset", "log_z"))
    targets[f"Ising {n} × {n}"] = W, b, c, np.zeros(len(b)), offset, exact

links, errors, ess = [1, 3, 10, 30, 100, 300, 1000], {}, {}
for name, (*path, offset, exact) in targets.items():
    results = [ais(*path, np.linspace(0, 1, K + 1), 100, rng) for K in links]
    errors[name] = [log_z + offset - exact for log_z, _ in results]
    ess[name] = [effective_sample_size(np.asarray(log_w)) for _, log_w in results]

### PICTURE
fig, (left, right) = figure(1, 2)
print("100 runs, 1,000 links    exact   your AIS")
for (name, (*_, exact)), style in zip(targets.items(), ["o-", "s--", "^:"], strict=False):
    left.plot(links, errors[name], style, label=name)
    right.plot(links, ess[name], style, label=name)
    spread = np.sqrt(1 / ess[name][-1] - 1 / 100)
    print(f"{name:21} {exact:8.2f} {exact + errors[name][-1]:10.2f} ± {spread:.2f}")
left.axhline(0, color="black", linewidth=0.8)
left.set_yscale("symlog", linthresh=1)
left.set_yticks([-100, -10, -1, 0, 1], ["-100", "-10", "-1", "0", "1"])
left.set(xscale="log", xlabel="links K", ylabel="error in log Z (nats)", title="AIS against exact")
right.set(xscale="log", xlabel="links K", ylabel="ESS", title="What 100 runs are worth")
right.legend()

# %% [markdown]
# Mind the left-hand scale, which is logarithmic beyond 1. With one link, the estimate for the large
# grid is some 10 nats too low. With 1,000 links all three are typically within a few tenths of a
# nat, or better, and you have measured a sum of $2^{256}$ terms by looking at 100,000 states. The
# printed ± is the standard error that the ESS implies. Here, the larger the grid, the more links it
# takes before the ESS climbs.
#
# The large errors are nearly all on the low side, and that is a rule. Since $\hat Z$ is positive
# and unbiased, it can be $e^t$ times too high with a chance of at most $e^{-t}$ (Markov's
# inequality).

# %% question="q_high_ess"

# %% question="q_trusting_a_likelihood"

# %% [markdown]
# ## Optional: which way of training is best?
# <!-- builds on: Annealed importance sampling -->
#
# One architecture, an RBM with 64 visible and 16 hidden units, has been trained on the digits in
# three ways, none of which computes $Z$:
#
# - **CD** (contrastive divergence) raises the scores of the data, and lowers those of states one
#   Gibbs step away from them;
# - **SML** (stochastic maximum likelihood) does the same, but takes the states to lower from chains
#   that carry on from update to update, one Gibbs step each time;
# - **pseudolikelihood** raises the probability of each pixel given all the others. That is
#   $\tilde p(v)$ over the sum of $\tilde p(v)$ and the score of $v$ with the pixel flipped. $Z$
#   cancels, and an RBM gives both scores exactly, with its hidden units summed out, so the gradient
#   is exact and needs no sampling.
#
# A comparison is only as good as its protocol, so here is ours. The digits were split at random
# into 1,197 for training, 300 for validation and 300 for the test. Every method had the same three
# random starts and, from each, the same 6,000 batches of 32, with a learning rate that fell in a
# straight line to zero. The exact log-likelihood of the validation digits chose each method's
# initial rate (from 0.03, 0.1, 0.3, 1 and 3, on the first start) and the best of each run's ten
# checkpoints. The test digits played no part. Updates were equal in number, not in cost: those of
# pseudolikelihood take the longest.
#
# Your code now scores all nine models on the test digits. We kept them small so that the exact
# figures can stand beside yours. With 500 hidden units there would be none. The same code would
# run, but it would usually need many more links, and you would have only indirect signs of whether
# they were enough.

# %% demo="tempered_log_score ais"
models, rng = shipped("three_trainers"), np.random.default_rng(0)
test, b0, methods = digits()[models["test_rows"]], models["b0"], models["methods"]
log_p = np.zeros((3, 3, len(test)))  # method, start, digit
exact, hasty = np.zeros((2, 3, 3))
for at in np.ndindex(3, 3):
    W, b, c = (models[name][at] for name in "Wbc")
    scores = np.asarray(tempered_log_score(test, W, b, c, b0, 1.0))
    log_p[at] = scores - ais(W, b, c, b0, np.linspace(0, 1, 1001), 100, rng)[0]
    hasty[at] = np.mean(scores) - ais(W, b, c, b0, np.array([0.0, 1.0]), 100, rng)[0]
    exact[at] = exact_log_likelihood(test, *couple(W, b, c))

### PICTURE
by_digit = log_p.mean(axis=1)
ranking = np.argsort(-by_digit.mean(axis=1))
print("nats a digit          your AIS    exact   behind the best (± 1 standard error over digits)")
for place, i in enumerate(ranking, 1):
    gap = by_digit[ranking[0]] - by_digit[i]
    behind = f"{gap.mean():.2f} ± {gap.std() / np.sqrt(len(gap)):.2f}" if place > 1 else ""
    print(f"{place}. {methods[i]:18} {by_digit[i].mean():8.2f} {exact[i].mean():8.2f}   {behind}")

fig, axes = figure(1, 2)
x = (np.arange(3)[:, None] + [-0.2, 0, 0.2]).ravel()
panels = {"AIS with 1,000 links": log_p.mean(axis=2), "With one link": hasty}
for ax, (title, yours) in zip(axes, panels.items(), strict=True):
    ax.plot(x, exact.ravel(), "_", markersize=14, markeredgewidth=2, color="black", label="exact")
    ax.plot(x, yours.ravel(), "o", label="your AIS")
    ax.set_xticks(range(3), methods)
    ax.set(xlabel="method (three starts each)", ylabel="test log-likelihood (nats)", title=title)
axes[0].legend()

# %% [markdown]
# By the exact figures SML comes first, CD second and pseudolikelihood third, from all three starts,
# and your AIS with 1,000 links should find the same order of methods. That fits what each one aims
# at: of the three, SML's update is the nearest to the gradient of the likelihood itself.
#
# But keep the result in proportion. The base's independent pixels score -25.4, so all three gain
# over 6 nats, and they differ by less than half of one. SML's exact lead over CD is 0.17, and on
# the validation digits it was only 0.05. This is one small model on one data set, judged by
# likelihood; it does not settle which method is best elsewhere.
#
# On the right is plain importance sampling; note the wider scale. Its errors are larger than the
# differences that we set out to measure, and most of them flatter the model. A ranking from those
# figures would be a ranking of errors.

# %% [markdown]
# ## Optional: bridge sampling
# <!-- builds on: Importance sampling -->
#
# Suppose that we can sample from the target too, say by running a Markov chain for long enough.
# Then the two sides can meet in the middle. Take any **bridge** $\tilde p_*$ that lives where both
# have mass, and estimate its $Z_*$ from each side by importance sampling:
#
# $$\mathbb E_{p_0}\!\left[\frac{\tilde p_*}{\tilde p_0}\right] = \frac{Z_*}{Z_0}, \qquad
# \mathbb E_{p_1}\!\left[\frac{\tilde p_*}{\tilde p_1}\right] = \frac{Z_*}{Z_1}.$$
#
# Divide the first by the second. $Z_*$ cancels, and $r = Z_1 / Z_0$ is left. With equally many
# independent samples from each side, the bridge with the least error in large samples is
#
# $$\tilde p_* = \frac{\tilde p_0\, \tilde p_1}{r\, \tilde p_0 + \tilde p_1}.$$
#
# It contains the very $r$ that we want. So start from a guess, and improve it by repeating one
# update. In terms of the same weight $w = \tilde p_1 / \tilde p_0$ on both sides, that is
#
# $$r \;\leftarrow\; \frac{\text{mean of } w / (r + w) \text{ over the base's samples}}
# {\text{mean of } 1 / (r + w) \text{ over the target's samples}}.$$
#
# No term on top can exceed 1, and none below can exceed $1 / r$. The enormous weights are gone.
#
# By hand, say that the base gave A and B, the target gave B, and we guess $r = 1$. The top is the
# mean of $1/2$ and $9/10$, and the bottom is $1/10$, so $r$ becomes 7. A second update gives 5.5.
# (The truth is 3, but we have only three samples.)

# %% [markdown]
# ### Exercise: `bridge_log_ratio`
#
# Make exactly `n_updates` updates (at least one), and return the log of the last $r$. The two sets
# of samples may differ in size. Use the same update even then: some texts weigh each side by its
# size, and we do not. For full marks, cope with logs as large as $\pm 5{,}000$, even when the guess
# is far off.


# %% exercise="bridge_log_ratio"
def bridge_log_ratio(log_w0, log_w1, log_r, n_updates):
    """An estimate of log(Z1 / Z0), by bridge sampling.

    log_w0: (n0,), log w at samples from the base. log_w1: (n1,), log w at samples from the target.
    log_r: a number, the log of the first guess.
    Returns log_r: a number. For example, the logs of [1, 9], [9] and 1 give log(7) after one
    update, and log(5.5) after two.
    """
    ### BEGIN SOLUTION
    for _ in range(n_updates):
        top = log_w0 - np.logaddexp(log_r, log_w0)
        bottom = -np.logaddexp(log_r, log_w1)
        # With a log Z0 of zero, estimate_log_z is just the log of a mean.
        log_r = estimate_log_z(top, 0) - estimate_log_z(bottom, 0)
    return log_r
    ### END SOLUTION


# %% [markdown]
# Try it on $d$ independent copies of the two-state case. When the two sides barely overlap, a whole
# update overshoots, and $r$ swings for ever between too low and too high. So each of our 20 updates
# goes only halfway, on the log scale. That settles at the value which a whole update would leave as
# it is.

# %% demo="estimate_log_z bridge_log_ratio"
rng, sizes = np.random.default_rng(0), [5, 10, 20, 30, 40, 60]
errors = np.zeros((len(sizes), 40, 21))  # size, try, updates so far
for i, d in enumerate(sizes):
    for j in range(40):
        log_w0 = np.log(9) * rng.binomial(d, 1 / 4, 1000)
        log_w1 = np.log(9) * rng.binomial(d, 3 / 4, 500)
        log_r = [estimate_log_z(log_w0, 0.0)]  # importance sampling gives the first guess
        for _ in range(20):
            updated = bridge_log_ratio(log_w0[:500], log_w1, log_r[-1], 1)
            log_r.append((log_r[-1] + updated) / 2)
        errors[i, j] = np.array(log_r) - d * np.log(3)

### PICTURE
sizes_of_errors = np.median(np.abs(errors), axis=1)
fig, ax = figure()
ax.plot(sizes, sizes_of_errors[:, 0], "o-", label="importance sampling")
ax.plot(sizes, sizes_of_errors[:, -1], "s--", label="bridge sampling")
ax.set(yscale="log", xlabel="copies d", ylabel="median size of error (nats)")
ax.set_title("1,000 samples for each method")
ax.legend()
for d, (plain, *_, bridged) in zip(sizes, sizes_of_errors, strict=True):
    print(f"d = {d:2}: off by {plain:5.2f} nats, and with the bridge by {bridged:.2f}")

# %% [markdown]
# From $d = 20$ on, the bridge is about ten times as accurate, for the same number of samples. By
# $d = 60$ hardly any samples from either side reach the middle, and the bridge too is off by about
# a nat. And we had exact samples of the target here, which a real model does not hand out.

# %% question="q_bridge_needs"

# %% [markdown]
# ## Optional: which AIS is sound?
# <!-- builds on: Annealed importance sampling -->
#
# Nine people have each written `ais`, and tried it on an RBM of a few units. One is right. The
# others have bugs, some of them the same bug. You cannot read their code, but you have the
# log-weights of 500 runs of each, with three links a run.

# %% [markdown]
# ### Exercise: `diagnose_ais`
#
# Write the experiment that finds the sound one. What does AIS promise of its weights, however few
# the links, and what does it not?
#
# Exactly one suspect is sound, and the margin is wide: it keeps its promise to within 0.05 nats,
# and each of the others breaks it by more than 0.2. The check tries 12 line-ups, with new models
# and in new orders, and you must be right on all of them. `all_states` lists the states of a layer,
# and `example("diagnose_ais")` gives you the arguments of one line-up, to try ideas on.


# %% exercise="diagnose_ais"
def diagnose_ais(log_w, W, b, c, b0):
    """Which suspect's log-weights come from a sound AIS, from the base b0 to the RBM (W, b, c)?

    log_w: (suspects, runs), which do not include log Z0.
    W: (visible, hidden). b, b0: (visible,). c: (hidden,). No layer has over 3 units.
    Returns sound: an integer, the sound suspect's index, counted from 0.
    """
    ### BEGIN SOLUTION
    v = all_states(len(b))
    log_z0, log_z1 = (np.logaddexp.reduce(tempered_log_score(v, W, b, c, b0, t)) for t in (0, 1))
    estimates = np.array([estimate_log_z(runs, log_z0) for runs in log_w])
    return np.argmin(np.abs(estimates - log_z1))
    ### END SOLUTION


# %% demo="effective_sample_size diagnose_ais"
log_w, W, b, c, b0 = example("diagnose_ais")
sound = diagnose_ais(log_w, W, b, c, b0)
ess = [effective_sample_size(runs) for runs in log_w]

### PICTURE
fig, axes = figure(3, 3, sharex=True, figsize=(10, 6))
for i, ax in enumerate(axes.flat):
    ax.hist(log_w[i], np.linspace(log_w.min(), log_w.max(), 30))
    ax.set_title(f"{'your choice' if i == sound else f'suspect {i}'}: ESS {ess[i]:.0f}")
fig.supxlabel("log-weight")
fig.supylabel("runs")

# %% [markdown]
# Could you have picked the sound one from these pictures, or by its ESS? A broken AIS can look
# steadier than a sound one, which is why new code is first tried on a model whose $Z$ is known.

# %% [markdown]
# ## What to take away
#
# - You can train without $Z$. To report a likelihood you need it, and to compare two you need a
#   ratio.
# - A mean of importance weights is unbiased for $Z_1 / Z_0$. Its log is too low on average, so a
#   poor estimate tends to make a model look good.
# - The effective sample size says how evenly the weights that you saw are spread. A low one is a
#   warning.
# - Bridge sampling meets the target halfway, if you can sample from both ends.
# - AIS needs samples of the base alone: weigh, then move, along a path of short links. Add links
#   until the estimate stops rising and the ESS is high, and test your code where the answer is
#   known.
#
# That completes the chapter. Lessons 11 and 12 carry its ideas on to neural networks and diffusion.

# %% [markdown]
# ## What to read next
#
# - Neal, "Annealed Importance Sampling", *Statistics and Computing*, 2001: the method.
# - Salakhutdinov and Murray, "On the Quantitative Analysis of Deep Belief Networks", ICML 2008: AIS
#   for RBMs of real size.
# - Meng and Wong, "Simulating Ratios of Normalizing Constants via a Simple Identity: A Theoretical
#   Exploration", *Statistica Sinica*, 1996: bridge sampling.
# - Burda, Grosse and Salakhutdinov, "Accurate and Conservative Estimates of MRF Log-likelihood
#   Using Reverse Annealing", AISTATS 2015: an estimate that errs on the other side.

# %% [markdown]
# # 5. Contrastive divergence
#
# To learn, a model with a partition function has to compare the data with its own samples. Drawing
# those samples properly is slow, and it has to be done again after every update. **Contrastive
# divergence** (CD) is a bold short cut: start the sampler at the data, and stop it almost at once.
#
# By the end of this lesson (about 90 minutes) you will be able to:
#
# - say what a Markov chain's stationary distribution is, and why a chain needs burn-in;
# - sample from a restricted Boltzmann machine without ever computing $Z$;
# - train one with CD, and say what the two divergences in its name are;
# - recognise the price of the short cut: bias, spurious modes and a likelihood that turns downhill.
#
# Two *optional* sections, about 30 minutes more, train on real digits and have you find the one
# sound Gibbs step among nine. (In a course, ask whether they count towards your grade.)
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("gibbs_step")`, with the exercise's name, in a new cell. An
# answer may call `sigmoid` and your earlier answers, and must leave its arguments as they were.

# %%
from itertools import product

import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.data import bars_and_stripes, digits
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


def train_with(gradient, data, k, rates, rng, hidden=12, batch=None):
    """Climb `gradient`, one update for each learning rate, on all the data or on random batches.

    Returns the model (W, b, c), 21 evenly spaced update numbers, and the log-likelihood at each.
    """
    on = (data.sum(axis=0) + 1) / (len(data) + 2)  # start each pixel at its smoothed base rate
    model = [rng.normal(0, 0.2, (len(on), hidden)), np.log(on / (1 - on)), np.zeros(hidden)]
    curve = {0: exact_log_likelihood(data, *couple(*model))}
    for update, rate in enumerate(rates, 1):
        v = data[rng.integers(len(data), size=batch)] if batch else data
        parts = zip(model, gradient(v, *model, k, rng), strict=True)
        model = [x + rate * np.asarray(dx) for x, dx in parts]
        if update % max(len(rates) // 20, 1) == 0:
            curve[update] = exact_log_likelihood(data, *couple(*model))
    return model, list(curve), list(curve.values())


# %% [markdown]
# ## The average that we cannot take
# <!-- builds on: nothing -->
#
# A **restricted Boltzmann machine** (RBM) has a layer of *visible* units $v$, such as the pixels of
# an image, and a layer of *hidden* units $h$, which learn features of it. Every unit is 0 or 1.
# A weight $W_{ij}$ joins visible unit $i$ to hidden unit $j$, and the units have biases $b_i$ and
# $c_j$. "Restricted" means that no weight joins two units of the same layer.
#
# $$E(v, h) = -\sum_i b_i v_i - \sum_j c_j h_j - \sum_{i,j} v_i W_{ij} h_j,
# \qquad p(v, h) = \frac{e^{-E(v, h)}}{Z}.$$
#
# We call $e^{-E}$ the *score* of a state. The **partition function** $Z$ is the sum of all the
# scores.
#
# We want the data to be likely, so we climb $\log p(v) = \log \sum_h e^{-E(v, h)} - \log Z$. Both
# terms are the log of a sum of $e^{-E}$, and the derivative of such a log is the average
# derivative of $-E$, with each state weighted by its share of the sum. Since
# $\partial (-E) / \partial W_{ij} = v_i h_j$, the mean log-likelihood $L$ of the data has
#
# $$\frac{\partial L}{\partial W_{ij}} =
# \underbrace{\langle v_i h_j \rangle_\text{data}}_\text{positive phase} -
# \underbrace{\langle v_i h_j \rangle_\text{model}}_\text{negative phase},$$
#
# and likewise with $v_i$ for $b_i$ and $h_j$ for $c_j$. The brackets are averages. In the first,
# $v$ is a data row and $h$ follows $p(h \mid v)$. In the second, both follow the model. The
# positive phase raises the score of the data, and the negative phase lowers the score of whatever
# the model believes in.
#
# The positive phase will turn out to be easy. The negative phase is a sum over every state, and
# even an 8 × 8 image has $2^{64}$. Samples from the model would do in its place, if we had some.

# %% [markdown]
# ## A Markov chain on two states
# <!-- builds on: nothing -->
#
# A **Markov chain** is a random walk whose next state depends only on the present one. Here is the
# smallest. Every second, a lamp that is off turns on with probability $\alpha = 0.1$, and a lamp
# that is on turns off with probability $\beta = 0.3$. Its *transition matrix* $T$ is
#
# | | to off | to on |
# | --- | --- | --- |
# | **from off** | 0.9 | 0.1 |
# | **from on** | 0.3 | 0.7 |
#
# If the lamp is on with probability $q$ now, then a second later it is on with probability
# $q' = (1 - q)\,\alpha + q\,(1 - \beta)$. Start with it on:
#
# | step | 0 | 1 | 2 | 3 | ... | $\infty$ |
# | --- | --- | --- | --- | --- | --- | --- |
# | $q$ | 1 | 0.7 | 0.52 | 0.412 | ... | 0.25 |
# | gap to 0.25 | 0.75 | 0.45 | 0.27 | 0.162 | ... | 0 |
#
# The lamp never stops flickering, but its *distribution* settles. At $q = 0.25$ the flow one way,
# $0.75 \times 0.1$, equals the flow back, $0.25 \times 0.3$, so a step changes nothing. That is the
# **stationary distribution**. Write $q^*$ for it, and subtract its equation from the one above:
#
# $$q' - q^* = (1 - \alpha - \beta)\,(q - q^*).$$
#
# Each step multiplies the gap by the same factor, here 0.6. The steps that we wait for the gap to
# become negligible are the **burn-in**, and a chain that needs few is said to **mix** quickly.

# %% question="q_stationary_on"

# %% question="q_burn_in_gap"

# %% [markdown]
# ### Exercise: `law_after`
#
# Do the same for any number of states. The distribution of the state is also called its *law*.
# `T[i, j]` is the probability of a move *from* state `i` *to* state `j`, so each row of `T` sums
# to 1. (Some books use columns.) Nothing is drawn at random here.


# %% exercise="law_after"
def law_after(p, T, k):
    """The distribution of a chain's state after k steps.

    p: (n,), the distribution at the start.  T: (n, n).  k: an integer, at least 1.
    Returns p_k: (n,). For example, the lamp above with p = [0, 1] and k = 2 gives [0.48, 0.52].
    """
    ### BEGIN SOLUTION
    for _ in range(k):
        p = p @ T
    return p
    ### END SOLUTION


# %% demo="law_after"
lamps, curves = [(0.1, 0.3), (0.01, 0.03)], {}
for up, down in lamps:
    T = np.array([[1 - up, up], [down, 1 - down]])
    for start in (1.0, 0.3, 0.0):
        p = np.array([1 - start, start])
        curves[up, start] = [start, *(law_after(p, T, k)[1] for k in range(1, 61))]

### PICTURE
fig, axes = figure(1, 2, sharey=True)
for ax, (up, down) in zip(axes, lamps, strict=True):
    starts = [start for rate, start in curves if rate == up]
    for start, style in zip(starts, ["-", "--", "-."], strict=False):
        ax.plot(curves[up, start], style, linewidth=2, label=f"start at {start:g}")
    ax.axhline(up / (up + down), color="black", linestyle=":", label="stationary")
    ax.set(xlabel="step", title=f"α = {up}, β = {down}")
axes[0].set(ylabel="probability of on")
axes[0].legend()

# %% [markdown]
# Both lamps have the same stationary distribution, but the sticky one on the right takes about 12
# times as long to get there. Look at the dashed line too: **a chain that starts close needs little
# burn-in**, even if it mixes slowly. That is the whole idea of CD.

# %% [markdown]
# ## A chain for the RBM
# <!-- builds on: The average that we cannot take; A Markov chain on two states -->
#
# We need a chain whose stationary distribution is the RBM's, and whose steps do not need $Z$. Hold
# $v$ fixed, and collect the terms of the energy by hidden unit:
#
# $$-E(v, h) = b \cdot v + \sum_j h_j z_j, \qquad z_j = c_j + \sum_i v_i W_{ij}.$$
#
# No term holds two hidden units, so given $v$ they are independent. Turning unit $j$ on multiplies
# the score by $e^{z_j}$. Everything else cancels, $Z$ included, and what remains is the **sigmoid**
# of the unit's **input** $z_j$:
#
# $$p(h_j = 1 \mid v) = \frac{e^{z_j}}{1 + e^{z_j}} = \operatorname{sigmoid}(z_j).$$
#
# **Derive $p(v_i = 1 \mid h)$** for yourself, from the energy.
#
# By hand, take two visible units and one hidden, with the weights 2 and $-1$, $b = (0, 1)$ and
# $c = -1$. Given $v = (1, 0)$, the hidden unit has the input $-1 + 2 = 1$ and is on with
# probability $\operatorname{sigmoid}(1) = 0.731$. Given $h = 1$, your formula should turn the
# visible units on with the probabilities 0.881 and 0.5. We will call this the *toy RBM*.

# %% question="q_hidden_on"

# %% [markdown]
# ### Exercises: `hidden_probabilities` and `visible_probabilities`
#
# Throughout, each **row** of `v` or `h` is one state, and `W` has the shape `(visible, hidden)`.
# (Some libraries store its transpose.) Return probabilities, not samples.


# %% exercise="hidden_probabilities"
def hidden_probabilities(v, W, c):
    """p(h_j = 1 | v), for every row and every hidden unit.

    v: (rows, visible).  W: (visible, hidden).  c: (hidden,).
    Returns p_h: (rows, hidden). For example, the toy RBM with v = [[1, 0]] gives [[0.731]].
    """
    ### BEGIN SOLUTION
    return sigmoid(v @ W + c)
    ### END SOLUTION


# %% exercise="visible_probabilities"
def visible_probabilities(h, W, b):
    """p(v_i = 1 | h), for every row and every visible unit.

    h: (rows, hidden).  W: (visible, hidden).  b: (visible,).
    Returns p_v: (rows, visible). For example, the toy RBM with h = [[1]] gives [[0.881, 0.5]].
    """
    ### BEGIN SOLUTION
    return sigmoid(h @ W.T + b)
    ### END SOLUTION


# %% [markdown]
# One **Gibbs step** goes up and comes down: draw $h$ from $p(h \mid v)$, then draw a new $v$ from
# $p(v \mid h)$. Suppose that $v$ already follows $p(v)$. Then after the first half the pair follows
# $p(v)\,p(h \mid v) = p(v, h)$, so $h$ follows $p(h)$, and after the second half the new $v$
# follows $p(v)$ again. The model's distribution is stationary. And since any state can follow any
# other, the chain approaches that distribution from every start, just as the lamp did.

# %% [markdown]
# ### Exercise: `gibbs_step`
#
# Each row of `v` is a chain of its own. *Draw* both layers: every unit of every row is a separate
# coin, which comes up 1 with that unit's probability. Take your randomness from `rng`, a NumPy
# `Generator`, and set no seed. For example, `rng.random(shape)` gives uniform numbers from 0 to 1.
#
# The check runs thousands of chains and compares their distribution with the exact one, so you may
# draw the numbers in any way and in any order.


# %% exercise="gibbs_step"
def gibbs_step(v, W, b, c, rng):
    """Sample h given v, then a new v given h.

    v: (rows, visible).  W: (visible, hidden).  b: (visible,).  c: (hidden,).
    Returns v_new: (rows, visible), all 0 or 1. For example, from many rows of [1, 0], the toy
    RBM turns the first unit on in 0.731 * 0.881 + 0.269 * 0.5 = 78% of them.
    """
    ### BEGIN SOLUTION
    p_h = hidden_probabilities(v, W, c)
    h = (rng.random(p_h.shape) < p_h).astype(float)
    p_v = visible_probabilities(h, W, b)
    return (rng.random(p_v.shape) < p_v).astype(float)
    ### END SOLUTION


# %% [markdown]
# Now 2,000 of your chains start at 000, in an RBM that is small enough to list $p(v)$ exactly.
# (`exact_log_likelihood` sums over the states of any small machine, and `couple` rewrites an RBM's
# `W`, `b` and `c` as the one matrix and one vector of biases that it takes.)

# %% demo="gibbs_step"
W, b, c = np.full((3, 1), 4.0), np.full(3, -2.0), np.array([-5.0])
states = all_states(3)
exact = np.exp([exact_log_likelihood(state[None], *couple(W, b, c)) for state in states])

rng, chains = np.random.default_rng(0), [np.zeros((2000, 3))]
for _ in range(50):
    chains.append(np.asarray(gibbs_step(chains[-1], W, b, c, rng), dtype=float))

### PICTURE
names = [f"{i:03b}" for i in range(8)]
fig, axes = figure(1, 3, sharey=True)
for ax, step in zip(axes, [1, 8, 50], strict=True):
    shares = [np.all(chains[step] == state, axis=1).mean() for state in states]
    ax.bar(names, shares, label="your chains")
    ax.plot(names, exact, "D", color="black", label="exact p(v)")
    ax.set(xlabel="v", title=f"after step {step}")
axes[0].set(ylabel="share of chains")
axes[2].legend()

# %% [markdown]
# This model has two **modes**, or peaks of probability, at 000 and 111. To get from one to the
# other a chain has to pass through unlikely states, so it takes dozens of steps to share the chains
# out properly. Larger weights would make the valley deeper and the wait longer.

# %% question="q_gibbs_chain"

# %% [markdown]
# ## From samples to a gradient
# <!-- builds on: A chain for the RBM -->
#
# Both phases are the same three averages, of $v_i h_j$, $v_i$ and $h_j$, taken over different rows.
# The rows hold only $v$. We could draw an $h$ for each, but we know its mean, $p(h_j = 1 \mid v)$,
# and using that gives the same expected value with less noise. So over $N$ rows,
#
# $$\langle v_i h_j \rangle = \frac{1}{N} \sum_{\text{rows } v} v_i \; p(h_j = 1 \mid v).$$
#
# Multiply within each row first, and average afterwards. The point of this statistic is to see
# which units are on *together*. In the toy RBM, the rows $(1, 0)$ and $(0, 1)$ have the hidden
# means 0.731 and 0.119, so $\langle v_1 h \rangle = (1 \times 0.731 + 0 \times 0.119) / 2 = 0.366$.

# %% [markdown]
# ### Exercise: `phase_statistics`
#
# Use the hidden means, and take means over the rows, not sums.


# %% exercise="phase_statistics"
def phase_statistics(v, W, c):
    """The means of v_i h_j, v_i and h_j over the rows, with h at its mean given each row.

    v: (rows, visible).  W: (visible, hidden).  c: (hidden,).
    Returns (mean_vh, mean_v, mean_h): (visible, hidden), (visible,), (hidden,). For example, the
    toy RBM with v = [[1, 0], [0, 1]] gives [[0.366], [0.060]], [0.5, 0.5] and [0.425].
    """
    ### BEGIN SOLUTION
    h = hidden_probabilities(v, W, c)
    return v.T @ h / len(v), v.mean(axis=0), h.mean(axis=0)
    ### END SOLUTION


# %% [markdown]
# Over the data, that is the positive phase, exactly. Over samples from the model, it estimates the
# negative phase. Such samples are called **fantasy particles**: they are what the model dreams up
# when no data hold it in place. Using a chain to get them is *Markov chain Monte Carlo* (MCMC).

# %% [markdown]
# ### Exercise: `naive_mcmc_gradient`
#
# The plain way is to burn in fresh chains for every gradient:
#
# 1. Start one chain for each row of `v`, with every visible unit set to 0 or 1 by a fair coin.
# 2. Take `k` Gibbs steps.
# 3. Return the statistics of the data minus the statistics of the rows that the chains reached.
#
# Our gradients point **uphill** on the **mean** log-likelihood, so they are *added* to the
# parameters. (Code that minimises a loss has the opposite sign.) In each phase the hidden units
# belong to that phase's own rows. You may use their means, as `phase_statistics` does, or draw
# them given those rows.
#
# Here and in the next exercise, a few checks use weights near 100. Every draw is then a foregone
# conclusion, so your arithmetic can be compared exactly. The given `sigmoid` copes with them.


# %% exercise="naive_mcmc_gradient"
def naive_mcmc_gradient(v, W, b, c, k, rng):
    """The gradient, with a negative phase from chains that start uniformly at random.

    v: (rows, visible), the data.  W: (visible, hidden).  b: (visible,).  c: (hidden,).  k >= 1.
    Returns (dW, db, dc), shaped like (W, b, c). For example, with all parameters zero and many
    rows of [1, 0], db is close to [0.5, -0.5].
    """
    ### BEGIN SOLUTION
    chains = (rng.random(v.shape) < 0.5).astype(float)
    for _ in range(k):
        chains = gibbs_step(chains, W, b, c, rng)
    positive, negative = phase_statistics(v, W, c), phase_statistics(chains, W, c)
    return tuple(plus - minus for plus, minus in zip(positive, negative, strict=True))
    ### END SOLUTION


# %% [markdown]
# This estimate is off in two ways. Its *noise* averages out over many chains. Its **bias**, the
# error that is left on average, does not. (The word has nothing to do with the biases $b$ and
# $c$.) A large enough $k$ makes the bias as small as you like, but the whole burn-in is paid for
# again at every update.

# %% question="q_burn_in_cost"

# %% [markdown]
# ## Start at the data
# <!-- builds on: From samples to a gradient -->
#
# A chain that starts close to its stationary distribution needs little burn-in. We are training the
# model to resemble the data, so once it has learned a little, the data are a far better start than
# noise. **CD-$k$** starts one chain at each data row and takes only $k$ steps, often just one.
#
# By hand, in the toy RBM: the data row $(1, 0)$ has the hidden mean 0.731. Say that one step takes
# it to $(1, 1)$, whose hidden mean is $\operatorname{sigmoid}(-1 + 2 - 1) = 0.5$. Then
#
# | | $v_1 h$ | $v_2 h$ | $v_1$ | $v_2$ | $h$ |
# | --- | --- | --- | --- | --- | --- |
# | data | 0.731 | 0 | 1 | 0 | 0.731 |
# | chain | 0.5 | 0.5 | 1 | 1 | 0.5 |
# | gradient | 0.231 | −0.5 | 0 | −1 | 0.231 |
#
# The model turned on a pixel that the data had off, so that pixel's bias and weight go down. Notice
# that the hidden mean was worked out *afresh* for the chain's new row.

# %% question="q_cd_by_hand"

# %% [markdown]
# ### Exercise: `cd_gradient`
#
# Return the data's statistics minus the chains', which points **uphill**. Both are **means** over
# the rows, with the hidden units at their means or drawn, given that phase's own rows. The chains
# themselves always hold samples, in both layers and in the last step too. (Some recipes use visible
# probabilities there. We do not.)


# %% exercise="cd_gradient"
def cd_gradient(v, W, b, c, k, rng):
    """The CD-k gradient: the chains start at the data and take k Gibbs steps.

    v: (rows, visible), the data.  W: (visible, hidden).  b: (visible,).  c: (hidden,).  k >= 1.
    Returns (dW, db, dc), shaped like (W, b, c). For example, the toy RBM with many rows of
    [1, 0] and k = 1 gives a db close to [0.22, -0.56].
    """
    ### BEGIN SOLUTION
    chains = v
    for _ in range(k):
        chains = gibbs_step(chains, W, b, c, rng)
    positive, negative = phase_statistics(v, W, c), phase_statistics(chains, W, c)
    return tuple(plus - minus for plus, minus in zip(positive, negative, strict=True))
    ### END SOLUTION


# %% [markdown]
# How good is the short cut? Take a small RBM with two modes, 000 and 111, and data that it fits
# fairly well: four rows of 111 for each 000. The model is small enough for us to know the true
# gradient, and we use so many rows that little noise is left. What remains is bias.

# %% demo="naive_mcmc_gradient cd_gradient"
W, b, c = np.full((3, 1), 4.0), np.full(3, -2.0), np.array([-5.0])
v, states = np.repeat([[1.0, 1, 1], [0, 0, 0]], [4000, 1000], axis=0), all_states(3)
p = np.exp([exact_log_likelihood(state[None], *couple(W, b, c)) for state in states])
exact = v.mean() - np.mean(p @ states)

rng, ks = np.random.default_rng(0), [1, 2, 4, 8, 16, 32]
naive = [np.mean(naive_mcmc_gradient(v, W, b, c, k, rng)[1]) for k in ks]
cd = [np.mean(cd_gradient(v, W, b, c, k, rng)[1]) for k in ks]

### PICTURE
fig, ax = figure()
ax.plot(ks, naive, "s--", label="naive")
ax.plot(ks, cd, "o-", label="CD")
ax.axhline(exact, color="black", linestyle=":", label="true gradient")
ax.set(xscale="log", xlabel="Gibbs steps k", ylabel="db, mean over units", ylim=(0, 0.27))
ax.set(title="Both are biased until the chains mix")
ax.set_xticks(ks, ks)
ax.minorticks_off()
ax.legend()

# %% [markdown]
# Both estimates approach the truth as $k$ grows, and CD starts nearer. It comes out too small here,
# because chains that are still close to the data cancel too much of the positive phase. If the
# model matched the data exactly, the chains would start in their stationary distribution and the
# bias would vanish. Otherwise CD's expected update is not the gradient of the likelihood.

# %% question="q_cd_bias"

# %% [markdown]
# ## The two divergences in the name
# <!-- builds on: Start at the data -->
#
# The **Kullback-Leibler divergence**
# $\operatorname{KL}(q \,\|\, p) = \sum_v q(v) \log \frac{q(v)}{p(v)}$ is zero if $q = p$, and
# positive otherwise. Write $p_0$ for the data's distribution, $p_k$ for that of CD's chains after
# $k$ steps, and $p$ for the model's. $\operatorname{KL}(p_0 \,\|\, p)$ is a constant minus the mean
# log-likelihood, so maximum likelihood minimises it. Hinton (2002) proposed to minimise the
# *contrast* of two divergences instead:
#
# $$\operatorname{KL}(p_0 \,\|\, p) - \operatorname{KL}(p_k \,\|\, p).$$
#
# A Gibbs step never takes a distribution further from $p$, so this is never negative, and it is
# zero when the steps leave the data's distribution as it was. Each term holds one $\log Z$, and the
# two cancel.
#
# Differentiate it with $p_k$ held fixed, change the sign, and you have the CD update: statistics of
# $p_0$ minus statistics of $p_k$. But $p_k$ is not fixed, since the chains move by the model's own
# weights. CD ignores that part of the derivative, and what is left is in general not the gradient
# of any function at all (Sutskever and Tieleman, 2010).

# %% [markdown]
# ## Training, and the price of the short cut
# <!-- builds on: Start at the data -->
#
# **Bars and stripes** are the 4 × 4 images in which either every row or every column is of one
# colour. There are 30. The blank and the full image are of both kinds, so the data hold them twice,
# in 32 rows. `train_with`, from the first cell, adds your gradient to the parameters again and
# again. With only 12 hidden units it can sum over all their states and report the *exact*
# log-likelihood, which is a luxury: at a realistic size you would be training blind. Fair coins get
# $-16 \log 2 = -11.09$, and a perfect model
# $\frac{28}{32} \log \frac{1}{32} + \frac{4}{32} \log \frac{2}{32} = -3.38$.

# %% demo="gibbs_step naive_mcmc_gradient cd_gradient"
data, rng, rates = bars_and_stripes(), np.random.default_rng(0), np.full(8000, 0.5)
runs = {
    "CD-1": train_with(cd_gradient, data, 1, rates, rng),
    "CD-5": train_with(cd_gradient, data, 5, rates, rng),
    "naive, k = 5": train_with(naive_mcmc_gradient, data, 5, rates[:2000], rng),
}
model, dreams = runs["CD-1"][0], (rng.random(data.shape) < 0.5).astype(float)
for _ in range(1000):
    dreams = np.asarray(gibbs_step(dreams, *model, rng), dtype=float)
reconstructions = gibbs_step(data, *model, rng)

### PICTURE
fig, ax = figure(figsize=(7, 3.6))
for (name, (_, updates, curve)), style in zip(runs.items(), ["-", "--", "-."], strict=False):
    ax.plot(updates, curve, style, linewidth=2, label=name)
ax.axhline(-3.38, color="black", linestyle=":", label="perfect")
ax.set(xlabel="update", ylabel="exact mean log-likelihood", ylim=(-13, -3))
ax.set(title="Bars and stripes")
ax.legend(loc="lower right", ncols=2)

fig, axes = figure(1, 3, figsize=(11, 2.4))
tiles(axes[0], data, (4, 4), title="the data")
tiles(axes[1], reconstructions, (4, 4), title="CD-1: one step from the data")
tiles(axes[2], dreams, (4, 4), title="CD-1: 1,000 steps from noise")

each = [exact_log_likelihood(x[None], *couple(*model)) for x in np.unique(data, axis=0)]
print(f"The CD-1 model gives {1 - np.exp(each).sum():.0%} of its probability to other images.")
print(f"The data images get from {np.exp(min(each)):.1g} to {np.exp(max(each)):.1g} each.")
print("A perfect model would give them 0.03 each, and 0.06 to the blank and the full one.")

# %% [markdown]
# Five steps from noise are enough only while the weights are small. Then the naive run collapses,
# and we stop it. Five steps from the data cost the same and hold up far better, and even one step
# learns quickly.
#
# But follow CD-1 to the right. Its likelihood peaks early and then **falls**, on the very data that
# it is trained on. (Papers say that training *diverges*, which has nothing to do with the
# divergences in the name.) As the weights grow, the chains mix more slowly, until one step hands
# the data back almost unchanged, as in the middle picture. Those *reconstructions* look excellent,
# and tell you next to nothing about $p(v)$. The negative phase can go blind in two ways, and the
# printed lines show how far each has gone in your run:
#
# - Chains seldom go far from the data. If the model has a peak out there, a **spurious mode**,
#   nothing pushes it down. It still counts in $Z$, and so takes probability from the data.
# - Chains seldom cross from one data image to another, so nothing corrects the *shares* of
#   probability that the images get. On images as small as these, this is usually the main loss.
#
# A larger $k$ softens both, at $k$ times the cost of sampling. Do not trust the right-hand picture
# either. By now even 1,000 steps are too few for burn-in, so it does not show the images in the
# shares that the model gives them.

# %% question="q_cd_divergence"

# %% question="q_spurious_modes"

# %% [markdown]
# ## Optional: real digits
# <!-- builds on: Start at the data -->
#
# Here are 1,797 handwritten digits (by E. Alpaydin and C. Kaynak, UCI Machine Learning Repository,
# CC BY 4.0), with each of their 8 × 8 pixels set to on or off. Each update uses a random batch of
# 50, and the learning rate falls steadily to zero.

# %% demo="gibbs_step cd_gradient"
data, rng = digits(), np.random.default_rng(0)
model, updates, scores = train_with(cd_gradient, data, 1, np.linspace(0.3, 0, 4000), rng, 14, 50)
on = (data.sum(axis=0) + 1) / (len(data) + 2)
independent = np.mean(data @ np.log(on) + (1 - data) @ np.log(1 - on))

dreams = (rng.random((32, 64)) < 0.5).astype(float)
for _ in range(1000):
    dreams = np.asarray(gibbs_step(dreams, *model, rng), dtype=float)

### PICTURE
fig, ((curve, weights), (real, dreamt)) = figure(2, 2)
curve.plot(updates, scores, linewidth=2, label="your CD-1")
curve.axhline(independent, color="black", linestyle=":", label="independent pixels")
curve.set(xlabel="update", ylabel="exact mean log-likelihood")
curve.legend(loc="center right")
title = "each hidden unit's weights (red +, blue -)"
tiles(weights, model[0].T, (8, 8), 5, title, cmap="RdBu_r", vmin=-4, vmax=4)
tiles(real, data[:32], (8, 8), title="the data")
tiles(dreamt, dreams, (8, 8), title="fantasies: 1,000 steps from noise")
print(f"Your RBM reaches {scores[-1]:.2f}. Independent pixels reach {independent:.2f}.")

# %% [markdown]
# The hidden units have become strokes and gaps, and the fantasies are rough but digit-like. The
# model beats independent pixels by about 7 in log-likelihood, so it finds a typical training digit
# about $e^7$, or a thousand, times as probable. Training never computed $Z$. Only our plot needed
# it.

# %% [markdown]
# ## Optional: which Gibbs step is sound?
# <!-- builds on: A chain for the RBM -->
#
# Nine people have each written `gibbs_step` for the same RBM. One is right. The others have bugs,
# some of them the same bug. You cannot read their code, but each function has been handed 100,000
# chains in every visible state, and you have the tally of where one call took them.

# %% [markdown]
# ### Exercise: `diagnose_steps`
#
# Write the experiment that finds the one true Gibbs step. Some of the bugs pass the first tests
# that come to mind.
#
# Exactly one suspect is sound, and the margin is wide: its share for every move is within 0.01 of
# that move's true chance, and each of the others is off by more than 0.15 for some move. You may
# work exactly, or simulate with a `np.random.default_rng()` of your own, for which 4,000 chains
# from each state are plenty. The check tries 12 line-ups, with new models and in new orders, and
# you must be right on all of them. `example("diagnose_steps")` gives you the arguments of one, to
# try ideas on.


# %% exercise="diagnose_steps"
def diagnose_steps(moves, W, b, c):
    """Which suspect takes a true Gibbs step?

    moves: (suspects, states, states), where moves[s, i, j] is the share of the chains in state i
    that suspect s took to state j. The states are the rows of all_states(visible).
    W: (visible, hidden).  b: (visible,).  c: (hidden,).  No layer has over 3 units.
    Returns sound: an integer, the sound suspect's index, counted from 0.
    """

    ### BEGIN SOLUTION
    def chances(p, states):
        """For each row of coins p, the chance of each whole state."""
        return np.prod(np.where(states == 1, p[:, None], 1 - p[:, None]), axis=2)

    v, h = all_states(len(b)), all_states(len(c))
    T = chances(hidden_probabilities(v, W, c), h) @ chances(visible_probabilities(h, W, b), v)
    return np.argmin(np.max(np.abs(moves - T), axis=(1, 2)))
    ### END SOLUTION


# %% demo="diagnose_steps"
moves, W, b, c = example("diagnose_steps")
sound = diagnose_steps(moves, W, b, c)
p = np.exp([exact_log_likelihood(state[None], *couple(W, b, c)) for state in all_states(len(b))])
drifts = np.max(np.abs(p @ moves - p), axis=1)

### PICTURE
fig, axes = figure(3, 3, figsize=(8, 7.5), sharex=True, sharey=True)
for i, ax in enumerate(axes.flat):
    ax.imshow(moves[i], cmap="gray_r", vmin=0, vmax=1)
    name = "your choice" if i == sound else f"suspect {i}"
    ax.set_title(f"{name}: drift {drifts[i]:.3f}", fontsize="medium")
fig.supxlabel("to state")
fig.supylabel("from state")

# %% [markdown]
# Darker moves are likelier. The *drift* is the most that one call changes any state's probability,
# for chains that start from $p(v)$. Several suspects have none, but for noise of about 0.001: many
# chains share one stationary distribution. Run for long, any of those would sample the model
# correctly. Would they all give the same CD-1 gradient?

# %% [markdown]
# ## What to take away
#
# - The gradient is statistics of the data minus statistics of the model, and the second needs
#   samples.
# - A Gibbs chain supplies them without $Z$, but only after a burn-in that grows with the weights.
# - CD starts the chains at the data and stops early. It is cheap, it often works, and it is biased.
# - CD sees only the neighbourhood of the data. Good reconstructions do not mean a good model.
#
# CD throws its chains away after every update. Lesson 6 keeps them.

# %% [markdown]
# ## What to read next
#
# - Hinton, "Training Products of Experts by Minimizing Contrastive Divergence", *Neural
#   Computation*, 2002: the method and its name.
# - Hinton, "A Practical Guide to Training Restricted Boltzmann Machines", University of Toronto,
#   2010: the recipes, and why not to trust reconstructions.
# - Sutskever and Tieleman, "On the Convergence Properties of Contrastive Divergence", AISTATS 2010:
#   the update is not a gradient.
# - Fischer and Igel, "Empirical Analysis of the Divergence of Gibbs Sampling Based Learning
#   Algorithms for Restricted Boltzmann Machines", ICANN 2010: the falling likelihood, on bars and
#   stripes.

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
# - train one with CD, on toy images and on real handwritten digits;
# - recognise the price of the short cut: bias, spurious modes and a likelihood that turns downhill.
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("gibbs_step")`, with the exercise's name, in a new cell. An
# answer may call `sigmoid` and your earlier answers, and must leave its arguments as they were.

# %%
import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.data import bars_and_stripes, digits
from partition_lab.plots import figure, tiles
from partition_lab.scoring import couple, exact_log_likelihood


def sigmoid(x):
    """1 / (1 + exp(-x)), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)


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
#
# ## A Markov chain on two states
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
steps = np.arange(1, 61)
fig, axes = figure(1, 2, sharey=True)
for ax, (up, down) in zip(axes, [(0.1, 0.3), (0.01, 0.03)], strict=True):
    T = np.array([[1 - up, up], [down, 1 - down]])
    for start, style in [(1.0, "-"), (0.3, "--"), (0.0, "-.")]:
        on = [law_after(np.array([1 - start, start]), T, k)[1] for k in steps]
        ax.plot([0, *steps], [start, *on], style, linewidth=2, label=f"start at {start:g}")
    ax.axhline(0.25, color="black", linestyle=":", label="stationary")
    ax.set(xlabel="step", title=f"α = {up}, β = {down}")
axes[0].set(ylabel="probability of on")
axes[0].legend()

# %% [markdown]
# Both lamps have the same stationary distribution, but the sticky one on the right takes about 12
# times as long to get there. Look at the dashed line too: **a chain that starts close needs little
# burn-in**, even if it mixes slowly. That is the whole idea of CD.
#
# ## A chain for the RBM
#
# We need a chain whose stationary distribution is the RBM's, and whose steps do not need $Z$. Hold
# $v$ fixed, and collect the terms of the energy by hidden unit:
#
# $$e^{-E(v, h)} = e^{b \cdot v} \prod_j e^{h_j x_j}, \qquad x_j = c_j + \sum_i v_i W_{ij}.$$
#
# Each hidden unit has a factor to itself, so given $v$ they are independent. Unit $j$ scores
# $e^{x_j}$ when on and 1 when off. Everything else cancels, $Z$ included, and what remains is the
# **sigmoid** $\sigma$ of its *input* $x_j$. The same argument works downwards.
#
# $$p(h_j = 1 \mid v) = \frac{e^{x_j}}{1 + e^{x_j}} = \sigma\Big(c_j + \sum_i v_i W_{ij}\Big),
# \qquad p(v_i = 1 \mid h) = \sigma\Big(b_i + \sum_j W_{ij} h_j\Big).$$
#
# By hand, take two visible units and one hidden, with the weights 2 and $-1$, $b = (0, 1)$ and
# $c = -1$. Given $v = (1, 0)$, the hidden unit has the input $-1 + 2 = 1$ and is on with
# probability $\sigma(1) = 0.731$. Given $h = 1$, the visible units have the inputs 2 and 0, and
# are on with probabilities 0.881 and 0.5. We will call this the *tiny RBM*.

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
    Returns p_h: (rows, hidden). For example, the tiny RBM with v = [[1, 0]] gives [[0.731]].
    """
    ### BEGIN SOLUTION
    return sigmoid(v @ W + c)
    ### END SOLUTION


# %% exercise="visible_probabilities"
def visible_probabilities(h, W, b):
    """p(v_i = 1 | h), for every row and every visible unit.

    h: (rows, hidden).  W: (visible, hidden).  b: (visible,).
    Returns p_v: (rows, visible). For example, the tiny RBM with h = [[1]] gives [[0.881, 0.5]].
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
#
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
    Returns v_new: (rows, visible), all 0 or 1. For example, from many rows of [1, 0], the tiny
    RBM turns the first unit on in 0.731 * 0.881 + 0.269 * 0.5 = 78% of them.
    """
    ### BEGIN SOLUTION
    p_h = hidden_probabilities(v, W, c)
    h = (rng.random(p_h.shape) < p_h).astype(float)
    p_v = visible_probabilities(h, W, b)
    return (rng.random(p_v.shape) < p_v).astype(float)
    ### END SOLUTION


# %% [markdown]
# Below, 2,000 of your chains start at 000, in an RBM that is small enough to list $p(v)$ exactly.

# %% demo="hidden_probabilities visible_probabilities gibbs_step"
W, b, c = np.full((3, 1), 4.0), np.full(3, -2.0), np.array([-5.0])
names = [f"{i:03b}" for i in range(8)]
states = np.array([list(name) for name in names], dtype=float)
exact = np.exp([exact_log_likelihood(state[None], *couple(W, b, c)) for state in states])

rng, v = np.random.default_rng(0), np.zeros((2000, 3))
fig, axes = figure(1, 3, sharey=True)
panels = dict(zip([1, 8, 50], axes, strict=True))
for step in range(1, 51):
    v = np.asarray(gibbs_step(v, W, b, c, rng), dtype=float)
    if ax := panels.get(step):
        ax.bar(names, [np.all(v == state, axis=1).mean() for state in states], label="your chains")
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
#
# Both phases are the same three averages, of $v_i h_j$, $v_i$ and $h_j$, taken over different rows.
# The rows hold only $v$. We could draw an $h$ for each, but we know its mean, $p(h_j = 1 \mid v)$,
# and using that gives the same expected value with less noise. So over $N$ rows,
#
# $$\langle v_i h_j \rangle = \frac{1}{N} \sum_{\text{rows } v} v_i \; p(h_j = 1 \mid v).$$
#
# Multiply within each row first, and average afterwards. The point of this statistic is to see
# which units are on *together*. In the tiny RBM, the rows $(1, 0)$ and $(0, 1)$ have the hidden
# means 0.731 and 0.119, so $\langle v_1 h \rangle = (1 \times 0.731 + 0 \times 0.119) / 2 = 0.366$.
#
# ### Exercise: `phase_statistics`
#
# Use the hidden means, and take means over the rows, not sums.


# %% exercise="phase_statistics"
def phase_statistics(v, W, c):
    """The means of v_i h_j, v_i and h_j over the rows, with h at its mean given each row.

    v: (rows, visible).  W: (visible, hidden).  c: (hidden,).
    Returns (mean_vh, mean_v, mean_h): (visible, hidden), (visible,), (hidden,). For example, the
    tiny RBM with v = [[1, 0], [0, 1]] gives [[0.366], [0.060]], [0.5, 0.5] and [0.425].
    """
    ### BEGIN SOLUTION
    h = hidden_probabilities(v, W, c)
    return v.T @ h / len(v), v.mean(axis=0), h.mean(axis=0)
    ### END SOLUTION


# %% [markdown]
# Over the data, that is the positive phase, exactly. Over samples from the model, it estimates the
# negative phase. Such samples are called **fantasy particles**: they are what the model dreams up
# when no data hold it in place. Using a chain to get them is *Markov chain Monte Carlo* (MCMC).
#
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
#
# Remember the dashed line: a chain that starts close needs little burn-in. We are training the
# model to resemble the data, so once it has learned a little, the data are a far better start than
# noise. **CD-$k$** starts one chain at each data row and takes only $k$ steps, often just one.
#
# By hand, in the tiny RBM: the data row $(1, 0)$ has the hidden mean 0.731. Say that one step takes
# it to $(1, 1)$, whose hidden mean is $\sigma(-1 + 2 - 1) = 0.5$. Then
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
# The conventions are those of `naive_mcmc_gradient`: uphill, means over the rows, and hidden means
# or hidden samples in the statistics. The chains themselves always hold samples, in both layers
# and in the last step too. (Some recipes use visible probabilities there. We do not.)


# %% exercise="cd_gradient"
def cd_gradient(v, W, b, c, k, rng):
    """The CD-k gradient: the chains start at the data and take k Gibbs steps.

    v: (rows, visible), the data.  W: (visible, hidden).  b: (visible,).  c: (hidden,).  k >= 1.
    Returns (dW, db, dc), shaped like (W, b, c). For example, the tiny RBM with many rows of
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
# How good is the short cut? Take the RBM with the modes 000 and 111 again, and data that it fits
# fairly well: four rows of 111 for each 000. The model is small enough for us to know the true
# gradient, and we use so many rows that little noise is left. What remains is bias.

# %% demo="hidden_probabilities visible_probabilities gibbs_step phase_statistics naive_mcmc_gradient cd_gradient"
W, b, c = np.full((3, 1), 4.0), np.full(3, -2.0), np.array([-5.0])
v = np.repeat([[1.0, 1, 1], [0, 0, 0]], [4000, 1000], axis=0)
states = np.array([list(f"{i:03b}") for i in range(8)], dtype=float)
p = np.exp([exact_log_likelihood(state[None], *couple(W, b, c)) for state in states])

rng, ks = np.random.default_rng(0), [1, 2, 4, 8, 16, 32]
fig, ax = figure()
for name, gradient, style in [("naive", naive_mcmc_gradient, "s--"), ("CD", cd_gradient, "o-")]:
    ax.plot(ks, [np.mean(gradient(v, W, b, c, k, rng)[1]) for k in ks], style, label=name)
ax.axhline(v.mean() - np.mean(p @ states), color="black", linestyle=":", label="true gradient")
ax.set(xscale="log", xlabel="Gibbs steps k", ylabel="db, mean over units", ylim=(0, 0.27))
ax.set(title="Both are biased until the chains mix")
ax.set_xticks(ks, ks)
ax.minorticks_off()
ax.legend()

# %% [markdown]
# Both estimates approach the truth as $k$ grows, and CD starts nearer. It comes out too small
# here, because chains that are still close to the data cancel too much of the positive phase. If
# the model matched the data exactly, the chains would start in their stationary distribution and
# the bias would vanish. Otherwise CD's expected update is not the gradient of the likelihood, and
# in general it is not the gradient of any function at all.

# %% question="q_cd_bias"

# %% [markdown]
# ## Training, and the price of the short cut
#
# **Bars and stripes** are the 4 × 4 images in which either every row or every column is of one
# colour. There are 30, and the data hold the blank and the full one twice. `train_with`, from the
# first cell, adds your gradient to the parameters again and again. With only 12 hidden units it
# can sum over all their states and report the *exact* log-likelihood, which is a luxury: at a
# realistic size you would be training blind. Fair coins get $-16 \log 2 = -11.09$, and a perfect
# model $-3.38$.

# %% demo="hidden_probabilities visible_probabilities gibbs_step phase_statistics naive_mcmc_gradient cd_gradient"
data, rng, rates = bars_and_stripes(), np.random.default_rng(0), np.full(8000, 0.5)
runs = {
    "CD-1": (cd_gradient, 1, rates, "-"),
    "CD-5": (cd_gradient, 5, rates, "--"),
    "naive, k = 5": (naive_mcmc_gradient, 5, rates[:2000], "-."),
}
fig, ax = figure(figsize=(7, 3.6))
models = {}
for name, (gradient, k, own_rates, style) in runs.items():
    models[name], updates, scores = train_with(gradient, data, k, own_rates, rng)
    ax.plot(updates, scores, style, linewidth=2, label=name)
ax.axhline(-3.38, color="black", linestyle=":", label="perfect")
ax.set(xlabel="update", ylabel="exact mean log-likelihood", ylim=(-13, -3))
ax.set(title="Bars and stripes")
ax.legend(loc="lower right", ncols=2)

dreams = (rng.random(data.shape) < 0.5).astype(float)
for _ in range(1000):
    dreams = np.asarray(gibbs_step(dreams, *models["CD-1"], rng), dtype=float)
fig, axes = figure(1, 3, figsize=(11, 2.4))
tiles(axes[0], data, (4, 4), title="the data")
tiles(axes[1], gibbs_step(data, *models["CD-1"], rng), (4, 4), title="CD-1: one step from the data")
tiles(axes[2], dreams, (4, 4), title="CD-1: 1,000 steps from noise")

each = [exact_log_likelihood(x[None], *couple(*models["CD-1"])) for x in np.unique(data, axis=0)]
print(f"The CD-1 model gives {1 - np.exp(each).sum():.0%} of its probability to other images.")
print(f"The data images get from {np.exp(min(each)):.1g} to {np.exp(max(each)):.1g} each.")
print("A perfect model would give them 0.03 each, and 0.06 to the blank and the full one.")

# %% [markdown]
# Five steps from noise are enough only while the weights are small. Then the naive run collapses,
# and we stop it. Five steps from the data cost the same and hold up far better, and even one step
# learns quickly.
#
# But follow CD-1 to the right. Its likelihood peaks early and then **falls**, on the very data that
# it is trained on. This is called *divergence*. As the weights grow, the chains mix more slowly,
# until one step hands the data back almost unchanged, as in the middle picture. Those
# *reconstructions* look excellent, and tell you next to nothing about $p(v)$. The negative phase
# can go blind in two ways, and the printed lines show how far each has gone in your run:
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
# ## Real digits
#
# Finally, 1,797 handwritten digits (by E. Alpaydin and C. Kaynak, UCI Machine Learning Repository,
# CC BY 4.0), with each of their 8 × 8 pixels set to on or off. Each update uses a random batch of
# 50, and the learning rate falls steadily to zero.

# %% demo="hidden_probabilities visible_probabilities gibbs_step phase_statistics cd_gradient"
data, rng = digits(), np.random.default_rng(0)
model, updates, scores = train_with(cd_gradient, data, 1, np.linspace(0.3, 0, 4000), rng, 14, 50)
on = (data.sum(axis=0) + 1) / (len(data) + 2)
independent = np.mean(data @ np.log(on) + (1 - data) @ np.log(1 - on))

dreams = (rng.random((32, 64)) < 0.5).astype(float)
for _ in range(1000):
    dreams = np.asarray(gibbs_step(dreams, *model, rng), dtype=float)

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
#
# ## What to take away
#
# - The gradient is statistics of the data minus statistics of the model, and the second needs
#   samples.
# - A Gibbs chain supplies them without $Z$, but only after a burn-in that grows with the weights.
# - CD starts the chains at the data and stops early. It is cheap, it often works, and it is biased.
# - CD sees only the neighbourhood of the data. Good reconstructions do not mean a good model.
#
# CD throws its chains away after every update. The next lesson keeps them.

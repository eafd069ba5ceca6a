# %% [markdown]
# # 6. Stochastic maximum likelihood
#
# Every update of a model with a partition function needs samples from that model, and a Markov
# chain takes many steps to deliver them. Yet one update barely changes the model, so the last
# update's samples are very nearly right for this one. **Stochastic maximum likelihood** (SML), also
# called *persistent contrastive divergence*, simply keeps them.
#
# By the end of this lesson (about 75 minutes) you will be able to:
#
# - train a restricted Boltzmann machine with chains that are never restarted;
# - explain why the learning rate has to respect how fast those chains mix;
# - compare SML with contrastive divergence at equal cost, by exact likelihood;
# - join SML's negative phase to an approximate positive phase, and train a deeper machine.
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("sml_gradient")`, with the exercise's name, in a new cell. An
# answer may call `sigmoid`, your earlier answers and helpers of your own, and must leave its
# arguments as they were.

# %%
import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.data import bars_and_stripes, digits
from partition_lab.plots import figure, tiles
from partition_lab.scoring import couple, exact_log_likelihood


def sigmoid(x):
    """1 / (1 + exp(-x)), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * x)


# %% [markdown]
# ## The model and its two phases
#
# A **restricted Boltzmann machine** (RBM) has visible units $v$ and hidden units $h$, each 0 or 1,
# with weights only between the layers. Its energy is $E = -v \cdot b - h \cdot c - v^\top W h$,
# and $p(v, h) = e^{-E} / Z$. We call $e^{-E}$ the *score* of a state, and the partition function
# $Z$ is the sum of all the scores. Given one layer, the units of the other are independent coins,
# and $Z$ cancels from their probabilities. With the sigmoid $\sigma(x) = 1 / (1 + e^{-x})$,
#
# $$p(h_j = 1 \mid v) = \sigma\Big(c_j + \sum_i v_i W_{ij}\Big),
# \qquad p(v_i = 1 \mid h) = \sigma\Big(b_i + \sum_j W_{ij} h_j\Big).$$
#
# The gradient of the mean log-likelihood $L$ is a difference of two averages:
#
# $$\frac{\partial L}{\partial W_{ij}} =
# \underbrace{\langle v_i h_j \rangle_\text{data}}_\text{positive phase} -
# \underbrace{\langle v_i h_j \rangle_\text{model}}_\text{negative phase},$$
#
# and likewise with $v_i$ for $b_i$ and $h_j$ for $c_j$. The second average comes from $\log Z$ and
# runs over every state, so we estimate it from samples of the model, its **fantasy particles**.
# They come from a Markov chain. One **Gibbs step** draws $h$ given $v$ and a new $v$ given $h$,
# and after enough steps, the **burn-in**, $v$ follows $p(v)$ wherever it began.
#
# **Contrastive divergence** (CD) avoids the wait by starting its chains at the data, for every
# update, and taking only $k$ steps. Such chains seldom cross from one *mode*, or peak of
# probability, to another, and seldom find a **spurious mode**, one that lies far from the data. So
# CD's gradient is **biased**: it is wrong even on average.
#
# ## Chasing a moving target
#
# Take the smallest chain: a lamp that turns on with probability $\alpha$ and off with probability
# $\beta$ in each step. Its chance $q$ of being on approaches the **stationary** value
# $q^* = \alpha / (\alpha + \beta)$, and each step multiplies the gap $q^* - q$ by
# $\lambda = 1 - \alpha - \beta$. A $\lambda$ near 1 means slow **mixing**.
#
# Now let the target move, as a model does while it learns. Each update raises $q^*$ by $\delta$,
# and then the chain takes $k$ steps from wherever it was. By hand, with $\delta = 0.01$,
# $\lambda = 0.8$ and $k = 1$, a gap of 0 becomes $0.8 \times 0.01 = 0.008$, then
# $0.8 \times 0.018 = 0.0144$, then $0.0195$. It stops growing when the steps remove what the update
# adds:
#
# $$\text{gap} = \lambda^k (\text{gap} + \delta)
# \quad\Longrightarrow\quad \text{gap} = \frac{\delta\,\lambda^k}{1 - \lambda^k} = 0.04.$$
#
# A chain that is restarted 0.5 away from the target would still be 0.4 away after its one step. The
# kept chain does ten times better for the same work, because all its earlier steps count as
# burn-in. And its gap is proportional to $\delta$, so *learning more slowly shrinks the bias*.

# %% question="q_tracking_gap"

# %% [markdown]
# ### Exercise: `advance_chains`
#
# Each row of `chains` is the visible state of one chain. Move every row by `k` Gibbs steps and keep
# the rows in their order. *Draw* both layers in every step: each unit of each row is a separate
# coin. Take your randomness from `rng`, a NumPy `Generator`, and set no seed.
#
# The checks compare your distribution with the exact one, so the order of your draws is free. In
# this exercise and the next two, a few use very large weights. Every draw is then a foregone
# conclusion, and your arithmetic can be compared exactly. The given `sigmoid` copes with them.


# %% exercise="advance_chains"
def advance_chains(chains, W, b, c, k, rng):
    """The chains' visible states after k Gibbs steps.

    chains: (n_chains, visible).  W: (visible, hidden).  b: (visible,).  c: (hidden,).  k >= 1.
    Returns new_chains: (n_chains, visible), all 0 or 1. For example, with W = 0 and b = [0, 2],
    the two units are on in about 50% and 88% of the rows.
    """

    ### BEGIN SOLUTION
    def draw(inputs):
        return (rng.random(inputs.shape) < sigmoid(inputs)).astype(float)

    for _ in range(k):
        h = draw(chains @ W + c)
        chains = draw(h @ W.T + b)
    return chains
    ### END SOLUTION


# %% [markdown]
# Here is the chase in a small RBM. We slide its hidden bias upwards, as learning might, and give
# your chains one step for each change.

# %% demo="advance_chains"
W, b, rng = np.full((3, 1), 4.0), np.full(3, -2.0), np.random.default_rng(0)
biases = np.linspace(-10, -2, 200)
h_on = sigmoid(biases + 6)  # this model's exact p(h = 1)
exact = h_on * sigmoid(2) + (1 - h_on) * sigmoid(-2)

fig, ax = figure(figsize=(6.5, 3.6))
for updates, style in [(200, "-"), (20, "--")]:
    chains, path, on = (rng.random((1000, 3)) < exact[0]) * 1.0, np.linspace(-10, -2, updates), []
    for c in path:
        chains = np.asarray(advance_chains(chains, W, b, np.array([c]), 1, rng), dtype=float)
        on.append(chains.mean())
    ax.plot(path, on, style, linewidth=2, label=f"your chains, {updates} updates")
ax.plot(biases, exact, ":", color="black", label="the model")
ax.set(xlabel="hidden bias c", ylabel="share of visible units on", title="Chains lag behind")
ax.legend()

# %% [markdown]
# Over 200 small updates the chains stay close behind the model. Over 20 large ones they describe a
# model that is long gone.
#
# ## The gradient
#
# For either phase, average over some rows, with each hidden unit at its mean given *that* row:
#
# $$\langle v_i h_j \rangle = \frac{1}{\text{rows}} \sum_{v} v_i \; p(h_j = 1 \mid v).$$
#
# The positive phase uses the data's rows. The negative phase uses the chains' rows, *after* they
# have moved. A chain no longer belongs to any data row, so there may be more chains than data rows,
# or fewer, and each phase is divided by its own count.
#
# By hand, for one visible unit: it is on in 3 of 4 data rows and, after the move, in 1 of 2 chains.
# Its bias has the gradient $3/4 - 1/2 = 0.25$. The model turns it on too seldom, so the bias rises.

# %% question="q_sml_bias_update"

# %% [markdown]
# ### Exercise: `sml_gradient`
#
# Advance the chains `k` steps, take the negative phase from their new states, and return those same
# states, row for row, so that the next call can carry on from them.
#
# Our gradients point **uphill** on the **mean** log-likelihood. (Code that minimises a loss has
# the opposite sign.) In each phase you may use the hidden means, or draw the hidden units given
# that phase's own rows.


# %% exercise="sml_gradient"
def sml_gradient(v, chains, W, b, c, k, rng):
    """The gradient, with a negative phase from persistent chains.

    v: (rows, visible), the data.  chains: (n_chains, visible).  W, b, c and k are as above.
    Returns ((dW, db, dc), new_chains), shaped like ((W, b, c), chains). For example, with all
    parameters zero, v = [[1, 0]] and many chains, db is close to [0.5, -0.5].
    """

    ### BEGIN SOLUTION
    def statistics(rows):
        h = sigmoid(rows @ W + c)
        return rows.T @ h / len(rows), rows.mean(axis=0), h.mean(axis=0)

    chains = advance_chains(chains, W, b, c, k, rng)
    phases = zip(statistics(v), statistics(chains), strict=True)
    return tuple(plus - minus for plus, minus in phases), chains
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `train_sml`
#
# Make `n_steps` updates. Each takes one SML gradient on **all** of `data`, at the current
# parameters and from the current chains, and then adds `learning_rate` times that gradient to `W`,
# `b` and `c`. The rate is constant, with no momentum or weight decay. Return the last parameters
# and the last chains. Take care: `W += ...` would change the caller's array.


# %% exercise="train_sml"
def train_sml(data, chains, W, b, c, k, learning_rate, n_steps, rng):
    """Gradient ascent with chains that persist from one update to the next.

    data: (rows, visible).  chains: (n_chains, visible).  k >= 1 and n_steps >= 1.
    Returns ((W, b, c), chains). For example, from zero parameters with data = [[1, 0]] and many
    chains, one step at the rate 0.1 takes b close to [0.05, -0.05].
    """
    ### BEGIN SOLUTION
    for _ in range(n_steps):
        (dW, db, dc), chains = sml_gradient(data, chains, W, b, c, k, rng)
        W, b, c = W + learning_rate * dW, b + learning_rate * db, c + learning_rate * dc
    return (W, b, c), chains
    ### END SOLUTION


# %% question="q_persistent_chains"

# %% [markdown]
# ## Learning rate against mixing
#
# **Bars and stripes** are the 4 × 4 images in which every row, or every column, is of one colour.
# With 12 hidden units we can afford the *exact* log-likelihood, which training itself never sees.
# Fair coins get $-11.09$ and a perfect model $-3.38$.
#
# Below, your `train_sml` runs with $k = 1$ and 100 chains, from two starting rates that each fall
# to zero. For comparison we get CD from your own `sml_gradient`, by handing it the data as its
# chains at every update. Before you run it: will the larger rate win?

# %% demo="advance_chains sml_gradient train_sml"
data, rng = bars_and_stripes(), np.random.default_rng(0)
start = rng.normal(0, 0.3, (16, 12)), np.zeros(16), np.zeros(12)
runs = {"SML, rate 0.1": (0.1, "-"), "SML, rate 1": (1.0, "--"), "CD, rate 0.1": (0.1, "-.")}

fig, ax = figure(figsize=(7, 3.6))
fantasies = {}
for name, (first_rate, style) in runs.items():
    model, chains = start, (rng.random((100, 16)) < 0.5) * 1.0
    scores = [exact_log_likelihood(data, *couple(*model))]
    for rate in first_rate * np.linspace(1, 0, 30, endpoint=False):
        if name.startswith("SML"):
            model, chains = train_sml(data, chains, *model, 1, rate, 200, rng)
            model, chains = [np.asarray(x) for x in model], np.asarray(chains, dtype=float)
            fantasies[name] = chains[:32]
        else:
            for _ in range(200):
                gradient, _ = sml_gradient(data, data, *model, 1, rng)
                model = [x + rate * np.asarray(dx) for x, dx in zip(model, gradient, strict=True)]
        scores.append(exact_log_likelihood(data, *couple(*model)))
    ax.plot(200 * np.arange(31), scores, style, linewidth=2, label=f"{name}: {scores[-1]:.2f}")
ax.axhline(-3.38, color="black", linestyle=":", label="perfect")
ax.set(xlabel="update", ylabel="exact mean log-likelihood", title="Bars and stripes")
fig.legend(loc="outside right upper")

fig, axes = figure(1, 3, figsize=(11, 2.4))
tiles(axes[0], data, (4, 4), title="the data")
for ax, (name, chains) in zip(axes[1:], fantasies.items(), strict=True):
    tiles(ax, chains, (4, 4), title=f"last chains of {name}")

# %% [markdown]
# At the small rate SML ends above CD, which is held back by a bias that no learning rate removes.
# At the large rate it starts fastest, and then lurches about far below both. The model outruns its
# chains, so the negative phase keeps pushing down where the probability *was*, and overshoots. It
# gets harder as training goes on, since larger weights mean slower mixing. So the rate should
# fall, and must not start too high: here even a fall to zero does not undo the damage.
#
# Now look at the chains of the bad run. Many are perfectly good bars and stripes! Learning lowers
# the score of wherever the chains sit, and so drives them from mode to mode even when Gibbs steps
# alone could not. They can look healthy while the model's probabilities are badly wrong. To judge
# a trained model by its samples, start fresh chains, and run them long with the parameters fixed.
# Even those tell the truth only if they mix.

# %% question="q_outrun_chains"

# %% question="q_judging_fantasies"

# %% [markdown]
# ## CD against SML on real digits
#
# These are 1,797 handwritten digits (by E. Alpaydin and C. Kaynak, UCI Machine Learning
# Repository, CC BY 4.0), with each of their 8 × 8 pixels set to on or off. We train on 1,500 and
# test on the rest. Each update takes a batch of 50 rows and moves 50 chains by one step, so the
# two methods cost the same. One line differs.

# %% demo="advance_chains sml_gradient train_sml"
rng = np.random.default_rng(0)
train, held_out = np.split(rng.permutation(digits()), [1500])
on = (train.sum(axis=0) + 1) / (len(train) + 2)  # smoothed, as some pixels are always off
start = rng.normal(0, 0.1, (64, 14)), np.log(on / (1 - on)), np.zeros(14)

fig, ax = figure(figsize=(7, 3.6))
_, pictures = figure(1, 3, figsize=(11, 2.4))
tiles(pictures[0], held_out[:32], (8, 8), title="held-out digits")
for name, style, picture in [("SML", "-", pictures[1]), ("CD", "--", pictures[2])]:
    model, chains = start, train[:50]
    scores = [exact_log_likelihood(held_out, *couple(*model))]
    for update, rate in enumerate(np.linspace(0.15, 0, 8000, endpoint=False), 1):
        batch = train[rng.integers(len(train), size=50)]
        chains = np.asarray(chains, dtype=float) if name == "SML" else batch
        model, chains = train_sml(batch, chains, *model, 1, rate, 1, rng)
        model = [np.asarray(x) for x in model]
        if update % 400 == 0:
            scores.append(exact_log_likelihood(held_out, *couple(*model)))
    ax.plot(400 * np.arange(21), scores, style, linewidth=2, label=f"{name}: {scores[-1]:.2f}")
    fresh = advance_chains((rng.random((32, 64)) < 0.5) * 1.0, *model, 1000, rng)
    tiles(picture, fresh, (8, 8), title=f"{name}: 1,000 steps from noise")
ax.set(xlabel="update", ylabel="exact held-out log-likelihood", title="Digits, at equal cost")
ax.legend()

# %% [markdown]
# Both gain about 7 in log-likelihood over their start, and they finish close together. SML's curve
# is the rougher one while the rate is high, and settles as the rate falls. So SML is no free win:
# with 14 hidden units and these varied data, CD's bias does little harm. Persistence pays where CD
# goes blind, as it did among the sharp, separate modes of bars and stripes.

# %% question="q_equal_cost"

# %% question="q_cd_or_sml"

# %% [markdown]
# ## Any positive phase will do
#
# The chains never look at the data. They estimate the gradient of $\log Z$ and nothing else, so we
# may pair them with any way of handling the other term in $\log p(v) = \log \tilde p(v) - \log Z$.
# Here $\tilde p(v)$ is the score summed over all the hidden states.
#
# We need that freedom as soon as we add a **top layer** $g$ of hidden units, joined only to $h$:
#
# $$v \;\longleftrightarrow\; h \;\longleftrightarrow\; g.$$
#
# Fold the picture at $h$. No weight joins $v$ to $g$, so this is an RBM between the *outer* units
# $(v, g)$ and $h$. We store it that way: with $n$ visible units, the first $n$ rows of `W` and
# entries of `b` belong to $v$, and the rest to $g$. A chain's row holds $(v, g)$, and the negative
# phase is exactly what you have already written.
#
# The positive phase is the trouble. The data say nothing of $g$, and given only $v$ the hidden
# units are no longer independent. **Mean field** replaces their true distribution by a simpler
# one, $Q$: independent coins, with the means $\mu$ for $h$ and $\nu$ for $g$. Write
# $H(Q) = \langle -\log Q \rangle_Q$ for its *entropy*. For any $Q$,
#
# $$\log p(v) \;\ge\; \langle -E \rangle_Q + H(Q) - \log Z.$$
#
# This is a **variational lower bound**. It holds because
# $\tilde p(v) = \langle e^{-E} / Q \rangle_Q$, and the log of a mean is at least the mean of the
# logs. It is exact only if $Q$ is the true $p(h, g \mid v)$, so we choose the means that raise it
# most.
#
# The bound is linear in each mean, apart from that coin's entropy, whose slope is
# $-\log(\mu_j / (1 - \mu_j))$. Setting the derivative to zero gives the usual conditionals, with
# means in place of states:
#
# $$\nu_l = \sigma\Big(b_{n+l} + \sum_j W_{n+l,\,j}\, \mu_j\Big), \qquad
# \mu_j = \sigma\Big(c_j + \sum_{i} v_i W_{ij} + \sum_l \nu_l W_{n+l,\,j}\Big).$$
#
# Each depends on the other, so we take turns, and no turn can lower the bound. By hand, with one
# unit a layer, both weights 2, no biases, $v = 1$ and $\mu = 0.5$ to begin with:
# $\nu = \sigma(2 \times 0.5) = 0.731$, and then $\mu = \sigma(2 + 2 \times 0.731) = 0.970$.

# %% question="q_mean_field_turn"

# %% [markdown]
# ### Exercise: `mean_field`
#
# Start every $\mu$ at 0.5. One **sweep** updates all of $\nu$ first, and then all of $\mu$ from
# that new $\nu$. Make exactly `sweeps` sweeps, for each row of `v`. Nothing is drawn at random.


# %% exercise="mean_field"
def mean_field(v, W, b, c, sweeps):
    """The mean-field means of the middle layer and of the top layer.

    v: (rows, n).  W: (n + top, hidden).  b: (n + top,).  c: (hidden,).  sweeps >= 1.
    Returns (mu, nu): (rows, hidden), (rows, top). For example, v = [[1]], W = [[2], [2]], zero
    biases and one sweep give [[0.970]] and [[0.731]].
    """
    ### BEGIN SOLUTION
    n = v.shape[1]
    mu = np.full((len(v), len(c)), 0.5)
    for _ in range(sweeps):
        nu = sigmoid(mu @ W[n:].T + b[n:])
        mu = sigmoid(v @ W[:n] + nu @ W[n:] + c)
    return mu, nu
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `two_layer_gradient`
#
# Hold $Q$ fixed and differentiate the bound. The positive phase has the same three averages as
# before, with $(v, \nu)$ for the outer units and $\mu$ for the hidden ones. The negative phase is
# SML's, from chains that move `k` steps. Signs and means are as in `sml_gradient`.
#
# This can be very short. Compare the last update of $\mu$ with the RBM's $p(h \mid \cdot)$.


# %% exercise="two_layer_gradient"
def two_layer_gradient(v, chains, W, b, c, sweeps, k, rng):
    """A mean-field positive phase minus an SML negative phase.

    v: (rows, n).  chains: (n_chains, n + top).  W, b, c and sweeps are as in `mean_field`.
    Returns ((dW, db, dc), new_chains), shaped like ((W, b, c), chains). For example, with all
    parameters zero, v = [[1]], one top unit and many chains, db is close to [0.5, 0].
    """
    ### BEGIN SOLUTION
    _, nu = mean_field(v, W, b, c, sweeps)
    return sml_gradient(np.hstack([v, nu]), chains, W, b, c, k, rng)
    ### END SOLUTION


# %% demo="advance_chains sml_gradient mean_field two_layer_gradient"
data, rng = bars_and_stripes(), np.random.default_rng(0)
model = [rng.normal(0, 0.3, (16 + 4, 10)), np.zeros(16 + 4), np.zeros(10)]
chains = (rng.random((100, 16 + 4)) < 0.5) * 1.0
scores = [exact_log_likelihood(data, *couple(*model))]
for update, rate in enumerate(np.linspace(0.2, 0, 3000, endpoint=False), 1):
    gradient, chains = two_layer_gradient(data, chains, *model, 5, 3, rng)
    model = [x + rate * np.asarray(dx) for x, dx in zip(model, gradient, strict=True)]
    chains = np.asarray(chains, dtype=float)
    if update % 150 == 0:
        scores.append(exact_log_likelihood(data, *couple(*model)))
fresh = advance_chains((rng.random((32, 16 + 4)) < 0.5) * 1.0, *model, 1000, rng)

fig, (left, right) = figure(1, 2)
left.plot(150 * np.arange(21), scores, linewidth=2, label=f"your machine: {scores[-1]:.2f}")
left.axhline(-3.38, color="black", linestyle=":", label="perfect")
left.set(xlabel="update", ylabel="exact mean log-likelihood", title="Layers of 16, 10 and 4 units")
left.legend()
tiles(right, np.asarray(fresh)[:, :16], (4, 4), title="fantasies: 1,000 steps from noise")

# %% [markdown]
# Neither phase was exact, and still the true log-likelihood has climbed most of the way to perfect.
# This pairing is how *deep Boltzmann machines* are trained.

# %% question="q_bound_and_chains"

# %% [markdown]
# ## What to take away
#
# - SML keeps its chains between updates, so burn-in is spread over the whole of training.
# - It costs what CD costs, and its chains are free to find modes far from the data.
# - It works while the chains keep up with the model. Lower the rate, or raise $k$, as mixing slows.
# - Chains from training can flatter a model. Judge it by fresh ones, or better, by its likelihood.
# - The negative phase is a part of its own. It joins any positive phase, even a lower bound.
#
# All of this still needs a chain that mixes. The next lessons learn with no chain at all.

# %% [markdown]
# # 6. Stochastic maximum likelihood
#
# Every update of a model with a partition function needs samples from that model, and a Markov
# chain takes many steps to deliver them. Yet one update barely changes the model, so the last
# update's samples are very nearly right for this one. **Stochastic maximum likelihood** (SML), also
# called *persistent contrastive divergence*, simply keeps them. Younes analysed it in 1999, and
# Tieleman brought it to neural networks in 2008.
#
# By the end of this lesson (about 70 minutes) you will be able to:
#
# - train a restricted Boltzmann machine with chains that are never restarted;
# - explain why the learning rate has to respect how fast those chains mix;
# - compare SML with contrastive divergence at equal cost, by exact likelihood.
#
# The *optional* sections are a second sitting. One has you find the sound SML among nine (20
# minutes). The other three derive a variational bound and mean field, and train a deeper machine
# with them (an hour). (In a course, ask whether they count towards your grade.)
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("sml_gradient")`, with the exercise's name, in a new cell. An
# answer may call `sigmoid`, your earlier answers and helpers of your own, and must leave its
# arguments as they were.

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


# %% [markdown]
# ## The model and its two phases
# <!-- builds on: nothing -->
#
# A **restricted Boltzmann machine** (RBM) has visible units $v$ and hidden units $h$, each 0 or 1,
# with weights only between the layers. Its energy is $E = -v \cdot b - h \cdot c - v^\top W h$, and
# $p(v, h) = e^{-E} / Z$. We call $e^{-E}$ the *score* of a state, and the partition function $Z$ is
# the sum of all the scores. Given one layer, the units of the other are independent coins, and $Z$
# cancels from their probabilities. A unit's **input** $z$ is what it adds to $-E$ by turning on,
# and it is on with the probability $\operatorname{sigmoid}(z) = 1 / (1 + e^{-z})$. For a hidden
# unit that gives
#
# $$p(h_j = 1 \mid v) = \operatorname{sigmoid}\Big(c_j + \sum_i v_i W_{ij}\Big),$$
#
# and you can read a visible unit's input off the energy in the same way.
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

# %% [markdown]
# ## Chasing a moving target
# <!-- builds on: The model and its two phases -->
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
# this exercise and the next two, a few cases have very large weights, which the given `sigmoid`
# copes with. Every draw is then a foregone conclusion, and your arithmetic can be compared exactly.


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

shares = {200: [], 20: []}
for updates, on in shares.items():
    chains = (rng.random((1000, 3)) < exact[0]) * 1.0
    for c in np.linspace(-10, -2, updates):
        chains = np.asarray(advance_chains(chains, W, b, np.array([c]), 1, rng), dtype=float)
        on.append(chains.mean())

### PICTURE
fig, ax = figure(figsize=(6.5, 3.6))
for (updates, on), style in zip(shares.items(), ["-", "--"], strict=False):
    label = f"your chains, {updates} updates"
    ax.plot(np.linspace(-10, -2, updates), on, style, linewidth=2, label=label)
ax.plot(biases, exact, ":", color="black", label="the model")
ax.set(xlabel="hidden bias c", ylabel="share of visible units on", title="Chains lag behind")
ax.legend()

# %% [markdown]
# Over 200 small updates the chains stay close behind the model. Over 20 large ones they describe a
# model that is long gone.

# %% [markdown]
# ## The gradient
# <!-- builds on: Chasing a moving target -->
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

    v: (rows, visible), the data.  chains: (n_chains, visible).  k >= 1.
    W: (visible, hidden).  b: (visible,).  c: (hidden,).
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
# <!-- builds on: The gradient -->
#
# **Bars and stripes** are the 4 × 4 images in which every row, or every column, is of one colour.
# With 12 hidden units we can afford the *exact* log-likelihood, which training itself never sees.
# There are 30 such images. The blank and the full one are of both kinds, so the data hold them
# twice, in 32 rows. Fair coins get $-16 \log 2 = -11.09$, and a perfect model
# $\frac{28}{32} \log \frac{1}{32} + \frac{4}{32} \log \frac{2}{32} = -3.38$.
# (`exact_log_likelihood` sums over the states of any small machine, and `couple` rewrites an RBM's
# `W`, `b` and `c` as the one matrix and one vector of biases that it takes.)
#
# Your `train_sml` runs with $k = 1$ and 100 chains, from two starting rates that each fall to zero.
# For comparison we get CD from your own `sml_gradient`, by handing it the data as its chains at
# every update. Before you run it: will the larger rate win?

# %% demo="sml_gradient train_sml"
data, rng = bars_and_stripes(), np.random.default_rng(0)
start = rng.normal(0, 0.3, (16, 12)), np.zeros(16), np.zeros(12)
curves, fantasies = {}, {}
for method, first_rate in [("SML", 0.1), ("SML", 1), ("CD", 0.1)]:
    name, model, chains = f"{method}, rate {first_rate}", start, (rng.random((100, 16)) < 0.5) * 1.0
    curves[name] = [exact_log_likelihood(data, *couple(*model))]
    for rate in first_rate * np.linspace(1, 0, 30, endpoint=False):
        if method == "SML":
            model, chains = train_sml(data, chains, *model, 1, rate, 200, rng)
            model, chains = [np.asarray(x) for x in model], np.asarray(chains, dtype=float)
            fantasies[name] = chains[:32]
        else:
            for _ in range(200):
                gradient, _ = sml_gradient(data, data, *model, 1, rng)
                model = [x + rate * np.asarray(dx) for x, dx in zip(model, gradient, strict=True)]
        curves[name].append(exact_log_likelihood(data, *couple(*model)))

### PICTURE
fig, ax = figure(figsize=(7, 3.6))
for (name, curve), style in zip(curves.items(), ["-", "--", "-."], strict=False):
    ax.plot(200 * np.arange(31), curve, style, linewidth=2, label=f"{name}: {curve[-1]:.2f}")
ax.axhline(-3.38, color="black", linestyle=":", label="perfect")
ax.set(xlabel="update", ylabel="exact mean log-likelihood", title="Bars and stripes")
fig.legend(loc="outside right upper")

fig, axes = figure(1, 3, figsize=(11, 2.4))
tiles(axes[0], data, (4, 4), title="the data")
for ax, (name, chains) in zip(axes[1:], fantasies.items(), strict=False):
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
# <!-- builds on: Learning rate against mixing -->
#
# These are 1,797 handwritten digits (by E. Alpaydin and C. Kaynak, UCI Machine Learning
# Repository, CC BY 4.0), with each of their 8 × 8 pixels set to on or off. We train on 1,500 and
# test on the rest. Each update takes a batch of 50 rows and moves 50 chains by one step, so the
# two methods cost the same. One line differs.
#
# Each method runs twice. The *clean* start knows only how often each pixel is on. The *haunted*
# start is the same but for one hidden unit, which we have wired to dream of negatives, white on
# black. That spurious mode holds nearly all of the probability, and no digit is anywhere near it.
# Which of the four runs will recover?

# %% demo="train_sml"
rng = np.random.default_rng(0)
train, held_out = np.split(rng.permutation(digits()), [1500])
on = (train.sum(axis=0) + 1) / (len(train) + 2)  # smoothed, as some pixels are always off
W, b, c = rng.normal(0, 0.1, (64, 12)), np.log(on / (1 - on)), np.zeros(12)
haunted = np.column_stack([-2 * b, W[:, 1:]]), b, np.append(b.sum() + 30, c[1:])

curves, visits = {}, {}
for name, start in {"clean": (W, b, c), "haunted": haunted}.items():
    for method in ("SML", "CD"):
        model, chains, curve = start, (rng.random((50, 64)) < 0.5) * 1.0, []
        for update, rate in enumerate(np.linspace(0.15, 0.001, 3001)):
            batch = train[rng.integers(len(train), size=50)]
            if update % 100 == 0:
                curve.append(exact_log_likelihood(held_out, *couple(*model)))
            chains = np.asarray(chains, dtype=float) if method == "SML" else batch
            model, chains = train_sml(batch, chains, *model, 1, rate, 1, rng)
            model = [np.asarray(x) for x in model]
            if update == 0:
                visits[name, method] = np.asarray(chains)[:32]
        curves[name, method] = curve

### PICTURE
fig, axes = figure(1, 2, sharey=True)
for ax, name in zip(axes, ["clean", "haunted"], strict=True):
    for method, style in [("SML", "-"), ("CD", "--")]:
        curve = curves[name, method]
        label = f"{method}: {curve[-1]:.1f}"
        ax.plot(100 * np.arange(len(curve)), curve, style, linewidth=2, label=label)
    ax.set(xlabel="update", title=f"The {name} start")
    ax.legend(loc="lower right")
axes[0].set(ylabel="exact held-out log-likelihood")

fig, axes = figure(1, 2, figsize=(8, 2.4))
for ax, method in zip(axes, ["SML", "CD"], strict=True):
    tiles(ax, visits["haunted", method], (8, 8), title=f"{method}'s first chains, haunted")

# %% [markdown]
# From the clean start the two finish close together. SML is no free win: with few hidden units and
# varied data, CD's bias does little harm.
#
# The haunted start shows what that bias *is*. Many of SML's chains fall into the spurious mode at
# their first step, so the negative phase pushes it down until they leave. CD's chains are always
# one step from a digit. They never meet the mode, so CD never learns that it is there, and ends far
# behind. Its curve rises only because the digits' own scores happen to grow. Nothing in CD's chains
# would have warned you.

# %% question="q_equal_cost"

# %% question="q_cd_or_sml"

# %% [markdown]
# ## Optional: which SML is sound?
# <!-- builds on: The gradient -->
#
# Nine people have each written `sml_gradient`. One is right. The others have bugs, some of them the
# same bug. A training curve is a poor place to look for them, since learning hides many sins. A
# better trick is to **freeze the model**: set the learning rate to zero, and watch the gradients
# alone.
#
# So each suspect was called 20 times in a row with $k = 1$, on the same data and the same
# parameters. The first call got a million chains, all in one state. Each later call got the chains
# that the call before it had returned. You have every `db` that came back.

# %% [markdown]
# ### Exercise: `diagnose_sml`
#
# Write the experiment that finds the sound one. What *should* those 20 gradients be?
#
# Exactly one suspect is sound, and the margin is wide: every entry of its `db` is within 0.01 of
# what SML gives on average, and each of the others is off by more than 0.1 in some entry. You may
# work exactly, or simulate with a `np.random.default_rng()` of your own, for which 10,000 chains
# are plenty. The check tries 12 line-ups, with new models and in new orders, and you must be right
# on all of them. `example("diagnose_sml")` gives you the arguments of one, to try ideas on.


# %% exercise="diagnose_sml"
def diagnose_sml(db, v, start, W, b, c):
    """Which suspect's gradients are those of SML with k = 1?

    db: (suspects, calls, visible), what each call of each suspect returned as db.
    v: (rows, visible), the data.  start: (visible,), the state in which every chain began.
    W: (visible, hidden).  b: (visible,).  c: (hidden,).  No layer has over 3 units.
    Returns sound: an integer, the sound suspect's index, counted from 0.
    """
    ### BEGIN SOLUTION
    rng, chains, expected = np.random.default_rng(0), np.tile(start, (10_000, 1)), []
    for _ in range(db.shape[1]):
        chains = advance_chains(chains, W, b, c, 1, rng)
        expected.append(np.mean(v, axis=0) - np.mean(chains, axis=0))
    return np.argmin(np.max(np.abs(db - expected), axis=(1, 2)))
    ### END SOLUTION


# %% demo="diagnose_sml"
db, v, start, W, b, c = example("diagnose_sml")
sound = diagnose_sml(db, v, start, W, b, c)
states = all_states(len(b))
p = np.exp([exact_log_likelihood(state[None], *couple(W, b, c)) for state in states])
errors = np.max(np.abs(db - (v.mean(axis=0) - p @ states)), axis=2)

### PICTURE
fig, ax = figure(figsize=(7, 3.6))
for i, (error, marker) in enumerate(zip(errors, "os^vDx+<>", strict=True)):
    label, style = ("your choice", "-") if i == sound else (f"suspect {i}", ":")
    ax.plot(np.arange(1, len(error) + 1), error, marker + style, markersize=4, label=label)
ax.set(xlabel="call", ylabel="largest error in db", title="Against the exact likelihood gradient")
ax.set_xticks([1, 5, 10, 15, 20])
fig.legend(loc="outside right upper")

# %% [markdown]
# With the model frozen, sound chains simply burn in, and their error fades at the pace at which
# they mix. Is your choice the suspect that is nearest to the exact gradient?

# %% [markdown]
# ## Optional: a bound for the positive phase
# <!-- builds on: The model and its two phases -->
#
# SML's chains never look at the data. They estimate the gradient of $\log Z$ and nothing else, so
# we may pair them with any way of handling the other term in
# $\log p(v) = \log \tilde p(v) - \log Z$. Here $\tilde p(v) = \sum_h e^{-E(v, h)}$ is the score
# summed over all the hidden states. In an RBM that sum is easy. Once hidden units are joined to
# each other, it is as hard as $Z$. Three short steps get round it.
#
# **1. Make the sum a mean.** Take any distribution $Q$ over the hidden states that rules none out,
# and write $\langle \cdot \rangle_Q$ for a mean under it. Then
# $\tilde p(v) = \langle e^{-E} / Q \rangle_Q$.
#
# **2. Take the log inside.** The log bends downwards, so the log of a mean is at least the mean of
# the logs. For 1 and 9, $\log 5 = 1.61$ beats $(\log 1 + \log 9) / 2 = 1.10$. This is **Jensen's
# inequality**, and it gives
#
# $$\log \tilde p(v) \;\ge\; \langle -E \rangle_Q + \langle -\log Q \rangle_Q.$$
#
# **3. Name the second term.** It is the **entropy** $H(Q)$, which measures how spread out $Q$ is. A
# coin with the mean $\mu$ has $H = -\mu \log \mu - (1 - \mu) \log (1 - \mu)$: zero if it is
# certain, and $\log 2$ if it is fair. The entropies of independent coins add up.
#
# The right-hand side is the **variational lower bound**. It rewards $Q$ for sitting on states of
# low energy, and for spreading out. By hand, let one hidden unit have the score 1 when off and 3
# when on, so that $\log \tilde p(v) = \log 4 = 1.386$:
#
# | chance of on, under $Q$ | $\langle -E \rangle_Q$ | $H(Q)$ | bound |
# | --- | --- | --- | --- |
# | 0.5 | 0.549 | 0.693 | 1.242 |
# | 0.75 | 0.824 | 0.562 | **1.386** |
# | 0.99 | 1.088 | 0.056 | 1.144 |
#
# The bound is exact when $Q$ is the true $p(h \mid v)$, here 3 to 1, and too low otherwise. So
# raising the bound is a way to improve $Q$, and it never needs the sum.

# %% [markdown]
# ## Optional: mean field
# <!-- builds on: Optional: a bound for the positive phase -->
#
# Give an RBM a **top layer** $g$ of hidden units, joined only to $h$:
#
# $$v \;\longleftrightarrow\; h \;\longleftrightarrow\; g.$$
#
# Fold the picture at $h$. No weight joins $v$ to $g$, so this is an RBM between the *outer* units
# $(v, g)$ and $h$. We store it that way: with $n$ visible units, the first $n$ rows of `W` and
# entries of `b` belong to $v$, and the rest to $g$.
#
# The data say nothing of $g$, and given only $v$ the hidden units are no longer independent. **Mean
# field** pretends that they are. Its $Q$ is a set of independent coins, with the means $\mu$ for
# $h$ and $\nu$ for $g$. The energy never multiplies a unit by itself, so $\langle -E \rangle_Q$ is
# just $-E$ with the means in place of the states, and the bound is
#
# $$v \cdot b_{:n} + \nu \cdot b_{n:} + \mu \cdot c + v^\top W_{:n}\, \mu + \nu^\top W_{n:}\, \mu
# + \sum_j H(\mu_j) + \sum_l H(\nu_l),$$
#
# where $:\!n$ and $n\!:$ are slices, as in Python. No formula gives the best $\mu$ and $\nu$
# together, so we take turns. A **turn** holds one layer's means fixed, and sets the other's to the
# values that make the bound highest. No turn can lower the bound. This is called *coordinate
# ascent*.
#
# **Derive the two turns.** To test them, take one unit a layer, both weights 2, no biases, $v = 1$
# and $\mu = 0.5$. The turn for $\nu$ should give 0.731, and the turn for $\mu$ after it 0.970.

# %% question="q_mean_field_turn"

# %% [markdown]
# ### Exercise: `mean_field`
#
# Start every $\mu$ at 0.5. One **sweep** is a turn for $\nu$, and then a turn for $\mu$ with that
# new $\nu$. Make exactly `sweeps` sweeps, for each row of `v`. Nothing is drawn at random.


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
# Now watch the bound itself. This machine has three units a layer, so the 64 hidden states can be
# listed, and the true $\log \tilde p(v)$ set beside the bound at your means.

# %% demo="mean_field"
v, W = np.array([[1.0, 0, 1]]), np.random.default_rng(4).normal(size=(6, 3))
b, c = -W.sum(axis=1) / 2, -W.sum(axis=0) / 2


def minus_energy(h, g):
    outer = np.hstack([np.repeat(v, len(g), axis=0), g])
    return outer @ b + np.sum((outer @ W + c) * h, axis=1)


def bound(mu, nu):
    coins = np.hstack([mu, nu])
    entropy = -np.sum(coins * np.log(coins) + (1 - coins) * np.log(1 - coins))
    return minus_energy(np.asarray(mu), np.asarray(nu))[0] + entropy


fair = np.full((1, 3), 0.5)
bounds = [bound(fair, fair), *(bound(*mean_field(v, W, b, c, sweeps)) for sweeps in range(1, 7))]
exact = np.logaddexp.reduce(minus_energy(*np.hsplit(all_states(6), 2)))

### PICTURE
fig, ax = figure()
ax.plot(bounds, "o-", label="the bound at your means")
ax.axhline(exact, color="black", linestyle=":", label=r"the true $\log \tilde p(v)$")
ax.set(xlabel="sweeps", ylabel="log-score", title=f"A gap of {exact - bounds[-1]:.2f} is left")
ax.legend(loc="lower right")

# %% [markdown]
# The bound never falls, and it settles in a few sweeps. It stops short of the truth, since no
# independent coins can show how $h$ and $g$ depend on each other. More sweeps do not close that
# gap. Only a richer $Q$ would.

# %% [markdown]
# ## Optional: a deep machine
# <!-- builds on: The gradient; Optional: mean field -->
#
# Now train the machine with a top layer. Hold mean field's $Q$ fixed, and climb the bound minus
# $\log Z$. The gradient of the bound is the positive phase. The negative phase is SML's: a chain's
# row holds all the outer units, $(v, g)$, and its Gibbs steps are those of an RBM.

# %% [markdown]
# ### Exercise: `two_layer_gradient`
#
# Differentiate the bound, at the means that `sweeps` sweeps give, and subtract a negative phase
# from chains that move `k` steps. Signs and means are as in `sml_gradient`. This can be very short.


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


# %% demo="advance_chains two_layer_gradient"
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

### PICTURE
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
# All of this still needs a chain that mixes. Lessons 7 to 9 learn with no chain at all.

# %% [markdown]
# ## What to read next
#
# - Younes, "On the Convergence of Markovian Stochastic Algorithms with Rapidly Decreasing
#   Ergodicity Rates", *Stochastics and Stochastic Reports*, 1999: how slowly the model must move
#   for the chains to keep up.
# - Tieleman, "Training Restricted Boltzmann Machines Using Approximations to the Likelihood
#   Gradient", ICML 2008: persistent chains, raced against CD.
# - Tieleman and Hinton, "Using Fast Weights to Improve Persistent Contrastive Divergence", ICML
#   2009: how learning itself drives the chains around.
# - Salakhutdinov and Hinton, "Deep Boltzmann Machines", AISTATS 2009: mean field joined to SML.

# %% [markdown]
# # 4. Boltzmann machines
#
# A Boltzmann machine is a network of on/off units in which any unit may be joined to any other. The
# best change to one weight can depend on weights far across the network, and yet each weight can
# learn by watching only the two units that it joins. This lesson shows how, and what it costs.
#
# By the end (about 80 minutes) you will be able to:
#
# - compute a machine's exact gradient, hidden units and all, as a difference of two averages;
# - sample from a machine without $Z$, and measure how long that takes as the weights grow.
#
# An *optional* last section, with an exercise and two questions, takes 25 minutes more. It shows
# how this local rule knows about distant weights. (In a course, ask whether they count towards your
# grade.)
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. Leave a function's arguments as they were. If you are stuck, run `nudge("boltzmann_energy")`,
# with the exercise's name, in a new cell.

# %%
from itertools import product

import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.data import shipped
from partition_lab.plots import figure
from partition_lab.scoring import exact_log_likelihood


def sigmoid(x):
    """1 / (1 + exp(-x)), accurate and silent for any x."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(np.negative(x)))


def all_states(n):
    """Every state of n units that are 0 or 1, one to a row: (2**n, n)."""
    return np.array(list(product([0.0, 1.0], repeat=n)))


def four_units():
    """(W, b) of the machine that we work by hand. Its units are v1, v2, h1, h2."""
    W = np.array([[0.0, 0, 2, 0], [0, 0, 0, 1], [2, 0, 0, -1], [0, 1, -1, 0]])
    return W, np.zeros(4)


# %% [markdown]
# ## Four units, by hand
# <!-- builds on: nothing -->
#
# A **state** $s$ gives each of $n$ units the value 0 (off) or 1 (on). Unit $i$ has a bias $b_i$,
# and each pair of units has one weight, which we store twice: $W_{ij} = W_{ji}$, and $W_{ii} = 0$.
# Add up the biases of the units that are on and the weights of the pairs that are both on. The
# negative of that total is the state's **energy**, and low energy means high probability:
#
# $$E(s) = -\sum_{i<j} W_{ij} s_i s_j - \sum_i b_i s_i,$$
#
# $$p(s) = \frac{e^{-E(s)}}{Z}, \qquad Z = \sum_s e^{-E(s)}.$$
#
# We call $e^{-E(s)}$ the state's *score*. Data gives values to only some of the units, the
# **visible** ones, $v$. The rest, $h$, are **hidden**, and we sum over what we cannot see:
# $p(v) = \sum_h p(v, h)$.
#
# Here is an example from Geoffrey Hinton's lectures, with no biases and three weights:
#
# $$v_1 \overset{+2}{\longleftrightarrow} h_1 \overset{-1}{\longleftrightarrow} h_2
# \overset{+1}{\longleftrightarrow} v_2$$
#
# With all four units on, $-E = 2 - 1 + 1 = 2$ and the score is $e^2 = 7.39$. All 16 scores:
#
# | | $h$ = 00 | $h$ = 01 | $h$ = 10 | $h$ = 11 | total | $p(v)$ |
# | --- | --- | --- | --- | --- | --- | --- |
# | $v$ = 00 | 1 | 1 | 1 | 0.37 | 3.37 | 0.085 |
# | $v$ = 01 | 1 | 2.72 | 1 | 1 | 5.72 | 0.144 |
# | $v$ = 10 | 1 | 1 | 7.39 | 2.72 | 12.11 | 0.305 |
# | $v$ = 11 | 1 | 2.72 | 7.39 | 7.39 | 18.50 | 0.466 |
#
# They sum to $Z = 39.69$, and each $p(v)$ is its row's share of that.

# %% [markdown]
# ### Exercise: `boltzmann_energy`
#
# Each row of `s` is one state. Loops will pass, but try to **turn the sum over pairs into matrix
# products**. In the exercises of this lesson a machine has at most 8 units and moderate weights, so
# you may list all of its states, and `np.exp` will not overflow.


# %% exercise="boltzmann_energy"
def boltzmann_energy(s, W, b):
    """The energy of each state.

    s: (rows, n), of 0.0 and 1.0.
    W: (n, n), symmetric with a zero diagonal.
    b: (n,).
    Returns energy: (rows,). In four_units(), the state [1, 1, 1, 1] has energy -2.
    """
    ### BEGIN SOLUTION
    return -np.sum((s @ W) * s, axis=1) / 2 - s @ b
    ### END SOLUTION


# %% [markdown]
# ## What learning aims at
# <!-- builds on: Four units, by hand -->
#
# Left to itself, a machine keeps switching its units at random, by a rule that we come to later,
# and in the long run it visits each state with probability $p(s)$. So let it run freely for a long
# time and write down its visible units: that is one sample from $p(v)$. Learning maximises the
# probability that $N$ such free runs produce the $N$ training cases, $\prod_k p(v^{(k)})$. Taking
# the log and dividing by $N$ gives the **mean log-likelihood**, and one case contributes
#
# $$\log p(v) = \log \sum_h e^{-E(v, h)} - \log \sum_s e^{-E(s)}.$$

# %% question="q_free_runs"

# %% [markdown]
# Both terms are the log of a sum of scores, so one derivative serves for both. Raising the weight
# between $i$ and $j$ lowers $E(s)$ at the rate $s_i s_j$. For a sum over any set $A$ of states,
#
# $$\frac{\partial}{\partial W_{ij}} \log \sum_{s \in A} e^{-E(s)}
# = \sum_{s \in A} \frac{e^{-E(s)}}{\sum_{s' \in A} e^{-E(s')}}\, s_i s_j.$$
#
# The fractions are probabilities: each is a state's share of the score *within $A$*. So this is the
# mean of $s_i s_j$, given that the state lies in $A$. In the first term, $A$ holds the states that
# agree with $v$, and we say that the visible units are **clamped**. In the second, $A$ holds all
# states, and the machine is **free**. Writing $\langle \cdot \rangle$ for a mean,
#
# $$\frac{\partial \log p(v)}{\partial W_{ij}}
# = \langle s_i s_j \rangle_\text{clamped} - \langle s_i s_j \rangle_\text{free},
# \qquad
# \frac{\partial \log p(v)}{\partial b_i}
# = \langle s_i \rangle_\text{clamped} - \langle s_i \rangle_\text{free}.$$
#
# The two terms are the *positive phase* and the *negative phase*. A weight grows if its two units
# are on together more often with the data than without it.
#
# By hand, for the training case $v$ = 11 and the weight between $v_1$ and $h_1$:
#
# - Clamped, only the table's row for $v$ = 11 counts. Both units are on where $h$ is 10 or 11, so
#   the mean is $(7.39 + 7.39) / 18.50 = 0.799$.
# - Free, the whole table counts. Both are on where $v$ and $h$ are each 10 or 11, so the mean is
#   $(7.39 + 2.72 + 7.39 + 7.39) / 39.69 = 0.627$.
#
# The gradient is $0.799 - 0.627 = 0.172$.

# %% question="q_weight_gradient"

# %% [markdown]
# ### Exercise: `clamped_means`
#
# One function can do both phases. It clamps the **first** `len(v)` units to `v` and averages over
# the others, exactly. If `v` is empty, nothing is clamped and you get the free means. If `v` has
# all $n$ units, a single state is left. Use `all_states` and your `boltzmann_energy`.


# %% exercise="clamped_means"
def clamped_means(v, W, b):
    """The means of s_i s_j and of s_i, given that the first m units equal v.

    v: (m,), one training case, with 0 <= m <= n.
    W: (n, n). b: (n,).
    Returns (pairs, units): pairs[i, j] is the mean of s_i s_j, (n, n), its diagonal included,
    and units[i] is the mean of s_i, (n,).
    In four_units(), pairs[0, 2] is 0.799 for v = [1, 1] and 0.627 for v = [].
    """
    ### BEGIN SOLUTION
    s = all_states(len(b))
    s = s[np.all(s[:, : len(v)] == v, axis=1)]
    scores = np.exp(-boltzmann_energy(s, W, b))
    p = scores / np.sum(scores)
    return s.T @ (p[:, None] * s), p @ s
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `boltzmann_gradient`
#
# Return the exact gradient of the **mean** log-likelihood of the rows of `data`, pointing
# **uphill**. The first `data.shape[1]` units are visible, and there may be no hidden units at all.
# A row that occurs twice counts twice.
#
# `W[i, j]` and `W[j, i]` are one parameter, and both places in `dW` hold its whole derivative: the
# clamped minus the free mean of $s_i s_j$, neither halved nor doubled. That goes for every pair,
# even one whose weight is now zero. No unit has a weight to itself, so the diagonal of `dW` is
# zero.


# %% exercise="boltzmann_gradient"
def boltzmann_gradient(data, W, b):
    """The exact gradient of the mean log-likelihood.

    data: (rows, visible), of 0.0 and 1.0, with 1 <= visible <= n.
    W: (n, n). b: (n,).
    Returns (dW, db): (n, n) and (n,).
    In four_units(), data = [[1, 1]] gives dW[0, 2] = 0.172 and db[0] = 0.229.
    """
    ### BEGIN SOLUTION
    pairs, units = zip(*[clamped_means(v, W, b) for v in data], strict=True)
    free_pairs, free_units = clamped_means(np.array([]), W, b)
    dW = np.mean(pairs, axis=0) - free_pairs
    np.fill_diagonal(dW, 0)
    return dW, np.mean(units, axis=0) - free_units
    ### END SOLUTION


# %% [markdown]
# Now let your gradient learn *exclusive or*. The training cases are 000, 011, 101 and 110: the
# third unit is on when exactly one of the first two is. For any two of the units, all four
# combinations occur equally often. What can a machine make of that, if it learns only from how
# often pairs of units are on?

# %% demo="boltzmann_gradient"
data = np.array([[0.0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
steps, curves = np.arange(0, 801, 20), {2: [], 0: []}
for hidden, curve in curves.items():
    n = 3 + hidden
    upper, b = np.triu(np.random.default_rng(2).normal(0, 1, (n, n)), 1), np.zeros(n)
    for step in range(steps[-1] + 1):
        W = upper + upper.T
        if step in steps:
            curve.append(exact_log_likelihood(data, W, b))
        dW, db = boltzmann_gradient(data, W, b)
        upper, b = upper + np.triu(dW, 1), b + db

### PICTURE
fig, ax = figure()
for (hidden, curve), style in zip(curves.items(), ["-", "--"], strict=False):
    ax.plot(steps, curve, style, linewidth=2, label=f"{hidden} hidden units")
ax.axhline(np.log(1 / 4), color="black", linestyle=":", label="best possible, log(1/4)")
ax.set(xlabel="gradient steps", ylabel="mean log-likelihood", title="Learning exclusive or")
ax.legend()

# %% [markdown]
# With no hidden units, learning stops at $\log(1/8) = -2.08$, where the gradient is zero. That
# machine is three fair coins: it matches every pair's mean, and it has learned nothing of the rule.
# Hidden units can stand for combinations of visible ones, and with two of them the machine climbs
# towards the best possible value, at which each training case has probability 1/4.

# %% question="q_matched_means"

# %% [markdown]
# ## The price: reaching equilibrium
# <!-- builds on: What learning aims at -->
#
# Exact means list $2^n$ states, which is hopeless for 100 units. Instead we can *sample* states and
# average over those.
#
# A **Markov chain** hops between states at random, and where it goes next depends only on where it
# is now. $T_{ij}$ is the probability of going from state $i$ to state $j$, so each row of $T$ sums
# to 1. If the row vector $q$ is the distribution of the state now, then $qT$ is its distribution
# one step later. A distribution $p$ with $pT = p$ is **stationary**.
#
# By hand, take one unit that switches on with probability 0.1 a step, and off with probability 0.3.
# Started off, it is on with probability 0, 0.1, 0.16, 0.196, ..., which approaches 0.25. There the
# two flows balance, $0.75 \times 0.1 = 0.25 \times 0.3$, so that is stationary. The unit keeps on
# switching; it is the *distribution* that has settled. This is called **equilibrium**, and the
# early steps, which still remember the start and are thrown away, are the **burn-in**.
#
# We want a chain whose stationary distribution is the machine's $p(s)$. Hold all units but $i$
# fixed. Turning $i$ on lowers the energy by its **input**,
#
# $$z_i = b_i + \sum_j W_{ij} s_j,$$
#
# so the scores of on and off are in the ratio $e^{z_i}$ to 1, and $Z$ cancels:
#
# $$p(s_i = 1 \mid \text{the others}) = \frac{e^{z_i}}{e^{z_i} + 1} = \operatorname{sigmoid}(z_i).$$
#
# **Gibbs sampling** draws a new value for unit $i$ with this probability. If the state followed $p$
# before, it still does: the other units were not touched, and unit $i$ has just the distribution
# that $p$ gives it beside them. So $p$ is stationary for one update, and hence for a **sweep**,
# which updates every unit in turn. A sweep can lead from any state to any other, and that
# guarantees that the chain approaches $p$ from every start.

# %% question="q_unit_input"

# %% question="q_all_at_once"

# %% [markdown]
# ### Exercise: `boltzmann_gibbs_sweep`
#
# Each row of `s` is a chain of its own, independent of the other rows. Update every unit exactly
# once, **in index order** (0, then 1, and so on), each given the **latest** values of the others.
# Take all randomness from `rng`: `rng.random(size)` gives uniform numbers between 0 and 1. Return
# the new states in a new array.
#
# The check calls your function on thousands of rows and compares how often each state comes up with
# its exact probability, so how you use `rng` is up to you.


# %% exercise="boltzmann_gibbs_sweep"
def boltzmann_gibbs_sweep(s, W, b, rng):
    """One Gibbs sweep of each row.

    s: (rows, n), of 0.0 and 1.0.
    W: (n, n). b: (n,). rng: a numpy.random.Generator.
    Returns s_new: (rows, n), of 0.0 and 1.0. With W and b all zero, each entry is a fair coin.
    """
    ### BEGIN SOLUTION
    s = s.copy()
    for i in range(len(b)):
        p_on = sigmoid(s @ W[i] + b[i])
        s[:, i] = rng.random(len(s)) < p_on
    return s
    ### END SOLUTION


# %% demo="boltzmann_gibbs_sweep"
rng = np.random.default_rng(0)
s, shares = np.zeros((10_000, 4)), [0.0]
for _ in range(10):
    s = np.asarray(boltzmann_gibbs_sweep(s, *four_units(), rng), dtype=float)
    shares.append(np.mean(s[:, 0] * s[:, 2]))

### PICTURE
fig, ax = figure()
ax.plot(shares, "o-", label="your 10,000 chains")
ax.axhline(0.627, color="black", linestyle=":", label="the exact free mean, 0.627")
ax.set(xlabel="sweeps", ylabel="mean of $v_1 h_1$", title="Four units, started all off")
ax.legend()

# %% [markdown]
# After a burn-in of two or three sweeps, your chains give the free mean that we found by hand, and
# they never needed $Z$. For the clamped mean you would hold the visible units fixed and sweep only
# the hidden ones, in a separate chain for each training case.

# %% question="q_phase_costs"

# %% [markdown]
# ## How long is the burn-in?
# <!-- builds on: The price: reaching equilibrium -->
#
# To say how far a chain's distribution $q$ is from $p$, we use the **total variation distance**:
# the least amount of probability that has to be moved from state to state to turn $q$ into $p$. It
# runs from 0, for equal distributions, to 1, for two that share no state. **Find a formula for
# it.** From $(0.5, 0.3, 0.1, 0.1)$ to four equal shares, yours should give 0.3.
#
# The **mixing time** is the number of steps that it takes to bring the distance down to 1/4, from
# the worst start.

# %% [markdown]
# ### Exercise: `distance_to_equilibrium`
#
# There is no sampling here. Follow the distribution itself, step by step.


# %% exercise="distance_to_equilibrium"
def distance_to_equilibrium(start, T, p, n_steps):
    """The total variation distance from p after 0, 1, ..., n_steps steps.

    start: (states,), the distribution of the first state.
    T: (states, states), where T[i, j] is the probability of going from i to j.
    p: (states,), the stationary distribution. n_steps: an integer, 0 or more.
    Returns distances: (n_steps + 1,). For example, start = [1, 0], T = [[0.9, 0.1], [0.3, 0.7]],
    p = [0.75, 0.25] and n_steps = 2 give [0.25, 0.15, 0.09].
    """
    ### BEGIN SOLUTION
    q, distances = start, []
    for _ in range(n_steps + 1):
        distances.append(np.sum(np.abs(q - p)) / 2)
        q = q @ T
    return np.array(distances)
    ### END SOLUTION


# %% [markdown]
# Now take four units that all want to agree. Every pair has the same weight $w$ and every bias is
# $-1.5\,w$, which makes all-off and all-on equally likely. At equilibrium, then, half of all units
# are on. The chains start all on, which is as bad a start as any.
#
# On the left, your sampler runs 1,000 chains. On the right, your distances give the exact mixing
# time, from the 16 by 16 matrix of one sweep, which comes with the lesson.

# %% demo="boltzmann_gibbs_sweep distance_to_equilibrium"
rng, shares = np.random.default_rng(0), {2: [1.0], 3: [1.0], 4: [1.0]}
for w, on in shares.items():
    W, b, s = w * (1 - np.eye(4)), np.full(4, -1.5 * w), np.ones((1000, 4))
    for _ in range(150):
        s = np.asarray(boltzmann_gibbs_sweep(s, W, b, rng), dtype=float)
        on.append(s.mean())

exact, all_on, times = shipped("mixing"), np.eye(16)[-1], []
for T, p in zip(exact["T"], exact["p"], strict=True):
    times.append(np.argmax(np.asarray(distance_to_equilibrium(all_on, T, p, 1200)) <= 1 / 4))
print("Mixing times:", ", ".join(f"{t:,} at w = {w}" for w, t in enumerate(times[1::2], start=1)))

### PICTURE
fig, (left, right) = figure(1, 2)
for (w, on), style in zip(shares.items(), ["-", "--", "-."], strict=False):
    left.plot(on, style, label=f"w = {w}")
left.axhline(0.5, color="black", linestyle=":", label="equilibrium")
left.set(xlabel="sweeps", ylabel="share of units that are on", title="Forgetting the start")
left.legend(loc="upper right", ncols=2)
left.set_ylim(0.42, 1.12)
right.semilogy(exact["w"], times, "o-")
right.set(xlabel="weight w", ylabel="mixing time, in sweeps", title="The price of large weights")

# %% [markdown]
# For large weights the curve is close to a straight line on a log scale: the mixing time grows
# **exponentially**, from 2 sweeps at $w = 1$ to over 1,000 at $w = 5$, with only four units. To get
# from all-on to all-off, a chain that changes one unit at a time has to pass through a state with
# two units on. That state's energy is $2w$ higher, so it is $e^{2w}$ times less likely.
#
# This is the trouble with Boltzmann machines. A good model gives high probability to a few kinds of
# state and very little to what lies between them, and that takes large weights. So the better the
# machine gets, the longer each gradient may take.

# %% question="q_slow_mixing"

# %% [markdown]
# ## Optional: a local rule that knows distant weights
# <!-- builds on: What learning aims at; The price: reaching equilibrium -->
#
# Take a chain of six units with no biases, in which only the two ends are visible:
#
# $$v_1 \overset{w_1}{\longleftrightarrow} h_1 \overset{w_2}{\longleftrightarrow} h_2
# \overset{w_3}{\longleftrightarrow} h_3 \overset{w_4}{\longleftrightarrow} h_4
# \overset{w_5}{\longleftrightarrow} v_2$$
#
# In its two training cases the ends **differ**, once each way round.
#
# **In this section only, units are $-1$ or $+1$,** since 0/1 units would need biases to learn these
# cases. A link's product $s_i s_{i+1}$ is then $+1$ if its units agree and $-1$ if they differ, and
#
# $$-E(s) = \sum_i w_i\, s_i s_{i+1}.$$
#
# So a positive weight says "copy your neighbour", and a negative one says "do the opposite". Pass a
# value down the chain: the ends tend to differ if it is reversed an odd number of times, that is,
# if the **product of all five weights is negative**. To know which way $w_1$ should move, it seems
# that you must know the sign of $w_3$, which touches neither of its units.

# %% question="q_chain_sign"

# %% [markdown]
# Yet the derivation of the learning rule never used the values that units take. The gradient for
# $w_i$ is still the clamped minus the free mean of its own link's product. Can both things be true?
# Compute it.

# %% [markdown]
# ### Exercise: `chain_gradient`
#
# The chain has `len(w) + 1` units, and `w[i]` joins units `i` and `i + 1`. Each row of `ends`
# clamps the **first and the last** unit. As before, return the exact uphill gradient of the mean
# log-likelihood.
#
# The functions for general machines assume 0/1 units, so start afresh from `2 * all_states(n) - 1`,
# which lists the states. A table with a row for each state and a column for each link's product
# gives you both the scores and the things to average.


# %% exercise="chain_gradient"
def chain_gradient(ends, w):
    """The gradient for a chain of -1/+1 units with no biases, whose ends are visible.

    ends: (rows, 2), of -1.0 and 1.0.
    w: (links,), with 1 <= links <= 7.
    Returns dw: (links,). For example, ends = [[1, -1]] and w = [0, 1] give [-0.762, 0].
    """
    ### BEGIN SOLUTION
    s = 2 * all_states(len(w) + 1) - 1
    products = s[:, :-1] * s[:, 1:]
    scores = np.exp(products @ w)
    free = np.average(products, axis=0, weights=scores)
    clamped = [
        np.average(products, axis=0, weights=scores * (s[:, 0] == first) * (s[:, -1] == last))
        for first, last in ends
    ]
    return np.mean(clamped, axis=0) - free
    ### END SOLUTION


# %% demo="chain_gradient"
ends = np.array([[1.0, -1.0], [-1.0, 1.0]])
w3 = np.linspace(-3, 3, 61)
dw1 = [chain_gradient(ends, np.array([1, 1, middle, 1, 1]))[0] for middle in w3]

path = [np.array([1.2, 1.5, 0.8, 1.5, 1.5])]
for _ in range(120):
    path.append(path[-1] + 0.05 * np.asarray(chain_gradient(ends, path[-1])))
path = np.array(path)

### PICTURE
fig, (left, right) = figure(1, 2)
left.plot(w3, dw1, linewidth=2)
left.axvline(0, color="grey", linewidth=0.8)
left.set(xlabel="$w_3$", ylabel="gradient for $w_1$", title="The other four weights are 1")
right.plot(path[:, 0], linewidth=2, label="$w_1$")
right.plot(path[:, 2], "--", linewidth=2, label="$w_3$")
right.axvline(np.argmax(path[:, 2] < 0), color="black", linestyle=":", label="$w_3$ changes sign")
right.set(xlabel="gradient steps", ylabel="weight", title="All five weights learning")
right.legend(loc=(0.53, 0.52))
for ax in (left, right):
    ax.axhline(0, color="grey", linewidth=0.8)

# %% [markdown]
# On the left, only $w_3$ changes, and the gradient for $w_1$ flips its sign. On the right, $w_1$
# falls for as long as $w_3$ is positive, and turns round at the moment that $w_3$ crosses zero.
#
# Nothing was sent back along the chain, as it would be in backpropagation. The news is in the
# clamped mean: with both ends held, how often $v_1$ and $h_1$ agree depends on every link between
# $h_1$ and the far end.

# %% question="q_local_rule"

# %% [markdown]
# ## What to take away
#
# - The gradient for a weight is $\langle s_i s_j \rangle$ with the data clamped, minus the same
#   mean with the machine free. The free term is the gradient of $\log Z$.
# - The rule is local. All that a weight needs to know of the others is in those two means, provided
#   that they are taken at equilibrium.
# - Gibbs sampling reaches equilibrium without $Z$, one unit at a time, but the burn-in can grow
#   exponentially with the weights.
#
# Lessons 5 and 6 cut that price. They restrict the connections so that the clamped means are exact,
# and they start the free chains somewhere better.

# %% [markdown]
# ## What to read next
#
# - Ackley, Hinton and Sejnowski, "A Learning Algorithm for Boltzmann Machines", *Cognitive
#   Science*, 1985: the machine and its learning rule.
# - MacKay, *Information Theory, Inference, and Learning Algorithms*, Cambridge University Press,
#   2003: chapter 43 on Boltzmann machines, and chapter 29 on Monte Carlo methods.
# - Levin and Peres, *Markov Chains and Mixing Times*, second edition, AMS, 2017: chapter 4 on total
#   variation, and chapter 15 on why strong weights mix slowly.

# %% [markdown]
# # 3. The gradient of $\log Z$: a tug of war
#
# To make the training data more probable, raise its scores. But raising scores also raises their
# total, $Z$, and that makes everything *less* probable. Learning is a contest between these two
# effects, and one short identity says exactly how hard the second one pulls.
#
# By the end of this lesson (about 85 minutes) you will be able to:
#
# - derive $\nabla \log Z$ as an expectation under the model, and say when that holds;
# - split a likelihood gradient into its positive and negative phases, and say when they balance;
# - compute both phases exactly for a small restricted Boltzmann machine.
#
# Three *optional* sections, about 50 minutes more, estimate the negative phase from the model's own
# samples, train with it, and have you find the one sound estimator among nine. (In a course, ask
# whether they count towards your grade.)
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("log_z_gradient")`, with the exercise's name, in a new cell. Your
# answers may call each other, and the two functions in the next cell.

# %%
from itertools import product

import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.demos import example
from partition_lab.plots import figure, tiles
from partition_lab.tug import tug_of_war


def sigmoid(x):
    """1 / (1 + exp(-x)), accurate and silent for any x."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(np.negative(x)))


def all_states(n):
    """Every state of n units that are 0 or 1, one to a row: (2**n, n)."""
    return np.array(list(product([0.0, 1.0], repeat=n)))


# %% [markdown]
# ## One parameter, by hand
# <!-- builds on: nothing -->
#
# A model with parameters $\theta$ gives each state $x$ a score $\tilde p(x)$, and the probability
# $p(x) = \tilde p(x) / Z$, where $Z = \sum_x \tilde p(x)$. So
#
# $$\log p(x) = \log \tilde p(x) - \log Z.$$
#
# The first term is usually easy to differentiate. The second depends on $\theta$ as well, through
# every state there is.
#
# Take a coin, with $x$ = 0 or 1 and $\log \tilde p(x) = \theta x$. Its scores are 1 and $e^\theta$,
# and
#
# $$\frac{d}{d\theta} \log Z = \frac{d}{d\theta} \log (1 + e^\theta)
# = \frac{e^\theta}{1 + e^\theta} = p(1).$$
#
# The derivative is a probability: it is the mean of $x$ under the model. And $x$ is just the
# derivative of the log-score. This is no accident.

# %% [markdown]
# ## The identity
# <!-- builds on: One parameter, by hand -->
#
# In general $\theta$ is a vector, and the **gradient** $\nabla$ lists the derivatives with respect
# to each of its entries:
#
# $$\begin{aligned}
# \nabla \log Z &= \frac{1}{Z} \nabla \sum_x \tilde p(x) && \text{chain rule} \\
# &= \frac{1}{Z} \sum_x \nabla \tilde p(x) && \text{gradient inside the sum} \\
# &= \frac{1}{Z} \sum_x \tilde p(x) \, \nabla \log \tilde p(x)
# && \text{as } \nabla \log \tilde p = \nabla \tilde p / \tilde p \\
# &= \sum_x p(x) \, \nabla \log \tilde p(x) && \text{as } p = \tilde p / Z.
# \end{aligned}$$
#
# That is,
#
# $$\boxed{\nabla \log Z = \mathbb{E}_{x \sim p}\left[\nabla \log \tilde p(x)\right]}$$
#
# Two of those steps have conditions.
#
# - The third line needs $\tilde p(x) > 0$ for every $x$. That is automatic if the score is the
#   exponential of something finite.
# - The second line is always right for a finite sum. For continuous $x$ the sum is an integral, and
#   swapping it with the gradient takes care. It is enough that $\tilde p$ is integrable for each
#   $\theta$ and differentiable in $\theta$, and that the size of $\nabla \tilde p$ stays below one
#   integrable function of $x$ for all nearby $\theta$.
#
# Most models meet both. One that does not is $\tilde p(x) = 1$ for $0 \le x \le \theta$, and 0
# elsewhere. Inside that range the score ignores $\theta$, so the identity would give 0. Yet
# $Z = \theta$, so $\log Z$ has the derivative $1 / \theta$. All of the change is at the moving
# edge.

# %% question="q_expected_feature"

# %% question="q_identity_needs"

# %% [markdown]
# ### Exercise: `log_z_gradient`
#
# In a **log-linear** model each state has a vector of **features** $f(x)$, and
# $\log \tilde p(x) = f(x) \cdot \theta$. The gradient of a log-score is then simply $f(x)$. The
# array `features` has one row for every state, so `features @ theta` is all of the log-scores.
#
# Log-scores may be as large as $\pm 10{,}000$, where `np.exp` overflows. These two are safe at any
# size: `np.logaddexp(s, t)` is $\log(e^s + e^t)$, and `np.logaddexp.reduce(a)` is $\log \sum e^a$.
# Here and in every exercise, leave the arguments as they were.


# %% exercise="log_z_gradient"
def log_z_gradient(theta, features):
    """The gradient of log Z with respect to theta, where log p~ = features @ theta.

    theta: (d,). features: (states, d).
    Returns gradient: (d,). For example, theta = [log(3)] and features = [[0], [1]] give [0.75].
    """
    ### BEGIN SOLUTION
    log_scores = features @ theta
    p = np.exp(log_scores - np.logaddexp.reduce(log_scores))
    return p @ features
    ### END SOLUTION


# %% [markdown]
# Your function takes no derivative, so test it against one. Here is a die whose faces $x$ = 1 to 6
# have the log-scores $\theta x$.

# %% demo="log_z_gradient"
faces, thetas = np.arange(1.0, 7.0), np.linspace(-3, 3, 241)
log_z = np.logaddexp.reduce(np.outer(thetas, faces), axis=1)
yours = [log_z_gradient(np.array([theta]), faces[:, None])[0] for theta in thetas[::12]]

### PICTURE
fig, (left, right) = figure(1, 2)
left.plot(thetas, log_z, linewidth=2)
left.set(xlabel=r"$\theta$", ylabel="log Z", title="A loaded die")
right.plot(thetas, np.gradient(log_z, thetas), linewidth=2, label="slope, by finite differences")
right.plot(thetas[::12], yours, "o", label="your expectation")
right.set(xlabel=r"$\theta$", ylabel="slope of log Z", title="The slope is the mean face")
right.legend(loc="lower right", fontsize="small")

# %% [markdown]
# At $\theta = 0$ the die is fair, and the slope is 3.5. As $\theta$ grows the die nearly always
# shows 6, and the slope approaches 6.

# %% [markdown]
# ## The two phases
# <!-- builds on: The identity -->
#
# Average $\log p(x)$ over the training data, take the gradient, and use the identity:
#
# $$\nabla\, \text{mean log-likelihood} =
# \underbrace{\mathbb{E}_{x \sim \text{data}}\left[\nabla \log \tilde p(x)\right]}_{
# \text{positive phase}}
# - \underbrace{\mathbb{E}_{x \sim p}\left[\nabla \log \tilde p(x)\right]}_{\text{negative phase}}$$
#
# It is the same quantity, averaged twice. The **positive phase** pulls scores up where the *data*
# is. The **negative phase** pulls them down where the *model* thinks the data is.
#
# By hand: a coin with the log-score $\theta x$ has landed 1, 1, 0, 1, so the positive phase is
# 0.75. At $\theta = 0$ the negative phase is 0.5, the gradient is 0.25, and $\theta$ rises. It
# stops at $\theta = \log 3$, where $p(1) = 0.75$ too.

# %% question="q_net_pull"

# %% [markdown]
# ### Exercise: `log_linear_gradient`
#
# Each example in `data` is a state, given as the index of its row in `features`. States may repeat.
# In all of these lessons a gradient points **uphill** on the **mean** log-likelihood, so learning
# *adds* it to the parameters. (Many libraries use the gradient of a loss, which has the opposite
# sign.)


# %% exercise="log_linear_gradient"
def log_linear_gradient(theta, features, data):
    """The gradient of the mean log-likelihood with respect to theta.

    theta: (d,). features: (states, d). data: (examples,), integers from 0 to states - 1.
    Returns gradient: (d,). For example, the coin above at theta = [0] gives [0.25].
    """
    ### BEGIN SOLUTION
    return np.mean(features[data], axis=0) - log_z_gradient(theta, features)
    ### END SOLUTION


# %% [markdown]
# ## The tug of war
# <!-- builds on: The two phases -->
#
# Below, your gradient trains two models of nine states on the same data. The left one has a
# parameter for each state, so it can take any shape. The right one has only the features $x$ and
# $x^2$ (with $x$ centred and scaled). Each dot is a state's probability. The arrows are the pulls
# on its log-score: up in proportion to its share of the data, and down in proportion to its
# probability. The lower plots follow the whole run: the size of the gradient, and how much
# probability would have to move for the model to equal the data.
#
# Press play or drag the slider, and then try other data. Which model will come to rest? If you see
# no slider, the dotted lines show where the models end up. When you reopen the notebook, the
# picture is still there; for the slider, choose *Run > Run All Cells*.

# %% demo="log_z_gradient log_linear_gradient"
tug_of_war(log_linear_gradient, log_z_gradient)

# %% [markdown]
# Both come to rest. On the left, a state's score rises while its upward arrow is the longer one,
# and gaining probability lengthens its downward arrow. The contest ends when the model equals the
# data. Neither side has let go: the pulls are as strong as ever, and equal.
#
# On the right the gradient falls to zero too, though the model does not equal the data and the
# arrows on single states do not match. This model cannot move one state alone. It stops once its
# means of $x$ and $x^2$ are those of the data, because its gradient sees nothing else. So *if* the
# model equals the data the gradient is zero, but the reverse does not follow.

# %% question="q_gradient_is_zero"

# %% [markdown]
# ## A model with hidden units
# <!-- builds on: One parameter, by hand -->
#
# Choosing features by hand only goes so far. A **restricted Boltzmann machine** (RBM) learns its
# own. It has visible units $v$, such as pixels, and hidden units $h$, each 0 or 1. Every visible
# unit is connected to every hidden one, and there are no connections within a layer. The parameters
# are a **weight** $W_{ij}$ between visible unit $i$ and hidden unit $j$, and the units' **biases**
# $b_i$ and $c_j$. A joint state has the score $e^{-E}$, so low **energy** means high probability:
#
# $$E(v, h) = -v \cdot b - h \cdot c - v^\top W h.$$
#
# The data shows only $v$, so the score of $v$ is the total over all $h$. The **free energy** is the
# energy that would give this score:
#
# $$\tilde p(v) = \sum_h e^{-E(v, h)}, \qquad F(v) = -\log \tilde p(v).$$
#
# With 500 hidden units that sum has $2^{500}$ terms, and yet it takes microseconds. Once $v$ is
# fixed, no hidden unit meets any other. Each meets only its own **input**,
# $z_j = c_j + \sum_i v_i W_{ij}$. **Use that to find a formula for $F(v)$** with one term for each
# hidden unit, and no sum over $h$.
#
# By hand, here is **the tiny RBM**, with one unit in each layer, $W = \log 3$ and no biases:
#
# | | score with $h = 0$ | score with $h = 1$ | $\tilde p(v)$ | $F(v)$ | $p(v)$ |
# | --- | --- | --- | --- | --- | --- |
# | $v = 0$ | 1 | 1 | 2 | $-\log 2$ | 1/3 |
# | $v = 1$ | 1 | 3 | 4 | $-\log 4$ | 2/3 |
# | | | | $Z = 6$ | | |

# %% question="q_small_free_energy"

# %% [markdown]
# ### Exercise: `free_energy`
#
# Each row of `v` is one visible state. Listing every $h$ would pass the check, but `rbm_statistics`
# needs the short formula. One test has weights in the thousands, so avoid an `np.exp` that can
# overflow.


# %% exercise="free_energy"
def free_energy(v, W, b, c):
    """F(v) for each row of v.

    v: (rows, visible). W: (visible, hidden). b: (visible,). c: (hidden,).
    Returns F: (rows,). For example, zero parameters give -hidden * log(2) in every row.
    """
    ### BEGIN SOLUTION
    return -(v @ b) - np.sum(np.logaddexp(0, v @ W + c), axis=1)
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `rbm_log_z`
#
# $Z = \sum_v e^{-F(v)}$, and this sum does not split into factors. Its states have to be listed,
# which `all_states` does. The tests use at most 8 units a layer. Here too, weights and biases may
# be in the thousands.


# %% exercise="rbm_log_z"
def rbm_log_z(W, b, c):
    """log Z of an RBM, exactly.

    W: (visible, hidden). b: (visible,). c: (hidden,).
    Returns log_z: a number. For example, zero parameters give (visible + hidden) * log(2).
    """
    ### BEGIN SOLUTION
    return np.logaddexp.reduce(-free_energy(all_states(len(b)), W, b, c))
    ### END SOLUTION


# %% [markdown]
# ## The phases of an RBM
# <!-- builds on: The two phases; A model with hidden units -->
#
# Both phases average the same thing, $\nabla \log \tilde p(v) = -\nabla F(v)$. Its entries, one for
# each $W_{ij}$, $b_i$ and $c_j$, are the RBM's **statistics**. The positive phase is their mean
# over the data, and the negative phase is their mean under the model.
#
# **Differentiate your formula for $F$.** It helps to see that, given $v$, hidden unit $j$ is a coin
# whose parameter $\theta$ is its input $z_j$. The result can be written with nothing but $v$ and
# the **hidden means**, $\bar h_j = p(h_j = 1 \mid v)$. In the tiny RBM the statistics for
# $(W, b, c)$ should come out as $(0, 0, 1/2)$ at $v = 0$ and $(3/4, 1, 3/4)$ at $v = 1$.

# %% [markdown]
# ### Exercise: `rbm_statistics`
#
# Return the **mean** of each statistic over the rows of `v`, as `(dW, db, dc)`: each part is named
# after its parameter, and has the same shape. Nothing is drawn at random. When the rows are the
# data, this is the positive phase. Why are you not given `b`?


# %% exercise="rbm_statistics"
def rbm_statistics(v, W, c):
    """The gradient of log p~(v), averaged over the rows of v.

    v: (rows, visible). W: (visible, hidden). c: (hidden,).
    Returns (dW, db, dc): (visible, hidden), (visible,) and (hidden,).
    For example, the tiny RBM with v = [[0], [1]] gives ([[0.375]], [0.5], [0.625]).
    """
    ### BEGIN SOLUTION
    h = sigmoid(v @ W + c)
    return v.T @ h / len(v), np.mean(v, axis=0), np.mean(h, axis=0)
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `rbm_log_z_gradient`
#
# The negative phase averages the same statistics over *every* visible state, each weighted by its
# probability $p(v) = e^{-F(v)} / Z$. For the tiny RBM that is
# $\frac13 (0, 0, \frac12) + \frac23 (\frac34, 1, \frac34) = (\frac12, \frac23, \frac23)$.
#
# Return $\nabla \log Z$ itself: the minus sign comes later. Weights and biases may again be in the
# thousands.


# %% exercise="rbm_log_z_gradient"
def rbm_log_z_gradient(W, b, c):
    """The gradient of log Z, exactly.

    W: (visible, hidden). b: (visible,). c: (hidden,).
    Returns (dW, db, dc), with the shapes of W, b and c.
    For example, zero parameters give 0.25 throughout dW, and 0.5 throughout db and dc.
    """
    ### BEGIN SOLUTION
    v = all_states(len(b))
    p = np.exp(-free_energy(v, W, b, c) - rbm_log_z(W, b, c))
    h = sigmoid(v @ W + c)
    return v.T @ (p[:, None] * h), p @ v, p @ h
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `rbm_log_likelihood_gradient`
#
# Now let the two phases pull against each other. The rows of `v` are the data, and the gradient
# points uphill on their mean log-likelihood.


# %% exercise="rbm_log_likelihood_gradient"
def rbm_log_likelihood_gradient(v, W, b, c):
    """The exact gradient of the mean of log p(v) over the rows of v.

    v: (rows, visible). W: (visible, hidden). b: (visible,). c: (hidden,).
    Returns (dW, db, dc), with the shapes of W, b and c.
    For example, the tiny RBM with v = [[1]] gives ([[1/4]], [1/3], [1/12]).
    """
    ### BEGIN SOLUTION
    positive, negative = rbm_statistics(v, W, c), rbm_log_z_gradient(W, b, c)
    return tuple(up - down for up, down in zip(positive, negative, strict=True))
    ### END SOLUTION


# %% [markdown]
# A gradient is easy to get subtly wrong, and easy to check. Move one parameter a little each way,
# and see how much the log-likelihood, $-F(v) - \log Z$, changes.

# %% demo="free_energy rbm_log_z rbm_log_likelihood_gradient"
rng = np.random.default_rng(0)
v = all_states(4)[[3, 5, 5, 14]]
model = [rng.normal(size=shape) for shape in [(4, 3), 4, 3]]
gradient = rbm_log_likelihood_gradient(v, *model)


def moved(part, at, by):
    copy = [x.copy() for x in model]
    copy[part][at] += by
    return -np.mean(free_energy(v, *copy)) - rbm_log_z(*copy)


for part, name in enumerate(["dW", "db", "dc"]):
    places = np.ndindex(model[part].shape)
    slopes = [(moved(part, at, 1e-5) - moved(part, at, -1e-5)) / 2e-5 for at in places]
    gap = np.max(np.abs(np.ravel(gradient[part]) - slopes))
    print(
        f"{name}: the slopes reach {np.max(np.abs(slopes)):.2f}; yours differ by {gap:.0e} at most"
    )

# %% [markdown]
# A gap below about $10^{-8}$ is only the rounding in those slopes.

# %% [markdown]
# ### What the phases cost
#
# The two phases are very unequal in cost. The positive one looks at each example once. The negative
# one lists every visible state, and each extra unit doubles the list. We could have summed out the
# visible layer and listed the hidden one, but that helps only if the hidden layer is small.

# %% question="q_hard_phase"

# %% [markdown]
# ## Optional: fantasy particles
# <!-- builds on: The phases of an RBM -->
#
# Here is why it matters so much that $\nabla \log Z$ is an expectation. An expectation need not be
# summed: it can be estimated by an average over samples, which is called a **Monte Carlo**
# estimate. If $v^{(1)}, \dots, v^{(n)}$ are drawn from the model,
#
# $$\nabla \log Z \approx \frac{1}{n} \sum_{k=1}^n \nabla \log \tilde p\left(v^{(k)}\right).$$
#
# No factor $p(v)$ appears, since likely states simply turn up more often. The estimate is unbiased,
# and with independent samples its error falls like $1 / \sqrt{n}$, however many states there are.
#
# The samples are called **fantasy particles**, or *hallucinations*: they are what the model
# imagines with no data in front of it. They are not its most probable states, but a fair sample of
# all that it believes. Learning raises the scores of what is seen, and lowers the scores of what is
# imagined.
#
# Crick and Mitchison suggested in 1983 that dreaming does a similar job, with the sleeping brain
# making up experiences in order to *unlearn* them. The day would be the positive phase and the
# night the negative one. It is a good way to remember the algorithm, and only a conjecture about
# brains.

# %% question="q_what_fantasies_are"

# %% [markdown]
# ### Exercise: `fantasy_particles`
#
# Our RBMs are small enough to sample exactly: list the visible states with their probabilities, and
# draw from the list. `rng.choice(k, size=n, p=p)` draws `n` numbers from 0 to `k - 1`, with the
# probabilities `p`.
#
# Each row is an independent draw, so states may repeat and are in no special order. Take all of
# your randomness from `rng`. The check judges the distribution of many rows, so any correct way of
# drawing them passes.


# %% exercise="fantasy_particles"
def fantasy_particles(W, b, c, n, rng):
    """n independent samples from p(v).

    W: (visible, hidden). b: (visible,). c: (hidden,). n: an int. rng: a NumPy Generator.
    Returns particles: (n, visible), of 0 and 1. For the tiny RBM, about 2/3 of the rows are [1].
    """
    ### BEGIN SOLUTION
    v = all_states(len(b))
    p = np.exp(-free_energy(v, W, b, c) - rbm_log_z(W, b, c))
    return v[rng.choice(len(v), size=n, p=p)]
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `monte_carlo_gradient`
#
# Estimate the log-likelihood gradient, given the data `v` and some particles that have already been
# drawn. There need not be as many particles as examples. Use $\bar h$ in both phases. You are not
# given `b`: it has had its say already, in which particles were drawn.


# %% exercise="monte_carlo_gradient"
def monte_carlo_gradient(v, particles, W, c):
    """The gradient of the mean log-likelihood, with the negative phase taken from the particles.

    v: (rows, visible). particles: (n, visible). W: (visible, hidden). c: (hidden,).
    Returns (dW, db, dc). For example, particles equal to v give zeros.
    """
    ### BEGIN SOLUTION
    positive, negative = rbm_statistics(v, W, c), rbm_statistics(particles, W, c)
    return tuple(up - down for up, down in zip(positive, negative, strict=True))
    ### END SOLUTION


# %% demo="rbm_log_likelihood_gradient fantasy_particles monte_carlo_gradient"
rng = np.random.default_rng(0)
v = all_states(4)[[3, 5, 5, 14]]
W, b, c = (rng.normal(size=shape) for shape in [(4, 3), 4, 3])
exact = np.asarray(rbm_log_likelihood_gradient(v, W, b, c)[0])


def estimates(n, runs=60):
    batches = (np.asarray(fantasy_particles(W, b, c, n, rng), float) for _ in range(runs))
    return np.array([monte_carlo_gradient(v, particles, W, c)[0] for particles in batches])


sizes = np.array([1, 4, 16, 64, 256])
errors = [np.sqrt(np.mean((estimates(n) - exact) ** 2)) for n in sizes]
few = estimates(16).reshape(-1, W.size)

### PICTURE
fig, (left, right) = figure(1, 2)
left.plot(np.tile(exact.ravel(), len(few)), few.ravel(), ".", alpha=0.3, label="one estimate")
left.plot(exact.ravel(), few.mean(axis=0), "D", label=f"the mean of {len(few)}")
left.axline((0, 0), slope=1, color="black", linewidth=1, label="exact")
left.set(xlabel="exact entry of dW", ylabel="estimate", title="16 particles: noisy, but unbiased")
right.loglog(sizes, errors, "o-", label="your estimate")
right.loglog(sizes, errors[2] * np.sqrt(16 / sizes), "--", label=r"falling as $1 / \sqrt{n}$")
right.set(xlabel="particles, n", ylabel="root mean square error", title="More particles")
right.set_ylim(0.005, 1)
left.legend()
right.legend()

# %% [markdown]
# Any one estimate is off, but they scatter around the truth. The scatter remains even if the model
# is perfect: the phases then cancel on average, and not for each batch of particles.

# %% question="q_more_particles"

# %% [markdown]
# ## Optional: learning by dreaming
# <!-- builds on: Optional: fantasy particles -->
#
# Is a rough gradient, from a few fantasy particles, good enough? The data below is five pictures of
# 2 × 3 pixels, out of the 64 that are possible: three bars and two stripes. An RBM with four hidden
# units learns them three times from the same start: with your exact gradient, with 20 fresh
# particles a step, and with no negative phase at all. (The last run is cut short once it is plainly
# lost.)

# %% demo="free_energy rbm_log_z rbm_statistics rbm_log_likelihood_gradient fantasy_particles monte_carlo_gradient"
data = np.vstack([np.tile(np.eye(3), 2), np.repeat(np.eye(2), 3, axis=1)])
rng = np.random.default_rng(0)
start = [rng.normal(0, 0.5, (6, 4)), np.zeros(6), np.zeros(4)]


def dream(model):
    return np.asarray(fantasy_particles(*model, 20, rng), float)


gradients = {
    "exact": lambda W, b, c: rbm_log_likelihood_gradient(data, W, b, c),
    "20 particles": lambda W, b, c: monte_carlo_gradient(data, dream([W, b, c]), W, c),
    "positive phase only": lambda W, b, c: rbm_statistics(data, W, c),
}
curves, fantasies = {}, {"before training": dream(start)}
for name, gradient in gradients.items():
    model, curve = start, []
    while len(curve) <= 600 and min(curve, default=0) > -30:
        curve.append(-np.mean(free_energy(data, *model)) - rbm_log_z(*model))
        model = [x + 0.5 * np.asarray(dx) for x, dx in zip(model, gradient(*model), strict=True)]
    curves[name], fantasies[name] = curve, dream(model)
    print(f"{name}: the mean log-likelihood is {curve[-1]:.2f} at step {len(curve) - 1}")

### PICTURE
fig, ax = figure(figsize=(7, 3.4))
for (name, curve), style in zip(curves.items(), ["-", "--", ":"], strict=False):
    ax.plot(curve, style, linewidth=2, label=name)
ax.axhline(-np.log(5), color="black", linewidth=1, label="the best possible, log(1/5)")
ax.set(xlabel="step", ylabel="mean log-likelihood", ylim=(-6, -1.3), title="Three ways to train")
ax.set_xscale("symlog", linthresh=1, linscale=0.4)
ax.set_xticks(ticks := [0, 1, 3, 10, 30, 100, 300, 600], labels=ticks)
ax.set_xlim(0, 600)
ax.legend(loc="lower right")

fig, axes = figure(1, 4, figsize=(10, 2.6))
tiles(axes[0], data, (2, 3), columns=3, title="the data")
for ax, name in zip(axes[1:], [name for name in fantasies if name != "exact"], strict=False):
    tiles(ax, fantasies[name], (2, 3), columns=4, title=f"fantasies:\n{name}")

# %% [markdown]
# Twenty particles do nearly as well as the sum over all states, because their errors average out
# from step to step. The fantasies begin as noise and end as mostly bars and stripes. A few strays
# are to be expected, since these are samples and the model is not perfect.
#
# With the positive phase alone the examples' scores rise at every step, yet their probability
# collapses. Every pixel is on in some example, so every weight grows, and the picture with *all*
# pixels on gains more than any real one. The model ends up sure of something that it has never
# seen.

# %% question="q_never_dreaming"

# %% [markdown]
# ## Optional: which estimator is sound?
# <!-- builds on: Optional: fantasy particles -->
#
# Nine people have each written a Monte Carlo estimate of an RBM's likelihood gradient, with as many
# particles as they saw fit. One is sound. The others have bugs, some of them the same bug, and all
# nine return plausible numbers. You cannot read their code, but each has been run 100 times on the
# same data and the same model, and you have every `dW` that came back.

# %% [markdown]
# ### Exercise: `diagnose_gradients`
#
# Write the experiment that finds the sound one. Think first: what does a sound estimator promise,
# and what does it not?
#
# Exactly one suspect is sound, and the margin is wide: it keeps its promise to within 0.03 in every
# entry of `dW`, and each of the others breaks it by more than 0.1 in some entry. The check tries 12
# line-ups, with new models and in new orders, and you must be right on all of them.
# `example("diagnose_gradients")` gives you the arguments of one, to try ideas on.


# %% exercise="diagnose_gradients"
def diagnose_gradients(estimates, v, W, b, c):
    """Which suspect's estimates come from a sound Monte Carlo gradient?

    estimates: (suspects, runs, visible, hidden), the dW of each run of each suspect.
    v: (rows, visible), the data. W: (visible, hidden). b: (visible,). c: (hidden,).
    Returns sound: an integer, the sound suspect's index, counted from 0.
    """
    ### BEGIN SOLUTION
    exact, _, _ = rbm_log_likelihood_gradient(v, W, b, c)
    bias = np.mean(estimates, axis=1) - exact  # average first: the noise cancels, the bias stays
    return np.argmin(np.max(np.abs(bias), axis=(1, 2)))
    ### END SOLUTION


# %% demo="rbm_log_likelihood_gradient diagnose_gradients"
estimates, v, W, b, c = example("diagnose_gradients")
sound = diagnose_gradients(estimates, v, W, b, c)
exact = np.asarray(rbm_log_likelihood_gradient(v, W, b, c)[0])

### PICTURE
fig, axes = figure(3, 3, sharex=True, sharey=True, figsize=(10, 6))
for i, (ax, runs) in enumerate(zip(axes.flat, estimates, strict=True)):
    errors = (runs - exact).reshape(len(runs), -1)
    ax.plot(errors.T, ".", color="C0", alpha=0.15)
    ax.axhline(0, color="black", linewidth=1)
    ax.set_title(f"suspect {i}" + ": your choice" * int(i == sound))
fig.supxlabel("entry of dW")
fig.supylabel("estimate minus exact")

# %% [markdown]
# Each dot is one run. Is the suspect that you chose the one whose single runs come closest? Which
# kind of error would a thousand small steps of training forgive?

# %% [markdown]
# ## What to take away
#
# - $\nabla \log Z = \mathbb{E}_p[\nabla \log \tilde p]$, if scores are positive and the gradient
#   can go inside the sum or integral.
# - The likelihood gradient is one quantity averaged twice: over the data, minus over the model.
# - It is zero if the model equals the data. It can also be zero when the model does not.
# - An RBM's positive phase is cheap and exact. Its negative phase is an exponential sum, which
#   samples from the model can estimate without bias.
#
# Every negative phase here, exact or sampled, listed all the states, and so found $Z$ after all.
# Drawing samples *without* $Z$ takes a Markov chain, and that is where lessons 4 and 5 begin.

# %% [markdown]
# ## What to read next
#
# - Goodfellow, Bengio and Courville, *Deep Learning*, MIT Press, 2016, sections 18.1 and 18.2: the
#   identity and the two phases.
# - Fischer and Igel, "Training Restricted Boltzmann Machines: An Introduction", *Pattern
#   Recognition*, 2014: the RBM from first principles.
# - Crick and Mitchison, "The Function of Dream Sleep", *Nature*, 1983: the conjecture that we dream
#   in order to forget.

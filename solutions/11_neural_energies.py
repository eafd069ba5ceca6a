# %% [markdown]
# # 11. Neural energies
#
# Take any network that turns a point into one number, and call that number an energy. You now have
# a probability density, as flexible as the network, and a partition function that nobody can
# compute. This lesson trains such a model by maximum likelihood, with samples from **Langevin
# dynamics**: gradient descent on the energy, shaken by just the right amount of noise.
#
# By the end of this lesson (about 85 minutes) you will be able to:
#
# - sample from a density with nothing but its gradient, and say exactly how biased that is;
# - remove the bias by refusing some of the moves;
# - train a neural energy with a replay buffer;
# - show that a model can give excellent samples and still be a very bad density.
#
# An *optional* section, about 15 minutes more, has you find the one sound Langevin step among
# nine. (In a course, ask whether it counts towards your grade.)
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("mala_step")`, with the exercise's name, in a new cell. An answer
# may call your earlier answers, and must leave its arguments as they were.

# %%
import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.demos import example
from partition_lab.plane import Adam, Blobs, Network, exact_samples, normalised
from partition_lab.plots import dots, figure, heights


def ring_log_p_tilde(x):
    """A ring of radius 2 and width 0.3: (rows, 2) to (rows,)."""
    return -((np.linalg.norm(x, axis=-1) - 2) ** 2) / (2 * 0.3**2)


def ring_grad_log_p(x):
    """Its gradient: (rows, 2) to (rows, 2)."""
    return (2 / np.linalg.norm(x, axis=-1, keepdims=True) - 1) * np.asarray(x) / 0.3**2


def three_blobs():
    """The source of our data. Its blobs hold 50%, 30% and 20% of the probability."""
    return Blobs(np.array([[-1.3, -0.8], [1.3, -0.8], [0, 1.4]]), np.array([0.5, 0.3, 0.2]), 0.4)


def train_net(gradient, advance, restart, rng, updates=1000):
    """Climb `gradient` on 5,000 points, with 1,000 chains of which `advance` moves 100 an update.

    Returns the network, the chains, and the exact log-likelihood of new data every 100 updates.
    """
    data, held_out = three_blobs().draw(5000, rng), three_blobs().draw(5000, rng)
    net, adam, buffer = Network.untrained(32, rng), Adam(), rng.uniform(-3, 3, (1000, 2))
    curve = {0: normalised(net.log_p_tilde)(held_out).mean()}
    for update, rate in enumerate(np.linspace(0.03, 0, updates), 1):
        chosen, batch = rng.choice(1000, 100, replace=False), rng.choice(data, 100)
        buffer = np.asarray(advance(buffer, chosen, net.grad_log_p, 0.02, 20, restart, rng))
        uphill = gradient(batch, buffer[chosen], net.energy_slopes)
        net = Network(net.theta + rate * adam.direction(uphill))
        if update % 100 == 0:
            curve[update] = normalised(net.log_p_tilde)(held_out).mean()
    return net, buffer, curve


# %% [markdown]
# ## A sampler made of a gradient
# <!-- builds on: nothing -->
#
# An **energy** $E$ gives a number to every point $x$ of $d$ real coordinates. Low is likely:
#
# $$p(x) = \frac{\tilde p(x)}{Z}, \qquad \tilde p(x) = e^{-E(x)}, \qquad Z = \int \tilde p(x)\,dx.$$
#
# The **partition function** $Z$ is out of reach when $x$ is an image. We will work in the plane,
# where a fine grid gives it, so that every claim can be held against the exact $\log p$. The
# helper's `normalised` and `exact_samples` use that grid. Your own code never will.
#
# One thing is cheap in any dimension. $Z$ does not depend on $x$, so
# $\nabla_x \log p = -\nabla_x E$, which for a network is one backward pass. Following that gradient
# would take every point to a peak and leave it there. To get *samples*, add noise. A **Langevin
# step** of size $\epsilon$ is
#
# $$x' = x + \epsilon\, \nabla_x \log p(x) + \sqrt{2 \epsilon}\; z,
# \qquad z \sim \mathcal N(0, I).$$
#
# Why that much noise? Picture a cloud of points with the density $q$. In a small step, the *drift*
# carries a flow of $\epsilon\, q\, \nabla \log p$ uphill. Noise of variance $2 \epsilon$ spreads
# the cloud from where it is thick to where it is thin, with a flow of $-\epsilon\, \nabla q$. Since
# $p\, \nabla \log p = \nabla p$, the two cancel when $q = p$. A point that takes such steps one
# after another is a **chain**, and $p$ is where a cloud of chains settles, if the steps are tiny.
#
# By hand: $E = x^2 / 2$ has $\nabla \log p = -x$. With $\epsilon = 0.02$, a chain at $x = 3$ drifts
# to $2.94$, and a draw of $z = 0.5$ then takes it to $2.94 + 0.2 \times 0.5 = 3.04$.

# %% question="q_langevin_by_hand"

# %% [markdown]
# ### Exercise: `langevin_step`
#
# Each **row** of `x` is a chain of its own, and every coordinate of every row gets its own noise.
# Take your randomness from `rng`, a NumPy `Generator`, and set no seed. (Some papers write the step
# with $\epsilon / 2$ and $\sqrt \epsilon$. Their $\epsilon$ is twice ours.)
#
# The check calls your function many times and compares the distribution of its results with the
# right one, so you may draw the numbers in any way and in any order.


# %% exercise="langevin_step"
def langevin_step(x, grad_log_p, eps, rng):
    """One Langevin step for every row.

    x: (rows, d).  grad_log_p: a function from (rows, d) to (rows, d).  eps: a positive number.
    Returns x_new: (rows, d). For example, with grad_log_p(x) = -x and eps = 0.02, many rows of [3]
    end with a mean of 2.94 and a standard deviation of 0.2.
    """
    ### BEGIN SOLUTION
    return x + eps * grad_log_p(x) + np.sqrt(2 * eps) * rng.standard_normal(x.shape)
    ### END SOLUTION


# %% [markdown]
# Here 2,000 of your chains start all over a square, and take 300 steps on a ring. Above each cloud
# is the mean of the exact $\log p$ at its points, which for true samples is about $-2.75$.

# %% demo="langevin_step"
rng, log_p = np.random.default_rng(0), normalised(ring_log_p_tilde)
clouds = {"exact samples": exact_samples(ring_log_p_tilde, 2000, rng)}
for eps in (0.005, 0.15):
    x = rng.uniform(-3, 3, (2000, 2))
    for _ in range(300):
        x = np.asarray(langevin_step(x, ring_grad_log_p, eps, rng))
    clouds[f"ε = {eps}"] = x

### PICTURE
fig, axes = figure(1, 3, figsize=(10, 3.7))
for ax, (name, x) in zip(axes, clouds.items(), strict=True):
    dots(ax, x, 4.5, f"{name}: {log_p(x).mean():.2f}")

# %% [markdown]
# Small steps find the ring without ever seeing $Z$. Large steps settle too, but on a ring that is
# too thick. That is a **bias**.

# %% [markdown]
# ## The bias, exactly
# <!-- builds on: A sampler made of a gradient -->
#
# On a Gaussian we can say just how large the bias is. Take one dimension and
# $\log \tilde p(x) = -x^2 / (2v)$, so that $p$ has the mean 0 and the variance $v$. A cloud of
# chains has *settled* when one more step leaves its variance as it was.
#
# **Derive the settled variance**, from $v$ and $\epsilon$. With $v = 1$ and $\epsilon = 0.5$ you
# should get $4/3$, and as $\epsilon$ shrinks you should get $v$.

# %% [markdown]
# ### Exercise: `settled_variance`
#
# Give the exact value, with no simulation. In the tests, $0 < \epsilon < 2v$.


# %% exercise="settled_variance"
def settled_variance(variance, eps):
    """The variance at which Langevin chains settle, on a Gaussian that has the given variance.

    variance: a number, the v above.  eps: a number.
    Returns settled: a number. For example, variance = 2 and eps = 0.4 give 2.222.
    """
    ### BEGIN SOLUTION
    kept = (1 - eps / variance) ** 2  # a step turns V into kept * V + 2 eps
    return 2 * eps / (1 - kept)
    ### END SOLUTION


# %% demo="langevin_step settled_variance"
rng, measured = np.random.default_rng(0), {}
for eps in (0.1, 0.4, 0.7, 1.0, 1.3, 1.6):
    x = np.zeros((5000, 1))
    for _ in range(60):
        x = np.asarray(langevin_step(x, np.negative, eps, rng))
    measured[eps] = x.var()
derived = {eps: settled_variance(1.0, eps) for eps in np.linspace(0.01, 1.7, 60)}

### PICTURE
fig, ax = figure()
ax.plot(list(derived), list(derived.values()), linewidth=2, label="your formula")
ax.plot(list(measured), list(measured.values()), "o", label="your chains")
ax.axhline(1, color="black", linestyle=":", label="the variance of p")
ax.set(xlabel="step size ε", ylabel="settled variance", title="A Gaussian with v = 1", ylim=0)
ax.legend()

# %% [markdown]
# Look at your formula as $\epsilon$ nears $2v$. From there on, the drift overshoots the peak by as
# much as it set out to correct, or more, and the chains never settle. So the *narrowest* direction
# of a density limits the step size, while the *widest* decides how far the chains have to travel.

# %% question="q_langevin_bias"

# %% [markdown]
# ## Refusing moves
# <!-- builds on: A sampler made of a gradient -->
#
# There is a way to have large steps and no bias. Treat the step from $x$ to $y$ as a *proposal*,
# and write $q(y \mid x)$ for the density of proposing it. If the chains follow $p$, the flow of
# proposals from $x$ to $y$ is $p(x)\, q(y \mid x)$, and the flow back is $p(y)\, q(x \mid y)$.
# Were the two always equal, a step would leave $p$ as it is. So thin out the larger flow until it
# matches the smaller. Accept the move with the chance
#
# $$A = \min\left(1, \frac{\tilde p(y)\; q(x \mid y)}{\tilde p(x)\; q(y \mid x)}\right),$$
#
# and otherwise **stay at $x$**, which then counts as the next sample. $Z$ has cancelled. This is
# the Metropolis-Hastings rule, and with Langevin proposals it is the **Metropolis-adjusted Langevin
# algorithm**, or MALA.

# %% question="q_acceptance_by_hand"

# %% [markdown]
# ### Exercise: `log_acceptance`
#
# **Derive $q$** from the Langevin step, and with it $\log A$. To test your formula, take
# $\log \tilde p = -x^2 / 2$ and $\epsilon = 0.5$. The move from 1 to 2 has $\log A = -0.375$, and
# the move from 2 to 1 has $\log A = 0$.
#
# Nothing is drawn at random here. Stay on the log scale: $\tilde p$ can be too small for a float.


# %% exercise="log_acceptance"
def log_acceptance(x, y, log_p_tilde, grad_log_p, eps):
    """log A, for a Langevin proposal from each row of x to the same row of y.

    x, y: (rows, d).  log_p_tilde: a function from (rows, d) to (rows,).
    grad_log_p: a function from (rows, d) to (rows, d).  eps: a positive number.
    Returns log_chance: (rows,). For example, the two moves above give [-0.375, 0].
    """

    ### BEGIN SOLUTION
    def log_q(end, start):
        """A Gaussian of variance 2 eps around the drifted start. Its constant cancels."""
        return -np.sum((end - start - eps * grad_log_p(start)) ** 2, axis=1) / (4 * eps)

    return np.minimum(0, log_p_tilde(y) + log_q(x, y) - log_p_tilde(x) - log_q(y, x))
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `mala_step`
#
# Make one proposal for each row. Each row is then accepted or refused as a whole, and independently
# of the others.


# %% exercise="mala_step"
def mala_step(x, log_p_tilde, grad_log_p, eps, rng):
    """One Langevin proposal for every row, accepted with the chance A.

    x: (rows, d).  log_p_tilde, grad_log_p and eps: as for log_acceptance.
    Returns x_new: (rows, d). For example, with log p~ = -x^2 / 2 and eps = 1, about 29% of many
    rows of [0] stay where they are.
    """
    ### BEGIN SOLUTION
    y = langevin_step(x, grad_log_p, eps, rng)
    accepted = rng.random(len(x)) < np.exp(log_acceptance(x, y, log_p_tilde, grad_log_p, eps))
    return np.where(accepted[:, None], y, x)
    ### END SOLUTION


# %% demo="langevin_step mala_step"
rng, log_p = np.random.default_rng(0), normalised(ring_log_p_tilde)
sizes, plain, adjusted, moved = [0.01, 0.03, 0.06, 0.09, 0.12, 0.15], [], [], []
for eps in sizes:
    x = y = rng.uniform(-3, 3, (2000, 2))
    for _ in range(150):
        x = np.asarray(langevin_step(x, ring_grad_log_p, eps, rng))
        before, y = y, np.asarray(mala_step(y, ring_log_p_tilde, ring_grad_log_p, eps, rng))
    plain.append(log_p(x).mean())
    adjusted.append(log_p(y).mean())
    moved.append(np.any(y != before, axis=1).mean())
exact = log_p(exact_samples(ring_log_p_tilde, 20_000, rng)).mean()

### PICTURE
fig, (left, right) = figure(1, 2)
left.plot(sizes, adjusted, "o-", label="MALA")
left.plot(sizes, plain, "s--", label="plain Langevin")
left.axhline(exact, color="black", linestyle=":", label="exact samples")
left.set(xlabel="step size ε", ylabel="mean exact log p", title="On the ring, the bias has gone")
left.legend()
right.plot(sizes, moved, "o-")
right.set(xlabel="step size ε", ylabel="share of moves accepted", title="The price", ylim=(0, 1.05))

# %% [markdown]
# MALA is right at every step size, and pays by standing still more and more. In thousands of
# dimensions the errors of all the coordinates add up in $\log A$, and only very small steps get
# through. So people who train on images mostly leave the test out and live with the bias. We will
# do the same, with a small $\epsilon$.

# %% question="q_mala_facts"

# %% [markdown]
# ## The two phases, for any energy
# <!-- builds on: A sampler made of a gradient -->
#
# Our energy is a network with one hidden layer, in a bowl:
#
# $$E_\theta(x) = \frac{\|x\|^2}{4} + \sum_{j=1}^{32} a_j \tanh(w_j \cdot x + c_j).$$
#
# The bowl is there because the units level off far away, and without it $Z$ would be infinite.
# The vector $\theta$ holds all 128 of the $w$, $c$ and $a$. The helper's `Network` supplies two
# different derivatives. Chains need the one by $x$, `grad_log_p`. Learning needs the one by
# $\theta$, `energy_slopes`, which is $\partial E / \partial \theta$.
#
# We want to climb the mean log-likelihood of the data,
#
# $$L(\theta) = \operatorname{mean}_\text{data}\big[-E_\theta(x)\big]
# - \log \int e^{-E_\theta(x)}\,dx.$$
#
# **Find its gradient.** The first term gives the **positive phase**, a mean over the data. The
# second gives the **negative phase**, which you can write as a mean over the model's own samples.
# Those are called **fantasies**.
#
# To test your formula, take $E = \theta x^2 / 2$, the data $-1$ and $3$, and the one fantasy $2$.
# You should get $-0.5$. The data are wider than the fantasy, so the model is told to widen.

# %% [markdown]
# ### Exercise: `energy_gradient`
#
# Take the fantasies for samples of the model. There need not be as many of them as of the data.


# %% exercise="energy_gradient"
def energy_gradient(data, fantasies, energy_slopes):
    """An estimate of the gradient of L, which points uphill.

    data: (rows, d).  fantasies: (chains, d).
    energy_slopes: a function from any (n, d) points to (n, m), dE/dtheta at each of them.
    Returns gradient: (m,). For example, the case above gives [-0.5].
    """
    ### BEGIN SOLUTION
    return energy_slopes(fantasies).mean(axis=0) - energy_slopes(data).mean(axis=0)
    ### END SOLUTION


# %% question="q_energy_update"

# %% [markdown]
# ## A replay buffer
# <!-- builds on: The two phases, for any energy -->
#
# Every update needs fantasies, and a chain needs hundreds of steps or more to forget its start. But
# one update hardly changes the model, so old fantasies are nearly right for the new one. Keep them
# in a **replay buffer**. For each update, pick some, move them a few steps, use them, and put them
# back. This is *stochastic maximum likelihood* (SML), or *persistent contrastive divergence*, with
# Langevin steps in place of Gibbs steps.
#
# Du and Mordatch (2019) add a twist. Each picked chain is, with a chance of 5%, first **restarted**
# from uniform noise. That sends scouts to places that the old chains never reach, where the model
# may have dug a hole by accident.

# %% question="q_buffer_age"

# %% [markdown]
# ### Exercise: `replay`
#
# Only the rows in `chosen` change. For each of them, independently:
#
# 1. With the chance `restart`, replace the whole row by a new point, each of whose coordinates is
#    uniform from $-3$ to $3$.
# 2. Restarted or not, take `k` plain Langevin steps.
#
# Return a new buffer with every row in its old place, and leave the one that you were given alone.


# %% exercise="replay"
def replay(buffer, chosen, grad_log_p, eps, k, restart, rng):
    """The buffer after its chosen rows have been restarted, or not, and moved.

    buffer: (rows, d).  chosen: (picked,), an array of distinct row numbers.
    grad_log_p and eps: as for langevin_step.  k: an integer, at least 1.  restart: from 0 to 1.
    Returns new_buffer: (rows, d). The update's fantasies are new_buffer[chosen].
    """
    ### BEGIN SOLUTION
    x = buffer[chosen]
    restarted = rng.random((len(x), 1)) < restart
    x = np.where(restarted, rng.uniform(-3, 3, x.shape), x)
    for _ in range(k):
        x = langevin_step(x, grad_log_p, eps, rng)
    new_buffer = buffer.copy()
    new_buffer[chosen] = x
    return new_buffer
    ### END SOLUTION


# %% [markdown]
# Now train. `train_net`, from the first cell, makes 1,000 updates with your two functions, and 20
# steps of size 0.02 in each. The data come from three blobs whose density we know, so we know the
# best log-likelihood that any model could expect, $-2.03$. This takes a few seconds.

# %% demo="energy_gradient replay"
net, buffer, curve = train_net(energy_gradient, replay, 0.05, np.random.default_rng(0))

### PICTURE
fig, axes = figure(1, 4, figsize=(12, 3.3), width_ratios=[1.3, 1, 1, 1])
axes[0].plot(list(curve), list(curve.values()), "o-", label="your network")
axes[0].axhline(-2.03, color="black", linestyle=":", label="the true density")
axes[0].set(xlabel="update", ylabel="exact mean log-likelihood")
axes[0].legend(loc="lower right")
heights(axes[1], three_blobs().log_p, 3, "the true density")
heights(axes[2], normalised(net.log_p_tilde), 3, f"your network: L = {curve[1000]:.2f}")
dots(axes[3], buffer, 3, "its buffer")

# %% [markdown]
# The network ends within a few tenths of the best possible, and training never computed $Z$. Only
# our pictures needed it. Look closely, though: the largest blob has come out too heavy.

# %% [markdown]
# ## Good samples, bad density
# <!-- builds on: A replay buffer -->
#
# Why keep a buffer at all? Set `restart` to 1, and every fantasy is fresh noise after 20 steps.
# Nijkamp and others (2019) call this **short-run** MCMC (Markov chain Monte Carlo), and it makes
# fine images. We train both extremes, at the same cost. For each model, we then look at the
# fantasies that it was trained with, and at exact samples of its density $e^{-E} / Z$.

# %% demo="energy_gradient replay"
rng, runs = np.random.default_rng(0), {}
for name, restart in [("never restarted", 0.0), ("short-run", 1.0)]:
    net, buffer, curve = train_net(energy_gradient, replay, restart, rng)
    runs[name] = buffer, exact_samples(net.log_p_tilde, 1000, rng), curve

### PICTURE
fig, axes = figure(2, 3, figsize=(10, 6.6), width_ratios=[1, 1, 1.3])
lowest = min(min(curve.values()) for *_, curve in runs.values())
for row, (name, (buffer, samples, curve)) in zip(axes, runs.items(), strict=True):
    dots(row[0], buffer, 3, f"{name}: its fantasies", three_blobs().means)
    dots(row[1], samples, 3, "exact samples of its density", three_blobs().means)
    row[2].plot(list(curve), list(curve.values()), "o-")
    row[2].axhline(-2.03, color="black", linestyle=":")
    row[2].set(xlabel="update", ylabel="exact mean log-likelihood", ylim=(lowest - 0.3, -1.7))
    row[2].set(title=f"L = {curve[1000]:.2f}")

# %% [markdown]
# On the left you can hardly tell the two apart. Both sets of fantasies look like the data, down to
# the shares of 50%, 30% and 20%. Yet the short-run density puts nearly everything on one blob, and
# its likelihood is *worse than before training*, when it was a bare bowl.
#
# Nothing went wrong with the optimiser, and the curve shows no sign of coming back. What was
# trained is the whole recipe "start from noise and take 20 steps". It is a good generator, and $p$
# is not what it generates. With 5% of restarts, you saw a little of the same. Even chains that
# are never restarted seldom change blobs, so their model's shares are only roughly right.

# %% question="q_short_run"

# %% question="q_judging_energies"

# %% [markdown]
# ## The same step in PyTorch
# <!-- builds on: A sampler made of a gradient -->
#
# With a deeper network nobody writes the derivatives by hand. You do not need PyTorch for this
# lesson, but here is what you will meet in other people's code. `energy` is any module that maps
# `(rows, d)` to one number a row.
#
# ```python
# def torch_step(x, energy, eps):
#     x = x.detach().requires_grad_()
#     (slope,) = torch.autograd.grad(energy(x).sum(), x)
#     return (x - eps * slope + (2 * eps) ** 0.5 * torch.randn_like(x)).detach()
# ```
#
# The sum gives every row its own gradient in one pass, since no row's energy depends on another
# row. The last `detach` matters too. Your derivation took the fantasies as given points, so no
# derivative by $\theta$ may flow back through the steps that made them.
#
# If you have PyTorch, you may answer the exercises with it, and return tensors. The arguments are
# NumPy arrays and functions that return them, and `torch.as_tensor` keeps their float64.

# %% [markdown]
# ## Optional: which Langevin step is sound?
# <!-- builds on: The bias, exactly -->
#
# Nine people have each written `langevin_step`. One is right. The others have bugs, some of them
# the same bug. Each function was given a million chains, all at the origin, and was called 15 times
# in a row, on the Gaussian
#
# $$\log \tilde p(x) = -\frac{x_1^2}{2 v_1} - \frac{x_2^2}{2 v_2}.$$
#
# You have the chains' covariance matrix after every call.

# %% [markdown]
# ### Exercise: `diagnose_langevin`
#
# Write the experiment that finds the one true Langevin step of size `eps`. Some of the bugs pass
# the first tests that come to mind.
#
# Exactly one suspect is sound, and the margin is wide: each of its numbers is within 0.02 of what a
# true step gives on average, and each of the others is off by more than 0.3 somewhere. You may work
# exactly, or simulate with a `np.random.default_rng()` of your own, for which 50,000 chains are
# plenty. The check tries 12 line-ups, with new Gaussians and in new orders, and you must be right
# on all of them. `example("diagnose_langevin")` gives you the arguments of one, to try ideas on.


# %% exercise="diagnose_langevin"
def diagnose_langevin(covariances, variances, eps):
    """Which suspect takes a true Langevin step?

    covariances: (suspects, calls, 2, 2), where covariances[s, 0] is after the first call.
    variances: (2,), the v_1 and v_2 above.  eps: a number.
    Returns sound: an integer, the sound suspect's index, counted from 0.
    """
    ### BEGIN SOLUTION
    spread, expected = np.zeros(2), []
    for _ in range(covariances.shape[1]):
        spread = (1 - eps / variances) ** 2 * spread + 2 * eps
        expected.append(np.diag(spread))
    return np.argmin(np.max(np.abs(covariances - expected), axis=(1, 2, 3)))
    ### END SOLUTION


# %% demo="diagnose_langevin"
covariances, variances, eps = example("diagnose_langevin")
sound = diagnose_langevin(covariances, variances, eps)

### PICTURE
fig, axes = figure(3, 3, figsize=(10, 6.5), sharex=True, sharey=True)
calls = np.arange(1, covariances.shape[1] + 1)
for i, ax in enumerate(axes.flat):
    ax.plot(calls, covariances[i, :, 0, 0], "-", label="variance of $x_1$")
    ax.plot(calls, covariances[i, :, 1, 1], "--", label="variance of $x_2$")
    ax.plot(calls, covariances[i, :, 0, 1], "-.", label="covariance")
    ax.hlines(variances, 1, calls[-1], color="black", linestyle=":", label="the variances of p")
    ax.set(title="your choice" if i == sound else f"suspect {i}", ylim=(-0.2, 2.8))
fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
axes[0, 0].set_xticks([1, 5, 10, 15])
fig.supxlabel("call")

# %% [markdown]
# Some suspects end nearer to the dotted lines than the sound one does. They sample this Gaussian
# better, and they are still not the step that was asked for. To test code, compare it with what the
# *algorithm* should do, bias and all.

# %% [markdown]
# ## What to take away
#
# - Langevin dynamics needs only $\nabla_x \log p$, in which $Z$ does not appear. Its steps are
#   biased, by an amount that shrinks with their size.
# - A Metropolis-Hastings test removes the bias, and pays with refused moves.
# - Any energy is trained by the same two phases, one at the data and one at the fantasies. A replay
#   buffer makes long chains out of a few steps an update.
# - Training makes the *fantasies* look like the data. Only if they are samples of $p$ does that
#   make $p$ a good density.
#
# A chain seldom crosses from one blob to another. Lesson 12 shows what that costs, and how noise
# repairs it.

# %% [markdown]
# ## What to read next
#
# - Song and Kingma, "How to Train Your Energy-Based Models", arXiv, 2021: a short survey.
# - Roberts and Tweedie, "Exponential Convergence of Langevin Distributions and Their Discrete
#   Approximations", *Bernoulli*, 1996: the plain step and MALA, and when each fails.
# - Du and Mordatch, "Implicit Generation and Modeling with Energy-Based Models", NeurIPS 2019: the
#   replay buffer, on images.
# - Nijkamp, Hill, Zhu and Wu, "Learning Non-Convergent Non-Persistent Short-Run MCMC Toward
#   Energy-Based Model", NeurIPS 2019: good samples from chains that never settle.

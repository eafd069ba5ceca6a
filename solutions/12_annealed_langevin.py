# %% [markdown]
# # 12. Annealed Langevin dynamics
#
# The gradient of $\log p$ does not depend on the partition function, it can be learned from data,
# and a sampler needs nothing else. It sounds as if $Z$ could be forgotten. Yet on data with two
# separate clusters this plan fails badly. The repair is to *add noise*, a great deal of it, and
# take it away by degrees. That idea leads straight to diffusion models.
#
# By the end of this lesson (about 85 minutes) you will be able to:
#
# - say why a Langevin chain weighs separated modes wrongly, and measure it;
# - repair that with a ladder of noise levels;
# - derive two losses that learn the gradient, and say which of them can see a mode's share;
# - derive the sampler of a diffusion model.
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("annealed_langevin")`, with the exercise's name, in a new cell.
# An answer may call your earlier answers, and must leave its arguments as they were.

# %%
import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.data import shipped
from partition_lab.plane import Blobs, Network, exact_samples, grid, normalised
from partition_lab.plots import COLOURS, dots, figure, heights


def two_blobs(share=0.8, sd=0.4):
    """The source of our data: the blob at (2, 2) holds `share`, and that at (-2, -2) the rest."""
    return Blobs(np.array([[-2.0, -2.0], [2.0, 2.0]]), np.array([1 - share, share]), sd)


def exact_score(x, sigma, share=0.8, sd=0.4):
    """The gradient of log p for those blobs, under noise of size sigma: (rows, 2) to (rows, 2)."""
    x, variance = np.asarray(x), sd**2 + sigma**2
    lean = 2 * x.sum(axis=-1, keepdims=True) / variance + np.log(share / (1 - share)) / 2
    return (2 * np.tanh(lean) - x) / variance


def ladder():
    """Ten levels of noise, from 5 down to 0.1, each 0.65 of the one before."""
    return np.geomspace(5, 0.1, 10)


# %% [markdown]
# ## Arrows that cannot weigh
# <!-- builds on: nothing -->
#
# A density over points $x$ of $d$ real coordinates is $p(x) = \tilde p(x) / Z$, where the
# **partition function** $Z$ is the integral of $\tilde p$. In this lesson, as in all writing on
# diffusion, the **score** is not $\tilde p$ but the gradient of the log-density:
#
# $$s(x) = \nabla_x \log p(x) = \nabla_x \log \tilde p(x).$$
#
# It is an arrow that points uphill, and $Z$ has dropped out of it. A **Langevin step** of size
# $\alpha$ follows the arrow a little way, and adds noise:
#
# $$x' = x + \alpha\, s(x) + \sqrt{2 \alpha}\; z, \qquad z \sim \mathcal N(0, I).$$
#
# A point that takes such steps one after another is a **chain**. The drift gathers chains on the
# peaks and the noise spreads them out, and if the steps are small, the two balance when the chains
# follow $p$. That holds *in the end*, and this lesson is about how long the end can take.
#
# Our data are two round Gaussian blobs in the plane, with a standard deviation of 0.4. These are
# the density's two **modes**. The upper one holds 80% of the probability. We know $p$ exactly, so
# every claim can be held against it.

# %% [markdown]
# ### Exercise: `mode_shares`
#
# First, a measuring tool. A point belongs to the mode whose centre is nearest, in a straight line.
# The tests have no ties, but a mode may have no points.


# %% exercise="mode_shares"
def mode_shares(x, centres):
    """The share of the points that belongs to each mode.

    x: (rows, d), one point to a row.  centres: (m, d).
    Returns shares: (m,). For example, x = [[0], [1], [2], [9]] and centres = [[0], [5], [20]] give
    [0.75, 0.25, 0].
    """
    ### BEGIN SOLUTION
    distances = np.linalg.norm(x[:, None] - centres, axis=2)
    return np.bincount(np.argmin(distances, axis=1), minlength=len(centres)) / len(x)
    ### END SOLUTION


# %% demo="mode_shares"
rng, points, worlds = np.random.default_rng(0), grid(3.6, 10), {}
for share in (0.8, 0.2):
    data = two_blobs(share).draw(2000, rng)
    worlds[share] = data, mode_shares(data, two_blobs().means)[1], exact_score(points, 0, share)

### PICTURE
fig, axes = figure(1, 2, figsize=(8.4, 4.3))
off_the_ridge = np.abs(points.sum(axis=1)) > 0.1
for ax, (data, upper, s) in zip(axes, worlds.values(), strict=True):
    dots(ax, data, 4, f"{upper:.0%} of the data in the upper mode")
    arrows = *points[off_the_ridge].T, *s[off_the_ridge].T
    ax.quiver(*arrows, angles="xy", scale_units="xy", scale=35, width=0.005, zorder=3)
    ax.plot([-4, 4], [4, -4], ":", color="grey")

# %% [markdown]
# Two very different densities, and the same arrows. Near a blob, $\log p$ is the log of its share
# plus the log of its own Gaussian, and the share is a constant that the gradient removes, just as
# it removed $Z$. The two scores differ only in a thin strip along the dotted line, where we have
# drawn no arrows.
#
# A chain learns the shares only by crossing that line again and again. But the line lies in a
# **valley**, where $\log p$ is more than 23 below either peak, and the wait for one crossing
# grows like $e^{23}$, or $10^{10}$. In any run that you can afford, a chain slides into
# the blob on its own side and stays there.

# %% question="q_stuck_share"

# %% [markdown]
# ## Noise fills the valley
# <!-- builds on: Arrows that cannot weigh -->
#
# Add Gaussian noise of size $\sigma$ to the data, $y = x + \sigma z$, and call the density of the
# noisy points $p_\sigma$. Variances add, so a blob of variance $\tau^2$ becomes one of variance
# $\tau^2 + \sigma^2$. It keeps its centre and, what matters most, **it keeps its share**.

# %% demo=""
blobs, sigmas = two_blobs(), [5, 2, 1, 0.1]
along = np.linspace(-6, 6, 241)
curves = [blobs.log_p(np.outer(along, [1, 1]) / np.sqrt(2), sigma) for sigma in sigmas]

### PICTURE
fig, axes = figure(2, 4, figsize=(11, 5), sharey="row")
for (top, bottom), sigma, curve in zip(axes.T, sigmas, curves, strict=True):
    heights(top, lambda x, sigma=sigma: blobs.log_p(x, sigma), 6, f"σ = {sigma}")
    bottom.plot(along, curve, linewidth=2)
    bottom.set(xlabel="position along the diagonal")
axes[1, 0].set(ylabel="exact log-density")

# %% question="q_valley_depth"

# %% [markdown]
# At large noise there is no valley and chains go everywhere, but $p_\sigma$ is nothing like the
# data. At small noise it is the other way round. **Annealed Langevin dynamics** (Song and Ermon,
# 2019) has it both ways. Take a ladder of levels $\sigma_1 > \dots > \sigma_K$. At each in turn,
# take some Langevin steps on the score of $p_\sigma$, starting from where the last level ended. The
# chains share themselves out while the valley is shallow, and keep those shares as it deepens.
#
# A wider density allows longer steps, and needs them. The step's noise has the variance $2 \alpha$,
# so $\alpha$ should grow as a variance does. At level $i$, use
#
# $$\alpha_i = \epsilon \left( \frac{\sigma_i}{\sigma_K} \right)^2 .$$

# %% [markdown]
# ### Exercise: `annealed_langevin`
#
# Each **row** of `x` is a chain of its own, and every coordinate of every row gets fresh noise in
# every step, the last included. Take your randomness from `rng`, a NumPy `Generator`, and set no
# seed. (Song and Ermon write the step with $\alpha / 2$ and $\sqrt \alpha$. Use ours, from above.)
#
# The check calls your function many times and compares the distribution of its results with the
# right one, so you may draw the numbers in any way and in any order.


# %% exercise="annealed_langevin"
def annealed_langevin(x, grad_log_p, sigmas, eps, steps, rng):
    """For each sigma in turn, take `steps` Langevin steps on the score at that level.

    x: (rows, d).  grad_log_p(x, sigma): a function of (rows, d) and one number, giving (rows, d).
    sigmas: (levels,), the largest first.  eps: the last level's step size.  steps: at least 1.
    Returns x_new: (rows, d). For example, with a score of -x at every level, sigmas = [2, 1],
    eps = 0.1 and steps = 1, many rows of [10] end with a mean of 5.4 and a variance of 0.848.
    """
    ### BEGIN SOLUTION
    for sigma in sigmas:
        alpha = eps * (sigma / sigmas[-1]) ** 2
        for _ in range(steps):
            x = x + alpha * grad_log_p(x, sigma) + np.sqrt(2 * alpha) * rng.standard_normal(x.shape)
    return x
    ### END SOLUTION


# %% [markdown]
# A ladder of one level is plain Langevin dynamics, so your function can run both sides of a race.
# Each gets the *exact* score, the same 2,000 starts from all over a square, and the same number of
# steps in all. Above each cloud is the mean of the exact $\log p$ at its points, which for real
# data is $-1.51$.

# %% demo="mode_shares annealed_langevin"
rng, blobs, sigmas = np.random.default_rng(0), two_blobs(), ladder()
start, budgets, upper, ends = rng.uniform(-5, 5, (2000, 2)), [10, 20, 50, 100, 200, 500], {}, {}
for name, levels in [("annealed", sigmas), ("last level only", sigmas[-1:])]:
    for budget in budgets:
        x = annealed_langevin(start, exact_score, levels, 0.004, budget // len(levels), rng)
        ends[name] = np.asarray(x)
        upper.setdefault(name, []).append(mode_shares(ends[name], blobs.means)[1])

### PICTURE
fig, (*panels, ax) = figure(1, 3, figsize=(11, 3.6), width_ratios=[1, 1, 1.3])
for panel, (name, x), style in zip(panels, ends.items(), ["o-", "s--"], strict=True):
    dots(panel, x, 4.5, f"{name}: {blobs.log_p(x).mean():.2f}", blobs.means)
    ax.semilogx(budgets, upper[name], style, label=name)
ax.axhline(0.8, color="black", linestyle=":", label="the data")
ax.set(xlabel="steps in all", ylabel="share of the upper mode", ylim=(0.4, 0.9))
ax.set_xticks(budgets, budgets)
ax.minorticks_off()
ax.legend(loc="center right")

# %% [markdown]
# After 500 steps both clouds have the right *shapes*, and no single point would give the plain one
# away. But its shares are those of its starts, half and half, and a million steps would not change
# that. The annealed chains come within a few points of 80%. They are not exact: each level's steps
# are few and biased, and the last level still holds a little noise.

# %% question="q_ladder_faults"

# %% [markdown]
# ## Learning the score at every level
# <!-- builds on: Noise fills the valley -->
#
# Real data come with no `exact_score`. But $p_\sigma$ is a mixture, with a small Gaussian around
# every clean point $x$, and that Gaussian's own score at $y$ is $(x - y) / \sigma^2$. The mixture's
# score is the average of these, over all the $x$ that $y$ may have come from:
#
# $$\nabla_y \log p_\sigma(y) = \mathbb E \left[ \frac{x - y}{\sigma^2} \;\middle|\; y \right].$$
#
# Least squares estimates just such a conditional mean. So add noise to the data, and train a model
# $s(y, \sigma)$ to point back. This is **denoising score matching**. Over a ladder of $K$ levels,
#
# $$J = \frac{1}{K} \sum_{i=1}^K \lambda(\sigma_i)\; \mathbb E\, \tfrac12
# \left\| s(y, \sigma_i) - \frac{x - y}{\sigma_i^2} \right\|^2, \qquad y = x + \sigma_i z.$$
#
# The targets differ hugely in size from level to level, and with no weights one end of the ladder
# would drown the other. **Find the weight $\lambda(\sigma)$** with which the lazy model $s = 0$ has
# the same expected weighted loss, $d / 2$, at every level.
#
# To test it, take the one level $\sigma = 2$, the point $x = 1$, the draw $z = 0.5$ and the model
# $s = -y$. You should get $J = 6.125$.

# %% [markdown]
# ### Exercise: `denoising_loss`
#
# The draws $z$ have been made for you, one for each level and row. $\mathbb E$ is the mean over the
# rows.


# %% exercise="denoising_loss"
def denoising_loss(x, noise, grad_log_p, sigmas):
    """The weighted loss J, over all the levels.

    x: (rows, d), the clean points.  noise: (levels, rows, d), the standard normal draws z.
    grad_log_p(y, sigma): the model, a function of (rows, d) and one number.  sigmas: (levels,).
    Returns loss: a number. For example, the case above gives 6.125.
    """
    ### BEGIN SOLUTION
    losses = []
    for sigma, z in zip(sigmas, noise, strict=True):
        errors = grad_log_p(x + sigma * z, sigma) + z / sigma
        losses.append(sigma**2 * np.mean(np.sum(errors**2, axis=1)) / 2)
    return np.mean(losses)
    ### END SOLUTION


# %% [markdown]
# Can this loss see the shares? Here are models that have both blobs exactly right, and differ only
# in the share that they give the upper one. The exact likelihood judges them too.

# %% demo="denoising_loss"
rng, shares, losses = np.random.default_rng(0), np.linspace(0.2, 0.95, 16), {}
data = two_blobs().draw(5000, rng)
models = [lambda y, sigma, share=share: exact_score(y, sigma, share) for share in shares]
for name, levels in [("all ten levels", ladder()), ("last level only", ladder()[-1:])]:
    noise = rng.standard_normal((len(levels), *data.shape))
    losses[name] = np.array([denoising_loss(data, noise, model, levels) for model in models])
likelihoods = [two_blobs(share).log_p(data).mean() for share in shares]

### PICTURE
fig, (left, right) = figure(1, 2)
for (name, curve), style in zip(losses.items(), ["-", "--"], strict=True):
    left.plot(shares, curve - curve.min(), style, linewidth=2, label=name)
right.plot(shares, likelihoods, linewidth=2, color=COLOURS["green"])
for ax, label in [(left, "your loss, above its least"), (right, "exact mean log-likelihood")]:
    ax.axvline(0.8, color="black", linestyle=":", label="the data's share")
    ax.set(xlabel="the model's share of the upper mode", ylabel=label)
left.legend()

# %% [markdown]
# At small noise the loss is flat: no noisy point lands in the valley, where alone the models
# differ. With the whole ladder it agrees with the likelihood. So noise is needed twice over, for
# *learning* the shares and for *sampling* them.

# %% [markdown]
# ## From data to samples
# <!-- builds on: Learning the score at every level -->
#
# The helper comes with ten small networks, one for each level, fitted to 20,000 points by
# denoising. (At a real size, one network takes $\sigma$ as an input.) Each gives a $\log \tilde p$
# whose gradient is its score. So in the plane we can find its $Z$ on a grid, and ask what density
# the last and sharpest of them has really learned.

# %% demo="annealed_langevin"
saved, rng, blobs = shipped("noise_levels"), np.random.default_rng(0), two_blobs()
nets = [Network(*parts) for parts in zip(saved["thetas"], saved["bowls"], strict=True)]


def learned_score(x, sigma):
    return nets[np.argmin(np.abs(ladder() - float(sigma)))].grad_log_p(x)


start, data = rng.uniform(-5, 5, (1000, 2)), blobs.draw(5000, rng)
clouds = {
    "exact samples of the last network": exact_samples(nets[-1].log_p_tilde, 1000, rng),
    "Langevin on the last network": annealed_langevin(start, learned_score, [0.1], 0.004, 500, rng),
    "annealed, through all ten": annealed_langevin(start, learned_score, ladder(), 0.004, 50, rng),
}
learned, best = normalised(nets[-1].log_p_tilde)(data).mean(), blobs.log_p(data).mean()
print(f"Exact mean log-likelihood: {learned:.2f} for the last network, {best:.2f} for the truth.")

### PICTURE
fig, axes = figure(1, 3, figsize=(11, 3.9))
for ax, (name, x) in zip(axes, clouds.items(), strict=True):
    dots(ax, np.asarray(x), 5, name, blobs.means)

# %% [markdown]
# As a density, the last network has the shares wrong, since nothing in its loss could tell it. Its
# own chains get them wrong in another way, and some are stranded far out, where it never saw a
# point and its arrows are guesses. The ladder mends both. Each network is asked only about places
# where it was trained, and the shares are settled before the last one has a say.

# %% question="q_noise_twice"

# %% [markdown]
# ## Learning a score with no noise
# <!-- builds on: Arrows that cannot weigh -->
#
# Denoising learns the score of blurred data. To learn that of the data themselves, we would like to
# minimise the mean of $\frac12 \|s - s_\text{data}\|^2$. That can be done without knowing
# $s_\text{data}$, but it takes $d$ extra passes through a network, and an image has a $d$ of many
# thousands. **Sliced score matching** needs one. For each point, draw a direction
# $v \sim \mathcal N(0, I)$, and compare the two scores along that direction alone:
#
# $$D = \mathbb E\, \tfrac12 \big( v \cdot s(x) - v \cdot s_\text{data}(x) \big)^2 .$$
#
# Averaged over $v$, this is the very thing that we wanted. Expand the square and drop the one term
# that has no model in it. Call the rest $J$.
#
# **Find a form of $J$ with no $s_\text{data}$ in it**, as a plain mean over the data. Along a line
# in the direction $v$, the derivative of any $f$ is $v \cdot \nabla f$, and you can integrate by
# parts: $\int f\, g' = -\int f'\, g$, if $f g$ vanishes far away, as you may assume. You will need
# the rate at which the model's score changes along $v$,
#
# $$\text{change} = \frac{d}{dt}\, s(x + t v) \Big|_{t = 0},$$
#
# a vector that automatic differentiation gives in one pass. To test your formula, one point with
# $s = (1, 2)$, $v = (2, 1)$ and a change of $(-3, 1)$ has $J = 3$.

# %% [markdown]
# ### Exercise: `sliced_loss`
#
# Use each `v` as it is given, whatever its length. The loss can be negative.


# %% exercise="sliced_loss"
def sliced_loss(s, v, change):
    """The sliced score matching loss J, as a mean over the rows.

    s: (rows, d), the model's score at each data point.  v: (rows, d), each point's direction.
    change: (rows, d), the derivative of s along v.
    Returns loss: a number. For example, the case above gives 3.
    """
    ### BEGIN SOLUTION
    return np.mean(np.sum(v * s, axis=1) ** 2 / 2 + np.sum(v * change, axis=1))
    ### END SOLUTION


# %% demo="sliced_loss"
rng = np.random.default_rng(0)
data, v = two_blobs().draw(20_000, rng), rng.standard_normal((20_000, 2))


def judged(**model):
    ahead, s, behind = (exact_score(data + t * v, 0, **model) for t in (1e-4, 0, -1e-4))
    return sliced_loss(s, v, (ahead - behind) / 2e-4), two_blobs(**model).log_p(data).mean()


by_width = {sd: judged(sd=sd) for sd in np.linspace(0.3, 0.6, 16)}
by_share = {share: judged(share=share) for share in np.linspace(0.2, 0.95, 16)}

### PICTURE
fig, axes = figure(2, 2, figsize=(9, 5), sharex="col", sharey="row")
columns = [(by_width, 0.4, "standard deviation"), (by_share, 0.8, "share of the upper mode")]
for (top, bottom), (found, truth, label) in zip(axes.T, columns, strict=True):
    loss, likelihood = zip(*found.values(), strict=True)
    top.plot(list(found), loss, linewidth=2)
    bottom.plot(list(found), likelihood, linewidth=2, color=COLOURS["green"])
    bottom.set(xlabel=f"the model's {label}")
    for ax in (top, bottom):
        ax.axvline(truth, color="black", linestyle=":")
axes[0, 0].set(ylabel="your sliced loss")
axes[1, 0].set(ylabel="exact mean log-likelihood")

# %% [markdown]
# The dotted lines are the truth. The sliced loss finds the blobs' width just where the likelihood
# does, with no $Z$ and no noise. To their shares it is blind.

# %% question="q_which_loss"

# %% [markdown]
# ## On to diffusion
# <!-- builds on: Learning the score at every level -->
#
# You may have met a ladder before. **Annealed importance sampling** (AIS) also walks its chains
# from an easy density to a hard one. At each rung it multiplies a chain's *weight* by the ratio of
# the new $\tilde p$ to the old, at the place where the chain stands. If its moves leave each rung's
# density exactly as it is, the weighted chains are an importance sample of the last density, and
# the mean weight estimates the last $Z$ over the first. Annealed Langevin dynamics is the same kind
# of walk, with no weights.

# %% question="q_ladder_or_ais"

# %% [markdown]
# A **diffusion model** is trained with your denoising loss, on a ladder of hundreds of levels. Its
# sampler does not wait for chains to settle at each. It takes one step that is *aimed* at the next
# level. Here is the simplest such step, known as DDIM. For a point $y$ at the level $\sigma$:
#
# 1. Guess the clean point: $\hat x = \mathbb E[x \mid y]$.
# 2. Find the draw $\hat z$ that would have made $y$ from $\hat x$.
# 3. Return the point that the same $\hat x$ and $\hat z$ make at the next, lower level.
#
# **Derive this step**, from the score at $y$ alone. The formula for $\nabla_y \log p_\sigma$ under
# "Learning the score at every level" has all that you need. To test yours, take $y = 5$ at
# $\sigma = 2$, where the score is $-1$. It goes to 1 if the next level is 0, and to 4 if it is 1.5.

# %% [markdown]
# ### Exercise: `diffusion_step`
#
# Nothing is drawn at random. All the chance in this sampler lies in where it starts.


# %% exercise="diffusion_step"
def diffusion_step(y, grad_log_p, sigma, next_sigma):
    """Move every row from the level sigma down to the level next_sigma.

    y: (rows, d).  grad_log_p(y, sigma): as before.  sigma, next_sigma: 0 <= next_sigma < sigma.
    Returns y_new: (rows, d). For example, the case above with next_sigma = 1.5 gives [[4]].
    """
    ### BEGIN SOLUTION
    x_hat = y + sigma**2 * grad_log_p(y, sigma)
    z_hat = (y - x_hat) / sigma
    return x_hat + next_sigma * z_hat
    ### END SOLUTION


# %% [markdown]
# At $\sigma = 80$ the data are lost in the noise, and $p_\sigma$ is very nearly a plain Gaussian.
# Start there, and take 60 of your steps with the exact score.

# %% demo="diffusion_step"
blobs, sigmas = two_blobs(), [*np.geomspace(80, 0.05, 60), 0.0]
path = [80 * np.random.default_rng(0).standard_normal((2000, 2))]
for i in range(60):
    path.append(np.asarray(diffusion_step(path[-1], exact_score, sigmas[i], sigmas[i + 1])))

### PICTURE
fig, (left, right) = figure(1, 2, figsize=(10, 3.8), width_ratios=[1.6, 1])
along = np.array(path)[:-1, :80].sum(axis=2) / np.sqrt(2)
for ends_up, colour in [(True, "blue"), (False, "orange")]:
    own = along[:, (along[-1] > 0) == ends_up]
    left.semilogx(sigmas[:-1], own, color=COLOURS[colour], linewidth=0.7)
left.set(xlim=(20, 0.05), ylim=(-12, 12), xlabel="noise σ", ylabel="position along the diagonal")
left.set_xticks([10, 3, 1, 0.3, 0.1], [10, 3, 1, 0.3, 0.1])
left.set(title="80 paths")
dots(right, path[-1], 4.5, f"mean exact log p: {blobs.log_p(path[-1]).mean():.2f}", blobs.means)

# %% [markdown]
# The shares are right to a point or two, and the mean $\log p$ is near the data's $-1.51$, after
# 60 steps in place of 500. No path has to cross a valley: each is on its side before the valley
# forms.
#
# And $Z$? The sampler starts from a Gaussian, which is normalised, and each step only moves
# probability about. Whatever network supplies the score, what comes out is a distribution. The
# network's arrows need not even be the gradient of any $\log \tilde p$. The partition function has
# not been estimated. It has been designed away.

# %% question="q_clean_guess"

# %% [markdown]
# ## What to take away
#
# - Between separated modes, the score hardly depends on their shares. A chain that follows it keeps
#   the shares that it started with, and a loss that matches it cannot learn them.
# - Noise fills the valleys and keeps the shares. A ladder of levels carries them down to the data.
# - Denoising learns the score of every level by least squares. Slicing learns the clean data's
#   score with one extra pass, and is as blind to the shares as that score is.
# - A diffusion model is the same ladder with finer rungs. Neither its training nor its sampler
#   needs $Z$.
#
# You have now seen three ways to live with a partition function: sample its gradient, estimate its
# value, or build a model that never asks for it.

# %% [markdown]
# ## What to read next
#
# - Song and Ermon, "Generative Modeling by Estimating Gradients of the Data Distribution", NeurIPS
#   2019: annealed Langevin dynamics, and two blobs much like ours.
# - Song, Garg, Shi and Ermon, "Sliced Score Matching: A Scalable Approach to Density and Score
#   Estimation", UAI 2019.
# - Sohl-Dickstein, Weiss, Maheswaranathan and Ganguli, "Deep Unsupervised Learning using
#   Nonequilibrium Thermodynamics", ICML 2015: diffusion models, and their debt to AIS.
# - Ho, Jain and Abbeel, "Denoising Diffusion Probabilistic Models", NeurIPS 2020, and Song, Meng
#   and Ermon, "Denoising Diffusion Implicit Models", ICLR 2021: your loss, and your step.

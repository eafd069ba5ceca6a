# %% [markdown]
# # 8. Score matching
#
# A model $p(x) = \tilde p(x) / Z$ is hard to fit by maximum likelihood, because $Z$ is an integral
# over every $x$ and it moves whenever a parameter does. This lesson fits such models without
# computing $Z$, estimating it, or drawing one sample from the model. The trick is to compare
# *slopes* in place of heights.
#
# By the end (about 90 minutes) you will be able to:
#
# - say why the slope of $\log p$ does not depend on $Z$, and what else it can hardly see;
# - derive the score matching loss, and minimise it with one linear solve;
# - learn the same slopes by removing noise, with no second derivatives;
# - carry the idea over to binary data, as ratio matching.
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code, run the cell, then run the `check` under it.
# Leave the arguments as they were. If you are stuck, run `nudge("mixture_score")`, with the
# exercise's name, in a new cell.

# %%
import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.bumps import Bumps
from partition_lab.plots import COLOURS, figure


def draw_blobs(means, sd, rows, rng):
    """Points from an equal mixture of round Gaussians: (rows, d)."""
    return rng.normal(means[rng.integers(len(means), size=rows)], sd)


# %% [markdown]
# ## The score does not see $Z$
# <!-- builds on: nothing -->
#
# **A word changes its meaning here.** In the lessons before this one, a "score" is the unnormalised
# probability $\tilde p(x)$. In this lesson, as in all writing on score matching, the **score** is
# the gradient of the log-density *with respect to $x$*:
#
# $$s(x) = \nabla_x \log p(x).$$
#
# It is a vector with as many entries as $x$, an arrow in the direction of the density's steepest
# rise. (It is not the gradient with respect to the parameters, which statisticians also call a
# score.) Now $Z$ is one number, the same for every $x$, so
#
# $$s(x) = \nabla_x \log \tilde p(x) - \underbrace{\nabla_x \log Z}_{0}
# = \nabla_x \log \tilde p(x).$$
#
# By hand: if $\tilde p(x) = 7 e^{-(x - 3)^2 / 2}$, then $\log \tilde p = \log 7 - (x - 3)^2 / 2$
# and $s(x) = 3 - x$. The arrow points at the mean, and the 7 has gone.
#
# Nothing about $p$ is lost. If a smooth density is positive everywhere, its slopes fix $\log p$ up
# to a constant, and only one constant gives an area of 1.

# %% question="q_score_by_hand"

# %% question="q_score_ignores"

# %% [markdown]
# ### Exercise: `mixture_score`
#
# Our data will come from a mixture of round Gaussian blobs in $d$ dimensions. They have means
# $\mu_j$, one standard deviation $\tau$, and positive weights $w_j$ that need not sum to 1:
#
# $$\tilde p(x) = \sum_j t_j(x), \qquad t_j(x) = w_j\, e^{-\|x - \mu_j\|^2 / (2\tau^2)}.$$
#
# By the chain rule, $\nabla \log \tilde p = \nabla \tilde p / \tilde p$ and
# $\nabla t_j = t_j \nabla \log t_j$. Put together,
#
# $$s(x) = \sum_j \frac{t_j(x)}{\tilde p(x)}\, \nabla_x \log t_j(x).$$
#
# So the score is an average of each blob's own score, weighted by that blob's share of the density
# at $x$. Work out $\nabla_x \log t_j$ and write the function. In the tests $\tilde p(x)$ can be
# tiny but never rounds to zero, so add no small constant to it.


# %% exercise="mixture_score"
def mixture_score(x, means, weights, sd):
    """The gradient of log p with respect to x, at each row of x.

    x: (rows, d). means: (m, d). weights: (m,), positive. sd: a number, the tau above.
    Returns s: (rows, d). For example, one blob at 3 with sd = 2 gives s = 0.5 at x = 1.
    """
    ### BEGIN SOLUTION
    towards = means - x[:, None]  # (rows, m, d)
    t = weights * np.exp(-np.sum(towards**2, axis=2) / (2 * sd**2))
    shares = t / np.sum(t, axis=1, keepdims=True)
    return np.sum(shares[:, :, None] * towards, axis=1) / sd**2
    ### END SOLUTION


# %% demo="mixture_score"
x, means, sd = np.linspace(-4, 4, 401)[:, None], np.array([[-2.0], [2.0]]), 0.6
scores = {w: mixture_score(x, means, np.array(w), sd) for w in [(1.0, 1.0), (3.0, 3.0), (0.2, 1.8)]}

### PICTURE
fig, (left, right) = figure(1, 2)
for (weights, s), style in zip(scores.items(), ["-", "--", ":"], strict=False):
    p_tilde = np.exp(-((x - means.T) ** 2) / (2 * sd**2)) @ weights
    left.plot(x, p_tilde, style, linewidth=2, label=f"{weights[0]:g} and {weights[1]:g}")
    right.plot(x, s, style, linewidth=2)
left.set(xlabel="x", ylabel=r"$\tilde p(x)$", title="Three different curves", ylim=(-0.1, 4.2))
right.set(xlabel="x", ylabel="score s(x)", title="Their scores")
left.legend(title="weights", loc="upper center", ncols=3, fontsize="small", columnspacing=1)

# %% [markdown]
# Tripling both weights triples $Z$, and the two scores lie exactly on top of each other.
#
# The dotted curve is a warning. It is a very different distribution, with 90% of its mass on the
# right, yet its score differs only in the valley, where there are almost no data. A method that
# compares scores at the data learns the *shape* of well-separated modes far better than their
# *weights*.

# %% [markdown]
# ## Matching a score that you do not know
# <!-- builds on: The score does not see $Z$ -->
#
# We want the model's score $s$ to equal the data's, so it is natural to minimise
#
# $$D = \mathbb E_{x \sim p_\text{data}}\, \tfrac12 \| s(x) - s_\text{data}(x) \|^2 ,$$
#
# which is called the **Fisher divergence**. Expand the square:
#
# $$D = \underbrace{\mathbb E\, \tfrac12 \|s\|^2 \;-\; \mathbb E\, [s \cdot s_\text{data}]}_{J}
# \;+\; \mathbb E\, \tfrac12 \|s_\text{data}\|^2 .$$
#
# The last term is the same for every model. The rest, $J$, is the **score matching loss**.
# Hyvärinen saw in 2005 that it can be rewritten as a plain mean, over the data points, of something
# that you can compute.
#
# **Find that form of $J$.** Start in one dimension, write the middle term as an integral, and
# integrate by parts:
#
# $$\int f\, g'\, dx = \Big[ f\, g \Big]_{-\infty}^{\infty} - \int f'\, g\, dx .$$
#
# You may assume that $s$ and $p_\text{data}$ are smooth, and that their product vanishes far away.
# In $d$ dimensions the dot product is a sum over the axes, and the same step works along each.
#
# To test your formula, take $\log \tilde p = -\theta x^2 / 2$ and the data $-1$ and $3$. At
# $\theta = 1$ you should get $J = 1.5$, and the least $J$ at $\theta = 1/5$. That is a Gaussian of
# variance 5, just what maximum likelihood finds. (For most other models the two estimates differ on
# a finite sample.)

# %% question="q_matching_loss_by_hand"

# %% question="q_by_parts"

# %% [markdown]
# ### Exercise: `score_matching_loss`
#
# You are given the model's score at each data point, and the matrix of all its derivatives there,
# called the Jacobian. Return $J$, with the **mean** over the rows for $\mathbb E$. It is a loss, so
# lower is better, and it can be negative.


# %% exercise="score_matching_loss"
def score_matching_loss(s, jacobian):
    """The score matching loss J.

    s: (rows, d), the model's score at each data point.
    jacobian: (rows, d, d), where jacobian[r, i, j] is the derivative of s_i by x_j at row r.
    Returns loss: a number. For example, s = [[1], [-3]] with derivatives of -1 gives 1.5.
    """
    ### BEGIN SOLUTION
    flatness = np.sum(s**2, axis=1) / 2
    curvature = np.trace(jacobian, axis1=1, axis2=2)
    return np.mean(flatness + curvature)
    ### END SOLUTION


# %% demo="score_matching_loss"
true_theta, thetas = 2.0, np.linspace(0, 4, 41)
x = np.random.default_rng(0).normal(0, true_theta**-0.5, (4000, 1))
J = [score_matching_loss(-theta * x, np.full((len(x), 1, 1), -theta)) for theta in thetas]
D = [np.mean((theta * x - true_theta * x) ** 2) / 2 for theta in thetas]

### PICTURE
fig, ax = figure()
ax.plot(thetas, J, linewidth=2, label="your J")
ax.plot(thetas, D, "--", linewidth=2, label="the Fisher divergence D")
ax.axvline(true_theta, color="grey", linewidth=1, label=r"the true $\theta$")
ax.set(xlabel=r"$\theta$", ylabel="loss", title=r"Gaussian data with $\theta = 2$")
ax.set_ylim(-1.1, 1.8)
ax.legend(loc="upper center", framealpha=1)

# %% [markdown]
# Up to sampling noise, one curve is the other moved down, so they are least at the same place. The
# distance between them depends on the data, and so no particular value of $J$ means "perfect". Read
# your formula once more: what shape does each of its two terms want $\log p$ to have at a data
# point?

# %% [markdown]
# ## A fit in one step
# <!-- builds on: Matching a score that you do not know -->
#
# Let the model be a weighted sum of $m$ fixed features,
# $\log \tilde p(x) = \sum_a \theta_a f_a(x)$. Its $Z$ has no formula in general, but its score is
# linear in $\theta$:
#
# $$s_i = \sum_a \theta_a \frac{\partial f_a}{\partial x_i}.$$
#
# Put this into your $J$ and it becomes a quadratic,
# $J = \frac12 \theta^\top A \theta + g^\top \theta$. **Find** the matrix $A$ and the vector $g$.
# Both are means over the data, made of the features' derivatives.
#
# A feature that few data points touch can get a wild weight, so we add a small **ridge** penalty
# with a strength $\lambda \ge 0$, and minimise
#
# $$\tfrac12 \theta^\top A \theta + g^\top \theta + \tfrac12 \lambda \|\theta\|^2 .$$

# %% [markdown]
# ### Exercise: `fit_score_matching`
#
# Set the gradient with respect to $\theta$ to zero and solve; `np.linalg.solve` will help. As
# before, $\mathbb E$ is the mean over the rows. In the tests there is always exactly one minimum.


# %% exercise="fit_score_matching"
def fit_score_matching(slopes, curvatures, ridge):
    """The theta that minimises J + ridge * |theta|^2 / 2.

    slopes: (rows, d, m), where slopes[r, i, a] is the derivative of f_a by x_i at row r.
    curvatures: (rows, d, m), the second derivative of f_a by x_i, laid out in the same way.
    ridge: a number, the lambda above.
    Returns theta: (m,). For example, f = -x^2 / 2 on the data -1 and 3 has slopes 1 and -3 and
    curvatures of -1. With no ridge that gives [0.2].
    """
    ### BEGIN SOLUTION
    rows, _, m = slopes.shape
    G = slopes.reshape(-1, m)  # one line for each row and axis
    A = G.T @ G / rows
    g = np.sum(curvatures, axis=(0, 1)) / rows
    return np.linalg.solve(A + ridge * np.eye(m), -g)
    ### END SOLUTION


# %% [markdown]
# The helper's `Bumps` are features that can make almost any smooth shape: Gaussian bumps on a grid,
# and $-\|x\|^2 / 2$ to pull the tails down. Here they are fitted to 2,000 points on a line.

# %% demo="mixture_score fit_score_matching"
means, sd, bumps = np.array([[-1.0], [1.0]]), 0.6, Bumps(d=1, side=7, reach=2.4)
x = draw_blobs(means, sd, 2000, np.random.default_rng(0))
theta = fit_score_matching(bumps.slopes(x), bumps.curvatures(x), 1e-3)

line = np.linspace(-3, 3, 301)[:, None]
truth = mixture_score(line, means, np.ones(2), sd)

### PICTURE
log_p_tilde = bumps.values(line) @ theta
fig, (left, right) = figure(1, 2)
left.plot(line, bumps.slopes(line) @ theta, linewidth=2, label="your fit")
left.plot(line, truth, "--", linewidth=2, label="true")
left.set(xlabel="x", ylabel="score s(x)", title="The learned score")
counts, _, _ = right.hist(x[:, 0], 40, color="lightgrey", label="data")
# We never found Z, so the curve's height is simply matched to the histogram's.
heights = np.exp(log_p_tilde - log_p_tilde.max()) * np.sort(counts)[-5:].mean()
right.plot(line, heights, color=COLOURS["blue"], linewidth=2, label=r"your $\tilde p$, scaled")
right.set(xlabel="x", ylabel="count", title="The shape that it implies", ylim=(0, 130))
left.legend()
right.legend(ncols=2)

# %% [markdown]
# One linear solve found both modes. The seven bumps smooth the valley a little. The score strays
# most at the two ends, because $J$ is an average over the data and does not care what happens
# elsewhere.

# %% [markdown]
# ## Denoising score matching
# <!-- builds on: A fit in one step -->
#
# The loss $J$ takes second derivatives of $\log \tilde p$. For a neural network they cost about $d$
# extra backward passes, and an image has a $d$ of many thousands. There is a way round them. Add
# Gaussian noise to each point,
#
# $$y = x + \sigma \varepsilon, \qquad \varepsilon \sim \mathcal N(0, I),$$
#
# and learn the score of the noisy points. Their density is the data's, blurred:
# $p_\sigma(y) = \int p_\text{data}(x)\, \mathcal N(y; x, \sigma^2 I)\, dx$. That is a mixture with
# one blob at every $x$, and the score of a mixture is the average of the blobs' own scores, each
# weighted by its share at $y$, and that share is the chance that $y$ came from $x$:
#
# $$\nabla_y \log p_\sigma(y) = \mathbb E \left[ \frac{x - y}{\sigma^2} \;\middle|\; y \right].$$
#
# A conditional mean is exactly what least squares estimates. So regress on the **target**
# $(x - y) / \sigma^2$, the arrow from the noisy point back to the clean one:
#
# $$J_\sigma = \mathbb E\, \tfrac12 \left\| s(y) - \frac{x - y}{\sigma^2} \right\|^2 .$$
#
# By hand: if $x = 1$ is moved to $y = 1.5$ with $\sigma = 0.5$, the target at $1.5$ is
# $-0.5 / 0.25 = -2$. One target is mostly noise. Their average at each $y$ is the score.
#
# Blurring adds variances: a blob with variance $\tau^2$ becomes one with $\tau^2 + \sigma^2$.

# %% question="q_blurred_score"

# %% [markdown]
# ### Exercise: `fit_denoising`
#
# The model is a weighted sum of features, so $s(y)$ at row `r` is `slopes[r] @ theta`. Minimise
# $J_\sigma + \frac12 \lambda \|\theta\|^2$, where $J_\sigma$ is again a sum over the dimensions and
# a mean over the rows. Expand the square, and you have a quadratic in $\theta$ as before, with
# exactly one minimum. The noise has been added for you. (Some authors multiply this loss by
# $\sigma^2$, or predict $\varepsilon$. We do neither.)


# %% exercise="fit_denoising"
def fit_denoising(x, x_noisy, slopes, sigma, ridge):
    """The theta that minimises J_sigma + ridge * |theta|^2 / 2.

    x: (rows, d), the clean points. x_noisy: (rows, d), the y above.
    slopes: (rows, d, m), the features' derivatives at x_noisy.
    sigma: a number, the noise's standard deviation. ridge: a number, the lambda above.
    Returns theta: (m,). For example, x = [[1]], x_noisy = [[1.5]], slopes = [[[4]]], sigma = 0.5
    and no ridge give [-0.5].
    """
    ### BEGIN SOLUTION
    rows, _, m = slopes.shape
    G = slopes.reshape(-1, m)
    target = np.ravel(x - x_noisy) / sigma**2
    return np.linalg.solve(G.T @ G / rows + ridge * np.eye(m), G.T @ target / rows)
    ### END SOLUTION


# %% [markdown]
# Learning this for many values of $\sigma$ at once, with a large network, is how diffusion models
# are trained.

# %% [markdown]
# ## Ratio matching, for binary data
# <!-- builds on: Matching a score that you do not know -->
#
# If $x$ is a vector of 0s and 1s, there is no slope to take. The nearest thing is to flip one unit
# and see how the probability changes. Write $x^{(i)}$ for $x$ with unit $i$ flipped. $Z$ cancels in
# the ratio of the two, and so it cancels in the chance that the model gives to the *other* value of
# unit $i$, when all the rest are held fixed:
#
# $$e_i(x) = \frac{\tilde p(x^{(i)})}{\tilde p(x) + \tilde p(x^{(i)})}
# = \frac{1}{1 + \tilde p(x) / \tilde p(x^{(i)})}.$$
#
# **Ratio matching** minimises the square of that error:
#
# $$J_\text{ratio} = \mathbb E_{x \sim p_\text{data}} \sum_i e_i(x)^2 .$$
#
# Why does this find the right model? Fix the other units, and say that unit $i$ is on with chance
# $\alpha$ in the data and $\beta$ in the model. The error is $1 - \beta$ when the unit is on and
# $\beta$ when it is off, so its mean square is
#
# $$\alpha (1 - \beta)^2 + (1 - \alpha) \beta^2 = (\beta - \alpha)^2 + \alpha (1 - \alpha).$$
#
# Once more, a loss that needs only samples is a squared distance from the truth plus a constant.
# Without the square, the best $\beta$ would be 0 or 1.
#
# By hand: two units have $\tilde p(11) = 4$, and $\tilde p = 1$ for the other three states. At
# $x = 11$ either flip gives $e = 1/5$, and the loss is $2/25$. At $x = 10$ the flips lead to $00$
# and $11$, and the loss is $(1/2)^2 + (4/5)^2 = 0.89$.

# %% question="q_ratio_loss_by_hand"

# %% [markdown]
# ### Exercise: `ratio_matching_loss`
#
# The model is a Boltzmann machine with no hidden units,
#
# $$\log \tilde p(x) = \sum_{i<j} W_{ij} x_i x_j + \sum_i b_i x_i,$$
#
# where $W$ is symmetric with a zero diagonal. Return $J_\text{ratio}$: a **sum** over the units and
# a **mean** over the rows, with no $\frac12$ in front. A loop over the units is fine, and the
# weights are small enough for a plain `np.exp`.


# %% exercise="ratio_matching_loss"
def ratio_matching_loss(x, W, b):
    """The ratio matching loss.

    x: (rows, n), of 0.0 and 1.0. W: (n, n). b: (n,).
    Returns loss: a number. For example, W = 0 and b = 0 give n / 4.
    """
    ### BEGIN SOLUTION
    on_minus_off = x @ W + b  # what log p~ gains if a unit is on and not off
    log_ratio = (2 * x - 1) * on_minus_off  # log p~(x) - log p~(x with that unit flipped)
    errors = 1 / (1 + np.exp(log_ratio))
    return np.mean(np.sum(errors**2, axis=1))
    ### END SOLUTION


# %% demo="ratio_matching_loss"
# Two units, with each state as often as its p~: a coupling of log 4 and no biases.
x = np.repeat([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]], [1, 1, 1, 4], axis=0)
couplings = np.linspace(-1, 5, 121)
losses = [ratio_matching_loss(x, np.array([[0, w], [w, 0]]), np.zeros(2)) for w in couplings]

### PICTURE
fig, ax = figure()
ax.plot(couplings, losses, linewidth=2, label="your loss")
ax.plot(couplings[np.argmin(losses)], np.min(losses), "o", label="its minimum")
ax.axvline(np.log(4), color="grey", linestyle="--", label="the true coupling, log 4")
ax.set(xlabel="coupling W[0, 1]", ylabel="ratio matching loss", title="Found without Z")
ax.legend()

# %% [markdown]
# The minimum is at the true coupling. Like pseudolikelihood, ratio matching looks only at states
# one flip away from the data, $n$ of them for each row in place of all $2^n$.

# %% [markdown]
# ### What all three need
#
# That makes three methods: plain, denoising and ratio matching. Each needs $\log \tilde p$ itself.
# With hidden units you may have only a lower bound on it, and a curve that lies below another can
# have any slope.

# %% question="q_which_matching"

# %% [markdown]
# ## The result: a score field, learned twice
# <!-- builds on: Denoising score matching -->
#
# The data are 5,000 points from seven blobs in the shape of a C. The features are `Bumps` on a
# 9 by 9 grid. Both of your methods fit them from the points alone, and `mixture_score` supplies the
# truth to hold them against. The **error** is the mean of $\|s - s_\text{true}\|^2$ on fresh
# points, as a share of the mean of $\|s_\text{true}\|^2$: a score of zero would get 100%.

# %% demo="mixture_score fit_score_matching fit_denoising"
angles, sd, ridge = np.linspace(0.25, 1.75, 7) * np.pi, 0.45, 1e-3
means, bumps = 1.5 * np.column_stack([np.cos(angles), np.sin(angles)]), Bumps(2, 9, reach=2.4)
rng = np.random.default_rng(0)
x, fresh = draw_blobs(means, sd, 5000, rng), draw_blobs(means, sd, 2000, rng)
noise, fresh_slopes = rng.normal(size=x.shape), bumps.slopes(fresh)


def truth(points, blur=0.0):
    return np.asarray(mixture_score(points, means, np.ones(7), np.hypot(sd, blur)))


def error(theta, blur=0.0):
    s = truth(fresh, blur)
    return 100 * np.sum((fresh_slopes @ theta - s) ** 2) / np.sum(s**2)


plain, denoised = fit_score_matching(bumps.slopes(x), bumps.curvatures(x), ridge), {}
for sigma in (0.03, 0.06, 0.1, 0.2, 0.3, 0.5, 0.8):
    y = x + sigma * noise
    denoised[sigma] = fit_denoising(x, y, bumps.slopes(y), sigma, ridge)

### PICTURE
grid = np.stack(np.meshgrid(*[np.linspace(-2.4, 2.4, 15)] * 2), axis=-1).reshape(-1, 2)
grid = grid[np.linalg.norm(grid[:, None] - means, axis=2).min(axis=1) < 2.3 * sd]  # near the data
fields = {
    "True score": truth(grid),
    f"Score matching: error {error(plain):.0f}%": bumps.slopes(grid) @ plain,
    f"Denoising, σ = 0.2: error {error(denoised[0.2]):.0f}%": bumps.slopes(grid) @ denoised[0.2],
}
fig, axes = figure(1, 3, figsize=(11, 4), sharey=True)
for ax, (title, s) in zip(axes, fields.items(), strict=True):
    ax.plot(*x.T, ".", color=COLOURS["sky"], markersize=2, alpha=0.4, zorder=0)
    ax.quiver(*grid.T, *s.T, angles="xy", scale_units="xy", scale=13, width=0.005)
    ax.set(xlabel="$x_1$", title=title, xlim=(-3, 3), ylim=(-3, 3), aspect="equal")
axes[0].set(ylabel="$x_2$")

fig, ax = figure(figsize=(6.5, 4))
sigmas = list(denoised)
ax.loglog(sigmas, [error(denoised[s]) for s in sigmas], "o-", label="denoising, against truth")
ax.loglog(
    sigmas, [error(denoised[s], s) for s in sigmas], "s--", label="denoising, against blurred truth"
)
ax.axhline(error(plain), color=COLOURS["green"], linestyle=":", linewidth=2, label="score matching")
ax.set(xlabel="noise σ", ylabel="error (%)", title="How much noise?")
ax.set_xticks(sigmas, sigmas)
ax.set_yticks([1, 3, 10, 30, 100], [1, 3, 10, 30, 100])
ax.minorticks_off()
ax.legend(loc="upper center")

# %% [markdown]
# Both learned fields point back to the spine of the C from either side, and fade away on it. At no
# step did anyone need $Z$.
#
# The last picture shows the choice that denoising leaves you. On the left of it the targets are
# huge, about $1 / \sigma$, and the fit is poor by either standard. On the right the two standards
# part. Work out for yourself what goes wrong at each end. Plain score matching wins here, where
# second derivatives are cheap.

# %% question="q_denoising_noise"

# %% question="q_far_apart_modes"

# %% [markdown]
# ## What to take away
#
# - The score $\nabla_x \log p$ does not depend on $Z$.
# - The Fisher divergence is a constant plus a loss that you can compute, and for a linear model
#   minimise in one step.
# - Denoising needs no second derivatives, and its noise level is a trade-off.
# - For binary data, flips take the place of slopes: ratio matching.
# - Plain and ratio matching look only near the data. They are poor at weighing modes with an empty
#   gap between, and so is denoising at small noise. None of the three tells you $Z$.
#
# Lesson 9 takes the opposite course, and learns $\log Z$ as one more parameter. Lesson 12 returns
# to the score, and mends its blindness to the weights of modes.

# %% [markdown]
# ## What to read next
#
# - Hyvärinen, "Estimation of Non-Normalized Statistical Models by Score Matching", *JMLR*, 2005:
#   the loss that you derived.
# - Hyvärinen, "Some Extensions of Score Matching", *Computational Statistics and Data Analysis*,
#   2007: ratio matching.
# - Vincent, "A Connection Between Score Matching and Denoising Autoencoders", *Neural Computation*,
#   2011: the denoising form.
# - Song and Ermon, "Generative Modeling by Estimating Gradients of the Data Distribution", NeurIPS
#   2019: many noise levels at once, on the way to diffusion models.

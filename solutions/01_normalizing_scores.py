# %% [markdown]
# # 1. Normalising scores
#
# It is easy to build a model that says how much it *likes* each outcome. It is much harder to make
# those numbers add up to 1. The total that you have to divide by is called the **partition
# function**, $Z$, and these lessons are about what it costs and how to live with it.
#
# By the end of this one (about 45 minutes) you will be able to:
#
# - turn scores into probabilities, and say which questions need $Z$ and which do not;
# - compute $\log Z$ and the softmax for log-scores of any size, with no overflow;
# - find $Z$ for a density on the line, and recognise when there is no $Z$ to find.
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("normalize")`, with the exercise's name, in a new cell.

# %%
import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.plots import figure

# %% [markdown]
# ## Scores and their total
# <!-- builds on: nothing -->
#
# A weather model gives tomorrow's three possible skies a **score** each, written $\tilde p(x)$. A
# score is any number that is not negative, and twice the score means twice as likely. (The word
# keeps this meaning throughout, except in *score matching*, which borrows it for a slope.)
#
# | $x$ | sun | cloud | rain | total |
# | --- | --- | --- | --- | --- |
# | score $\tilde p(x)$ | 6 | 3 | 3 | $Z = 12$ |
# | probability $p(x)$ | 0.5 | 0.25 | 0.25 | 1 |
#
# To keep those proportions we can only divide every score by one and the same number, and for the
# results to sum to 1 that number has to be the total:
#
# $$p(x) = \frac{\tilde p(x)}{Z}, \qquad Z = \sum_x \tilde p(x).$$
#
# Notice what this does. A score is *local*: you get it by looking at one outcome. A probability is
# *global*: raise the score of rain, and sun becomes less likely though its own score never moved.
# For the questions below, replace the `...` with a number, or with the arithmetic for it.

# %% question="q_three_z"

# %% question="q_three_a"

# %% question="q_three_b"

# %% question="q_own_scores"

# %% [markdown]
# ### Exercise: `normalize`
#
# Now in code. The scores are not all zero, but they may be as small as $10^{-250}$ or as large as
# $10^{250}$. Here and in every exercise, return a new array and leave the argument as it was.


# %% exercise="normalize"
def normalize(scores):
    """Probabilities in proportion to the scores.

    scores: (n,), non-negative and not all zero.
    Returns p: (n,). For example, [6, 3, 3] gives [0.5, 0.25, 0.25].
    """
    ### BEGIN SOLUTION
    return scores / np.sum(scores)
    ### END SOLUTION


# %% demo="normalize"
rain = np.linspace(0, 30, 61)
p = np.array([normalize(np.array([6.0, 3.0, score])) for score in rain])

### PICTURE
fig, ax = figure()
for column, label, style in zip(p.T, ["sun", "cloud", "rain"], ["-", "--", ":"], strict=True):
    ax.plot(rain, column, style, linewidth=2, label=label)
ax.set(xlabel="score of rain", ylabel="probability", title="One score moves every probability")
ax.legend()

# %% [markdown]
# Sun and cloud both fall, yet sun stays exactly twice as likely as cloud, because $Z$ cancels in a
# ratio: $p(x) / p(y) = \tilde p(x) / \tilde p(y)$. Several later lessons rest on that one fact.

# %% question="q_needs_z"

# %% [markdown]
# ## Log-scores
# <!-- builds on: Scores and their total -->
#
# A neural network's output can be any real number, so most models produce a **log-score**
# $a(x) = \log \tilde p(x)$, also called a *logit*. (Every log in these lessons is natural, like
# `np.log`.) Physicists use its negative, the *energy* $E(x) = -a(x)$. Then $\tilde p(x) = e^{a(x)}$
# is never negative, a log-score of $-\infty$ rules an outcome out, and
#
# $$\log Z = \log \sum_x e^{a(x)}, \qquad p(x) = \frac{e^{a(x)}}{Z}.$$
#
# The second formula is the **softmax**. It is for log-scores only: applied to the plain scores
# 6, 3, 3 it would give sun 0.91 and not 0.5.
#
# Both formulas are right on paper. Watch the first one on a computer.

# %% demo=""
for a in ([1.0, 2.0], [1000.0, 1001.0], [-1000.0, -999.0]):
    with np.errstate(all="ignore"):
        print(f"log-scores {a!s:19} plain log Z = {np.log(np.sum(np.exp(a))):.3f}")

# %% [markdown]
# A float64 overflows past about $e^{709}$ and rounds to zero below about $e^{-745}$, and the
# log-score of a whole image or document is easily in the thousands. The answers themselves are
# ordinary numbers; only the step in the middle is out of range.
#
# So move the middle. The two questions below lead to a way of doing that, and the exercise asks you
# to turn it into a formula. To test yours on paper, use no number above 3 inside an exponential,
# and show that the log-scores 1000 and 1001 have $\log Z = 1001.313$.

# %% question="q_shifted_log_z"

# %% question="q_safe_shift"

# %% [markdown]
# ### Exercise: `log_partition`
#
# The outcomes lie along the **last** axis, and each row along it is a distribution of its own. An
# array of shape `(n,)` gives one number, `(rows, n)` gives `(rows,)`, and `(2, 3, n)` gives
# `(2, 3)`.
#
# Log-scores may be as large as $\pm 10{,}000$, and one row may be far above another. Entries may be
# `-np.inf`, but every row has a finite one. The result should be as exact as float64 allows, so add
# no small constant for safety.


# %% exercise="log_partition"
def log_partition(log_scores):
    """log Z over the last axis.

    log_scores: (..., n).
    Returns log_z: (...). For example, n log-scores of 0 give log(n).
    """
    ### BEGIN SOLUTION
    m = np.max(log_scores, axis=-1)
    return m + np.log(np.sum(np.exp(log_scores - m[..., None]), axis=-1))
    ### END SOLUTION


# %% demo="log_partition"
t = np.linspace(-5, 5, 201)
log_scores = np.column_stack([t, np.zeros_like(t)])
log_z = log_partition(log_scores)

### PICTURE
fig, ax = figure()
ax.plot(t, log_z, linewidth=2, label="your log Z")
ax.plot(t, np.maximum(t, 0), "--", label="the larger log-score")
ax.set(xlabel="t", ylabel="log Z", title="Two outcomes, with log-scores t and 0")
ax.legend()

# %% [markdown]
# $\log Z$ is a maximum with the corner smoothed off. It is never below the largest log-score, and
# with $n$ outcomes never more than $\log n$ above it.

# %% [markdown]
# ### Exercise: `softmax`
#
# The inputs are as for `log_partition`, which you may call. Each row of the result sums to 1, and a
# log-score of `-np.inf` gets probability 0.


# %% exercise="softmax"
def softmax(log_scores):
    """Probabilities from log-scores, over the last axis.

    log_scores: (..., n).
    Returns p: (..., n). For example, [0, log(3)] gives [0.25, 0.75].
    """
    ### BEGIN SOLUTION
    log_z = np.expand_dims(log_partition(log_scores), -1)
    return np.exp(log_scores - log_z)
    ### END SOLUTION


# %% demo="softmax"
a = np.array([2.0, 1.0, 0.0, -1.0, -np.inf])
versions = {"a": softmax(a), "a + 5000": softmax(a + 5000), "3 a": softmax(3 * a)}

### PICTURE
fig, axes = figure(1, 3, sharey=True)
for ax, (title, p) in zip(axes, versions.items(), strict=False):
    ax.bar(list("ABCDE"), p)
    ax.set(xlabel="outcome", title=f"softmax({title})")
axes[0].set(ylabel="probability")

# %% [markdown]
# Adding one number to every log-score changes $Z$ and leaves the probabilities alone. Multiplying
# does change them: a factor above 1 sharpens the distribution, and one between 0 and 1 flattens it.
# Physicists call one over that factor the *temperature*.

# %% [markdown]
# ## When $Z$ is an integral
# <!-- builds on: Scores and their total -->
#
# If $x$ is a real number, $\tilde p(x)$ is a curve and $Z$ is the area under it:
#
# $$Z = \int \tilde p(x)\, dx, \qquad p(x) = \frac{\tilde p(x)}{Z}.$$
#
# Now $p$ is a *density*. Its area is 1, and its height may well be more. A few curves have a known
# area, such as $\sqrt{2\pi}$ for $e^{-x^2/2}$. For the rest there is **quadrature**: evaluate
# $\tilde p$ at points $x_0 < x_1 < \dots$, join the dots with straight lines, and add up the
# trapezoids. Each has the area of its width times the mean of its two heights.
#
# By hand, for heights 2, 4, 1 at $x$ = 0, 1, 3: the first strip is $1 \times 3$ and the second is
# $2 \times 2.5$, so $Z \approx 8$.

# %% [markdown]
# ### Exercise: `integrate_z`
#
# Use this trapezoid rule, from the first point to the last. The points need not be evenly spaced.


# %% exercise="integrate_z"
def integrate_z(x, p_tilde):
    """The area under a curve, by the trapezoid rule.

    x: (n,), increasing, with n >= 2.
    p_tilde: (n,), the curve's height at each x (scores, not log-scores).
    Returns z: a number. For example, x = [0, 1, 3] and p_tilde = [2, 4, 1] give 8.
    """
    ### BEGIN SOLUTION
    widths = np.diff(x)
    heights = (p_tilde[:-1] + p_tilde[1:]) / 2
    return np.sum(widths * heights)
    ### END SOLUTION


# %% [markdown]
# A sum over finitely many outcomes always has a value. An integral over the whole line may not.
# Your function will now find the area between $-L$ and $L$ for three curves that all fall to zero.
# Before you run it: which of the areas will settle as $L$ grows?

# %% demo="integrate_z"
curves = {
    "$e^{-x^2/2}$": lambda x: np.exp(-(x**2) / 2),
    "$1/(1+x^2)$": lambda x: 1 / (1 + x**2),
    "$1/(1+|x|)$": lambda x: 1 / (1 + np.abs(x)),
}
limits = np.geomspace(1, 1e4, 25)
# These grids are fine near zero, where the curves bend, and coarse far out.
grids = [np.sinh(np.arcsinh(L) * np.linspace(-1, 1, 801)) for L in limits]
areas = {name: [integrate_z(x, curve(x)) for x in grids] for name, curve in curves.items()}

### PICTURE
near = np.linspace(-6, 6, 241)
fig, (left, right) = figure(1, 2)
for (name, curve), style in zip(curves.items(), ["-", "--", ":"], strict=False):
    left.plot(near, curve(near), style, linewidth=2, label=name)
    right.plot(limits, areas[name], style, linewidth=2, label=f"{name}: {areas[name][-1]:.3f}")
left.set(xlabel="x", ylabel="score", title="Three curves")
right.set(xscale="log", xlabel="L", ylabel="area from -L to L", title="Does the area settle?")
left.legend()
right.legend(title="area at L = 10,000")

# %% [markdown]
# The first two settle, at $\sqrt{2\pi} = 2.507$ and $\pi = 3.142$. The third gains about as much
# for every tenfold widening and never stops. Its integral **diverges**: there is no $Z$, and so no
# distribution. Its tails fall too slowly: far out, $1/|x|^k$ has a finite area only if $k > 1$. On
# any one grid you would still have got a sensible-looking number, which is why it pays to widen the
# range and see whether the answer moves.

# %% question="q_finite_z"

# %% [markdown]
# ## What to take away
#
# - $p = \tilde p / Z$. A score needs one outcome; $Z$ needs all of them.
# - Ratios of probabilities need no $Z$. Probabilities, and comparisons between models, do.
# - Work with log-scores, and never exponentiate a large one.
# - $Z$ has to be finite, and for a density that is something to check.
#
# All of this was cheap because there were few outcomes. A grid of 100 points along each axis has
# $100^{10}$ points in ten dimensions. Lesson 2 measures what $Z$ costs when there are many.

# %% [markdown]
# ## What to read next
#
# - Goodfellow, Bengio and Courville, *Deep Learning*, MIT Press, 2016: section 4.1 on overflow,
#   section 16.2.3 on the partition function, and chapter 18, which these lessons follow.
# - Blanchard, Higham and Higham, "Accurately Computing the Log-Sum-Exp and Softmax Functions", *IMA
#   Journal of Numerical Analysis*, 2021: how much rounding is left in the formula that you found.

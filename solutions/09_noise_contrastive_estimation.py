# %% [markdown]
# # 9. Noise-contrastive estimation
#
# If $\log Z$ is too dear to compute, why not *learn* it, like any other parameter?
# **Noise-contrastive estimation** (NCE) does, by turning the fitting of a distribution into a game:
# tell the real data from noise that you made yourself.
#
# By the end (about 90 minutes) you will be able to:
#
# - derive the NCE objective and its gradient, and say why it finds $\log Z$;
# - choose a noise distribution, and recognise a bad one;
# - train a next-word model of 200,000 words by NCE, and measure what that saves and what it loses
#   beside the exact softmax.
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code, run the cell, then run the `check` under it.
# Leave the arguments as they were. If you are stuck, run `nudge("nce_log_odds")`, with the
# exercise's name, in a new cell.

# %%
import math

import numpy as np

from partition_lab import ask, check, nudge, solution, vocabulary
from partition_lab.next_word import Language, by_nce, by_softmax, train
from partition_lab.plots import figure


def sigmoid(x):
    """1 / (1 + exp(-x)), accurate and silent for any x."""
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(np.negative(x)))


# %% [markdown]
# ## $\log Z$ as a parameter
# <!-- builds on: nothing -->
#
# A model gives each $x$ a score $\tilde p(x)$, a probability but for the factor $1 / Z$, and so a
# log-score $a(x) = \log \tilde p(x)$. In place of the true $\log Z$, let us subtract a free number
# $\zeta$ (zeta), called `log_z` in the code:
#
# $$\log p_\text{model}(x) = a(x) - \zeta .$$
#
# (Many texts *add* a $c$ that stands for $-\log Z$. We subtract.) The obvious plan is to learn
# $\zeta$ with the other parameters, by maximum likelihood. Think that through before you go on.

# %% question="q_free_log_z"

# %% [markdown]
# ## Data or noise?
# <!-- builds on: $\log Z$ as a parameter -->
#
# NCE learns a model by making it the judge in a game. Choose a **noise distribution** $q$ that you
# can both draw from and evaluate. In one **round**, we take one data point and $k$ independent
# draws from $q$. A classifier is shown each of the $k + 1$ points on its own, and has to say
# whether it is data.
#
# The classifier has no parameters of its own. It believes that data come from $p_\text{model}$, it
# knows $q$ and $k$, and it applies Bayes' rule. We write its verdict as the **log-odds**
#
# $$u(x) = \log \frac{P(\text{data} \mid x)}{P(\text{noise} \mid x)}, \qquad\text{so that}\qquad
# P(\text{data} \mid x) = \operatorname{sigmoid}(u) = \frac{1}{1 + e^{-u}}.$$
#
# **Derive $u(x)$.** What are the odds of data before the classifier looks at the point, and how
# does seeing $x$ change them? To test your formula, guess $Z$ to be 10, and take uniform noise and
# $k = 2$:
#
# | $x$ | sun | cloud | rain | snow |
# | --- | --- | --- | --- | --- |
# | $\tilde p(x)$ | 10 | 5 | 2.5 | 2.5 |
# | $p_\text{model}(x)$ | 1 | 0.5 | 0.25 | 0.25 |
# | $P(\text{data} \mid x)$ | 2/3 | 1/2 | 1/3 | 1/3 |
#
# The true $Z$ is 20. Only one point in three is data, yet this classifier never says less than a
# third. Its guess of $Z$ is too low, and that shows as a mistake that it can learn from.

# %% question="q_data_or_noise"

# %% [markdown]
# ### Exercise: `nce_log_odds`
#
# Return $u$ for each entry. Logs are natural logs. The log-probability of a long sentence can be
# $-5{,}000$, and the tests include such values, so stay in logs throughout.


# %% exercise="nce_log_odds"
def nce_log_odds(log_p_tilde, log_z, log_q, k):
    """The log-odds u that each point is data and not noise.

    log_p_tilde, log_q: arrays of one shape, holding a(x) and log q(x) for each point.
    log_z: a number, the zeta above. k: the number of noise points a round, at least 1.
    Returns u, of that same shape. For example, log(10), log(10), log(0.25) and k = 2 give log(2).
    """
    ### BEGIN SOLUTION
    return (log_p_tilde - log_z) - (log_q + np.log(k))
    ### END SOLUTION


# %% [markdown]
# ## The objective
# <!-- builds on: Data or noise? -->
#
# Train the classifier as in logistic regression: maximise the log-probability of the right labels.
# It gives "data" the probability $\operatorname{sigmoid}(u)$ and "noise" the rest, which is
# $\operatorname{sigmoid}(-u)$. For a data point $x$ and noise $y_1, \dots, y_k$, the **NCE
# objective** is
#
# $$J_\text{NCE} = \text{mean over rounds of } \Big[ \log \operatorname{sigmoid}(u(x))
# + \sum_{j=1}^k \log \operatorname{sigmoid}(-u(y_j)) \Big].$$
#
# Why should this give a *normalised* model? With endless data, no classifier predicts the labels
# better than the one whose probabilities are the true ones. That is Bayes' rule with
# $p_\text{data}$ in the place of $p_\text{model}$. Where $q(x) > 0$, a different
# $p_\text{model}(x)$ gives different odds, so the best model has
#
# $$p_\text{model}(x) = p_\text{data}(x).$$
#
# They are equal, not just in proportion. The data's probabilities sum to 1, so the model's do too,
# and $\zeta = \log Z$. The known $q$ has acted as a yardstick. This takes two conditions.
#
# - The model is able to match the data. With a poorer model, or a finite sample, $\zeta$ is in
#   general not exactly $\log Z$.
# - $q(x) > 0$ wherever the data *or the model* have mass. Let data and noise both be
#   $(\frac12, \frac12, 0)$. The scores $(1, 1, 100)$ with $\zeta = \log 2$ play a perfect game,
#   since the third outcome is never shown, and yet $Z = 102$.

# %% [markdown]
# ### Exercise: `nce_objective`
#
# Return $J_\text{NCE}$: a **sum** within each round and a **mean** over the rounds. It is to be
# maximised, and is never positive. (Libraries often return its negative, or divide by $k + 1$. We
# do neither.)
#
# Half a point is for log-odds as large as $\pm 5{,}000$, where the sigmoid rounds to 0 and its log
# is $-\infty$. `np.logaddexp(0, t)` gives $\log(1 + e^t)$ safely for any $t$.


# %% exercise="nce_objective"
def nce_objective(u_data, u_noise):
    """The NCE objective J, from the log-odds of each round's points.

    u_data: (rows,), one data point a round. u_noise: (rows, k).
    Returns objective: a number. For example, log-odds of 0 everywhere give -(1 + k) log(2).
    """
    ### BEGIN SOLUTION
    data_terms = -np.logaddexp(0, -u_data)
    noise_terms = -np.logaddexp(0, u_noise)
    return np.mean(data_terms + np.sum(noise_terms, axis=1))
    ### END SOLUTION


# %% [markdown]
# Try it where we know the answer: $\tilde p(x) = e^{-x^2/2}$ has $\log Z = \log \sqrt{2\pi} =
# 0.919$. The noise is a Gaussian twice as wide.

# %% demo="nce_log_odds nce_objective"
rng, k, guesses = np.random.default_rng(0), 3, np.linspace(-1.5, 3.5, 51)
x, y = rng.normal(0, 1, 2000), rng.normal(0, 2, (2000, k))


def u(points, zeta):
    log_q = -(points**2) / 8 - np.log(8 * np.pi) / 2
    return np.asarray(nce_log_odds(-(points**2) / 2, zeta, log_q, k))


objectives = [nce_objective(u(x, zeta), u(y, zeta)) for zeta in guesses]

### PICTURE
fig, ax = figure()
ax.plot(guesses, objectives, linewidth=2)
ax.axvline(np.log(2 * np.pi) / 2, color="grey", linestyle="--", label="true log Z")
ax.set(xlabel=r"the guess $\zeta$", ylabel="your objective", title="NCE peaks at log Z")
ax.legend()

# %% [markdown]
# ## The gradient
# <!-- builds on: The objective -->
#
# A round's objective has one term for each point, and a term depends on the parameters only through
# that point's log-odds. **Differentiate** a data term and a noise term with respect to $u$, and
# then ask how a log-score moves $u$, and how $\zeta$ does.
#
# To test your result: in one round, $P(\text{data} \mid x)$ is $2/3$ for the data point, and $1/2$
# and $1/3$ for the two noise points. The derivatives with respect to their log-scores are then
# $+1/3$, $-1/2$ and $-1/3$, and that with respect to $\zeta$ is $+1/2$. This round says that the
# guess of $Z$ should go up.
#
# Data are pushed up and noise down. These are a positive and a negative phase, but the negative one
# uses draws from $q$, so no Markov chain has to run.

# %% question="q_round_vote"

# %% [markdown]
# ### Exercise: `nce_gradient`
#
# Return the derivatives of $J_\text{NCE}$ with respect to each data point's log-score, each noise
# point's log-score, and $\zeta$. They point **uphill**, and all three are derivatives of the
# **mean** over rounds. You may use `sigmoid` from the first cell. From here on, the log-odds in the
# tests are of ordinary size.


# %% exercise="nce_gradient"
def nce_gradient(u_data, u_noise):
    """The gradient of J.

    u_data: (rows,). u_noise: (rows, k).
    Returns (d_data, d_noise, d_log_z): (rows,), (rows, k) and a number. For example, two rounds
    with k = 3 and log-odds of 0 give 0.25 in d_data, -0.25 in d_noise, and d_log_z = 1.
    """
    ### BEGIN SOLUTION
    rows = len(u_data)
    d_data = sigmoid(-u_data) / rows
    d_noise = -sigmoid(u_noise) / rows
    return d_data, d_noise, -(np.sum(d_data) + np.sum(d_noise))
    ### END SOLUTION


# %% [markdown]
# The chain rule carries those derivatives on to any parameter of $a$. Below, your gradient learns
# $\theta$ in $a(x) = -\theta x^2 / 2$ together with $\zeta$, from three starts.

# %% demo="nce_log_odds nce_gradient"
rng, k = np.random.default_rng(0), 3
x, y = rng.normal(0, 1, 2000), rng.normal(0, 2, (2000, k))


def u(points, theta, zeta):
    log_q = -(points**2) / 8 - np.log(8 * np.pi) / 2
    return np.asarray(nce_log_odds(-theta * points**2 / 2, zeta, log_q, k))


paths = [[(0.4, 0.0)], [(2.5, 2.0)], [(2.5, -0.6)]]  # each starts at a (theta, zeta)
for path in paths:
    for _ in range(200):
        d_data, d_noise, d_zeta = nce_gradient(u(x, *path[-1]), u(y, *path[-1]))
        d_theta = -(np.sum(d_data * x**2) + np.sum(d_noise * y**2)) / 2
        path.append(path[-1] + 0.15 * np.array([d_theta, d_zeta]))

### PICTURE
fig, ax = figure(figsize=(6.5, 4))
for path, marker in zip(paths, "os^", strict=False):
    ax.plot(*np.transpose(path), marker + "-", markevery=[0], label=f"from {path[0]}")
thetas = np.linspace(0.25, 3, 100)
ax.plot(thetas, np.log(2 * np.pi / thetas) / 2, "--", color="grey", label=r"true log Z($\theta$)")
ax.plot(1, np.log(2 * np.pi) / 2, "k*", markersize=13, label="the data's distribution")
ax.set(xlabel=r"$\theta$", ylabel=r"$\zeta$", title="Learning the shape and log Z together")
fig.legend(loc="outside right center")

# %% [markdown]
# Only points on the dashed curve are normalised models. Nothing holds the paths to it, and yet all
# three end on it, at the data's distribution, to within sampling noise.

# %% [markdown]
# ## The choice of noise
# <!-- builds on: The gradient -->
#
# With endless data, any $q$ that covers the data and the model will do. With finite data it matters
# a great deal. Call the derivative of one round's objective with respect to $\zeta$ that round's
# **vote**. The best $\zeta$ is where the votes cancel.
#
# If the noise looks nothing like the data, the classifier is right and sure about nearly every
# point, even with a badly wrong $\zeta$. Then nearly every vote is close to zero, and a few rounds
# decide the election. The game teaches only where it is hard, which is where data and noise
# overlap.

# %% [markdown]
# ### Exercise: `log_z_votes`
#
# Now you draw the noise. The outcomes are numbered $0$ to $n - 1$, and `log_p_tilde` and `q` are
# tables with one entry for each. Play one round for each entry of `x`, and return each round's own
# vote, in the order of `x` and *not* divided by the number of rounds.
#
# Every round gets $k$ noise points **of its own**, drawn independently from `q`, with replacement.
# A noise point may equal the data point, and is then kept. Draw with `rng`; `rng.choice` takes
# probabilities as `p=`. The check looks at the distribution of your votes, so the order of your
# draws does not matter.


# %% exercise="log_z_votes"
def log_z_votes(x, log_p_tilde, log_z, q, k, rng):
    """Each round's derivative with respect to log_z, with fresh noise.

    x: (rows,), integers: the outcome that is each round's data point.
    log_p_tilde: (n,). log_z: a number. q: (n,), positive probabilities (not logs) that sum to 1.
    Returns votes: (rows,). For example, if p_model equals q then every vote is 0.
    """
    ### BEGIN SOLUTION
    u = nce_log_odds(log_p_tilde, log_z, np.log(q), k)
    noise = rng.choice(len(q), size=(len(x), k), p=q)
    return np.sum(sigmoid(u[noise]), axis=1) - sigmoid(-u[x])
    ### END SOLUTION


# %% [markdown]
# The data below are the number of heads in 20 fair tosses, with $\tilde p(x) = \binom{20}{x}$, so
# $Z = 2^{20}$. We play 100 rounds, and find the $\zeta$ at which their votes cancel by halving an
# interval, so that no learning rate comes into it. Each kind of noise is tried on 30 such data
# sets.

# %% demo="log_z_votes"
heads, true_log_z = np.arange(21), 20 * np.log(2)
ways = np.array([float(math.comb(20, n)) for n in heads])
noises = {
    "close": ways * 0.55**heads * 0.45 ** (20 - heads),
    "uniform": np.full(21, 1 / 21),
    "far off": ways * 0.95**heads * 0.05 ** (20 - heads),
}


def best_zeta(q, seed):
    low, high = 6.0, 22.0
    while high - low > 0.005:
        zeta, rng = (low + high) / 2, np.random.default_rng(seed)  # the same rounds every time
        votes = log_z_votes(rng.binomial(20, 0.5, 100), np.log(ways), zeta, q, 2, rng)
        low, high = (zeta, high) if np.mean(votes) > 0 else (low, zeta)
    return zeta


errors = {name: [best_zeta(q, s) - true_log_z for s in range(30)] for name, q in noises.items()}

### PICTURE
fig, axes = figure(2, 3, sharey="row", figsize=(11, 5.5))
for (top, bottom), (name, q) in zip(axes.T, noises.items(), strict=False):
    top.bar(heads, ways / 2**20, color="lightgrey", label="data")
    top.plot(heads, q, linewidth=2, label="noise q")
    top.set(xlabel="heads", title=f"Noise: {name}", xticks=heads[::5])
    top.legend(loc="upper left")
    bottom.plot(errors[name], "o")
    bottom.axhline(0, color="black", linestyle="--", linewidth=1)
    bottom.set(xlabel="data set", title=f"standard deviation {np.std(errors[name]):.2f}")
axes[0, 0].set(ylabel="probability")
axes[1, 0].set(ylabel=r"best $\zeta$ minus log Z")

# %% [markdown]
# All three scatter around the true $\log Z$. What poor noise costs is *variance*: the far-off noise
# scatters some 25 times as widely as the close one, and so needs hundreds of times the data for
# the same accuracy. In many dimensions nearly any simple $q$ is far off, and that is the main
# weakness of NCE.
#
# A larger $k$ helps, at a cost in proportion. As $k$ grows, and with $\zeta$ at its best value, the
# gradient of $J_\text{NCE}$ for the other parameters approaches that of the log-likelihood.

# %% question="q_noise_must"

# %% [markdown]
# ## NCE for 200,000 words
# <!-- builds on: The gradient -->
#
# A next-word model turns the text so far into a **context** vector $h$ of $d$ numbers. Word $w$ has
# an **embedding** $e_w$ and a bias $b_w$, and its log-score is
#
# $$a(w, h) = e_w \cdot h + b_w .$$
#
# Every context has a $Z(h)$ of its own, and there are too many contexts to learn a $\zeta$ for
# each. So we fix $\zeta = 0$ for all of them. NCE then pushes the model to make $Z(h) \approx 1$ by
# itself, which is called **self-normalisation**. A round is one context, with its true next word as
# the data and $k$ noise words, all scored in that same context. The frequencies of the words make a
# good $q$.
#
# The chain rule is short. If a word's log-score in context $h$ has the derivative $g$, then its
# bias gets $g$ and its embedding gets $g\, h$. A word that turns up several times in a batch gets
# the sum, and a word that does not turn up gets nothing.

# %% question="q_nce_saving"

# %% question="q_negative_sampling"

# %% [markdown]
# ### Exercise: `nce_word_gradient`
#
# Return the uphill gradient of $J_\text{NCE}$, the mean over rounds, with $\zeta = 0$. The noise
# has been drawn for you. Words repeat, within a round too, and NumPy has a trap here:
# `total[index] += values` counts a repeated index only once. `np.add.at(total, index, values)`
# counts them all.


# %% exercise="nce_word_gradient"
def nce_word_gradient(contexts, words, noise, embeddings, biases, log_q):
    """The gradient of J for a next-word model of V words.

    contexts: (rows, d). words: (rows,) and noise: (rows, k), integers that number the words.
    embeddings: (V, d). biases: (V,). log_q: (V,), each word's log-probability under the noise.
    Returns (d_embeddings, d_biases): (V, d) and (V,). For example, with zero embeddings and
    biases = log_q, one round with word 0 and noise [1] gives d_biases = [0.5, -0.5, 0, ...].
    """
    ### BEGIN SOLUTION
    shown = np.column_stack([words, noise])  # (rows, 1 + k), with the true word first
    h = contexts[:, None]
    log_scores = np.sum(embeddings[shown] * h, axis=2) + biases[shown]
    u = nce_log_odds(log_scores, 0.0, log_q[shown], noise.shape[1])
    d_data, d_noise, _ = nce_gradient(u[:, 0], u[:, 1:])
    g = np.column_stack([d_data, d_noise])

    d_embeddings, d_biases = np.zeros_like(embeddings), np.zeros_like(biases)
    np.add.at(d_embeddings, shown, g[:, :, None] * h)
    np.add.at(d_biases, shown, g)
    return d_embeddings, d_biases
    ### END SOLUTION


# %% [markdown]
# ### Exercise: `exact_word_gradient`
#
# A fair race needs an opponent: maximum likelihood with the exact softmax,
# $p(v \mid h) = e^{a(v, h)} / Z(h)$. For a true word $w$, $\log p(w \mid h) = a(w, h) - \log Z(h)$,
# and its derivative with respect to the log-score of *any* word $v$ is
#
# $$g_v = [v = w] - p(v \mid h),$$
#
# where $[v = w]$ is 1 for the true word and 0 for the rest. The chain rule carries it to the
# embeddings and biases, as for NCE. Return the uphill gradient of the **mean** log-likelihood of
# the rows. The log-scores are small, so a plain `np.exp` is safe.
#
# This will run with $V = 200{,}000$, so use matrix products and no loop over the words. Arrays of
# `(rows, V)` or `(V, d)` are fine. One of `(V, V)` or `(rows, V, d)` is not, and half a point is
# for keeping to that.


# %% exercise="exact_word_gradient"
def exact_word_gradient(contexts, words, embeddings, biases):
    """The gradient of the mean log-likelihood, under the exact softmax.

    contexts: (rows, d). words: (rows,), integers. embeddings: (V, d). biases: (V,).
    Returns (d_embeddings, d_biases): (V, d) and (V,). For example, with V = 4 and all parameters
    zero, one row with word 0 gives d_biases = [0.75, -0.25, -0.25, -0.25].
    """
    ### BEGIN SOLUTION
    rows = len(words)
    p_tilde = np.exp(contexts @ embeddings.T + biases)
    g = p_tilde / -np.sum(p_tilde, axis=1, keepdims=True)
    g[np.arange(rows), words] += 1
    return g.T @ contexts / rows, np.sum(g, axis=0) / rows
    ### END SOLUTION


# %% [markdown]
# ## The result: NCE beside the exact softmax
# <!-- builds on: NCE for 200,000 words -->
#
# The text is **synthetic**. Its words follow Zipf's law, so the $n$th commonest has a frequency in
# proportion to $1 / n$, and a context is 16 features of $\pm 1$. The true $p(w \mid h)$ is a model
# of just our form. That lets us measure accuracy as the **gap**: how far a model's expected
# log-likelihood is below the truth's, in nats (units of natural log) a word, on 40 test contexts.
# Every model is normalised exactly before it is measured, so a wrong $Z$ earns it nothing.
#
# All runs start from the model that knows the words' frequencies and ignores the context. They see
# the same examples, 40 a step, with the same step sizes. For NCE, the helper hands your function
# only the words that occur in the batch, and updates only those.
#
# First a rehearsal with 1,000 words, where the exact softmax can go the whole way.

# %% demo="nce_word_gradient exact_word_gradient"
language, stops = Language(1000), [0, 400, 2000, 10_000, 50_000]
steps = {
    "exact softmax": by_softmax(exact_word_gradient),
    "NCE, k = 25": by_nce(nce_word_gradient, language.frequencies, 25),
    "NCE, k = 1": by_nce(nce_word_gradient, language.frequencies, 1),
}
runs = {name: train(language, step, stops) for name, step in steps.items()}

### PICTURE
fig, ax = figure()
for (name, run), style in zip(runs.items(), ["o-", "s--", "^:"], strict=False):
    ax.semilogx(run.examples[1:], run.gaps[1:], style, label=name)
    log_z = f"{run.log_z.mean():.2f} ± {run.log_z.std():.2f}"
    print(f"{name:14}{run.seconds[-1]:6.2f} s   gap {run.gaps[-1]:.2f}   log Z(h) {log_z}")
ax.set(xlabel="examples", ylabel="gap (nats a word)", title="1,000 words", ylim=(0, 1))
ax.legend()

# %% [markdown]
# Example for example, the exact softmax learns most. NCE with 25 noise words is a little behind,
# and with one noise word well behind. At this size NCE with $k = 25$ saves little time, if any.
# Look at $\log Z(h)$ too (its mean and standard deviation over the test contexts): NCE holds it
# near 0, while the softmax, which divides it out, lets it drift.
#
# Now 200,000 words. To keep the wait to some seconds, the exact softmax gets 2,000 examples and NCE
# gets 200,000. The times are measured on your machine, and a run that passes 15 s is cut short.

# %% demo="nce_word_gradient exact_word_gradient"
V, short, long = 200_000, [0, 400, 2000], [0, 400, 2000, 20_000, 200_000]
language, uniform = Language(V), np.full(V, 1 / V)
runs = {
    "exact softmax": train(language, by_softmax(exact_word_gradient), short),
    "NCE, Zipf noise": train(language, by_nce(nce_word_gradient, language.frequencies, 25), long),
    "NCE, uniform noise": train(language, by_nce(nce_word_gradient, uniform, 25), long),
}

### PICTURE
print(f"{'':19}{'examples':>9}{'seconds':>9}{'µs each':>9}{'gap':>7}{'log Z(h)':>15}")
for name, run in runs.items():
    n, seconds = run.examples[-1], run.seconds[-1]
    cost = f"{n:9,}{seconds:9.1f}{1e6 * seconds / n:9,.0f}"
    print(f"{name:19}{cost}{run.gaps[-1]:7.2f}{run.log_z.mean():8.2f} ± {run.log_z.std():.2f}")
print(f"Before training the gap was {run.gaps[0]:.2f}. NCE used k = 25.")
print(f"Its examples held {runs['NCE, Zipf noise'].words_seen:,} different words.")

fig, (left, right) = figure(1, 2, sharey=True)
for (name, run), style in zip(runs.items(), ["o-", "s--", "^:"], strict=True):
    left.semilogx(run.examples[1:], run.gaps[1:], style, label=name)
    right.semilogx(run.seconds[1:], run.gaps[1:], style)
left.set(xlabel="examples", ylabel="gap (nats a word)", title="200,000 words, by example")
right.set(xlabel="seconds of training", title="The same runs, by the clock", ylim=(0, 1.2))
left.legend(loc="lower left")

# %% [markdown]
# **What this shows.** Over the first 2,000 examples, NCE with Zipf noise learns almost as much from
# each as the exact softmax does. It scores 26 words where the softmax scores 200,000, so it gets
# through far more examples in the same time and ends with a much smaller gap. Its $\log Z(h)$ stays
# near 0, though training never summed over the vocabulary. Uniform noise costs about as much and
# learns far less: it seldom offers a common word as noise.
#
# **What it does not show.**
#
# - That NCE is more accurate. It won by seeing 100 times the data. The rehearsal suggests that the
#   softmax, given the same examples, would be ahead, but we have not run that here.
# - A speed-up of $200{,}000 / 26$. Compare the measured costs: drawing noise, fetching scattered
#   rows and Python itself all take time, while a large matrix product is very efficient. If your
#   NCE gradient loops in Python, most of the saving goes.
# - The best that either can do. Neither had its step sizes tuned, and real code saves more by
#   sharing one set of noise words across a batch.
# - A finished model. Most of the 200,000 words never occurred in the examples, and much of the gap
#   remains.
# - That NCE makes a model normalise itself from any start. Ours began with $Z(h) = 1$, and
#   $\log Z(h)$ is now only *near* 0. To report a true probability you still need the full sum.
# - How real text behaves. There no model is exactly right, and the network that makes $h$ has a
#   cost that NCE does nothing to reduce.
#
# Could we skip NCE, and simply read a trained model's scores as probabilities? Here is
# $\log Z(h)$ in two real language models that were trained with the exact softmax.

# %% demo=""
for model in vocabulary.real_models():
    log_z = f"{model.log_z.mean():.0f} ± {model.log_z.std():.0f}"
    share = f"the output layer and Z take {model.time_share:.0%} of the time"
    print(f"{model.name:28}{model.words:8,} words   log Z(h) {log_z:9}  {share}")

# %% [markdown]
# No. The softmax divides $Z(h)$ out, so nothing holds it still, and it varies by about 10 nats
# between contexts. The last figure is the most that NCE could save in these models: a good share,
# but far from the factor that we measured with no network in the way.

# %% question="q_self_normalised"

# %% question="q_nce_race"

# %% [markdown]
# ## What to take away
#
# - Telling data from known noise fixes a model's scale as well as its shape, so $\log Z$ can be
#   learned.
# - The classifier is the model itself, with Bayes' rule. Data are pushed up and noise down, and a
#   point that the classifier is sure and right about teaches nothing.
# - The noise must be easy to draw and to evaluate, and should overlap the data.
# - The cost of an example depends on $k$ and not on the size of the vocabulary. Each example
#   teaches a little less, and you can afford many more of them.
#
# NCE gives $\log Z$ as a by-product of its own training. Lesson 10 asks how to estimate $Z$ for a
# model that was trained in any other way.

# %% [markdown]
# ## What to read next
#
# - Gutmann and Hyvärinen, "Noise-Contrastive Estimation: A New Estimation Principle for
#   Unnormalized Statistical Models", AISTATS 2010: the method, and the proof that it finds the
#   truth.
# - Mnih and Teh, "A Fast and Simple Algorithm for Training Neural Probabilistic Language Models",
#   ICML 2012: NCE for words, and self-normalisation.
# - Mikolov, Sutskever, Chen, Corrado and Dean, "Distributed Representations of Words and Phrases
#   and their Compositionality", NeurIPS 2013: negative sampling.

# %% [markdown]
# # 7. Pseudolikelihood
#
# To train a model by maximum likelihood you need the gradient of $\log Z$, which means summing over
# every state or waiting for a Markov chain. Pseudolikelihood does neither. It asks the model an
# easier question, "given all the other variables, what is this one?", in whose answer $Z$ cancels.
#
# By the end (about 85 minutes) you will be able to:
#
# - compute a conditional probability from scores alone, and say when that is cheap;
# - compute the pseudo-log-likelihood of a Boltzmann machine, its gradient, and its form for blocks;
# - recover the couplings of a model with $2^{64}$ states, and say what you gave up to do it.
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. Leave a function's arguments as they were. If you are stuck, run `nudge("table_conditional")`,
# with the exercise's name, in a new cell.

# %%
from itertools import product

import numpy as np

from partition_lab import ask, check, nudge, solution
from partition_lab.couplings import as_machine, draw_couplings, fit_couplings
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


# %% [markdown]
# ## $Z$ cancels in a ratio
# <!-- builds on: nothing -->
#
# A model gives each state $x$ a score $\tilde p(x)$, and its probability is $\tilde p(x) / Z$,
# where $Z$ is the sum of all scores. Split the variables of $x$ into three groups: $A$, which we
# ask about; $B$, which we are given; and $C$, the rest, which we neither know nor ask about. Then
#
# $$p(A \mid B) = \frac{p(A, B)}{p(B)}
# = \frac{\sum_C \tilde p(A, B, C) / Z}{\sum_{A'} \sum_C \tilde p(A', B, C) / Z}
# = \frac{\sum_C \tilde p(A, B, C)}{\sum_{A'} \sum_C \tilde p(A', B, C)}.$$
#
# By hand, let $A$ say whether it rained, $B$ whether the grass is wet, and $C$ whether the
# sprinkler ran. We see wet grass. The four scores with $B$ = wet are:
#
# | | sprinkler off | sprinkler on | total |
# | --- | --- | --- | --- |
# | no rain | 1 | 3 | 4 |
# | rain | 10 | 2 | 12 |
#
# So $p(\text{rain} \mid \text{wet}) = 12 / 16 = 0.75$. The scores for dry grass are part of $Z$,
# and we never had to look at them.

# %% question="q_conditional_by_hand"

# %% [markdown]
# ### Exercise: `table_conditional`
#
# `table[a, b, c]` is the score of the state with $A = a$, $B = b$ and $C = c$. The entries are
# positive, and they are scores, not log-scores.


# %% exercise="table_conditional"
def table_conditional(table, given):
    """p(a | b = given), for every value of a.

    table: (values of a, values of b, values of c).
    given: an integer, the value of b.
    Returns p: (values of a,). If table[:, given] is [[1, 3], [10, 2]], it is [0.25, 0.75].
    """
    ### BEGIN SOLUTION
    scores = np.sum(table[:, given, :], axis=1)
    return scores / np.sum(scores)
    ### END SOLUTION


# %% demo="table_conditional"
wet = np.array([[1.0, 3.0], [10.0, 2.0]])
for dry in ([[30.0, 1.0], [2.0, 1.0]], [[9000.0, 50.0], [900.0, 34.0]]):
    table = np.stack([dry, wet], axis=1)
    rain = table_conditional(table, 1)[1]
    print(f"Z = {table.sum():6,.0f}    p(rain | wet) = {rain:.2f}")

# %% [markdown]
# ### What a conditional costs
#
# $Z$ has gone, but a sum remains: it runs over $A$ and $C$ together. If $C$ holds many variables,
# that sum is exponentially large too, and we have gained little.

# %% question="q_conditional_cost"

# %% [markdown]
# ## Condition on everything else
# <!-- builds on: $Z$ cancels in a ratio -->
#
# The chain rule writes the log-likelihood of $n$ variables exactly as a sum of conditionals:
#
# $$\log p(x) = \log p(x_1) + \log p(x_2 \mid x_1) + \dots + \log p(x_n \mid x_1, \dots, x_{n-1}).$$
#
# That is no help, since each term has to sum out all the later variables. In the first, $C$ is
# nearly everything. Julian Besag's idea (1975) was to move $C$ into $B$, and so condition each
# variable on **all** the others, written $x_{-i}$. The result is the **pseudo-log-likelihood**:
#
# $$\sum_{i=1}^n \log p(x_i \mid x_{-i}).$$
#
# For binary variables each term compares two scores, that of $x$ and that of $x$ with variable $i$
# flipped. So a row of data costs $n + 1$ scores, where $Z$ costs $2^n$.
#
# Our model is a **fully visible Boltzmann machine**. Its units are 0 or 1, its weights $W$ are
# symmetric with a zero diagonal, and $b$ is its vector of biases:
#
# $$\log \tilde p(x) = \sum_{i<j} W_{ij} x_i x_j + \sum_i b_i x_i.$$
#
# With the others fixed, turning unit $i$ on raises the log-score by its **input**,
# $z_i = b_i + \sum_j W_{ij} x_j$. The scores of on and off are in the ratio $e^{z_i}$ to 1, so
#
# $$p(x_i = 1 \mid x_{-i}) = \frac{e^{z_i}}{e^{z_i} + 1} = \operatorname{sigmoid}(z_i), \qquad
# p(x_i = 0 \mid x_{-i}) = \operatorname{sigmoid}(-z_i).$$
#
# By hand, take two units with a weight of 2 and both biases $-1$, and the row $x = (1, 0)$:
#
# | unit | its input | its value | probability of that value | log |
# | --- | --- | --- | --- | --- |
# | 1 | $-1 + 2 \times 0 = -1$ | 1 | 0.269 | $-1.313$ |
# | 2 | $-1 + 2 \times 1 = 1$ | 0 | $1 - 0.731 = 0.269$ | $-1.313$ |
#
# The pseudo-log-likelihood is $-2.627$. The four scores are $1, e^{-1}, e^{-1}, 1$, so the true
# $\log p(x)$ is $-1 - \log 2.736 = -2.006$. They are different quantities.

# %% question="q_pseudo_by_hand"

# %% [markdown]
# ### Exercise: `pseudo_log_likelihood`
#
# Take the **sum over units** and the **mean over rows**, with natural logs. Higher is better: this
# is not a loss. In the tests no input is beyond about $\pm 20$, so the plain formulas work. Add no
# small constant and do not clip, since a very unlikely value has to cost what it really costs.


# %% exercise="pseudo_log_likelihood"
def pseudo_log_likelihood(x, W, b):
    """log p(x_i | all other units), summed over the units and averaged over the rows.

    x: (rows, n), of 0.0 and 1.0.
    W: (n, n), symmetric with a zero diagonal.
    b: (n,).
    Returns value: a number. With W and b all zero, it is -n log 2.
    """
    ### BEGIN SOLUTION
    z = x @ W + b
    p = np.where(x == 1, sigmoid(z), sigmoid(-z))
    return np.mean(np.sum(np.log(p), axis=1))
    ### END SOLUTION


# %% [markdown]
# Why should it be any use to maximise a different quantity? Try it. The lesson comes with samples
# from a machine of 16 units, small enough to score exactly. We multiply its true parameters by a
# factor, and see which factor each objective likes best.

# %% demo="pseudo_log_likelihood"
glass = shipped("spin_glasses")
x, (W, b) = glass["x"][:2000].astype(float), as_machine(glass["J"])
factors = np.linspace(0, 2.5, 26)
pseudo = [pseudo_log_likelihood(x, factor * W, factor * b) for factor in factors]
exact = [exact_log_likelihood(x, factor * W, factor * b) for factor in factors]

### PICTURE
fig, ax = figure()
ax.plot(factors, pseudo, "o-", markevery=[np.argmax(pseudo)], label="your pseudo-log-likelihood")
ax.plot(factors, exact, "o--", markevery=[np.argmax(exact)], label="exact log-likelihood")
ax.set(xlabel="factor on the true W and b", ylabel="mean over rows", title="Both peak at 1")
ax.legend()

# %% [markdown]
# The heights differ, but both curves peak at the truth.

# %% [markdown]
# ### Why it finds the truth
#
# Each term of the pseudo-log-likelihood is the ordinary log-likelihood of a small prediction
# problem, and on average no prediction beats the true conditional. The true parameters get all $n$
# conditionals right at once. And nothing else does: the conditionals fix the ratio of any two
# states that differ in one unit, and single flips lead from any state to any other, so they fix the
# whole distribution.
#
# So if the data really comes from a machine like ours, maximum pseudolikelihood finds that machine
# as the data grows. It is **consistent**.

# %% question="q_pseudo_facts"

# %% [markdown]
# ## The gradient
# <!-- builds on: Condition on everything else -->
#
# The pseudo-log-likelihood is $n$ logistic regressions that share their weights: each unit is
# predicted from the others, through its input. There is no average over the model's own states, and
# so nothing to sample.
#
# **Derive its gradient**, for one row. Go by way of the inputs: how does a unit's term move with
# its input, and which inputs does each parameter enter? Remember that $W_{ij}$ and $W_{ji}$ are one
# and the same weight.
#
# To test your result, take two units with a weight of 2, both biases $-1$, and the row $(1, 0)$.
# The derivatives should be $0.731$ and $-0.731$ for the biases, and $-0.731$ for the weight.

# %% question="q_pseudo_slope"

# %% [markdown]
# ### Exercise: `pseudo_gradient`
#
# Return the gradient of your `pseudo_log_likelihood`, so a **mean** over rows that points
# **uphill**. `W[i, j]` and `W[j, i]` are one parameter, and both places in `dW` hold its whole
# derivative. The diagonal of `dW` is zero. Loops will pass the check, but they would keep the Ising
# demos busy for minutes, so try for matrix products.


# %% exercise="pseudo_gradient"
def pseudo_gradient(x, W, b):
    """The gradient of pseudo_log_likelihood(x, W, b).

    x: (rows, n). W: (n, n). b: (n,).
    Returns (dW, db): (n, n) and (n,). For x = [[1, 0]], W = [[0, 2], [2, 0]] and b = [-1, -1],
    dW[0, 1] = -0.731 and db = [0.731, -0.731].
    """
    ### BEGIN SOLUTION
    errors = x - sigmoid(x @ W + b)
    dW = (errors.T @ x + x.T @ errors) / len(x)
    np.fill_diagonal(dW, 0)
    return dW, np.mean(errors, axis=0)
    ### END SOLUTION


# %% [markdown]
# A gradient is worth checking against its function. Move one weight a little each way, in both of
# its places, and see how the value changes.

# %% demo="pseudo_log_likelihood pseudo_gradient"
glass = shipped("spin_glasses")
x, (W, b) = glass["x"][:10].astype(float), as_machine(glass["J"])
move = np.zeros((16, 16))
move[0, 1] = move[1, 0] = 1e-5

rise = pseudo_log_likelihood(x, W + move, b) - pseudo_log_likelihood(x, W - move, b)
print(f"measured slope  {rise / 2e-5:.6f}")
print(f"your dW[0, 1]   {pseudo_gradient(x, W, b)[0][0][1]:.6f}")

# %% [markdown]
# ## Between the two: blocks
# <!-- builds on: Condition on everything else -->
#
# Pseudolikelihood compares each row of data only with the states one flip away. It is never asked
# how two distant states compare, so with little data, or a model that cannot fit it exactly, it can
# get that badly wrong. It suits tasks that resemble its own, such as filling in a few missing
# values, better than it suits sampling whole states.
#
# **Generalised pseudolikelihood** looks further. Choose some blocks $S$ of units, and predict each
# block jointly from all the units outside it:
#
# $$\sum_S \log p(x_S \mid x_{-S}), \qquad
# p(x_S \mid x_{-S}) = \frac{\tilde p(x)}{\sum_{y} \tilde p(x \text{ with the block set to } y)}.$$
#
# A block of $k$ units has $2^k$ settings $y$, the row's own among them. With each unit as a block
# this is pseudolikelihood, and with all units in one block it is the log-likelihood. Blocks pay off
# when they hold units that are strongly tied, such as a patch of an image.

# %% question="q_block_cost"

# %% [markdown]
# ### Exercise: `block_pseudo_log_likelihood`
#
# Take the **sum over blocks** and the **mean over rows**. Each row of `blocks` holds the indices of
# one block's units, in any order. Blocks may overlap, and need not cover every unit.
# `all_states(k)` lists a block's settings, and the log-scores are small enough for `np.exp`.


# %% exercise="block_pseudo_log_likelihood"
def block_pseudo_log_likelihood(x, W, b, blocks):
    """log p(block | all other units), summed over the blocks and averaged over the rows.

    x: (rows, n). W: (n, n). b: (n,).
    blocks: (number of blocks, k), integers.
    Returns value: a number. For x = [[1, 0]], W = [[0, 2], [2, 0]] and b = [-1, -1],
    blocks = [[0], [1]] gives -2.627 and blocks = [[0, 1]] gives -2.006.
    """

    ### BEGIN SOLUTION
    def score(rows):
        return np.exp(np.sum((rows @ W) * rows, axis=1) / 2 + rows @ b)

    value = 0
    for block in blocks:
        changed, total = x.copy(), 0
        for setting in all_states(len(block)):
            changed[:, block] = setting
            total += score(changed)
        value += np.mean(np.log(score(x) / total))
    return value
    ### END SOLUTION


# %% demo="block_pseudo_log_likelihood"
glass = shipped("spin_glasses")
x, (W, b) = glass["x"][:200].astype(float), as_machine(glass["J"])
sizes = [1, 2, 4, 8]
values = [block_pseudo_log_likelihood(x, W, b, np.arange(16).reshape(-1, k)) for k in sizes]
exact = exact_log_likelihood(x, W, b)

### PICTURE
fig, ax = figure()
ax.plot(range(4), values, "o-", label="your value")
ax.axhline(exact, color="black", linestyle=":", label="exact log-likelihood (k = 16)")
ax.set_xticks(range(4), [f"k = {k}\n{16 // k * 2**k} terms" for k in sizes])
ax.set(xlabel="block size, and terms summed for one row", ylabel="mean over rows")
ax.set_title("16 units, cut into blocks")
ax.legend()

# %% [markdown]
# Larger blocks are given less and have to predict more. The value moves towards the log-likelihood,
# and the cost towards the 65,536 terms of $Z$.

# %% [markdown]
# ## Where it does not help
# <!-- builds on: Condition on everything else -->
#
# All of this needs the score $\tilde p(x)$ itself. In a model with layers of hidden units, that
# score is a sum over the hidden states, which may be out of reach too. Often all we have is a
# **lower bound** on it: a number that we can compute and that is never too high.
#
# For the log-likelihood, $\log \tilde p(x) - \log Z$, a bound will do: put it in the place of the
# first term, and you have a lower bound on the whole, which is safe to push up. But a conditional
# has scores in its **denominator**. Suppose that a row and its flipped neighbour both score 4, so
# that the conditional is $4 / (4 + 4) = 0.5$. Lower bounds of 3 and 1 give 0.75, and lower bounds
# of 1 and 3 give 0.25. The result is no bound in either direction.

# %% question="q_bound_in_ratio"

# %% [markdown]
# ## Recovering an Ising model
# <!-- builds on: The gradient -->
#
# An **Ising model** is the physicist's picture of a magnet. It has spins $s_i = 2 x_i - 1$ of
# $\pm 1$ on a grid, and the log-score $\sum_{i<j} K_{ij} s_i s_j$. A positive **coupling** $K_{ij}$
# makes two spins tend to agree, and a negative one to differ. Multiplied out, this is a Boltzmann
# machine with $W = 4K$ and suitable biases.
#
# Ours has 16 spins on a 4 by 4 grid. Only neighbours are coupled, but the learner is not told so.
# It has to estimate all 120 possible couplings, and the biases, from samples. `fit_couplings`
# starts from zero and climbs your gradient. Beside it stands exact maximum likelihood on the same
# samples, worked out in advance with a sum over all 65,536 states at every step.

# %% demo="pseudo_gradient"
glass = shipped("spin_glasses")
K, x, sizes, exact_fits = (glass[name] for name in ("J", "x", "sizes", "ml_J"))
your_fits = np.array([fit_couplings(pseudo_gradient, x[:size]) for size in sizes])

### PICTURE
fig, axes = figure(1, 4, figsize=(11, 3.3))
draw_couplings(axes[0], K, "True couplings")
draw_couplings(axes[1], np.corrcoef(x.T), "Correlations in the data")
draw_couplings(axes[2], your_fits[-1], "Your pseudolikelihood")
draw_couplings(axes[3], exact_fits[-1], "Maximum likelihood")
fig.supxlabel(
    "4,000 samples. Solid: positive. Dashed: negative. Wide: strong. Under 0.2: left out."
)

i, j = np.triu_indices(16, 1)
methods = [
    ("your pseudolikelihood", your_fits, "o", "-"),
    ("maximum likelihood", exact_fits, "x", ":"),
]
fig, (left, right) = figure(1, 2)
left.axline((0, 0), slope=1, color="grey", linewidth=0.8)
for label, fits, marker, style in methods:
    errors = np.sqrt(np.mean((fits[:, i, j] - K[i, j]) ** 2, axis=1))
    left.plot(K[i, j], fits[-1, i, j], marker, markersize=5, label=label)
    right.semilogx(sizes, errors, marker + style, label=f"{label}: {errors[-1]:.4f}")
left.set(xlabel="true coupling", ylabel="estimate", title="All 120 couplings, from 4,000 samples")
right.set(xlabel="samples", ylabel="root mean square error", title="Error as the data grows")
right.set_xticks(sizes, [f"{size:,}" for size in sizes])
right.set_ylim(bottom=0)
right.minorticks_off()
left.legend()
right.legend(title="error at 4,000 samples")

# %% [markdown]
# Correlations alone would mislead you: spins that are not coupled still move together, through the
# spins between them. Both fits see through that and find the grid, with every sign right. Their
# errors are almost equal, and both halve with four times the data. In theory maximum likelihood
# makes the better use of a large sample, but on this model you would hardly know.

# %% [markdown]
# Now for an 8 by 8 grid. With any pair allowed a coupling, there is no short cut to $Z$, and at a
# billion terms a second its $2^{64}$ terms would take nearly 600 years.

# %% demo="pseudo_gradient"
glass = shipped("spin_glasses")
K, fit = glass["large_J"], fit_couplings(pseudo_gradient, glass["large_x"])
coupled, found = np.triu(K != 0), np.triu(np.abs(fit) >= 0.2)

### PICTURE
fig, (left, right) = figure(1, 2, figsize=(8, 4.2))
draw_couplings(left, K, "True couplings")
draw_couplings(right, fit, "Your pseudolikelihood, from 2,000 samples")
print(f"Found {np.sum(found & coupled)} of the {coupled.sum()} couplings among 2,016 pairs,")
print(f"and {np.sum(found & ~coupled)} that are not there.")

# %% question="q_pseudo_uses"

# %% [markdown]
# ## What to take away
#
# - $Z$ cancels in any conditional. What is left is a sum over the variables that are not given.
# - Pseudolikelihood conditions each variable on all the others, so that this sum is tiny. Its
#   gradient is exact and needs no sampling.
# - It is consistent, but it is not the likelihood, nor a bound on it, and it only ever compares
#   nearby states. Blocks trade cost for a wider view.
# - It needs the scores themselves. A lower bound on them is not enough.
#
# Lesson 8 takes the same idea to real-valued variables, where a flip becomes a derivative.

# %% [markdown]
# ## What to read next
#
# - Besag, "Statistical Analysis of Non-Lattice Data", *The Statistician*, 1975: the idea.
# - Hyvärinen, "Consistency of Pseudolikelihood Estimation of Fully Visible Boltzmann Machines",
#   *Neural Computation*, 2006: the proof, for this lesson's model.
# - Aurell and Ekeberg, "Inverse Ising Inference Using All the Data", *Physical Review Letters*,
#   2012: recovering couplings.
# - Salazar, Liang, Nguyen and Kirchhoff, "Masked Language Model Scoring", ACL 2020: the same
#   quantity, in models that fill in a hidden word.

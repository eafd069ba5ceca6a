# %% [markdown]
# # 2. What $Z$ costs: a vocabulary of 200,000 words
#
# "The cat sat on the ..." A language model can score the word *mat* in less than a microsecond. To
# turn that score into a probability, it also has to score *hat*, *moon*, *nevertheless* and every
# other word it knows. In this lesson you build that computation, and then time it on your own
# machine.
#
# By the end (about an hour) you will be able to:
#
# - count the operations and the bytes that $Z$ takes;
# - compute $\log Z$ exactly over a large vocabulary, within a memory budget;
# - estimate $Z$ from a small sample of words, and say when to trust the estimate;
# - tell a sum that is expensive from one that is out of reach.
#
# **How it works.** Run each cell with Shift+Enter, from the top. In an exercise, replace the
# `raise NotImplementedError()` line with your code and run the cell, then run the `check` under
# it. If you are stuck, run `nudge("word_log_scores")`, with the exercise's name, in a new cell.

# %%
import numpy as np

from partition_lab import ask, check, nudge, solution, vocabulary
from partition_lab.plots import figure
from partition_lab.vocabulary.measuring import peak_bytes


def made_up_model(rows, words, d):
    """(contexts, embeddings, biases) for the pictures. Word 0 is the commonest."""
    rng = np.random.default_rng(0)
    contexts = rng.normal(size=(rows, d)) / np.sqrt(d)
    return contexts, rng.normal(size=(words, d)), -np.log(np.arange(1, words + 1))


# %% [markdown]
# ## A model of the next word
# <!-- builds on: nothing -->
#
# A network reads the words so far and boils them down to a vector $h$ of length $d$, the
# **context**. We take that vector as given. Each of the $V$ words in the vocabulary has a vector
# $e_w$ of the same length, its **embedding**, and a **bias** $b_w$. A word's log-score is high if
# it suits the context, or if it is common anyway:
#
# $$\log \tilde p(w \mid h) = h \cdot e_w + b_w.$$
#
# Scores become probabilities when we divide by their total, the **partition function** or
# **normaliser**:
#
# $$p(w \mid h) = \frac{\tilde p(w \mid h)}{Z(h)}, \qquad
# Z(h) = \sum_{w} \exp(h \cdot e_w + b_w).$$
#
# By hand, with three words and the context $h = (1, 2)$:
#
# | word | $e_w$ | $b_w$ | log-score | score | probability |
# | --- | --- | --- | --- | --- | --- |
# | mat | (1, 1) | -1 | 2 | 7.39 | 0.665 |
# | hat | (1, 0) | 0 | 1 | 2.72 | 0.245 |
# | moon | (1, -1) | 1 | 0 | 1.00 | 0.090 |
# | | | | | $Z = 11.11$ | |
#
# We wrote $Z(h)$ for a reason. Another context gives every word another score, and so has another
# $Z$.

# %% [markdown]
# ### Exercise: `word_log_scores`
#
# Score every word in each of a batch of contexts. Here and in every exercise, leave the arguments
# as they were.


# %% exercise="word_log_scores"
def word_log_scores(contexts, embeddings, biases):
    """The log-score of every word in every context.

    contexts: (rows, d). embeddings: (words, d). biases: (words,).
    Returns log_scores: (rows, words). For example, the table above gives [[2, 1, 0]].
    """
    ### BEGIN SOLUTION
    return contexts @ embeddings.T + biases
    ### END SOLUTION


# %% [markdown]
# Could we score only the common words and forget the rest? In real text the $r$-th commonest word
# has a frequency roughly in proportion to $1 / r$, which is called *Zipf's law*. The models in this
# lesson are synthetic: their biases follow that law and their embeddings are random. Here is one
# context.

# %% demo="word_log_scores"
scores = np.exp(word_log_scores(*made_up_model(rows=1, words=200_000, d=8)))[0]
share = np.cumsum(scores) / np.sum(scores)
print(f"The 1,000 commonest words hold {share[999]:.0%} of Z.")

### PICTURE
rank = np.unique(np.geomspace(1, len(scores), 1500).astype(int))
fig, (left, right) = figure(1, 2)
left.loglog(rank, scores[rank - 1], ".", markersize=3)
left.set(xlabel="word, commonest first", ylabel="score", title="Most scores are tiny")
right.semilogx(rank, share[rank - 1], linewidth=2)
right.set(xlabel="words counted", ylabel="share of Z", title="But together they matter")

# %% [markdown]
# We could not forget them. Each rare word is negligible, but there are so many that every tenfold
# step along the vocabulary adds about as much as the one before.

# %% [markdown]
# ## Counting the cost
# <!-- builds on: A model of the next word -->
#
# A dot product of length $d$ takes $d$ **multiply-adds**: multiply two numbers, and add the result
# to a total. For one context, with $V = 200{,}000$ and $d = 500$:
#
# | job | operations | count |
# | --- | --- | --- |
# | score the word that really came next | $d$ multiply-adds | 500 |
# | score every word, for $Z$ | $V \times d$ multiply-adds | 100,000,000 |
# | exponentiate the scores and add them up | $V$ of each | 200,000 |
#
# So, by the count, the sum itself is the small part. The work lies in making the scores that go
# into it. And it is never finished: $Z$ depends on the context and on the parameters, so training
# pays for it again for every context of every step.

# %% question="q_vocabulary_ops"

# %% question="q_shorter_sum"

# %% [markdown]
# Memory is the second bill. A float64 takes 8 bytes, and `word_log_scores` returns one for each
# pair of a context and a word.

# %% question="q_score_bytes"

# %% [markdown]
# ## The exact $Z$, a chunk at a time
# <!-- builds on: A model of the next word -->
#
# A batch's scores for a whole vocabulary can fill the memory. We do not need them all at once,
# since all we want is their total. Cut the vocabulary into **chunks**. Score one chunk, count it
# in, and let its scores go.
#
# Whatever you carry from chunk to chunk has to be safe for log-scores of any size, and `np.exp`
# overflows past about 709. Two NumPy functions never do:
#
# - `np.logaddexp(s, t)` is $\log(e^s + e^t)$, entry by entry;
# - `np.logaddexp.reduce(a, axis=...)` is $\log \sum e^a$ along an axis.
#
# Try it on paper first. Three words have the log-scores 2, 1 and 0. In chunks of two, the first
# chunk's own $\log Z$ is 2.313 and the second's is 0. How do those two numbers make the whole
# vocabulary's 2.408?

# %% [markdown]
# ### Exercise: `vocabulary_log_z`
#
# Go through the words `chunk` at a time. `chunk` is at least 1. It need not divide the number of
# words, and may be larger. Log-scores may be as large as $\pm 10{,}000$.
#
# **The memory budget is measured.** The last test has 64 contexts, 3,000 words, $d = 3$ and
# `chunk = 50`. All of its scores would take over 1.5 MB, and one chunk's take 0.026 MB. Your
# function may hold at most **1 MB** at any moment, beyond its arguments. That leaves plenty of room
# for temporary arrays, and any method that keeps to it passes.


# %% exercise="vocabulary_log_z"
def vocabulary_log_z(contexts, embeddings, biases, chunk):
    """log Z of each context, scoring `chunk` words at a time.

    contexts: (rows, d). embeddings: (words, d). biases: (words,). chunk: an int.
    Returns log_z: (rows,). For example, zero embeddings and biases give log(words) in each row.
    """
    ### BEGIN SOLUTION
    log_z = np.full(len(contexts), -np.inf)
    for start in range(0, len(biases), chunk):
        words = slice(start, start + chunk)
        log_scores = word_log_scores(contexts, embeddings[words], biases[words])
        log_z = np.logaddexp(log_z, np.logaddexp.reduce(log_scores, axis=1))
    return log_z
    ### END SOLUTION


# %% demo="vocabulary_log_z"
model = made_up_model(rows=16, words=10_000, d=8)
chunks, peaks = [300, 1000, 3000, 10_000], []
for chunk in chunks:
    print(f"chunk {chunk:6,}: the first log Z is {vocabulary_log_z(*model, chunk)[0]:.10f}")
    peaks.append(peak_bytes(lambda chunk=chunk: vocabulary_log_z(*model, chunk)) / 1e6)

### PICTURE
fig, ax = figure()
ax.loglog(chunks, peaks, "o-", label="your function's peak")
ax.loglog(chunks, [8 * 16 * chunk / 1e6 for chunk in chunks], "--", label="one chunk's scores")
ax.set(xlabel="words in a chunk", ylabel="memory (MB)", title="16 contexts, 10,000 words")
ax.legend()

# %% [markdown]
# The chunk size leaves $\log Z$ as it was. If you score a chunk for all the contexts together, your
# peak climbs with the dashed line, a few times higher because of temporary arrays. (A loop
# over single contexts or words holds less, and pays for it in time.)

# %% question="q_chunks_buy"

# %% [markdown]
# ### Exercise: `next_word_log_p`
#
# Training raises $\log p(t \mid h)$, the log-probability of the word $t$ that really came next,
# which is called the **target**. Return it for each row. It is never positive: we want $\log p$
# itself and not the *loss*, which is its negative. The same memory budget holds, and you may call
# your `vocabulary_log_z`.


# %% exercise="next_word_log_p"
def next_word_log_p(contexts, targets, embeddings, biases, chunk):
    """The log-probability of word targets[i] in context i.

    contexts: (rows, d). targets: (rows,), integers from 0 to words - 1.
    embeddings: (words, d). biases: (words,). chunk: an int.
    Returns log_p: (rows,). For example, "mat" in the first table gives [-0.408].
    """
    ### BEGIN SOLUTION
    log_scores = np.sum(contexts * embeddings[targets], axis=1) + biases[targets]
    return log_scores - vocabulary_log_z(contexts, embeddings, biases, chunk)
    ### END SOLUTION


# %% [markdown]
# Look at what that costs. The target's own score touches one word, and the normaliser touches them
# all. At 200,000 words, 99.9995% of the multiply-adds go on the normaliser.

# %% [markdown]
# ## Estimating $Z$ from a sample
# <!-- builds on: A model of the next word -->
#
# Pollsters do not ask everyone, and nor need we. Choose a distribution $q$ over the words that is
# cheap to draw from, such as their overall frequencies, and that gives every word some chance. It
# is called the **proposal**. Draw $m$ words from it independently, repeats allowed, and score only
# those. That costs $m \times d$ multiply-adds, whatever $V$ is.
#
# Their scores cannot simply be added up or averaged. A word that is drawn one time in a thousand
# has to speak for the 999 draws that missed it. So each drawn word $w$ gets a **weight**, made from
# its own score $\tilde p(w)$ and its own chance $q(w)$ and nothing else. We ask one thing of it:
# whatever the scores and the proposal are, the weight of a single draw must be right on average,
#
# $$\sum_w q(w) \times \text{weight}(w) = Z.$$
#
# **Find the weight.** Then pool the $m$ draws, treating them all alike, into one estimate $\hat Z$
# whose expected value is still $Z$. Such an estimate is **unbiased**, and the method is called
# **importance sampling**.
#
# To test your rule, give *mat*, *hat* and *moon* the scores 7.39, 2.72 and 1, so that $Z = 11.11$,
# and the chances 0.5, 0.25 and 0.25. Drawing *mat* and *moon* should give $\hat Z = 9.39$. That is
# too low, and other draws would be too high.

# %% question="q_weights_by_hand"

# %% [markdown]
# ### Exercise: `importance_z`
#
# The words have been drawn and scored for you. Both arguments are **logs**, and the result is
# $\hat Z$ itself, **not** its log. The samples lie along the last axis: `(samples,)` gives one
# number, and `(rows, samples)` gives one for each row.
#
# The weights are of ordinary size, but both logs may be near -1,000, as they are when each sample
# is a whole paragraph.


# %% exercise="importance_z"
def importance_z(log_p_tilde, log_q):
    """An estimate of Z, from samples that were drawn from q.

    log_p_tilde, log_q: both (samples,) or both (rows, samples).
    Returns z: a number, or (rows,). For example, the logs of [3, 1] and [0.5, 0.25] give 5.
    """
    ### BEGIN SOLUTION
    return np.mean(np.exp(log_p_tilde - log_q), axis=-1)
    ### END SOLUTION


# %% [markdown]
# Any proposal that can reach every word is right on average. Does the choice matter, then? Below,
# your function estimates the same $Z$ 400 times over, with each of two proposals.

# %% demo="word_log_scores importance_z"
contexts, embeddings, biases = made_up_model(rows=1, words=200_000, d=8)
log_scores = np.asarray(word_log_scores(contexts, embeddings, biases))[0]
z, rng = np.sum(np.exp(log_scores)), np.random.default_rng(0)
proposals = {"by frequency": np.exp(biases), "uniform": np.ones(len(biases))}
sizes, ratios = [10, 30, 100, 300, 1000], {}
for name, frequency in proposals.items():
    q = frequency / np.sum(frequency)
    draws = [rng.choice(len(q), size=(400, m), p=q) for m in sizes]
    ratios[name] = np.array([importance_z(log_scores[w], np.log(q[w])) for w in draws]) / z
    print(f"{name}: {np.mean(ratios[name][-1] < 1):.0%} of estimates from 1,000 words are too low")

### PICTURE
fig, (left, right) = figure(1, 2)
bins = np.geomspace(0.1, 100, 70)
for (name, r), style in zip(ratios.items(), ["o-", "s--"], strict=False):
    left.hist(r[-1], bins, histtype="step", linestyle=style[1:], linewidth=2, label=name)
    right.loglog(sizes, 100 * np.median(np.abs(r - 1), axis=1), style, label=name)
left.set(xscale="log", xlabel="estimate / Z", ylabel="runs", title="Estimates from 1,000 words")
left.set_yscale("log")
right.set(xlabel="words drawn", ylabel="median error (%)", title="The proposal matters")
right.set_ylim(0.5, 100)
left.legend()
right.legend()

# %% [markdown]
# Drawing by frequency gives weights of similar size, and the error falls like $1 / \sqrt{m}$: a
# hundred times the samples for a tenth of the error. The uniform proposal nearly always misses the
# few commonest words, so most of its estimates are too low. Now and then it hits one, with an
# enormous weight, and those rare runs are what keep it unbiased. The closer $q$ is to $p$, the less
# the weights vary. This made-up context moves $p$ only a little from the overall frequencies, which
# flatters the method. We will measure two trained models at the end.
#
# One more caution. A log-probability needs $\log Z$, and the log of an unbiased estimate is *not*
# unbiased. The log punishes a low estimate more than it rewards a high one, so $\log \hat Z$ is too
# low on average.

# %% question="q_word_proposal"

# %% [markdown]
# ## Expensive, or out of reach?
# <!-- builds on: Counting the cost -->
#
# For all its cost, the sum over a vocabulary is **linear**: twice the words, twice the work. It is
# **tractable**: we can do it, if we pay. Now take a model of black-and-white images, with one
# binary unit for each of $n$ pixels. Its outcomes, or **states**, are whole images, so $Z$ has
# $2^n$ terms, and each *single* extra pixel doubles the work.
#
# | outcomes | terms in $Z$ |
# | --- | --- |
# | 4 × 4 images | 65,536 |
# | our vocabulary | 200,000 |
# | 5 × 5 images | 33,554,432 |
# | 8 × 8 images | $1.8 \times 10^{19}$ |
# | 28 × 28 images | $10^{236}$ |
#
# Eighteen pixels already have more states than our vocabulary has words. Unless the model has some
# structure that gives a short cut, such a sum is **intractable**.

# %% question="q_years_of_states"

# %% question="q_twice_the_machine"

# %% [markdown]
# ## The bill, measured on your machine
# <!-- builds on: Estimating $Z$ from a sample; Expensive, or out of reach? -->
#
# This demo builds a made-up model with $d = 128$, which takes about 200 MB. Its contexts move $p$
# far enough to make sampling about as hard as it is in a trained model. Your functions run on
# vocabularies from 1,000 words up to 200,000, which takes several seconds. If your code loops over
# single words it takes longer, and stops at a smaller size. Before you run it, guess: how long
# would an **epoch**, one pass over the training data, take with a billion contexts?

# %% demo="vocabulary_log_z importance_z"
costs = vocabulary.measure(
    vocabulary_log_z,
    importance_z,
    size=200_000,
    progress=lambda done: print(f"\r[{'#' * round(40 * done):40}] {done:.0%}", end="", flush=True),
)
print("\n\n" + vocabulary.table(costs))
vocabulary.plot(costs)

# %% [markdown]
# The exact time grows in step with the vocabulary. The sampled time hardly moves, and its price is
# an error of 15 to 20%. Your times depend on more than the count of multiply-adds: matrix
# products are so well tuned that the exponentials and logs, though far fewer, can take most of the
# time.
#
# Now read the projections. One context is quick, and it is the billion repeats that hurt. The sum
# over $2^{100}$ states is another kind of problem: it could not be done even once, on any machine.

# %% question="q_why_200000_words"

# %% [markdown]
# ## Two real models
# <!-- builds on: Estimating $Z$ from a sample -->
#
# These measurements come with the lesson, so nothing is downloaded. *distilgpt2* predicts the next
# word, and *xlm-roberta-base*, which knows a hundred languages, fills in a hidden one. Each was
# given 128 contexts from a page of everyday English.

# %% demo=""
models = vocabulary.real_models()
print(vocabulary.profile_table(models))
vocabulary.profile_plot(models)

# %% [markdown]
# In the larger model, scoring the words and summing them takes over half of the time. Nearly all
# of that work is spent on words that do not matter: in a typical context, 10 of its 250,002 hold
# 99% of the probability. But they are different words in each context, and that is what makes
# sampling hard. Even a proposal that was fitted to these very contexts leaves an error after 500
# words of 19% in the smaller model and 31% in the larger, and a uniform one is useless.
#
# Nor can $Z$ be computed once and kept. From one context to the next, $\log Z$ moves by about 10
# *nats* (units of the natural log), which is a factor of $e^{10}$, over 20,000, in $Z$.

# %% [markdown]
# ## What to take away
#
# - One word's probability needs every word's score: $V \times d$ multiply-adds, for each context of
#   each step.
# - Chunks bound the memory and keep the answer exact. They save no operations.
# - Importance sampling trades exactness for a cost that does not grow with $V$. It is unbiased for
#   $Z$, though not for $\log Z$, and only as reliable as its proposal.
# - A sum over a vocabulary is linear and hurts. A sum over $2^n$ states is exponential, and soon
#   out of reach.
#
# Learning, though, follows the *gradient* of $\log Z$, and does not need its value. Lesson 3 shows
# that this gradient is an expectation, which samples can estimate.

# %% [markdown]
# ## What to read next
#
# - Bengio and Senécal, "Quick Training of Probabilistic Neural Nets by Importance Sampling",
#   AISTATS 2003: sampling a few words, applied to the gradient.
# - Jean, Cho, Memisevic and Bengio, "On Using Very Large Target Vocabulary for Neural Machine
#   Translation", ACL 2015: the same idea at 500,000 words.
# - Milakov and Gimelshein, "Online Normalizer Calculation for Softmax", arXiv:1805.02867, 2018: the
#   running total, as a graphics card keeps it.

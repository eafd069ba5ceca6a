import numpy as np

import partition_reference as ref
from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written

QUESTIONS: list[Question] = [
    Numeric(
        "q_expected_feature",
        "A model has $\\log \\tilde p(x) = \\theta f(x)$ on three states, where $f$ is <<f1>>, "
        "<<f2>> and <<f3>>. At the present $\\theta$, their probabilities are 1/7, 2/7 and 4/7. "
        "What is $d \\log Z / d\\theta$?",
        # Equal steps in f, since equal ratios in p come from nothing else.
        numbers=lambda rng: dict(
            zip(
                ("f1", "f2", "f3"),
                rng.integers(1, 13) + rng.integers(2, 12) * np.arange(3),
                strict=True,
            )
        ),
        answer=lambda f1, f2, f3: (f1 + 2 * f2 + 4 * f3) / 7,
        why="It is the model's mean of $f$: (<<f1>> + 2 × <<f2>> + 4 × <<f3>>) / 7.",
        slips=[
            Slip(
                "states weighted equally",
                lambda f1, f2, f3: (f1 + f2 + f3) / 3,
                "That is the plain mean of $f$. Under which distribution is the expectation?",
            ),
            Slip(
                "states not weighted",
                lambda f1, f2, f3: f1 + f2 + f3,
                "That would be right if $\\log Z$ were the sum of the log-scores. Is it?",
            ),
            Slip(
                "the mode",
                lambda f1, f2, f3: f3,
                "The likeliest state counts the most, but the others are part of $Z$ too.",
            ),
            Slip(
                "flipped sign",
                lambda f1, f2, f3: -(f1 + 2 * f2 + 4 * f3) / 7,
                "Raising $\\theta$ raises every score here. Which way does their total go?",
            ),
        ],
    ),
    Choice(
        "q_identity_needs",
        "Which of these did the derivation of "
        "$\\nabla \\log Z = \\mathbb{E}_p[\\nabla \\log \\tilde p]$ rely on?",
        [
            Option(
                "Every state has $\\tilde p(x) > 0$.",
                "We multiplied and divided by $\\tilde p(x)$, and took its log.",
                right=True,
            ),
            Option(
                "The log-score is linear in $\\theta$.",
                "Our examples are, but look for a step that used it. A deep network would do.",
            ),
            Option(
                "The gradient can be moved inside the sum or the integral.",
                "That is free for a finite sum, and a real condition for an integral.",
                right=True,
            ),
            Option(
                "The model already fits the data well.",
                "No data appears in the identity. It is a fact about the model alone.",
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_net_pull",
        "A model has one parameter for each state: its log-score. State A makes up <<seen>> of the "
        "<<total>> training examples, and the model gives it the probability <<p>>. What is the "
        "derivative of the mean log-likelihood with respect to A's log-score?",
        numbers=lambda rng: {
            "seen": rng.integers(2, 16),
            "total": rng.choice([20, 25, 40, 50]),
            "p": rng.integers(1, 13) / 20,
        },
        answer=lambda seen, total, p: seen / total - p,
        why="The data pulls up by <<seen>> / <<total>>, and the model pulls down by <<p>>.",
        slips=[
            Slip(
                "flipped sign",
                lambda seen, total, p: p - seen / total,
                "If A is commoner in the data than in the model, which way should its score go?",
            ),
            Slip(
                "positive phase only",
                lambda seen, total, p: seen / total,
                "That is one side of the tug of war. Raising A's score raises $Z$ too.",
            ),
            Slip(
                "sum for mean",
                lambda seen, total, p: seen - total * p,
                "That is for the total log-likelihood. We use the mean over the examples.",
            ),
            Slip(
                "one example",
                lambda seen, total, p: 1 - p,
                "That is the derivative for one example of A. What about the other examples?",
            ),
        ],
    ),
    Choice(
        "q_gradient_is_zero",
        "Training has reached parameters at which the exact gradient is zero. What must be true, "
        "whatever the model?",
        [
            Option(
                "The model's distribution equals the data's.",
                "That is enough to stop it, but look at the right-hand model on two humps.",
            ),
            Option(
                "Both phases are zero.",
                "A tug of war can stand still while both teams are pulling.",
            ),
            Option(
                "The data and the model give $\\nabla \\log \\tilde p$ the same mean.",
                "The two phases are equal, and that is all that a zero gradient says.",
                right=True,
            ),
            Option(
                "The gradient of $\\log p(x)$ is zero for each training example.",
                "Each example still pulls for itself. Those pulls cancel only in the mean.",
            ),
        ],
    ),
    Numeric(
        "q_small_free_energy",
        "An RBM has one visible unit and one hidden unit, with $W$ = <<w>>, $b$ = <<b>> and "
        "$c$ = <<c>>. What is the free energy of $v = 1$?",
        numbers=lambda rng: {
            "w": rng.integers(2, 7) / 2,
            "b": rng.integers(1, 9) / 4,
            "c": -rng.integers(1, 7) / 2,
        },
        answer=lambda w, b, c: -b - np.logaddexp(0, w + c),
        why="With $h$ off and on, the log-scores are $b$ and $b + W + c$. $F$ is minus the log of "
        "the total of those two scores.",
        slips=[
            Slip(
                "flipped sign",
                lambda w, b, c: b + np.logaddexp(0, w + c),
                "That is the log-score of $v$. How is an energy related to it?",
            ),
            Slip(
                "h on only",
                lambda w, b, c: -b - w - c,
                "That is the energy with $h = 1$. Which other value can $h$ take?",
            ),
            Slip(
                "sigmoid for the sum",
                lambda w, b, c: -b - float(ref.sigmoid(w + c)),
                "You used the probability that $h$ is on. Summing $h$ out adds two scores.",
            ),
            Slip(
                "visible bias missing",
                lambda w, b, c: -np.logaddexp(0, w + c),
                "That is the hidden unit's part. The visible unit is on, and has a bias too.",
            ),
        ],
    ),
    Choice(
        "q_hard_phase",
        "An RBM has 784 visible and 500 hidden units. Which phase of its gradient is out of reach "
        "of an exact computation, and why?",
        [
            Option(
                "The positive phase, as each example needs a sum over $2^{500}$ hidden states.",
                "Given $v$, that sum falls apart into 500 sums of two terms. In a machine whose "
                "hidden units are connected to each other it would not.",
            ),
            Option(
                "The negative phase, as it averages over all the states of a layer.",
                "One layer can be summed out, but the other has at least $2^{500}$ states.",
                right=True,
            ),
            Option(
                "The negative phase, but only because some of the units are hidden.",
                "Observing every unit would change the data, but not the sum in $Z$.",
            ),
            Option(
                "Neither, as the gradient of $\\log Z$ does not need the value of $Z$.",
                "The exact expectation weights each state by $\\tilde p / Z$, and visits them all.",
            ),
        ],
    ),
    Choice(
        "q_what_fantasies_are",
        "Which are true of fantasy particles?",
        [
            Option(
                "They are the model's most probable states.",
                "They are samples. A state with probability 0.01 turns up once in a hundred.",
            ),
            Option(
                "Once the model is perfect, $N$ of them reproduce the $N$ training examples.",
                "Even a perfect model of a coin does not repeat your tosses.",
            ),
            Option(
                "The negative phase acts to lower their scores, whether they look real or not.",
                "On realistic ones, the positive phase pushes back.",
                right=True,
            ),
            Option(
                "Once the model is perfect, the two phases cancel for every batch of them.",
                "They cancel on average. Each batch still brings its own noise.",
            ),
            Option(
                "They can be states that never occur in the data.",
                "Those are the beliefs that only the negative phase pulls on.",
                right=True,
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_more_particles",
        "With <<n>> independent particles, one entry of the estimated negative phase has a "
        "standard deviation of <<sd>>. How many particles make it <<times>> times smaller?",
        numbers=lambda rng: {
            "n": 10 * rng.integers(2, 11),
            "sd": rng.choice([0.02, 0.03, 0.04]),
            "times": rng.integers(3, 11),
        },
        answer=lambda n, sd, times: n * times**2,
        why="It falls as one over the root of the number of particles, so <<n>> × <<times>>².",
        slips=[
            Slip(
                "error falls as 1 / n",
                lambda n, sd, times: n * times,
                "That makes the *variance* <<times>> times smaller.",
            ),
            Slip(
                "root on the wrong side",
                lambda n, sd, times: n * times**0.5,
                "There is a square root in the law, but is it on the error or on the particles?",
            ),
            Slip(
                "the factor alone",
                lambda n, sd, times: times**2,
                "That is how many times more you need. How many particles is that?",
            ),
        ],
    ),
    Written(
        "q_never_dreaming",
        "A friend finds the negative phase too costly, and trains with the positive phase alone: "
        '"It raises the score of every training example, so the model must improve." What goes '
        "wrong? Say what the negative phase does, and when its pull is balanced.",
        model="A higher score is not a higher probability, because $Z$ rises too. With the "
        "positive phase alone the parameters keep growing, and states that share features with the "
        "data are lifted with it, perhaps further than the data itself. Nothing ever checks what "
        "the model has come to believe. The negative phase is the gradient of $\\log Z$. It lowers "
        "the scores of states in proportion to the model's own probabilities, so it removes "
        "probability from where the model has too much. The two balance when the mean of "
        "$\\nabla \\log \\tilde p$ is the same under the model as over the data, as it is if the "
        "model equals the data.",
        rubric=[
            "0.5: scores are not probabilities; Z grows as well.",
            "0.5: nothing stops the growth, or other states are lifted along with the data.",
            "0.5: the negative phase lowers scores where the model itself puts probability.",
            "0.5: they balance when the two expectations agree, as when the model equals the data.",
        ],
    ),
]

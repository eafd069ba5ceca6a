import numpy as np

from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written
from partition_reference import sigmoid

QUESTIONS: list[Question] = [
    Numeric(
        "q_stationary_on",
        "In each step, a lamp turns on with probability <<up>> when it is off, and turns "
        "off with probability <<down>> when it is on. What is its stationary probability of "
        "being on?",
        numbers=lambda rng: {"up": rng.integers(2, 40) / 100, "down": rng.integers(2, 40) / 100},
        answer=lambda up, down: up / (up + down),
        why="The flows balance when (1 - p) × <<up>> = p × <<down>>, so p is <<up>> divided by "
        "<<up>> + <<down>>.",
        slips=[
            Slip(
                "the other state",
                lambda up, down: down / (up + down),
                "That is the probability of being off. Which move leads *into* the on state?",
            ),
            Slip(
                "odds",
                lambda up, down: up / down,
                "Those are the odds of on against off. The two probabilities must sum to 1.",
            ),
            Slip(
                "one step from off",
                lambda up, down: up,
                "That holds one step after a start at off. Would a second step leave it unchanged?",
            ),
            Slip(
                "one step from on",
                lambda up, down: 1 - down,
                "That holds one step after a start at on. Would a second step leave it unchanged?",
            ),
        ],
    ),
    Numeric(
        "q_burn_in_gap",
        "A lamp turns on with probability <<up>> and off with probability <<down>>. At the start, "
        "its probability of being on is <<gap>> above the stationary value. How far above is it "
        "after <<k>> steps?",
        numbers=lambda rng: {
            "up": rng.integers(3, 10) / 100,
            "down": rng.integers(10, 25) / 100,
            "gap": rng.integers(2, 6) / 10,
            "k": rng.integers(3, 8),
        },
        answer=lambda up, down, gap, k: gap * (1 - up - down) ** k,
        why="Each of the <<k>> steps multiplies the gap of <<gap>> by 1 - <<up>> - <<down>>.",
        slips=[
            Slip(
                "start left out",
                lambda up, down, gap, k: (1 - up - down) ** k,
                "That is the share of the gap that is left. How large was the gap to begin with?",
            ),
            Slip(
                "one way only",
                lambda up, down, gap, k: gap * (1 - down) ** k,
                "More lamps turn off than at equilibrium, but fewer turn on too. Both count.",
            ),
            Slip(
                "one step too few",
                lambda up, down, gap, k: gap * (1 - up - down) ** (k - 1),
                "That is the gap one step earlier. The start is step 0.",
            ),
            Slip(
                "what is lost",
                lambda up, down, gap, k: gap * (up + down) ** k,
                "You multiplied by the share that a step removes. What share does it leave?",
            ),
        ],
    ),
    Numeric(
        "q_hidden_on",
        "A hidden unit has the bias <<c>>, and the weights <<w1>>, <<w2>> and <<w3>> to three "
        "visible units. What is the probability that it is on, given $v = (1, 0, 1)$?",
        numbers=lambda rng: {
            "c": -rng.integers(3, 15) / 10,
            "w1": rng.integers(5, 20) / 10,
            "w2": rng.integers(5, 20) / 10,
            "w3": -rng.integers(3, 15) / 10,
        },
        answer=lambda c, w1, w2, w3: sigmoid(c + w1 + w3).item(),
        why="Its input is the sum of <<c>>, <<w1>> and <<w3>>. The sigmoid of that is the answer.",
        slips=[
            Slip(
                "bias missing",
                lambda c, w1, w2, w3: sigmoid(w1 + w3).item(),
                "The weights are not the whole of a unit's input.",
            ),
            Slip(
                "every weight",
                lambda c, w1, w2, w3: sigmoid(c + w1 + w2 + w3).item(),
                "What does a visible unit that is off add to the input?",
            ),
            Slip(
                "probability of off",
                lambda c, w1, w2, w3: sigmoid(-c - w1 - w3).item(),
                "That is the probability that it is off. Look at the sign in the sigmoid.",
            ),
            Slip(
                "odds",
                lambda c, w1, w2, w3: np.exp(c + w1 + w3),
                "Those are the odds of on against off, and not yet a probability.",
            ),
        ],
    ),
    Choice(
        "q_gibbs_chain",
        "You run an RBM's Gibbs chain for a very long time. Which of these are true?",
        [
            Option(
                "The chain comes to rest in the state of lowest energy.",
                "It never rests. What settles is the distribution of its state, not the state.",
            ),
            Option(
                "The distribution of its state no longer depends on where it started.",
                "Every state can follow every other, so the start is forgotten in the end.",
                right=True,
            ),
            Option(
                "It visits each $v$ in proportion to $p(v)$, though no step ever computed $Z$.",
                "The conditionals are ratios in which $Z$ cancels, and they keep $p$ stationary.",
                right=True,
            ),
            Option(
                "Each state is now independent of the one before it.",
                "A step starts from the last state, after burn-in as much as before it.",
            ),
            Option(
                "Passing on $p(h \\mid v)$ in place of a drawn $h$ would work equally well.",
                "The sigmoid of a mean is not the mean of a sigmoid, so that is another chain.",
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_burn_in_cost",
        "You train for <<updates>> updates, each on a batch of <<rows>> rows. Every update starts "
        "one fresh chain for each row and burns it in for <<k>> steps. The RBM has <<n>> visible "
        "and <<m>> hidden units. How many multiply-adds do the Gibbs steps take in all, in "
        "*billions* ($10^9$)? Count one for each use of a weight.",
        numbers=lambda rng: {
            "updates": 1000 * rng.integers(2, 10),
            "rows": rng.choice([20, 50, 100]),
            "k": 100 * rng.integers(1, 6),
            "n": rng.choice([64, 100, 400]),
            "m": rng.choice([30, 50, 200]),
        },
        answer=lambda updates, rows, k, n, m: updates * rows * k * 2 * n * m / 1e9,
        why="One step of one chain uses all <<n>> × <<m>> weights twice, once up and once down. "
        "There are <<updates>> × <<rows>> × <<k>> such steps.",
        slips=[
            Slip(
                "half a step",
                lambda updates, rows, k, n, m: updates * rows * k * n * m / 1e9,
                "That takes the chains up to the hidden layer. How do they come back?",
            ),
            Slip(
                "one chain",
                lambda updates, rows, k, n, m: updates * k * 2 * n * m / 1e9,
                "That is the cost of one chain an update. How many are there?",
            ),
            Slip(
                "one burn-in",
                lambda updates, rows, k, n, m: rows * k * 2 * n * m / 1e9,
                "That is a single burn-in. How often do the chains start afresh?",
            ),
            Slip(
                "not in billions",
                lambda updates, rows, k, n, m: updates * rows * k * 2 * n * m,
                "That is the count itself. The question asks for it in billions.",
            ),
        ],
    ),
    Numeric(
        "q_cd_by_hand",
        "An RBM has two visible units and one hidden unit, with the weights <<w1>> and <<w2>> and "
        "the hidden bias <<c>>. The only data row is $(1, 0)$, and one Gibbs step happens to take "
        "it to $(1, 1)$. With hidden means in both phases, what is CD-1's gradient for the "
        "*first* weight?",
        numbers=lambda rng: {
            "w1": rng.integers(3, 15) / 10,
            "w2": rng.integers(8, 25) / 10,
            "c": -rng.integers(5, 20) / 10,
        },
        answer=lambda w1, w2, c: (sigmoid(c + w1) - sigmoid(c + w1 + w2)).item(),
        why="The first visible unit is on in both rows, so the gradient is $p(h = 1 \\mid v)$ at "
        "$(1, 0)$ minus the same at $(1, 1)$. The inputs are <<w1>> + (<<c>>), and <<w2>> more.",
        slips=[
            Slip(
                "stale hiddens",
                lambda w1, w2, c: 0,
                "The first visible unit did not change. Is the hidden mean the same for both rows?",
            ),
            Slip(
                "flipped sign",
                lambda w1, w2, c: (sigmoid(c + w1 + w2) - sigmoid(c + w1)).item(),
                "Our gradients point uphill. Which phase has the plus sign?",
            ),
            Slip(
                "positive phase only",
                lambda w1, w2, c: sigmoid(c + w1).item(),
                "That is the positive phase. What does the chain's row contribute?",
            ),
            Slip(
                "the second weight",
                lambda w1, w2, c: -sigmoid(c + w1 + w2).item(),
                "That is the negative phase alone, which is the gradient for the second weight.",
            ),
        ],
    ),
    Choice(
        "q_cd_bias",
        "The model is still far from the data. Which change brings the *expected value* of the CD "
        "gradient as close as you like to the true gradient?",
        [
            Option(
                "More chains from each data row.",
                "That removes noise. The chains still average over the wrong distribution.",
            ),
            Option(
                "A smaller learning rate.",
                "The rate scales the step that you take. It is no part of the gradient's estimate.",
            ),
            Option(
                "Hidden means in place of hidden samples in the statistics.",
                "Both have the same expected value. Means are only less noisy.",
            ),
            Option(
                "More Gibbs steps.",
                "The bias is the burn-in that was left undone, and it fades as $k$ grows.",
                right=True,
            ),
        ],
    ),
    Choice(
        "q_cd_divergence",
        "Late in a run of CD-1 the exact log-likelihood of the *training* data falls, while the "
        "reconstructions, one Gibbs step from the data, look better than ever. What is going on?",
        [
            Option(
                "The model is overfitting.",
                "Overfitting raises the likelihood of the training data, at the cost of new data.",
            ),
            Option(
                "The weights have grown, so the chains barely leave the data and miss where the "
                "probability has gone.",
                "Slow mixing makes both things happen: faithful reconstructions and a large bias.",
                right=True,
            ),
            Option(
                "It is noise in the updates, and a much larger batch of chains would put an end "
                "to the fall.",
                "More chains remove noise but not bias. The fall gets smoother, and goes on.",
            ),
            Option(
                "The curve must be wrong, since good reconstructions imply a high likelihood.",
                "A chain that never moved would reconstruct perfectly, whatever $p(v)$ is.",
            ),
        ],
    ),
    Written(
        "q_spurious_modes",
        "What is a spurious mode? Explain why CD with a small $k$ is slow to remove one, and why "
        "it lowers the likelihood of the data even though it lies far from them.",
        model="A spurious mode is a region to which the model gives high probability although no "
        "data lie there. Learning lowers the score only of states that the negative chains visit. "
        "CD's chains start at the data and take a few steps, so they seldom cross the improbable "
        "states in between, and the mode is hardly ever pushed down. Its score still counts in "
        "$Z$, which divides the score of every data row, so the probability that it holds is "
        "taken from the data.",
        rubric=[
            "0.5: high probability under the model, where there are no data.",
            "1: only states that the chains reach are pushed down, and short chains from the data "
            "seldom get there.",
            "0.5: the mode adds to $Z$ (or: probabilities sum to 1), so the data get less.",
        ],
    ),
]

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table, times
from partition_grader.strategies import bits, reals
from partition_lab.engine.calls import Array
from partition_reference import all_states


@st.composite
def chains(draw: st.DrawFn, rows: st.SearchStrategy[int]) -> Args:
    return 2 * draw(bits((draw(rows), 2))) - 1, draw(reals(draw(st.integers(1, 5)), 1.0))


def case(links: int, *agreements: int) -> HardCase:
    """Weights of about 1, so that each end is still felt at the other."""

    def draw(rng: np.random.Generator) -> Args:
        first = rng.choice([-1.0, 1.0], len(agreements))
        w = np.round(rng.uniform(0.6, 1.6, links), 2) * rng.choice([-1, 1], links)
        return np.column_stack([first, first * agreements]), w

    return draw


def broken_link(rng: np.random.Generator) -> Args:
    ends, w = case(3, -1)(rng)
    return ends, w * rng.permutation([0, 1, 1]) + 0.0  # adding zero turns -0 into 0


ONE = Inputs(chains(st.just(1)), 3, [case(1, -1), case(2, 1), case(5, -1), broken_link])
MANY = Inputs(chains(st.integers(2, 5)), 3, [case(2, 1, -1), case(7, -1, -1, -1, -1, -1, 1)])


@steps
def chain_gradient(ends: Array, w: Array) -> Array:
    s = 2 * all_states(len(w) + 1) - 1
    links = s[:, :-1] * s[:, 1:]
    scores = np.exp(links @ w)
    visible = s[:, [0, -1]]
    matches = visible == ends[:, None]
    kept = matches.all(-1)  # (rows, states)
    clamped, free = shares(scores * kept), shares(scores)
    positive, negative = clamped.mean(0) @ links, free @ links
    return positive - negative


def shares(scores: Array) -> Array:
    return scores / scores.sum(-1, keepdims=True)


# fmt: off
SPEC = Exercise(
    oracle=ref.chain_gradient,
    returns="dw",
    aspects=[Aspect("one training case", 1.5, ONE), Aspect("mean over cases", 1, MANY)],
    nudges=(
        "For a table `s` of states, `s[:, :-1]` holds the left unit of every link. "
        "Where are the right ones, and how do the products and `w` make a log-score?",
        "Average the table of products with the scores as weights: over all states for the free "
        "means, and for each row of `ends`, over the states that match it at both ends.",
    ),
    mistakes=table(chain_gradient, [
        FLIPPED_SIGN,
        ("one row only", "ends", [lambda ends: ends[:1], lambda ends: ends[-1:]],
         "This is the gradient for a single row of `ends`. What becomes of the others?"),
        ("links halved", "w", times(0.5),
         "The weights act half as strongly as they should. "
         "If you visit each link once, is there anything to halve?"),
        ("links counted twice", "w", times(2),
         "The weights act twice as strongly as they should. How often do you count each link?"),
        ("energy with the wrong sign", "w", NEGATED,
         "This is the gradient at `-w`. "
         "Should a positive weight make its two units agree or differ?"),
        ("units of 0 and 1", "s", lambda s: (s + 1) / 2,
         "Your states are made of 0 and 1. Which two values do the units of the chain take?"),
        ("units of 0 and 1", "s ends", lambda right: (right + 1) / 2),
        ("first two units clamped", "visible", lambda s: s[:, :2],
         "You clamp the first two units of the chain. Where are its visible units?"),
        ("either end clamped", "kept", lambda matches: matches.any(-1),
         "You keep states in which just one end agrees with the row. How many have to?"),
        ("all zeros", "kept", lambda matches: matches[..., 0],
         "Your clamped means equal your free ones, as they do if one end or neither is held. "
         "Which states agree with a row of `ends`?"),
        ("rows normalised together", "clamped",
         [lambda scores, kept: shares(scores * kept.any(0))[None],
          lambda scores, kept: shares(scores * kept.sum(0))[None]],
         "Rows that the chain already likes count for more than the others. "
         "Does each row get a clamped distribution of its own, which sums to 1?"),
        ("clamped states divided by Z", "clamped", lambda scores, kept: shares(scores) * kept,
         "Your clamped states count for their probabilities in the free chain, which sum to less "
         "than 1. Once the ends are given, which states share all of the probability?"),
        ("not normalised", "clamped", lambda scores, kept: scores * kept,
         "In an average, the states count for their raw scores. What must their shares sum to?"),
        ("states count equally", "clamped", lambda kept: shares(1.0 * kept),
         "With the ends clamped, every state that agrees counts the same. "
         "How much should each count?"),
        ("not normalised", "free", lambda scores: scores),
        ("not normalised", "result",
         lambda scores, kept, links: (scores * kept.mean(0) - scores) @ links),
        ("mean over the links", "positive", lambda positive: positive.mean(),
         "Every link gets the same clamped mean. Along which axis do you average the rows?"),
        ("no negative phase", "negative", ZERO,
         "These are the clamped means alone: the free means are missing, or all zero. "
         "What does log Z contribute to the gradient?"),
        ("phases added", "negative", NEGATED,
         "You add the free means to the clamped ones. With which sign does log Z enter log p?"),
        ("sum for mean", "positive", lambda ends, right: len(ends) * right,
         "Your gradient grows with the number of rows. Is it that of a sum or of a mean?"),
        ("no positive phase", "positive", ZERO,
         "Your result holds the free means alone. Where do the rows of `ends` come in?"),
        ("sum for mean", "result", lambda ends, right: len(ends) * right),
        ("zero weights skipped", "result", lambda right, w: right * (w != 0),
         "A link whose weight is zero gets no gradient. Would moving it change the likelihood?"),
    ]),
)

import numpy as np

from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written
from partition_reference import sigmoid


def log_sigmoid(z: float) -> float:
    return float(np.log(sigmoid(z)))


def two_units(rng: np.random.Generator) -> dict[str, float]:
    low, high = [5, -20, -15], [30, -2, 15]
    return dict(zip(("w", "b1", "b2"), rng.integers(low, high) / 10, strict=True))


_TWO_UNITS = "Two units have the weight <<w>> and the biases $b_1$ = <<b1>> and $b_2$ = <<b2>>. "

QUESTIONS: list[Question] = [
    Numeric(
        "q_conditional_by_hand",
        "In a model of a garden, wet grass has the scores <<p>> (no rain, sprinkler off), "
        "<<q>> (no rain, sprinkler on), <<r>> (rain, sprinkler off) and <<s>> (rain, "
        "sprinkler on). The scores with dry grass add up to <<dry>>. What is "
        "$p(\\text{rain} \\mid \\text{wet})$?",
        numbers=lambda rng: dict(
            zip(
                ("p", "q", "r", "s", "dry"),
                rng.integers([1, 4, 8, 1, 20], [4, 15, 20, 6, 60]),
                strict=True,
            )
        ),
        answer=lambda p, q, r, s, dry: (r + s) / (p + q + r + s),
        why="Rain has <<r>> + <<s>> of the total score with wet grass. Dry scores play no part.",
        slips=[
            Slip(
                "divided by Z",
                lambda p, q, r, s, dry: (r + s) / (p + q + r + s + dry),
                "That is $p(\\text{rain}, \\text{wet})$. Can the grass still be dry?",
            ),
            Slip(
                "c fixed",
                lambda p, q, r, s, dry: r / (p + r),
                "You took the sprinkler to be off, but you were not told that.",
            ),
            Slip(
                "conditionals averaged",
                lambda p, q, r, s, dry: (r / (p + r) + s / (q + s)) / 2,
                "You counted the sprinkler's two settings equally. Are they equally likely?",
            ),
        ],
    ),
    Numeric(
        "q_conditional_cost",
        "A model has <<n>> binary variables and no structure that you can use. You ask "
        "about <<a>> of them and are given <<b>> others. How many scores are in the "
        "denominator of that conditional probability?",
        numbers=lambda rng: dict(zip("nab", rng.integers([24, 2, 10], [33, 5, 19]), strict=True)),
        answer=lambda n, a, b: 2.0 ** (n - b),
        why="Every variable that is not given is summed over, and there are <<n>> - <<b>> of them. "
        "Each doubles the number of terms.",
        slips=[
            Slip(
                "c forgotten",
                lambda n, a, b: 2.0**a,
                "That would do if all other variables were given. What of those in neither group?",
            ),
            Slip(
                "the numerator",
                lambda n, a, b: 2.0 ** (n - a - b),
                "That is the number in the numerator, which is for one value of what you "
                "ask about.",
            ),
            Slip("all of Z", lambda n, a, b: 2.0**n, "That is all of $Z$. What stays fixed here?"),
        ],
    ),
    Numeric(
        "q_pseudo_by_hand",
        _TWO_UNITS + "What is the pseudo-log-likelihood of the row $(1, 0)$?",
        numbers=two_units,
        answer=lambda w, b1, b2: log_sigmoid(b1) + log_sigmoid(-b2 - w),
        why="Unit 1 is on and its input is <<b1>>. Unit 2 is off and its input is <<b2>> + "
        "<<w>>. Add the logs of $\\operatorname{sigmoid}(z_1)$ and "
        "$\\operatorname{sigmoid}(-z_2)$.",
        slips=[
            Slip(
                "only units that are on",
                lambda w, b1, b2: log_sigmoid(b1),
                "That is the term of unit 1. A unit that is off is predicted too.",
            ),
            Slip(
                "every unit taken to be on",
                lambda w, b1, b2: log_sigmoid(b1) + log_sigmoid(b2 + w),
                "You used the probability that unit 2 is on. Which value does it have?",
            ),
            Slip(
                "mean over units",
                lambda w, b1, b2: (log_sigmoid(b1) + log_sigmoid(-b2 - w)) / 2,
                "The terms of the units are summed, not averaged.",
            ),
            Slip(
                "the true log-likelihood",
                lambda w, b1, b2: b1 - np.logaddexp.reduce([0, b1, b2, b1 + b2 + w]),
                "That is the true $\\log p(x)$. Here each unit is conditioned on the other.",
            ),
        ],
    ),
    Choice(
        "q_pseudo_facts",
        "Which of these are true of the pseudo-log-likelihood of a fully visible machine?",
        [
            Option(
                "It is a lower bound on the log-likelihood.",
                "It was below in the example by hand. Where is it in the plot?",
            ),
            Option(
                "It equals the log-likelihood if all the weights are zero.",
                "The units are then independent, so conditioning on the others changes nothing.",
                right=True,
            ),
            Option(
                "With ever more data from such a machine, its maximum approaches the true "
                "parameters.",
                "It is consistent, because the conditionals fix the whole distribution.",
                right=True,
            ),
            Option(
                "On any data set, its maximum is at the same parameters as the likelihood's.",
                "They are different functions. Both close in on the truth, each by its own path.",
            ),
            Option(
                "It is the log-likelihood with $\\log Z$ left out.",
                "That would be the log-score, which grows without limit if you scale the "
                "parameters up. Each conditional has a small normaliser of its own.",
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_pseudo_slope",
        _TWO_UNITS + "For the row $(1, 1)$, what is the derivative of the pseudo-log-likelihood "
        "with respect to the weight?",
        numbers=two_units,
        answer=lambda w, b1, b2: float(sigmoid(-b1 - w) + sigmoid(-b2 - w)),
        why="Both units are on, so each adds its error, $1 - \\operatorname{sigmoid}(z)$, where "
        "the input $z$ is the unit's bias plus <<w>>.",
        slips=[
            *(
                Slip(
                    f"only unit {unit}",
                    lambda w, unit=unit, **b: float(sigmoid(-b[f"b{unit}"] - w)),
                    f"That is the slope of unit {unit}'s term. Where else does the weight act?",
                )
                for unit in (1, 2)
            ),
            Slip(
                "slopes averaged",
                lambda w, b1, b2: float(sigmoid(-b1 - w) + sigmoid(-b2 - w)) / 2,
                "The two terms are added in the objective, and so are their slopes.",
            ),
            Slip(
                "predictions for errors",
                lambda w, b1, b2: float(sigmoid(b1 + w) + sigmoid(b2 + w)),
                "You added the two predictions. How far is each from the unit's value?",
            ),
        ],
    ),
    Numeric(
        "q_block_cost",
        "You cut <<n>> binary units into blocks of <<k>> that do not overlap. For one row of data, "
        "how many terms do the denominators of all the blocks have in total?",
        numbers=lambda rng: {"k": (k := rng.integers(3, 11)), "n": k * rng.integers(5, 30)},
        answer=lambda n, k: n / k * 2**k,
        why="There are <<n>> / <<k>> blocks, and each has 2 to the power <<k>> settings.",
        slips=[
            Slip("one block", lambda n, k: 2**k, "That is for one block. How many are there?"),
            Slip(
                "a block for each unit",
                lambda n, k: n * 2**k,
                "The blocks do not overlap, so there are fewer of them than units.",
            ),
            Slip(
                "two for each unit",
                lambda n, k: 2 * n,
                "That is plain pseudolikelihood. A block's units vary together.",
            ),
            Slip(
                "blocks multiplied",
                lambda n, k: 2.0**n,
                "That is all of $Z$. While one block varies, the others stay as they are.",
            ),
        ],
    ),
    Written(
        "q_bound_in_ratio",
        "A friend can compute only a lower bound on $\\tilde p(x)$, whose looseness varies with "
        "$x$ and with the parameters. They put it in the place of every score in the "
        "pseudo-log-likelihood, and train. How could the objective climb to its best possible "
        "value while the model stays poor? Why can that not happen with a bound in the first term "
        "of the log-likelihood?",
        model="The scores of the flipped states stand only in denominators. Training can make the "
        "bound ever looser at those states while it stays tight at the data. Every conditional "
        "then seems to approach 1, whatever the true scores are. In the log-likelihood the bounded "
        "score enters only with a plus sign, so a looser bound can only lower the objective, and "
        "the true value is always at least as high as the one that you see.",
        rubric=[
            "1 point: the flipped states' scores stand in the denominator, so a bound that grows "
            "looser there raises the objective with no true gain.",
            "1 point: in the log-likelihood the bounded term has a plus sign, so the whole is "
            "still a lower bound and never overstates the model.",
        ],
    ),
    Choice(
        "q_pseudo_uses",
        "An Ising model of 64 spins has a coupling, large or small, for every pair, and you "
        "know them all. Which of these is still out of easy reach?",
        [
            Option(
                "The probability that one missing spin is up, given the other 63.",
                "That is one of the very conditionals that you trained.",
            ),
            Option(
                "The probability that the model gives to one whole test configuration.",
                "That is a score divided by $Z$. Training went round $Z$ and never found it.",
                right=True,
            ),
            Option(
                "How many times likelier one configuration is than another, very different one.",
                "However far apart they are, that is a ratio of two scores.",
            ),
            Option(
                "The joint distribution of a missing 2 by 2 patch, given all the other spins.",
                "That is a block of four. How many scores does it take?",
            ),
        ],
    ),
]

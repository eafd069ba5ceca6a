import numpy as np

import partition_reference as ref
from partition_grader.questions import Choice, Numeric, Option, Question, Slip

_LOGITS = "That is the softmax of the scores. They are scores already, so no exp is needed."

QUESTIONS: list[Question] = [
    Numeric(
        "q_three_z",
        "A model gives the outcomes A, B and C the scores 8, 10 and 2. What is $Z$?",
        answer=lambda: 8 + 10 + 2,
        why="$Z$ is the sum of the scores: $8 + 10 + 2 = 20$.",
        slips=[
            Slip("scores as logits", lambda: np.exp([8, 10, 2]).sum(), "You exponentiated scores."),
            Slip("the largest score", lambda: 10, "Every outcome counts, not only the likeliest."),
            Slip("the sum of p", lambda: 1, "The probabilities sum to 1. The scores need not."),
        ],
    ),
    Numeric(
        "q_three_a",
        "A model gives the outcomes A, B and C the scores 8, 10 and 2. What is the "
        "probability of A?",
        answer=lambda: 8 / 20,
        why="A holds 8 of the 20 units of score: $8 / 20 = 0.4$.",
        slips=[
            Slip("scores as logits", lambda: ref.softmax([8, 10, 2])[0], _LOGITS),
            Slip("divided by the largest", lambda: 8 / 10, "That is $p(A) / p(B)$."),
            Slip("odds", lambda: 8 / 12, "Those are the odds of A. Its own score is part of $Z$."),
        ],
    ),
    Numeric(
        "q_three_b",
        "A model gives the outcomes A, B and C the scores 8, 10 and 2. What is the "
        "probability of B?",
        answer=lambda: 10 / 20,
        why="B holds half of the total score: $10 / 20 = 0.5$.",
        slips=[
            Slip("scores as logits", lambda: ref.softmax([8, 10, 2])[1], _LOGITS),
            Slip("divided by the largest", lambda: 1, "B is the likeliest, but it is not certain."),
        ],
    ),
    Numeric(
        "q_own_scores",
        "Four outcomes have the scores <<a>>, <<b>>, <<c>> and <<d>>. "
        "What is the probability of the second?",
        numbers=lambda rng: dict(zip("abcd", 2 + rng.choice(28, 4, replace=False), strict=True)),
        answer=lambda a, b, c, d: b / (a + b + c + d),
        why="It is <<b>> divided by <<a>> + <<b>> + <<c>> + <<d>>.",
        slips=[
            Slip("scores as logits", lambda **s: ref.softmax(list(s.values()))[1], _LOGITS),
            Slip(
                "odds",
                lambda a, b, c, d: b / (a + c + d),
                "Those are its odds. Its own score, <<b>>, is part of $Z$ too.",
            ),
        ],
    ),
    Numeric(
        "q_shifted_log_z",
        "A model with <<n>> outcomes has $\\log Z$ = <<log_z>>. You add <<shift>> to every "
        "log-score. What is $\\log Z$ now?",
        numbers=lambda rng: {
            "log_z": rng.integers(15, 60) / 10,
            "n": rng.integers(3, 9),
            "shift": rng.integers(2, 9),
        },
        answer=lambda log_z, n, shift: log_z + shift,
        why="Every score is multiplied by exp(<<shift>>), and so is their sum.",
        slips=[
            Slip(
                "Z ignores a shift",
                lambda log_z, n, shift: log_z,
                "The probabilities stay as they were, but only because $Z$ moves with the scores.",
            ),
            Slip(
                "a shift for each outcome",
                lambda log_z, n, shift: log_z + n * shift,
                "$\\log Z$ is not the sum of the log-scores. What happens to each term of $Z$?",
            ),
        ],
    ),
    Choice(
        "q_needs_z",
        "You can compute $\\tilde p(x)$ for any $x$, but there are too many outcomes to sum. "
        "Which of these can you still do?",
        [
            Option(
                "Say which of two outcomes is likelier.",
                "Both are divided by the same $Z$, so their order is that of their scores.",
                right=True,
            ),
            Option(
                "Give the probability of one outcome.",
                "A score of 8 may be nearly all of the total or a speck of it. Only $Z$ tells.",
            ),
            Option(
                "Say which of two different models gives your data the higher probability.",
                "Each model has a $Z$ of its own, and they do not cancel.",
            ),
            Option(
                "Say how many times likelier one outcome is than another.",
                "$Z$ cancels in the ratio.",
                right=True,
            ),
        ],
        multiple=True,
    ),
    Choice(
        "q_safe_shift",
        "You pick one of the log-scores, $m$, and subtract it from all of them before you "
        "exponentiate. One choice of $m$ lets you recover $\\log Z$ in float64 however "
        "large the log-scores are. What is special about it?",
        [
            Option(
                "It is the only shift that leaves the probabilities unchanged.",
                "On paper every shift leaves them unchanged. They differ only in floating point.",
            ),
            Option(
                "After it, no term can underflow to zero.",
                "Terms far below the largest still do. It is harmless beside a term equal to 1.",
            ),
            Option(
                "After it, no term is above 1 and at least one equals 1.",
                "So nothing overflows, and the sum is at least 1, which makes its log safe.",
                right=True,
            ),
            Option(
                "After it, the terms sum to 1.",
                "They sum to between 1 and the number of outcomes. You still have to divide.",
            ),
        ],
    ),
    Choice(
        "q_finite_z",
        "Which of these, over the whole real line, can be normalised to a density?",
        [
            Option(
                "$\\tilde p(x) = 1 / \\sqrt{1 + x^2}$",
                "It falls to zero. But which power of $|x|$ does it resemble far out?",
            ),
            Option(
                "$\\tilde p(x) = 1000\\,e^{-|x|}$", "Its area is 2,000. Height is no bar.", True
            ),
            Option("$\\tilde p(x) = e^{-x}$", "It decays to the right, but explodes to the left."),
            Option(
                "$\\tilde p(x) = 1 / (1 + |x|)^2$",
                "The tails fall like $1 / x^2$, which is fast enough: $Z = 2$.",
                True,
            ),
            Option(
                "$\\tilde p(x) = 0.001$", "Any constant height over an endless line is too much."
            ),
        ],
        multiple=True,
    ),
]

from collections.abc import Callable
from typing import Any

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Mistake
from partition_grader.specs.l09._rounds import ANY
from partition_lab.engine.calls import Array

gradient = ref.nce_gradient
PARTS = ("d_data", "d_noise", "d_log_z")


def pushes(name: str, hint: str, *ways: Callable[[Array, Array], Any]) -> list[Mistake]:
    """Each way spoils the right (d_data, d_noise), and d_log_z is then made from those."""

    def wrong(way: Callable[[Array, Array], Any], u: Array, v: Array) -> Any:
        data, noise = way(*gradient(u, v)[:2])
        return data, noise, -data.sum() - noise.sum()

    return [Mistake(name, lambda u, v, way=way: wrong(way, u, v), hint) for way in ways]


def totals(name: str, hint: str, *ways: Callable[[Array, Array], Any]) -> list[Mistake]:
    """Each way makes a wrong d_log_z from the right (d_data, d_noise)."""

    def wrong(way: Callable[[Array, Array], Any], u: Array, v: Array) -> Any:
        data, noise, _ = gradient(u, v)
        return data, noise, way(data, noise)

    return [Mistake(name, lambda u, v, way=way: wrong(way, u, v), hint) for way in ways]


SPEC = Exercise(
    oracle=gradient,
    returns=PARTS,
    aspects=[Aspect(part, 1, ANY, only=[part]) for part in PARTS],
    nudges=(
        "A point appears in one term of one round. What does the mean do to that term's share?",
        "Raising log_z has the same effect as lowering every log-score at once. How does that "
        "give the third part from the first two?",
    ),
    mistakes=[
        *pushes(
            "flipped sign",
            "You push the data's log-scores down. Is J to be maximised or minimised?",
            lambda d, n: (-d, -n),
        ),
        *pushes(
            "sum for mean",
            "Your derivatives are too large by the number of rounds. What share of J is one round?",
            lambda d, n: (d * len(d), n * len(d)),
            lambda d, n: (-d * len(d), -n * len(d)),
        ),
        Mistake(
            "sum for mean",
            lambda u, v: (*(len(u) * g for g in gradient(u, v)[:2]), gradient(u, v)[2]),
            "Your derivatives are too large by the number of rounds. What share of J is one round?",
        ),
        *pushes(
            "divided by the points",
            "Your derivatives shrink as k grows. Is J a mean over the rounds or over the points?",
            lambda d, n: (d, n / n.shape[1]),
            lambda d, n: (d / (1 + n.shape[1]), n / (1 + n.shape[1])),
        ),
        *pushes(
            "noise pushed up",
            "Your d_noise is positive. Does J gain when a noise point looks more like data?",
            lambda d, n: (d, -n),
        ),
        *pushes(
            "pushed when right",
            "A point is pushed hardest when the classifier already has it right. "
            "Which sign does u take inside each sigmoid?",
            lambda d, n: (1 / len(d) - d, n),
            lambda d, n: (d, -1 / len(d) - n),
            lambda d, n: (1 / len(d) - d, -1 / len(d) - n),
        ),
        *totals(
            "log_z as a bias",
            "d_log_z has the wrong sign. Does raising log_z raise the log-odds, or lower them?",
            lambda d, n: d.sum() + n.sum(),
        ),
        *totals(
            "averaged twice",
            "d_log_z averages derivatives that already hold their share of the mean. "
            "How do the effects of one parameter on many points combine?",
            lambda d, n: -d.mean() - n.mean(),
            lambda d, n: -(d.sum() + n.sum()) / len(d),
        ),
        *totals(
            "one side only",
            "d_log_z hears from only one kind of point. Whose log-odds does log_z enter?",
            lambda d, n: -d.sum(),
            lambda d, n: -n.sum(),
        ),
        *totals(
            "both sides agree",
            "Data and noise move your d_log_z the same way. Do their derivatives have signs "
            "already?",
            lambda d, n: d.sum() - n.sum(),
            lambda d, n: n.sum() - d.sum(),
        ),
    ],
)

from typing import Any

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise
from partition_grader.specs.l09._rounds import ANY
from partition_grader.steps import NEGATED, ZERO, scaled, steps, table
from partition_lab.engine.calls import Array
from partition_reference import sigmoid

PARTS = ("d_data", "d_noise", "d_log_z")


@steps
def nce_gradient(u_data: Array, u_noise: Array) -> Any:
    n, k = u_noise.shape
    d_data, d_noise = sigmoid(-u_data) / n, -sigmoid(u_noise) / n
    d_log_z = -d_data.sum() - d_noise.sum()
    return d_data, d_noise, d_log_z


# fmt: off
SPEC = Exercise(
    oracle=ref.nce_gradient,
    returns=PARTS,
    aspects=[Aspect(part, 1, ANY, only=[part]) for part in PARTS],
    nudges=(
        "The slope of the sigmoid is sigmoid(u) times sigmoid(-u). "
        "What is the slope of its log, and of the log of sigmoid(-u)?",
        "A point appears in one term of one round. What does the mean do to that term's share?",
        "Raising log_z has the same effect as lowering every log-score at once. "
        "How does that give the third part from the first two?",
    ),
    mistakes=table(nce_gradient, [
        ("pushed when right", "u_data", NEGATED,
         "A point is pushed hardest when the classifier already has it right. "
         "Which sign does u take inside each sigmoid?"),
        ("pushed when right", "u_noise", NEGATED),
        ("pushed when right", "u_data u_noise", NEGATED),
        ("sum for mean", "n", 1,
         "Your derivatives are too large by the number of rounds. What share of J is one round?"),
        ("sum for mean", "result", lambda right, n: scaled(right, n, n, 1)),
        ("divided by the points", "d_noise", lambda right, k: right / k,
         "Your derivatives shrink as k grows. Is J a mean over the rounds or over the points?"),
        ("divided by the points", "d_data d_noise", lambda right, k: right / (1 + k)),
        ("flipped sign", "d_data d_noise", NEGATED,
         "You push the data's log-scores down. Is J to be maximised or minimised?"),
        ("noise pushed up", "d_noise", NEGATED,
         "Your d_noise is positive. Does J gain when a noise point looks more like data?"),
        ("one part not averaged", "d_noise", lambda n, right: n * right,
         "One of d_data and d_noise is too large by the number of rounds. "
         "What share of J is one round?"),
        ("one part not averaged", "d_data", lambda n, right: n * right),
        ("log_z as a bias", "d_log_z", NEGATED,
         "d_log_z has the wrong sign. Does raising log_z raise the log-odds, or lower them?"),
        ("averaged twice", "d_log_z",
         [lambda d_data, d_noise: -d_data.mean() - d_noise.mean(), lambda right, n: right / n],
         "d_log_z averages derivatives that already hold their share of the mean. "
         "How do the effects of one parameter on many points combine?"),
        ("one side only", "d_log_z", [lambda d_data: -d_data.sum(), lambda d_noise: -d_noise.sum()],
         "d_log_z hears from only one kind of point. Whose log-odds does log_z enter?"),
        ("both sides agree", "d_log_z",
         [lambda d_data, d_noise: d_data.sum() - d_noise.sum(),
          lambda d_noise, d_data: d_noise.sum() - d_data.sum()],
         "Data and noise move your d_log_z the same way. Do their derivatives have signs already?"),
        ("log_z not learned", "d_log_z", ZERO,
         "Your d_log_z is always zero. Does log_z enter the log-odds?"),
        ("data pushed down", "d_data", NEGATED,
         "Your d_data is negative. Does J gain when a data point looks more like data?"),
    ]),
)

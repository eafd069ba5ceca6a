from typing import Any

from numpy.random import Generator

import partition_reference as ref
from partition_grader.chains import or_certain
from partition_grader.chains.hard import DENSE, HARD, square
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs._phases import GRADIENT_ROWS, PERSISTENT_ROWS, sml
from partition_grader.specs.l06._cases import drawn, fewer, soft, with_data
from partition_grader.specs.l06._training import CERTAIN_RUNS, training_law
from partition_grader.steps import NEGATED, ZERO, scaled, steps, table, times, without
from partition_lab.engine.calls import Array

RETURNS = (("W", "b", "c"), "chains")
TINY = 1e-5  # a learning rate that leaves the chains' law all but unchanged

# The numbers after each model: data rows a chain, k, the learning rate and n_steps.
ONE_UPDATE = Inputs(
    drawn(equal=True, most=1).map(lambda args: (*args, 0.5, 1)),
    examples=3,
    hard=[
        with_data(HARD[1], 0.75, 1, 0.5, 1),
        with_data(DENSE, 1, 1, 2.0, 1),
        with_data(square, 1, 1, 0.25, 1),
    ],
)
CARRIED = Inputs(hard=[with_data(fewer(HARD[3], 6000), 0.5, 1, TINY, 3)])
K_STEPS = Inputs(
    hard=[
        with_data(fewer(HARD[3], 5000), 1.5, 3, 1.5, 1),
        with_data(fewer(HARD[4], 6000), 1, 2, TINY, 2),
    ]
)


@steps
def train_sml(
    data: Array,
    chains: Array,
    W: Array,
    b: Array,
    c: Array,
    k: int,
    learning_rate: float,
    n_steps: int,
    rng: Generator,
) -> Any:
    model, latest = [W, b, c], chains
    for t in range(n_steps):  # noqa: B007  (wrong forms read t)
        batch, carried, rate = data, latest, learning_rate
        current = model
        W_t, b_t, c_t = current
        slopes, moved = sml(batch, carried, W_t, b_t, c_t, k, rng)
        base, update = model, scaled(slopes, rate)
        model = [old + change for old, change in zip(base, update, strict=True)]
        kept = moved
        latest = kept
    return model, latest


# fmt: off
SPEC = Exercise(
    oracle=ref.train_sml,
    returns=RETURNS,
    law=or_certain(ref.train_sml, RETURNS, training_law),
    replay=soft(1, 0.1, 2),
    aspects=[
        Aspect("one update", 1.5, ONE_UPDATE),
        Aspect("chains carried over", 1, CARRIED),
        Aspect("k steps an update", 1, K_STEPS),
        Aspect("exact on certain draws", 1, Inputs(hard=CERTAIN_RUNS)),
    ],
    nudges=(
        "Four things change in every pass of the loop. Does the next pass see all four?",
        "`W += ...` writes into the caller's array. `W = W + ...` makes a new one.",
    ),
    mistakes=table(train_sml, [
        ("chains not carried over", "carried", lambda chains: chains,
         "Every update starts from the chains that you were given. Where do the new ones go?"),
        ("chains not written back", "kept", lambda chains: chains,
         "The chains come back as they went in. Where do the new ones go after each update?"),
        ("chains not written back", "result", lambda model, chains: (model, chains)),
        ("chains moved again", "kept",
         lambda kept, model, k, rng: ref.advance_chains(kept, model[0], model[1], model[2], k, rng),
         "Your chains move again after each update. Has the gradient not moved them already?"),
        ("downhill", "update", NEGATED,
         "Your parameters move against the gradient. Does it point uphill or downhill?"),
        ("ignores learning_rate", "rate", [1, 0.1, 0.01],
         "Your updates have the same size for every `learning_rate`. Where do you use it?"),
        ("learning rate shrinks", "rate",
         [lambda rate, n_steps: rate / n_steps, lambda rate, t: rate / (t + 1),
          lambda rate, t, n_steps: rate * (1 - t / n_steps)],
         "One update is right, but several move too little. Is the rate the same in each?"),
        ("rate on the weights only", "update", lambda update, slopes: [update[0], *slopes[1:]],
         "W moves as it should, but the biases take a whole gradient. "
         "Which of the three updates does the learning rate scale?"),
        ("a bias is not updated", "update", [times(1, 0, 0), times(1, 1, 0), times(1, 0, 1)],
         "A bias comes back as it went in. Do all three parameters get their update?"),
        ("weights not updated", "update", times(0, 1, 1),
         "W comes back as it went in. Do all three parameters get their update?"),
        ("nothing is updated", "update", ZERO,
         "The parameters come back as they went in. Which names hold the updated ones?"),
        ("some parameters downhill", "update", [times(1, -1, -1), times(-1, 1, 1)],
         "The weights and the biases move opposite ways along their gradients. "
         "Are the three updates alike?"),
        ("one update too few", "n_steps", lambda n_steps: n_steps - 1,
         "You make one update fewer than `n_steps`. How often does your loop run when it is 1?"),
        ("one update too many", "n_steps", lambda n_steps: n_steps + 1,
         "You make one update more than `n_steps`. How often does your loop run when it is 1?"),
        ("only one update", "n_steps", 1,
         "You make one update, whatever `n_steps` is. Is the `return` inside the loop?"),
        ("k updates", "n_steps", lambda k: k,
         "You make k updates, whatever `n_steps` is. Which of the two counts the updates?"),
        ("k and n_steps swapped", "k n_steps", lambda k, n_steps, right: k + n_steps - right,
         "You make k updates of `n_steps` Gibbs steps each. Which of the two counts the updates?"),
        ("stale parameters", "current", lambda W, b, c: (W, b, c),
         "Every gradient is taken at the first parameters. Which ones does the second update see?"),
        ("updates do not add up", "base", lambda W, b, c: (W, b, c),
         "Only the last update is left in your result. To which parameters is each one added?"),
        ("update replaces the parameters", "base", ZERO,
         "You return an update with nothing of the old parameters. What is it to be added to?"),
        ("gradient returned", "result", lambda slopes, latest: (slopes, latest),
         "You return the last gradient where the parameters belong. What has the loop built?"),
        ("update after the loop", "result",
         lambda data, chains, W, b, c, k, n_steps, learning_rate, rng:
         ref.train_sml(data, chains, W, b, c, k * n_steps, learning_rate, 1, rng),
         "Your chains move all the way, but the parameters get a single update. "
         "Is it inside the loop?"),
        ("one row of the data", "batch",
         [lambda data: data[:1], lambda data, t: data[[t % len(data)]]],
         "An update sees a single data row. Over which rows is its positive phase a mean?"),
        ("n_steps for k", "k", lambda n_steps: n_steps,
         "Your chains take `n_steps` Gibbs steps in each update. Which argument counts those?"),
        # In a loop these look like a row above.
        *without(GRADIENT_ROWS, "flipped sign", "phases cancel", "bias gradient missing"),
        *without(PERSISTENT_ROWS, "old chains returned"),
    ]),
)

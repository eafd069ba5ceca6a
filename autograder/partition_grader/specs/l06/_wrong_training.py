"""Ways to get the loop of `train_sml` wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs._wrong_phases import FLIPPED, Sml, gradient_mistakes
from partition_grader.specs.l06._wrong_chains import chain_mistakes
from partition_lab.engine.calls import Array


@dataclass(frozen=True)
class Loop:
    """A training loop. With its defaults it is right."""

    sml: Sml = ref.sml_gradient
    updates: Callable[[int], int] = int
    rate: Callable[[float, int, int], float] = lambda rate, t, n: rate
    learns: Sequence[int] = (1, 1, 1)
    carries: bool = True  # whether an update starts from the last one's chains
    refreshes: bool = True  # whether it uses the last one's parameters
    accumulates: bool = True  # whether it adds to them
    keeps: float = 1  # the share of a parameter that an update leaves in place
    returns_new: bool = True

    def __call__(self, data: Array, chains: Array, W: Array, b: Array, c: Array, *rest: Any) -> Any:
        k, rate, n_steps, rng = rest
        first = now = [W, b, c]
        new = chains
        for t in range(self.updates(n_steps)):
            start, model = new if self.carries else chains, now if self.refreshes else first
            gradient, new = self.sml(data, start, *model, k, rng)
            parts = zip(now if self.accumulates else first, self.learns, gradient, strict=True)
            size = self.rate(rate, t, n_steps)
            now = [self.keeps * x + on * size * np.asarray(dx) for x, on, dx in parts]
        return now, new if self.returns_new else chains


def _swapped(*args: Any) -> Any:
    *start, k, rate, n_steps, rng = args
    return Loop()(*start, n_steps, rate, k, rng)


def _moving_again(data: Array, chains: Array, *rest: Any) -> Any:
    *model, k, rate, n_steps, rng = rest
    for _ in range(n_steps):
        model, chains = Loop()(data, chains, *model, k, rate, 1, rng)
        W, b, c = model
        chains = ref.advance_chains(chains, W, b, c, k, rng)
    return model, chains


_LOOPS: list[tuple[str, list[Callable[..., Any]], str]] = [
    (
        "chains not carried over",
        [Loop(carries=False)],
        "Every update starts from the chains that you were given. Where do the new ones go?",
    ),
    (
        "chains not written back",
        [Loop(carries=False, returns_new=False), Loop(returns_new=False)],
        "The chains come back as they went in. Where do the new ones go after each update?",
    ),
    (
        "downhill",
        [Loop(FLIPPED)],
        "Your parameters move against the gradient. Does it point uphill or downhill?",
    ),
    (
        "ignores learning_rate",
        [Loop(rate=lambda *_: 1), Loop(rate=lambda *_: 0.1), Loop(rate=lambda *_: 0.01)],
        "Your updates have the same size for every `learning_rate`. Where do you use it?",
    ),
    (
        "learning rate shrinks",
        [Loop(rate=lambda rate, t, n: rate / n), Loop(rate=lambda rate, t, n: rate / (t + 1))],
        "One update is right, but several move too little. Is the rate the same in each?",
    ),
    (
        "a bias is not updated",
        [Loop(learns=(1, 0, 0)), Loop(learns=(1, 1, 0)), Loop(learns=(1, 0, 1))],
        "A bias comes back as it went in. Do all three parameters get their update?",
    ),
    (
        "nothing is updated",
        [Loop(learns=(0, 0, 0))],
        "The parameters come back as they went in. Which names hold the updated ones?",
    ),
    (
        "one update too few",
        [Loop(updates=lambda n: n - 1)],
        "You make one update fewer than `n_steps`. How often does your loop run when it is 1?",
    ),
    (
        "one update too many",
        [Loop(updates=lambda n: n + 1)],
        "You make one update more than `n_steps`. How often does your loop run when it is 1?",
    ),
    (
        "only one update",
        [Loop(updates=lambda n: 1)],
        "You make one update, whatever `n_steps` is. Is the `return` inside the loop?",
    ),
    (
        "stale parameters",
        [Loop(refreshes=False)],
        "Every gradient is taken at the first parameters. Which ones does the second update see?",
    ),
    (
        "updates do not add up",
        [Loop(accumulates=False)],
        "Only the last update is left in your result. To which parameters is each one added?",
    ),
    (
        "update replaces the parameters",
        [Loop(keeps=0)],
        "You return an update with nothing of the old parameters. What is it to be added to?",
    ),
    (
        "k and n_steps swapped",
        [_swapped],
        "You make k updates of `n_steps` Gibbs steps each. Which of the two counts the updates?",
    ),
    (
        "chains moved again",
        [_moving_again],
        "Your chains move again after each update. Has the gradient not moved them already?",
    ),
    (
        "one row of the data",
        [Loop(lambda data, *rest: ref.sml_gradient(data[:1], *rest))],
        "An update sees a single data row. Over which rows is its positive phase a mean?",
    ),
]
# In a loop these look like a mistake above, or are too noisy to recognise.
_LEFT_OUT = ("phases cancel", "bias gradient missing", "old chains returned")


def training_mistakes() -> list[Mistake]:
    inherited = [*gradient_mistakes(Loop), *chain_mistakes(Loop)]
    return [
        *(Mistake(name, loop, hint) for name, loops, hint in _LOOPS for loop in loops),
        *(mistake for mistake in inherited if mistake.name not in _LEFT_OUT),
    ]

"""Ways to get one of the two draws of a tempered Gibbs step wrong, and the other right."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs._wrong_steps import Draw
from partition_lab.engine.calls import Array


@dataclass(frozen=True)
class Move:
    """The step, with each layer's probabilities and draw open to change. The defaults are right."""

    up: Callable[..., Array] = lambda vW, c, beta: ref.sigmoid(beta * (vW + c))
    down: Callable[..., Array] = lambda Wh, b, b0, beta: ref.sigmoid(
        (1 - beta) * b0 + beta * (Wh + b)
    )
    hidden: Draw = ref.bernoulli
    visible: Draw = ref.bernoulli

    def __call__(
        self, v: Array, W: Array, b: Array, c: Array, b0: Array, beta: float, rng: Generator
    ) -> Array:
        h = self.hidden(self.up(v @ W, c, beta), rng)
        return self.visible(self.down(h @ W.T, b, b0, beta), rng)


_DRAWS: list[tuple[str, Draw, str]] = [
    (
        "threshold at 0.5",
        lambda p, rng: 1.0 * (p > 0.5),
        "Every {} unit takes its likelier value. How often should one with p = 0.7 be off?",
    ),
    (
        "normal noise",
        lambda p, rng: 1.0 * (rng.standard_normal(p.shape) < p),
        "The {} units turn on at the wrong rate. Which distribution are your numbers drawn from?",
    ),
    (
        "comparison reversed",
        lambda p, rng: 1.0 * (rng.random(p.shape) > p),
        "Likely {} units are mostly off. How often is a uniform number above p?",
    ),
]


def _one_number_a_row(p: Array, rng: Generator) -> Array:
    return 1.0 * (rng.random((len(p), 1)) < p)


MISTAKES = [
    *(Mistake(name, Move(hidden=draw), hint.format("hidden")) for name, draw, hint in _DRAWS),
    *(Mistake(name, Move(visible=draw), hint.format("visible")) for name, draw, hint in _DRAWS),
    *(
        Mistake(
            "one number a row",
            function,
            "The units of a row turn on and off together. Does each get a random number of "
            "its own?",
        )
        for function in (
            Move(visible=_one_number_a_row),
            Move(hidden=_one_number_a_row, visible=_one_number_a_row),
        )
    ),
    *(
        Mistake(
            "one layer untempered",
            function,
            "One of your two draws is the target's own. Does beta reach both layers?",
        )
        for function in (
            Move(up=lambda vW, c, beta: ref.sigmoid(vW + c)),
            Move(down=lambda Wh, b, b0, beta: ref.sigmoid(Wh + b)),
        )
    ),
    *(
        Mistake(
            "weights untempered",
            function,
            "In one of your two draws, `W` acts at full strength. What does beta multiply?",
        )
        for function in (
            Move(up=lambda vW, c, beta: ref.sigmoid(vW + beta * c)),
            Move(down=lambda Wh, b, b0, beta: ref.sigmoid((1 - beta) * b0 + beta * b + Wh)),
        )
    ),
    Mistake(
        "probabilities blended",
        Move(
            down=lambda Wh, b, b0, beta: (1 - beta) * ref.sigmoid(b0) + beta * ref.sigmoid(Wh + b)
        ),
        "You blend the base's probabilities with the target's. Does beta act before the "
        "sigmoid or after it?",
    ),
    Mistake(
        "beta outside the sigmoid",
        Move(up=lambda vW, c, beta: beta * ref.sigmoid(vW + c)),
        "Beta scales your hidden probabilities. What should they be at beta = 0?",
    ),
    Mistake(
        "no move",
        lambda v, *rest: v.copy(),
        "The rows come back as they went in. Which array do you return?",
    ),
]

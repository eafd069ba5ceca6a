"""Ways to get a Gibbs step wrong. Every exercise that samples from an RBM inherits them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

from partition_grader.spec import Mistake
from partition_lab.engine.calls import Array
from partition_reference import bernoulli, sigmoid

Draw = Callable[[Array, Generator], Array]
Step = Callable[[Array, Array, Array, Array, Generator], Array]


def step(
    hidden: Draw = bernoulli, visible: Draw = bernoulli, b_on: float = 1, c_on: float = 1
) -> Step:
    def gibbs(v: Array, W: Array, b: Array, c: Array, rng: Generator) -> Array:
        h = hidden(sigmoid(v @ W + c_on * c), rng)
        return visible(sigmoid(h @ W.T + b_on * b), rng)

    return gibbs


def _both(draw: Callable[[Array, Generator], Array]) -> Step:
    return step(*[lambda p, rng: 1.0 * draw(p, rng)] * 2)  # type: ignore[arg-type]


def _mean(p: Array, rng: Generator) -> Array:
    return p


def step_mistakes(answer: Callable[[Step], Callable[..., Any]]) -> list[Mistake]:
    """The known mistakes of an exercise whose `answer` is built on a given Gibbs step."""
    wrong = [
        (
            "hidden means fed back",
            step(hidden=_mean),
            "The visible units seem to be driven by hidden probabilities. "
            "Which values can a hidden unit take in a state of the chain?",
        ),
        (
            "visible means fed back",
            step(visible=_mean),
            "Visible probabilities stand where visible states belong. "
            "What is left to do once you know p(v | h)?",
        ),
        (
            "nothing sampled",
            _both(_mean),
            "Probabilities are passed from layer to layer, and nothing is drawn. "
            "Where does chance enter a Gibbs step?",
        ),
        (
            "threshold at 0.5",
            _both(lambda p, rng: p > 0.5),
            "Every unit takes its likelier value. How often should a unit with p = 0.7 be off?",
        ),
        (
            "normal noise",
            _both(lambda p, rng: rng.standard_normal(p.shape) < p),
            "Units turn on at the wrong rate: even one with p near 0 is on half the time. "
            "From which distribution do your random numbers come?",
        ),
        (
            "comparison reversed",
            _both(lambda p, rng: rng.random(p.shape) > p),
            "Likely units are mostly off. How often is a uniform number above p?",
        ),
        (
            "hidden bias missing",
            step(c_on=0),
            "The chain moves as if `c` were zero. What makes up the input of a hidden unit?",
        ),
        (
            "visible bias missing",
            step(b_on=0),
            "The chain moves as if `b` were zero. What makes up the input of a visible unit?",
        ),
        ("shared noise", _both(lambda p, rng: rng.random(p.shape[1]) < p), ""),
    ]
    right = answer(step())
    seeded = Mistake("unused rng", lambda *args: right(*args[:-1], np.random.default_rng(0)))
    return [*(Mistake(name, answer(gibbs), hint) for name, gibbs, hint in wrong), seeded]


def _inputs(
    bend: Callable[[Array, Array], Array], down: Callable[[Array], Array] = np.transpose
) -> Step:
    """A step whose probabilities are `bend(weighted sum, bias)`."""

    def gibbs(v: Array, W: Array, b: Array, c: Array, rng: Generator) -> Array:
        return bernoulli(bend(bernoulli(bend(v @ W, c), rng) @ down(W), b), rng)

    return gibbs


def _tempered(beta: float) -> Step:
    return _inputs(lambda x, bias: sigmoid(beta * (x + bias)))


def _threshold(p: Array, rng: Generator) -> Array:
    return 1.0 * (p > 0.5)


def _reversed(p: Array, rng: Generator) -> Array:
    return 1.0 * (rng.random(p.shape) > p)


def rarer_step_mistakes(answer: Callable[[Step], Callable[..., Any]]) -> list[Mistake]:
    """Mistakes that it takes the cases of lessons 05 and 06 to tell apart."""
    wrong: list[tuple[str, list[Step], str]] = [
        (
            "one layer thresholded",
            [step(hidden=_threshold), step(visible=_threshold)],
            "One layer takes its likelier values. Does each half of a step end in a draw?",
        ),
        (
            "one comparison reversed",
            [step(hidden=_reversed), step(visible=_reversed)],
            "In one layer, likely units are mostly off. How often is a uniform number above p?",
        ),
        (
            "probabilities cut to integers",
            [step(visible=lambda p, rng: np.floor(p))],
            "Your visible units stay off unless they are certain to be on. "
            "Is a probability rounded down where it should be drawn from?",
        ),
        (
            "both biases missing",
            [step(b_on=0, c_on=0)],
            "The chain moves as if `b` and `c` were zero. What makes up the input of a unit?",
        ),
        (
            "biases subtracted",
            [step(b_on=-1, c_on=-1)],
            "A larger bias turns your units off. What does it do to their energy when on?",
        ),
        (
            "one number for a whole row",
            [_both(lambda p, rng: rng.random((len(p), 1)) < p)],
            "The units of a row turn on and off together. Has each a random number of its own?",
        ),
        (
            "inputs too large",
            [_tempered(1.2), _tempered(2)],
            "Your units are too sure of themselves. Is their input scaled before the sigmoid?",
        ),
        (
            "inputs too small",
            [_tempered(1 / 1.2), _tempered(0.5)],
            "Your units are too close to fair coins. Is their input scaled before the sigmoid?",
        ),
        (
            "no sigmoid",
            [_inputs(np.add)],
            "A unit's input is used as its probability. What turns one into the other?",
        ),
        (
            "W not transposed",
            [_inputs(lambda x, bias: sigmoid(x + bias), down=np.asarray)],
            "W faces the same way going down as going up. Which of its axes is the hidden one?",
        ),
    ]
    return [Mistake(name, answer(gibbs), hint) for name, steps, hint in wrong for gibbs in steps]


def all_step_mistakes(answer: Callable[[Step], Callable[..., Any]]) -> list[Mistake]:
    return [*step_mistakes(answer), *rarer_step_mistakes(answer)]

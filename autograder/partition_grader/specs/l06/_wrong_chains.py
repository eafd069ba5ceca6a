"""Ways to get `sml_gradient` wrong that CD has no room for."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs._wrong_phases import DATA_HIDDENS, Run, Sml, reading
from partition_lab.engine.calls import Array


def _reset(begin: Callable[[Array, Array, Generator], Array]) -> Sml:
    return lambda v, chains, *rest: ref.sml_gradient(v, begin(v, chains, rest[-1]), *rest)


def _returning(states: Callable[..., Array]) -> Sml:
    """The right gradient, with `states(old chains, new chains, W, b, c, k, rng)` beside it."""

    def sml(v: Array, chains: Array, *rest: Any) -> Any:
        gradient, new = ref.sml_gradient(v, chains, *rest)
        return gradient, states(chains, new, *rest)

    return sml


def _divided(r: Run, rows: int, parts: int = 3) -> list[Array]:
    """The first `parts` parts are both phases' sums over one number of rows."""

    def phase(v: Array) -> list[Array]:
        return [x * (len(v) / rows if at < parts else 1) for at, x in enumerate(r.phase(v))]

    return r.both(phase)


_WRONG: list[tuple[str, list[Sml], str]] = [
    (
        "chains reset to the data",
        [_reset(lambda v, chains, rng: v), _reset(lambda v, old, rng: np.resize(v, old.shape))],
        "Your chains start at the data, as in CD. What is the `chains` argument for?",
    ),
    (
        "chains reset at random",
        [_reset(lambda v, chains, rng: 1.0 * rng.integers(0, 2, chains.shape))],
        "Your chains start from noise. What is the `chains` argument for?",
    ),
    (
        "old chains returned",
        [_returning(lambda old, new, *rest: old)],
        "The chains come back as they went in. Which array holds their new states?",
    ),
    (
        "unlinked chains",
        [_returning(lambda old, new, *rest: ref.advance_chains(old, *rest))],
        "",
    ),
    (
        "chains moved on afterwards",
        [
            _returning(lambda old, new, W, b, c, k, rng: ref.gibbs_step(new, W, b, c, rng)),
            _returning(lambda old, new, *rest: ref.advance_chains(new, *rest)),
        ],
        "The chains that you return have gone beyond k steps. "
        "Do they move again after the negative phase?",
    ),
    (
        "negative phase before the move",
        [reading(lambda r: r.minus(r.phase(r.path[0])))],
        "Your negative phase comes from the chains as they were. Do they move first?",
    ),
    (DATA_HIDDENS[0], [DATA_HIDDENS[1]], DATA_HIDDENS[2]),
    (
        "divided by the data's rows",
        [reading(lambda r: _divided(r, len(r.v))), reading(lambda r: _divided(r, len(r.v), 1))],
        "Your negative phase is too large or too small unless there are as many chains as data "
        "rows. Over how many rows is it a mean?",
    ),
    (
        "divided by the chains' rows",
        [reading(lambda r: _divided(r, len(r.path[0])))],
        "Your positive phase is too large or too small unless there are as many chains as data "
        "rows. Over how many rows is it a mean?",
    ),
]


def chain_mistakes(answer: Callable[[Sml], Callable[..., Any]]) -> list[Mistake]:
    return [Mistake(name, answer(sml), hint) for name, forms, hint in _WRONG for sml in forms]

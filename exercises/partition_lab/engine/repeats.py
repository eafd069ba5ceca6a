"""Many calls on one case. A part's first axis then counts the calls."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .calls import Array, Call, Fault, Outcome
from .results import MAX_ENTRIES, FormError, unpack

BATCHES = 16
"""Each batch of calls has the time limit to itself, so a slow loop has this many times as long."""
_UNEVEN = "The result's shape differs from one call to the next."


def stack(first: Any, again: Callable[[], Any], call: Call) -> dict[str, Array]:
    """The results of a repeated call, of which the first has been made."""
    returns, calls = call.returns, call.repeats
    parts = unpack(first, returns)
    if any(part.size * calls > MAX_ENTRIES for part in parts.values()):
        raise FormError("The result is far too large.")
    stacked = {name: np.empty((calls, *part.shape)) for name, part in parts.items()}
    for at in range(calls):
        for name, part in (unpack(again(), returns) if at else parts).items():
            if part.shape != parts[name].shape:
                raise FormError(_UNEVEN)
            stacked[name][at] = part
    return stacked


def in_batches(answer: Callable[[Call], Outcome], call: Call, batches: int = BATCHES) -> Outcome:
    """The outcome of a repeated call. Its batches are fixed, so a rerun gives the same draws."""
    size, outcomes = math.ceil(call.repeats / batches), list[Outcome]()
    for done in range(0, call.repeats, size):
        count = min(size, call.repeats - done)
        outcome = answer(replace(call, repeats=count, seed=call.seed + (done << 64)))
        if outcome.fault:
            return outcome
        first = outcomes[0] if outcomes else outcome
        if any(x.shape != (count, *first.parts[k].shape[1:]) for k, x in outcome.parts.items()):
            return Outcome(fault=Fault("form", _UNEVEN))
        outcomes.append(outcome)
    return replace(
        first,
        parts={name: np.concatenate([o.parts[name] for o in outcomes]) for name in first.parts},
        changed=sorted({at for outcome in outcomes for at in outcome.changed}),
        used_rng=any(outcome.used_rng for outcome in outcomes),
    )

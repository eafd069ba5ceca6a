"""Call a solution on a few cases, to learn what it returns and whether it can be judged."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from partition_grader.cases.drawing import as_answer, with_rng
from partition_grader.course.release.own.running import Flaw, explained
from partition_grader.spec import Args, Exercise, HardCase
from partition_lab.engine.calls import Call, Outcome, Returns, part_names
from partition_lab.engine.codec import encode
from partition_lab.engine.trials import same_result

_RETURNS = re.compile(r"Returns?:? +(?:\((\w+(?:, *\w+)+)\)|(\w+(?:, *\w+)*) *(?=[:.]|$))", re.M)
_TRIES = 4
"""Cases on which a cell is tried before anything is drawn."""


def returns(spec: Exercise, args: Args) -> Returns:
    """A name for each part of a result: the docstring's, if it says "Returns (dW, db)"."""
    found: list[Any] = []

    def keep(*given: Any) -> float:
        found.append(spec.oracle(*given))
        return 0.0

    keep.__module__ = spec.oracle.__module__
    _outcome(replace(spec, returns="result"), args, function=keep)

    def nest(result: Any, names: Iterator[str]) -> Returns:
        is_ragged = isinstance(result, list) and len({np.shape(x) for x in result}) > 1
        if isinstance(result, tuple) or is_ragged:
            return [nest(item, names) for item in result]
        return next(names)

    numbered = nest(found[0], (f"result[{at}]" for at in count()))
    said = _RETURNS.search(spec.oracle.__doc__ or "")
    names = re.split(", *", said[1] or said[2]) if said else []
    if len(set(names)) == len(names) == len([*part_names(numbered)]):
        return nest(found[0], iter(names))
    return "result" if isinstance(numbered, str) else numbered


def _outcome(spec: Exercise, args: Args, function: Callable[..., Any] | None = None) -> Outcome:
    call = Call(spec.name, with_rng(spec, args), spec.returns, 0)
    outcome = as_answer(spec, function or spec.oracle).call(call)
    if fault := outcome.fault:
        lines = "".join(f"\n  in {line}" for line in fault.lines)
        raise Flaw(f"The solution fails on a case. {explained(fault.message)}{lines}")
    if outcome.changed:
        raise Flaw(
            f"The solution changes its argument `{spec.parameters[outcome.changed[0]]}`, which "
            "would cost a student points. Work on a copy."
        )
    return outcome


def require_judgeable(spec: Exercise, case: HardCase, more: Iterable[HardCase]) -> None:
    """Refuse what no suite could be made of."""
    drawn = [case(np.random.default_rng(seed)) for seed in range(_TRIES)]
    others = [one(np.random.default_rng(0)) for one in more]
    outcomes = [_outcome(spec, args) for args in drawn + others]
    if any(np.isnan(part).any() for outcome in outcomes for part in outcome.parts.values()):
        raise Flaw("The solution returns NaN on a case. Keep the arguments where it is defined.")
    if spec.law:
        return
    if not all(same_result(a, _outcome(spec, b)) for a, b in zip(outcomes, drawn, strict=False)):
        raise Flaw(
            "The solution gives different results for the same arguments. If it is random, give "
            "it a parameter called `rng`, and draw from that."
        )
    if len({encode(with_rng(spec, case(np.random.default_rng(s)))) for s in range(20)}) == 1:
        raise Flaw(
            "`case` always returns the same arguments, so students would be graded on the case "
            "that they are shown. Draw the arguments from `rng`."
        )

"""From a spec to cases."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from partition_grader.cases.plain import function_names, plain
from partition_grader.laws import Sampled, exactly
from partition_grader.spec import Args, Exercise, Inputs
from partition_lab.engine.calls import Call, Rng
from partition_lab.engine.cases import Case, Check, KnownMistake, Suite
from partition_lab.engine.namespace import Namespace
from partition_lab.engine.trials import attempt


def as_answer(exercise: Exercise, function: Callable[..., Any]) -> Namespace:
    return Namespace({exercise.name: function, "__name__": getattr(function, "__module__", "")})


def with_rng(exercise: Exercise, args: Args) -> list[Any]:
    wanted = [name for name in exercise.parameters if name != "rng"]
    if not isinstance(args, tuple | list) or len(args) != len(wanted):
        got = len(args) if isinstance(args, tuple | list) else f"one {type(args).__name__}"
        raise ValueError(
            f"A case of {exercise.name} must be the tuple ({', '.join(wanted)}"
            f"{',' * (len(wanted) == 1)}), but one is {got}{' things' * isinstance(got, int)}."
        )
    saved = plain(list(args))
    if exercise.name in function_names(saved):
        raise ValueError(f"An argument calls {exercise.name}, so its source would be released.")
    rest = iter(saved)
    return [Rng() if name == "rng" else next(rest) for name in exercise.parameters]


def make_case(exercise: Exercise, args: Args, aspects: Sequence[str], seed: int) -> Case:
    call = Call(exercise.name, with_rng(exercise, args), exercise.returns, seed)
    oracle = as_answer(exercise, exercise.oracle)
    right = oracle.call(call)
    if right.fault:
        raise ValueError(f"The oracle of {exercise.name} fails on {args}: {right.fault.message}")
    checks: Sequence[Check]
    if isinstance(exercise.law, Sampled):
        checks = exercise.law.checks(oracle.call, call)
    elif exercise.law:
        with np.errstate(all="ignore"):
            checks = exercise.law(*args)
    else:
        checks = [exactly(name, value) for name, value in right.parts.items()]
    return Case(call.args, seed, {n: v.shape for n, v in right.parts.items()}, checks, aspects)


def draw_suite(exercise: Exercise, seed: int, siblings: Sequence[str] = ()) -> Suite:
    """Fresh cases, without the traces of known mistakes. `seed` may be any natural number."""
    rng = np.random.default_rng([seed, zlib.crc32(exercise.name.encode())])
    cases = []
    for inputs in dict.fromkeys(aspect.inputs for aspect in exercise.aspects):
        names = [aspect.name for aspect in exercise.aspects if aspect.inputs is inputs]
        for args in _draw_args(inputs, rng):
            cases.append(make_case(exercise, args, names, int(rng.integers(2**62))))
    return Suite(
        exercise.name,
        exercise.parameters,
        exercise.returns,
        exercise.credits,
        cases,
        exercise.nudges,
        with_rng(exercise, exercise.replay(rng)) if exercise.replay else None,
        siblings=[name for name in siblings if name != exercise.name],
    )


def _draw_args(inputs: Inputs, rng: np.random.Generator) -> list[Args]:
    drawn: list[Args] = []
    if inputs.strategy is not None:
        from partition_grader.cases.examples import examples  # slow to import

        drawn = examples(inputs.strategy, inputs.examples, int(rng.integers(2**62)))
    return [*drawn, *(hard(rng) for hard in inputs.hard)]


def comparisons(cases: Sequence[Case]) -> int:
    return sum(check.expected.size for case in cases for check in case.checks if check.random)


def trace_mistakes(exercise: Exercise, suite: Suite) -> list[KnownMistake]:
    def traced(function: Callable[..., Any]) -> list[Any]:
        # Another seed than the answer's, so that a match never rests on the order of draws.
        cases = (replace(case, seed=case.seed + 2) for case in suite.cases)
        return [attempt(suite, case, as_answer(exercise, function)).trace for case in cases]

    return [KnownMistake(m.name, m.hint, traced(m.function)) for m in exercise.mistakes if m.hint]


def freeze(exercise: Exercise, seed: int, siblings: Sequence[str] = ()) -> Suite:
    """A suite that judges and gives hints with no spec at hand, fit to be saved."""
    suite = draw_suite(exercise, seed, siblings)
    return replace(suite, mistakes=trace_mistakes(exercise, suite))

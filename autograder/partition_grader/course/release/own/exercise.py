"""From a cell with a solution and a block of cases to a spec and its two suites."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from partition_grader.cases import calibrating
from partition_grader.cases.derived import NUDGES, from_solution
from partition_grader.cases.drawing import draw_suite, freeze
from partition_grader.cases.self_test import without_free_points
from partition_grader.course.release.own import trying
from partition_grader.course.release.own.running import Flaw, Names, run, settings, wrong_ways
from partition_grader.course.release.own.solution import Solution
from partition_grader.laws import Sampled
from partition_grader.lessons.helper import PRACTICE_SEED
from partition_grader.spec import Args, Exercise, HardCase, Mistake
from partition_lab.engine.calls import CPU_SECONDS
from partition_lab.engine.cases import Suite
from partition_lab.engine.namespace import cpu_limit

_FOR_A_LAW = ("MEAN_ONLY", "MOST_SPREAD", "CALLS")
SETTINGS = (*_FOR_A_LAW, "NUDGES")


def derive(solution: Solution, earlier_calls: int = 0) -> Exercise:
    """`earlier_calls` is kept if it still fits, so that other edits redraw the same cases."""
    name, names = solution.name, solution.names()
    oracle, block = names.get(name), dict(names)
    if not inspect.isfunction(oracle):
        raise Flaw(f"It has no `def {name}(...)`. The marker and the function need the same name.")
    solution.stub()
    run(solution.block, block, f"the cases in {solution.label}")
    if block[name] is not oracle:
        raise Flaw(f"The block defines `{name}` again. Call a wrong function `wrong_SOMETHING`.")
    chosen = settings(solution.block, block, SETTINGS)
    own = {key: value for key, value in block.items() if value is not names.get(key)}
    if "case" not in own:
        raise Flaw("The block needs `def case(rng):`, which returns the arguments of one call.")
    cases = {key: _case(key, own[key], oracle) for key in own if re.fullmatch(r"case(_\w+)?", key)}
    case = cases.pop("case")
    spec = from_solution(
        _with_parameters(oracle, name),
        "result",
        case,
        Sampled() if "rng" in inspect.signature(oracle).parameters else None,
    )
    spec = replace(spec, returns=trying.returns(spec, case(np.random.default_rng(0))))
    trying.require_judgeable(spec, case, cases.values())
    law, tall = _law(spec, case, chosen, earlier_calls)
    return from_solution(
        spec.oracle,
        spec.returns,
        case,
        law,
        {key.removeprefix("case_").replace("_", " "): more for key, more in cases.items()},
        list(_mistakes(own, spec)),
        _nudges(chosen.get("NUDGES", NUDGES)),
        tall,
    )


def suites(spec: Exercise, seed: int, siblings: Sequence[str]) -> list[Suite]:
    """The graded suite, and the practice suite, which gives the hints."""
    return without_free_points(
        [draw_suite(spec, seed, siblings), freeze(spec, PRACTICE_SEED, siblings)]
    )


def _with_parameters(oracle: Any, name: str) -> Callable[..., Any]:
    """Every parameter is passed, by position: a case fills in the defaults that it leaves out."""
    signature = inspect.signature(oracle)
    oracle.__name__ = name
    oracle.__signature__ = signature.replace(
        parameters=[p.replace(default=p.empty) for p in signature.parameters.values()]
    )
    return oracle


def _case(name: str, function: Any, oracle: Callable[..., Any]) -> HardCase:
    parameters = [p for p in inspect.signature(oracle).parameters.values() if p.name != "rng"]
    for one in inspect.signature(oracle).parameters.values():
        if one.kind not in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD):
            raise Flaw(
                f"Arguments are passed by position, so `{one.name}` can have no * before it."
            )
    if not callable(function) or len(inspect.signature(function).parameters) != 1:
        raise Flaw(f"Write `def {name}(rng):`. It draws the arguments of one call from `rng`.")
    wanted = f"({', '.join(p.name for p in parameters)}{',' * (len(parameters) == 1)})"

    def arguments(rng: np.random.Generator) -> Args:
        with cpu_limit(CPU_SECONDS):
            args = function(rng)
        if args is None and parameters:
            raise Flaw(f"`{name}` returns nothing. It should return {wanted}.")
        if not isinstance(args, tuple):
            listed = isinstance(args, list) and len(parameters) > 1
            args = () if args is None else tuple(args) if listed else (args,)
        if any(isinstance(arg, np.random.Generator) for arg in args):
            raise Flaw(
                f"`{name}` returns a generator. Leave it out: the judge passes its own, to the "
                "parameter that is called `rng`."
            )
        rest = parameters[len(args) :]
        if len(args) > len(parameters) or any(p.default is p.empty for p in rest):
            advice = " A generator's parameter must be called `rng`." * _lacks_rng(oracle, rest)
            raise Flaw(f"`{name}` should return {wanted}, but returns {len(args)} of them.{advice}")
        return (*args, *(p.default for p in rest))

    return arguments


def _lacks_rng(oracle: Callable[..., Any], missing: Sequence[inspect.Parameter]) -> bool:
    has_rng = "rng" in inspect.signature(oracle).parameters
    return not has_rng and any(re.search("gen|rand|rng|rs", p.name) for p in missing)


def _law(
    spec: Exercise, case: HardCase, chosen: Names, earlier_calls: int
) -> tuple[Sampled | None, HardCase | None]:
    given = [name for name in _FOR_A_LAW if chosen.get(name)]
    if not spec.law:
        if given:
            raise Flaw(f"{given[0]} is for a random exercise, and this one takes no `rng`.")
        return None, None
    for name, kind in ("MEAN_ONLY", bool), ("MOST_SPREAD", int | float), ("CALLS", int):
        if name in chosen and not isinstance(chosen[name], kind):
            raise Flaw(f"{name} must be {'True or False' if kind is bool else 'a number'}.")
    if "MOST_SPREAD" in chosen and not (chosen.get("MEAN_ONLY") and chosen["MOST_SPREAD"] >= 2):
        raise Flaw("MOST_SPREAD is a number from 2 up, and goes with MEAN_ONLY = True.")
    law = Sampled(
        mean_only=chosen.get("MEAN_ONLY", False),
        most_spread=chosen.get("MOST_SPREAD", Sampled.most_spread),
    )
    calls, tall = calibrating.plan(replace(spec, law=law), case)
    if calls / 3 < earlier_calls < calls * 3:
        calls = earlier_calls
    return replace(law, calls=chosen.get("CALLS", calls)), tall


def _mistakes(own: Names, spec: Exercise) -> Iterator[Mistake]:
    for name, words, function, hint in wrong_ways(own):
        try:
            inspect.signature(function).bind(*spec.parameters)
        except TypeError:
            raise Flaw(f"`{name}` must take ({', '.join(spec.parameters)}).") from None
        yield Mistake(words, function, " ".join(hint.split()))


def _nudges(given: Any) -> list[str]:
    nudges = [given] if isinstance(given, str) else given
    if not (isinstance(nudges, list | tuple) and nudges and all(type(n) is str for n in nudges)):
        raise Flaw('NUDGES must be a list of sentences, as in ["Start from ...", "Then ..."].')
    return list(nudges)

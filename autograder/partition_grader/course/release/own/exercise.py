"""From a cell with a solution and a block of cases to a spec and its two suites."""

import inspect
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from nbformat.v4 import new_code_cell

from partition_grader.cases import calibrating
from partition_grader.cases.derived import NUDGES, from_solution
from partition_grader.cases.drawing import as_answer, draw_suite, freeze, with_rng
from partition_grader.cases.self_test import without_free_points
from partition_grader.course.release.own.running import Names, Slip, explained, run, settings
from partition_grader.laws import Sampled
from partition_grader.lessons.cells import CASES, released_source
from partition_grader.lessons.helper import PRACTICE_SEED
from partition_grader.spec import Args, Exercise, HardCase, Mistake
from partition_lab.engine.calls import CPU_SECONDS, Call, Outcome, Returns, part_names
from partition_lab.engine.cases import Suite
from partition_lab.engine.codec import encode
from partition_lab.engine.namespace import cpu_limit
from partition_lab.engine.trials import same_result

SETTINGS = ("MEAN_ONLY", "MOST_SPREAD", "CALLS", "NUDGES")
_REGION = re.compile(r"### BEGIN SOLUTION.*?### END SOLUTION", re.DOTALL)
_RETURNS = re.compile(r"Returns?:? +(?:\((\w+(?:, *\w+)+)\)|(\w+(?:, *\w+)*) *(?=[:.]|$))", re.M)
_TRIES = 4
"""Cases on which a cell is tried before anything is drawn."""


@dataclass(frozen=True)
class Solution:
    """An exercise's cell, and the names that stood when it ran."""

    name: str
    source: str
    scope: Names

    @property
    def label(self) -> str:
        return f"the cell of {self.name}"

    @property
    def code(self) -> str:
        """The cell with its block blanked, so that lines keep their numbers."""
        return CASES.sub(lambda block: "\n" * block[0].count("\n"), self.source)

    @property
    def block(self) -> str:
        found = CASES.search(self.source)
        assert found
        return "\n" * self.source.count("\n", 0, found.start()) + found[0]

    @property
    def hidden_lines(self) -> set[int]:
        spans = (region.span() for region in _REGION.finditer(self.code))
        lines = ([self.code.count("\n", 0, at) + 1 for at in span] for span in spans)
        return {line for first, last in lines for line in range(first, last)}

    def names(self, code: str | None = None) -> Names:
        """What stands after the cell, or after `code` in its place."""
        names = {key: value for key, value in self.scope.items() if key != self.name}
        run(self.code if code is None else code, names, self.label)
        return names

    def stub(self) -> Names:
        """What stands after the cell as students get it."""
        try:
            return self.names(released_source(new_code_cell(self.source)))
        except (NotImplementedError, SyntaxError):
            raise Slip(
                "Students' copy of it would not run. Put ### BEGIN SOLUTION and ### END SOLUTION "
                "inside the function, indented like its body."
            ) from None


def derive(solution: Solution, earlier_calls: int = 0) -> Exercise:
    """`earlier_calls` is kept if it still fits, so that other edits redraw the same cases."""
    name, names = solution.name, solution.names()
    oracle, block = names.get(name), dict(names)
    if not inspect.isfunction(oracle):
        raise Slip(f"It has no `def {name}(...)`. The marker and the function need the same name.")
    solution.stub()
    run(solution.block, block, f"the cases in {solution.label}")
    if block[name] is not oracle:
        raise Slip(f"The block defines `{name}` again. Call a wrong function `wrong_SOMETHING`.")
    chosen = settings(solution.block, block, SETTINGS)
    own = {key: value for key, value in block.items() if value is not names.get(key)}
    if "case" not in own:
        raise Slip("The block needs `def case(rng):`, which returns the arguments of one call.")
    cases = {key: _case(key, own[key], oracle) for key in own if re.fullmatch(r"case(_\w+)?", key)}
    case = cases.pop("case")
    spec = from_solution(
        _with_parameters(oracle, name),
        "result",
        case,
        Sampled() if "rng" in inspect.signature(oracle).parameters else None,
    )
    spec = replace(spec, returns=_returns(spec, case(np.random.default_rng(0))))
    _try(spec, case, cases.values())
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
            raise Slip(
                f"Arguments are passed by position, so `{one.name}` can have no * before it."
            )
    if not callable(function) or len(inspect.signature(function).parameters) != 1:
        raise Slip(f"Write `def {name}(rng):`. It draws the arguments of one call from `rng`.")
    wanted = f"({', '.join(p.name for p in parameters)}{',' * (len(parameters) == 1)})"

    def arguments(rng: np.random.Generator) -> Args:
        with cpu_limit(CPU_SECONDS):
            args = function(rng)
        if args is None and parameters:
            raise Slip(f"`{name}` returns nothing. It should return {wanted}.")
        if not isinstance(args, tuple):
            listed = isinstance(args, list) and len(parameters) > 1
            args = () if args is None else tuple(args) if listed else (args,)
        if any(isinstance(arg, np.random.Generator) for arg in args):
            raise Slip(
                f"`{name}` returns a generator. Leave it out: the judge passes its own, to the "
                "parameter that is called `rng`."
            )
        rest = parameters[len(args) :]
        if len(args) > len(parameters) or any(p.default is p.empty for p in rest):
            advice = " A generator's parameter must be called `rng`." * _lacks_rng(oracle, rest)
            raise Slip(f"`{name}` should return {wanted}, but returns {len(args)} of them.{advice}")
        return (*args, *(p.default for p in rest))

    return arguments


def _lacks_rng(oracle: Callable[..., Any], missing: Sequence[inspect.Parameter]) -> bool:
    has_rng = "rng" in inspect.signature(oracle).parameters
    return not has_rng and any(re.search("gen|rand|rng|rs", p.name) for p in missing)


def _returns(spec: Exercise, args: Args) -> Returns:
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


def _outcome(
    spec: Exercise, args: Args, repeats: int = 0, function: Callable[..., Any] | None = None
) -> Outcome:
    call = Call(spec.name, with_rng(spec, args), spec.returns, 0, repeats=repeats)
    outcome = as_answer(spec, function or spec.oracle).call(call)
    if fault := outcome.fault:
        lines = "".join(f"\n  in {line}" for line in fault.lines)
        raise Slip(f"The solution fails on a case. {explained(fault.message)}{lines}")
    if outcome.changed:
        raise Slip(
            f"The solution changes its argument `{spec.parameters[outcome.changed[0]]}`, which "
            "would cost a student points. Work on a copy."
        )
    return outcome


def _try(spec: Exercise, case: HardCase, more: Any) -> None:
    """Refuse what no suite could be made of."""
    drawn = [case(np.random.default_rng(seed)) for seed in range(_TRIES)]
    others = [one(np.random.default_rng(0)) for one in more]
    outcomes = [_outcome(spec, args) for args in drawn + others]
    if any(np.isnan(part).any() for outcome in outcomes for part in outcome.parts.values()):
        raise Slip("The solution returns NaN on a case. Keep the arguments where it is defined.")
    if spec.law:
        return
    if not all(same_result(a, _outcome(spec, b)) for a, b in zip(outcomes, drawn, strict=False)):
        raise Slip(
            "The solution gives different results for the same arguments. If it is random, give "
            "it a parameter called `rng`, and draw from that."
        )
    if len({encode(with_rng(spec, case(np.random.default_rng(s)))) for s in range(20)}) == 1:
        raise Slip(
            "`case` always returns the same arguments, so students would be graded on the case "
            "that they are shown. Draw the arguments from `rng`."
        )


def _law(
    spec: Exercise, case: HardCase, chosen: Names, earlier_calls: int
) -> tuple[Sampled | None, HardCase | None]:
    given = [name for name in SETTINGS[:3] if chosen.get(name)]
    if not spec.law:
        if given:
            raise Slip(f"{given[0]} is for a random exercise, and this one takes no `rng`.")
        return None, None
    for name, kind in ("MEAN_ONLY", bool), ("MOST_SPREAD", int | float), ("CALLS", int):
        if name in chosen and not isinstance(chosen[name], kind):
            raise Slip(f"{name} must be {'True or False' if kind is bool else 'a number'}.")
    if "MOST_SPREAD" in chosen and not (chosen.get("MEAN_ONLY") and chosen["MOST_SPREAD"] >= 2):
        raise Slip("MOST_SPREAD is a number from 2 up, and goes with MEAN_ONLY = True.")
    law = Sampled(
        mean_only=chosen.get("MEAN_ONLY", False),
        most_spread=chosen.get("MOST_SPREAD", Sampled.most_spread),
    )
    calls, tall = calibrating.plan(replace(spec, law=law), case)
    if calls / 3 < earlier_calls < calls * 3:
        calls = earlier_calls
    return replace(law, calls=chosen.get("CALLS", calls)), tall


def _mistakes(own: Names, spec: Exercise) -> Iterator[Mistake]:
    for name, function in own.items():
        if name.startswith("wrong"):
            if not inspect.isfunction(function) or not (hint := inspect.getdoc(function)):
                raise Slip(f"`{name}` must be a function whose docstring is the student's hint.")
            try:
                inspect.signature(function).bind(*spec.parameters)
            except TypeError:
                raise Slip(f"`{name}` must take ({', '.join(spec.parameters)}).") from None
            words = name.removeprefix("wrong_").replace("_", " ")
            yield Mistake(words, function, " ".join(hint.split()))


def _nudges(given: Any) -> list[str]:
    nudges = [given] if isinstance(given, str) else given
    if not (isinstance(nudges, list | tuple) and nudges and all(type(n) is str for n in nudges)):
        raise Slip('NUDGES must be a list of sentences, as in ["Start from ...", "Then ..."].')
    return list(nudges)

"""Mistakes as a table: a right answer in named steps, and a row for each way to get one wrong.

docs/contributing.md has the recipe.
"""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache
from types import SimpleNamespace
from typing import Any, TypeVar

import numpy as np

from partition_grader.spec import Mistake

F = TypeVar("F", bound=Callable[..., Any])
Row = tuple[str, str, Any, str] | tuple[str, str, Any]
"""(name, steps, a wrong form or a list of them, hint)."""


class UnknownValue(Exception):
    """A wrong form asks for a value that does not exist at its step."""


@dataclass(frozen=True)
class Changed:
    """An answer in steps, with the form of some of them changed."""

    right: Callable[..., Any]
    changes: tuple[tuple[str, Any], ...] = ()  # (step, form), applied in this order

    def __call__(self, *args: Any) -> Any:
        given = dict(zip(_parameters(self.right), args, strict=True))
        token = _RUNNING.set((self.changes, given))
        try:
            return self.right(*(_step(name, given) for name in given))
        finally:
            _RUNNING.reset(token)

    def plus(self, other: "Changed") -> "Changed | None":
        """Both slips at once, unless each of them would undo the other."""
        for first, second in (self, other), (other, self):
            taken = {step for step, _ in first.changes}
            if all(_builds_on(*change) for change in second.changes if change[0] in taken):
                return replace(self, changes=first.changes + second.changes)
        return None


_RUNNING = ContextVar[tuple[tuple[tuple[str, Any], ...], dict[str, Any]]]("running")


def steps(function: F) -> F:
    """Make a step of each assignment, named after its variable, and of the function's result.

    The function is compiled again, with `x = _step("x", locals())` after each assignment to x.
    """
    lines, first = inspect.getsourcelines(function)
    tree = ast.parse("\n" * (first - 1) + "".join(lines))
    tree = ast.fix_missing_locations(_Stepper(function.__name__).visit(tree))
    function.__globals__["_step"] = _step
    made: dict[str, F] = {}
    exec(compile(tree, inspect.getfile(function), "exec"), function.__globals__, made)
    return made[function.__name__]


class _Stepper(ast.NodeTransformer):
    def __init__(self, name: str) -> None:
        self.name = name

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.decorator_list = []
        return self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        targets = (part for target in node.targets for part in ast.walk(target))
        names = [t.id for t in targets if isinstance(t, ast.Name) and isinstance(t.ctx, ast.Store)]
        return [node, *(_parsed(f"{name} = _step({name!r}, locals())", node) for name in names)]

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        value = ast.unparse(node.value) if node.value else "None"
        return _parsed(f"return _step({self.name!r}, locals() | {{{self.name!r}: {value}}})", node)


def _parsed(statement: str, at: ast.stmt) -> ast.stmt:
    return ast.increment_lineno(ast.parse(statement).body[0], at.lineno - 1)


def _step(name: str, values: Mapping[str, Any]) -> Any:
    value = values[name]
    changes, given = _RUNNING.get(((), {}))
    for step, form in changes:
        if step == name:
            known = {**given, **values, "given": SimpleNamespace(**given)}
            value = _evaluate(form, known | {name: value, "right": value})
    return value


def _evaluate(form: Any, values: Mapping[str, Any]) -> Any:
    if not callable(form):
        return form
    if missing := [name for name in _parameters(form) if name not in values]:
        raise UnknownValue(f"{missing[0]} is not among {', '.join(values)}")
    return form(*(values[name] for name in _parameters(form)))


@cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    if isinstance(function, np.ufunc):
        return ["right"]
    parameters = inspect.signature(function).parameters.values()
    return [p.name for p in parameters if p.default is p.empty]


def _builds_on(step: str, form: Any) -> bool:
    return callable(form) and not {step, "right"}.isdisjoint(_parameters(form))


def table(right: Callable[..., Any], rows: Iterable[Row]) -> list[Mistake]:
    """A mistake for each wrong form. A row with no hint takes that of the last one of its name."""
    mistakes, hints = [], dict[str, str]()
    for name, where, forms, *hint in rows:
        hints[name] = hint[0] if hint else hints.get(name, "")
        changed = [right.__name__ if step == "result" else step for step in where.split()]
        for form in forms if isinstance(forms, list) else [forms]:
            answer = Changed(right, tuple((step, form) for step in changed))
            mistakes.append(Mistake(name, answer, hints[name]))
    return mistakes


def without(rows: Iterable[Row], *names: str) -> list[Row]:
    return [row for row in rows if row[0] not in names]


def scaled(value: Any, *factors: Any) -> Any:
    """The value times one factor, or each of its parts times a factor of its own."""
    if not isinstance(value, tuple | list):
        return factors[0] * value
    each = factors if len(factors) > 1 else factors * len(value)
    return [scaled(part, factor) for part, factor in zip(value, each, strict=True)]


def times(*factors: float) -> Callable[[Any], Any]:
    """The wrong form that scales a step."""
    return lambda right: scaled(right, *factors)


ZERO, NEGATED = times(0), times(-1)
FLIPPED_SIGN: Row = (
    "flipped sign",
    "result",
    NEGATED,
    "Your result is right but for the sign. Which sign does the exercise ask for?",
)
UNUSED_RNG: Row = ("unused rng", "rng", lambda: np.random.default_rng(0))

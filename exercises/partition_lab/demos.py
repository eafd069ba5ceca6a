"""The `%%demo` cell magic: run a cell on the student's answers, binding no global name."""

import copy
import linecache
import re
import sys
from typing import Any

from . import tiers
from .engine.calls import Fault
from .engine.cases import Suite
from .engine.hints import listed
from .engine.namespace import Namespace
from .engine.trials import attempt

PICTURE = "--picture"

_scopes: dict[tuple[str, ...], dict[str, Any] | None] = {}
"""The names that the latest demo on these exercises left for its picture, or None if it stopped."""


def register(shell: Any) -> None:
    def demo(line: str, cell: str) -> None:
        """Run this cell once the exercises named on its first line are answered.

        With --picture, it draws the results of the cell before it.
        """
        needs = [word for word in line.split() if word != PICTURE]
        try:
            (draw_picture if PICTURE in line.split() else run_demo)(needs, cell, shell.user_ns)
        except tiers.Refusal as refusal:
            print(refusal)

    shell.register_magic_function(demo, "cell")


def run_demo(needs: list[str], source: str, names: dict[str, Any]) -> None:
    if isinstance(tiers.current(), tiers.Silent):
        return
    _scopes[tuple(needs)] = None
    answers, scope = Namespace(names), dict(names)
    # The first line may also name what those answers usually call, which these may not.
    called = [name for name in needs if name in re.findall(r"\w+", source)] or needs
    missing = [*dict.fromkeys(filter(None, (_unanswered(name, answers) for name in called)))]
    if any(name not in names for name in missing):
        print(f"This demo needs {_listed(missing)}. Run the cells above it first.")
    elif missing:
        print(f"This demo needs your answer to {_listed(missing)}. Run it again when that is done.")
    elif error := _run(source, scope):
        _explain(answers.fault(error), needs)
    else:
        _scopes[tuple(needs)] = scope


def draw_picture(needs: list[str], source: str, names: dict[str, Any]) -> None:
    # An experiment that stopped has said why, so its picture has nothing to add.
    scope = _scopes.get(tuple(needs), {})
    if scope is None or isinstance(tiers.current(), tiers.Silent):
        return
    error = _run(source, dict(scope)) if scope else None
    if not scope or isinstance(error, NameError):
        print("This picture shows the results of the cell above. Run that one first.")
    elif error:
        _explain(Namespace(names).fault(error), needs)


def example(name: str) -> list[Any]:
    """The arguments of an exercise's first practice case, to look at and to try ideas on."""
    suite = tiers.Practice().item(name)
    if not isinstance(suite, Suite):
        raise ValueError(f"{name} is a question, and has no arguments.")
    return copy.deepcopy(list(suite.cases[0].args))


def _run(source: str, scope: dict[str, Any]) -> Exception | None:
    linecache.cache["<demo>"] = (len(source), None, source.splitlines(keepends=True), "<demo>")
    try:
        exec(compile(source, "<demo>", "exec"), scope)
    except Exception as error:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        return error
    return None


def _unanswered(name: str, answers: Namespace) -> str | None:
    """This exercise if it has no answer yet, or else an unanswered one that it calls."""
    suite = tiers.Practice().item(name)
    if not isinstance(suite, Suite) or answers.describe(name).state == "missing":
        return name
    if answers.describe(name).state == "worked":
        return None
    fault = attempt(suite, suite.cases[0], answers).outcome.fault
    if not fault or fault.kind != "stub":
        return None
    return fault.origin if fault.origin in suite.siblings else name


def _explain(fault: Fault, needs: list[str]) -> None:
    print("This demo stopped.", fault.message, *(f"  in {line}" for line in fault.lines), sep="\n")
    if needs:
        print(f"It uses your {_listed(needs)}. Do the checks pass?")


def _listed(names: list[str]) -> str:
    return listed([f"`{name}`" for name in names])

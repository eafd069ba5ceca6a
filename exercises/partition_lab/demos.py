"""The `%%demo` cell magic: run a cell on the student's answers, binding no global name."""

import linecache
import sys
from typing import Any

from . import tiers
from .engine.calls import Fault
from .engine.cases import Suite
from .engine.hints import listed
from .engine.namespace import Namespace
from .engine.trials import attempt


def register(shell: Any) -> None:
    def demo(line: str, cell: str) -> None:
        """Run this cell once the exercises named on its first line are answered."""
        try:
            run_demo(line.split(), cell, shell.user_ns)
        except tiers.Refusal as refusal:
            print(refusal)

    shell.register_magic_function(demo, "cell")


def run_demo(needs: list[str], source: str, names: dict[str, Any]) -> None:
    if isinstance(tiers.current(), tiers.Silent):
        return
    answers = Namespace(names)
    if missing := [name for name in needs if not _is_answered(name, answers)]:
        print(f"This demo needs your answer to {_listed(missing)}. Run it again when that is done.")
        return
    linecache.cache["<demo>"] = (len(source), None, source.splitlines(keepends=True), "<demo>")
    try:
        exec(compile(source, "<demo>", "exec"), dict(names))
    except Exception as error:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        _explain(answers.fault(error), needs)


def _is_answered(name: str, answers: Namespace) -> bool:
    suite = tiers.Practice().item(name)
    if not isinstance(suite, Suite) or answers.describe(name).state == "missing":
        return False
    fault = attempt(suite, suite.cases[0], answers).outcome.fault
    return not (fault and fault.kind == "stub")


def _explain(fault: Fault, needs: list[str]) -> None:
    print("This demo stopped.", fault.message, *(f"  in {line}" for line in fault.lines), sep="\n")
    if needs:
        print(f"It uses your {_listed(needs)}. Do the checks pass?")


def _listed(names: list[str]) -> str:
    return listed([f"`{name}`" for name in names])

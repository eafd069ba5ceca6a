"""The hidden test of every graded cell, for a course that runs notebooks in a stock kernel."""

import contextlib
import importlib.machinery
import importlib.util
import io
import sys
import warnings
from pathlib import Path
from typing import Any

_HELPER = "partition_lab"


def hidden_test(name: str, names: dict[str, Any]) -> float:
    """The points earned. nbgrader scores any stderr as zero, and any other type as full marks."""
    with (
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stderr(io.StringIO()),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        # Where the kernel started, as IPython remembers it even if the notebook has moved on.
        here = Path((names.get("_dh") or [Path.cwd()])[0]).resolve()
        _use_installed_helper(here)
        from partition_grader.course.grades.stock_kernel import points_earned

        return points_earned(name, names, here)


def _use_installed_helper(here: Path) -> None:
    """The copy beside the notebook may be of an older release than this grader."""
    elsewhere = [entry for entry in sys.path if entry and Path(entry).resolve() != here]
    spec = importlib.machinery.PathFinder.find_spec(_HELPER, elsewhere)
    if spec and spec.loader and spec.origin != getattr(sys.modules.get(_HELPER), "__file__", None):
        for module in [name for name in sys.modules if name.partition(".")[0] == _HELPER]:
            del sys.modules[module]
        sys.modules[_HELPER] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[_HELPER])

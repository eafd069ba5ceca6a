"""Symptoms of a call that gave no numbers."""

import re

from ..calls import spell
from ..removed import is_removed
from .evidence import Cause, Evidence

_STOPS = {
    "time": Cause("too slow", "A call did not finish. Does every loop move towards its end?"),
    "memory": Cause("out of memory", "A call ran out of memory. How big is your largest array?"),
    "crash": Cause("crash", "A call ended Python itself. Does it exit, or recurse for ever?"),
}
_ERRORS = {
    "AxisError|tuple index out of range|too many indices|invalid index to scalar": Cause(
        "axis assumed", "That line uses an axis which this input lacks. What shapes can it have?"
    ),
    "could not be broadcast|mismatch in its core dimension|not aligned|non-broadcastable": Cause(
        "shapes do not fit",
        "Two arrays on that line do not line up. What does each axis of each one stand for? "
        "Equal sizes can hide this, so try it with a different size for every axis.",
    ),
    "truth value of an array|only .*arrays can be converted": Cause(
        "array for a number",
        "That line treats a whole array as one number. Which NumPy function acts entry by entry?",
    ),
    "NameError|UnboundLocalError": Cause(
        "unknown name",
        "A name on that line has no value. Is it misspelt, or set in a cell that has not run?",
    ),
    "Generator' object has no attribute": Cause(
        "old random interface",
        "`rng` is a NumPy Generator, whose methods are not named as in `np.random`. "
        "What does `dir(rng)` offer?",
    ),
    "module 'numpy' has no attribute 'trapz'": Cause(
        "removed from NumPy",
        "This NumPy no longer has `np.trapz`. Does `np.trapezoid` work, or a sum of your own?",
    ),
    "module '.*' has no attribute|was removed|cannot import name": Cause(
        "unknown function",
        "That module has no such name in the version installed here. Is it misspelt, or renamed?",
    ),
    "OverflowError|math domain error|ZeroDivisionError": Cause(
        "not finite", "A number on that line goes out of range. How large or small can it get?"
    ),
    "is out of bounds|index out of range": Cause(
        "index out of range", "An index on that line does not fit its array. Which axis is it for?"
    ),
    "indices must be (of )?integer|only integers|cannot be interpreted as an integer": Cause(
        "float for an integer", "That line needs a whole number. Which of its values is not one?"
    ),
    "NotImplementedError": Cause(
        "stub left in", "The placeholder `raise` is still reached. Does every path return first?"
    ),
}


def stopped(e: Evidence) -> Cause | None:
    fault = e.trials[-1].outcome.fault
    return _STOPS.get(fault.kind) if fault else None


def no_result(e: Evidence) -> Cause | None:
    if not e.smallest or not (fault := e.smallest.outcome.fault):
        return None
    if fault.kind == "none":
        return Cause("missing return", "Nothing came back. Does every path end in a `return`?")
    if fault.kind == "form" and fault.message.endswith("None."):
        hint = "A part of your result is None. Did you keep what an in-place function returned?"
        return Cause("wrong form", hint)
    if fault.kind == "form":
        hint = f"The result should be `{spell(e.suite.returns)}`. What does your last line return?"
        return Cause("wrong form", hint)
    if fault.kind == "import" and not is_removed(fault.origin):
        hint = f"The package `{fault.origin}` is not installed here. Can NumPy do that step?"
        return Cause("missing package", hint)
    if "positional argument" in fault.message and not fault.lines:
        call = f"{e.suite.name}({', '.join(e.suite.parameters)})"
        return Cause("wrong signature", f"It is called as `{call}`. Does your `def` line match?")
    return None


def common_error(e: Evidence) -> Cause | None:
    fault = e.smallest.outcome.fault if e.smallest else None
    found = (cause for text, cause in _ERRORS.items() if fault and re.search(text, fault.message))
    return next(found, None)

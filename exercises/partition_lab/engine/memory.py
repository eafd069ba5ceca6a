"""The peak memory of a call, in a trace that the call cannot stop or reset."""

import _tracemalloc
import tracemalloc
from collections.abc import Callable
from functools import wraps
from typing import Any

_start, _stop, _read = _tracemalloc.start, _tracemalloc.stop, _tracemalloc.get_traced_memory
_measuring = False


def peak_of(function: Callable[..., Any], args: list[Any]) -> tuple[Any, int]:
    """The result, and the most bytes that the call held at once."""
    global _measuring
    _stop()  # a trace that the student started would count their earlier arrays
    _start()
    _measuring = True
    try:
        return function(*args), _read()[1]
    finally:
        _measuring = False
        _stop()


def _idle_while_measuring(control: Callable[[], None]) -> Callable[[], None]:
    @wraps(control)
    def guarded() -> None:
        if not _measuring:
            control()

    return guarded


# Done on import, since a notebook may take these out of their module long before the call.
for _name in "stop", "reset_peak", "clear_traces":
    _guarded = _idle_while_measuring(getattr(_tracemalloc, _name))
    setattr(_tracemalloc, _name, _guarded)
    setattr(tracemalloc, _name, _guarded)

"""The helper for Partition Lab's lessons. It needs only NumPy, Matplotlib and IPython."""

import sys as _sys
from contextlib import suppress as _suppress

from . import demos as _demos
from . import tiers as _tiers
from .notebook import ask, check, nudge, progress, solution

__all__ = ["ask", "check", "nudge", "progress", "solution"]

if (_ipython := _sys.modules.get("IPython")) and (_shell := _ipython.get_ipython()):
    _demos.register(_shell)
    with _suppress(_tiers.Refusal):
        _tiers.current()  # load the full tests now, so that the first check is as quick as the rest

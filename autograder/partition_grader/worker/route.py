"""Where students' code runs."""

import importlib.machinery
from dataclasses import dataclass
from pathlib import Path

from .launcher import Launcher


@dataclass(frozen=True)
class Route:
    """Small enough to send to another process, which then makes a launcher of its own."""

    confined: bool
    hidden: tuple[Path, ...] = ()

    def launcher(self) -> Launcher:
        return Launcher(self.confined, self.hidden)

    def may_have(self, module: str) -> bool:
        """Whether a notebook that lacked this module is worth running again."""
        return _is_installed(module)


def _is_installed(module: str) -> bool:
    """Found with no import, because the name comes from a student."""
    path = None
    for part in module.split("."):
        spec = importlib.machinery.PathFinder.find_spec(part, path)
        if spec is None:
            return False
        path = list(spec.submodule_search_locations or ())
    return True

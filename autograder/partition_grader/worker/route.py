"""Where students' code runs: here, or in a container."""

import importlib.machinery
from dataclasses import dataclass
from pathlib import Path

from .container.engine import Engine
from .container.remote import ContainerLauncher
from .launcher import Launcher


@dataclass(frozen=True)
class Route:
    """Small enough to send to another process, which then makes a launcher of its own."""

    confined: bool
    hidden: tuple[Path, ...] = ()

    def launcher(self) -> Launcher:
        return Launcher(self.confined, self.hidden)

    def may_have(self, module: str, lacked_in: str) -> bool:
        """Whether a notebook that lacked this module, in that image or natively, may find it now.

        It is looked for with no import, because the name comes from a student.
        """
        path = None
        for part in module.split("."):
            spec = importlib.machinery.PathFinder.find_spec(part, path)
            if spec is None:
                return False
            path = list(spec.submodule_search_locations or ())
        return True


@dataclass(frozen=True, kw_only=True)
class ContainerRoute(Route):
    engine: Engine
    image: str

    def launcher(self) -> Launcher:
        return ContainerLauncher(self.engine, self.image, self.hidden)

    def may_have(self, module: str, lacked_in: str) -> bool:
        return lacked_in != self.image  # whose name changes with all that is in it

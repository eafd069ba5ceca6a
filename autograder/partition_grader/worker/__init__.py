"""Run a student's notebook in a process of its own, and put questions to it.

with Launcher(confined=True, hidden=[course]) as launcher:
    with launcher.open(cells, folder) as answers:
        outcome = answers.call(call)

The modules here run in the grader. Those in `inside` run in the worker.
"""

from .hosts import WorkerError
from .inside.confine import confinement_problem
from .inside.wire import END
from .launcher import Launcher
from .limits import Limits
from .route import ContainerRoute, Route
from .session import Session

__all__ = [
    "END",
    "ContainerRoute",
    "Launcher",
    "Limits",
    "Route",
    "Session",
    "WorkerError",
    "confinement_problem",
]

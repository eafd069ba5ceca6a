import contextlib

import pytest

from partition_grader.worker import Launcher, Limits, confinement_problem, launcher
from partition_grader.worker.container.remote import ContainerLauncher
from tests.containers import ENGINE
from tests.worker.helpers import TIGHT

CONTAINER = pytest.param("container", marks=pytest.mark.slow)


@pytest.fixture(scope="package")
def launchers(request):
    """Launchers by mode and limits, each started once."""
    started = {}
    with contextlib.ExitStack() as stack:

        def get(mode, limits):
            if mode == "confined" and confinement_problem():
                pytest.skip(confinement_problem())
            if mode == "container" and (mode, limits) not in started:
                image = request.getfixturevalue("container_image")
                made = ContainerLauncher(ENGINE, image, (), limits)
                started[mode, limits] = stack.enter_context(made)
            if (mode, limits) not in started:
                with pytest.MonkeyPatch.context() as patch:
                    patch.setattr(launcher, "CAN_FORK", launcher.CAN_FORK and mode != "spawn")
                    made = Launcher(mode == "confined", limits=limits)
                    started[mode, limits] = stack.enter_context(made)
            return started[mode, limits]

        yield get


@pytest.fixture
def usual(launchers):
    return launchers("unconfined" if confinement_problem() else "confined", Limits())


@pytest.fixture
def tight(launchers):
    return launchers("unconfined" if confinement_problem() else "confined", TIGHT)


@pytest.fixture(params=["confined", "unconfined", "spawn", CONTAINER])
def each_mode(request, launchers):
    return launchers(request.param, TIGHT)


@pytest.fixture(params=["confined", CONTAINER])
def guarded(request, launchers):
    return launchers(request.param, Limits())


@pytest.fixture(params=["here", CONTAINER])
def tight_anywhere(request, launchers):
    here = request.param == "here"
    return request.getfixturevalue("tight") if here else launchers(request.param, TIGHT)

"""A real Podman, whose containers find no Landlock in their kernel.

PARTITION_LAB_TEST_IMAGE names a base image that Podman already has. `.ci/base-image` makes one.
"""

import contextlib
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from partition_grader.worker.container.image import ensure_image
from tests.needs import need

ENGINE = ("podman",)
BASE = os.environ.get("PARTITION_LAB_TEST_IMAGE", "")
USUAL_FILTER = Path("/usr/share/containers/seccomp.json")
SETTINGS = f"""
c.PartitionLab.container = True
c.PartitionLab.container_engine = "podman"
c.PartitionLab.container_image = {BASE!r}
"""


@contextlib.contextmanager
def image_without_landlock(folder):
    need(BASE and shutil.which("podman"), "Podman, and a base image in PARTITION_LAB_TEST_IMAGE")
    import fcntl

    allowed = json.loads(USUAL_FILTER.read_bytes())  # a call that it leaves out gets ENOSYS
    for rule in allowed["syscalls"]:
        rule["names"] = [name for name in rule["names"] if "landlock" not in name]
    (folder / "seccomp.json").write_text(json.dumps(allowed))
    (folder / "containers.conf").write_text(
        f'[containers]\nseccomp_profile = "{folder / "seccomp.json"}"\n'
    )
    with pytest.MonkeyPatch.context() as patch:
        with open(__file__) as lock:  # or each process of the test run would build its own
            fcntl.flock(lock, fcntl.LOCK_EX)
            image = ensure_image(ENGINE, BASE)
        patch.setenv("CONTAINERS_CONF", str(folder / "containers.conf"))
        yield image


def podman(*arguments):
    return subprocess.check_output([*ENGINE, *arguments], text=True).split()


if __name__ == "__main__":  # build the image ahead of the tests
    ensure_image(ENGINE, BASE)

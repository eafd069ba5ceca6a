"""An environment that holds our dependencies and nothing of ours."""

import sysconfig
from pathlib import Path

import pytest

LIBRARIES = Path(sysconfig.get_path("purelib"))


def lend_libraries(venv):
    """A folder that a .pth file names has its own .pth files ignored, and ours is one of those."""
    if (LIBRARIES / "partition_lab").is_dir():
        pytest.skip("needs an editable install")
    packages = next(Path(venv).glob("lib/*/site-packages"))
    (packages / "lent.pth").write_text(str(LIBRARIES))
    return packages

"""Put the student's helper, with its practice cases, in a folder."""

import shutil
from collections.abc import Iterable
from pathlib import Path

import partition_lab
from partition_lab.engine import store
from partition_lab.engine.cases import Suite
from partition_lab.engine.forms import Form

PRACTICE_SEED = 0


def save_practice(helper: Path, item: Suite | Form) -> None:
    store.save(practice_path(helper, item.name), {"item": item})


def copy_helper(folder: Path, names: Iterable[str] | None = None) -> None:
    """Put the helper in a folder, with the practice cases of `names`, or of everything."""
    wanted = None if names is None else {f"{name}.cases" for name in names}

    def skipped(_: str, files: list[str]) -> list[str]:
        others = [
            f for f in files if f.endswith(".cases") and wanted is not None and f not in wanted
        ]
        return ["__pycache__", *others]

    source, target = Path(partition_lab.__file__).parent, folder / "partition_lab"
    if source.resolve() != target.resolve():
        shutil.copytree(
            source, target, ignore=skipped, dirs_exist_ok=True, copy_function=shutil.copyfile
        )


def practice_path(helper: Path, name: str) -> Path:
    return helper / "practice" / f"{name}.cases"

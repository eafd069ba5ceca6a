"""Build the autograder's zip. It carries Partition Lab, and the course's own saved cases."""

import re
import sys
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

import partition_grader
import partition_lab
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.written import is_written
from partition_grader.output import add, add_folder, new_zip

HERE = Path(__file__).parent
GRADER, HELPER = Path(partition_grader.__file__).parent, Path(partition_lab.__file__).parent

_NOT_FOR_JUDGING = {"babel", "jupyterlab", "jupytext", "nbgrader", "typer"}
_ANSWERS = ("solutions", "specs", "authoring", "rubric.md")


def write_autograder(scheme: Scheme, output: Path, extra: Sequence[str] = ()) -> float:
    """Returns the points that it can give, which leave out the written answers."""
    points = sum(task.points for task in scheme.tasks if not is_written(task))
    if bad := [name for name in extra if not re.fullmatch(r"\w[\w.\[\],<>=!~* -]*", name)]:
        raise UserError(f'"{bad[0]}" is not a package, such as scikit-learn or torch==2.9.1.')
    with new_zip(output) as archive:
        for script in "setup.sh", "run_autograder":  # as text, which undoes a checkout's CRLF
            add(archive, script, (HERE / script).read_text(encoding="utf-8"), 0o755)
        add(archive, "python-version", "{}.{}\n".format(*sys.version_info))
        add(archive, "requirements.txt", "\n".join([*_requirements(), *extra, ""]))
        add_folder(archive, scheme.folder, "scheme/", _ANSWERS)
        add_folder(archive, GRADER, "grader/partition_grader/", _ANSWERS)
        add_folder(archive, HELPER, "helper/partition_lab/")
    return points


def _requirements() -> Iterator[str]:
    """At the versions installed here, so that both places give the same scores."""
    for line in metadata.requires("partition-lab") or ():
        name = re.split(r"[^\w.-]", line)[0]
        if "extra" in line.partition(";")[2] or name in _NOT_FOR_JUDGING:
            continue
        try:
            yield f"{name}=={metadata.version(name).partition('+')[0]}"
        except metadata.PackageNotFoundError:  # one for Linux alone
            yield line

"""Build the autograder's zip. It carries Partition Lab, and the course's own saved cases."""

import sys
from collections.abc import Sequence
from pathlib import Path

import partition_grader
import partition_lab
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.written import is_written
from partition_grader.output import add, add_folder, new_zip
from partition_grader.requirements import declared, requirements_file

HERE = Path(__file__).parent
GRADER, HELPER = Path(partition_grader.__file__).parent, Path(partition_lab.__file__).parent

_NOT_FOR_JUDGING = {"babel", "jupyterlab", "nbgrader", "typer"}
_ANSWERS = ("solutions", "specs", "authoring", "rubric.md")


def write_autograder(scheme: Scheme, output: Path, extra: Sequence[str] = ()) -> float:
    """Returns the points that it can give, which leave out the written answers."""
    points = sum(task.points for task in scheme.tasks if not is_written(task))
    needed = requirements_file(sorted(declared().keys() - _NOT_FOR_JUDGING), extra)
    with new_zip(output) as archive:
        for script in "setup.sh", "run_autograder":  # as text, which undoes a checkout's CRLF
            add(archive, script, (HERE / script).read_text(encoding="utf-8"), 0o755)
        add(archive, "python-version", "{}.{}\n".format(*sys.version_info))
        add(archive, "requirements.txt", needed)
        add_folder(archive, scheme.folder, "scheme/", _ANSWERS)
        add_folder(archive, GRADER, "grader/partition_grader/", _ANSWERS)
        add_folder(archive, HELPER, "helper/partition_lab/")
    return points

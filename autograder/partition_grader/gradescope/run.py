"""Grade the submission under Gradescope's folder, and write `results/results.json`."""

import contextlib
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.gradescope import shared_folders
from partition_grader.grading.results import Item, Result
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.submission import grade_folder, ungraded
from partition_grader.grading.written import is_written
from partition_grader.lms.archives import list_folder
from partition_grader.lms.unpacking import unpack
from partition_grader.worker import Launcher, confinement_problem

FALLBACK_USER = "nobody"


def main(root: Path) -> None:
    scheme, output = Scheme(root / "source" / "scheme"), root / "results" / "results.json"
    output.parent.mkdir(exist_ok=True)
    output.unlink(missing_ok=True)
    write_text(output, json.dumps(as_results(_grade(root, scheme), scheme), indent=1))


def as_results(result: Result, scheme: Scheme) -> dict[str, Any]:
    written = {task.cell for task in scheme.tasks if is_written(task)}
    items = [item for item in result.items if item.cell not in written]
    said = result.attention if result.graded else ["Not graded.", *result.attention]
    if result.hold:
        said = [*said, "This score is not final. Submit again, or tell your instructor."]
    later = "Marks for questions are shown when grades are published."
    return {
        "score": sum(item.score for item in items),
        "output": "\n".join([*said, later]),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"typed_id": result.typed_id, "attention": result.attention},
        "tests": [_test(item) for item in items],
    }


def _test(item: Item) -> dict[str, Any]:
    exercise = item.kind == "exercise"
    return {
        "name": item.name,
        "score": item.score,
        "max_score": item.max_score,
        "status": "passed" if item.status == "passed" else "failed",
        "output": item.feedback,
        "output_format": "text" if exercise or item.status == "attention" else "md",
        # Or a student could submit until each choice had been tried.
        "visibility": "visible" if exercise else "after_published",
    }


def _grade(root: Path, scheme: Scheme) -> Result:
    names = ("source", "results", "submission", "submission_metadata.json")
    hidden = [root / name for name in names if (root / name).exists()]
    for path in hidden:
        path.chmod(0o700)
    user = FALLBACK_USER if confinement_problem() else None
    with (
        shared_folders.closed(root) if user else contextlib.nullcontext(),
        Launcher(True, hidden, user=user) as launcher,
        tempfile.TemporaryDirectory(dir=root / "source") as staging,
    ):
        folder = Path(staging, "work")
        try:
            unpack(list_folder(root / "submission"), scheme.lesson, b"", folder)
        except UserError as error:
            return ungraded(scheme, str(error))
        result, _ = grade_folder(folder, scheme, launcher)
    if not result.fingerprint:
        # A fault of ours. With no results, Gradescope shows that the autograder failed.
        sys.exit(" ".join(result.attention))
    return result


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())

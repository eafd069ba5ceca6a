"""How `collect`, `export` and `report` grow with the class: `python -m benchmarks.lms`.

A few submissions are really graded. The rest of the class hands in copies of them and gets their
results, since grading has a benchmark of its own. The floor of `collect` is unzipping the download.
"""

import csv
import json
import shutil
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from itertools import cycle
from pathlib import Path

from rich.console import Console
from rich.table import Table

from partition_grader.course.config import Course
from partition_grader.course.exports.report import write_report
from partition_grader.course.exports.sheets import export_canvas
from partition_grader.course.grades.recording import record
from partition_grader.course.grades.run import make_job
from partition_grader.course.nbgrader.gradebook import LessonBook
from partition_grader.course.nbgrader.tables import open_gradebook
from partition_grader.course.release import init
from partition_grader.course.submissions.collect import collect
from partition_grader.grading.pool import Graded
from partition_grader.grading.scheme import Scheme
from partition_grader.grading.submission import grade_folder
from partition_grader.lessons import catalog
from partition_grader.worker import Launcher

LESSON = "01_normalizing_scores"
SIZES = (1_000, 10_000)
EDITS: tuple[dict[str, str], ...] = (
    {},
    {"q_three_b": "q_three_b = 0.88"},
    {"softmax": "def softmax(x):\n    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)"},
    {"integrate_z": "from scipy.integrate import trapezoid as integrate_z"},
)


def measure(sizes: Sequence[int] = SIZES) -> dict[int, dict[str, float]]:
    """Seconds for each step at each size of class, without the time of imports."""
    with tempfile.TemporaryDirectory() as folder:
        empty = init.init(Path(folder, "empty"), [catalog.find_lesson(LESSON)], lambda _: None)
        return {
            size: measure_class(Course.open(shutil.copytree(empty.root, f"{folder}/{size}")), size)
            for size in sizes
        }


def measure_class(course: Course, size: int) -> dict[str, float]:
    download, sheet = _write_download(course, size), _write_sheet(course, size)
    seconds = {
        "unzip": _timed(lambda: shutil.unpack_archive(download, course.root / "unzipped")),
        "collect": _timed(lambda: collect(course, LESSON, download)),
    }
    _grade(course)
    filled = course.root / "filled.csv"
    seconds["export"] = _timed(lambda: export_canvas(course, LESSON, sheet, filled))
    seconds["report"] = _timed(lambda: write_report(course, [LESSON], course.root / "report.html"))
    with filled.open(encoding="utf-8", newline="") as file:
        if sum(bool(row[LESSON]) for row in csv.DictReader(file)) != size:
            raise RuntimeError("The export left students out.")
    return seconds


def _timed(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def _write_download(course: Course, size: int) -> Path:
    notebooks = []
    for edits in EDITS:
        notebook = json.loads(course.notebook("source", LESSON).read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = edits.get(cell["id"], cell["source"])
        notebooks.append(json.dumps(notebook))
    with zipfile.ZipFile(course.root / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for n in range(size):
            archive.writestr(f"student_{n}_{n + 1}_{LESSON}.ipynb", notebooks[n % len(EDITS)])
    return course.root / "submissions.zip"


def _write_sheet(course: Course, size: int) -> Path:
    rows = [f"Student,ID,Section,{LESSON}", *(f"Student {n},{n},A," for n in range(size))]
    (course.root / "sheet.csv").write_text("\n".join(rows), encoding="utf-8")
    return course.root / "sheet.csv"


def _grade(course: Course) -> None:
    scheme = Scheme(course.scheme(LESSON))
    with Launcher(confined=False) as launcher:
        folders = (course.folder("submitted", LESSON, f"student_{n}") for n in range(len(EDITS)))
        graded = [grade_folder(folder, scheme, launcher)[0] for folder in folders]
    students = course.students(LESSON)
    jobs = [make_job(course, LESSON, f"student_{n}") for n in range(len(students))]
    results = cycle(graded)
    with open_gradebook(course) as db:
        batch = [Graded(job, result, "") for job, result in zip(jobs, results, strict=False)]
        record(course, LessonBook(db, course, scheme), batch)


def main() -> None:
    small, large = measure().values()
    table = Table("step", *(f"{size:,} students" for size in SIZES), "ratio")
    for step in small:
        ratio = large[step] / small[step]
        table.add_row(step, f"{small[step]:.2f} s", f"{large[step]:.2f} s", f"{ratio:.1f}")
    Console().print(table)


if __name__ == "__main__":
    main()

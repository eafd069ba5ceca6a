"""The zip that students get: a lesson's released folder, with the helper beside the notebook."""

from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.output import add_folder, new_zip


def write_handout(course: Course, lesson: str, folder: Path) -> Path:
    """Write `<lesson>.zip`: the notebook's first cell looks for that name."""
    release = course.folder("release", lesson)
    if not (course.notebook("release", lesson).is_file() and (release / "partition_lab").is_dir()):
        raise UserError(f"{lesson} is not released. Run `partition-lab course init` again.")
    path = folder / f"{lesson}.zip"
    if path.resolve().is_relative_to(release):
        raise UserError(f"{folder} is itself handed out. Name another folder.")
    with new_zip(path) as archive:
        add_folder(archive, release)
    return path

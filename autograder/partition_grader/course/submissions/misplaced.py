"""Work that was put beside a lesson's folder, and not in it."""

import glob

from partition_grader.course.config import Course
from partition_grader.grading.choosing import shown_name


def misplaced(course: Course, lesson: str) -> dict[str, str]:
    """Students with no folder for the lesson, whose notebook lies beside it or in another one."""
    homes = {course.folder("submitted", lesson, s): s for s in course.students(lesson)}
    found = {}
    for student in sorted(set(course.students("")) - set(homes.values()) - course.excluded):
        top, name = course.folder("submitted", "", student), f"{glob.escape(lesson)}*.ipynb"
        for path in *top.glob(name), *top.glob(f"*/{name}"):
            if path.parent not in homes:
                found[student] = (
                    f"Not graded: {shown_name(path, top)} is not in the folder {lesson}."
                )
    return found

"""Bundle nbgrader's feedback pages, named so that Canvas or Moodle hands each to its student."""

import subprocess
import sys
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.exports.filling import Filled
from partition_grader.course.grades.final import standings
from partition_grader.errors import UserError
from partition_grader.lms.names import ANONYMOUS
from partition_grader.lms.people import Person
from partition_grader.output import add, new_zip

# `python -m nbgrader`, without an optional parser that doubles the time it takes to start.
_START = """\
import runpy, sys
sys.modules["rfc3987_syntax"] = None
runpy.run_module("nbgrader", run_name="__main__", alter_sys=True)"""
NBGRADER = (sys.executable, "-c", _START)


def bundle_feedback(course: Course, lesson: str, output: Path) -> Filled:
    """Only final grades go in: a page shows an answer that waits for its mark as a zero."""
    found = standings(course, lesson)
    bundled = Filled(left=[(s, one.waiting) for s, one in found.items() if one.waiting])
    final = [standing.person for standing in found.values() if not standing.waiting]
    if not final:
        why = f" {bundled.left[0][0]}: {bundled.left[0][1]}" if found else ""
        raise UserError(f"No grade for {lesson} is final yet.{why}")
    _generate(course, lesson, [student for student, _ in bundled.left])
    with new_zip(output) as archive:
        for person in final:
            page = course.notebook("feedback", lesson, person.id).with_suffix(".html")
            if page.is_file():
                add(archive, _name(person, f"{lesson}_feedback.html"), page.read_bytes())
                bundled.count += 1
            else:
                bundled.left.append((person.id, "nbgrader made no feedback page."))
    return bundled


def _generate(course: Course, lesson: str, skipped: list[str]) -> None:
    """Afresh, so that the pages hold the latest marks and comments."""
    excluded = ",".join([*course.excluded, *skipped])
    command = [*NBGRADER, "generate_feedback", lesson, "--force"]
    command += [f"--CourseDirectory.student_id_exclude={excluded}"] if excluded else []
    run = subprocess.run(
        command, cwd=course.root, capture_output=True, encoding="utf-8", errors="replace"
    )
    if run.returncode:
        last = "\n".join(run.stderr.splitlines()[-5:])
        raise UserError(f"`nbgrader generate_feedback {lesson}` failed:\n{last}")


def _name(person: Person, file: str) -> str:
    entry = person.entry
    if entry is None:
        return f"{person.id}/{file}"
    if entry.lms == "moodle":  # it splits at underscores, and takes the second part for the number
        name = entry.name.replace("_", " ").lstrip(".~")
        return f"{name}_{entry.key}_assignsubmission_file_{file}"
    name = entry.name if entry.name.isalpha() else "student"  # digits would pass for the user id
    who = entry.key if entry.key.startswith(ANONYMOUS) else f"{name}_{entry.key}"
    return f"{who}_{entry.upload}_{file}"

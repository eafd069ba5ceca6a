"""Keep submitted/ and earlier/ in step with the histories.

A change is recorded first and made after, and making it twice does no harm. So whichever command
comes next can finish one that was killed.
"""

import contextlib
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.submissions import history
from partition_grader.course.submissions.history import History, Ledger, found_in, shelved
from partition_grader.files import TIMESTAMP, only_writer
from partition_grader.lms.unpacking import work_digest
from partition_grader.progress import counted


class Folders:
    """Where one student's uploads to one lesson lie."""

    def __init__(self, course: Course, lesson: str, student: str, one: History) -> None:
        self.history = one
        self.home = course.folder("submitted", lesson, student)
        self.shelf = history.shelf(course, lesson, student)
        # The current upload as it came: anyone may edit or overwrite what is in submitted/.
        self.originals = course.private / "uploads" / lesson / student

    def kept(self, number: int) -> Path | None:
        return next(filter(Path.is_dir, (self._shelved(number), self._original(number))), None)

    def can_restore(self, number: int) -> bool:
        return bool(self.kept(number)) or self._is_home(number)

    def keep(self, number: int, files: Path) -> None:
        if not self.kept(number):
            _move(files, self._original(number))

    def notice(self) -> None:
        """Add to the history what a person, or nbgrader's exchange, did to the folders."""
        one = self.history
        for number, folder in shelved(self.shelf).items():
            if number not in one.uploads:
                one.uploads[number] = found_in(folder)
        if not self.home.is_dir():
            one.current = 0
            return
        found, current = found_in(self.home), one.uploads.get(one.current)
        if current and current.digest == found.digest:
            current.stamp = found.stamp
            return
        if current and current.stamp == found.stamp and (current.source or current.repairs):
            base = current.repairs or one.current
            found = replace(current, digest=found.digest, source="", repairs=base)
        if current and not current.source and not self.kept(one.current):
            one.uploads[one.current] = found
        else:
            one.current = one.add(found)

    def arrange(self) -> None:
        """Put the current upload in submitted/, and every other one in earlier/."""
        one = self.history
        current = one.uploads.get(one.current)
        if self.home.is_dir() and not (current and self._is_home(one.current)):
            self._vacate()
        for number, upload in one.uploads.items():
            original, place = self._original(number), self._shelved(number)
            if number == one.current:
                _move(place, original)
            elif not current or upload.digest != current.digest:
                _move(original, place)
                if place.is_dir():
                    shutil.rmtree(original, ignore_errors=True)
        if current and not self.home.is_dir() and (source := self.kept(one.current)):
            draft = self.home.with_name(f".{self.home.name}.draft")
            shutil.rmtree(draft, ignore_errors=True)
            shutil.copytree(source, draft, symlinks=True)
            draft.rename(self.home)
        (self.home / TIMESTAMP).unlink(missing_ok=True)
        if current and current.stamp:
            (self.home / TIMESTAMP).write_text(current.stamp, encoding="utf-8")
        for folder in self.home.parent, self.shelf, self.shelf.parent:
            with contextlib.suppress(OSError):
                folder.rmdir()  # if it is empty

    def _vacate(self) -> None:
        found = found_in(self.home)
        same = (n for n, upload in self.history.uploads.items() if upload.digest == found.digest)
        number = next((n for n in same if not self._shelved(n).exists()), 0)
        _move(self.home, self._shelved(number or self.history.add(found)))

    def _is_home(self, number: int) -> bool:
        return work_digest(self.home) == self.history.uploads[number].digest

    def _shelved(self, number: int) -> Path:
        return self.shelf / str(number)

    def _original(self, number: int) -> Path:
        return self.originals / self.history.uploads[number].digest[:16]


@contextlib.contextmanager
def changing(course: Course, lesson: str) -> Iterator[tuple[Ledger, dict[str, str]]]:
    """The ledger to change, and the changes of a killed command, which have now been made."""
    with only_writer(course.private):
        ledger = history.load(course, lesson)
        finished = _follow(course, lesson, ledger)
        yield ledger, finished
        history.save(course, lesson, ledger)
        _follow(course, lesson, ledger)


def _follow(course: Course, lesson: str, ledger: Ledger) -> dict[str, str]:
    changes = {student: one.moving for student, one in ledger.students.items() if one.moving}
    for student in counted("Placing", changes):
        Folders(course, lesson, student, ledger.students[student]).arrange()
        ledger.students[student].moving = ""
    if changes:
        history.save(course, lesson, ledger)
    return changes


def _move(source: Path, target: Path) -> None:
    if source.is_dir() and not target.exists():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)

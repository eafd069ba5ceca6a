"""Take an LMS's download into `submitted/`, keeping whatever it replaces."""

import itertools
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from partition_grader.course.config import Course
from partition_grader.course.submissions import history
from partition_grader.errors import UserError
from partition_grader.files import TIMESTAMP, only_writer, write_text
from partition_grader.lessons import catalog
from partition_grader.lms.download import Download, Parcel, read_download
from partition_grader.lms.names import Lms
from partition_grader.lms.people import Entry
from partition_grader.lms.times import Times
from partition_grader.lms.unpacking import unpack, work_digest

EARLIER = "earlier"

Change = Literal["new", "resubmitted", "unchanged"]


@dataclass
class Collected:
    lms: Lms
    changes: dict[str, Change] = field(default_factory=dict)
    unplaced: list[tuple[str, str]] = field(default_factory=list)  # who or what, and why
    notes: list[tuple[str, str]] = field(default_factory=list)
    late: list[str] = field(default_factory=list)  # marked so by Canvas, at no known time
    timed: int = 0


def collect(course: Course, lesson: str, path: Path, times: Times | None = None) -> Collected:
    with only_writer(course.private), ExitStack() as stack:
        download = read_download(path, lesson, stack)
        _check_lesson(course, lesson, download, path.name)
        ids = history.assign_ids(course, lesson, {p.sender: p.upload for p in download.parcels})
        staging = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=course.private)))
        intake = _Intake(course, lesson, staging, Collected(download.lms))
        stack.callback(history.write, course, lesson, intake.ledger)
        for parcel in sorted(download.parcels, key=lambda parcel: ids[parcel.sender]):
            student = ids[parcel.sender]
            try:
                intake.take(student, parcel, times.of(student, parcel.sender) if times else None)
            except UserError as error:
                intake.refuse(student, parcel, str(error))
    intake.outcome.unplaced += [(name, "Its name is no student's.") for name in download.strays]
    if times:
        untimed = (s for s in intake.outcome.changes if not intake.timestamp(s).exists())
        intake.outcome.notes += [(s, f"No time in {times.source}.") for s in untimed]
    return intake.outcome


class _Intake:
    def __init__(self, course: Course, lesson: str, staging: Path, outcome: Collected) -> None:
        self.course, self.lesson, self.staging, self.outcome = course, lesson, staging, outcome
        self.ledger = history.read(course, lesson)
        released = course.notebook("release", lesson)
        self.blank = released.read_bytes() if released.is_file() else b""

    def take(self, student: str, parcel: Parcel, time: datetime | None) -> None:
        home, before = self._home(student), self.ledger.get(student)
        fresh = self.staging / student
        unpacked = unpack(parcel.files, self.lesson, self.blank, fresh)
        entry = replace(_entry(parcel), digest=unpacked.digest)
        entry.replaced = (
            sorted({*before.replaced, before.digest} - {entry.digest}) if before else []
        )
        notes = list(unpacked.notes)
        if before and home.exists() and before.digest == entry.digest:
            change: Change = "unchanged"
            entry.time = before.time
            shutil.rmtree(fresh)
        elif before and home.exists() and _is_older(entry, before, time):
            kept = self._keep(student, fresh)
            self.outcome.unplaced.append((student, f"Older than the work here. Kept in {kept}."))
            return
        else:
            change = "resubmitted" if home.exists() else "new"
            notes += self._keep_superseded(student, parcel)
            if home.exists():
                notes.append(f"Resubmitted. The earlier work is in {self._keep(student, home)}.")
            home.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(fresh, home)
        self.ledger[student], self.outcome.changes[student] = entry, change
        self.outcome.notes += [(student, note) for note in notes]
        self._stamp(student, time, entry.late)

    def refuse(self, student: str, parcel: Parcel, why: str) -> None:
        """Remember it, so that the report and the export do not pass this student over."""
        self.outcome.unplaced.append((student, why))
        entry = self.ledger.setdefault(student, _entry(parcel))
        entry.refused, entry.refused_over = why, work_digest(self._home(student))

    def timestamp(self, student: str) -> Path:
        return self._home(student) / TIMESTAMP

    def _home(self, student: str) -> Path:
        return self.course.folder("submitted", self.lesson, student)

    def _stamp(self, student: str, time: datetime | None, late: bool) -> None:
        if time:
            self.outcome.timed += 1
            self.ledger[student].time = time.isoformat()
            write_text(self.timestamp(student), f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC")
        elif late and not self.timestamp(student).exists():
            self.outcome.late.append(student)

    def _keep_superseded(self, student: str, parcel: Parcel) -> list[str]:
        if not parcel.superseded:
            return []
        folder = self.staging / f"{student} superseded"
        unpack(parcel.superseded, self.lesson, b"", folder)
        return [f"Uploaded more than once. The earlier upload is in {self._keep(student, folder)}."]

    def _keep(self, student: str, folder: Path) -> str:
        shelf = self.course.root / EARLIER / student / self.lesson
        shelf.mkdir(parents=True, exist_ok=True)
        place = next(p for n in itertools.count(1) if not (p := shelf / str(n)).exists())
        shutil.move(folder, place)
        return place.relative_to(self.course.root).as_posix()


def _entry(parcel: Parcel) -> Entry:
    sender = parcel.sender
    return Entry(sender.lms, sender.key, sender.name, sender.late, parcel.upload)


def _is_older(entry: Entry, before: Entry, time: datetime | None) -> bool:
    if entry.upload and before.upload:
        return entry.upload < before.upload
    if time and before.time and time != datetime.fromisoformat(before.time):
        return time < datetime.fromisoformat(before.time)
    return entry.digest in before.replaced


def _check_lesson(course: Course, lesson: str, download: Download, name: str) -> None:
    """Canvas calls every download `submissions.zip`, so it is easy to take the wrong one."""
    lessons = {*course.lessons, *(known.name for known in catalog.lessons())}
    named: Mapping[str, int] = Counter(
        other
        for parcel in download.parcels
        for other in lessons
        if any(other in member.path.name for member in parcel.files)
    )
    for other, count in named.items():
        if count > max(named.get(lesson, 0), len(download.parcels) / 2) and other not in lesson:
            raise UserError(f"{name} holds work on {other}, not on {lesson}. Nothing was taken.")

"""Take an LMS's download into the students' histories, whole or not at all."""

import shutil
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.course.submissions.contents import Lessons
from partition_grader.course.submissions.doubts import with_remedy
from partition_grader.course.submissions.folders import Folders, changing
from partition_grader.course.submissions.history import History, Step, Upload, as_stamp
from partition_grader.course.submissions.ids import assign_ids
from partition_grader.course.submissions.ordering import receive
from partition_grader.errors import UserError
from partition_grader.lms.archives import Member
from partition_grader.lms.download import Parcel, read_download
from partition_grader.lms.names import Lms
from partition_grader.lms.people import Entry, Person
from partition_grader.lms.times import Times
from partition_grader.lms.unpacking import unpack, work_digest
from partition_grader.progress import counted

Lines = list[tuple[str, str]]  # who or what, and why


@dataclass
class Collected:
    lms: Lms
    changes: dict[str, str] = field(default_factory=dict)  # new, resubmitted or unchanged
    unplaced: Lines = field(default_factory=list)
    held: Lines = field(default_factory=list)
    notes: Lines = field(default_factory=list)
    late: list[str] = field(default_factory=list)  # marked so by Canvas, at no known time
    timed: int = 0


@dataclass
class _Arrival:
    """One student's part of a download, unpacked but not yet taken."""

    student: str
    parcel: Parcel
    uploads: list[tuple[Upload, Path]] = field(default_factory=list)  # the last one last
    notes: list[str] = field(default_factory=list)
    lesson: str | None = None  # that its notebooks are of
    refusal: str = ""


def collect(course: Course, lesson: str, path: Path, times: Times | None = None) -> Collected:
    with changing(course, lesson) as (ledger, finished), ExitStack() as stack:
        download = read_download(path, lesson, stack)
        ids = assign_ids(course, lesson, {p.sender: p.upload for p in download.parcels})
        intake = _Intake(course, lesson, path.name, times, Collected(download.lms))
        shutil.rmtree(intake.staging, ignore_errors=True)
        stack.callback(shutil.rmtree, intake.staging, ignore_errors=True)
        arrivals = []
        parcels = sorted(download.parcels, key=lambda parcel: ids[parcel.sender])
        for parcel in counted("Unpacking", parcels):
            one = ledger.students.setdefault(ids[parcel.sender], History())
            arrivals.append(intake.unpack(ids[parcel.sender], parcel, one))
        _check_lesson(arrivals, lesson, path.name)
        step = Step(path.name, {})
        for arrival in counted("Comparing", arrivals):
            if before := intake.take(arrival, ledger.students[arrival.student]):
                step.before[arrival.student] = before
        if step.before:
            ledger.steps.append(step)
    outcome = intake.outcome
    for student, change in finished.items():  # by a killed collect, which never reported them
        if outcome.changes.get(student) == "unchanged" and change in ("new", "resubmitted"):
            outcome.changes[student] = change
    outcome.unplaced += [(name, "Its name is no student's.") for name in download.strays]
    return outcome


def _check_lesson(arrivals: Sequence[_Arrival], lesson: str, name: str) -> None:
    """Canvas calls every download `submissions.zip`, so it is easy to take the wrong one."""
    found = Counter(arrival.lesson for arrival in arrivals if arrival.lesson)
    for other, count in found.most_common(1):
        if count > found[lesson]:
            raise UserError(f"{name} holds work on {other}, not on {lesson}. Nothing was taken.")


class _Intake:
    def __init__(
        self, course: Course, lesson: str, source: str, times: Times | None, outcome: Collected
    ) -> None:
        self.course, self.lesson, self.times, self.outcome = course, lesson, times, outcome
        self.staging = course.private / "incoming"
        self.lessons = Lessons(course, lesson)
        self.common = Upload("", source or "a folder", collected=datetime.now(UTC).isoformat())
        released = course.notebook("release", lesson)
        self.blank = released.read_bytes() if released.is_file() else b""

    def unpack(self, student: str, parcel: Parcel, one: History) -> _Arrival:
        arrival = _Arrival(student, parcel)
        try:
            for number, files in enumerate([*parcel.superseded, parcel.files]):
                folder = self.staging / f"{student} {number}"
                unpacked = unpack(files, self.lesson, self.blank, folder)
                upload = replace(self.common, digest=unpacked.digest, zipped=_zipped(files))
                arrival.uploads.append((upload, folder))
        except UserError as error:
            arrival.refusal = str(error)
            return arrival
        arrival.notes = unpacked.notes
        is_known = one.latest and one.uploads[one.latest].digest == upload.digest
        names = [member.path.name for member in parcel.files]
        arrival.lesson = self.lesson if is_known else self.lessons.of(folder, names)
        upload.attachment, upload.late = parcel.upload, parcel.sender.late
        person = Person(student, _entry(parcel))
        if self.times and (time := self.times.of(person)):
            upload.stamp, upload.extended = as_stamp(time), self.times.is_extended(person)
        return arrival

    def take(self, arrival: _Arrival, one: History) -> History | None:
        """Gives the history as it was, if this changes it."""
        folders = Folders(self.course, self.lesson, arrival.student, one)
        folders.notice()
        before = deepcopy(one)
        if not one.entry or arrival.parcel.upload >= one.entry.upload:
            one.entry = _entry(arrival.parcel)
        if arrival.refusal:
            self._refuse(arrival, folders)
        else:
            self._place(arrival, folders)
        if one == before:
            return None
        one.moving = self.outcome.changes.get(arrival.student, "unchanged")
        return before

    def _refuse(self, arrival: _Arrival, folders: Folders) -> None:
        self.outcome.unplaced.append((arrival.student, arrival.refusal))
        one, parcel = folders.history, arrival.parcel
        which = f"{parcel.upload} {sum(member.size for member in parcel.files)}"
        if one.refused != which:
            one.refused = which
            one.hold(f"Could not be collected. {arrival.refusal}", work_digest(folders.home))

    def _place(self, arrival: _Arrival, folders: Folders) -> None:
        student, one, outcome = arrival.student, folders.history, self.outcome
        earlier, known = one.current, set(one.uploads)
        *superseded, (upload, files) = arrival.uploads
        for old, old_files in superseded:
            if all(old.digest != u.digest for u in (upload, *one.uploads.values())):
                folders.keep(one.add(old), old_files)
        number, change = receive(one, upload)
        folders.keep(number, files)
        if not one.current:  # the folder was deleted
            one.current, change = one.latest if folders.kept(one.latest) else number, "new"
        if arrival.lesson not in (None, self.lesson) and change in ("new", "resubmitted"):
            one.hold(f"The notebook is of {arrival.lesson}.", upload.digest)

        def where(number: int) -> str:
            return (folders.shelf / str(number)).relative_to(self.course.root).as_posix()

        notes = [*arrival.notes]
        for extra in sorted(set(one.uploads) - known - {number}):
            notes.append(f"Uploaded more than once. An earlier upload is in {where(extra)}.")
        if change == "resubmitted":
            notes.append(f"Resubmitted. The earlier work is in {where(earlier)}.")
        if change == "older":
            outcome.unplaced.append((student, f"Older than the work here. It is upload {number}."))
        elif change != "unclear":
            outcome.changes[student] = change
            notes += self._timing(student, one)
        if one.doubt and one.doubt_over in ("", one.uploads[one.current].digest):
            outcome.held.append((student, with_remedy(one, self.lesson, student)))
        outcome.notes += [(student, note) for note in notes]

    def _timing(self, student: str, one: History) -> list[str]:
        current = one.uploads[one.current]
        if current.stamp:
            self.outcome.timed += 1
            return []
        if current.late:
            self.outcome.late.append(student)
        if self.times:
            return [f"No time in {self.times.source} for this upload."]
        had_one = any(upload.stamp for upload in one.uploads.values())
        return ["The time of this upload is not known. Give it with --times."] if had_one else []


def _entry(parcel: Parcel) -> Entry:
    sender = parcel.sender
    return Entry(sender.lms, sender.key, sender.name, upload=parcel.upload, other=sender.other)


def _zipped(files: Sequence[Member]) -> str:
    return max(member.zipped for member in files)

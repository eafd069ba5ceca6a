"""Each student's uploads to one lesson, which of them counts, and the file that records it."""

import json
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.files import TIMESTAMP, write_text
from partition_grader.lms.dates import read_date
from partition_grader.lms.people import Entry, Person, find_student
from partition_grader.lms.unpacking import work_digest

FORMAT = 2
EARLIER = "earlier"

_UNNAMED = "a download"


@dataclass
class Upload:
    digest: str
    source: str = ""  # the download's name; empty for what was put in submitted/ another way
    stamp: str = ""  # the text of its timestamp.txt
    attachment: int = 0  # Canvas's number for it
    late: bool = False  # says Canvas
    extended: bool = False  # Moodle says that it came within an extension
    zipped: str = field(default="", compare=False)  # when the last download with it was made
    collected: str = ""  # in UTC; it was handed in no later
    repairs: int = 0  # the upload of which this is an edited copy
    undone: bool = False

    @property
    def time(self) -> datetime | None:
        try:
            return in_utc(read_date(self.stamp))
        except ValueError:
            return None


@dataclass
class History:
    entry: Entry | None = None
    uploads: dict[int, Upload] = field(default_factory=dict)
    current: int = 0  # the one in submitted/
    latest: int = 0  # the last that the LMS gave, which a repair or a choice may override
    rival: int = 0  # one that may be later still
    doubt: str = ""
    doubt_over: str = ""  # a digest: if there is one, changing that work settles the doubt
    refused: str = ""  # tells an upload that could not be taken, if it comes again
    moving: str = ""  # the change that the folders have yet to follow

    def add(self, upload: Upload) -> int:
        number = max(self.uploads, default=0) + 1
        self.uploads[number] = upload
        return number

    def hold(self, doubt: str, over: str = "", rival: int = 0) -> None:
        self.doubt, self.doubt_over, self.rival = doubt, over, rival

    def settle(self) -> None:
        self.hold("")


@dataclass
class Step:
    """One collect, with the histories that it changed as they were before it."""

    source: str
    before: dict[str, History]


@dataclass
class Ledger:
    students: dict[str, History] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    groups: bool | None = None  # whether Moodle's numbers are groups'; only a worksheet tells
    accounts: dict[str, tuple[str, bool]] = field(default_factory=dict)  # see moodle.accounts


def read(course: Course, lesson: str) -> dict[str, Entry]:
    """Who each collected student is in the LMS."""
    ledger = load(course, lesson)

    def known(one: History, entry: Entry) -> Entry:
        late = one.current > 0 and one.uploads[one.current].late
        email, shared = ledger.accounts.get(entry.key, ("", False))
        return replace(entry, late=late, group=ledger.groups, email=email, has_namesake=shared)

    return {student: known(one, one.entry) for student, one in ledger.students.items() if one.entry}


def find_author(course: Course, lesson: str, text: str) -> str:
    """The id of the student, among those who have ever handed this in, whom the text names."""
    entries, everyone = read(course, lesson), authors(course, lesson, load(course, lesson))
    known = (Person(student, entries.get(student)) for student in everyone)
    return find_student(known, text, f"Nobody like that has handed in {lesson}.")


def authors(course: Course, lesson: str, ledger: Ledger) -> list[str]:
    return sorted({*ledger.students, *course.students(lesson)})


def load(course: Course, lesson: str) -> Ledger:
    path = _folder(course) / f"{lesson}.json"
    if not path.exists():
        return Ledger()
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer Partition Lab. Upgrade this one.")
        if data["format"] == 1:
            return Ledger({s: _from_1(course, lesson, s, e) for s, e in data["students"].items()})
        steps = [Step(step["source"], _histories(step["before"])) for step in data["steps"]]
        accounts = {key: (a, b) for key, (a, b) in data.get("accounts", {}).items()}
        return Ledger(_histories(data["students"]), steps, data["groups"], accounts)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(f"{path} is damaged. Delete it and collect the download again.") from None


def save(course: Course, lesson: str, ledger: Ledger) -> None:
    for draft in _folder(course).glob(".*.json.*"):  # of a command that was killed
        draft.unlink()
    text = json.dumps({"format": FORMAT, **vars(ledger)}, default=vars)
    write_text(_folder(course) / f"{lesson}.json", text)


def collected_lessons(course: Course) -> list[str]:
    return sorted(path.stem for path in _folder(course).glob("*.json"))


def shelf(course: Course, lesson: str, student: str) -> Path:
    """Holds each upload that is not the current one, in a folder named by its number."""
    return course.root / EARLIER / student / lesson


def shelved(folder: Path) -> dict[int, Path]:
    return {int(p.name): p for p in folder.glob("[1-9]*") if p.name.isdecimal() and p.is_dir()}


def found_in(folder: Path, source: str = "") -> Upload:
    stamp = folder / TIMESTAMP
    text = stamp.read_text("utf-8-sig", "replace") if stamp.is_file() else ""
    return Upload(work_digest(folder), source, text)


def as_stamp(time: datetime) -> str:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def in_utc(time: datetime) -> datetime:
    """nbgrader leaves the zone out of times in UTC."""
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


def _histories(data: dict[str, Any]) -> dict[str, History]:
    histories = {student: History(**fields) for student, fields in data.items()}
    for student, one in histories.items():
        entry, uploads = data[student]["entry"], data[student]["uploads"]
        one.entry = entry and Entry(**entry)
        one.uploads = {int(number): Upload(**fields) for number, fields in uploads.items()}
    return histories


def _from_1(course: Course, lesson: str, student: str, old: dict[str, Any]) -> History:
    """Format 1 described the current upload, and had only digests of those in earlier/."""
    one = History(Entry(old["lms"], old["key"], old["name"], upload=old["upload"]))
    for number, folder in sorted(shelved(shelf(course, lesson, student)).items()):
        one.uploads[number] = found_in(folder, _UNNAMED)
    for digest in sorted(set(old["replaced"]) - {"", *(u.digest for u in one.uploads.values())}):
        one.add(Upload(digest, _UNNAMED))  # what was kept of it is a repaired copy
    if old["digest"]:
        stamp = old["time"] and as_stamp(datetime.fromisoformat(old["time"]))
        upload = Upload(old["digest"], _UNNAMED, stamp, old["upload"], old["late"])
        one.current = one.latest = one.add(upload)
    home = course.folder("submitted", lesson, student)
    if old["refused"] and old["refused_over"] == work_digest(home, but=""):
        one.hold(f"Could not be collected. {old['refused']}", work_digest(home))
    return one


def _folder(course: Course) -> Path:
    return course.private / "collected"

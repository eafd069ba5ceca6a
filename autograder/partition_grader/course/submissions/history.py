"""What `collect` remembers: which LMS user each student of the course is, lesson by lesson."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.lms.names import ANONYMOUS, Lms, Sender, words
from partition_grader.lms.people import Entry

FORMAT = 1

_NAME_LETTERS = 48


Ledger = dict[str, Entry]


def read(course: Course, lesson: str) -> Ledger:
    path = _folder(course) / f"{lesson}.json"
    if not path.exists():
        return {}
    try:
        data = json.loads(path.read_bytes())
        if data["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer Partition Lab. Upgrade this one.")
        return {student: Entry(**entry) for student, entry in data["students"].items()}
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is damaged. Delete it and collect the download again.") from None


def write(course: Course, lesson: str, ledger: Ledger) -> None:
    students = {student: asdict(entry) for student, entry in sorted(ledger.items())}
    text = json.dumps({"format": FORMAT, "students": students}, indent=1)
    write_text(_folder(course) / f"{lesson}.json", text)


def assign_ids(course: Course, lesson: str, uploads: Mapping[Sender, int]) -> dict[Sender, str]:
    """An nbgrader student id for each sender: the one that they had before, if they had one."""
    here = read(course, lesson)
    ledgers = [read(course, path.stem) for path in sorted(_folder(course).glob("*.json"))]
    entries = [item for ledger in ledgers for item in ledger.items()]
    # Canvas's user ids last. Anonymous ids and Moodle's numbers belong to one assignment.
    known: dict[tuple[Lms, str], str] = {
        (e.lms, e.key): s for s, e in entries if e.lms == "canvas" and e.key.isdigit()
    }
    known |= {(e.lms, e.key): s for s, e in here.items()}
    revealed = {e.upload: s for s, e in here.items() if e.key.startswith(ANONYMOUS) and e.upload}

    newcomers = [s for s in uploads if (s.lms, s.key) not in known]
    namesakes = Counter(_slug(sender.name) for sender in newcomers)
    taken = {*here, *(_slug(e.name) for s, e in entries if e.lms == "moodle" and "_" in s)}

    def new_id(sender: Sender) -> str:
        slug = _slug(sender.name)
        if sender.key.startswith(ANONYMOUS):
            return sender.key
        if sender.lms == "moodle" and slug and namesakes[slug] == 1 and slug not in taken:
            return slug  # only the name links this student's lessons
        return f"{slug or 'student'}_{sender.key}"

    return {
        sender: revealed.get(upload) or known.get((sender.lms, sender.key)) or new_id(sender)
        for sender, upload in uploads.items()
    }


def _slug(name: str) -> str:
    return "-".join(words(name))[:_NAME_LETTERS].strip("-")


def _folder(course: Course) -> Path:
    return course.private / "collected"

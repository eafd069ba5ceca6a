"""Give each sender of an LMS the same student id in every download."""

from collections import Counter
from collections.abc import Mapping

from partition_grader.course.config import Course
from partition_grader.course.submissions import history
from partition_grader.lms.names import ANONYMOUS, Lms, Sender, words

_NAME_LETTERS = 48


def assign_ids(course: Course, lesson: str, uploads: Mapping[Sender, int]) -> dict[Sender, str]:
    """An nbgrader student id for each sender: the one that they had before, if they had one."""
    here = history.read(course, lesson)
    ledgers = [history.read(course, other) for other in history.collected_lessons(course)]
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

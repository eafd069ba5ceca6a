"""A student's written answer, with its pictures, as it was handed in."""

import hmac
import re
from dataclasses import dataclass, field, replace

from markupsafe import Markup

from partition_grader.course.config import Course
from partition_grader.course.grades.final import Standing
from partition_grader.grading.results import digest
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.grading.written import is_written, written_text
from partition_grader.lms.names import fold, spellings
from partition_grader.notebooks.metadata import grade_id, nbgrader_metadata
from partition_grader.notebooks.reading import read_plainly
from partition_grader.pages import markup

_SHORTEST_ID = 4  # a shorter one may well be a word, or a number, of the answer


@dataclass(frozen=True)
class Answer:
    text: str
    is_code: bool = False
    attachments: dict[str, str] = field(default_factory=dict)  # base64, by name

    @property
    def html(self) -> Markup:
        return (
            markup.code(self.text) if self.is_code else markup.markdown(self.text, self.attachments)
        )

    @property
    def typed(self) -> str:
        return markup.as_typed(self.text)

    @property
    def version(self) -> str:
        return digest(repr((self.text, sorted(self.attachments.items()))))

    def unsigned(self, standing: Standing) -> "Answer":
        """Without its author's full name, ids and address, should they have typed them."""
        person, result = standing.person, standing.result
        ids = [person.id, person.lms_id, person.email, person.name, result and result.typed_id]
        words = re.findall(r"[^\s,]+", person.name)
        ids += _spaced(self.text, person.entry.name if person.entry else person.id)
        patterns = [re.escape(x) for x in ids if x and len(x) >= _SHORTEST_ID]
        if len(words) > 1:
            orders = words, words[1:] + words[:1], words[-1:] + words[:-1], [words[0], words[-1]]
            patterns += [r",?\s+".join(map(re.escape, order)) for order in orders]
        names = "|".join(sorted(patterns, key=len, reverse=True)) or "(?!)"
        named = rf"(?P<name>(?<![\w\\.])(?i:{names})(?!\w|\.\d))"
        found = re.compile(f"{markup.PICTURE.pattern}|{named}")  # no page shows a picture's name
        text = found.sub(lambda match: "[student]" if match["name"] else match[0], self.text)
        return replace(self, text=text)


def _spaced(text: str, name: str) -> list[str]:
    """Where the text has two to four words that run together into the name, as Canvas gives it."""
    found, wanted = [*re.finditer(r"[^\s,]*\w", text)], fold(name)
    fits = [bool(fold(word[0])) and fold(word[0]) in wanted for word in found]
    spans = ((at, at + n) for at in range(len(found)) for n in (2, 3, 4))
    runs = (found[a:z] for a, z in spans if z <= len(found) and all(fits[a:z]))
    texts = (text[run[0].start() : run[-1].end()].lstrip("-–—~(*_") for run in runs)
    return [candidate for candidate in texts if wanted in spellings(candidate)]


def written_tasks(scheme: Scheme) -> list[Task]:
    """Those that are marked by hand, and whose answer is in a cell of its own."""
    answered = {grade_id(cell) for cell in scheme.cells if nbgrader_metadata(cell).get("solution")}
    return [task for task in scheme.tasks if is_written(task) and task.cell in answered]


def read_answer(course: Course, scheme: Scheme, task: Task, standing: Standing) -> Answer:
    """Raises UserError if the notebook that was graded can no longer be read."""
    folder = course.folder("submitted", scheme.lesson, standing.person.id)
    notebook = read_plainly(folder / (standing.result and standing.result.notebook or ""))
    text = written_text(notebook, scheme, task)
    attachments = {  # two cells may each have an image.png, so only the answer's own are taken
        name: next(iter(bundle.values()), "")
        for cell in sorted(notebook["cells"], key=lambda cell: grade_id(cell) == task.cell)
        if any("attachment:" in row and row.strip() in text for row in cell["source"].split("\n"))
        for name, bundle in cell.get("attachments", {}).items()
    }
    return Answer(text, is_code(scheme, task), attachments)


def is_code(scheme: Scheme, task: Task) -> bool:
    return any(grade_id(c) == task.cell and c["cell_type"] == "code" for c in scheme.cells)


def aliases(course: Course, lesson: str, task: Task, students: list[str]) -> dict[str, str]:
    """Each student under a code that only this course can make, and that differs by question."""
    secret = (course.private / "secret").read_bytes()
    texts = {s: f"marking/{lesson}/{task.cell}/{s}".encode(errors="replace") for s in students}
    return {hmac.digest(secret, text, "sha256").hex()[:16]: s for s, text in texts.items()}

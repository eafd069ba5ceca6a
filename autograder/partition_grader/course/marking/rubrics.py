"""A question's model answer and rubric: from rubrics/LESSON.md, which the instructor may edit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.grading.results import digest
from partition_grader.grading.scheme import Scheme, Task
from partition_grader.lessons.markers import CASES
from partition_grader.notebooks.metadata import grade_id
from partition_grader.notebooks.reading import read_plainly
from partition_grader.questions import Key

MODEL = "**Model answer.**"

_SHARE = 1e-6  # so small that the lines are always scaled up to the question's points
_NUMBER = r"[-+−]?(?:\d+(?:[.,]\d+)?|[.,]\d+)"
_UNIT = r"(?:points?|pts?|marks?)\.?"
_SCORED = [  # "0.5: text", "**1 point** - text", "(1) text" and "text (1 point)"
    re.compile(rf"\**(?P<n>{_NUMBER}) ?(?:{_UNIT})?\**(?::| [-–—] )\**(?P<text>.+)", re.S | re.I),
    re.compile(rf"[(\[](?P<n>{_NUMBER}) ?(?:{_UNIT})?[)\]]:?(?P<text>.+)", re.S | re.I),
    re.compile(rf"(?P<n>{_NUMBER}) ?{_UNIT} (?P<text>.+)", re.S | re.I),
    re.compile(rf"(?P<text>.+)[(\[](?P<n>{_NUMBER}) ?{_UNIT}[)\]]\.?", re.S | re.I),
]
_NEVER_SHOWN = re.compile(
    r"^[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME)\b.*?(?:END \1[^\n]*\n?|\Z)"
    r"|^[^\n]*(?:BEGIN|END) SOLUTION[^\n]*\n?",  # as nbgrader finds them: anywhere in a line
    re.M | re.S,
)


@dataclass(frozen=True)
class Line:
    points: float  # below zero for a deduction
    text: str

    @property
    def id(self) -> str:
        return digest(self.text)[:8]


@dataclass(frozen=True)
class Rubric:
    """All its text is Markdown."""

    question: str
    model: str
    lines: list[Line]
    notes: str = ""  # the instructor's, for markers alone

    @property
    def guide(self) -> str:
        model = self.model and f"{MODEL}\n\n{self.model}"
        return "\n\n".join(filter(None, (self.question, model, self.notes)))


def read_rubric(course: Course, scheme: Scheme, task: Task) -> Rubric:
    """Its lines are scaled, if need be, to what the question is worth now."""
    released, out_of = _released(course, scheme, task), None
    rubric = released
    if section := _section(course, scheme.lesson, task.name):
        heading, blocks = section
        rubric = _edited(released, blocks)
        stated = re.search(rf"({_NUMBER}) {_UNIT}", heading)
        if rubric.lines != released.lines:  # these may offer more than can be earned
            out_of = _number(stated[1]) if stated else task.points
    total = sum(line.points for line in rubric.lines if line.points > 0)
    scale = task.points / (min(filter(None, (total, out_of)), default=task.points) or 1)
    return replace(rubric, lines=[Line(x.points * scale, x.text) for x in rubric.lines])


def solutions(course: Course, lesson: str) -> dict[str, str]:
    """The instructor's text of each graded cell, without its tests and cases."""
    source = course.notebook("source", lesson)
    cells = read_plainly(source)["cells"] if source.is_file() else []
    return {grade_id(c): bare(c["source"]) for c in cells if grade_id(c)}


def bare(source: str) -> str:
    """Without hidden tests, cases and the marks around a solution."""
    return _NEVER_SHOWN.sub("", CASES.sub("", source)).strip()


def _released(course: Course, scheme: Scheme, task: Task) -> Rubric:
    if isinstance(key := task.graded, Key):
        return Rubric(key.prompt, key.why, _lines([*key.rubric])[0])
    # A plain nbgrader cell: its question is the text above it.
    at = next(i for i, cell in enumerate(scheme.cells) if grade_id(cell) == task.cell)
    above = [c for c in scheme.cells[:at][-1:] if c["cell_type"] == "markdown" and not grade_id(c)]
    model = solutions(course, scheme.lesson).get(task.cell, "")
    if model and scheme.cells[at]["cell_type"] == "code":
        model = f"````python\n{model}\n````"
    return Rubric(above[0]["source"] if above else "", model, [])


def _edited(released: Rubric, blocks: list[str | list[str]]) -> Rubric:
    """The rubric is each item that states its points or, if none does, the last list."""
    lists = [i for i, block in enumerate(blocks) if isinstance(block, list)]
    chosen = [i for i in lists if any(map(_scored, blocks[i]))] or lists[-1:]
    lines, others = _lines([item for i in chosen for item in blocks[i]])
    first = min(chosen, default=len(blocks))
    before = _joined(blocks[:first])
    after = _joined([others, *(b for i, b in enumerate(blocks) if i > first and i not in chosen)])
    question, found, model = before.partition(MODEL)
    if found:
        return Rubric(question.strip() or released.question, model.strip(), lines, after)
    notes = before.replace(released.question, "").strip()
    return replace(released, lines=lines, notes=f"{notes}\n\n{after}".strip())


def _lines(items: list[str]) -> tuple[list[Line], list[str]]:
    """The items that count, and the others. If none states its points, they share them equally."""
    scored = [line for item in items if (line := _scored(item))]
    if not scored:
        return [Line(_SHARE, item) for item in dict.fromkeys(items)], []
    return scored, [item for item in items if not _scored(item)]


def _scored(item: str) -> Line | None:
    match = next(filter(None, (pattern.fullmatch(item) for pattern in _SCORED)), None)
    return match and Line(_number(match["n"]), match["text"].strip())


def _number(text: str) -> float:
    return float(text.replace(",", ".").replace("−", "-"))


def _joined(blocks: list[str | list[str]]) -> str:
    texts = (b if isinstance(b, str) else "\n".join(f"- {item}" for item in b) for b in blocks)
    return "\n\n".join(filter(None, texts))


def _section(course: Course, lesson: str, name: str) -> tuple[str, list[str | list[str]]] | None:
    """The heading that names the question, and the blocks under it. A list is its items."""
    path = course.rubric(lesson)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return None
    except UnicodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    rows = text.split("\n")

    def source(node: SyntaxTreeNode) -> str:
        return "\n".join(rows[slice(*node.map or (0, 0))]).strip("\n")

    def under(heading: SyntaxTreeNode) -> Iterator[str | list[str]]:
        node = heading.next_sibling
        while node and not (node.type == "heading" and node.tag <= heading.tag):
            if node.type.endswith("_list"):
                yield [" ".join(source(item).split()[1:]) for item in node.children]
            else:
                yield source(node)
            node = node.next_sibling

    named = re.compile(rf"#+\s+[`*]*{re.escape(name)}(?![\w-])")
    for node in SyntaxTreeNode(MarkdownIt().parse(text)).children:
        if node.type == "heading" and named.match(source(node).strip()):
            return source(node), list(under(node))
    return None

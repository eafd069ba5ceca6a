"""Why a student lost points, for the instructor: it shows graded cases and keys."""

import textwrap
from collections.abc import Iterator

from partition_grader.course.config import Course
from partition_grader.course.grades import result_files
from partition_grader.course.grades.route import choose_route
from partition_grader.course.grades.run import ready_scheme
from partition_grader.course.submissions.history import find_author
from partition_grader.errors import UserError
from partition_grader.grading.results import Item, Result
from partition_grader.grading.scheme import Task
from partition_grader.grading.submission import grade_folder
from partition_grader.questions import Key
from partition_lab.engine.feedback import MARKS
from partition_lab.tiers import unknown


def explanation(
    course: Course, lesson: str, student: str, name: str | None = None, unconfined: bool = False
) -> Iterator[str]:
    """Paragraphs of plain text, which may quote the student."""
    scheme = ready_scheme(course, lesson)
    student = find_author(course, lesson, student)
    if name and name not in scheme.names:
        raise UserError(unknown(name, scheme.names))
    route = choose_route(course, unconfined)
    yield f"{student}, {lesson}. This shows graded cases and keys, so keep it from students."

    with route.launcher() as launcher:
        folder = course.folder("submitted", lesson, student)
        result, _ = grade_folder(folder, scheme, launcher, reveal=True)
    if not result.graded:
        yield "\n".join(["Not graded.", *result.attention])
        return
    yield _summary(result, result_files.read(course, lesson, student))
    for task, item in zip(scheme.tasks, result.items, strict=True):
        if item.name == name or (not name and item.status not in ("passed", "manual")):
            yield _exercise(item) if item.kind == "exercise" else _question(task, item)


def _summary(result: Result, recorded: Result | None) -> str:
    out_of = sum(item.max_score for item in result.items if item.status != "manual")
    lines = [f"{result.notebook}: {result.score:g} / {out_of:g} before marks by hand and lateness."]
    if recorded and recorded.score != result.score:
        lines.append(f"The recorded score is {recorded.score:g}. `grade --force` renews it.")
    return "\n".join([*lines, *result.attention])


def _exercise(item: Item) -> str:
    code = f"\n\n  The code that was judged:\n{textwrap.indent(item.code, '    ')}"
    return item.feedback + code * bool(item.code)


def _question(task: Task, item: Item) -> str:
    score = "?" if item.status in ("manual", "attention") else f"{item.score:g}"
    rows = {"Asked": item.asked, "Reply": item.reply or "none", "Error": item.example}
    if isinstance(key := task.graded, Key):
        rows |= {"Asked": item.asked or key.prompt, "Key": _key(key, item.variant)}
        others = [] if item.variant is None else [x[item.variant] for x in key.accepted]
        rows["Also"] = ", ".join(x if isinstance(x, str) else f"{x:.12g}" for x in others)
    rows["Cause"] = item.cause or ""
    lines = (
        f"  {label + ':':7}{textwrap.indent(text, 9 * ' ').lstrip()}"
        for label, text in rows.items()
        if text
    )
    head = f"{MARKS.get(item.status, '?')} {item.name}   {score} / {item.max_score:g}"
    return "\n".join([head, *lines])


def _key(key: Key, variant: int | None) -> str:
    if key.form.kind == "written":
        return "\n".join([key.why, *(f"- {line}" for line in key.rubric)])
    if key.form.kind != "number":
        options = zip(key.form.letters, key.options, strict=True)
        return "\n".join(f"{letter}. {option.text}" for letter, option in options if option.right)
    if variant is None:
        return "unknown without an id"
    return f"{key.values[variant][0]:.12g}" + (f", to {100 * key.rtol:g}%" if key.rtol else "")

"""What an exercise or a question is about, in its own words."""

import ast
import re
from contextlib import suppress

from partition_grader.grading.scheme import Scheme, Task
from partition_grader.notebooks.metadata import grade_id
from partition_grader.questions import Key


def subject(task: Task, scheme: Scheme) -> str:
    """As Markdown: a question, with its first set of numbers, or how a docstring begins."""
    if isinstance(task.graded, Key):
        return next(iter(task.graded.form.variants), task.graded.prompt)
    for cell in scheme.cells:
        if grade_id(cell) == task.name:
            with suppress(SyntaxError):
                for node in ast.parse(cell["source"]).body:
                    if isinstance(node, ast.FunctionDef) and node.name == task.name:
                        first = (ast.get_docstring(node) or "").split("\n\n")[0]
                        return _as_markdown(" ".join(first.split()))
    return ""


def listed_options(key: Key) -> str:
    options = zip(key.form.letters, key.options, strict=True)
    return "\n".join(f"- **{letter}.** {option.text}" for letter, option in options)


def option_reasons(key: Key) -> str:
    options = zip(key.form.letters, key.options, strict=True)
    return "\n".join(f"- **{x}** is {'right' if o.right else 'wrong'}. {o.why}" for x, o in options)


def _as_markdown(text: str) -> str:
    """A docstring's stars are products, but its backticks do mark code."""
    return re.sub(r"(`[^`]*`)|[*_$]", lambda match: match[1] or f"\\{match[0]}", text)

"""A lesson's Markdown and TeX as plain text, for a page that loads nothing."""

import ast
import html.entities
import re
from contextlib import suppress

from partition_grader.grading.scheme import Scheme, Task
from partition_grader.notebooks.metadata import grade_id
from partition_grader.questions import Key

_SIGNS = {"mid": "|", "cdot": "·", "approx": "≈", "to": "→", "infty": "∞", "sum": "Σ", "top": "T"}
_SIGNS |= {"partial": "∂", "left": "", "right": "", "ell": "ℓ", "propto": "∝", "dots": "…"}
_SIGNS |= {name: f" {name} " for name in ("log", "exp", "max", "min", "tanh", "ln")}


def plain(text: str) -> str:
    text = re.sub(r"<<(\w+)>>", r"‹\1›", text)  # each student has a number of their own here
    parts = re.split(r"\$+", text)
    parts[::2] = [re.sub(r"`|\*\*|(?<!\S)\*(?=\w)|(?<=\w)\*(?!\w)", "", p) for p in parts[::2]]
    parts[1::2] = [_formula(part).strip() for part in parts[1::2]]
    return " ".join("".join(parts).split())


def subject(task: Task, scheme: Scheme) -> str:
    """A question's prompt, or the first paragraph of an exercise's docstring."""
    if isinstance(task.graded, Key):
        return plain(task.graded.prompt)
    for cell in scheme.cells:
        if grade_id(cell) == task.name:
            with suppress(SyntaxError):
                for node in ast.parse(cell["source"]).body:
                    if isinstance(node, ast.FunctionDef) and node.name == task.name:
                        return plain((ast.get_docstring(node) or "").split("\n\n")[0])
    return ""


def _formula(tex: str) -> str:
    tex = re.sub(r"\\tilde\s*\{?(\w)\}?", "\\1\u0303", tex)
    tex = re.sub(r"\\hat\s*\{?(\w)\}?", "\\1\u0302", tex)
    tex = re.sub(r"\\[td]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", tex)
    tex = re.sub(r"\\(?:math\w+|text|operatorname)\s*", "", tex)
    tex = re.sub(r"([_^])\{([^{}]{2,})\}", r"\1(\2)", tex)
    tex = re.sub(r"\\([A-Za-z]+)", lambda match: _sign(match[1]), tex)
    return re.sub(r"\\[,;! ]", " ", tex).replace("{", "").replace("}", "").replace("\\", "")


def _sign(name: str) -> str:
    return _SIGNS.get(name, html.entities.html5.get(f"{name};", name))

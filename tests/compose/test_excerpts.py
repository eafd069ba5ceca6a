"""What a composed notebook holds, before it is released."""

import ast
import builtins
import re
from functools import cache

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from partition_grader.course.compose import first_cell
from partition_grader.course.compose.composing import composed_notebook, part_of
from partition_grader.course.compose.duration import minutes
from partition_grader.course.compose.excerpt import excerpt
from partition_grader.course.compose.outline import outline
from partition_grader.course.compose.shelf import Source
from partition_grader.course.config import Course
from partition_grader.errors import UserError
from partition_grader.lessons import catalog
from partition_grader.lessons.cells import exercise_cells
from partition_grader.lessons.worked import worked_cells
from partition_lab.engine.judge import judge
from partition_lab.engine.namespace import Namespace
from partition_lab.tiers import Practice

LESSONS = pytest.mark.parametrize("lesson", catalog.lessons(), ids=lambda lesson: lesson.name)


@cache
def _source(lesson, folder):
    return Source(lesson.name, Course.configured(folder), lesson)


@pytest.fixture
def source(lesson, tmp_path_factory):
    return _source(lesson, tmp_path_factory.getbasetemp())


def undefined_names(code, known):
    nodes = list(ast.walk(ast.parse(re.sub(r"(?m)^%%demo.*", "", code))))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.id for node in names if not isinstance(node.ctx, ast.Load)}
    bound |= {getattr(node, "arg", None) or getattr(node, "name", None) for node in nodes}
    bound |= {getattr(node, "asname", None) for node in nodes}
    return {node.id for node in names} - bound - {*known, *vars(builtins)}


@LESSONS
def test_each_item_alone_has_all_that_it_needs(lesson, source):
    for name in lesson.exercises + lesson.questions:
        part = part_of(source, [name])
        notebook = composed_notebook("hw", "Homework", [part])
        cells = {cell.id: cell for cell in notebook.cells}
        assert len(cells) == len(notebook.cells) and name in cells
        exercises = [x for x in lesson.exercises if x in cells]
        names = {"__name__": "homework"}
        exec("\n".join(cells[x].source for x in ["setup", *exercises]), names)
        if name in exercises:
            assert judge(Practice().item(name), Namespace(names)).status == "passed", name
        for block in part.blocks:
            if block.kind in ("demo", "exercise"):
                assert not undefined_names(block.cells[0].source, names), name
        asks_for_id = sum("type your student id" in cell.source for cell in notebook.cells)
        assert asks_for_id == ("student_id" in cells) == any(x.startswith("ask_") for x in cells)


@LESSONS
def test_a_lesson_says_what_its_sections_build_on(lesson, source):
    blocks = source.outline.blocks
    titles = {b.prose.partition("\n")[0][3:] for b in blocks if b.prose.startswith("## ")}
    for said in re.findall(r"<!-- builds on:(.*?)-->", lesson.text):
        assert {title.strip() for title in said.split(";")} <= {*titles, "nothing"}
    assert list(source.outline.items) == re.findall(r'%% (?:exercise|question)="(\w+)', lesson.text)
    assert 40 <= minutes(blocks) <= 150


def test_lessons_agree_on_their_helpers():
    seen = {}
    for lesson in catalog.lessons():
        for name, code in first_cell.functions_in(worked_cells(lesson)[""]).items():
            assert seen.setdefault(name, code) == code, f"{name} in {lesson.name}"
    assert not set(seen) & {name for lesson in catalog.lessons() for name in lesson.exercises}


def _exercise(name, body):
    source = f"def {name}(x):\n    ### BEGIN SOLUTION\n    return {body}\n    ### END SOLUTION"
    return exercise_cells(name, source, 2)


def test_an_excerpt_of_a_lesson_of_ones_own():
    text = new_markdown_cell
    cells = [
        text("# Mine\n\nWhy.\n\n## Notation\n\nLet x be.\n\n```\n## not a heading\n```"),
        new_code_cell("import numpy as np", id="setup"),
        text("## Aside\n\nA story."),
        new_code_cell("SCALE = 2"),
        text("### Exercise: `one`"),
        *_exercise("one", "SCALE * x"),
        text("### Exercise: `spare`"),
        *_exercise("spare", "x"),
        new_code_cell("%%demo spare\nprint(spare(1))"),
        text("As you see.\n\n## Task\n<!-- builds on: Notation -->\n\n### Exercise: `two`"),
        *_exercise("two", "one(x)"),
        text("## After"),
    ]
    blocks = excerpt(outline(new_notebook(cells=cells), "mine"), ["two"], {})
    assert [block.name or block.text.partition("\n")[0] for block in blocks] == [
        *("## Notation", "## Aside", "SCALE = 2", "### Exercise: `one`", "one"),
        *("## Task", "### Exercise: `two`", "two"),
    ]
    assert "## not a heading" in blocks[0].text


def test_first_cells_merge():
    cells = {
        "a": "import numpy as np\nfrom m import x\n\n# why\ndef f(): return g()\ndef g(): pass",
        "b": "%matplotlib inline\nfrom m import y\ndef g(): pass\ndef unused(): pass",
    }
    assert first_cell.merge(cells, {"a": "f()", "b": "g()"}, {}).split("\n\n\n") == [
        "import numpy as np\nfrom m import x, y",
        "# why\ndef f(): return g()",
        "def g(): pass",
        "%matplotlib inline",
    ]
    cells["b"] = "def g(): return 1"
    with pytest.raises(UserError, match="a and b each define `g`"):
        first_cell.merge(cells, {"a": "f()", "b": "g()"}, {})
    assert "return 2" in first_cell.merge(cells, {"a": "g", "b": "g"}, {"g": "def g(): return 2"})

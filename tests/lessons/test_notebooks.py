"""Every lesson's notebooks: current, free of keys, and sound in a real kernel."""

import nbformat
import pytest

from partition_grader.authoring.build import orphans, stale_files
from partition_grader.authoring.commands import EXERCISES
from partition_grader.lessons.assembling import source_notebook
from partition_grader.lessons.catalog import lessons
from partition_grader.lessons.helper import copy_helper
from partition_grader.lessons.markers import released_source
from partition_grader.lessons.worked import worked_cells
from partition_grader.study.settings import write_settings
from partition_lab.engine.forms import Form
from partition_lab.tiers import SETTINGS, Practice
from tests.lessons.suites import every_lesson
from tests.running import execute, text_of

first_lesson_and_slowly_the_rest = pytest.mark.parametrize(
    "lesson",
    [lessons()[0], *(pytest.param(lesson, marks=pytest.mark.slow) for lesson in lessons()[1:])],
    ids=lambda lesson: lesson.name,
)


def student_copy(lesson):
    return nbformat.read(EXERCISES / f"{lesson.name}.ipynb", 4)


def test_the_chapter_is_whole_and_names_are_unique():
    exercises = [name for lesson in lessons() for name in lesson.exercises]
    questions = [name for lesson in lessons() for name in lesson.questions]
    assert len(lessons()) == 12
    assert len(exercises) >= 35
    assert len(questions) >= 60
    assert len({*exercises, *questions}) == len(exercises) + len(questions)
    assert orphans(lessons(), EXERCISES) == []


@every_lesson
def test_exercises_folder_is_current(lesson):
    assert list(stale_files(lesson, EXERCISES)) == [], "run `partition-lab author build`"
    nbformat.validate(student_copy(lesson))


@every_lesson
def test_student_copy_holds_no_solution_test_or_key(lesson):
    cells = {cell.id: cell.source for cell in student_copy(lesson).cells}
    text = "\n".join(cells.values())
    assert not any(word in text for word in ("SOLUTION", "HIDDEN", "partition_grader", "Rubric"))
    for name in lesson.exercises:
        assert worked_cells(lesson)[name] not in text
        assert "raise NotImplementedError()" in cells[name]
    for name in lesson.questions:
        key = lesson.key(name)
        assert isinstance(Practice().item(name), Form)
        assert not any(why and why in text for why in [key.why, *(o.why for o in key.options)])
        assert key.form.kind == "written" or cells[name] in (f"{name} = ...", f'{name} = ""')


@first_lesson_and_slowly_the_rest
def test_run_all_on_an_untouched_lesson_reaches_the_end(lesson, tmp_path):
    copy_helper(tmp_path)
    write_settings(tmp_path / SETTINGS, {})
    cells = {cell.id: cell for cell in execute(student_copy(lesson), tmp_path).cells}
    for name in lesson.exercises:
        assert "not answered yet   (full tests)" in text_of(cells[f"test_{name}"])
    for cell in cells.values():
        assert "This demo stopped" not in text_of(cell)
        if cell.source.startswith("%%demo ") and "--picture" not in cell.source:
            assert cell.source.split()[1] in text_of(cell)


@first_lesson_and_slowly_the_rest
def test_a_solved_lesson_passes_and_draws_with_only_the_helper(lesson, tmp_path):
    copy_helper(tmp_path, lesson.exercises + lesson.questions)
    notebook = source_notebook(lesson)
    for cell in notebook.cells:
        cell.source = released_source(cell) if cell.id.startswith("test_") else cell.source
    block = "import sys; sys.modules.update(partition_grader=None, partition_reference=None)"
    block += "; sys.modules.update(hypothesis=None, scipy=None)"
    names = "print(sorted(name for name in globals() if name[0] != '_'))"
    demos = [cell for cell in notebook.cells if cell.source.startswith("%%demo")]
    others = [cell for cell in notebook.cells if cell not in demos]
    before, after = (nbformat.v4.new_code_cell(names) for _ in range(2))
    notebook.cells = [nbformat.v4.new_code_cell(block), *others, before, *demos, after]

    cells = {cell.id: cell for cell in execute(notebook, tmp_path).cells}

    assert text_of(cells[before.id]) == text_of(cells[after.id]), "a demo bound a global name"
    for name in lesson.exercises:
        assert f"✓ {name}" in text_of(cells[f"test_{name}"])
        assert "(practice tests)" in text_of(cells[f"test_{name}"])
    outputs = [output for demo in demos for output in cells[demo.id].outputs]
    assert not any("This demo" in output.get("text", "") for output in outputs)
    assert [o.text for o in outputs if o.get("name") == "stderr"] == []
    assert any("image/png" in output.get("data", {}) for output in outputs)

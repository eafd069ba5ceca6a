"""The welcome page: progress, and its renewal in a folder that a learner already has."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output
from typer.testing import CliRunner

from partition_grader.cli.app import build_app
from partition_grader.lessons.catalog import CHECKOUT, find_lesson
from partition_grader.study import welcome
from partition_grader.study.progress import standing, table
from tests.running import edit

FIRST, FIFTH = find_lesson("01"), find_lesson("05")
RELEASED = Path(__file__).parents[1] / "stored" / "welcome-1.ipynb"


@pytest.fixture
def folder(tmp_path):
    for lesson in FIRST, FIFTH:
        shutil.copyfile(lesson.copy_in(CHECKOUT / "exercises"), lesson.copy_in(tmp_path))
    return tmp_path


def cells_of(folder):
    page = nbformat.read(folder / welcome.WELCOME, 4)
    nbformat.validate(page)
    return page.cells


def test_progress_reads_verdicts_as_any_release_saved_them(folder):
    work = nbformat.read(FIRST.copy_in(folder), 4)
    cells = {cell.id: cell for cell in work.cells}
    printed = "\rChecking normalize: case 2 of 9 \r    \r✓ normalize   2.5 / 2.5   (full tests)\n"
    cells["test_normalize"].outputs = [new_output("stream", text=printed)]
    for name, text in {
        "softmax": "✗ softmax   3.5 / 4   (full tests)\n  Your code printed:\n    ✓ softmax   4",
        "log_partition": "○ log_partition   not answered yet   (full tests)",
        "q_three_z": "✓ `q_three_z`   1 / 1",
    }.items():
        cells[f"test_{name}"].outputs = [new_output("display_data", {"text/plain": text})]
    nbformat.write(work, FIRST.copy_in(folder))
    marks = {name: mark for name, mark in standing(folder, FIRST).marks.items() if mark != "○"}
    assert marks == {"normalize": "✓", "softmax": "✗", "q_three_z": "✓"}
    assert "1. Normalising scores: exercises 1 / 4, questions 1 /" in table(folder)["text/plain"]


def test_prose_counts_once_it_is_written(folder):
    name = next(q for q in FIFTH.questions if FIFTH.key(q).form.kind == "written")
    assert standing(folder, FIFTH).marks[name] == "○"
    edit(FIFTH.copy_in(folder), **{name: "My attempt."})
    assert standing(folder, FIFTH).marks[name] == "✓"


def test_a_damaged_or_missing_lesson_costs_only_its_row(folder):
    FIRST.copy_in(folder).write_text("{")
    text = table(folder)["text/plain"]
    assert "truncated or damaged" in text and "does not exist" in text
    assert f"exercises 0 / {len(FIFTH.exercises)}" in text


def test_an_exercise_that_an_older_copy_lacks_is_named_and_not_counted(folder):
    path, had = FIFTH.copy_in(folder), len(FIFTH.exercises) - 1
    work = nbformat.read(path, 4)
    work.cells = [cell for cell in work.cells if "diagnose_steps" not in cell.source]
    nbformat.write(work, path)
    [row] = (row for row in table(folder)["text/plain"].splitlines() if row.startswith("5."))
    assert f"exercises 0 / {had}" in row and "lacks diagnose_steps" in row
    said = CliRunner().invoke(build_app(), ["check", str(path)]).stdout
    assert f"0 / {had} " in said and "not counted: diagnose_steps" in said


@pytest.mark.parametrize("note", ["", "\n\nMy own note."])
def test_the_first_releases_page_is_renewed_and_keeps_what_the_learner_wrote(folder, note):
    old = nbformat.read(RELEASED, 4)
    old.cells[0].source += note
    old.cells.append(new_code_cell("print(2)", outputs=[new_output("stream", text="2\n")]))
    nbformat.write(old, folder / welcome.WELCOME)
    welcome.renew(folder)
    once = cells_of(folder)
    assert "0 / 4" in once[1].outputs[0].data["text/html"]
    assert [cell.source for cell in once[3:]] == [c.source for c in old.cells[not note :]]
    assert once[-1].outputs == old.cells[-1].outputs
    welcome.renew(folder)
    assert cells_of(folder) == once


def test_a_later_wording_replaces_this_one(folder, monkeypatch):
    welcome.renew(folder)
    (folder / "welcome.md").write_text("Above\nPROGRESS\nBelow")
    monkeypatch.setattr(welcome, "SOLUTIONS", folder)
    welcome.renew(folder)
    assert [cell.source for cell in cells_of(folder)[::2]] == ["Above", "Below"]


@pytest.mark.parametrize("text", ["", '{"cells": "my notes', "[]", json.dumps({"cells": 3})])
def test_a_damaged_page_goes_to_the_backups(folder, text):
    (folder / welcome.WELCOME).write_text(text)
    welcome.renew(folder)
    assert [path.read_text() for path in folder.glob("backups/*")] == [text]
    assert len(cells_of(folder)) == 3

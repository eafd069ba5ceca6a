"""Demos: what they ask for, and the folded picture that follows an experiment."""

import ast
import re

import pytest

from partition_grader.lessons.assembling import demo_cells, source_notebook
from partition_lab import demos
from tests.lessons.suites import every_lesson


@pytest.fixture(autouse=True)
def fresh_kernel(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(demos, "_scopes", {})


def names_of(source):
    names = {"__name__": "__main__"}
    exec(source, names)
    return names


@every_lesson
def test_a_demo_names_just_the_exercises_that_it_calls(lesson):
    for _, names, source in (cell for cell in lesson.cells if cell.kind == "demo"):
        used = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        assert set(names.split()) == used & set(lesson.exercises)


@every_lesson
def test_plotting_code_is_folded_and_nothing_else_is(lesson):
    for cell in source_notebook(lesson).cells:
        folded = cell.metadata.get("jupyter", {}).get("source_hidden", False)
        if cell.source.startswith("%%demo") and re.search(r"\bfigure\(", cell.source):
            assert folded, cell.source
        assert not folded or cell.source.split("\n")[0].endswith("--picture")


def test_a_demo_splits_at_its_picture():
    shown, folded = demo_cells(["softmax"], "p = softmax(a)\n\n### PICTURE\nplot(p)")
    assert shown.source == "%%demo softmax\np = softmax(a)"
    assert folded.source.startswith("%%demo softmax --picture\n")
    assert folded.source.endswith("\nplot(p)")


def test_a_picture_draws_its_own_experiment_after_another_has_run(capsys):
    names = names_of("def normalize(scores): return scores / sum(scores)")
    demos.run_demo(["normalize"], "x = 1", names)
    demos.run_demo([], "x = 2", names)
    demos.draw_picture(["normalize"], "print(x)", names)
    assert capsys.readouterr().out == "1\n"
    assert "x" not in names


def test_a_picture_asks_for_its_experiment(capsys):
    demos.draw_picture([], "print(x)", {})
    demos.run_demo([], "y = 1", {})
    demos.draw_picture([], "print(x)", {})
    assert capsys.readouterr().out.count("Run that one first") == 2


def test_a_picture_never_shows_results_from_before_a_failure(capsys):
    demos.run_demo([], "x = 1", {})
    demos.run_demo([], "x = 1 / 0", {})
    assert "ZeroDivisionError" in capsys.readouterr().out
    demos.draw_picture([], "print(x)", {})
    assert capsys.readouterr().out == ""


def test_a_demo_asks_for_the_unanswered_exercise_that_an_answer_calls(capsys):
    names = names_of(
        "def log_partition(a): raise NotImplementedError()\ndef softmax(a): return log_partition(a)"
    )
    demos.run_demo(["softmax"], "print('ran')", names)
    assert capsys.readouterr().out.startswith("This demo needs your answer to `log_partition`.")


def test_a_demo_in_a_kernel_that_has_not_run_the_answers_says_so(capsys):
    demos.run_demo(["softmax"], "softmax([1, 2])", names_of(""))
    assert capsys.readouterr().out == "This demo needs `softmax`. Run the cells above it first.\n"


def test_example_arguments_are_the_students_to_change():
    moves, *_ = demos.example("diagnose_steps")
    moves[:] = 0
    assert demos.example("diagnose_steps")[0].sum(axis=2) == pytest.approx(1)

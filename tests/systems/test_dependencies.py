"""What pyproject.toml declares is all that we import, and its lowest versions are enough."""

import ast
import re
import sys
import tomllib
import zipfile
from importlib import metadata

import pytest

from partition_grader.course.config import Course
from partition_grader.lessons.catalog import CHECKOUT, find_lesson, lessons
from partition_grader.lessons.worked import worked_program
from tests.course.helpers import OVERFLOWS, TWO, full_marks, hand_in, scores, solved
from tests.systems.environments import assert_a_solved_handout_runs, new_environment, run

OURS = {"partition_grader", "partition_lab", "partition_reference"}
IMPORT_ALL = """
import importlib, pkgutil, sys
for name in sys.argv[1:]:
    for module in pkgutil.walk_packages(importlib.import_module(name).__path__, name + "."):
        importlib.import_module(module.name)
"""


def normal(requirement):
    return re.split(r"[^\w.-]", requirement)[0].lower().replace("_", "-")


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_all_that_is_imported_is_declared_with_a_lowest_version():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    extras = [lines for name, lines in project["optional-dependencies"].items() if name != "test"]
    declared = sum(extras, project["dependencies"])
    assert [line for line in declared if ">=" not in line] == []
    folders = "autograder", "reference", "exercises/partition_lab"
    paths = [path for folder in folders for path in (CHECKOUT / folder).rglob("*.py")]
    modules = {name for path in paths for name in imported(path)} - sys.stdlib_module_names - OURS
    providers = metadata.packages_distributions()
    needed = {normal(providers.get(name, [name])[0]) for name in modules}
    assert needed - set(map(normal, declared)) == set()


@pytest.fixture(scope="module")
def lowest(tmp_path_factory):
    """A Python with our wheel, and the lowest version of each dependency."""
    install = "--resolution", "lowest-direct", "-r", CHECKOUT / "pyproject.toml", CHECKOUT
    return new_environment(tmp_path_factory.mktemp("lowest"), "3.11", *install)


@pytest.mark.slow
def test_every_module_loads_and_every_solution_passes_the_full_tests(lowest, tmp_path):
    assert run(lowest, "-c", "import numpy; print(numpy.__version__)").startswith("1.26")
    run(lowest, "-c", IMPORT_ALL, *OURS, cwd=tmp_path)
    for lesson in lessons():
        (tmp_path / f"l{lesson.name}.py").write_text(worked_program(lesson), encoding="utf-8")
    said = run(lowest, "-m", "partition_grader", "check", *tmp_path.glob("*.py"), "--json")
    assert said.count('"status": "passed"') == sum(len(lesson.exercises) for lesson in lessons())


@pytest.mark.slow
@pytest.mark.parametrize("number", ["02", "03", "11"])  # tables, widgets and contour plots
def test_a_solved_handout_runs(lowest, number, tmp_path):
    assert_a_solved_handout_runs(lowest, find_lesson(number), tmp_path)


@pytest.mark.slow
def test_a_course_from_its_start_to_its_grades(lowest, tmp_path):
    def lab(*arguments):
        return run(lowest, "-m", "partition_grader", *arguments, cwd=tmp_path)

    assert "--lessons" in lab("course", "init", "--help")
    lab("course", "init", ".", "--lessons", "01,02")
    course = Course.open(tmp_path)
    hand_in(course, "ann", solved(course, "ann"))
    run(lowest, "-m", "nbgrader", "autograde", course.find_lesson("01"), cwd=tmp_path)
    hand_in(course, "bob", solved(course, "bob", softmax=OVERFLOWS))
    hand_in(course, "bob", solved(course, "bob", TWO), TWO)
    lab("grade")
    assert scores(course)["ann"] == full_marks(course) != scores(course)["bob"]
    assert "2 final" in lab("export", "csv", "01")
    lab("export", "feedback", "01", "-o", "feedback.zip")
    assert len(zipfile.ZipFile(tmp_path / "feedback.zip").namelist()) == 2
    lab("report", "02", "-o", "report.html")
    assert "<math" in (tmp_path / "report.html").read_text(encoding="utf-8")

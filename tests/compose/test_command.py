"""`course compose`, to the grades and pages that come of it."""

import json
import random
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from partition_grader.course.compose.composing import compose
from partition_grader.course.grades import result_files
from partition_grader.course.marking.rubrics import read_rubric
from partition_grader.course.release.keys import Amendment
from partition_grader.course.release.releasing import release
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from tests.course import helpers
from tests.course.homework import run
from tests.running import execute, partition_lab, text_of

HW3 = "normalize", "log_z_gradient", "cd_gradient", "sml_gradient", "q_three_b"
ITEMS = [name for lesson in catalog.lessons() for name in lesson.items]
MINE = [
    "import numpy as np\n\n\ndef well(x):\n    return x**3 - x",
    '''# exercise: law_after
def law_after(x, gradient, rng):
    """Returns x_new."""
    ### BEGIN SOLUTION
    return x - np.loadtxt("rate.txt") * gradient(x) + rng.normal(size=x.shape)
    ### END SOLUTION
### BEGIN CASES
def case(rng):
    return rng.normal(size=3), well
### END CASES''',
    '# question: q_twice\nPROMPT = "Twice <<a>>?"\nNUMBERS = {"a": range(2, 90)}\n'
    "ANSWER = lambda a: 2 * a",
]


@pytest.fixture
def course(tmp_path_factory):
    return helpers.new_course(tmp_path_factory.getbasetemp())


def assert_its_solutions_get_full_marks(course, name):
    helpers.hand_in(course, "ada", course.notebook("source", name).read_bytes(), name)
    helpers.hand_in(course, "bo", course.notebook("release", name).read_bytes(), name)
    helpers.grade(course, name)
    solved, blank = (result_files.read(course, name, student) for student in ("ada", "bo"))
    assert {item.status for item in solved.items} <= {"passed", "manual"}
    assert blank.graded and blank.score == 0


@pytest.mark.slow
def test_a_homework_from_four_lessons(course, tmp_path):
    done = partition_lab("course", "compose", "hw3", *HW3, "--total", 100, cwd=course.root)
    assert done.returncode == 0, done.stderr
    assert "because those need them: hidden_probabilities, visible_probabilities" in done.stdout
    assert "It should take about" in done.stdout
    tasks = Scheme(course.scheme("hw3")).tasks
    assert sum(task.points for task in tasks) == pytest.approx(100)
    assert {*HW3} < {task.name for task in tasks} and "softmax" not in {t.name for t in tasks}
    assert_its_solutions_get_full_marks(course, "hw3")
    for command in "handout", "gradescope", "report", "export feedback":
        run(course, *command.split(), "hw3")

    # As on Colab: the notebook beside its zip. Every check passes, and every demo draws.
    handout = (course.root / "handouts" / "hw3.zip").rename(tmp_path / "hw3.zip")
    assert b"BEGIN SOLUTION" not in zipfile.ZipFile(handout).read("hw3.ipynb")
    notebook = nbformat.read(course.notebook("source", "hw3"), 4)
    for cell in notebook.cells:
        cell.source = cell.source.partition("### BEGIN HIDDEN")[0]
    texts = {cell.id: text_of(cell) for cell in execute(notebook, tmp_path).cells}
    assert all("✓" in texts[f"test_{name}"] for name in HW3[:4])
    assert not any("This demo" in text for text in texts.values())


@pytest.mark.slow
def test_private_items_compose_and_the_result_can_be_edited(course):
    cells = [new_markdown_cell("# Mine"), *map(new_code_cell, MINE)]
    path = course.notebook("source", "mine")
    path.parent.mkdir()
    nbformat.write(new_notebook(cells=cells), path)
    path.with_name("rate.txt").write_text("0.5")
    assert release(course, "mine")
    assert compose(course, "hw", ["law_after", "Q_Twice", "softmax"], title="Homework 1")
    with pytest.raises(UserError, match="each bring an item called law_after"):
        compose(course, "both", ["mine", "05"])
    released = course.notebook("release", "hw").read_text(encoding="utf-8")
    assert "def law_after(x, gradient, rng)" in released  # and not lesson 5's
    assert "Homework 1" in released and not any(x in released for x in ("ANSWER =", "def case"))

    path = course.notebook("source", "hw")
    path.write_text(path.read_text().replace("Homework 1", "Homework one"))
    assert release(course, "hw")
    assert "Homework one" in course.notebook("release", "hw").read_text(encoding="utf-8")
    assert_its_solutions_get_full_marks(course, "hw")
    listed = run(course, "course", "items", "mine").splitlines()
    assert [line.split() for line in listed[1:]] == [
        ["law_after", "exercise", "4"],
        ["q_twice", "question", "1"],
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_mixture(course, seed):
    words = random.Random(seed).sample(ITEMS, 2 + 2 * seed) + ["01"] * (seed == 0)
    assert compose(course, "mix", words, total=50)
    assert_its_solutions_get_full_marks(course, "mix")


def test_one_question_and_what_is_refused(course):
    before = helpers.contents(course.root / "source")
    for name, words, message in [
        ("hw", ["normalise"], "normalize"),
        ("softmax", ["normalize"], "name comes first"),
        ("5", ["normalize"], "name comes first"),
        ("../hw", ["normalize"], "cannot name"),
        (helpers.ONE, ["normalize"], "may hold your edits"),
    ]:
        with pytest.raises(UserError, match=message):
            compose(course, name, words)
    with pytest.raises(UserError):
        compose(course, "hw", ["q_three_b"], total=-1)
    assert helpers.contents(course.root / "source") == before

    assert compose(course, "hw", ["q_three_b"], total=7)
    cells = json.loads(course.notebook("release", "hw").read_bytes())["cells"]
    assert any("(7 points" in "".join(cell["source"]) for cell in cells)


def test_a_question_brings_its_mended_key(course):
    def answers():
        key = helpers.key(course, "q_three_z", "hw")
        return [key.values[0][0], *(other[0] for other in key.accepted)]

    run(course, "course", "accept", "01", "q_three_z", 21, "--only")
    said = run(course, "course", "compose", "hw", "q_three_z")
    assert f"q_three_z takes 21, as it does in {helpers.ONE}" in said and answers() == [21]

    run(course, "course", "accept", "hw", "q_three_z", 22)
    said = run(course, "course", "accept", "01", "q_three_z", 23)
    assert "hw has q_three_z too" in said and answers() == [21, 22]
    shutil.rmtree(course.folder("source", "hw"))
    assert compose(course, "hw", ["q_three_z"]) and answers() == [21, 23, 22]
    run(course, "course", "accept", "hw", "q_three_z", "--reset")
    assert answers() == [20]


def test_a_private_question_brings_its_mended_key(course):
    path = course.notebook("source", "mine")
    path.parent.mkdir()
    nbformat.write(new_notebook(cells=[new_code_cell(MINE[2])]), path)
    assert release(course, "mine", amendment=Amendment("q_twice", "3 * a", only=True))
    assert compose(course, "hw", ["q_twice"]) and release(course, "hw")
    key = helpers.key(course, "q_twice", "hw")
    assert [values[0] for values in key.values] == [3 * numbers["a"] for numbers in key.numbers]


def test_a_written_question_brings_its_edited_rubric(course):
    lines = "- 1.5: names the sum\n- 0.5: counts the words\n- -0.5: rambles"
    edited = f"## {helpers.WRITTEN} (2 points)\n\n{lines}\n\nBe kind."
    course.rubric(helpers.TWO).write_text(edited)
    assert compose(course, "hw", [helpers.WRITTEN]) and release(
        course, "hw", worth={helpers.WRITTEN: 4}
    )
    scheme = Scheme(course.scheme("hw"))
    rubric = read_rubric(course, scheme, scheme.tasks[scheme.names.index(helpers.WRITTEN)])
    assert [(line.points, line.text) for line in rubric.lines] == [
        (3, "names the sum"),
        (1, "counts the words"),
        (-1, "rambles"),
    ]
    assert (rubric.model, rubric.notes) == (
        helpers.key(course, helpers.WRITTEN, "hw").why,
        "Be kind.",
    )

"""The solutions handout."""

import html
import re

import pytest

from partition_grader.errors import UserError
from partition_grader.lessons import catalog
from partition_grader.lessons.worked import worked_cells
from tests.lms.classroom import run
from tests.pages.marked_class import stays_text

NEVER = r"###|BEGIN|hidden_test|_find_helper|check\(\"|%%demo|# exercise|PROMPT|builds on:|<<\w"


def handout(course, lesson, folder):
    run("export", "solutions", lesson, "--course", course.root, "-o", folder / "page.html")
    body = (folder / "page.html").read_text(encoding="utf-8").partition("<body>")[2]
    text = html.unescape(re.sub(r"<[^>]*>", "", body))
    assert not re.findall(NEVER, text)
    return text


@pytest.mark.parametrize("number", ["2", "05"])  # one that the course has, and one that it has not
def test_a_public_lesson_has_every_solution_and_answer(own_course, tmp_path, number):
    lesson, text = catalog.find_lesson(number), handout(own_course, number, tmp_path)
    assert all(worked_cells(lesson)[name] in text for name in lesson.exercises)
    assert all(name in text for name in lesson.questions) and "$" not in text
    assert text.count("Answer: ") + text.count("Model answer") == len(lesson.questions)


def test_a_private_lesson_shows_no_cases(own_course, tmp_path, page):
    text = handout(own_course, "mine", tmp_path)
    assert "return x / 2" in text and "Answer: D or B" in text and "<b>so</b>" in text
    assert text.count("What did you learn?") == text.count("That Z is dear.") == 1
    assert "7171" not in text and "to do" not in text
    stays_text(page, tmp_path / "page.html")


def test_a_composed_lesson_has_its_own_points_and_keys(own_course, tmp_path):
    text = handout(own_course, "hw", tmp_path)
    assert "q_three_b5 points" in text and "Answer: 0.7 (from 0.693 to 0.707)" in text
    with pytest.raises(UserError, match="no lesson called"):
        handout(own_course, "hw9", tmp_path)


def test_the_guides_commands_write_the_files_that_it_names(own_course, tmp_path):
    guide = (catalog.CHECKOUT / "docs/classroom.md").read_text(encoding="utf-8")
    for line in re.findall(r"^partition-lab (.*)", guide, re.MULTILINE):
        output = tmp_path / "page.html" if "solutions" in line else tmp_path
        run(*line.split(), "--course", own_course.root, "-o", output)
    named = set(re.findall(r"`(quiz1-[\w.]+)`", guide))
    assert len(named) == 5 and named <= {path.name for path in tmp_path.iterdir()}

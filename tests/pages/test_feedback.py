"""The page that a student gets, by each way of making it."""

import html
import json
import re
import shutil
import zipfile
from datetime import datetime
from pathlib import Path

import pytest

from partition_grader.course.config import CONFIG, Course
from partition_grader.course.exports.feedback_page import FeedbackPages
from partition_grader.course.grades.final import standings
from partition_grader.course.grades.marks import ManualMark, set_marks
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from partition_grader.lessons.worked import worked_cells
from partition_grader.pages.markup import inline
from partition_grader.questions import Key, fill
from tests.course.helpers import TWO, WRITTEN, grade, gradebook, hand_in, nbgrader
from tests.lms.classroom import run
from tests.pages.marked_class import ANSWERS, stays_text


def page_of(course, student, answers=False):
    return FeedbackPages(course, TWO, answers).page(standings(course, TWO, student)[student])


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


def test_the_first_screen_has_the_grade_and_what_was_lost(course, page, tmp_path):
    assert "Not final yet" in page_of(course, "ann_lee")
    comment = "Say how often $Z$ is needed."
    set_marks(course, TWO, [ManualMark("ann_lee", WRITTEN, 0.5, comment)])
    with (course.root / CONFIG).open("a") as config:
        config.write('c.LateSubmissionPlugin.penalty_method = "zero"\n')
    standing = standings(course, TWO)["ann_lee"]
    (path := tmp_path / "ann.html").write_text(page_of(course, "ann_lee"), "utf-8")
    stays_text(page, path)
    assert page.inner_text("#final") == f"{standing.score:g} / {standing.max_score:g}"
    assert page.locator("#lost code:first-child:not(.reason *)").all_inner_texts() == [
        "word_log_scores",
        WRITTEN,
    ]
    (item,) = (item for item in standing.result.items if item.name == "word_log_scores")
    lost = page.inner_text("#lost")
    assert item.hint.replace("`", "") in lost and "Say how often" in lost
    box = page.locator("#summary").bounding_box()
    assert box["y"] + box["height"] < 700 and "final yet" not in page.inner_text("body")
    below = page.inner_text("#item-test_word_log_scores")
    assert "# my own line" in below and "Smallest case found" in below
    assert page.locator(f"#item-{WRITTEN} .quoted math").count() == 2

    with gradebook(course) as book:
        book.find_assignment(TWO).duedate = datetime(2027, 1, 1)
        book.find_submission(TWO, "ann_lee").timestamp = datetime(2027, 1, 2)
        book.db.commit()
    late = words(page_of(Course.open(course.root), "ann_lee"))
    assert f"Final score0 / {standing.max_score:g} −{standing.score:g}Late" in late


def test_a_page_is_short_and_does_not_say_yet(course):
    blank = course.notebook("release", TWO).read_bytes()
    hand_in(course, "gus", blank, TWO)
    grade(course, TWO)
    text = words(page_of(course, "gus").partition("<body")[2])
    assert "No answer was given" in text and not re.search(r"\byet\b|Test cell", text)
    assert len(words(page_of(course, "ann_lee").partition("<body")[2]).split()) < 2_000


def test_what_a_student_wrote_stays_text(course, page, tmp_path):
    (path := tmp_path / "cy.html").write_text(page_of(course, "cy_costa"), "utf-8")
    stays_text(page, path)
    assert "<script>document.title" in page.inner_text("body")
    assert page_of(course, "bo_berg").count("<img") == 1


def test_answers_are_shown_only_when_asked_for(course):
    secrets = [worked_cells(catalog.find_lesson(TWO))["importance_z"].splitlines()[-1].strip()]
    for key in (t.graded for t in Scheme(course.scheme(TWO)).tasks if isinstance(t.graded, Key)):
        numbers = key.numbers[0] if key.numbers else {}
        texts = [fill(key.why, numbers), *(option.why for option in key.options)]
        texts += [line.partition(":")[2] for line in key.rubric]
        secrets += [words(inline(text)) for text in texts if text]
    blank, shown = (words(page_of(course, "ed_blank", answers)) for answers in (False, True))
    right = words(page_of(course, "di_diaz"))
    assert [secret for secret in secrets if secret not in shown] == []
    assert [secret for secret in secrets if secret in blank] == []
    assert [secret for secret in secrets[1:] if secret in right] == []
    assert "answered yet" not in blank and "No answer was given" in blank
    assert "SOLUTION" not in shown and "hidden_test" not in shown


def test_work_that_was_settled_by_hand_reads_as_graded(course):
    held = page_of(course, "flo_cut")
    assert "truncated" in held and "Final score" not in held
    tasks = Scheme(course.scheme(TWO)).tasks
    set_marks(course, TWO, [ManualMark("flo_cut", task.cell, task.points / 2) for task in tasks])
    text = words(page_of(course, "flo_cut"))
    assert f"Final score{sum(task.points for task in tasks) / 2:g} /" in text
    assert not re.search("not final|not graded|YOUR CODE", text, re.IGNORECASE)


def test_results_that_kept_only_a_text_give_the_same_page(course):
    now = words(page_of(course, "ann_lee"))
    path = course.results(TWO) / "ann_lee.json"
    result = json.loads(path.read_bytes())
    later = {"code", "place", "given", "note", "example", "asked", "reply", "why"}
    result["items"] = [{k: v for k, v in x.items() if k not in later} for x in result["items"]]
    path.write_text(json.dumps({**result, "rules": 1}))
    then = words(page_of(course, "ann_lee"))
    for part in "# my own line", "Smallest case found", "Each step needs", "Hint":
        assert then.count(part) == now.count(part) > 0


def test_nbgrader_and_export_give_the_same_fresh_page(course, tmp_path):
    folder = course.folder("feedback", TWO, "di_diaz")
    folder.mkdir(parents=True)
    (folder / f"{TWO}.html").write_text("stale")
    set_marks(course, TWO, [ManualMark(student, WRITTEN, 1) for student in ANSWERS])
    nbgrader(course.root, "generate_feedback", TWO, "--FeedbackPage.answers=True")
    said = run(
        "export", "feedback", "2", "--answers", "--course", course.root, "-o", tmp_path / "f.zip"
    )
    page = zipfile.ZipFile(tmp_path / "f.zip").read(f"di_diaz/{TWO}_feedback.html")
    assert page == (folder / f"{TWO}.html").read_bytes() and b"Model answer" in page
    assert "with 5 feedback pages" in said and "flo_cut" in said


@pytest.mark.slow
def test_a_course_from_the_first_release_gets_the_page_from_nbgrader(tmp_path):
    shutil.unpack_archive(Path(__file__).parents[1] / "stored" / "format-1.zip", tmp_path)
    course = Course.open(tmp_path / "course")
    before = {student: page_of(course, student) for student in course.students(TWO, "autograded")}
    assert any("Your code" in page and "Final score" in page for page in before.values())
    run("grade", "2", "--course", course.root)
    nbgrader(course.root, "generate_feedback", TWO)
    for student, page in before.items():
        assert (course.folder("feedback", TWO, student) / f"{TWO}.html").read_text("utf-8") == page

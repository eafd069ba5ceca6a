"""Due dates, late rules, and what the instructor is told of them."""

import re

import pytest

from partition_grader.course.config import Course
from partition_grader.course.exports.feedback_page import FeedbackPages
from partition_grader.course.exports.report_summary import summarize
from partition_grader.course.grades.final import standings
from partition_grader.errors import UserError
from partition_grader.lessons.catalog import CHECKOUT
from tests.course.helpers import gradebook
from tests.course.homework import HW, LATE, run, submit, with_deadline
from tests.lms.classroom import zipped

BLANK = {"q_why": "YOUR ANSWER HERE"}


def test_a_due_date_counts_at_once(hw):
    course = with_deadline(hw)
    submit(course, "ann", "2030-02-01 22:30:00 UTC", **BLANK)
    run(course, "course", "due", HW, "2030-02-01 23:00 Europe/Paris")
    assert "1 with a late penalty" in run(course, "grade")
    assert standings(course, HW)["ann"].score == 0
    assert "2030-02-01 22:59 UTC" in run(course, "course", "due", HW, "2030-02-01 23:59 +01:00")
    with gradebook(course) as book:
        assert book.find_submission(HW, "ann").late_submission_penalty == 0
    assert standings(course, HW)["ann"].score == 6
    with pytest.raises(UserError, match="a time and a zone"):
        run(course, "course", "due", HW, "2030-02-01 23:59")


def test_the_late_rule_of_the_guide(hw):
    guide = (CHECKOUT / "docs/grading.md").read_text(encoding="utf-8")
    with (hw.root / "nbgrader_config.py").open("a") as file:
        file.write(re.search(r"```python\n(import math.*?)```", guide, re.S)[1])
    course = Course.open(hw.root)
    submit(course, "ann", "2030-02-02 13:00:00 UTC", **BLANK)
    run(course, "course", "due", HW, "2030-02-01 12:00 UTC")
    run(course, "grade")
    assert standings(course, HW)["ann"].score == pytest.approx(6 * 0.8)


def test_a_page_that_is_not_final_counts_the_penalty(hw):
    course = with_deadline(hw)
    submit(course, "ann", LATE)
    run(course, "grade")
    assert "0 of 8 points so far" in FeedbackPages(course, HW).page(standings(course, HW)["ann"])


def test_a_late_upload_over_one_that_was_on_time(hw, tmp_path):
    course, name = with_deadline(hw), "eddyed{}_105_{}_a.ipynb"
    run(course, "course", "due", HW, "2030-02-01 12:00 UTC")
    for upload, mark in enumerate(["", "_LATE"], 1):
        path = submit(course, "draft", **BLANK, q_pick=f'q_pick = "A"  # {upload}')
        download = zipped({name.format(mark, upload): path.read_bytes()}, tmp_path / "d.zip")
        path.unlink()
        path.parent.rmdir()
        run(course, "collect", HW, download)
        run(course, "submissions", HW, "Ed Eddy", "--time", f"2030-02-0{upload} 10:00 UTC")
    assert "--use 1" in " ".join(run(course, "grade").split())
    assert summarize(course, HW).late == ["eddyed_105"]

    run(course, "course", "extend", HW, "Ed Eddy", "--days", 2)
    assert standings(course, HW)["eddyed_105"].attention == []
    assert summarize(course, HW).late == []

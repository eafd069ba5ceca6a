import pytest

from partition_grader.course.exports.report_summary import Topic, summarize
from partition_grader.course.grades.final import CellScore
from partition_grader.course.grades.marks import ManualMark, set_marks
from partition_grader.errors import UserError
from partition_grader.grading.results import Item
from tests.course.helpers import TWO, WRITTEN, new_course
from tests.lms.classroom import LESSON, NO_SHIFT, answered, graded_class, run, zipped
from tests.pages.marked_class import stays_text


@pytest.fixture
def graded(tmp_path_factory):
    return graded_class(tmp_path_factory.getbasetemp())


def numbers(students):
    return {int(student.rpartition("_")[2]) - 5000 for student in students}


def test_the_counts_are_those_of_the_class(graded):
    course, students, _ = graded
    summary = summarize(course, LESSON)
    sound = [student for student in students if student.lost is not None]
    logits = {student.number for student in sound if student.number % 5 in (1, 4)}
    assert sorted(summary.scores) == sorted(summary.max_score - s.lost for s in sound)
    assert (summary.handed_in, sum(summary.histogram)) == (29, 27)
    weakest, commonest = summary.weakest[0], summary.misconceptions[0]
    assert (weakest.name, weakest.missed, weakest.judged) == ("q_three_b", len(logits), 27)
    assert (commonest.cause, numbers(commonest.students)) == ("scores as logits", logits)
    assert numbers(summary.attention) == {10, 11} and numbers(summary.late) == {13}
    callers = summary.libraries.pop(("log_partition", "scipy.special.logsumexp"))
    assert numbers(callers) == set(range(3, 30, 5)) and not summary.libraries


def test_the_first_screen_says_what_to_teach_again(graded, page, tmp_path):
    run("report", "--course", graded[0].root, "-o", tmp_path / "report.html")
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto((tmp_path / "report.html").as_uri())
    assert fetched == [page.url]
    first = page.locator(".teach li").first.inner_text()
    assert "q_three_b" in first and "11 × scores as logits" in first
    box = page.locator(".first").bounding_box()
    assert box["y"] + box["height"] <= 720
    assert "truncated" in page.locator(".attention").inner_text()
    page.set_viewport_size({"width": 400, "height": 720})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


def test_aspects_and_students_own_text(tmp_path_factory, tmp_path):
    course = new_course(tmp_path_factory.getbasetemp())
    with pytest.raises(UserError, match="Nothing has been handed in"):
        run("report", "--course", course.root)
    tag = "<script>alert(1)</script>"
    work = {"a_1_1_a.ipynb": answered(course, tag, softmax=NO_SHIFT)}
    work["b_2_2_b.ipynb"] = answered(course, tag)
    run("collect", "1", zipped(work, tmp_path / "d.zip"), "--course", course.root)
    run("report", "--course", course.root)
    assert "Nothing has been graded yet" in (course.root / "report.html").read_text("utf-8")
    run("grade", "1", "--course", course.root)
    run("report", "--course", course.root)
    text = (course.root / "report.html").read_text("utf-8")
    assert "<script" not in text and "&lt;script&gt;" in text and "1 × no shift" in text
    (softmax,) = summarize(course, LESSON).weakest
    assert {tuple(passes) for passes in softmax.aspects.values()} == {(True, True), (False, True)}


def test_a_question_is_ranked_only_once_half_its_answers_are_marked(course, page, tmp_path):
    def ranked():
        return {
            topic.name: (topic.missed, topic.judged) for topic in summarize(course, TWO).weakest
        }

    set_marks(course, TWO, [ManualMark("ann_lee", WRITTEN, 0)])
    assert WRITTEN not in ranked()
    run("report", "--course", course.root, "-o", tmp_path / "report.html")
    stays_text(page, tmp_path / "report.html")
    assert "1 of 4 answers marked" in page.inner_text(".rates")
    assert page.locator(".teach math").count() > 0 and "$" not in page.inner_text("body")
    cut = "all => all.filter(x => x.scrollHeight > x.clientHeight + 2).length"
    assert page.locator(".subject, td").evaluate_all(cut) == 0
    set_marks(course, TWO, [ManualMark("bo_berg", WRITTEN, 2)])
    assert ranked()[WRITTEN] == (2, 3)


def test_two_slips_at_once_count_for_each():
    topic = Topic("f", "exercise", "", 1)
    for student, cause in ("ann", "k + 1 + b"), ("bo", "b"):
        item = Item("f", "exercise", "failed", 0, 1, cause=cause, hint=f"Hint on {cause}")
        topic.add(student, CellScore("test_f", 0, False, False), item)
    found = [(one.cause, one.students, one.hint) for one in topic.misconceptions]
    assert found == [("b", ["ann", "bo"], "Hint on b"), ("k + 1", ["ann"], "Hint on k + 1 + b")]

"""Marking by question: from the pages, through a browser and the markers' files, to the grades."""

import html
import json
import re
import zipfile

import pytest

from partition_grader.course.grades.final import standings
from partition_grader.course.marking.answers import aliases, written_tasks
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from tests.course.helpers import (
    TWO,
    WRITTEN,
    blank,
    cell,
    grade,
    gradebook,
    hand_in,
    mark_by_hand,
    new_cell,
    new_course,
)
from tests.lms.classroom import read_rows, run, write_rows, zipped
from tests.pages.marked_class import ANSWERS, saved, stays_text, work, write_pages

RUBRIC = (
    f"## {WRITTEN}\n\n**Model answer.** It needs $Z$.\n\n- 1: what\n- 0.5: when\n- 0.5: how much\n"
)


def marks(course):
    found = standings(course, TWO).items()
    given = ((student, m) for student, one in found for m in one.marks if m.cell == WRITTEN)
    return {student: (m.score, m.comment) for student, m in given if m.by_hand and not m.awaited}


def take(course, *arguments):
    return run("mark", "import", *arguments, "--course", course.root)


@pytest.fixture
def returned(course, tmp_path):
    """Writes the file that a marker would save, with a score and a comment for each student."""
    (path,), _ = write_pages(course)
    data = json.loads(html.unescape(re.search(r'data-page="(.*?)"', path.read_text("utf-8"))[1]))
    task = next(t for t in written_tasks(Scheme(course.scheme(TWO))) if t.name == WRITTEN)
    students = aliases(course, TWO, task, [*ANSWERS])
    answers = {students[answer["answer"]]: answer for answer in data["answers"]}

    def write(marker, at=1, **given):
        rows = [
            {**answers[student], "score": score, "comment": comment, "ticks": {}, "at": at}
            for student, (score, comment) in given.items()
        ]
        file = tmp_path / f"{marker}{at}.json"
        file.write_text(json.dumps({**data, "marker": marker, "browser": marker, "marks": rows}))
        return file

    return write


def test_pages_are_anonymous_and_share_the_answers_out(course):
    pages, said = write_pages(course, "--markers", "Ann K,Bob")
    texts = [page.read_text("utf-8") for page in pages]
    assert [text.count("<article") for text in texts] == [2, 2]
    assert sum("It is slow." in text for text in texts) == 1
    assert re.search(r"Left out \(1\)\s+flo_cut .*truncated", said)
    for text in texts:
        assert not re.search("|".join([*ANSWERS, "Ann Lee", "def word_log_scores"]), text)
        assert "The probability of even one word" in text
    for options, why in (["--markers", "a,A"], "same name"), (["--markers", "999"], "at most"):
        with pytest.raises(UserError, match=why):
            write_pages(course, *options)
    with pytest.raises(UserError, match="Only a written question"):
        run("mark", "pages", "2", "word_log_scores", "--course", course.root)


def test_marking_from_the_keyboard(course, page, tmp_path):
    course.rubric(TWO).write_text(RUBRIC)
    (path,), _ = write_pages(course)
    stays_text(page, path)
    assert page.locator("article img").count() == page.locator("article math").count() == 1
    press, write = page.keyboard.press, page.keyboard.type

    def go_to(words):
        press("Home")
        for _ in ANSWERS:
            if words not in page.inner_text("article:visible"):
                press("Enter")

    go_to("Each step")
    write("12hcSay how oftn.")
    press("Control+Enter")
    go_to("As I drew it")
    write("fq")
    go_to("It is slow")
    write("s7\n")
    assert "2 of 4 marked" in page.inner_text("#progress")
    press("Backspace")
    write("0,5\ncToo short")
    page.reload()  # in the middle of a comment
    assert page.input_value("#score") == "0.5" and page.input_value("#comment") == "Too short"
    page.fill("#shared [type=text]", "Say how often.")
    write("\nn0")
    file = saved(page, tmp_path)
    assert "4 applied, 0 already there, 1 still to mark" in take(course, file)
    assert marks(course) == {
        "ann_lee": (1.25, "Say how often."),
        "bo_berg": (2, "Say how often."),
        "cy_costa": (0, ""),
        "di_diaz": (0.5, "Too short"),
    }

    page.evaluate("localStorage.clear()")  # as on another computer
    page.reload()
    assert "0 of 4 marked" in page.inner_text("#progress")
    page.set_input_files("#file", file)
    page.get_by_text("4 of 4 marked").wait_for()
    go_to("As I drew it")
    write("3")
    assert "1 applied, 3 already there" in take(course, saved(page, tmp_path))
    assert marks(course)["bo_berg"] == (1.5, "Say how often.")


def test_marks_in_doubt_are_listed_and_not_applied(course, returned):
    ann = returned("Ann", ann_lee=(1, "A"), bo_berg=(2, ""), cy_costa=(2.5, ""), di_diaz=(1, "x"))
    bob = returned("Bob", ann_lee=(2, "B"))
    mark_by_hand(course, "di_diaz", WRITTEN, 0.5)
    hand_in(course, "bo_berg", work(course, "bo_berg", colour="red"), TWO)
    assert re.search(r"bo_berg +The work has changed", take(course, ann, bob))
    grade(course, TWO)
    said = take(course, ann, bob)
    assert "0 applied" in said and marks(course) == {"di_diaz": (0.5, "")}
    assert re.search(r"ann_lee +Markers disagree: Ann gave 1, and Bob gave 2", said)
    assert re.search(r"bo_berg +The answer has changed since Ann", said)
    assert re.search(r"cy_costa +Ann gave 2.5, which is not from 0 to 2", said)
    assert re.search(r"di_diaz +Ann gave 1, but the gradebook already has 0.5", said)
    take(course, ann, "--replace")
    assert marks(course) == {"ann_lee": (1, "A"), "di_diaz": (1, "x")}
    assert "Markers disagree" in take(course, bob) and marks(course)["ann_lee"] == (1, "A")


def test_a_marker_corrects_their_own_mark_but_not_the_instructors(course, returned):
    with gradebook(course) as book:
        book.find_comment(WRITTEN, TWO, TWO, "ann_lee").manual_comment = "See me."
        book.db.commit()
    first = returned("Ann", 1, ann_lee=(1, "Thin."), di_diaz=(1, ""))
    take(course, first)
    mark_by_hand(course, "di_diaz", WRITTEN, 0)
    said = take(course, returned("Ann", 2, ann_lee=(1.5, "Fair."), di_diaz=(2, "")))
    assert "the gradebook already has 0" in said
    take(course, first, returned("Bob", ann_lee=(1.5, "Agreed.")))
    assert marks(course) == {"ann_lee": (1.5, "See me.\n\nFair.\n\nAgreed."), "di_diaz": (0, "")}
    assert "2 answers" in write_pages(course)[1] and "4 answers" in write_pages(course, "--all")[1]


def test_files_that_are_not_as_they_were_saved(course, returned):
    good, bad = returned("Ann", ann_lee=(1, "")), returned("Bob", di_diaz=(1, ""))
    text = bad.read_text()
    damaged = ["", "[]", text[:-9], "[" * 99_999, text.replace('"score": 1', '"score": "1"')]
    for content in *damaged, text.replace(WRITTEN, "q_other"), text.replace(TWO, "../x"):
        bad.write_text(content)
        with pytest.raises(UserError, match="Bob1.json .*Nothing was imported"):
            take(course, good, bad)
    bad.write_text(text.replace('"score": 1', '"score": NaN'))
    assert "not from 0 to 2" in take(course, bad) and not marks(course)
    bad.write_text(re.sub(r'"answer": "', '"answer": "0', text))
    assert "another course" in take(course, bad) and not marks(course)
    bad.write_text(text.replace('"points": 2.0', '"points": 4'), encoding="utf-16")
    assert "scaled" in take(course, bad) and marks(course) == {"di_diaz": (0.5, "")}


@pytest.mark.slow
def test_two_markers_take_a_class_of_150_to_canvas(tmp_path_factory, page, tmp_path):
    course = new_course(tmp_path_factory.getbasetemp())
    here, files = ("--course", course.root), {}
    for n in range(150):
        notebook = blank(course, TWO)
        cell(notebook, WRITTEN)["source"] = f"Kind {n % 3}: $Z$ costs {n} sums."
        files[f"student_{5000 + n}_{9000 + n}_work.ipynb"] = json.dumps(notebook)
    run("collect", "2", zipped(files, tmp_path / "d.zip"), *here)
    run("grade", "2", *here)
    course.rubric(TWO).write_text(RUBRIC)
    returns = []
    for path in write_pages(course, "--markers", "Ann,Bob")[0]:
        page.goto(path.as_uri())
        page.keyboard.type("cSay how often.")
        page.keyboard.press("Control+Enter")
        page.keyboard.press("q")
        for number in range(75):
            kind = re.search(r"Kind (\d)", page.inner_text("article:visible"))[1]
            page.keyboard.type({"0": "f\n", "1": "13q\n", "2": "0\n"}[kind])
            if number == 40:
                page.reload()
        returns.append(saved(page, tmp_path))
    assert "150 applied, 0 already there, 0 still to mark" in take(course, *returns)

    total = f"{sum(task.points for task in Scheme(course.scheme(TWO)).tasks):g}"
    head = [["Student", "ID", "Section", f"{TWO} (7)"], ["Points Possible", "", "", total]]
    sheet = write_rows(tmp_path / "c.csv", head + [["A, B", 5000 + n, "A", ""] for n in range(150)])
    run("export", "canvas", "2", sheet, *here)
    assert [row[-1] for row in read_rows(tmp_path / "c-filled.csv")[2:]] == ["2", "1.5", "0"] * 50
    run("export", "feedback", "2", "-o", tmp_path / "f.zip", *here)
    bundle = zipfile.ZipFile(tmp_path / "f.zip")
    for n in range(150):
        text = bundle.read(f"student_{5000 + n}_{9000 + n}_{TWO}_feedback.html").decode()
        assert f">{(2, 1.5, 0)[n % 3]} / {total}<" in text and f"costs {n} sums" in text
        assert ("Say how often." in text) == (n % 3 == 1)


@pytest.mark.slow
def test_a_private_question_and_a_plain_cell(tmp_path_factory, page, tmp_path):
    course = new_course(tmp_path_factory.getbasetemp())
    course.specs.mkdir()
    (course.specs / "q_mine.py").write_text(
        "from partition_grader.questions import Written\n"
        'SPEC = Written("q_mine", "Why mine?", "Because mine.", ["is short", "is true"], 3)\n'
    )
    path = course.notebook("source", TWO)
    source = json.loads(path.read_bytes())
    graded = {"grade": True, "solution": True, "locked": False, "schema_version": 3}
    metadata = {"nbgrader": {**graded, "grade_id": "plot-1", "points": 4}}
    solution = "### BEGIN SOLUTION\nplot(model)\n### END SOLUTION"
    source["cells"] += [
        new_cell("# question: q_mine", id="m"),
        new_cell("Plot $Z$.", "markdown", id="p"),
        new_cell(solution, id="plot-1", metadata=metadata),
    ]
    path.write_text(json.dumps(source))
    run("course", "release", "2", "--course", course.root)
    notebook = blank(course, TWO)
    cell(notebook, "q_mine")["source"], cell(notebook, "plot-1")["source"] = "Mine.", "x = 1 < 2"
    hand_in(course, "ann", notebook, TWO)
    grade(course, TWO)
    run("mark", "pages", "2", "--course", course.root, "-o", tmp_path)
    files = []
    for name, keys, *texts in [
        ("q_mine", "2", "Why mine?", "Because mine.", "is short"),
        ("plot_1", "s3.5\n", "Plot", "plot(model)", "x = 1 < 2"),
    ]:
        page.goto((tmp_path / f"{TWO}-{name}.html").as_uri())
        assert all(text in page.inner_text("main") for text in texts)
        page.keyboard.type(keys)
        files.append(saved(page, tmp_path))
    take(course, *files)
    assert standings(course, TWO)["ann"].score == 1.5 + 3.5

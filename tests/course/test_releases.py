"""A release proves itself, keeps what was handed out, and changes nothing if it fails."""

import re
import shutil
import sys
from dataclasses import replace

import nbformat
import pytest
from nbgrader.utils import notebook_hash

from partition_grader.cases import drawing
from partition_grader.cases.drawing import draw_suite
from partition_grader.course.config import Course
from partition_grader.course.grades.final import standings
from partition_grader.course.marking.rubrics import read_rubric
from partition_grader.course.release import init, proof, releasing
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from partition_lab.engine import store
from tests.course.helpers import (
    ONE,
    TWO,
    WRITTEN,
    blank,
    cell,
    contents,
    gradebook,
    key,
    mark_by_hand,
)
from tests.course.homework import HW, buttons, rewrite, run, submit
from tests.running import edit, partition_lab


def by_button(course, lesson):
    done = buttons(course).generate_assignment(lesson)
    print(done.get("log"))
    return done["success"]


def points_of(course, name):
    run(course, "grade")
    marks = {s: {m.name: m.score for m in x.marks} for s, x in standings(course, HW).items()}
    return {student: own[name] for student, own in marks.items()}


@pytest.mark.parametrize("release", [releasing.release, by_button])
@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("import numpy as np", "import math", "NameError: name 'np'"),
        ("q_three_z = 2", "q_three_z = 3", f"course accept {ONE} q_three_z"),
        ("q_three_z = ...", "q_three_z = 20", "q_three_z: an untouched notebook earns 1"),
    ],
)
def test_a_release_that_grades_itself_wrongly_changes_nothing(
    course, capsys, release, old, new, said
):
    rewrite(course, old, new, ONE)
    before = contents(course.root)
    assert not release(course, ONE)
    assert said in capsys.readouterr().out
    assert contents(course.root) == before


def test_generate_keeps_the_release_when_marks_no_longer_fit(hw, capsys):
    submit(hw, "ann")
    run(hw, "grade")
    mark_by_hand(hw, "ann", "q_why", 2, HW)
    source = releasing.read_source(hw.notebook("source", HW))
    cell(source, "q_why").metadata.nbgrader.points = 1
    hw.notebook("source", HW).write_text(nbformat.writes(source))
    before = contents(hw.root)
    assert not by_button(hw, HW)
    assert "1 manual mark(s) that no longer fit" in capsys.readouterr().out
    assert contents(hw.root) == before


@pytest.mark.parametrize("failing", [1, 3, 6])
def test_a_failure_as_files_move_changes_nothing(hw, monkeypatch, failing):
    before, move, count = contents(hw.root), shutil.move, iter(range(99))

    def unreliable(source, target):
        if next(count) == failing:
            raise OSError("No space left on device")
        move(source, target)

    monkeypatch.setattr(shutil, "move", unreliable)
    with pytest.raises(OSError, match="No space"):
        releasing.release(hw, HW, worth={"q_why": 5})
    assert contents(hw.root) == before


def test_numbers_and_letters_that_were_handed_out_stay(hw):
    old = key(hw, "q_ratio", HW)
    rewrite(hw, "range(2, 9)", "range(3, 8)")
    rewrite(hw, "a / (a + b)", "b / (a + b)")
    assert "q_ratio keeps the numbers" in run(hw, "course", "release", HW)
    new = key(hw, "q_ratio", HW)
    assert new.form == old.form
    assert [v[0] for v in new.values] == pytest.approx([1 - v[0] for v in old.values])

    for before, after, message in [
        ('["p", "the scores"', '["the scores", "p"', "Option A of q_pick has moved"),
        ('q_pick = "A"', 'q_pick = "C"', "answer of q_pick was edited"),
    ]:
        rewrite(hw, before, after)
        with pytest.raises(UserError, match=message):
            releasing.release(hw, HW)
        rewrite(hw, after, before)
    run(hw, "course", "accept", HW, "q_ratio", "a * b", "--only")
    run(hw, "course", "release", HW, "--new-numbers")
    new = key(hw, "q_ratio", HW)
    assert {numbers["a"] for numbers in new.numbers} == set(range(3, 8))
    assert [v[0] for v in new.values] == [n["a"] * n["b"] for n in new.numbers]
    submit(hw, "ann")
    with pytest.raises(UserError, match="must stay"):
        releasing.release(hw, HW, new_numbers=True)


def test_another_answer_is_accepted_and_a_key_is_mended(hw):
    def accept(*args):
        run(hw, "course", "accept", HW, *args)

    ratio = key(hw, "q_ratio", HW)
    numbers = ratio.numbers[ratio.form.variant_for("bob")]
    submit(hw, "ann")
    submit(hw, "bob", q_pick='q_pick = "C"', q_ratio="q_ratio = -{a} / {b}".format(**numbers))
    accept("q_pick", "c")
    accept("q_ratio", "-a / b", "--only", "--why", "The odds were meant.")
    rewrite(hw, "Which sums to one?", "Which of these sums to one?")
    rewrite(hw, "How likely is", "How probable is")
    assert by_button(hw, HW)
    assert points_of(hw, "q_pick") == {"ann": 1, "bob": 1}
    assert points_of(hw, "q_ratio") == {"ann": 0, "bob": 1}
    assert key(hw, "q_ratio", HW).numbers == ratio.numbers
    accept("q_ratio", "--reset")
    assert points_of(hw, "q_ratio") == {"ann": 1, "bob": 0}
    for args, message in [
        (("q_ratio", "0.5"), "same for everyone. Give a formula"),
        (("q_ratio", "a / c"), "'c' is not defined"),
        (("q_pick", "D"), "letters A to C"),
        (("q_why", "A"), "marked by hand"),
        (("mean_square", "A"), "not a question"),
    ]:
        with pytest.raises(UserError, match=message):
            accept(*args)


def test_a_public_key_stays_mended(course):
    run(course, "course", "accept", ONE, "q_three_z", "21", "--only")
    assert by_button(course, ONE)
    shutil.rmtree(course.folder("source", ONE))
    init.init(course.root, [catalog.find_lesson(ONE)])
    assert key(course, "q_three_z").values[0][0] == 21


def test_points_for_many_items_and_a_total(hw):
    def worth():
        return [task.points for task in Scheme(hw.scheme(HW)).tasks]

    run(hw, "course", "points", HW, "q_ratio", 3, "q_pick=0")
    assert worth() == [4, 3, 0, 2]
    run(hw, "course", "points", HW, "q_why", 20, "--total", 100)
    assert worth() == [45.71, 34.29, 0, 20]
    assert cell(blank(hw, HW), "test_mean_square")["source"].endswith("  # 45.71 points")
    practice = hw.folder("release", HW) / "partition_lab" / "practice" / "mean_square.cases"
    assert store.load(practice)["item"].max_score == pytest.approx(45.71)
    for args in ["q_why"], ["q_why", "nan"], ["q_why", 9, "--total", 5], ["q_wy", 1], []:
        with pytest.raises(UserError):
            run(hw, "course", "points", HW, *args)


@pytest.mark.slow
def test_every_lesson_that_init_adds_passes_the_whole_proof(tmp_path):
    done = partition_lab("course", "init", tmp_path)
    assert done.returncode == 0, done.stderr
    said, course = done.stdout.splitlines()[:-1], Course.open(tmp_path)
    assert said == [f"added  {lesson.name}" for lesson in catalog.lessons()]
    assert len(course.lessons) == len(said) and not course.drafts.exists()
    for lesson in course.lessons:
        source = releasing.read_source(course.notebook("source", lesson))
        with proof.own_launcher(course) as launcher:
            assert proof.flaws(Scheme(course.scheme(lesson)), source, launcher) == []


def test_init_refuses_a_lesson_whose_solutions_the_course_would_release(tmp_path):
    (tmp_path / "nbgrader_config.py").write_text("c.ClearSolutions.enabled = False")
    with pytest.raises(UserError, match="softmax: an untouched notebook earns"):
        init.init(tmp_path, [catalog.find_lesson(ONE)])
    assert not (tmp_path / "release").exists() and not Course.open(tmp_path).lessons


@pytest.mark.skipif(sys.platform != "linux", reason="only a fork takes the patch along")
def test_init_refuses_cases_that_the_solution_fails(tmp_path, monkeypatch):
    def unfair(exercise, *args):
        suite = draw_suite(exercise, *args)
        if suite.name != "softmax":
            return suite
        cases = [replace(case, args=[x * 2 for x in case.args]) for case in suite.cases[:4]]
        return replace(suite, cases=[*cases, *suite.cases])

    monkeypatch.setattr(drawing, "draw_suite", unfair)
    with pytest.raises(UserError, match="softmax: the notebook's own solution does not pass"):
        init.init(tmp_path, [catalog.find_lesson(ONE)])
    assert not (tmp_path / "release").exists()


def test_init_does_not_nest_a_course_in_another(hw):
    before = sorted(hw.root.rglob("*"))
    for folder in hw.root / "05", hw.root / "source" / "ml101":
        with pytest.raises(UserError, match="inside the course .*course init \\."):
            init.init(folder, [])
    assert sorted(hw.root.rglob("*")) == before


def test_a_lost_hidden_folder_is_not_replaced_unasked(hw):
    submit(hw, "ann")
    run(hw, "grade")
    mark_by_hand(hw, "ann", "q_why", 1.5, HW)
    shutil.rmtree(hw.private)
    before = contents(hw.root)
    with pytest.raises(UserError, match="is gone.*scores may change.*--start-afresh"):
        init.init(hw.root, [])
    assert contents(hw.root) == before
    init.init(hw.root, [], agrees=lambda warning: True)
    run(hw, "grade")
    assert standings(hw, HW)["ann"].score == 7.5


def test_settings_in_json_count(hw):
    (hw.root / "gradebook.db").rename(hw.root / "marks.db")
    settings = '{"CourseDirectory": {"db_url": "sqlite:///marks.db"}}'
    (hw.root / "nbgrader_config.json").write_text(settings)
    submit(hw, "ann")
    run(hw, "grade")
    assert not (hw.root / "gradebook.db").exists()
    with gradebook(Course.open(hw.root)) as book:
        assert book.find_submission(HW, "ann").score == 6


def test_init_goes_to_the_folder_that_was_named(hw, tmp_path, monkeypatch):
    (home := tmp_path / "jupyter").mkdir()
    settings = {"root": str(hw.root), "db_url": hw.db_url, "course_id": "ml101"}
    (home / "nbgrader_config.py").write_text(f"c.CourseDirectory.update({settings})")
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(home))
    before = contents(hw.root)
    other = init.init(tmp_path / "other", [catalog.find_lesson(ONE)])
    assert (other.root.name, other.course_id, other.lessons) == ("other", "other", [ONE])
    assert other.setting("root", "") == str(other.root) and contents(hw.root) == before
    monkeypatch.chdir(home)
    assert Course.open(".").root == hw.root
    (hw.root / "nbgrader_config.py").unlink()
    assert "CourseDirectory" not in (init.init(hw.root, []).root / "nbgrader_config.py").read_text()


@pytest.mark.parametrize("course_id", ["ml101", "ml102"])
def test_two_courses_cannot_share_a_lesson_in_one_database(hw, tmp_path, course_id):
    (folder := tmp_path / "second").mkdir()
    settings = {"db_url": hw.db_url, "course_id": course_id}
    (folder / "nbgrader_config.py").write_text(f"c.CourseDirectory.update({settings})")
    second, before = init.init(folder, []), contents(hw.root)
    shutil.copytree(hw.folder("source", HW), second.folder("source", HW))
    with pytest.raises(UserError, match="database of its own"):
        releasing.release(second, HW, worth={"q_why": 9})
    assert contents(hw.root) == before


def test_a_path_with_a_question_mark_is_refused(tmp_path):
    with pytest.raises(UserError, match=r"Take out the \?"):
        init.init(tmp_path / "why?" / "ml101", [])
    assert not any(tmp_path.iterdir())


def test_brackets_in_a_path_or_a_name_and_a_script(hw, tmp_path):
    (tmp_path / "ML [2027]").mkdir()
    course = Course.open(hw.root.rename(tmp_path / "ML [2027]" / "ml101"))
    edit(course.notebook("source", HW), prompt_student_id="New words.")
    assert by_button(course, HW) and "New words." in course.notebook("release", HW).read_text()
    submit(course, "kim[2]")
    script = submit(course, "lee")
    script.with_suffix(".py").write_text("def mean_square(x):\n    return (x * x).mean()")
    script.unlink()
    for student in "kim[2]", "lee":
        assert buttons(course).autograde(HW, student)["success"]
        assert buttons(course).generate_feedback(HW, student)["success"]
        assert course.notebook("feedback", HW, student).with_suffix(".html").exists()
        assert standings(course, HW)[student].marks[0].score == 4


def test_feedback_through_the_exchange(hw, tmp_path):
    submit(hw, "collected")
    run(hw, "grade")
    buttons(hw).generate_feedback(HW)
    refused = buttons(hw).release_feedback(HW)
    assert not refused["success"] and "export feedback hw" in refused["log"]

    renamed = submit(hw, "ann", "2030-01-01 12:00:00 UTC", "mine.ipynb")
    renamed.with_name("submission_secret.txt").write_text("abc123")
    run(hw, "grade")
    buttons(hw).generate_feedback(HW)
    mark_by_hand(hw, "ann", "q_why", 1.25, HW)
    done = buttons(hw).release_feedback(HW)
    assert done["success"] and "The work of collected did not come" in done["log"]
    asked_for = notebook_hash(secret="abc123", notebook_id="mine")  # as fetch_feedback does
    page = (hw.root / "exchange" / "ml101" / "feedback" / f"{asked_for}.html").read_text("utf-8")
    assert ">7.25 / " in page and "It sums over every state" not in page


def test_a_public_rubric_follows_its_points_and_edits_in_source_count(course):
    def lines():
        source = cell(nbformat.read(course.notebook("source", TWO), 4), WRITTEN).source
        return [float(number) for number in re.findall(r"^- ([\d.]+)", source, re.M)]

    before = lines()
    rewrite(course, "Rubric:", "Any count will do.\n\nRubric:", TWO)
    run(course, "course", "points", TWO, WRITTEN, 3 * sum(before))
    assert lines() == [3 * points for points in before] and before
    scheme = Scheme(course.scheme(TWO))
    rubric = read_rubric(course, scheme, scheme.tasks[scheme.names.index(WRITTEN)])
    assert [line.points for line in rubric.lines] == lines()
    assert rubric.model.endswith("Any count will do.")

"""Which upload is current, and that none is lost."""

import json
import os
import shutil
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from partition_grader.course.config import Course
from partition_grader.course.submissions import history
from partition_grader.course.submissions.doubts import doubts, withdrawn
from partition_grader.errors import UserError
from partition_grader.lms import archives, unpacking
from partition_grader.lms.unpacking import work_digest
from tests.course.helpers import contents, hand_in
from tests.lms.classroom import LESSON, NOTEBOOK, WRITTEN_LESSON, run, tree, write_rows

ANN = "Ann_1_assignsubmission_file/a.ipynb"
PAST = datetime(2020, 1, 1)


def made_on(day, work):
    """Ann's work, in a download that Moodle made on that day."""
    return {zipfile.ZipInfo(ANN, (2027, 3, day, 12, 0, 0)): work}


def current(course, student="ann"):
    return course.notebook("submitted", LESSON, student).read_text()


@pytest.fixture
def command(course):
    return lambda name, *args: run(name, LESSON, *args, "--course", course.root)


@pytest.fixture
def times(tmp_path):
    def times(day):
        rows = [["ID", "Submitted"], ["1", f"2027-03-{day:02} 10:00 UTC"]]
        return "--times", write_rows(tmp_path / "t.csv", rows)

    return times


@pytest.mark.parametrize("has_it", [True, False])
def test_another_lessons_download_is_refused_by_its_content(course, collect, has_it):
    one, two = (course.notebook("release", x).read_text() for x in (LESSON, WRITTEN_LESSON))
    if not has_it:
        shutil.rmtree(course.scheme(WRITTEN_LESSON))
    collect({"ann_1_10_hw1.ipynb": one})
    before = contents(course.root)
    with pytest.raises(UserError, match=f"holds work on {WRITTEN_LESSON}"):
        collect({"ann_1_30_hw2.ipynb": two, f"bo_2_31_{NOTEBOOK}": two, "cy_3_32_a.pdf": ""})
    assert contents(course.root) == before
    assert "1 new" in collect({f"bo_2_20_{WRITTEN_LESSON}.ipynb": one})


def test_one_student_who_hands_in_another_lesson_is_held(course, collect):
    one, two = (course.notebook("release", x).read_text() for x in (LESSON, WRITTEN_LESSON))
    assert "Held (1)" in collect({"ann_1_10_a.ipynb": one, "bo_2_20_a.ipynb": two})
    assert WRITTEN_LESSON in doubts(course, LESSON)["bo_2"]
    hand_in(course, "bo_2", one.encode())
    assert doubts(course, LESSON) == {}


def test_undoing_a_collect_lets_the_right_download_in(course, collect, command):
    collect({"ann_1_10_a.ipynb": "first", "bo_2_11_a.ipynb": "bo"})
    hand_in(course, "ann_1", b"repaired")
    before = tree(course)
    collect({"ann_1_30_a.ipynb": "wrong", "bo_2_11_a.ipynb": "bo", "cy_3_31_a.ipynb": "stray"})
    assert "for 2 students" in command("collect", "--undo")
    assert tree(course) == before and withdrawn(course, LESSON) == {"cy_3"}
    assert sorted(tree(course, "earlier").values()) == ["first", "stray", "wrong"]
    assert "1 new, 1 resubmitted" in collect({"ann_1_20_a.ipynb": "2nd", "cy_3_21_a.ipynb": "cy"})
    assert current(course, "ann_1") == "2nd" and not withdrawn(course, LESSON)
    command("collect", "--undo")
    command("collect", "--undo")
    assert not tree(course) and len(tree(course, "earlier")) == 7
    with pytest.raises(UserError, match="no collect"):
        command("collect", "--undo")


def test_a_chosen_upload_counts_until_a_new_one_comes(course, collect, command, times):
    collect({ANN: "good"}, *times(1))
    collect({ANN: "blank"}, *times(2))
    assert "* 1  2027-03-01 10:00 UTC  from d.zip" in command("submissions", "Ann", "--use", "1")
    assert "1 unchanged" in collect({ANN: "blank"}, *times(2))
    assert current(course) == "good" and "03-01" in tree(course)["ann/timestamp.txt"]
    collect({ANN: "better"})
    assert tree(course) == {f"ann/{NOTEBOOK}": "better"}
    with pytest.raises(UserError, match="no upload 9, only: 1, 2, 3"):
        command("submissions", "ann", "--use", "9")
    with pytest.raises(UserError, match='Did you mean "ann"'):
        command("submissions", "An")


def test_an_upload_that_was_overwritten_can_be_had_back(course, collect, command):
    collect({ANN: "as it came"})
    hand_in(course, "ann", b"by mail")
    assert "* 2  time unknown          1, edited by hand" in command("submissions")
    command("submissions", "ann", "--use", "1")
    assert current(course) == "as it came"
    assert tree(course, "earlier") == {f"ann/2/{NOTEBOOK}": "by mail"}


@pytest.mark.parametrize("days", [(1, 2, 3), (1, 1, 1)])
def test_work_that_comes_back_on_moodle_is_held(course, collect, command, days):
    for day, work in zip(days, ("good", "blank", "good"), strict=True):
        said = collect(made_on(day, work))
    assert "Either upload 2 or upload 1 came last" in said
    collect(made_on(days[1], "blank"))
    assert f"submissions {LESSON} ann --use" in doubts(course, LESSON)["ann"]
    command("submissions", "ann", "--use", "1")
    collect(made_on(days[2], "good"))
    assert current(course) == "good" and doubts(course, LESSON) == {}


def test_times_or_the_age_of_the_download_tell_which_came_last(course, collect, times):
    for day, work in enumerate(("good", "blank", "good"), 1):
        collect(made_on(day, work), *times(day))
    assert "Older than the work here" in collect(made_on(2, "blank"))
    assert current(course) == "good" and doubts(course, LESSON) == {}
    assert "Held" in collect(made_on(2, "never seen"))
    collect(made_on(3, "good"))
    assert current(course) == "good" and doubts(course, LESSON) == {}


def test_an_old_download_with_its_times_does_not_pass_work_that_came_back(course, collect, times):
    collect(made_on(1, "good"), *times(1))
    collect(made_on(3, "good"))
    assert "Held" in collect(made_on(2, "blank"), *times(2)) and current(course) == "good"


@pytest.mark.parametrize("work", ["second", "first"])
def test_a_late_resubmission_does_not_keep_the_time(course, collect, command, times, work):
    collect({"ann_1_10_a.ipynb": "first"}, *times(1))
    assert "at no known time" in collect({"ann_LATE_1_20_a.ipynb": work})
    assert tree(course) == {f"ann_1/{NOTEBOOK}": work}
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    assert doubts(course, LESSON) == doubts(course, LESSON, lambda _: tomorrow) == {}
    assert "may be late" in doubts(course, LESSON, lambda _: PAST)["ann_1"]
    command("submissions", "ann_1", "--time", "2027-03-05 12:00", "--timezone", "Europe/Berlin")
    assert tree(course)["ann_1/timestamp.txt"].startswith("2027-03-05 11:00")
    assert doubts(course, LESSON, lambda _: PAST) == {}


def test_an_extension_in_moodle_holds_a_penalty_back(course, collect, tmp_path):
    header = ["Identifier", "Full name", "Status", "Grade", "Last modified (submission)"]
    status = "Submitted for grading - Extension granted until: Friday, 5 March 2027, 11:00 PM"
    row = ["Participant 1", "Ann", status, "", "2027-03-04 10:00 UTC"]
    collect({ANN: "work"}, "--times", write_rows(tmp_path / "w.csv", [header, row]))
    assert "extension" in doubts(course, LESSON, lambda _: datetime(2027, 3, 1))["ann"]
    assert doubts(course, LESSON, lambda _: datetime(2027, 3, 5)) == {}


def test_last_weeks_times_are_not_given_to_new_work(course, collect, times):
    collect({ANN: "first"}, *times(1))
    for _ in range(2):
        assert "No time in t.csv" in collect({ANN: "second"}, *times(1))
        assert tree(course) == {f"ann/{NOTEBOOK}": "second"}
    assert "may be late" in doubts(course, LESSON, lambda _: PAST)["ann"]


@pytest.mark.parametrize(
    ("day", "expected", "is_held"),
    [(None, "by Moodle", True), (1, "by exchange", False), (3, "by Moodle", False)],
)
def test_work_that_came_two_ways(course, collect, times, day, expected, is_held):
    hand_in(course, "ann", b"by exchange")
    hand_in(course, "ann", b"2027-03-02 09:00:00.123456 UTC", name="timestamp.txt")
    for _ in range(2):
        collect({ANN: "by Moodle"}, *(times(day) if day else ()))
        assert current(course) == expected and bool(doubts(course, LESSON)) == is_held
    assert {current(course), *tree(course, "earlier").values()} >= {"by exchange", "by Moodle"}


def test_a_refused_upload_stays_settled(course, collect, monkeypatch):
    monkeypatch.setattr(unpacking, "SUBMISSION", archives.Room(files=5, size=10))
    collect({ANN: "small"})
    collect({ANN: "over the limit"})
    assert "Could not be collected" in doubts(course, LESSON)["ann"]
    hand_in(course, "ann", b"trimmed")
    collect({ANN: "over the limit"})
    assert current(course) == "trimmed" and doubts(course, LESSON) == {}


def test_a_folder_that_was_deleted_comes_back(course, collect):
    collect({ANN: "work"})
    shutil.rmtree(course.root / "submitted")
    assert "1 new" in collect({ANN: "work"}) and current(course) == "work"


def test_a_damaged_ledger_costs_no_upload(course, collect, command):
    collect({ANN: "first"})
    collect({ANN: "second"})
    ledger = course.private / f"collected/{LESSON}.json"
    ledger.write_text("{")
    with pytest.raises(UserError, match="Delete it"):
        collect({ANN: "second"})
    ledger.unlink()
    collect({ANN: "second"})
    command("submissions", "ann", "--use", "1")
    assert (current(course), *tree(course, "earlier").values()) == ("first", "second")


def killed_at(step, job):
    """Run `job` in a child that dies, with no clean-up, at its `step`th change to the disk."""
    if not (child := os.fork()):
        left = iter(range(step))

        def dying(real):
            return lambda *a, **k: os._exit(9) if next(left, None) is None else real(*a, **k)

        for name in "rename", "replace", "rmdir", "unlink":
            setattr(os, name, dying(getattr(os, name)))
        try:
            job()
        finally:
            os._exit(0)
    return os.waitpid(child, 0)[1] != 0


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("undo", [False, True])
def test_a_killed_command_and_then_another_do_what_a_clean_one_does(
    course, collect, tmp_path, undo
):
    collect({ANN: "first"})
    hand_in(course, "ann", b"repaired")
    download = tmp_path / "2.zip"
    with zipfile.ZipFile(download, "w") as archive:
        archive.writestr(ANN, "second")
        archive.writestr("Bo_2_assignsubmission_file/b.ipynb", "bo")
    if undo:
        collect(download)
    for unused in "source", "release":
        shutil.rmtree(course.root / unused)

    def state(root):
        paths = (p.relative_to(root) for p in root.rglob("*"))
        students = history.load(Course.open(root), LESSON).students
        numbers = {s: (one.current, sorted(one.uploads)) for s, one in students.items()}
        work = [contents(root / top) for top in ("submitted", "earlier")]
        return sorted(paths), numbers, work

    def command(root):
        return run("collect", LESSON, "--undo" if undo else download, "--course", root)

    clean = shutil.copytree(course.root, tmp_path / "clean", copy_function=os.link)
    said = command(clean)
    for step in range(1000):
        root = shutil.copytree(course.root, tmp_path / str(step), copy_function=os.link)
        if not killed_at(step, lambda root=root: command(root)):
            break
        ledger = history.load(Course.open(root), LESSON)
        if any(one.moving for one in ledger.students.values()):
            assert "cut short" in doubts(Course.open(root), LESSON)["ann"]
        elif len(ledger.steps) == 2 - undo:
            continue  # it had finished
        again = command(root)
        assert state(root) == state(clean), step
        assert undo or again.splitlines()[0] == said.splitlines()[0]
    assert step > 8


def test_a_ledger_of_format_1_opens_with_its_earlier_work(course, collect, command):
    def digest(work):
        hand_in(course, "ann", work)
        return work_digest(course.folder("submitted", LESSON, "ann"))

    first, second = digest(b"first"), digest(b"second")
    hand_in(course, "ann", b"second, repaired")
    hand_in(course, "ann", b"2027-03-02 10:00:00.000000 UTC", name="timestamp.txt")
    hand_in(course, "bo", b"2027-03-01 10:00:00.000000 UTC", name="timestamp.txt")
    (course.root / f"earlier/ann/{LESSON}/1").mkdir(parents=True)
    (course.root / f"earlier/ann/{LESSON}/1/{NOTEBOOK}").write_text("first")
    old = {"lms": "moodle", "late": False, "upload": 0, "refused": "", "refused_over": ""}
    ann = {"key": "1", "name": "Ann", "digest": second, "replaced": [first]}
    bo = {"key": "2", "name": "Bo", "digest": "0", "replaced": [], "time": "", "refused": "Big."}
    bo["refused_over"] = work_digest(course.folder("submitted", LESSON, "bo"), but="")
    students = {"ann": old | ann | {"time": "2027-03-02T11:00:00+01:00"}, "bo": old | bo}
    (course.private / "collected").mkdir()
    ledger = json.dumps({"format": 1, "students": students})
    (course.private / f"collected/{LESSON}.json").write_text(ledger)

    assert list(doubts(course, LESSON, lambda _: PAST)) == ["bo"]
    assert "* 3  2027-03-02 10:00 UTC  2, edited by hand" in command("submissions", "ann")
    assert "1 unchanged" in collect({ANN: "second"}) and current(course) == "second, repaired"
    for number, work in enumerate(("first", "second", "second, repaired"), 1):
        command("submissions", "ann", "--use", number)
        assert current(course) == work
    assert "Big." in doubts(course, LESSON)["bo"]

import unicodedata
import zipfile
from pathlib import PurePosixPath

import pytest

from partition_grader.errors import UserError
from partition_grader.lms import archives, unpacking
from partition_grader.lms.names import read_label
from tests.lms.classroom import LESSON, NOTEBOOK, WRITTEN_LESSON, run, tree, write_rows, zipped
from tests.running import in_process

MOODLE = "_assignsubmission_file"


@pytest.mark.parametrize(
    "name, expected",
    [
        ("leeann_12_345_01_a_2.ipynb", ("canvas", "12", "leeann", False, "01_a_2.ipynb")),
        ("leeann_LATE_12_345_a.ipynb", ("canvas", "12", "leeann", True, "a.ipynb")),
        ("lee_ann_late_12_345_a.ipynb", ("canvas", "12", "lee_ann", True, "a.ipynb")),
        ("20271_12_345_a.ipynb", ("canvas", "12", "20271", False, "a.ipynb")),
        ("_12_345_a.ipynb", ("canvas", "12", "", False, "a.ipynb")),
        ("anon_12345_345_01_a.ipynb", ("canvas", "anon_12345", "", False, "01_a.ipynb")),
        ("LATE_anon_aB3xZ_345_01_a.ipynb", ("canvas", "anon_aB3xZ", "", True, "01_a.ipynb")),
        ("leeann_12_text.html", ("canvas", "12", "leeann", False, "text.html")),
        ("submissions_2027_01_x/leeann_12_3_a", ("canvas", "12", "leeann", False, "a")),
        (
            f"Ann Lee_7{MOODLE}/w/x_1_2_a.ipynb",
            ("moodle", "7", "Ann Lee", False, "w/x_1_2_a.ipynb"),
        ),
        (f"Ann Lee_7{MOODLE}_/a.ipynb", ("moodle", "7", "Ann Lee", False, "a.ipynb")),
        (f"Ann Lee_7{MOODLE}_01_a.ipynb", ("moodle", "7", "Ann Lee", False, "01_a.ipynb")),
        ("x/Ann_7_assignsubmission_onlinetext/o.html", ("moodle", "7", "Ann", False, "o.html")),
    ],
)
def test_names(name, expected):
    label = read_label(PurePosixPath(name))
    sender = label.sender
    assert (sender.lms, sender.key, sender.name, sender.late, str(label.path)) == expected


def test_what_students_upload(course, collect):
    blank = course.notebook("release", LESSON).read_bytes()
    handout = zipped({NOTEBOOK: blank, "partition_lab/__init__.py": ""})
    deep = zipped({"in.zip": zipped({"a\\b\\mine.IPYNB": "deep", "a\\b\\data\\x.csv": "1"})})
    said = collect(
        {
            "renamed_1_10_Mine (3).ipynb.txt": "renamed",
            f"again_2_20_{LESSON}-1.ipynb": "again",
            "again_2_21_helper-1.py": "helper",
            "again_2_22_timestamp.txt": "2001-01-01",
            "both_3_30_mine.ipynb": "both",
            f"both_3_31_{LESSON}.zip": handout,
            "deep_4_40_out.zip": deep,
            "two_5_50_part-1.ipynb": "one",
            "two_5_51_part-2.ipynb": "two",
            "text_6_text.html": "see my mail",
            "__MACOSX/._renamed_1_10_Mine.ipynb": "",
            "Thumbs.db": "",
            "my notes.txt": "",
        }
    )
    assert tree(course) == {
        f"renamed_1/{NOTEBOOK}": "renamed",
        f"again_2/{NOTEBOOK}": "again",
        "again_2/helper.py": "helper",
        "again_2/student-timestamp.txt": "2001-01-01",
        f"both_3/{NOTEBOOK}": "both",
        f"deep_4/{NOTEBOOK}": "deep",
        "deep_4/data/x.csv": "1",
        "two_5/part-1.ipynb": "one",
        "two_5/part-2.ipynb": "two",
        "text_6/text.html": "see my mail",
    }
    assert "Not placed (1)\n  my notes.txt" in said
    assert "Several notebooks" in said and "No notebook, only: text.html" in said


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["mon_1_5001_9001_w.ipynb", "tue_1_5002_9002_w.ipynb"], ["mon-1_5001", "tue-1_5002"]),
        (["mon_1_5001_9001_w.ipynb", "mon_2_LATE_5002_9002_w.py"], ["mon-1_5001", "mon-2_5002"]),
        (["a_2027_5001_9001_w.ipynb", "b_2027_5002_9002_w.ipynb"], ["a-2027_5001", "b-2027_5002"]),
        (["ann_5001_9001_20231234_w.ipynb", "bo_5002_9002_w.ipynb"], ["ann_5001", "bo_5002"]),
        (["ann_1_9001_2027_w.ipynb", "bo_2_9002_w.ipynb"], ["ann_1", "bo_2"]),
    ],
)
def test_a_number_in_a_canvas_groups_name_or_in_a_files(course, collect, names, students):
    collect({name: name for name in names})
    assert course.students(LESSON) == students and sorted(tree(course).values()) == names


def test_a_ninth_upload_to_canvas_gets_its_own_name_back(course, collect):
    uuid = "3f2b8c1e-9a4d-4e6f-8b7a-000000000123"
    collect({f"ann_1_10_helper-{uuid}.py": "code", f"ann_1_11_data-{uuid}.csv": "1"})
    assert tree(course) == {"ann_1/helper.py": "code", "ann_1/data.csv": "1"}


def test_a_resubmission_keeps_the_earlier_work_and_an_old_download_undoes_nothing(course, collect):
    first = {f"ann_1_10_{NOTEBOOK}": "first", f"bo_2_20_{NOTEBOOK}": "bo"}
    collect(first)
    course.notebook("submitted", LESSON, "bo_2").write_text("repaired by hand")
    said = collect({f"annmarie_LATE_1_30_{LESSON}-1.ipynb": "second", f"bo_2_20_{NOTEBOOK}": "bo"})
    assert "0 new, 1 resubmitted, 1 unchanged" in said
    now = {f"ann_1/{NOTEBOOK}": "second", f"bo_2/{NOTEBOOK}": "repaired by hand"}
    assert tree(course) == now
    assert tree(course, "earlier") == {f"ann_1/1/{NOTEBOOK}": "first"}
    assert "Older than the work here" in collect(first)
    assert tree(course) == now


def test_an_old_moodle_download_undoes_nothing(course, collect):
    for work in "first", "second", "first", "second":
        collect({f"Ann_1{MOODLE}/a.ipynb": work})
    assert tree(course) == {f"ann/{NOTEBOOK}": "second"}
    assert set(tree(course, "earlier").values()) == {"first"}


def test_the_later_of_two_uploads_in_one_download_counts(course, collect):
    collect({f"ann_1_11_{LESSON}-1.ipynb": "second", f"ann_1_9_{NOTEBOOK}": "first"})
    assert tree(course) == {f"ann_1/{NOTEBOOK}": "second"}
    assert list(tree(course, "earlier").values()) == ["first"]


def test_work_that_came_another_way_is_kept(course, collect):
    course.folder("submitted", LESSON, "ann").mkdir(parents=True)
    course.notebook("submitted", LESSON, "ann").write_text("by mail")
    collect({f"Ann_1{MOODLE}/a.ipynb": "by Moodle"})
    assert list(tree(course, "earlier").values()) == ["by mail"]


def test_moodle_students_keep_their_ids_and_namesakes_stay_apart(course, collect):
    jose = unicodedata.normalize("NFD", "José Núñez")
    collect({f"{jose}_1{MOODLE}/a.ipynb": "", f"Ann Lee_2{MOODLE}/a.ipynb": "A"})
    collect({f"Ann Lee_3{MOODLE}/a.ipynb": "B", f"Ann Lee_2{MOODLE}/a.ipynb": "A"})
    assert course.students(LESSON) == ["ann-lee", "ann-lee_3", "jose-nunez"]
    assert course.notebook("submitted", LESSON, "ann-lee").read_text() == "A"
    collect({f"José Núñez_2{MOODLE}_a.ipynb": "", f"Ann Lee_8{MOODLE}_a.ipynb": ""}, lesson="2")
    assert course.students(WRITTEN_LESSON) == ["ann-lee_8", "jose-nunez"]


def test_a_name_that_starts_with_a_dot_is_no_hidden_file(course, collect):
    collect({f".Ann_1{MOODLE}/a.ipynb": "work", f"._Ann_1{MOODLE}_b.ipynb": "clutter"})
    assert tree(course) == {f"ann/{NOTEBOOK}": "work"}


def test_anonymous_work_is_recognised_when_names_are_revealed(course, collect):
    collect({"anon_aB3xZ_10_a.ipynb": "work"})
    assert "1 unchanged" in collect({"leeann_12_10_a.ipynb": "work"})
    collect({"leeann_12_11_a.ipynb": "more"})
    assert tree(course) == {f"anon_aB3xZ/{NOTEBOOK}": "more"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_names_in_a_zip_that_does_not_state_its_encoding(course, collect, tmp_path, encoding):
    name = "müller".encode(encoding)
    path = tmp_path / "raw.zip"
    path.write_bytes(zipped({"#" * len(name) + "_1_2_a.ipynb": ""}).replace(b"#" * len(name), name))
    collect(path)
    assert course.students(LESSON) == ["muller_1"]


def test_a_download_that_was_unzipped_or_zipped_again(course, collect, tmp_path):
    assert "1 new" in collect({"submissions.zip": zipped({"ann_1_2_a.ipynb": "work"})})
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/ann_1_2_a.ipynb").write_text("work")
    assert "1 unchanged" in collect(tmp_path / "submissions")


def test_names_that_no_file_system_takes_cost_no_work(course, collect):
    inner = {"a.ipynb": "work", "é" * 300: "long", "x": "file", "x/y": "under", "A?.txt": "1"}
    collect({f"{'Ann' * 200}_1{MOODLE}/w.zip": zipped(inner | {"a?.TXT": "2"})})
    assert sorted(tree(course).values()) == ["1", "2", "file", "long", "work"]


@pytest.mark.parametrize("name", ["../x_1_2_a", "/tmp/x_1_2_a", "a\\..\\..\\b", "C:/x_1_2_a"])
def test_a_download_that_leaves_its_folder_is_refused_whole(course, collect, name):
    with pytest.raises(UserError, match="outside its folder"):
        collect({"ann_1_2_a.ipynb": "", name: ""})
    assert not tree(course)


def test_one_students_bad_zip_stops_nobody_else(course, collect, monkeypatch):
    monkeypatch.setattr(unpacking, "SUBMISSION", archives.Room(files=5, size=10**6))
    nested = b"end"
    for _ in range(6):
        nested = zipped({"z.zip": nested})
    said = collect(
        {
            "a_1_1_w.zip": zipped({"../../../../evil.ipynb": ""}),
            "b_2_2_w.zip": zipped({"a.ipynb": bytes(2 * 10**6)}),
            "c_3_3_w.zip": zipped({f"{n}.txt": "" for n in range(9)}),
            "d_4_4_w.zip": b"PK cut short",
            "e_5_5_w.zip": nested,
            "f_6_6_a.ipynb": bytes(2 * 10**6),
            "g_7_7_a.ipynb": "fine",
            f"h_8{MOODLE[:-1]}": "",
        }
    )
    for why in "outside its folder", "1 MB", "5 files", "cut short", "zips in zips":
        assert why in said
    assert course.students(LESSON) == ["a_1", "b_2", "c_3", "d_4", "e_5", "g_7"]
    assert not list(course.root.parent.rglob("evil*"))
    assert "Could not be collected" in run("export", "csv", "--course", course.root)


def test_a_link_in_a_zip_is_not_made(course, collect):
    link = zipfile.ZipInfo("ann_1_3_b.ipynb")
    link.external_attr = 0o120777 << 16
    collect({"ann_1_2_a.ipynb": "work", link: "../../source"})
    assert tree(course) == {f"ann_1/{NOTEBOOK}": "work"}


def test_a_download_past_the_limits_is_refused(collect, monkeypatch):
    monkeypatch.setattr(archives, "_RATIO_FROM", 10**6)
    with pytest.raises(UserError, match="times its size"):
        collect({"ann_1_2_a.ipynb": bytes(5 * 10**6)})
    monkeypatch.setattr(archives, "DOWNLOAD", archives.Room(files=1, size=10**6))
    with pytest.raises(UserError, match="limit of 1 files"):
        collect({"ann_1_2_a.ipynb": "", "bo_2_3_a.ipynb": ""})


def test_another_lessons_download_replaces_nothing(course, collect):
    with pytest.raises(UserError, match=f"holds work on {WRITTEN_LESSON}"):
        collect({f"s_{n}_{n}_{WRITTEN_LESSON}.ipynb": "" for n in range(3)})
    assert not tree(course)


def test_times_come_from_a_sheet_and_never_from_the_zip(course, collect, tmp_path):
    files = {"ann_LATE_1_2_a.ipynb": "", "bo_3_4_a.ipynb": ""}
    assert "at no known time" in collect(files)
    assert not list(course.root.rglob("timestamp.txt"))
    times = write_rows(tmp_path / "t.csv", [["ID", "Submitted"], ["1", "2027-07-01 18:00"]], ";")
    with pytest.raises(UserError, match="--timezone"):
        collect(files, "--times", times)
    said = collect(files, "--times", times, "--timezone", "America/Chicago")
    assert tree(course)["ann_1/timestamp.txt"] == "2027-07-01 23:00:00.000000 UTC"
    assert "bo_3  No time in t.csv" in said and "no known time" not in said


@pytest.mark.parametrize("content", [b"not a zip", zipped({}), zipped({"a.ipynb": ""})], ids=len)
def test_unusable_input_gets_one_line(course, tmp_path, content):
    (tmp_path / "d.zip").write_bytes(content)
    done = in_process("collect", "1", tmp_path / "d.zip", "--course", course.root)
    assert done.returncode == 2 and "d.zip" in done.stderr and done.stderr.count("\n") == 1


def test_another_lessons_damaged_cases_stop_no_collect(course, collect):
    next(course.scheme(WRITTEN_LESSON).glob("graded/*.cases")).write_bytes(b"cut")
    assert "1 new" in collect({"ann_1_2_a.ipynb": "work"})

"""Each student's own numbers, their ids, and written answers."""

import pytest

from partition_grader.course.grades import result_files
from partition_grader.course.submissions.roster import id_flags, read_roster
from partition_grader.errors import UserError
from tests.course.helpers import (
    ONE,
    TWO,
    WRITTEN,
    cell,
    contents,
    full_marks,
    grade,
    hand_in,
    key,
    new_cell,
    right_reply,
    scores,
    solved,
)

OWN = "q_own_scores"


def test_variants_and_ids(course):
    def shown(notebook, student_id):
        text = (
            f"Set {key(course, OWN).form.variant_for(student_id)} of {OWN}, for the id {student_id}"
        )
        cell(notebook, f"ask_{OWN}")["outputs"] = [{"output_type": "stream", "text": text}]
        return notebook

    theirs = f"{OWN} = {right_reply(key(course, OWN), 'ann')}"
    hand_in(course, "ann", solved(course, "ann", student_id='STUDENT_ID = " Ann "'))
    hand_in(course, "twin", solved(course, "ann"))
    hand_in(course, "copier", solved(course, "copier", **{OWN: theirs}))
    hand_in(course, "changed", shown(solved(course, "changed", **{OWN: theirs}), "ann"))
    hand_in(course, "erased", shown(solved(course, "erased", student_id=""), "erased"))
    hand_in(course, "no_id", solved(course, "no_id", student_id=""))
    attention = grade(course).attention
    found, most = scores(course), full_marks(course)

    assert found["ann"] == found["twin"] == found["changed"] == found["erased"] == most
    assert found["copier"] == most | {f"test_{OWN}": 0}
    assert found["no_id"] == most | {f"test_{OWN}": None, "test_q_shifted_log_z": None}
    assert set(attention) == {"ann", "twin", "changed", "no_id"}
    assert attention["ann"] == ['The id "ann" was also typed by twin.']
    assert [s for s, r in result_files.read_all(course, ONE).items() if r.hold] == ["no_id"]

    course.roster.write_text("id\nann\ntwin\nchanged\nerased\nno_id\n")
    hand_in(course, "twin", solved(course, "twin"))
    attention = grade(course).attention
    assert set(attention) == {"copier", "changed", "no_id"}
    assert attention["copier"] == ['The id "copier" is not on the roster.']


@pytest.mark.parametrize(
    "text",
    [
        b"folder,id\n101,007\n102,B8\n",
        b"\xef\xbb\xbfClass list\r\n\r\nName;LMS;No.\r\n"
        b'"M\xfcller; A";101;7\r\nB, C;102; b8 \r\n;;\r\n',
        b'101,"1 High St\nLeeds",007\n102,,B8',
        b"101\t7.0\n102\tb8@example.edu",
    ],
)
def test_a_roster_as_people_save_it(tmp_path, text):
    (tmp_path / "roster.csv").write_bytes(text)
    roster = read_roster(tmp_path / "roster.csv")
    assert id_flags({"101": "007", "unlisted": "b8", "102": None}, roster) == {
        "101": [],
        "unlisted": [],
        "102": [],
    }
    assert id_flags({"101": "b8", "102": "9"}, roster) == {
        "101": ['The roster gives the id "b8" to someone else.'],
        "102": ['The id "9" is not on the roster.'],
    }


def test_a_roster_in_utf16_is_refused(tmp_path):
    (tmp_path / "roster.csv").write_text("id\n7", encoding="utf-16")
    with pytest.raises(UserError, match="UTF-8"):
        read_roster(tmp_path / "roster.csv")


def test_written_answers_are_found_and_the_rubric_stays_private(course):
    text = "Every step needs Z."
    stripped = solved(course, "stripped", TWO, **{WRITTEN: text})
    for one in stripped["cells"]:
        one.update(id="", metadata={"nbgrader": None})
    below = solved(course, "below", TWO)
    below["cells"].insert(
        below["cells"].index(cell(below, WRITTEN)) + 1, new_cell(text, "markdown")
    )
    after = solved(course, "after", TWO)
    after["cells"].insert(
        after["cells"].index(cell(after, WRITTEN)) + 2, new_cell(text, "markdown")
    )
    work = {
        "stripped": stripped,
        "below": below,
        "after": after,
        "none": solved(course, "none", TWO),
    }
    for student, notebook in work.items():
        hand_in(course, student, notebook, TWO)
    hand_in(course, "script", b"def word_log_scores(): ...", TWO, "work.py")
    assert set(grade(course, TWO).attention) == {"script"}
    found = {student: cells[WRITTEN] for student, cells in scores(course, TWO).items()}
    assert found == {"stripped": None, "below": None, "after": None, "script": None, "none": 0}
    for student in "stripped", "below", "after":
        assert course.notebook("autograded", TWO, student).read_text().count(text) == 1

    line = key(course, WRITTEN, TWO).rubric[0]
    assert line in course.rubric(TWO).read_text(encoding="utf-8")
    for step in "release", "autograded":
        assert line[:25].encode() not in b"".join(contents(course.root / step).values())


def test_a_written_answer_that_formgrader_would_miss_is_pointed_out(course):
    prose = "Every step needs Z, which sums over all the words."
    added = {
        "at_the_top": new_cell(prose, "markdown"),
        "name_only": new_cell("# Ann Lee", "markdown"),
        "badge": new_cell(
            '<a href="x" target="_parent"><img alt="Open In Colab"/></a>', "markdown"
        ),
        "old_release": new_cell(prose, "markdown", id="0123456789ab"),
    }
    for student, one in added.items():
        notebook = solved(course, student, TWO)
        notebook["cells"].insert(0, one)
        hand_in(course, student, notebook, TWO)
    photo = {WRITTEN: "![scan](attachment:scan.png)"}
    hand_in(course, "photo", solved(course, "photo", TWO, **photo), TWO)
    attention = grade(course, TWO).attention
    assert set(attention) == {"at_the_top"}
    found = {student: cells[WRITTEN] for student, cells in scores(course, TWO).items()}
    assert found == dict.fromkeys(added, 0) | {"at_the_top": None, "photo": None}
    marked = course.notebook("autograded", TWO, "at_the_top").read_text()
    assert prose in marked and attention["at_the_top"][0] in marked

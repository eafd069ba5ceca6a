"""Sheets as the systems write them, and as spreadsheets save them again."""

import pytest

from partition_grader.course.exports.filling import fill
from partition_grader.course.grades.final import CellScore, Standing
from partition_grader.errors import UserError
from partition_grader.lms import canvas, moodle
from partition_grader.lms.people import Entry, Person
from partition_grader.lms.sheets import as_text, number
from partition_grader.lms.times import read_times

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz 10 (4),Lesson 1 (5),Lesson 10 (6),Final Score
    Points Possible,,,,,5.00,20.00,5.00,(read only)
"Núñez, José",1,001,jn,A,2.50,,,50.00
"Lee, Ann",2,002,al,A,,,,
"Lee, Ann",3,003,al2,A,,,,
"""
QUIZ_AND_HOMEWORK = CANVAS.replace("Lesson 1 ", "Homework 1 ").replace(
    "Quiz 10", "Lesson 1 Reading Quiz"
)
GERMAN = """\
ID,"Vollständiger Name",Matrikelnummer,Status,Bewertung,Bestwertung,"Kann geändert werden",\
"Zuletzt geändert (Abgabe)","Texteingabe online","Zuletzt geändert (Bewertung)",Feedback
Teilnehmer/in7,"José Núñez",4711,Abgegeben,,"20,00",Ja,"Montag, 1. März 2027, 10:37",5,-,
"""
ENGLISH = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 7,José Núñez,jn@example.edu,Submitted,Red,,20.00,-
Participant 8,Ann Lee,al@example.edu,Submitted,Blue,,20.00,-
Participant 9,Bo Berg,bb@example.edu,Submitted,Blue,,20.00,-
"""


def scored(student, score, lms=None, key="", name="", other="", comment=""):
    person = Person(student, Entry(lms, key, name, other=other) if lms else None)
    return Standing(person, 10.0, marks=[CellScore("cell", score, False, False, comment=comment)])


@pytest.fixture
def filled(tmp_path):
    def filled(system, content, *standings, column=None):
        path = tmp_path / "sheet.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if system is canvas:
            chosen = canvas.grade_column(canvas.read_gradebook(path), ["Lesson 01"], column)
        else:
            chosen = moodle.grade_column(moodle.read_worksheet(path))
        outcome = fill(chosen, {s.person.id: s for s in standings}, system.keys)
        outcome.cells = [row.cells[chosen.index] for row in chosen.rows]
        outcome.saved = (
            canvas.for_import(chosen, outcome.rows) if system is canvas else chosen.sheet
        ).as_bytes()
        return outcome

    return filled


JOSE = scored("nunezjose_1", 3.75, "canvas", "1", "núñezjosé")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_sheet_from_a_european_excel_keeps_its_form_and_holds_no_other_assignment(
    filled, encoding
):
    text = CANVAS.replace(",", ";").replace(".", ",").replace("; ", ", ").replace('"', "")
    text = text.replace("\nLee", "\n;;;;;;;;\n\nLee", 1).replace("\n", "\r\n")
    outcome = filled(canvas, text.encode(encoding), JOSE)
    assert outcome.saved.decode(encoding).split("\r\n") == [
        "Student;ID;SIS User ID;SIS Login ID;Section;Lesson 1 (5)",
        "    Points Possible;;;;;20,00",
        "Núñez, José;1;001;jn;A;7,5",
        "",
    ]
    assert outcome.saved.startswith("Student".encode(encoding))


@pytest.mark.parametrize(
    "text",
    [
        "Grades for spring\n\n" + CANVAS,
        CANVAS.upper(),
        CANVAS.replace(",", "\t").replace("\t ", ", "),
        CANVAS.replace("Student,", "LastName,FirstName,")
        .replace("Possible,", "Possible,,")
        .replace('"', ""),
        CANVAS.replace('",1,', '",1.0,'),
        CANVAS.replace('",1,', '",,'),
        CANVAS.replace("20.00", "2.000E+01"),
        CANVAS.replace("A,2.50", 'A,"=1+1"'),
        CANVAS.replace("A,,,,", "A"),
    ],
)
def test_other_forms_of_a_gradebook(filled, text):
    assert filled(canvas, text, JOSE).cells == ["7.5", "", ""]


@pytest.mark.parametrize("cell", ['"1,001"', "1001.0", "1.001E+03"])
def test_an_id_that_a_spreadsheet_formatted_is_read_and_mended(filled, cell):
    outcome = filled(canvas, CANVAS.replace('",1,', f'",{cell},'), scored("x", 5, "canvas", "1001"))
    assert b'",1001,001,jn,A,10\n' in outcome.saved


def test_with_no_points_possible_the_score_is_not_scaled(filled):
    assert filled(canvas, CANVAS.replace("20.00", "0.00"), JOSE).cells[0] == "3.75"


@pytest.mark.parametrize("before", ["EX", "ex", "N/A"])
def test_an_excused_student_stays_excused(filled, before):
    outcome = filled(canvas, CANVAS.replace("2.50,,", f"2.50,{before},"), JOSE)
    assert outcome.cells[0] == before and outcome.count == 0


def test_a_changed_grade_is_listed_and_an_ungraded_one_is_not_wiped(filled):
    text = CANVAS.replace("2.50,,", "2.50,1.00,").replace("al,A,,", "al,A,,9.00")
    waiting = Standing(Person("al"), 10.0, marks=[CellScore("q_why", 0.0, False, True)])
    outcome = filled(canvas, text, JOSE, waiting)
    assert outcome.cells == ["7.5", "9.00", ""]
    assert outcome.notes == [("Núñez, José", "1.00 was replaced by 7.5.")]
    assert outcome.left[0] == ("Lee, Ann", "Waits for a manual mark: q_why. Still 9.00.")
    # Canvas may have a newer grade than the sheet's 9.00, or than its blank.
    assert b"Lee" not in outcome.saved and b"7.5" in outcome.saved


def test_folders_that_are_named_by_any_id_but_never_by_a_shared_name(filled):
    outcome = filled(
        canvas, CANVAS, scored("jose.nunez", 1), scored("003", 2), scored("ann lee", 3)
    )
    assert outcome.cells == ["2", "", "4"]
    assert outcome.unmatched == [("ann lee", "2 rows could be this student's.")]


def test_a_student_who_left_gives_a_namesake_no_grade(filled):
    outcome = filled(canvas, CANVAS, scored("x", 5, "canvas", "77", "núñezjosé"))
    assert outcome.cells == ["", "", ""] and len(outcome.unmatched) == 1


def test_two_folders_for_one_row_fill_nothing(filled):
    assert filled(canvas, CANVAS, JOSE, scored("jn", 1)).cells[0] == ""


@pytest.mark.parametrize("column", ["Quiz 10", "quiz", "4", "Quiz 10 (4)"])
def test_naming_the_column(filled, column):
    assert filled(canvas, CANVAS, JOSE, column=column).cells[0] == "1.88"


@pytest.mark.parametrize(
    "system, text, cause",
    [
        (canvas, CANVAS.replace("Lesson 1 ", "Essay "), "--column: Quiz 10"),
        (canvas, CANVAS.replace("Quiz 10", "Lesson 1"), "Several columns"),
        (canvas, QUIZ_AND_HOMEWORK, "--column: Lesson 1 Reading Quiz"),
        (canvas, QUIZ_AND_HOMEWORK.replace("2.50", ""), "--column"),
        (canvas, CANVAS.replace("20.00", "1.250"), "not a clear number"),
        (canvas, CANVAS.replace('José"', "José"), "line 3"),
        (canvas, CANVAS.encode("utf-16"), "CSV UTF-8"),
        (canvas, ENGLISH, "not a Canvas gradebook"),
        (moodle, CANVAS, "not a Moodle"),
        (moodle, ENGLISH.replace("20.00", "30.00", 1), "not one clear number"),
        (moodle, "", "not a Moodle"),
        (moodle, ENGLISH.replace("Maximum grade", "Scale"), "Point"),
        (moodle, GERMAN.replace('"20,00"', "bestanden"), "Point"),
    ],
)
def test_what_cannot_be_filled_says_why(filled, system, text, cause):
    with pytest.raises(UserError, match=cause):
        filled(system, text)


PARTICIPANT = scored("jose-nunez", 3.75, "moodle", "7", "José Núñez")


def test_a_worksheet_in_another_language(filled, tmp_path):
    assert filled(moodle, GERMAN, PARTICIPANT).cells == ["7,5"]
    assert filled(moodle, "Woche 1\n" + GERMAN.replace(',,"20', ',"20,00","20'), PARTICIPANT).count
    times = read_times(tmp_path / "sheet.csv", "Europe/Berlin")
    assert times.of(PARTICIPANT.person).isoformat() == "2027-03-01T10:37:00+01:00"


def test_an_emptied_maximum_does_not_stop_the_scaling(filled):
    assert filled(moodle, ENGLISH.replace("20.00", "", 1), PARTICIPANT).cells[0] == "7.5"


def test_blind_marking(filled):
    text = GERMAN.replace('"Vollständiger Name",Matrikelnummer,', "")
    blind = scored("teilnehmer-in_7", 5, "moodle", "7", "Teilnehmerin")
    assert filled(moodle, text.replace('"José Núñez",4711,', ""), blind).cells == ["10"]


def test_an_english_site_gets_a_decimal_point_whatever_excel_did(filled):
    text = ENGLISH.replace(",", ";").replace("20.00", "20,00")
    assert filled(moodle, text, PARTICIPANT).cells[0] == "7.5"


def test_a_group_is_not_the_participant_with_its_number(filled):
    assert filled(moodle, ENGLISH, scored("blue", 5, "moodle", "7", "Blue")).cells == [
        "",
        "10",
        "10",
    ]


@pytest.mark.parametrize("heading", ["HW 1: Lesson 01", "lesson 1 notebook"])
def test_a_heading_that_only_adds_plain_words_is_the_lessons(filled, heading):
    assert filled(canvas, CANVAS.replace("Lesson 1 ", f"{heading} "), JOSE).cells[0] == "7.5"


def test_an_id_that_is_two_students_fills_nothing(filled):
    outcome = filled(canvas, CANVAS.replace("003", "1"), scored("1", 5))
    assert outcome.cells == ["", "", ""] and "2 rows" in outcome.unmatched[0][1]


@pytest.mark.parametrize(
    ("key", "name", "cells"),
    [("101", "lab", ["", "10", ""]), ("1", "lab", [""] * 3), ("1", "núñezjosé", ["10", "", ""])],
)
def test_the_sheet_settles_a_canvas_name_with_two_readings(filled, key, name, cells):
    assert filled(canvas, CANVAS, scored("x", 5, "canvas", key, name, other="2")).cells == cells


NAMESAKES = """\
Identifier,Full name,Username,Status,Grade,Maximum grade,Grade can be changed,Last modified (grade)
Participant 7,Ann Lee,annlee,Submitted,,20.00,Yes,-
Participant 8,Ann Lee,annlee2,Submitted,,20.00,Yes,-
"""
TEAMS = """\
Identifier,Full name,Status,Group,Marker,Room,Grade,Maximum grade,Can change,Last modified (submission),Last modified (grade)
Participant 12,Cy Diaz,Submitted,Team 1.1,Dr X,B2,,20.00,Yes,2027-03-01 10:00 UTC,-
Participant 13,Bo Berg,Submitted,Team 11,Dr X,B2,,20.00,Yes,2027-03-02 10:00 UTC,-
Participant 14,Ed Fox,Submitted,R&D: Team_B,Dr X,B2,,20.00,Yes,-,-
"""  # noqa: E501


def translated(text):
    header, _, rows = text.partition("\n")
    return ",".join(f"Spalte {chr(97 + n)}" for n in range(header.count(",") + 1)) + f"\n{rows}"


@pytest.mark.parametrize("text", [NAMESAKES, translated(NAMESAKES)])
@pytest.mark.parametrize(("key", "cells"), [("8", ["", "10"]), ("9", ["", ""])])
def test_a_moodle_grade_goes_by_number_only(filled, text, key, cells):
    assert filled(moodle, text, scored("x", 5, "moodle", key, "Ann Lee")).cells == cells


@pytest.mark.parametrize("text", [TEAMS, translated(TEAMS)])
@pytest.mark.parametrize(
    ("name", "cells"),
    [("Team 11", ["", "10", ""]), ("RD Team B", ["", "", "10"]), ("Team C", ["", "", ""])],
)
def test_a_groups_grade_goes_to_its_members_or_to_nobody(filled, text, name, cells):
    outcome = filled(moodle, text, scored("x", 5, "moodle", "12", name))
    assert outcome.cells == cells and outcome.groups == any(cells)


def test_a_groups_time_is_not_that_of_the_participant_with_its_number(tmp_path):
    (tmp_path / "t.csv").write_text(TEAMS)
    team = scored("x", 5, "moodle", "12", "Team 11").person
    assert read_times(tmp_path / "t.csv", None).of(team).day == 2


@pytest.mark.parametrize("text", [ENGLISH.replace("Núñez", "Ruiz"), ENGLISH.encode("cp1252")])
def test_a_name_that_has_partly_changed_still_bears_the_number_out(filled, text):
    assert filled(moodle, text, PARTICIPANT).cells == ["7.5", "", ""]


@pytest.mark.parametrize(
    "text",
    [
        NAMESAKES.replace("Ann Lee", "José Núñez").replace("Yes", "No"),
        GERMAN.replace(",Ja,", ",Nein,"),
    ],
)
def test_a_row_that_moodle_would_skip_is_listed(filled, text):
    outcome = filled(moodle, text, PARTICIPANT)
    assert outcome.count == 0 and not any(outcome.cells) and "Locked" in outcome.left[0][1]


def test_comments_join_what_was_typed_in_moodle_and_are_renewed(filled):
    def exported(text, comment):
        return filled(moodle, text, scored("x", 5, "moodle", "7", "José Núñez", comment=comment))

    first = exported(GERMAN.replace("-,\n", "-,Gut\n"), "Z < 1\nWhy?\x1b[2J")
    assert (
        first.rows[0].cells[-1] == "Gut<br>Comments on your answers:<br>cell: Z &lt; 1<br>Why??[2J"
    )
    assert (
        exported(first.saved, "Fine")
        .rows[0]
        .cells[-1]
        .endswith("Gut<br>Comments on your answers:<br>cell: Fine")
    )
    assert exported(first.saved, "").rows[0].cells[-1] == "Gut"


def test_extra_credit_is_cut_to_what_moodle_takes(filled):
    outcome = filled(moodle, ENGLISH, scored("jn@example.edu", 11))
    assert outcome.cells[0] == "20" and "22 was cut" in outcome.notes[0][1]


def test_numbers_and_formulas():
    assert [number(x) for x in ("1,000.00", "1.000,00", " 7,5", "100.00000")] == [
        1e3,
        1e3,
        7.5,
        100,
    ]
    assert [number(x) for x in ("1,250", "1.000", "-1", "nan", "")] == [None] * 5
    assert [as_text(x) for x in ("=1", " @a", "-a", "Ann")] == ["'=1", "' @a", "'-a", "Ann"]
    assert as_text("Ann\x1b[2J\x9b\r\n\udcff\u202eLee") == "Ann?[2J?  ??Lee"

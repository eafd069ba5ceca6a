import pytest

from partition_grader.grading.quiz_marks import mark, mark_finally
from partition_grader.lessons.catalog import find_lesson
from partition_grader.notebooks.quiz_cells import variant_shown, written_answer
from partition_lab.engine.forms import Form, Unclear, clean_id, read_letters, read_number
from partition_lab.engine.namespace import Namespace

ONE, MANY = Form("q", "one", "ABCD"), Form("q", "many", "ABCD")


def typed(value):
    return Namespace({"q": value}).reply("q")


@pytest.mark.parametrize(
    ("value", "number"),
    [
        *[
            (x, 0.4)
            for x in (0.4, 2 / 5, "2/5", "40%", "40 %", "0,4", " .4 ", "0,400", "4e-1", [0.4])
        ],
        *[(x, 2e5) for x in (200_000, "200 000", "2 x 10^5", "2×10⁵", "200,000.0", "200.000,0")],
        *[(x, 20) for x in ("Z = 20", "Z = 2*10 = 20.", "z ≈ 20", "about 20", "Answer: 20")],
        ("1,000,000", 1e6),
        ("1.000.000", 1e6),
        ("−1,5", -1.5),
        ("2**10", 1024),
        ("10^-3", 0.001),
        ("3 x 10^(-5)", 3e-5),
        (0, 0),
    ],
)
def test_a_number_means_what_the_student_meant(value, number):
    assert read_number(typed(value)) == pytest.approx(number)


@pytest.mark.parametrize(
    "value",
    [
        "1,234",
        (0, 4),
        "about half",
        "1/0",
        "1 1/2",
        "Z = 20, p = 0.4",
        "12 million",
        "1/2*3",
        "9^9^9",
        "9^999",
        "(-2)^2",
        pytest.param("1/" * 999 + "1", id="too deep"),
        True,
        10**400,
        len,
    ],
)
def test_an_unclear_number_gets_a_message(value):
    with pytest.raises(Unclear):
        read_number(typed(value))


@pytest.mark.parametrize("value", ["b", "B", " (b) ", "B.", ["b"], "option B", "Ｂ"])
def test_a_letter_in_any_spelling(value):
    assert read_letters(ONE, typed(value)) == "B"


@pytest.mark.parametrize("value", ["ca", "A, C", "a and c", {"C", "A"}, ("a", "c"), "A;C;A"])
def test_several_letters_in_any_spelling(value):
    assert read_letters(MANY, typed(value)) == "AC"


@pytest.mark.parametrize("value", ["E", 2, "A, B", "the second", "A larger model", "A-C"])
def test_an_unclear_choice_gets_a_message(value):
    with pytest.raises(Unclear):
        read_letters(ONE, typed(value))


@pytest.mark.parametrize(
    ("value", "letters"),
    [
        ("C) After it, no term depends on W, b, c.", "C"),
        ("- **C.** A larger model", "C"),
        ("The answer is c", "C"),
        ("A, C: both hold for p(B)", "AC"),
        ("A) Z is a sum; D) Z is positive", "AD"),
        (["A. One", "(B) Two"], "AB"),
    ],
)
def test_options_that_are_copied_with_their_text(value, letters):
    assert read_letters(MANY, typed(value)) == letters


def test_one_id_however_it_is_typed_and_the_same_variant_in_every_release():
    assert {clean_id(typed(x)) for x in (12345, "12345", " 12345 ")} == {"12345"}
    assert clean_id("Ada.L ") == clean_id("ada.l")
    assert Form("q_own_scores", "number", variants=[""] * 200).variant_for("ada.l") == 60


def test_the_softmax_slip_is_named():
    assert mark(find_lesson("01").key("q_three_b"), 0.88).cause == "scores as logits"


def test_an_ambiguous_number_that_can_be_right_is_not_lost():
    key = find_lesson("01").key("q_three_a")
    assert mark_finally(key, typed((0, 4))).status == "passed"
    assert mark_finally(key, typed((0, 5))).status == "failed"


def test_the_variant_shown_is_read_from_saved_output_unless_it_is_forged():
    key = find_lesson("01").key("q_own_scores")
    at = key.form.variant_for("ada")

    def saved(index):
        return [{"outputs": [{"text": f"Set {index} of q_own_scores, for the id ada\n"}]}]

    assert variant_shown(saved(at), key) == (at, "ada")
    assert variant_shown(saved(at + 1), key) is None


def test_a_written_answer_is_found_with_no_id_metadata_or_label():
    cells = [{"source": x} for x in ("**Question `q`** Why?", "Because.", "Also.", 'check("q")')]
    assert written_answer(cells, "q") == "Because.\n\nAlso."
    blank = {"source": "**Your answer to `q`:**\n\nYOUR ANSWER HERE"}
    assert written_answer([cells[0], blank, cells[-1]], "q") == ""

"""What holds for every quiz question."""

import pytest

from partition_grader.grading.quiz_marks import mark
from partition_grader.lessons.catalog import lesson_of, lessons
from tests.lessons.worked_quizzes import LETTERS, NUMBERS

QUESTIONS = [name for lesson in lessons() for name in lesson.questions]


def key_of(name):
    return lesson_of(name).key(name)


@pytest.mark.parametrize("name", NUMBERS)
def test_a_number_worked_from_the_prompt_is_marked_right_in_every_variant(name):
    key = key_of(name)
    for variant, numbers in enumerate(key.numbers):
        worked = float(NUMBERS[name](**numbers))
        assert key.values[variant][0] == pytest.approx(worked)
        assert mark(key, f"{worked:.3g}" if key.rtol else worked, variant).status == "passed"
    assert key.numbers


@pytest.mark.parametrize("name", LETTERS)
def test_the_options_that_are_true_are_marked_right(name):
    """They never change: a self-study notebook keeps its old options, but gets the new key."""
    assert key_of(name).right_letters == LETTERS[name]
    assert mark(key_of(name), LETTERS[name].lower()).status == "passed"


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_wrong_answer_gets_its_reason(name):
    key = key_of(name)
    if key.form.kind == "written":
        assert key.why
        assert key.rubric
    elif key.form.kind == "number":
        assert key.form.variants or name.startswith("q_three_")
        assert key.slips
        for variant, values in enumerate(key.values):
            marks = [mark(key, value, variant) for value in values]
            assert [m.cause for m in marks[1:]] == [name for name, _ in key.slips]
            assert not any("<<" in m.why for m in marks)
    else:
        for letter, option in zip(key.form.letters, key.options, strict=True):
            assert option.right or option.why in mark(key, letter).why
            assert option.right or mark(key, letter).status == "failed"

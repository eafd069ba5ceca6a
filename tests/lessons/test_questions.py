"""What holds for every quiz question."""

import pytest

from partition_grader.grading.quiz_marks import mark
from partition_grader.lessons.catalog import lessons

NAMES = [pytest.param(lesson, name, id=name) for lesson in lessons() for name in lesson.questions]
FIXED_NUMBERS = {"q_three_z", "q_three_a", "q_three_b"}


@pytest.mark.parametrize(("lesson", "name"), NAMES)
def test_the_key_passes_and_each_wrong_choice_gets_its_reason(lesson, name):
    key = lesson.key(name)
    if key.form.kind == "written":
        assert key.why
        assert key.rubric
    elif key.form.kind == "number":
        assert key.form.variants or name in FIXED_NUMBERS
        assert key.slips
        for variant, (right, *slips) in enumerate(key.values):
            typed = f"{right:.3g}" if key.rtol else right
            marks = [mark(key, value, variant) for value in (typed, *slips)]
            assert marks[0].status == "passed"
            assert [m.cause for m in marks[1:]] == [name for name, _ in key.slips]
            assert not any("<<" in m.why for m in marks)
    else:
        assert mark(key, key.right_letters.lower()).status == "passed"
        for letter, option in zip(key.form.letters, key.options, strict=True):
            assert option.right or option.why in mark(key, letter).why
            assert option.right or mark(key, letter).status == "failed"

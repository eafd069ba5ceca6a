"""Every lesson on the versions that Colab publishes."""

from pathlib import Path

import pytest

from partition_grader.lessons.catalog import lessons
from tests.systems.environments import assert_a_solved_handout_runs, new_environment

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    pins = Path(__file__).with_name("colab-pins.txt")
    return new_environment(tmp_path_factory.mktemp("colab"), "3.12", "-r", pins)


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.name)
def test_a_solved_handout_runs(python, lesson, tmp_path):
    outputs = assert_a_solved_handout_runs(python, lesson, tmp_path)
    if "tug_of_war" in lesson.text:
        assert any("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)

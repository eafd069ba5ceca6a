"""What `check`, `nudge` and `ask` show in a notebook."""

import base64
import json
import re
from functools import partial
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from nbformat import write
from nbformat.v4 import new_notebook
from nbgrader.validator import Validator
from scipy import stats
from scipy.special import expit

import partition_lab
from partition_grader.cases.drawing import as_answer
from partition_grader.lessons.assembling import KERNEL, source_notebook, student_notebook
from partition_grader.lessons.catalog import find_lesson, lesson_of
from partition_grader.lessons.helper import copy_helper
from partition_grader.lessons.worked import worked_cells
from partition_grader.study.settings import write_settings
from partition_grader.study.tier import SelfStudy
from partition_lab import cards, chart, demos, notebook, stale, tiers
from partition_lab.engine.comparison import compare
from partition_lab.engine.judge import judge
from tests.engine import test_sampled as sampled
from tests.running import execute, text_of

OWN = "q_own_scores"


def practised(name, answer):
    return judge(tiers.Practice().item(name), as_answer(lesson_of(name).exercise(name), answer))


def biased(v, W, b, c, rng):
    return 1.0 * (rng.random(v.shape) < 0.9)


def picture_in(html):
    [(data, alt)] = re.findall(r'<img src="data:image/svg\+xml;base64,(.*?)" alt="(.*?)"', html)
    svg = base64.b64decode(data).decode()
    assert "nan" not in svg and "inf" not in svg
    return [x.text for x in ElementTree.fromstring(svg) if x.text], alt


def test_a_discrete_law_is_drawn_beside_the_right_one():
    verdict = practised("gibbs_step", biased)
    v, W, b, c, _ = verdict.example.case.args
    shown = compare(verdict.example)
    start = v.distinct[int(re.search(r"from row (\d+)|$", shown.title)[1] or 0)]
    hidden = np.array(list(product((0, 1), repeat=len(c))))

    def chance(state, logits):
        return np.prod(expit((2 * state - 1) * logits), axis=-1)

    states = np.array([list(map(int, label)) for label in shown.labels])
    right = [chance(hidden, c + start @ W) @ chance(s, b + hidden @ W.T) for s in states]
    assert shown.right == pytest.approx(right)
    assert shown.yours == pytest.approx(chance(states, np.log(9)), abs=0.04)
    words, alt = picture_in(cards.card(verdict, "tests"))
    assert {"right", "yours"} <= set(words) and "They differ most at" in alt


def test_a_continuous_law_is_drawn_beside_the_right_one():
    narrow = partial(sampled.step, keep=0, noise=lambda rng, shape: 0.2 * rng.normal(size=shape))
    verdict = sampled.verdict(narrow, keep=0)
    shown, (x, rate, _) = compare(verdict.example), verdict.example.case.args
    at = tuple(json.loads(re.search(r"\[.*\]", shown.title)[0]))
    for shares, sd in (shown.right, rate**0.5), (shown.yours, 0.2 * rate**0.5):
        half = (shown.places[1] - shown.places[0]) / 2
        law = stats.norm((1 - rate) * x.expand()[at], sd)
        assert np.cumsum(shares) == pytest.approx(law.cdf(shown.places + half), abs=0.1)
    assert "falls near each value" in picture_in(cards.card(verdict, "tests"))[1]


def test_where_only_the_joint_law_is_wrong_the_picture_shows_a_real_difference():
    shared = partial(sampled.step, keep=0, noise=lambda rng, shape: rng.normal(size=shape[1]))
    shown = compare(sampled.verdict(shared, keep=0).example)
    assert "below each value" in shown.title and np.abs(shown.right - shown.yours).max() > 0.1


@pytest.mark.parametrize("name", ["gibbs_step", "cd_gradient", "log_z_votes", "ais"])
def test_known_mistakes_whose_law_is_wrong_have_a_picture(name):
    verdicts = [practised(name, m.function) for m in lesson_of(name).exercise(name).mistakes[:4]]
    drawn = [v for v in verdicts if v.example.missed and all(c.random for c, _ in v.example.missed)]
    assert drawn and all(picture_in(cards.card(verdict, "tests")) for verdict in drawn)


def test_chances_in_the_place_of_samples_are_drawn_as_what_they_are():
    shown = compare(practised("gibbs_step", lambda v, W, b, c, rng: 0.3 + 0 * v).example)
    assert dict(zip(shown.labels, shown.yours, strict=True)) == {"other values": 1, "0 or 1": 0}


def test_an_exact_exercise_has_no_picture():
    assert "<img" not in cards.card(practised("normalize", lambda s: s + 1), "tests")


def test_a_failure_in_drawing_leaves_the_verdict(monkeypatch):
    monkeypatch.setattr(chart, "svg", lambda _: 1 / 0)
    html = cards.card(practised("gibbs_step", biased), "tests")
    assert "✗ gibbs_step" in html and "Smallest case" in html and "<img" not in html


def test_what_a_student_printed_or_raised_stays_text():
    def answer(scores):
        print("</pre><i>printed")
        raise ValueError("<i>raised")

    html = cards.card(practised("normalize", answer), "tests")
    assert "<i>" not in html and "&lt;i&gt;printed" in html and "&lt;i&gt;raised" in html


def test_a_kernel_shows_cards_with_their_text_and_validate_tells_right_from_wrong(tmp_path):
    lesson = find_lesson("01")
    copy_helper(tmp_path, lesson.exercises + lesson.questions)
    cells = {cell.id: cell for cell in student_notebook(source_notebook(lesson)).cells}
    cells["normalize"].source = worked_cells(lesson)["normalize"]
    cells["softmax"].source = "import time\ndef softmax(x): time.sleep(0.03); return x"
    kept = "setup", "normalize", "test_normalize", "softmax", "test_softmax"
    work = new_notebook(cells=[cells[name] for name in kept], metadata={"kernelspec": KERNEL})
    write(work, tmp_path / "work.ipynb")
    [failed] = Validator().validate(str(tmp_path / "work.ipynb"))["failed"]
    assert "✗ softmax" in failed["error"]
    for cell, head in zip(execute(work, tmp_path).cells[2::2], ("✓ norm", "✗ soft"), strict=True):
        [output] = cell.outputs  # the count of cases has made way for it
        assert head in output.data["text/html"] and text_of(cell).startswith(head)


@pytest.fixture
def say(monkeypatch, tmp_path, capsys):
    """Run a line as a notebook would, and give what it showed."""
    monkeypatch.setattr(stale, "MEMORY", tmp_path / "answers.json")
    monkeypatch.setattr(stale, "shown", {})
    monkeypatch.setattr(notebook, "_nudges_shown", notebook.Counter())
    monkeypatch.setattr(notebook, "_shell", lambda: None)
    names = {name: getattr(partition_lab, name) for name in partition_lab.__all__}

    def run(source):
        exec(source, names)
        return capsys.readouterr().out

    run.names = names
    return run


@pytest.fixture
def self_study(monkeypatch, tmp_path):
    write_settings(tmp_path / tiers.SETTINGS, {})
    tier = SelfStudy(tmp_path / tiers.SETTINGS)
    monkeypatch.setattr(tiers, "current", lambda: tier)


def test_a_corrected_id_makes_an_answer_stale_even_after_a_restart(say):
    ask, check, warning = f'ask("{OWN}")', f'check("{OWN}")', "before the numbers changed"
    assert warning not in say(f'STUDENT_ID = "adda"; {ask}; {OWN} = 0.3; {check}')
    assert warning in say(f'STUDENT_ID = "ada"; {check}')
    assert warning in say(ask)
    stale.shown.clear()
    assert warning in say(check)
    assert warning not in say(f"{OWN} = 0.4; {check}; {ask}")


def test_a_damaged_memory_costs_only_the_warning(say):
    stale.MEMORY.write_text("[")
    assert "read as 0.3" in say(f'STUDENT_ID = "ada"; {OWN} = 0.3; check("{OWN}")')


def test_new_numbers_make_an_answer_stale(say, self_study):
    say(f'ask("{OWN}"); {OWN} = 123')
    assert "before the numbers changed" in say(f'ask("{OWN}", new=True)')
    assert "before the numbers changed" in say(f'check("{OWN}")')


def test_self_study_shows_the_value_that_it_read(say, self_study):
    assert "read as 13" in say('q_three_z = 2^15; check("q_three_z")')


def test_the_last_nudge_mentions_the_solution(say, self_study):
    said = [say('nudge("softmax")') for _ in tiers.Practice().item("softmax").nudges]
    assert ['solution("softmax")' in text for text in said] == [False] * (len(said) - 1) + [True]


def test_in_a_course_no_nudge_does_and_there_is_no_table(say):
    assert "solution" not in say('for _ in range(9): nudge("softmax")')
    assert "self-study" in say("progress()")


@pytest.mark.parametrize("needs", ["cd_gradient", "gibbs_step cd_gradient"], ids=["new", "old"])
def test_after_a_solution_a_demo_asks_for_nothing_that_it_never_calls(say, self_study, needs):
    say('solution("cd_gradient")')
    demos.run_demo(needs.split(), "print(cd_gradient.__name__)", say.names)
    assert say("") == "cd_gradient\n"

"""`author build` rewrites a file just when what it holds has changed."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import strategies as st

from partition_grader.authoring.build import build, stale_files
from partition_grader.authoring.commands import EXERCISES
from partition_grader.cases.examples import examples
from partition_grader.lessons.catalog import lesson_of
from partition_grader.spec import Aspect, Inputs
from partition_grader.specs.l01 import normalize
from partition_grader.steps import table
from partition_grader.strategies import reals
from partition_lab.engine import store

LESSON, SPEC = lesson_of("normalize"), normalize.SPEC
VALUES, OTHER = SPEC.aspects


@pytest.fixture
def copy(tmp_path):
    shutil.copytree(EXERCISES / "partition_lab/practice", tmp_path / "partition_lab/practice")
    shutil.copy(EXERCISES / f"{LESSON.name}.ipynb", tmp_path)
    return tmp_path


def drawn_from(strategy):
    inputs = Inputs(st.tuples(strategy.map(np.abs)), hard=VALUES.inputs.hard)
    return [Aspect(VALUES.name, VALUES.points, inputs), OTHER]


@pytest.mark.parametrize(
    "change",
    [
        {"nudges": ("Another.",)},
        {"aspects": drawn_from(st.integers(1, 30).flatmap(reals))},
        {"law": None},
    ],
    ids=["nudge", "strategy", "law"],
)
def test_a_change_to_a_spec_rewrites_its_file_alone(copy, monkeypatch, change):
    monkeypatch.setattr(normalize, "SPEC", replace(SPEC, **change))
    assert [path.name for path in stale_files(LESSON, copy)] == ["normalize.cases"]
    assert [path.name for path in build(LESSON, copy)] == ["normalize.cases"]
    assert list(stale_files(LESSON, copy)) == []


def test_a_changed_wrong_form_is_traced_again(copy, monkeypatch):
    first, *rest = SPEC.mistakes
    mistakes = [*table(normalize.normalize, [(first.name, "Z", 7.0, first.hint)]), *rest]
    monkeypatch.setattr(normalize, "SPEC", replace(SPEC, mistakes=mistakes))
    assert [path.name for path in build(LESSON, copy)] == ["normalize.cases"]


@pytest.mark.parametrize(("factor", "stale"), [(1 + 1e-13, False), (1.001, True)])
def test_other_results_count_but_another_machines_rounding_does_not(copy, factor, stale):
    path = copy / "partition_lab/practice/normalize.cases"
    suite = store.load(path)["item"]
    *cases, last = suite.cases
    checks = [replace(check, expected=factor * check.expected) for check in last.checks]
    store.save(path, {"item": replace(suite, cases=[*cases, replace(last, checks=checks)])})
    before = path.read_bytes()
    assert build(LESSON, copy) == [path] * stale
    assert (path.read_bytes() != before) == stale


def test_a_seed_draws_the_same_examples_whatever_hypothesis_would_choose():
    drawn = examples(st.tuples(st.integers(0, 999), st.sampled_from("abc")), 3, salt=1)
    assert drawn == [(0, "a"), (137, "c"), (867, "a")]

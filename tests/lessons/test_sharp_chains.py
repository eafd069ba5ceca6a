"""The cases of lessons 05 and 06 are as sharp as they are meant to be."""

import numpy as np
import pytest

from partition_grader.chains import GRADIENT, after, gradient_law, point_law
from partition_grader.chains.hard import HARD, check_certain
from partition_lab.engine.calls import Rows
from partition_lab.engine.probes import Value
from partition_reference import all_states, softmax
from tests.lessons.suites import fresh


def tempered(W, b, c, up, down):
    v, h = all_states(len(b)), all_states(len(c))
    return softmax(up * (v @ W + c) @ h.T) @ softmax(down * (h @ W.T + b) @ v.T)


def tolerance(check):
    return np.maximum(check.high - check.expected, check.expected - check.low)


@pytest.mark.parametrize("k", HARD)
@pytest.mark.parametrize("beta", [1.2, 1 / 1.2])
def test_a_change_of_temperature_in_either_layer_is_twice_the_tolerance(k, beta):
    v, W, b, c = HARD[k](np.random.default_rng(k))
    right = gradient_law(v, after(point_law(v), W, b, c, k), len(v), W, c)
    for up, down in (beta, beta), (beta, 1), (1, beta):
        law = point_law(v) @ np.linalg.matrix_power(tempered(W, b, c, up, down), k)
        pairs = zip(right, gradient_law(v, law, len(v), W, c), strict=True)
        assert max((abs(x.expected - y.expected) / tolerance(x)).max() for x, y in pairs) > 2


@pytest.mark.parametrize("name", ["cd_gradient", "naive_mcmc_gradient", "sml_gradient"])
def test_a_bias_of_a_tenth_in_any_entry_is_twice_the_tolerance(name):
    tall = [case for case in fresh(name).cases if isinstance(case.args[0], Rows)]
    widest = (max(tolerance(x).max() for x in case.checks if x.topic in GRADIENT) for case in tall)
    assert min(widest) < 0.05


@pytest.mark.parametrize(
    "name", ["naive_mcmc_gradient", "cd_gradient", "sml_gradient", "two_layer_gradient"]
)
@pytest.mark.parametrize("part", GRADIENT)
def test_a_bias_of_a_tenth_in_any_entry_of_one_part_is_out_of_bounds(name, part):
    checks = (check for case in fresh(name).cases for check in case.checks if check.random)
    own = (c for c in checks if isinstance(c.probe, Value) and c.probe.part == part)
    assert min(tolerance(check).max() for check in own if check.expected.size > 2) < 0.055


def test_a_case_that_leaves_a_draw_to_chance_is_refused():
    with pytest.raises(ValueError, match="chance"):
        check_certain(np.array([[90.0]]), np.array([-45.0]), np.array([-60.0]))

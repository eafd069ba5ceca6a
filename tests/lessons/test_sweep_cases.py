"""The cases of `boltzmann_gibbs_sweep` see a small change of temperature, and any other order."""

import numpy as np
import pytest

import partition_reference as ref
from partition_grader.cases.drawing import draw_suite
from partition_grader.specs.l04.boltzmann_gibbs_sweep import SPEC
from partition_lab.engine.probes import StateShares
from tests.lessons.suites import as_graded


@pytest.fixture(scope="module")
def suites():
    return [draw_suite(SPEC, seed) for seed in range(5)]


@pytest.mark.parametrize("factor", [0.8, 1 / 1.2, 1.2, 1.25])
def test_a_fifth_more_or_less_heat_is_over_twice_the_tolerance_away(factor, suites):
    def gaps(case):
        s, W, b, _ = case.args
        heated = ref.boltzmann_sweep_transition(factor * W, factor * b)[ref.state_index(s.distinct)]
        for check in case.checks:
            if isinstance(check.probe, StateShares) and len(s) > 10_000:
                gap = heated - check.expected
                yield np.max(gap / (np.where(gap > 0, check.high, check.low) - check.expected))

    for suite in suites:
        assert max(gap for case in suite.cases for gap in gaps(case)) > 2


def test_an_order_drawn_afresh_in_each_call_gets_the_hint_on_order():
    def shuffled(s, W, b, rng):
        order = rng.permutation(len(b))
        swept = ref.boltzmann_gibbs_sweep(s[:, order], W[np.ix_(order, order)], b[order], rng)
        return swept[:, np.argsort(order)]

    verdict = as_graded(SPEC.name, shuffled)
    assert verdict.cause.name == "another order"
    failed = [name for name, passed in verdict.aspects.items() if not passed]
    assert failed == ["index order", "joint distribution"]

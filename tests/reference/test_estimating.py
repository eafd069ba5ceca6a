"""Estimators of Z, against hand calculations, enumeration, SciPy and finite differences."""

from functools import partial

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logsumexp

import partition_reference as ref
from partition_grader.specs.l10._ais_law import atoms
from partition_lab.data import digits, shipped
from tests.reference import brute_force as brute


@pytest.mark.parametrize("shift", [0, 5000, -5000])
def test_estimate_and_effective_size_match_the_plain_formulas_at_any_scale(shift):
    w = np.random.default_rng(0).exponential(size=9)
    log_w = np.log(w) + shift
    assert ref.estimate_log_z(log_w, 2.0) == pytest.approx(2 + shift + np.log(w.mean()))
    assert ref.effective_sample_size(log_w) == pytest.approx(9 / (1 + w.var() / w.mean() ** 2))


def test_the_estimate_is_unbiased_for_z_and_low_for_log_z():
    # The base scores two states 3 and 1, and the target 3 and 9.
    pairs = [(i, j) for i in range(2) for j in range(2)]
    chance = np.array([np.prod(np.array([0.75, 0.25])[list(pair)]) for pair in pairs])
    log_z = np.array([ref.estimate_log_z(np.log([1, 9])[list(p)], np.log(4)) for p in pairs])
    assert chance @ np.exp(log_z) == pytest.approx(12)
    assert chance @ log_z < np.log(12) - 0.3


@pytest.mark.parametrize("guess", [-3.0, 0.0, 4.0])
def test_any_bridge_is_exact_on_samples_in_exact_proportion(guess):
    log_r = ref.bridge_log_ratio(np.log([1, 1, 1, 9]), np.log([1, 9, 9, 9]), guess, 1)
    assert log_r == pytest.approx(np.log(3))


@pytest.mark.parametrize("shift", [0, 3000])
def test_bridge_updates_converge_to_the_root_of_bennetts_equation(shift):
    rng = np.random.default_rng(1)
    log_w0, log_w1 = rng.normal(-1, 2, 40) + shift, rng.normal(3, 2, 30) + shift
    root = brentq(
        lambda x: expit(log_w0 - x).mean() - expit(x - log_w1).mean(), shift - 20, shift + 20
    )
    assert ref.bridge_log_ratio(log_w0, log_w1, shift, 100) == pytest.approx(root, abs=1e-8)


def small_rbm():
    rng = np.random.default_rng(2)
    return rng.normal(size=(4, 3)), rng.normal(size=4), rng.normal(size=3), rng.normal(size=4)


def joint_log_scores(W, b, c, b0, beta):
    v, h = ref.all_states(len(b)), ref.all_states(len(c))
    return (1 - beta) * (v @ b0)[:, None] + beta * ((v @ b)[:, None] + h @ c + v @ W @ h.T)


@pytest.mark.parametrize("beta", [0, 0.3, 1])
def test_tempered_score_is_the_sum_over_hidden_states(beta):
    expected = logsumexp(joint_log_scores(*small_rbm(), beta), axis=1)
    assert ref.tempered_log_score(ref.all_states(4), *small_rbm(), beta) == pytest.approx(expected)


def test_tempered_step_leaves_its_distribution_alone():
    rng, scores = np.random.default_rng(3), np.exp(joint_log_scores(*small_rbm(), 0.4)).sum(axis=1)
    p = scores / scores.sum()
    v = ref.tempered_step(ref.all_states(4)[rng.choice(16, 50_000, p=p)], *small_rbm(), 0.4, rng)
    assert np.bincount(ref.state_index(v), minlength=16) / len(v) == pytest.approx(p, abs=0.01)


@pytest.mark.parametrize("betas", [[0, 1], [0, 0.2, 0.7, 1]])
def test_ais_agrees_with_enumeration_for_any_schedule(betas):
    log_z, log_w = ref.ais(*small_rbm(), np.array(betas), 100_000, np.random.default_rng(4))
    assert log_w.shape == (100_000,)
    assert log_z == pytest.approx(logsumexp(joint_log_scores(*small_rbm(), 1)), abs=0.04)


@pytest.mark.parametrize(("size", "coupling"), [(2, 0.3), (4, -0.7), (4, ref.CRITICAL_COUPLING)])
def test_the_torus_as_an_rbm_has_kaufmans_log_z(size, coupling):
    rbm, offset = ref.torus_as_rbm(size, coupling)
    assert ref.rbm_log_z(*rbm) + offset == pytest.approx(ref.ising_log_z(size, coupling))


def test_an_odd_torus_is_refused():
    with pytest.raises(ValueError, match="even size"):
        ref.torus_as_rbm(3, 0.4)


def test_ais_reaches_the_published_value_of_the_8_by_8_torus():
    rbm, offset = ref.torus_as_rbm(8, ref.CRITICAL_COUPLING)
    log_z, _ = ref.ais(*rbm, np.zeros(32), np.linspace(0, 1, 501), 100, np.random.default_rng(5))
    assert log_z + offset == pytest.approx(60.141781, abs=0.15)


def test_rbm_pseudolikelihood_matches_conditionals_from_the_full_table():
    log_p = logsumexp(joint_log_scores(*small_rbm(), 1), axis=1)
    rows = np.array([3, 9, 14])
    terms = [log_p[rows] - np.logaddexp(log_p[rows], log_p[rows ^ bit]) for bit in (1, 2, 4, 8)]
    value = ref.rbm_pseudo_log_likelihood(ref.all_states(4)[rows], *small_rbm()[:3])
    assert value == pytest.approx(np.sum(terms) / 3)


def test_rbm_pseudolikelihood_gradient_matches_finite_differences():
    v, model = ref.all_states(4)[[3, 9, 14]], small_rbm()[:3]
    expected = brute.finite_differences(partial(ref.rbm_pseudo_log_likelihood, v), model)
    brute.assert_parts_close(ref.rbm_pseudolikelihood_gradient(v, *model), expected)


def test_the_judges_law_of_ais_has_the_mean_weight_of_an_unbiased_estimate():
    log_w, p = atoms(*small_rbm(), np.array([0, 0.2, 0.7, 1]))
    log_z0, log_z1 = (logsumexp(joint_log_scores(*small_rbm(), beta)) for beta in (0, 1))
    assert p.sum() == pytest.approx(1)
    assert logsumexp(log_w, b=p) == pytest.approx(log_z1 - log_z0)


def test_the_shipped_models_rank_as_the_lesson_says():
    models = shipped("three_trainers")
    test = digits()[models["test_rows"]]
    cd, sml, pseudo = np.reshape(
        [ref.rbm_log_likelihood(test, *(models[x][at] for x in "Wbc")) for at in np.ndindex(3, 3)],
        (3, 3),
    )
    assert (sml > cd).all() and (cd > pseudo).all()
    assert np.mean(sml - cd) == pytest.approx(0.17, abs=0.005)
    assert np.mean(sml - pseudo) < 0.5
    assert set(models["validation_scores"].argmax(axis=1)) <= {1, 2, 3}  # no rate is at an edge

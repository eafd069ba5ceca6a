"""Langevin dynamics and the neural energy, against quadrature and closed forms."""

import numpy as np
import pytest
from scipy import stats

import partition_reference as ref
from partition_lab.plane import Adam, Blobs, Network, exact_samples, grid, normalised

BLOBS = Blobs(np.array([[-1.0, 0.5], [1.5, -1.0]]), np.array([0.7, 0.3]), 0.4)
NET = Network(np.random.default_rng(0).normal(size=12))


def differences(f, at):
    return np.stack([(f(at + h) - f(at - h)) / 2e-6 for h in 1e-6 * np.eye(at.shape[-1])], -1)


@pytest.mark.parametrize(("variance", "eps", "settled"), [(1, 0.5, 4 / 3), (0.5, 0.8, 2.5)])
def test_plain_chains_settle_at_the_biased_variance(variance, eps, settled):
    rng, x = np.random.default_rng(0), np.zeros((20_000, 2))
    for _ in range(20):
        x = ref.langevin_step(x, lambda x: -x / variance, eps, rng)
    assert ref.settled_variance(variance, eps) == pytest.approx(settled)
    assert np.cov(x.T) == pytest.approx(settled * np.eye(2), abs=0.04 * settled)
    assert ref.settled_variance(variance, 2 * variance) == np.inf


def test_accepted_flows_balance():
    x, y = np.random.default_rng(0).normal(size=(2, 50, 2))

    def flow(a, b):
        log_q = stats.norm.logpdf(b, a + 0.3 * NET.grad_log_p(a), 0.6**0.5).sum(1)
        chance = ref.log_acceptance(a, b, NET.log_p_tilde, NET.grad_log_p, 0.3)
        return NET.log_p_tilde(a) + log_q + chance, chance

    (there, one), (back, other) = flow(x, y), flow(y, x)
    assert there == pytest.approx(back)
    assert np.maximum(one, other) == pytest.approx(0)


def test_mala_has_no_bias_at_a_step_size_that_doubles_the_plain_variance():
    rng, x = np.random.default_rng(0), np.ones((10_000, 1))
    for _ in range(40):
        x = ref.mala_step(x, lambda x: -(x[:, 0] ** 2) / 2, np.negative, 1.0, rng)
    assert stats.kstest(x[:, 0], "norm").statistic < 0.02


def test_the_networks_derivatives_are_those_of_its_energy():
    x = np.random.default_rng(0).normal(size=(5, 2))
    assert NET.grad_log_p(x) == pytest.approx(differences(NET.log_p_tilde, x), abs=1e-6)
    by_theta = differences(lambda theta: -Network(theta).log_p_tilde(x), NET.theta)
    assert NET.energy_slopes(x) == pytest.approx(by_theta, abs=1e-6)


def test_with_exact_fantasies_the_gradient_is_that_of_the_exact_likelihood():
    rng = np.random.default_rng(0)
    data, fantasies = BLOBS.draw(50, rng), exact_samples(NET.log_p_tilde, 100_000, rng)
    exact = differences(lambda t: normalised(Network(t).log_p_tilde)(data).mean(), NET.theta)
    assert ref.energy_gradient(data, fantasies, NET.energy_slopes) == pytest.approx(exact, abs=0.01)


def test_replay_restarts_its_share_of_the_chosen_rows_and_leaves_the_rest():
    buffer, rng = np.full((20_000, 2), 9.0), np.random.default_rng(0)
    new = ref.replay(buffer, np.arange(0, 20_000, 2), np.zeros_like, 1e-8, 2, 0.3, rng)
    restarted = new[new[:, 0] < 5]
    assert np.all(new[1::2] == 9)
    assert np.all(buffer == 9)
    assert len(restarted) == pytest.approx(3000, abs=200)
    assert stats.kstest(restarted.ravel(), "uniform", (-3, 6)).statistic < 0.03


def test_the_grid_finds_the_z_of_a_known_density():
    x = grid(2, 4)
    parts = zip(BLOBS.weights, BLOBS.means, strict=True)
    p = sum(w * stats.multivariate_normal(mean, 0.25).pdf(x) for w, mean in parts)
    assert BLOBS.log_p(x, 0.3) == pytest.approx(np.log(p))
    assert normalised(lambda x: BLOBS.log_p(x, 0.3) + 900)(x) == pytest.approx(np.log(p))


def test_adam_gives_steady_gradients_of_any_size_a_step_of_one():
    adam = Adam()
    for _ in range(3):
        assert adam.direction([300, -0.01]) == pytest.approx([1, -1], rel=1e-4)

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from sklearn.linear_model import Ridge

import partition_reference as ref
from partition_lab.bumps import Bumps

MEANS, WEIGHTS, SD = np.array([[-1.0, 0.5], [0.8, -0.3], [0.2, 1.0]]), np.array([1, 3, 2.0]), 0.8


def derivatives(f, x, h=1e-5):
    """Central differences along each axis of x, as axis 1 of the result."""
    return np.stack([(f(x + e) - f(x - e)) / (2 * h) for e in h * np.eye(x.shape[1])], axis=1)


def log_density(x):
    blobs = [stats.multivariate_normal(mean, SD**2).logpdf(x) for mean in MEANS]
    return special.logsumexp(blobs, axis=0, b=WEIGHTS[:, None] / WEIGHTS.sum())


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_the_score_is_the_slope_of_the_normalised_log_density(rng):
    x = rng.normal(0, 20, (9, 2))
    assert_allclose(ref.mixture_score(x, MEANS, WEIGHTS, SD), derivatives(log_density, x), 1e-6)


def test_the_loss_is_the_fisher_divergence_less_a_constant(rng):
    line = np.linspace(-7, 7, 57)
    x = np.stack(np.meshgrid(line, line), axis=-1).reshape(-1, 2)
    mass, truth = np.exp(log_density(x)) * (line[1] - line[0]) ** 2, derivatives(log_density, x)
    means = rng.normal(size=(2, 2))

    def model(x):
        return ref.mixture_score(x, means, np.array([1.0, 4.0]), 1.2)

    s, jacobian = model(x), derivatives(model, x)
    J = mass @ [ref.score_matching_loss(s[[r]], jacobian[[r]]) for r in range(len(x))]
    F, constant = (mass @ np.sum(t**2, axis=1) / 2 for t in (s - truth, truth))
    assert_allclose(J, F - constant, atol=1e-6)


def test_the_fit_minimises_the_loss(rng):
    x, bumps = rng.normal(size=(40, 2)), Bumps(2, 2, 1.0)
    slopes, second = bumps.slopes(x), derivatives(bumps.slopes, x)

    def penalised(theta):
        return ref.score_matching_loss(slopes @ theta, second @ theta) + 0.1 * theta @ theta / 2

    best = optimize.minimize(penalised, np.zeros(5), tol=1e-9).x
    assert_allclose(ref.fit_score_matching(slopes, bumps.curvatures(x), 0.1), best, atol=1e-5)


def test_for_a_gaussian_it_agrees_with_maximum_likelihood(rng):
    x = rng.normal(2, 3, (50, 1))
    slopes, curvatures = np.dstack([x**0, -x]), np.dstack([0 * x, -(x**0)])
    assert_allclose(ref.fit_score_matching(slopes, curvatures, 0), [x.mean(), 1] / x.var())


def test_denoising_is_ridge_regression(rng):
    x, noise, slopes = rng.normal(size=(9, 2)), rng.normal(size=(9, 2)), rng.normal(size=(9, 2, 4))
    peer = Ridge(9 * 0.3, fit_intercept=False).fit(np.vstack(slopes), -noise.ravel() / 0.5)
    assert_allclose(ref.fit_denoising(x, x + 0.5 * noise, slopes, 0.5, 0.3), peer.coef_)


def test_denoising_learns_the_blurred_density(rng):
    x = rng.normal(0, 1.5, (200_000, 1))
    y = rng.normal(x, 0.8)
    precision = ref.fit_denoising(x, y, -y[:, :, None], 0.8, 0)
    assert_allclose(precision, 1 / (1.5**2 + 0.8**2), rtol=0.02)


def test_the_ratio_loss_is_a_distance_between_conditionals_plus_a_constant(rng):
    states = ref.all_states(3)
    data, upper, b = rng.dirichlet(np.ones(8)), np.triu(rng.normal(size=(3, 3)), 1), rng.random(3)
    model = np.exp(np.sum(states @ upper * states, axis=1) + states @ b)

    def chance_on(p):
        table = p.reshape(2, 2, 2)
        on = [table.take([1], i) / table.sum(i, keepdims=True) for i in range(3)]
        return np.array([np.broadcast_to(a, table.shape).ravel() for a in on])

    a, c = chance_on(data), chance_on(model)
    loss = data @ [ref.ratio_matching_loss(s[None], upper + upper.T, b) for s in states]
    assert loss == pytest.approx(np.sum(((c - a) ** 2 + a * (1 - a)) @ data))


def test_the_ratio_loss_by_hand():
    W = np.log(4) * (1 - np.eye(2))
    x = np.array([[1.0, 1.0], [1.0, 0.0]])
    assert ref.ratio_matching_loss(x, W, np.zeros(2)) == pytest.approx((0.08 + 0.89) / 2)


def test_the_bumps_know_their_own_derivatives(rng):
    x, bumps = rng.normal(size=(6, 2)), Bumps(2, 3, 1.5)
    assert_allclose(bumps.slopes(x), derivatives(bumps.values, x), atol=1e-8)
    second = np.einsum("riia->ria", derivatives(bumps.slopes, x))
    assert_allclose(bumps.curvatures(x), second, atol=1e-8)


def test_one_bump_a_side_is_refused():
    with pytest.raises(ValueError, match="at least 2"):
        Bumps(1, 1, 2.0)

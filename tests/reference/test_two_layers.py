import numpy as np
from scipy.special import entr

import partition_reference as ref

RNG = np.random.default_rng(0)
W, B, C = RNG.normal(size=(4, 3)), RNG.normal(size=4), RNG.normal(size=3)
V = np.array([[1.0, 0.0]])


def bound(mu, nu, W=W):
    outer, means = np.r_[V[0], nu], np.r_[mu, nu]
    entropy = (entr(means) + entr(1 - means)).sum()
    return outer @ W @ mu + outer @ B + mu @ C + entropy - ref.rbm_log_z(W, B, C)


def test_sweeps_climb_to_a_maximum_of_a_bound_on_the_likelihood():
    fields = [[x[0] for x in ref.mean_field(V, W, B, C, sweeps)] for sweeps in (1, 2, 50)]
    bounds = [bound(*field) for field in fields]
    exact = np.log(ref.rbm_visible_law(W, B, C).reshape(4, 4)[2].sum())
    assert bounds[0] < bounds[1] < bounds[2] < exact
    for nudge in 1e-3 * np.vstack([np.eye(5), -np.eye(5)]):
        assert bound(fields[2][0] + nudge[:3], fields[2][1] + nudge[3:]) < bounds[2]


def test_the_gradient_is_that_of_the_bound():
    mu, nu = (x[0] for x in ref.mean_field(V, W, B, C, 50))
    nudges = 1e-5 * np.eye(W.size).reshape(-1, *W.shape)
    slopes = [(bound(mu, nu, W + d) - bound(mu, nu, W - d)) / 2e-5 for d in nudges]
    chains, rng = np.zeros((20_000, 4)), np.random.default_rng(1)
    (dW, _, _), _ = ref.two_layer_gradient(V, chains, W, B, C, 50, 15, rng)
    assert np.allclose(dW.ravel(), slopes, atol=0.02)

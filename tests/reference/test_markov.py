import numpy as np

import partition_reference as ref


def test_the_lamp_follows_its_closed_form():
    T = np.array([[0.9, 0.1], [0.3, 0.7]])
    on = [ref.law_after(np.array([0.0, 1.0]), T, k)[1] for k in range(1, 6)]
    assert np.allclose(on, 0.25 + 0.75 * 0.6 ** np.arange(1, 6))


def test_long_chains_reach_the_enumerated_law():
    rng = np.random.default_rng(0)
    W, b, c = rng.normal(size=(3, 2)), rng.normal(size=3), rng.normal(size=2)
    chains = ref.advance_chains(np.zeros((20_000, 3)), W, b, c, 15, rng)
    shares = np.bincount(ref.state_index(chains), minlength=8) / len(chains)
    assert np.allclose(shares, ref.rbm_visible_law(W, b, c), atol=0.02)

import numpy as np
from numpy.testing import assert_allclose

import partition_reference as ref
from partition_lab.data import shipped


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


def test_two_states_close_in_geometrically():
    T, p = np.array([[0.9, 0.1], [0.3, 0.7]]), np.array([0.75, 0.25])
    distances = ref.distance_to_equilibrium(np.array([1.0, 0]), T, p, 9)
    assert_allclose(distances, 0.25 * 0.6 ** np.arange(10))


def test_distance_is_the_largest_gap_in_the_probability_of_an_event():
    start, p = np.random.default_rng(0).dirichlet(np.ones(5), 2)
    largest = np.max(ref.all_states(5) @ (start - p))
    assert_allclose(ref.distance_to_equilibrium(start, np.eye(5), p, 0), [largest])


def test_all_on_is_a_worst_start_for_the_shipped_machines():
    machines, times = shipped("mixing"), []
    for T, p in zip(machines["T"], machines["p"], strict=True):
        assert_allclose(p @ T, p)
        times.append(np.argmax(ref.distance_to_equilibrium(np.eye(16)[-1], T, p, 1200) <= 1 / 4))
        assert np.abs(np.linalg.matrix_power(T, times[-1]) - p).sum(1).max() / 2 <= 1 / 4
    assert times[1::2] == [2, 5, 25, 155, 1053]

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, special
from sklearn.metrics import log_loss

import partition_reference as ref
from partition_lab.next_word import BATCH, FEATURES, Language, by_nce, by_softmax, train
from tests.reference import brute_force as brute

P, Q = np.array([0.5, 0.25, 0.125, 0.125]), np.array([0.1, 0.2, 0.3, 0.4])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_gradient(gradient, f, *parameters):
    expected = brute.finite_differences(f, [np.array(p, float) for p in parameters])
    brute.assert_parts_close(map(np.asarray, gradient), expected)


def test_the_log_odds_follow_bayes_rule():
    u = ref.nce_log_odds(np.log(20 * P), np.log(10), np.log(np.full(4, 0.25)), 2)
    assert_allclose(special.expit(u), [2 / 3, 1 / 2, 1 / 3, 1 / 3])


def test_the_objective_is_a_classifiers_log_likelihood(rng):
    u, v = rng.normal(size=5), rng.normal(size=(5, 3))
    total = log_loss(np.arange(20) < 5, special.expit(np.append(u, v)), normalize=False)
    assert ref.nce_objective(u, v) == pytest.approx(-total / 5)
    assert ref.nce_objective(np.array([-5000.0]), np.array([[4000.0, -4000.0]])) == -9000


def test_the_gradient_matches_finite_differences(rng):
    u, v = rng.normal(size=5), rng.normal(size=(5, 3))
    assert_gradient(
        ref.nce_gradient(u, v), lambda a, b, c: ref.nce_objective(a - c, b - c), u, v, 0
    )


def test_on_exact_frequencies_the_best_model_is_the_normalised_truth():
    x, y = np.repeat(range(4), [20, 10, 5, 5]), np.repeat(range(4), [8, 16, 24, 32]).reshape(40, 2)

    def loss(a):
        u = ref.nce_log_odds(a, 0, np.log(Q), 2)
        return -ref.nce_objective(u[x], u[y])

    assert_allclose(np.exp(optimize.minimize(loss, np.zeros(4), tol=1e-9).x), P, atol=1e-5)


@pytest.mark.parametrize("z", [10, 20, 40])
def test_the_mean_vote_points_to_the_true_log_z(z, rng):
    model, x = 20 * P / z, rng.choice(4, 100_000, p=P)
    votes = ref.log_z_votes(x, np.log(20 * P), np.log(z), Q, 3, rng)
    assert votes.mean() == pytest.approx(np.sum((model - P) * 3 * Q / (model + 3 * Q)), abs=0.01)


def test_the_word_gradients_match_finite_differences(rng):
    h, E, b = rng.normal(size=(5, 3)), rng.normal(size=(4, 3)), rng.normal(size=4)
    words, noise, rows = rng.integers(4, size=5), rng.integers(4, size=(5, 2)), np.arange(5)

    def objective(E, b):
        p = np.exp(h @ E.T + b)
        data = p / (p + 2 * Q)
        return (np.log(data[rows, words]).sum() + np.log(1 - data[rows[:, None], noise]).sum()) / 5

    def log_likelihood(E, b):
        return special.log_softmax(h @ E.T + b, axis=1)[rows, words].mean()

    assert_gradient(ref.nce_word_gradient(h, words, noise, E, b, np.log(Q)), objective, E, b)
    assert_gradient(ref.exact_word_gradient(h, words, E, b), log_likelihood, E, b)


def test_with_much_noise_the_gradient_is_that_of_maximum_likelihood(rng):
    h, E, words = rng.normal(size=(1, 3)), rng.normal(size=(4, 3)), np.array([2])
    b = np.full(4, -special.logsumexp(E @ h[0]))
    noise = np.repeat(range(4), [1000, 2000, 3000, 4000])[None]
    found = ref.nce_word_gradient(h, words, noise, E, b, np.log(Q))
    for part, exact in zip(found, ref.exact_word_gradient(h, words, E, b), strict=True):
        assert_allclose(part, exact, atol=2e-3)


def test_the_languages_examples_follow_the_truth_that_it_scores_against(rng):
    language = Language(5)
    contexts, words = language.examples(100_000, rng)
    assert_allclose(np.bincount(words) / len(words), [60, 30, 20, 15, 12] / np.float64(137), 0.03)
    tilts = np.arctanh([contexts[words == w].mean(axis=0) for w in range(5)])
    assert 0 < language.assess(tilts, np.log(language.frequencies) + 3)[0] < 0.002
    assert_allclose(language.assess(np.zeros((5, FEATURES)), np.zeros(5))[1], np.log(5))


def test_the_methods_rank_as_the_lesson_says():
    language, stops = Language(1000), [0, 5000]
    exact, many, one, uniform = (
        train(language, step, stops).gaps
        for step in (
            by_softmax(ref.exact_word_gradient),
            by_nce(ref.nce_word_gradient, language.frequencies, 25),
            by_nce(ref.nce_word_gradient, language.frequencies, 1),
            by_nce(ref.nce_word_gradient, np.full(1000, 0.001), 25),
        )
    )
    assert exact[1] < many[1] < min(one[1], uniform[1]) < exact[0]


def test_a_slow_run_is_cut_short_and_says_so(capsys):
    run = train(Language(10), by_softmax(ref.exact_word_gradient), [500, 1000], max_seconds=1e-9)
    assert run.examples == [BATCH]
    assert "cut short" in capsys.readouterr().out


def test_the_noise_need_not_sum_to_one():
    language = Language(50)
    runs = [
        train(language, by_nce(ref.nce_word_gradient, scale * language.frequencies, 3), [400])
        for scale in (1, 8)
    ]
    assert_allclose(runs[0].gaps, runs[1].gaps)

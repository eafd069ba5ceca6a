import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import log_softmax, logsumexp

import partition_reference as ref
from partition_lab.vocabulary.measuring import peak_bytes
from tests.reference.brute_force import states

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("chunk", [1, 3, 10, 99])
@pytest.mark.parametrize("scale", [1, 1e4])
def test_any_chunk_gives_the_same_log_z(chunk, scale):
    rng = np.random.default_rng(0)
    contexts, embeddings = rng.normal(0, scale, (4, 5)), rng.normal(size=(10, 5))
    biases = np.r_[[-np.inf] * 3, rng.normal(size=7)]
    expected = logsumexp(contexts @ embeddings.T + biases, axis=1)
    assert_allclose(ref.vocabulary_log_z(contexts, embeddings, biases, chunk), expected)


def test_memory_follows_the_chunk():
    model = np.ones((20, 4)), np.ones((50_000, 4)), np.ones(50_000)
    assert peak_bytes(lambda: ref.vocabulary_log_z(*model, 1000)) < 3 * 8 * 20 * 1000
    with pytest.raises(ValueError, match="at least one word"):
        ref.vocabulary_log_z(*model, 0)


def test_importance_z_is_unbiased():
    p_tilde, q, draws = np.array([8.0, 3]), np.array([0.3, 0.7]), states(3).astype(int)
    estimates = ref.importance_z(np.log(p_tilde)[draws], np.log(q)[draws])
    assert q[draws].prod(axis=1) @ estimates == pytest.approx(11)


def test_importance_z_works_in_logs():
    assert ref.importance_z(np.array([-1e4, -np.inf]), np.array([-1e4, -1])) == pytest.approx(0.5)


@pytest.fixture
def model():
    rng = np.random.default_rng(0)
    return rng.normal(size=(4, 3)), rng.normal(size=(7, 3)), rng.normal(size=7)


def test_a_log_score_is_a_dot_product_plus_the_words_bias(model):
    contexts, embeddings, biases = model
    expected = [[sum(x * e) + b for e, b in zip(embeddings, biases, strict=True)] for x in contexts]
    np.testing.assert_allclose(ref.word_log_scores(*model), expected)


@pytest.mark.parametrize("chunk", [1, 3, 7, 100])
@pytest.mark.parametrize("scale", [1, 1000])
def test_log_p_is_scipys_log_softmax_at_the_target(model, chunk, scale):
    contexts, embeddings, biases = (scale * x for x in model)
    targets = np.array([6, 0, 2, 2])
    expected = log_softmax(contexts @ embeddings.T + biases, axis=1)[np.arange(4), targets]
    log_p = ref.next_word_log_p(contexts, targets, embeddings, biases, chunk)
    np.testing.assert_allclose(log_p, expected, atol=1e-8)

import numpy as np
import pytest
from scipy.special import log_softmax

import partition_reference as ref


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

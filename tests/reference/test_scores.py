import numpy as np
import pytest
import scipy.special
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal

import partition_reference as ref
from partition_lab.vocabulary.measuring import peak_bytes
from partition_reference.blocking import BLOCK
from tests.reference.brute_force import finite_differences, states

pytestmark = pytest.mark.filterwarnings("error")

LOG_SCORES = arrays(
    float, array_shapes(max_dims=4), elements=st.floats(-1e4, 1e4) | st.just(-np.inf)
).filter(lambda x: np.isfinite(x).any(axis=-1).all())


def test_normalize():
    assert_allclose(ref.normalize([8, 10, 2]), [0.4, 0.5, 0.1])
    assert_allclose(ref.normalize([1e308, 1e308, 0]), [0.5, 0.5, 0])
    assert_allclose(ref.normalize([5e-324, 0]), [1, 0])


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(LOG_SCORES)
def test_agrees_with_scipy(x):
    assert np.shape(ref.log_partition(x)) == x.shape[:-1]
    assert_allclose(ref.log_partition(x), scipy.special.logsumexp(x, axis=-1), atol=1e-12)
    assert_allclose(ref.softmax(x), scipy.special.softmax(x, axis=-1), atol=1e-15)


@pytest.mark.parametrize("shape", [(2 * BLOCK + 3,), (3, BLOCK + 1), (1001, 70), (3, 400, 90)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_block_edges_and_precision(shape, dtype):
    x = np.random.default_rng(0).normal(0, 5, shape).astype(dtype)
    x[..., : shape[-1] // 2] = -np.inf  # whole blocks with nothing in them
    exact, rtol = x.astype(float), 100 * np.finfo(dtype).eps
    for layout in (x, np.asfortranarray(x)):
        log_z, p = ref.log_partition(layout), ref.softmax(layout)
        assert log_z.dtype == p.dtype == dtype
        assert_allclose(log_z, scipy.special.logsumexp(exact, axis=-1), rtol=rtol)
        assert_allclose(p, scipy.special.softmax(exact, axis=-1), rtol=rtol)


def test_limits():
    x = [[-np.inf, -np.inf], [np.inf, 1000], [1e308, -1e308], [np.nan, 0]]
    assert_array_equal(ref.log_partition(x), [-np.inf, np.inf, 1e308, np.nan])
    assert_array_equal(ref.softmax([1e308, -1e308, -np.inf]), [1, 0, 0])
    assert ref.log_partition(np.empty((0, 3))).shape == (0,)
    assert isinstance(ref.log_partition([1, 2]), float)


@pytest.mark.parametrize("function", [ref.log_partition, ref.softmax])
@pytest.mark.parametrize("nothing", [[], 3.0])
def test_no_scores_is_an_error(function, nothing):
    with pytest.raises(ValueError, match="at least one score"):
        function(nothing)


@pytest.mark.parametrize("shape", [(2_000_000,), (10, 200_000), (20_000, 100)])
def test_extra_memory_is_a_block(shape):
    x, allowance = np.zeros(shape), 2 * 8 * BLOCK
    assert peak_bytes(lambda: ref.log_partition(x)) < allowance
    assert peak_bytes(lambda: ref.softmax(x)) < x.nbytes + allowance


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sigmoid_and_softplus_keep_their_tails(dtype):
    x = np.r_[-np.inf, -1e30, -1e4, np.linspace(-80, 80, 641), 1e4, 1e30, np.inf].astype(dtype)
    rtol = 8 * np.finfo(dtype).eps
    assert ref.sigmoid(x).dtype == ref.softplus(x).dtype == dtype
    assert_allclose(ref.sigmoid(x), scipy.special.expit(x.astype(float)), rtol=rtol)
    assert_allclose(ref.softplus(x), np.logaddexp(0, x.astype(float)), rtol=rtol)


def test_sigmoid_and_softplus_take_plain_numbers():
    assert ref.sigmoid(0) == 0.5
    assert ref.softplus(0) == pytest.approx(np.log(2))


def test_log_z_gradient():
    rng = np.random.default_rng(0)
    theta, features = rng.normal(size=3), rng.normal(size=(7, 3))
    (expected,) = finite_differences(lambda t: scipy.special.logsumexp(features @ t), [theta])
    assert_allclose(ref.log_z_gradient(theta, features), expected, atol=1e-8)
    assert_allclose(
        ref.log_z_gradient(1e6 * theta, features), features[np.argmax(features @ theta)]
    )


@pytest.mark.parametrize("n", [0, 1, 3, 9])
def test_states_count_up_with_unit_0_highest(n):
    assert_array_equal(ref.all_states(n), states(n), strict=True)
    assert_array_equal(ref.state_index(states(n)), np.arange(2**n))


@pytest.mark.parametrize("n", [-1, 23, 1000])
def test_too_many_states_are_refused(n):
    with pytest.raises(ValueError, match="cannot enumerate"):
        ref.all_states(n)


def test_bernoulli():
    draws = ref.bernoulli(np.tile([0, 0.2, 0.7, 1], (20_000, 1)), np.random.default_rng(0))
    assert_array_equal(np.unique(draws), [0, 1])
    assert_allclose(draws.mean(axis=0), [0, 0.2, 0.7, 1], rtol=0.05)
    assert (draws[:, 1] * draws[:, 2]).mean() == pytest.approx(0.14, abs=0.01)

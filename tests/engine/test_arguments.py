"""Arguments survive being saved, functions among them."""

from functools import partial

import numpy as np
import pytest
from scipy.special import expit

import partition_reference as ref
from partition_grader.cases.derived import from_solution
from partition_grader.cases.drawing import draw_suite
from partition_grader.cases.plain import NotPlain, plain
from partition_lab.engine.arguments import live, spelled
from partition_lab.engine.calls import Array, Call
from partition_lab.engine.codec import decode, encode
from partition_lab.engine.namespace import Namespace

WEIGHTS, AXES = np.array([1.0, 2.0]), (0,)


def energy(x: Array, scale: float = 3.0, *, shift=1) -> Array:
    return scale * np.sum(WEIGHTS * x, axis=AXES) + shift


def power(x, n=3):
    return x * power(x, n - 1) if n else 1


def family(a):
    return (lambda x: a * energy(x)), (lambda x: [expit(a * v) for v in x])


def saved(value):
    return decode(encode(plain(value)))


@pytest.mark.parametrize(
    "function", [energy, power, np.tanh, expit, partial(energy, scale=2), *family(0.5)]
)
def test_a_function_gives_the_same_after_it_is_saved(function):
    x = np.array([0.5, -2.0])
    np.testing.assert_array_equal(live(saved(function))(x), function(x))


def test_rebinding_a_name_does_not_change_the_case():
    names = {"f": lambda g: g(np.ones(2)), "energy": None, "WEIGHTS": 0, "np": None}
    assert Namespace(names).call(Call("f", [saved(energy)], "y", 0)).parts["y"] == 10


def test_a_module_that_students_lack_is_refused():
    with pytest.raises(NotPlain, match="may not have the module partition_reference"):
        plain(lambda x: ref.softmax(x))


def test_containers_keep_their_kind_and_are_shown():
    value = {"shape": (2, 3), "mode": "same", "none": None, "list": [1.5, (np.arange(2),)]}
    assert repr(live(saved(value))) == repr(value)
    assert spelled(saved(family(0.5)[0])) == "lambda x: a * energy(x), where a = 0.5"


@pytest.mark.parametrize("size", [3, 3000])
def test_nan_in_an_argument_is_no_change(size):
    def f(x, pair):
        pair[0][0] = 1
        return 0.0

    args = [np.full(size, np.nan), saved((np.zeros(2), 1))]
    assert Namespace({"f": f}).call(Call("f", args, "y", 0)).changed == [1]


def test_an_argument_that_reaches_the_oracle_is_refused():
    spec = from_solution(energy, "y", lambda rng: (partial(family(1)[0]),))
    with pytest.raises(ValueError, match="An argument calls energy"):
        draw_suite(spec, 0)

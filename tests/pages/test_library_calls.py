import pytest

from partition_grader.notebooks.library_calls import library_call

SOFTMAX = "scipy.special.softmax"


@pytest.mark.parametrize(
    "source, function",
    [
        ("from scipy.special import softmax", SOFTMAX),
        ("import scipy.special as sp\nsoftmax = sp.softmax", SOFTMAX),
        ("import scipy.special\nsoftmax = lambda x: scipy.special.softmax(x, -1)", SOFTMAX),
        (
            "from functools import partial\nfrom scipy import special\n"
            "softmax = partial(special.softmax, axis=-1)",
            SOFTMAX,
        ),
        (
            "%time 1\ndef softmax(x):\n  'Doc.'\n  from scipy.special import softmax as s\n"
            "  p = s(np.asarray(x, float), axis=-1)\n  return p",
            SOFTMAX,
        ),
        (
            "import torch\ndef softmax(x): return torch.softmax(torch.tensor(x), -1).numpy()",
            "torch.softmax",
        ),
        ("def softmax(x): return np.logaddexp.reduce(x, -1)", "numpy.logaddexp.reduce"),
        ("def softmax(x): return np.sum(x)", ""),
        (
            "from scipy.special import logsumexp\ndef softmax(x): return np.exp(x - logsumexp(x))",
            "",
        ),
        ("from scipy.special import softmax\ndef softmax(x): return mine(x)", ""),
        ("def softmax(x):\n  raise NotImplementedError()", ""),
        ("def softmax(x): return (", ""),
    ],
)
def test_what_only_calls_a_library(source, function):
    assert library_call("softmax", source, "import numpy as np") == function


def test_a_library_that_the_lesson_imports_over_several_lines():
    setup = "%matplotlib inline\nfrom scipy.special import (\n    softmax as ready,\n)"
    assert library_call("softmax", "def softmax(x): return ready(x)", setup) == SOFTMAX

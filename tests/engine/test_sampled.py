"""Laws that are sampled from the oracle: the bound, the verdicts and the hints."""

import re
from functools import cache, partial

import numpy as np
import pytest
from scipy import stats

from partition_grader import bounds
from partition_grader.cases.derived import from_solution
from partition_grader.cases.drawing import as_answer, freeze
from partition_grader.laws import Rows, Sampled
from partition_grader.spec import Mistake
from partition_lab.engine.codec import decode, encode
from partition_lab.engine.feedback import example_text, render
from partition_lab.engine.judge import judge
from partition_lab.engine.repeats import BATCHES
from partition_lab.engine.trials import run_briefly, run_cases


@pytest.mark.parametrize("n", [125, 2000])
def test_two_counts_with_one_chance_almost_never_part(n):
    first = np.arange(n + 1)
    most = bounds.second_count(first, n) - bounds.FLUKES
    for p in 1e-4, 0.01, 0.2, 0.5, 0.9, 0.999:
        assert stats.binom.pmf(first, n, p) @ stats.binom.sf(most, n, p) <= bounds.DELTA / 2
    # It is no wider than it need be: two fewer would break the bound.
    y, x = n // 3, most[n // 3] - 1
    assert stats.hypergeom.sf(x - 1, 2 * n, x + y, n) > bounds.DELTA / 2


def step(x, rate, rng, noise=None, drift=1.0, uniforms=None, keep=0.3):
    """A move that is rejected at random, and a last column that never changes."""
    kick = noise(rng, x.shape) if noise else rng.normal(size=x.shape)
    y = x - drift * rate * x + rate**0.5 * kick
    y[:, -1] = 0.1
    return np.where(rng.random((uniforms or len(x), 1)) < keep, x, y)


def case(rng):
    x = np.column_stack([rng.normal(size=(3, 3)), [0.1] * 3])
    return Rows(x, 10), rng.uniform(0.3, 0.6)


@cache
def suite(keep=0.3, mean_only=False):
    def oracle(x, rate, rng):
        return step(x, rate, rng, keep=keep)

    twice = Mistake("twice", partial(step, drift=2, keep=keep), "How far?")
    spec = from_solution(oracle, "y", case, Sampled(400, mean_only), mistakes=[twice])
    return spec, decode(encode(freeze(spec, 1)))


def verdict(answer, **options):
    spec, saved = suite(**options)
    return judge(saved, as_answer(spec, answer))


@pytest.mark.parametrize(
    "answer",
    [
        lambda x, rate, rng: step(x.astype("f4"), rate, rng).astype("f4"),
        lambda x, rate, rng: step(x[::-1], rate, np.random.default_rng())[::-1].tolist(),
        lambda x, rate, rng: np.exp(np.log(step(x, rate, rng) + 9)) - 9,  # every atom moves a bit
    ],
)
def test_a_correct_answer_passes_however_it_draws_and_rounds(answer):
    assert verdict(answer).status == "passed"


@pytest.mark.parametrize(
    ("keep", "change", "words"),
    [
        (0, {"noise": lambda r, s: 0.71 * r.normal(size=s)}, "mean is right and the spread is 0.7"),
        (0, {"noise": lambda r, s: r.normal(size=s[1])}, "The rows of your y move together"),
        (0, {"noise": lambda r, s: r.normal(size=(s[0], 1))}, "columns of your y move together"),
        (0, {"noise": lambda r, s: r.uniform(-(3**0.5), 3**0.5, s)}, "are too rare"),
        (0, {"noise": lambda r, s: r.laplace(0, 0.5**0.5, s)}, "are too common"),
        (0, {"noise": lambda r, s: np.zeros(s)}, "the same in every call"),
        (0, {"drift": -1}, "average move from `x` is -"),
        (0, {"drift": 2}, "How far?"),
        (0.3, {"uniforms": 1}, "tend to stay at `x` together"),
        (0.3, {"keep": 0}, "never stays at `x`"),
    ],
)
def test_a_wrong_law_fails_with_a_true_hint(keep, change, words):
    found = verdict(partial(step, **{"keep": keep, **change}), keep=keep)
    assert found.status == "failed" and words in found.hint
    assert "Over 400 calls, " in render(found, "test")


def test_a_wrong_law_is_shown_in_plain_words():
    def text(**change):
        return " ".join(example_text(verdict(partial(step, keep=0, **change), keep=0)).split())

    one_entry = r"y\[\d+, \d\] should be below \S+ about \d+% of the time. Yours is below it \d+%"
    assert re.search(one_entry, text(drift=-1))
    whole = r"y as a whole has the wrong distribution: .* about (\d+)% of calls does so in (\d+)%"
    right, yours = re.search(whole, text(noise=lambda r, s: r.normal(size=s[1]))).groups()
    assert int(right) < int(yours)


def test_credit_rises_with_how_much_is_right():
    answers = [
        lambda x, rate, rng: x,
        partial(step, keep=0, drift=0.8, noise=lambda r, s: 0.8 * r.normal(size=s)),
        partial(step, keep=0, drift=0.8),
        partial(step, keep=0),
    ]
    scores = [verdict(answer, keep=0).score for answer in answers]
    assert scores == sorted(set(scores)) and (scores[0], scores[-1]) == (0, 4)


def test_a_mean_alone_may_be_asked_for():
    wider = partial(step, keep=0, noise=lambda r, s: r.standard_t(3, s))
    assert verdict(wider, keep=0, mean_only=True).status == "passed"
    assert verdict(partial(step, keep=0, drift=-9), keep=0, mean_only=True).status == "failed"


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda x, rate, rng: x.T, "y should have shape (30, 4). Yours has (4, 30)"),
        (lambda x, rate, rng: x[: rng.integers(29, 31)], "shape differs from one call"),
        (lambda x, rate, rng: step(x, rate, rng) * np.nan, "NaN"),
        (lambda x, rate, rng: np.copyto(x, step(x, rate, rng)) or x, "The call changed `x`"),
    ],
)
def test_a_result_of_the_wrong_form(answer, words):
    found = verdict(answer)
    assert found.status == "failed" and words in " ".join(render(found, "test").split())


def test_each_batch_has_the_time_limit_to_itself():
    spec, saved = suite()
    answers, sizes = as_answer(spec, step), []
    call = answers.call
    answers.call = lambda one: sizes.append(one.repeats) or call(one)
    assert not any(trial.wrong for trial in run_cases(saved, answers))
    assert sizes == [400 // BATCHES] * BATCHES * len(saved.cases)
    whole = len(sizes)
    assert not any(trial.wrong for trial in run_briefly(saved, answers))
    assert set(sizes) == {400 // BATCHES} and len(sizes) < 2 * whole

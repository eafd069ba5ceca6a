"""Verdicts, general symptoms and feedback, on answers that no spec lists."""

import signal

import numpy as np
import pytest

import partition_reference as ref
from partition_grader.cases.drawing import as_answer, draw_suite
from partition_grader.cases.full_tier import judge_fully
from partition_grader.laws import exactly
from partition_grader.lessons.catalog import lesson_of
from partition_lab.engine.calls import Rng
from partition_lab.engine.cases import ARGUMENTS, FRESH, SHAPES, Case, Credit, Suite
from partition_lab.engine.feedback import render
from partition_lab.engine.follow_through import blame, culprits
from partition_lab.engine.judge import judge
from partition_lab.engine.namespace import Namespace


def full(name, function, seed=5):
    exercise = lesson_of(name).exercise(name)
    return judge_fully(exercise, as_answer(exercise, function), seed)


def general(name, function):
    """The verdict with no known mistakes to lean on."""
    exercise = lesson_of(name).exercise(name)
    return judge(draw_suite(exercise, 5), as_answer(exercise, function))


def altered(change):
    return lambda *args: change(*ref.cd_gradient(*args))


def with_diagonal(data, W, b):
    dW, db = ref.boltzmann_gradient(data, W, b)
    return dW + np.diag(db), db


def one_draw_repeated(W, b, c, n, rng):
    return np.tile(ref.fantasy_particles(W, b, c, 1, rng), (n, 1))


class EqualToAll:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("name", "function", "cause"),
    [
        ("log_partition", lambda x: -ref.log_partition(x), "flipped sign"),
        ("log_partition", lambda x: ref.log_partition(x) / np.log(2), "constant factor"),
        ("log_partition", lambda x: ref.log_partition(x) + 1, "constant offset"),
        ("log_partition", lambda x: ref.log_partition(x)[..., None], "wrong shape"),
        ("log_partition", lambda x: np.log(np.exp(x).sum(-1)), "not finite"),
        ("log_partition", lambda x: np.log(np.exp(x).sum(1)), "axis assumed"),
        ("log_partition", lambda: 0, "wrong signature"),
        ("softmax", lambda x: ref.softmax(x).round(5), "nearly right"),
        ("softmax", lambda x: print(ref.softmax(x)), "missing return"),
        ("softmax", lambda x: EqualToAll(), "wrong form"),
        ("softmax", lambda x: __import__("no_such_package"), "missing package"),
        ("log_partition", lambda x: np.exp(x).sum(-1), "exp of the answer"),
        ("softmax", lambda x: ref.softmax(-x), "as if log_scores had the opposite sign"),
        ("normalize", lambda s: s / s.mean(), "sum for mean"),
        ("free_energy", lambda v, W, b, c: ref.free_energy(v, W, b, 0 * c), "ignores c"),
        ("rbm_log_z", lambda W, b, c: ref.rbm_log_z(2 * W, b, c), "as if W were twice as large"),
        ("fantasy_particles", one_draw_repeated, "shared noise"),
        ("boltzmann_gradient", with_diagonal, "wrong diagonal"),
        ("cd_gradient", altered(lambda dW, db, dc: (dW, dc, db)), "wrong order"),
        ("cd_gradient", altered(lambda dW, db, dc: (dW.T, db, dc)), "transposed"),
        ("cd_gradient", altered(lambda dW, db, dc: (dW, -db, dc)), "flipped sign"),
        ("cd_gradient", altered(lambda dW, db, dc: (dW / 2, db, dc)), "constant factor"),
        ("cd_gradient", altered(lambda dW, db, dc: dW), "wrong form"),
        ("cd_gradient", lambda *a: ref.cd_gradient(*a[:4], 1, a[5]), "ignores k"),
        ("gibbs_step", lambda *a: ref.gibbs_step(*a[:4], np.random.default_rng(1)), "unused rng"),
        ("gibbs_step", lambda *a: 2 * ref.gibbs_step(*a) - 1, "not samples"),
        ("gibbs_step", lambda *a: a[4].rand(3), "old random interface"),
    ],
)
def test_general_symptoms_are_recognised(name, function, cause):
    verdict = general(name, function)
    assert (verdict.status, verdict.cause.name) == ("failed", cause)


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("softmax", lambda x: ref.softmax(np.where(np.isfinite(x), np.sin(x), x))),
        ("log_partition", lambda x: np.log(np.exp(x).sum(-1)) + np.sin(x.max(-1))),
        ("gibbs_step", lambda v, W, b, c, rng: ref.gibbs_step(v, np.sin(W), b, c, rng)),
    ],
)
def test_no_cause_is_given_without_evidence(name, function):
    verdict = full(name, function)
    assert (verdict.status, verdict.hint) == ("failed", None)


@pytest.mark.parametrize("beta", [1.2, 1 / 1.2, 0.8])
@pytest.mark.parametrize(
    "name",
    ["gibbs_step", "cd_gradient", "naive_mcmc_gradient", "sml_gradient", "boltzmann_gibbs_sweep"],
)
def test_a_fifth_more_or_less_temperature_fails(name, beta):
    exercise = lesson_of(name).exercise(name)

    def tempered(*args):
        pairs = zip(exercise.parameters, args, strict=True)
        return exercise.oracle(*(beta * a if p in ("W", "b", "c") else a for p, a in pairs))

    assert general(name, tempered).status == "failed"


def test_sampling_without_rng_passes_if_its_law_is_right():
    def own_generator(v, W, b, c, rng):
        return ref.gibbs_step(v, W, b, c, np.random.default_rng())

    verdict = general("gibbs_step", own_generator)
    assert verdict.status == "passed"
    assert "never draw from `rng`" in verdict.note


def test_rows_that_copy_each_other_fail_though_each_has_the_right_law():
    def twins(v, W, b, c, rng):
        new = ref.gibbs_step(v, W, b, c, rng)
        half = len(v) // 2
        if np.array_equal(v[:half], v[half:]):
            new[half:] = new[:half]
        return new

    assert general("gibbs_step", twins).aspects["independent rows"] is False


def test_an_overflowing_softmax_keeps_most_points_and_gets_a_small_example():
    verdict = full("softmax", lambda x: np.exp(x) / np.exp(x).sum(-1, keepdims=True))
    assert verdict.max_score / 2 < verdict.score < verdict.max_score
    assert verdict.example.case.args[0].size == 1
    text = render(verdict, "full tests")
    assert all(x in text for x in ("✗ large scores", "expected p = [1]", "yours p = [nan]", "Hint"))


def test_a_part_that_is_none_is_not_blamed_on_the_return_line():
    assert "in-place" in general("cd_gradient", altered(lambda dW, db, dc: (None, db, dc))).hint


def test_the_right_parts_are_named():
    verdict = general("cd_gradient", altered(lambda dW, db, dc: (dW + 0.1, db, dc)))
    assert verdict.note == "db and dc are right, dW is not."


def test_an_exception_shows_the_students_line_and_none_of_ours():
    def softmax(x):
        return x[99]

    text = render(full("softmax", softmax), "full tests")
    assert "IndexError" in text
    assert "return x[99]" in text
    assert "log_scores = [" in text
    assert "partition_lab" not in text


@pytest.mark.skipif(not hasattr(signal, "SIGPROF"), reason="this system has no CPU timer")
def test_an_endless_loop_is_stopped_once():
    calls = []

    def softmax(x):
        calls.append(x)
        while True:
            pass

    suite = draw_suite(lesson_of("softmax").exercise("softmax"), 1)
    verdict = judge(suite, Namespace({"softmax": softmax}, seconds=0.05))
    assert (verdict.score, verdict.cause.name, len(calls)) == (0, "too slow", 1)


@pytest.mark.parametrize(
    ("body", "state"), [("raise NotImplementedError()", "not answered"), ("return 0", "fails")]
)
def test_the_earlier_exercise_is_named(body, state):
    names = {"np": np, "__name__": "student"}
    exec(f"def log_partition(x): {body}", names)
    exec("def softmax(x): return np.exp(x - np.expand_dims(log_partition(x), -1))", names)
    lesson = lesson_of("softmax")

    def verdict_of(name):
        return judge_fully(lesson.exercise(name), Namespace(names), 1, lesson.exercises)

    verdict = verdict_of("softmax")
    verdict = blame(verdict, culprits(verdict, verdict_of))
    assert verdict.cause.name == "calls log_partition"
    assert state in verdict.hint


def test_a_random_answer_in_float32_scores_the_same_with_no_hint():
    case = Case([Rng()], 0, {"y": [2]}, [exactly("y", [0.1, 0.3])], ["values"])
    credits = [Credit(name, 1) for name in (SHAPES, "values", FRESH, ARGUMENTS)]
    suite = Suite("f", ["rng"], "y", credits, [case], [], replay=[Rng()])
    answer = Namespace({"f": lambda rng: np.float32([0.1, 0.3] + 1e-5 * rng.random(2))})
    told, untold = judge(suite, answer), judge(suite, answer, hints=False)
    assert told.cause.name == "float32"
    assert untold.score == told.score

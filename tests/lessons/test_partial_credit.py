"""An answer earns more as more of it is right, and nothing for doing nothing."""

import random

import pytest

from partition_grader.cases.drawing import as_answer
from partition_grader.cases.pairs import combined
from partition_grader.steps import NEGATED
from partition_lab.engine.trials import run_cases
from tests.lessons.suites import NAMES, as_graded, fresh, practice, spec


def score(name, mistake):
    return as_graded(name, next(m.function for m in spec(name).mistakes if m.name == mistake)).score


@pytest.mark.parametrize(
    ("name", "idle", "nearer"),
    [
        ("train_sml", "nothing is updated", ["only one update", "ignores k", "stale parameters"]),
        ("ais", "no moves", ["untempered transitions", "base Z left out"]),
        ("cd_gradient", "phases cancel", ["sum in dW", "ignores k"]),
        ("naive_mcmc_gradient", "chains never move", ["sum in dW", "ignores k"]),
        ("boltzmann_gibbs_sweep", "nothing changes", ["all units at once", "another order"]),
        ("bridge_log_ratio", "guess returned", ["one update only", "leaves the logs"]),
        ("vocabulary_log_z", "added to -inf", ["one chunk counted", "over budget", "overflow"]),
        ("softmax", "no exp", ["no axis", "no shift"]),
    ],
)
def test_doing_nothing_earns_nothing_and_each_nearer_miss_earns_more(name, idle, nearer):
    scores = [score(name, mistake) for mistake in (idle, *nearer)]
    assert scores[0] == 0
    assert scores == sorted(set(scores))
    assert scores[-1] < spec(name).points


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in NAMES if practice(name).pairs])
def test_a_second_slip_never_earns_points(name):
    suite, answers = fresh(name), combined(spec(name))
    names, alone = zip(*((m.name, m.function) for m in spec(name).mistakes if m.hint), strict=True)

    def points(function):
        trials = list(run_cases(suite, as_answer(spec(name), function)))
        return sum(c.points for c in suite.credits if not any(t.fails(c) for t in trials))

    # The saved pairs leave out slips that undo each other. In one part alone, two signs can still
    # cancel, and so can a missing division and an extra one. That part is then right.
    saved = [pair for pair in map(tuple, practice(name).pairs.members.tolist()) if pair in answers]
    saved = [p for p in saved if any(form is not NEGATED for _, form in answers[p].changes)]
    saved = [p for p in saved if {names[at] for at in p} != {"sum for mean", "averaged twice"}]
    for i, j in random.Random(1).sample(saved, 1 if suite.replay else 5):
        assert points(answers[i, j]) <= min(points(alone[i]), points(alone[j]))

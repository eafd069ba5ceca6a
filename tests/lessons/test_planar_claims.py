"""What lessons 11 and 12 say of their experiments holds whatever the seed."""

from functools import cache

import numpy as np
import pytest

import partition_reference as ref
from partition_grader.lessons.catalog import find_lesson
from partition_grader.lessons.worked import run_program, worked_program
from partition_lab.plane import grid

pytestmark = pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2, 3)]
)


@cache
def solved(number):
    return run_program(worked_program(find_lesson(number)))


def demo(number, words, seed):
    """The variables of the lesson's own experiment, the one whose code holds these words."""
    demos = (cell.source for cell in find_lesson(number).cells if cell.kind == "demo")
    found = [source.partition("### PICTURE")[0] for source in demos]
    (source,), names = [code for code in found if words in code], dict(solved(number))
    exec(source.replace("default_rng(0)", f"default_rng({seed})"), names)
    return names


def test_only_plain_langevin_thickens_the_ring(seed):
    run = demo("11", "mala_step(", seed)
    assert [run["exact"], *run["adjusted"]] == pytest.approx([-2.75] * 7, abs=0.07)
    assert run["plain"][-1] < -4
    assert run["moved"] == sorted(run["moved"], reverse=True)


def test_a_buffer_learns_the_density_and_restarts_overweigh_the_largest_blob(seed):
    run, points = demo("11", "replay, 0.05", seed), grid(4, 81)
    mass = np.exp(run["net"].log_p_tilde(points))
    assert -2.03 - 0.4 < run["curve"][1000] < -2
    assert mass[(points[:, 0] < 0) & (points[:, 1] < 0.3)].sum() / mass.sum() > 0.55


def test_short_runs_give_good_fantasies_and_a_density_worse_than_the_bowl(seed):
    runs, blobs = demo("11", "short-run", seed)["runs"], solved("11")["three_blobs"]()
    for buffer, _, _ in runs.values():
        assert ref.mode_shares(buffer, blobs.means) == pytest.approx(blobs.weights, abs=0.06)
        assert blobs.log_p(buffer).mean() == pytest.approx(-2.03, abs=0.3)
    _, samples, curve = runs["short-run"]
    assert ref.mode_shares(samples, blobs.means).max() > 0.95
    assert curve[1000] < curve[0] - 1
    assert runs["never restarted"][2][1000] > -2.15


def test_only_the_ladder_finds_the_shares(seed):
    run = demo("12", "budgets", seed)
    assert run["upper"]["annealed"][-1] == pytest.approx(0.8, abs=0.04)
    assert run["upper"]["last level only"] == pytest.approx([0.5] * 6, abs=0.04)
    assert run["blobs"].log_p(run["ends"]["annealed"]).mean() == pytest.approx(-1.51, abs=0.2)


def test_the_ladders_that_the_quiz_calls_spoilt_are_just_those(seed):
    names, rng = solved("12"), np.random.default_rng(seed)
    score, sigmas, means = names["exact_score"], names["ladder"](), names["two_blobs"]().means
    both = np.repeat(means, 500, axis=0)

    def upper(start, levels, steps):
        x = ref.annealed_langevin(start, score, levels, 0.4 * levels[-1] ** 2, steps, rng)
        return ref.mode_shares(x, means)[1]

    assert upper(both, sigmas[sigmas < 0.5], 500) < 0.6
    assert upper(means[[0] * 1000], sigmas, 50) == pytest.approx(0.8, abs=0.05)
    assert upper(both, sigmas[:-2], 50) == pytest.approx(0.8, abs=0.05)
    for sigma in sigmas:
        both = ref.annealed_langevin(both, score, np.array([sigma]), 0.004, 50, rng)
    assert ref.mode_shares(both, means)[1] < 0.6


def test_only_a_loss_with_large_noise_sees_the_shares(seed):
    run, sliced = demo("12", "denoising_loss(", seed), demo("12", "sliced_loss(", seed)
    assert run["shares"][np.argmin(run["losses"]["all ten levels"])] == pytest.approx(0.8, abs=0.06)
    assert np.ptp(run["losses"]["last level only"]) < 1e-6
    assert min(sliced["by_width"], key=sliced["by_width"].get) == pytest.approx(0.4)
    assert np.ptp([loss for loss, _ in sliced["by_share"].values()]) < 1e-3


def test_learned_scores_need_the_ladder_too(seed):
    run = demo("12", "learned_score", seed)
    density, plain, annealed = run["clouds"].values()
    shares = [ref.mode_shares(x, run["blobs"].means)[1] for x in (density, plain, annealed)]
    assert shares[1] < 0.65 < 0.9 < shares[0]
    assert shares[2] == pytest.approx(0.8, abs=0.05)
    assert run["blobs"].log_p(plain).mean() < -4 < -2.2 < run["blobs"].log_p(annealed).mean()


def test_sixty_diffusion_steps_reach_the_data(seed):
    run = demo("12", "diffusion_step(", seed)
    assert ref.mode_shares(run["path"][-1], run["blobs"].means)[1] == pytest.approx(0.8, abs=0.03)
    assert run["blobs"].log_p(run["path"][-1]).mean() == pytest.approx(-1.51, abs=0.2)

"""Make every two of an exercise's mistakes at once, and keep a sketch of what each pair does."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from partition_grader.cases.drawing import as_answer
from partition_grader.spec import Exercise, Mistake
from partition_grader.steps import Changed
from partition_lab.engine.calls import Array
from partition_lab.engine.cases import Case, Pairs, Suite, Trace
from partition_lab.engine.hints.matching import is_sharp
from partition_lab.engine.hints.pairs import gaps, is_random, size, sketch
from partition_lab.engine.trials import attempt

WITNESSES = 3
"""How many cases a pair is sketched on."""


def combined(exercise: Exercise) -> dict[tuple[int, int], Changed]:
    """The pairs of mistakes that have hints, by their places among those."""
    forms = [(i, m.name, m.function) for i, m in enumerate(_hinted(exercise))]
    if exercise.replay:  # a sampler's calls are slow, so each name gets only its first form
        forms = sorted({name: (i, name, form) for i, name, form in reversed(forms)}.values())
    answers = {}
    for (i, name, one), (j, other_name, other) in combinations(forms, 2):
        if name != other_name and isinstance(one, Changed) and isinstance(other, Changed):
            answers[i, j] = one.plus(other)
    return {members: answer for members, answer in answers.items() if answer}


@np.errstate(all="ignore")
def with_pairs(exercise: Exercise, suite: Suite) -> Suite:
    """A frozen suite, with the sketches added."""
    answers = combined(exercise)
    usable = [at for at, case in enumerate(suite.cases) if _is_usable(suite, case)]
    if not answers or not usable:
        return suite

    def traced(function: Callable[..., Any], at: int) -> Trace:
        case = replace(suite.cases[at], seed=suite.cases[at].seed + 3)
        return attempt(suite, case, as_answer(exercise, function)).trace

    singles, noise = {}, {}
    for at in usable:
        case = suite.cases[at]
        singles[at] = np.array([sketch(case, mistake.traces[at]) for mistake in suite.mistakes])
        noise[at] = 1.0
        if is_random(case):
            again = [sketch(case, traced(mistake.function, at)) for mistake in _hinted(exercise)]
            noise[at] = max(0.05, 2 * float(np.nanquantile(size(singles[at] - again), 0.75)))
        singles[at] = np.vstack([singles[at], 0 * np.nan_to_num(singles[at][0])])  # and the truth

    def near(at: int, sketches: Array) -> Array:
        return gaps(suite.cases[at], noise[at], sketches[:, None], singles[at]) <= 1

    chosen = _witnesses({at: near(at, singles[at]) for at in usable}, singles)
    traces = {members: [traced(answer, at) for at in chosen] for members, answer in answers.items()}
    members = [pair for pair, found in traces.items() if not any(t.trouble for t in found)]
    sketches = [
        np.array([sketch(suite.cases[at], traces[pair][i]) for pair in members])
        for i, at in enumerate(chosen)
    ]
    # If a pair acts as one mistake does, or as the right answer, it has nothing to add.
    alike = np.array([near(at, x) for at, x in zip(chosen, sketches, strict=True)])
    kept = np.asarray(~alike.min(axis=0).max(axis=1) & ~np.isnan(sketches[0][:, 0]))
    short = [_rounded(x[kept], suite.cases[at]) for at, x in zip(chosen, sketches, strict=True)]
    pairs = Pairs(np.array(members)[kept], chosen, [noise[at] for at in chosen], short)
    return replace(suite, pairs=pairs)


def _hinted(exercise: Exercise) -> Sequence[Mistake]:
    return [mistake for mistake in exercise.mistakes if mistake.hint]


def _is_usable(suite: Suite, case: Case) -> bool:
    """Where a sampler's right result is certain, a wrong one is still random."""
    if case.repeats:
        return False
    if suite.replay is None:
        return not suite.call(case).trace_memory
    return is_random(case) and all(map(is_sharp, case.checks))


def _witnesses(alike: dict[int, Array], sketches: dict[int, Array]) -> list[int]:
    """Cases that tell the most single mistakes apart, each picked for those that are left."""
    finite = {at: np.isfinite(x[:, 0]) for at, x in sketches.items()}
    told = {at: ~alike[at] & finite[at] & finite[at][:, None] for at in alike}
    chosen: list[int] = []
    left: Any = True
    while told and len(chosen) < WITNESSES:
        chosen.append(max(told, key=lambda at: (np.sum(told[at] & left), told[at].sum())))
        left = left & ~told.pop(chosen[-1])
    return chosen


def _rounded(sketches: Array, case: Case) -> Array:
    """Without the bits that are noise, so that it compresses."""
    bits = 7 if is_random(case) else 22
    fraction, exponent = np.frexp(sketches)
    return np.ldexp(np.round(fraction * 2**bits), exponent - bits)

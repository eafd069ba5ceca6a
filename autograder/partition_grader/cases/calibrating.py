"""How to sample a solution cheaply: how many calls a case, and whether rows can be repeated."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from partition_grader.cases.drawing import as_answer, make_case, with_rng
from partition_grader.laws import Rows, Sampled
from partition_grader.laws.from_oracle import LEAST_CALLS, Unfit
from partition_grader.spec import Args, Exercise, HardCase
from partition_lab.engine.calls import Call, Outcome
from partition_lab.engine.trials import Trial

SECONDS = 0.1
"""What the solution's calls on one case should take."""
SLOWEST = 0.008
"""Seconds for one call. An answer that loops needs room to be far slower."""
_CALLS = (LEAST_CALLS, 500, 1000, 2000, 4000, 8000)
_TALL_NUMBERS, _AVERAGED_TIMES = 480, 32


def plan(spec: Exercise, case: HardCase) -> tuple[int, HardCase | None]:
    """The calls for a case, and a taller form of the case if the solution allows one.

    Rows are repeated only to save time. The law is sampled on the tall case itself, so no bound
    assumes that rows are independent.
    """
    assert isinstance(spec.law, Sampled)
    drawn = [case(np.random.default_rng(seed)) for seed in range(4)]
    seconds = float(np.mean([_seconds(spec, args) for args in drawn]))
    if seconds > SLOWEST:
        raise Unfit(
            f"One call of the solution takes {1000 * seconds:.0f} ms, and a law takes hundreds of "
            "calls. Use fewer steps or a smaller model in `case`."
        )
    samples = [_call(spec, args, 200) for args in drawn]
    if fault := next((sample.fault for sample in samples if sample.fault), None):
        raise Unfit(f"The solution fails on some draws. {fault.message}")
    if not any(np.ptp(x, axis=0).any() for sample in samples for x in sample.parts.values()):
        raise Unfit(
            "The solution takes `rng`, but its result never varies, so the cases test no draw. "
            "Choose arguments for which chance matters."
        )
    # An answer may loop over the rows, at the cost of about one call a row.
    tall = _taller(spec, case, drawn, 120 if seconds < 0.0005 else 30 if seconds < 0.002 else 0)
    if tall and _seconds(spec, tall(np.random.default_rng(0))) > 8 * seconds:
        tall = None  # the solution loops over its rows, so nothing is saved
    # A slow solution still gets enough calls to be sharp, which matters more than speed.
    least = LEAST_CALLS if seconds > 0.002 else 500 if tall or seconds > 0.0005 else 1000
    budget = SECONDS if tall else 2 * SECONDS
    return max([least, *(calls for calls in _CALLS if calls * seconds <= budget)]), tall


def _call(spec: Exercise, args: Args, repeats: int) -> Outcome:
    call = Call(spec.name, with_rng(spec, args), spec.returns, 0, repeats=repeats)
    return as_answer(spec, spec.oracle).call(call)


def _seconds(spec: Exercise, args: Args) -> float:
    """The least of a few timings, which other work on the machine does not lengthen."""
    best, repeats = np.inf, 1
    for _ in range(6):
        began = time.perf_counter()
        _call(spec, args, repeats)
        best = min(best, (time.perf_counter() - began) / repeats)
        repeats = max(1, round(0.002 / best))
    return best


def _taller(
    spec: Exercise, case: HardCase, drawn: Sequence[Args], most_rows: int
) -> HardCase | None:
    assert isinstance(spec.law, Sampled)
    args = drawn[0]
    if any(isinstance(arg, Rows) for arg in args):
        return None
    size = sum(part.size for part in _call(spec, args, 0).parts.values())
    most_times = _AVERAGED_TIMES if spec.law.mean_only else _TALL_NUMBERS // max(size, 1)
    test = _averages_rows if spec.law.mean_only else _acts_on_each_row
    for batch in _batches(drawn):
        times = min(most_times, most_rows // len(args[batch[0]]))
        if times < 4 or any(_call(spec, _tiled(one, batch, times), 0).fault for one in drawn):
            continue
        if test(spec, args, batch, times):
            return lambda rng: _tiled(case(rng), batch, times)
    return None


def _batches(drawn: Sequence[Args]) -> Iterator[list[int]]:
    """Arguments that may hold one row for each example: a table, and all that are as long."""

    def lengths(at: int) -> list[int]:
        return [len(a[at]) if isinstance(a[at], np.ndarray) and a[at].ndim else 0 for a in drawn]

    for at, arg in enumerate(drawn[0]):
        if all(lengths(at)) and arg.ndim > 1 and any(len(a[at]) != a[at].shape[1] for a in drawn):
            alike = [other for other in range(len(drawn[0])) if lengths(other) == lengths(at)]
            yield from [alike, [at]] if len(alike) > 1 else [alike]


def _tiled(args: Args, batch: Sequence[int], times: int) -> Args:
    return tuple(Rows(arg, times) if at in batch else arg for at, arg in enumerate(args))


def _acts_on_each_row(spec: Exercise, args: Args, batch: Sequence[int], times: int) -> bool:
    """Each copy of the rows gets the law that they get alone, and depends on no other copy."""
    tall, rows = _tiled(args, batch, times), len(args[batch[0]])
    swapped = tuple(
        np.concatenate([a.expand()[:-rows], np.roll(a.distinct, 1, 0)]) if at in batch else a
        for at, a in enumerate(tall)
    )
    calls = max(8, 500 // times)
    outcome, other = _call(spec, tall, calls), _call(spec, swapped, calls)
    if outcome.fault or other.fault:
        return False
    if any(x.shape[1:2] != (rows * times,) for x in outcome.parts.values()):
        return False
    pairs = [(x, other.parts[name]) for name, x in outcome.parts.items()]
    if all(np.array_equal(a, b) for a, b in pairs):
        return False
    if not all(np.allclose(a[0, :-rows], b[0, :-rows]) for a, b in pairs):
        return False
    small = make_case(replace(spec, law=Sampled(calls * times)), args, [], 1)
    copies = {name: x.reshape(-1, rows, *x.shape[2:]) for name, x in outcome.parts.items()}
    return not Trial(small, Outcome(copies)).wrong


def _averages_rows(spec: Exercise, args: Args, batch: Sequence[int], times: int) -> bool:
    """More copies of the rows leave the mean as it is, and narrow the spread as in an average."""
    one, many = _call(spec, args, 200), _call(spec, _tiled(args, batch, times), 200)
    if one.fault or many.fault:
        return False
    for name, x in one.parts.items():
        y, sd = many.parts[name], x.std(axis=0).max() + 1e-9
        if x.shape != y.shape or y.std(axis=0).max() > 1.5 * sd / times**0.5:
            return False
        if np.abs(x.mean(axis=0) - y.mean(axis=0)).max() > sd / 2:
            return False
    return True

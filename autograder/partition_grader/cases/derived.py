"""A whole spec from a right answer and the functions that make its cases."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from partition_grader.laws import ROUGH, SPREAD, Sampled, centre_of
from partition_grader.spec import Aspect, Exercise, HardCase, Inputs, Mistake
from partition_lab.engine.calls import Returns, part_names

POINTS = 3.5
"""For the values. Leaving the arguments alone makes it 4."""
EXACT_CASES, RANDOM_CASES = 16, 3
NUDGES = (
    "Write down the shape of each argument and of the result, and then each step in words.",
    "Try your function on the smallest case that you can work out by hand.",
)


def from_solution(
    oracle: Callable[..., Any],
    returns: Returns,
    case: HardCase,
    law: Sampled | None = None,
    more_cases: Mapping[str, HardCase] | None = None,
    mistakes: Sequence[Mistake] = (),
    nudges: Sequence[str] = NUDGES,
    tall: HardCase | None = None,
) -> Exercise:
    """An oracle that takes `rng` needs a `law`. Each of `more_cases` is an aspect, by its name.

    `tall` is `case` with its rows repeated. It is the sharper, and `case` the easier to read.
    """
    more_cases, parts = more_cases or {}, list(part_names(returns))
    count = RANDOM_CASES if law else EXACT_CASES
    inputs = Inputs(hard=[case, *[tall] * count] if tall else [case] * count)
    if law and not law.mean_only:
        centres = {"centre" if len(parts) == 1 else centre_of(p): [centre_of(p)] for p in parts}
        topics = {ROUGH: [ROUGH], **centres, SPREAD: [SPREAD], "whole law": []}
        weights = [0.75, *(0.75 / len(parts) for _ in parts), 0.5, 1.5]
    else:
        alone = "expected value" if law else "values"
        topics = {part: [part] for part in parts} if len(parts) > 1 else {alone: []}
        weights = [POINTS / len(parts)] * len(parts)
    rows = [(name, inputs, only) for name, only in topics.items()]
    for name, more in more_cases.items():
        rows.append((name, Inputs(hard=[more] * (1 if law else EXACT_CASES // 2)), []))
        weights.append(POINTS / 2)
    # In eighths, which print well and add up exactly.
    points = [int(8 * POINTS * weight / sum(weights)) / 8 for weight in weights]
    points[-1] += POINTS - sum(points)
    aspects = [Aspect(name, p, *row) for (name, *row), p in zip(rows, points, strict=True)]  # type: ignore[arg-type]
    return Exercise(oracle, returns, aspects, nudges, mistakes, law)

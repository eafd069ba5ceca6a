"""A verdict as text, the same in a notebook, a terminal and a graded copy."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .arguments import spelled
from .calls import Array, Fault, Rng, Rows
from .cases import Check
from .judge import Verdict
from .optional import optional
from .probes import Index, Value
from .sampled import Shares
from .trials import Trial

WIDTH = 80
ENTRIES = 80
"""The most entries of an array that are shown in full."""
MARKS = {"passed": "✓", "failed": "✗", "unanswered": "○"}


def render(verdict: Verdict, tier: str) -> str:
    """`tier` is shown in brackets, as in "full tests"."""
    head = [f"{MARKS[verdict.status]} {verdict.name}   {score_text(verdict)}   ({tier})"]
    if verdict.aspects:
        marks = (f"{'✓' if ok else '✗'} {name}" for name, ok in verdict.aspects.items())
        head += _wrap("   ".join(mark.replace(" ", "\0") for mark in marks))
    blocks = [
        head,
        _wrap(verdict.note),
        _indent(example_text(verdict)),
        _wrap(f"Hint: {verdict.hint}") if verdict.hint else [],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block).replace("\0", " ")


def score_text(verdict: Verdict) -> str:
    if verdict.status == "unanswered":
        return "not answered yet"
    return f"{verdict.score:g} / {verdict.max_score:g}"


def example_text(verdict: Verdict) -> str:
    """Why the answer is not defined, or else the case that it fails. Empty if there is neither."""
    if verdict.fault:
        return fault_text(verdict.fault)
    if trial := verdict.example:
        return optional(lambda: "\n".join(_example(trial, verdict.parameters)), "")
    return ""


def _wrap(text: str) -> list[str]:
    return textwrap.wrap(text, WIDTH, initial_indent="  ", subsequent_indent="  ")


def _indent(text: str) -> list[str]:
    return [f"  {line}".rstrip() for line in text.splitlines()]


def fault_text(fault: Fault) -> str:
    return "\n".join([fault.message, *(f"  in {line}" for line in fault.lines)])


def _example(trial: Trial, parameters: Sequence[str]) -> Iterator[str]:
    outcome, beside = trial.outcome, []
    if outcome.fault:
        yield fault_text(outcome.fault)
    for name, shape in trial.misshapen.items():
        yield f"{name} should have shape {tuple(trial.case.shapes[name])}. Yours has {shape}."
    if trial.missed:
        check, reading = trial.missed[0]
        sentence, digits = _miss(check, reading)
        yield textwrap.fill(sentence, WIDTH - 2)
        if isinstance(check.probe, Value) and reading.ndim:
            beside = [
                _labelled(f"  expected {check.probe.part} = ", check.expected, digits),
                _labelled(f"     yours {check.probe.part} = ", reading, digits),
            ]
    elif not trial.wrong:
        yield "The result is right, but an argument was different after the call."
    yield "Smallest case found:"
    for name, value in zip(parameters, trial.case.args, strict=True):
        if isinstance(value, Rows):
            shown = _labelled(f"  {name} = ", value.distinct)
            yield f"{shown}, repeated to make {len(value):,} rows"
        elif isinstance(value, np.ndarray) and value.ndim > 2 and value.size > ENTRIES:
            yield f"  {name} = an array of shape {value.shape}"  # even abridged, it fills a screen
        elif isinstance(value, np.ndarray):
            yield _labelled(f"  {name} = ", value)
        elif not isinstance(value, Rng):
            yield f"  {name} = {spelled(value)}"
    yield from beside
    if outcome.printed.strip():
        yield "Your code printed:"
        yield textwrap.indent(outcome.printed.rstrip(), "  ")


def _miss(check: Check, reading: Array) -> tuple[str, int]:
    """A sentence on the worst entry, and the digits that it takes to see the difference."""
    with np.errstate(all="ignore"):
        excess = np.nan_to_num(np.fmax(check.low - reading, reading - check.high), nan=np.inf)
    worst = np.argmax(np.where(check.misses(reading), excess, -1))
    at = tuple(map(int, np.unravel_index(worst, reading.shape)))
    bounds = check.expected, reading, check.low, check.high  # a saved one may be a plain float
    right, yours, low, high = (float(np.broadcast_to(a, reading.shape)[at]) for a in bounds)
    if isinstance(check.probe, Shares):
        return _wrong_share(check.probe, at, right, yours), 0
    digits = next((d for d in range(3, 17) if f"{right:.{d}g}" != f"{yours:.{d}g}"), 16) + 1
    target = f"{right:.{digits}g}"
    if check.random:
        margin = high - right if yours > right else right - low
        target = f"{round(right, 6) + 0.0:.3g} ± {margin:.2g}" if margin > 1e-5 else target
    elif low == -np.inf < high:
        return f"{check.probe.subject(at)} should be at most {high:,.0f}. Yours is {yours:,.0f}.", 4
    return f"{check.probe.subject(at)} should be {target}. Yours is {yours:.{digits}g}.", digits


def _wrong_share(probe: Shares, at: Index, right: float, yours: float) -> str:
    start, percent = f"Over {probe.calls:,} calls,", ".0%" if abs(yours - right) > 0.03 else ".2%"
    if subject := probe.subject(at):
        return (
            f"{start} {subject} should be below {probe.thresholds[at]:.4g} about "
            f"{right:{percent}} of the time. Yours is below it {yours:{percent}} of the time."
        )
    if yours < right:  # speak of what happens too often
        right, yours = 1 - right, 1 - yours
    return (
        f"{start} your {probe.part or 'result'} as a whole has the wrong distribution: a pattern "
        f"that should turn up in about {right:{percent}} of calls does so in {yours:{percent}}."
    )


def _labelled(label: str, value: Array, digits: int = 6) -> str:
    formatter: Any = {"float_kind": lambda x: f"{x + 0.0:.{digits}g}"}
    value = np.asarray(value)
    text = np.array2string(
        value,
        WIDTH - 4,
        separator=", ",
        prefix=label,
        formatter=formatter,
        threshold=ENTRIES,
    )
    return label + text.replace("\n\n", "\n")

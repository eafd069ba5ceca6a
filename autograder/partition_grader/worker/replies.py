"""A worker can send anything. These tests admit only what the judge is written for."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from partition_lab.engine.calls import UNFINISHED, Call, Definition, Fault, Outcome, part_names
from partition_lab.engine.results import MAX_ENTRIES

MAX_TEXT = 2_000
MAX_ITEMS = 1_000
_KINDS = ("stub", "error", "import", "none", "form", "time", "memory", "crash")


def are_outcomes(calls: Sequence[Call], value: Any) -> bool:
    return _is_list(value) and 0 < len(value) <= len(calls) and all(map(is_outcome, value, calls))


def is_outcome(value: Any, call: Call) -> bool:
    return (
        isinstance(value, Outcome)
        and isinstance(value.parts, dict)
        and value.parts.keys() == (set(part_names(call.returns)) if value.fault is None else set())
        and all(map(_is_array, value.parts.values()))
        and (value.fault is None or is_fault(value.fault))
        and _is_list(value.changed)
        and all(type(i) is int and 0 <= i < len(call.args) for i in value.changed)
        and type(value.used_rng) is bool
        and type(value.peak_bytes) is int
        and 0 <= value.peak_bytes < 2**63
        and _is_text(value.printed)
    )


def are_definitions(value: Any) -> bool:
    return _is_list(value) and all(map(_is_definition, value))


def _is_definition(value: Any) -> bool:
    return (
        isinstance(value, Definition)
        and _is_text(value.state)
        and value.state in ("missing", "own", "worked")
        and _are_texts(value.uses)
        and (value.fault is None or is_fault(value.fault))
    )


def is_fault(value: Any) -> bool:
    return (
        isinstance(value, Fault)
        and _are_texts([value.kind, value.message, value.origin])
        and value.kind in _KINDS
        and value.origin != UNFINISHED  # only the grader may say so
        and _are_texts(value.lines)
    )


def is_numbers(value: Any, depth: int) -> bool:
    """Whole numbers, in lists that are nested this deep."""
    if not depth:
        return type(value) is int and value >= 0
    return _is_list(value) and all(is_numbers(item, depth - 1) for item in value)


def is_reply(value: Any) -> bool:
    items = value if _is_list(value) else [value]
    return all(x is None or isinstance(x, bool | float) or _is_text(x) for x in items)


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == np.float64 and value.size <= MAX_ENTRIES


def _is_list(value: Any) -> bool:
    return isinstance(value, list) and len(value) <= MAX_ITEMS


def _is_text(value: Any) -> bool:
    return (
        isinstance(value, str)
        and len(value) <= MAX_TEXT
        and value.encode(errors="replace").decode() == value  # or it could not be saved
    )


def _are_texts(value: Any) -> bool:
    return _is_list(value) and all(map(_is_text, value))

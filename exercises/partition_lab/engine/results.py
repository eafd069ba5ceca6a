"""Turn whatever an answer returned into named float64 arrays."""

from collections.abc import Iterator, Mapping
from itertools import islice
from numbers import Number
from typing import Any

import numpy as np

from .calls import Array, Returns, spell

MAX_ENTRIES = 2_000_000


class FormError(Exception):
    """The result does not have the promised parts."""


def unpack(result: Any, returns: Returns) -> dict[str, Array]:
    if isinstance(returns, str):
        return {returns: _numbers(result, returns)}
    wanted = f"Expected {len(returns)} things, {spell(returns)}"
    if isinstance(result, str | Mapping) or not np.iterable(result):
        raise FormError(f"{wanted}, but got one {type(result).__name__}.")
    items = list(islice(result, MAX_ENTRIES))
    if len(items) != len(returns):
        got = f"one array of shape {result.shape}" if isinstance(result, np.ndarray) else len(items)
        raise FormError(f"{wanted}, but got {got}.")
    parts: dict[str, Array] = {}
    for item, names in zip(items, returns, strict=True):
        parts |= unpack(item, names)
    return parts


def _numbers(value: Any, name: str) -> Array:
    if isinstance(value, Iterator):
        value = list(islice(value, MAX_ENTRIES))
    if hasattr(value, "detach"):  # a tensor that tracks gradients refuses to become an array
        value = value.detach()
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        raise _irregular(value, name) from None
    if array.size > MAX_ENTRIES:
        raise FormError(f"{name} has shape {array.shape}, which is far too large.")
    exact = array.dtype == object and all(isinstance(item, Number) for item in array.flat)
    if array.dtype.kind not in "biuf" and not exact:
        raise _irregular(value, name)
    return array.astype(np.float64)


def _irregular(value: object, name: str) -> FormError:
    kind = "None" if value is None else f"of type {type(value).__name__}"
    if isinstance(value, tuple | list):
        kind = f"a {type(value).__name__} of {len(value)} other things"
    return FormError(f"{name} should be numbers in one regular array, but is {kind}.")

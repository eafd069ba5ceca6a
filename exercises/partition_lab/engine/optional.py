"""Hints and examples are extras: if making one fails, the verdict stands without it."""

import logging
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

LOG = logging.getLogger("partition_lab")
"""Gets each such failure at level INFO, which a student does not see."""


def optional(make: Callable[[], T], otherwise: T) -> T:
    try:
        return make()
    except Exception:
        LOG.info("Part of the feedback could not be made.", exc_info=True)
        return otherwise

"""Name the cause of a failure, but only where the evidence singles one out."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..cases import KnownMistake
from . import experiments, faults, layout, numbers
from .evidence import Cause, Evidence, listed
from .matching import known_mistake

__all__ = ["Cause", "Evidence", "diagnose", "listed"]


def diagnose(evidence: Evidence, mistakes: Callable[[], Sequence[KnownMistake]]) -> Cause | None:
    symptoms: list[Callable[[Evidence], Cause | None]] = [  # the surest first
        faults.stopped,
        faults.no_result,
        layout.wrong_order,
        layout.transposed,
        experiments.shared_noise,
        experiments.only_ignores_k,
        partial(known_mistake, mistakes=mistakes),
        experiments.ignores_k,
        experiments.unlinked,
        faults.common_error,
        layout.wrong_shape,
        layout.not_samples,
        numbers.constant_factor,
        numbers.nearly_right,
        numbers.constant_offset,
        numbers.size_factor,
        numbers.related_value,
        numbers.wrong_diagonal,
        numbers.not_finite,
        experiments.seeded_inside,
        experiments.ignores_argument,
        experiments.misreads_argument,
        layout.changes_arguments,
    ]
    with np.errstate(all="ignore"):
        return next(filter(None, (symptom(evidence) for symptom in symptoms)), None)

"""Name the cause of a failure, but only where the evidence singles one out."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..optional import optional
from . import distributions, experiments, faults, layout, numbers
from .evidence import Cause, Evidence, listed
from .matching import known_mistake
from .suspects import taken_in

__all__ = ["Cause", "Evidence", "diagnose", "listed"]

Symptom = Callable[[Evidence], Cause | None]


def diagnose(evidence: Evidence) -> Cause | None:
    symptoms: list[Symptom] = [  # the surest first
        faults.stopped,
        faults.no_result,
        taken_in,
        layout.wrong_order,
        layout.transposed,
        distributions.named_mistake,
        distributions.wrong_law,
        experiments.shared_noise,
        known_mistake,
        experiments.ignores_k,
        experiments.unlinked,
        experiments.shared_draws,
        faults.common_error,
        layout.shapes_in_wrong_order,
        layout.wrong_shape,
        layout.not_samples,
        _so_far(numbers.constant_factor),
        numbers.nearly_right,
        _so_far(numbers.constant_offset),
        _so_far(numbers.size_factor),
        _so_far(numbers.related_value),
        _so_far(numbers.wrong_diagonal),
        numbers.not_finite,
        experiments.seeded_inside,
        experiments.ignores_argument,
        _so_far(experiments.misreads_argument),
    ]
    with np.errstate(all="ignore"):
        cause = next(filter(None, (optional(partial(s, evidence), None) for s in symptoms)), None)
    besides = layout.changes_arguments(evidence)
    if cause and besides:  # which may be one slip or two
        return Cause(cause.name, f"{cause.hint} {besides.hint}")
    return cause or besides


def _so_far(symptom: Symptom) -> Symptom:
    """A symptom seen on the first failed aspect says so, if later ones fail too."""

    def qualified(e: Evidence) -> Cause | None:
        cause = symptom(e)
        if not cause or not e.first_failed or len(e.wrong) == len(e.telling):
            return cause
        return cause.only_on(e.first_failed)

    return qualified

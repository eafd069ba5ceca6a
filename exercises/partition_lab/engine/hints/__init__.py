"""Name the cause of a failure, but only where the evidence singles one out."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..optional import optional
from . import distributions, experiments, faults, layout, numbers
from .evidence import Cause, Evidence, listed
from .matching import known_law, known_mistake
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
        known_law,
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
        _on_first_aspect(numbers.constant_factor),
        numbers.nearly_right,
        _on_first_aspect(numbers.constant_offset),
        _on_first_aspect(numbers.size_factor),
        _on_first_aspect(numbers.related_value),
        _on_first_aspect(numbers.wrong_diagonal),
        numbers.not_finite,
        experiments.seeded_inside,
        experiments.ignores_argument,
        _on_first_aspect(experiments.misreads_argument),
    ]
    with np.errstate(all="ignore"):
        cause = next(filter(None, (optional(partial(s, evidence), None) for s in symptoms)), None)
    besides = layout.changes_arguments(evidence)
    if cause and besides:  # which may be one slip or two
        return Cause(cause.name, f"{cause.hint} {besides.hint}")
    return cause or besides


def _on_first_aspect(symptom: Symptom) -> Symptom:
    """A symptom seen on the first failed aspect says so, if later ones fail too."""

    def qualified(e: Evidence) -> Cause | None:
        cause = symptom(e)
        if not cause or not e.first_failed or len(e.wrong) == len(e.telling):
            return cause
        return cause.only_on(e.first_failed)

    return qualified

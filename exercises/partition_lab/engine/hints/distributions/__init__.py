"""Symptoms in the law of an answer that was called many times on each case."""

from ...sampled import Portrait
from ..evidence import Cause, Evidence
from . import dependence, moments, values
from .samples import Sample

_SYMPTOMS = [  # the surest first
    values.not_finite,
    values.never_varies,
    values.not_samples,
    dependence.move_together,
    values.wrong_rejections,
    values.wrong_chances,
    moments.wrong_mean_or_spread,
    moments.wrong_tails_or_skew,
    dependence.wrong_correlation,
]


def wrong_law(e: Evidence) -> Cause | None:
    if not e.has_wrong_law:
        return None
    samples = [
        Sample(trial, check.probe, e.suite.parameters)
        for trial in e.trials
        for check in trial.case.checks
        if isinstance(check.probe, Portrait)
    ]
    blamed = {check.probe.part for trial in e.wrong for check, _ in trial.missed}
    names = dict.fromkeys(s.right.part for s in samples if s.right.part in blamed)
    parts = [[s for s in samples if s.right.part == name] for name in names]
    causes = (symptom(part) for symptom in _SYMPTOMS for part in parts)
    return next(filter(None, causes), None) or dependence.wrong_joint_law(samples)

"""Symptoms in how the entries of a draw depend on each other."""

import re
from collections.abc import Sequence

from ...sampled import JOINT, Entries
from ..evidence import Cause
from .moments import has_right_mean, has_right_spread
from .samples import CLEAR, Part, Sample, name_of


def move_together(part: Part) -> Cause | None:
    name = name_of(part)
    for sample in part:
        for axis in "rows", "columns":
            if _are_tied(sample, axis):
                things = _things(sample, axis)
                yours, right = sample.traits[axis], round(sample.right.traits[axis], 1) + 0.0
                hint = (
                    f"The {things} of your {name} move together: their correlation is {yours:.2f}, "
                    f"and should be {right:g}. Does each get its own random number?"
                )
                return Cause(f"{things} move together", hint)
        for at in sample.starts:
            start = f"`{sample.parameters[at]}`"
            if _are_tied(sample, f"rows stay {at}"):
                hint = (
                    f"The rows of your {name} tend to stay at {start} together, or to move "
                    "together. Does each row's decision get a random number of its own?"
                )
                return Cause("rows decide together", hint)
            whole = f"columns stay {at}"
            apart = sample.right.traits.get(whole, 0) > 0.95 and sample.gap(whole) < -CLEAR
            if apart and sample.traits[whole] < 0.7 and sample.traits[f"stays {at}"] > 0.005:
                hint = (
                    f"In a row of your {name}, some entries stay at {start} while others move. "
                    "Is there one decision for the whole row?"
                )
                return Cause("entries decide apart", hint)
    return None


def wrong_correlation(part: Part) -> Cause | None:
    for axis in "rows", "columns":
        worst = max(part, key=lambda sample: abs(sample.gap(axis)))
        if abs(worst.gap(axis)) > CLEAR:
            yours, right = (round(x[axis], 2) + 0 for x in (worst.traits, worst.right.traits))
            hint = (
                f"On one case the {_things(worst, axis)} of your {name_of(part)} have a "
                f"correlation of {yours:g}, not {right:g}. Which random numbers should they share?"
            )
            return Cause("wrong correlation", hint) if yours != right else None
    return None


def wrong_joint_law(samples: Sequence[Sample]) -> Cause | None:
    """Nothing that can be said of single entries is amiss, in any part."""
    if not has_right_mean(samples) or not has_right_spread(samples):
        return None
    for check in (check for sample in samples for check, _ in sample.trial.missed):
        if check.label != JOINT or isinstance(getattr(check.probe, "view", None), Entries):
            return None
    for sample in samples:
        marginal = (t for t in sample.traits if re.fullmatch(r"spread|skew|tails|stays \d+", t))
        if any(abs(sample.gap(trait)) > 3.5 for trait in marginal):
            return None
    hint = (
        "Each entry of your result looks right on its own, but they do not fit together. "
        "Which should come from the same draw, and which from a draw of their own?"
    )
    return Cause("wrong joint law", hint)


def _are_tied(sample: Sample, trait: str) -> bool:
    """Entries that should be unrelated are clearly related."""
    return (
        sample.gap(trait) > CLEAR
        and abs(sample.right.traits[trait]) < 4 * sample.right.traits[f"{trait} error"]
        and sample.traits[trait] > 0.03
    )


def _things(sample: Sample, axis: str) -> str:
    return "entries" if len(sample.right.ruler.shape) == 1 else axis

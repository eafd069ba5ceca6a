"""Symptoms in which values the draws take, and how often."""

import numpy as np

from ...sampled import flat
from ..evidence import Cause
from .samples import CLEAR, FEW_VALUES, Part, has_few_values, name_of


def not_finite(part: Part) -> Cause | None:
    if all(np.isfinite(sample.draws).all() for sample in part):
        return None
    question = "Which step can overflow, or take the root or the log of a negative number?"
    return Cause("not finite", f"Your {name_of(part)} holds NaN or infinity. {question}")


def never_varies(part: Part) -> Cause | None:
    if not any(s.varies.any() for s in part) or any(np.ptp(s.draws, axis=0).any() for s in part):
        return None
    if any(sample.trial.outcome.used_rng for sample in part):
        question = "Do your random numbers reach it?"
    else:
        question = "You never draw from `rng`. Is the noise missing, or a seed fixed inside?"
    hint = f"On each case, your {name_of(part)} is the same in every call. {question}"
    return Cause("never varies", hint)


def not_samples(part: Part) -> Cause | None:
    counts = [(s.right.traits["values"], s.traits["values"]) for s in part if s.varies.any()]
    if not counts or not all(right <= FEW_VALUES and yours > 4 * right for right, yours in counts):
        return None
    hint = f"Your {name_of(part)} should take only a few values, and takes many."
    return Cause("not samples", f"{hint} Is each entry a sample?")


def wrong_rejections(part: Part) -> Cause | None:
    for at in part[0].starts:
        trait, start = f"stays {at}", f"`{part[0].parameters[at]}`"
        if not all(trait in s.traits and s.right.traits["values"] > 4 * FEW_VALUES for s in part):
            continue  # among a few values, staying is chance
        worst = max(part, key=lambda sample: abs(sample.gap(trait)))
        yours, right = worst.traits[trait], worst.right.traits[trait]
        if abs(worst.gap(trait)) < CLEAR:
            continue
        if right and all(sample.traits[trait] < 0.002 for sample in part):
            hint = (
                f"Your {name_of(part)} never stays at {start}, and on one case {right:.0%} of it "
                "should. When is a move rejected, or a row kept?"
            )
            return Cause("never rejects", hint)
        hint = (
            f"On one case {yours:.0%} of your {name_of(part)} stays at {start}, and {right:.0%} "
            "should. What decides whether a row moves?"
        )
        return Cause("stays too often" if yours > right else "stays too seldom", hint)
    return None


def wrong_chances(part: Part) -> Cause | None:
    """Where there are only a few values, a mean says less than the chance of one of them."""
    if not has_few_values(part):
        return None
    found = []
    for sample in part:
        ruler = sample.right.ruler
        for at, quantiles in zip(sample.right.entries, sample.right.quantiles, strict=True):
            for value in np.unique(quantiles):
                yours, right = (
                    np.mean(np.abs(x - value) <= ruler.rounding)
                    for x in (flat(sample.draws)[:, at], quantiles)
                )
                error = np.sqrt((yours * (1 - yours) + right * (1 - right)) / sample.right.calls)
                words = f"{ruler.name(at)} is {value:g} in {yours:.0%} of your calls"
                found.append(((abs(yours - right) - 0.01) / (error + 1e-3), words, right))
    gap, words, right = max(found)
    hint = f"On one case {words}, and should be in about {right:.0%}. What chance does it get?"
    return Cause("wrong chances", hint) if gap > CLEAR else None

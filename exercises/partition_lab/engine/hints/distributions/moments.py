"""Symptoms in the mean, the spread, the tails and the skew of the draws."""

import numpy as np

from ...calls import Array
from ..evidence import Cause
from .samples import CLEAR, Part, agree, differ, has_few_values, name_of, pooled_gap


def wrong_mean_or_spread(part: Part) -> Cause | None:
    if _is_wild(part):
        return None
    mean, spread = _mean_words(part), _spread_words(part)
    if mean and spread:
        cause, question = "wrong mean and spread", "Which step of the text is not in your code?"
    elif mean:
        spread = "the spread is right" if has_right_spread(part) else ""
        cause, question = "wrong mean", "What are the sign and the size of each term?"
    elif spread:
        mean = "the mean is right" if has_right_mean(part) else ""
        cause, question = "wrong spread", "What sets the size of the noise?"
    else:
        return None
    if has_few_values(part):
        question = "What chance does each value get?"
    words = " and ".join(filter(None, (mean, spread)))
    return Cause(cause, f"In your {name_of(part)}, {words}. {question}")


def wrong_tails_or_skew(part: Part) -> Cause | None:
    if _is_wild(part) or not has_right_mean(part) or not has_right_spread(part):
        return None
    for trait, more, less in (
        ("tails", "too common", "too rare"),
        ("skew", "too often above it", "too often below it"),
    ):
        if abs(gap := pooled_gap(part, trait)) > CLEAR:
            hint = (
                f"In your {name_of(part)}, the mean and the spread are right, but values far from "
                f"the mean are {more if gap > 0 else less}. Which distribution is your noise from?"
            )
            return Cause("wrong shape of noise", hint)
    return None


def has_right_mean(part: Part) -> bool:
    return agree(_mean_gaps(part))


def has_right_spread(part: Part) -> bool:
    return agree(_spread_gaps(part)) and not _is_scaled(part)


def _is_wild(part: Part) -> bool:
    """Under a heavy tail, a few draws decide the mean and the spread, which then tell nothing."""
    kurtoses = [k[s.varies] for s in part for k in (s.moments[2], s.right.kurtosis)]
    most = min(sample.right.calls for sample in part) / 12
    return not all(np.median(k) < most for k in kurtoses if k.size)


def _mean_gaps(part: Part) -> Array:
    return np.concatenate([(s.moments[0] - s.right.mean) / s.mean_error for s in part])


def _spread_gaps(part: Part) -> Array:
    return np.concatenate([np.divide(*sample.spread) for sample in part])


def _is_scaled(part: Part) -> bool:
    """A small factor on every entry shows only in all of them together."""
    gap = pooled_gap(part, "spread")
    return bool(abs(gap) > CLEAR and np.sign(gap) * _spread_gaps(part).mean() > 0.7)


def _mean_words(part: Part) -> str:
    if not differ(_mean_gaps(part)):
        return ""
    errors = np.concatenate([sample.mean_error for sample in part])
    yours = np.concatenate([sample.moments[0] for sample in part])
    right = np.concatenate([sample.right.mean for sample in part])

    def fit(x: Array, y: Array) -> float | None:
        """The factor that makes y of x, if one does."""
        factor = float(np.sum(x * y / errors**2) / np.sum(x**2 / errors**2))
        fits = len(x) > 2 and agree((y - factor * x) / errors / max(1, abs(factor)))
        return factor if fits else None

    for at in sorted(set.intersection(*(set(sample.starts) for sample in part))):
        start = np.concatenate([sample.starts[at].ravel() for sample in part])
        if (factor := fit(right - start, yours - start)) is not None:
            name = part[0].parameters[at]
            if abs(factor) < 0.03:
                return f"the mean stays at `{name}`"
            return f"the average move from `{name}` is {factor:.2g} times what it should be"
    if (factor := fit(right, yours)) is not None:
        return f"the mean is {factor:.2g} times what it should be"
    if (shift := fit(np.ones_like(right), yours - right)) is not None:
        return f"the mean is {abs(shift):.2g} too {'high' if shift > 0 else 'low'}"
    return "the mean is off"


def _spread_words(part: Part) -> str:
    if not differ(_spread_gaps(part)) and not _is_scaled(part):
        return ""
    spreads = [sample.spread for sample in part if sample.varies.any()]
    logs, errors = map(np.concatenate, zip(*spreads, strict=True))
    common = np.average(logs, weights=errors**-2)
    if agree((logs - common) / errors):
        return f"the spread is {np.exp(common):.2f} times what it should be"
    each = [np.average(log, weights=error**-2) for log, error in spreads]
    if all(agree((log - one) / error) for (log, error), one in zip(spreads, each, strict=True)):
        low, high = np.exp(min(each)), np.exp(max(each))
        return f"the spread is {low:.2f} to {high:.2f} times what it should be, from case to case"
    gaps = logs / errors
    if gaps.max() < 4 or gaps.min() > -4:
        return f"the spread is too {'small' if gaps.max() < 4 else 'large'}"
    return "the spread is off"

"""Symptoms in the law of an answer that was called many times on each case."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..calls import Array
from ..cases import Trace
from ..sampled import JOINT, Entries, Gaps, Portrait, Shares, flat
from ..trials import Trial
from .evidence import Cause, Evidence
from .traits import FEW_VALUES, moments, starts, traits

CLEAR = 6.0
"""Standard errors that make a difference certain."""


@dataclass(frozen=True)
class Side:
    """One part of the answer's draws on one case, beside the solution's."""

    trial: Trial
    right: Portrait

    @property
    def draws(self) -> Array:
        return self.trial.outcome.parts[self.right.part]

    @cached_property
    def moments(self) -> tuple[Array, Array, Array]:
        return moments(self.draws)

    @cached_property
    def traits(self) -> dict[str, float]:
        return traits(self.draws, self.trial.case.args, self.right.ruler)

    @cached_property
    def varies(self) -> Array:
        return self.right.sd > self.right.ruler.rounding

    @cached_property
    def mean_error(self) -> Array:
        variance = (self.moments[1] ** 2 + self.right.sd**2) / self.right.calls
        return np.sqrt(variance) + self.right.ruler.rounding

    @cached_property
    def spread(self) -> tuple[Array, Array]:
        """For each entry that varies, the log of the ratio of spreads, and its standard error."""
        _, sd, kurtosis = self.moments
        excess = np.maximum(kurtosis + self.right.kurtosis - 2, 1)
        error = np.sqrt(excess / (4 * self.right.calls))
        return np.log(sd / self.right.sd)[self.varies], error[self.varies]

    def gap(self, trait: str) -> float:
        """How far the answer's trait is above the solution's, in standard errors."""
        both = self.traits, self.right.traits
        if any(trait not in one for one in both):
            return 0.0
        error = math.hypot(*(one[f"{trait} error"] for one in both)) + 1 / self.right.calls
        return float((both[0][trait] - both[1][trait]) / error)


Sides = Sequence[Side]


def named_mistake(e: Evidence) -> Cause | None:
    """A known mistake whose every share, on every case, is the answer's but for chance."""
    if not _parts(e):
        return None
    misfits = [(_misfit(e.known.trials, m.traces), m) for m in e.known.suite.mistakes]
    misfit, best = min(misfits, key=lambda pair: pair[0], default=(np.inf, None))
    return Cause(best.name, best.hint) if best and misfit < 5.5 else None


def _misfit(trials: Sequence[Trial], traces: Sequence[Trace]) -> float:
    worst = 0.0
    for trial, theirs in zip(trials, traces, strict=False):
        if theirs.trouble or trial.trace.trouble:
            return np.inf
        readings = zip(trial.trace.readings, theirs.readings, strict=True)
        for check, pair in zip(trial.case.checks, readings, strict=True):
            if isinstance(probe := check.probe, Shares):
                n = probe.calls / (2 if isinstance(probe.view, Gaps) else 1)
                angles = np.arcsin(np.sqrt(pair))  # which have the variance 1 / 4n at any share
                worst = max(worst, np.abs(angles[0] - angles[1]).max() * np.sqrt(2 * n))
    return worst


def wrong_law(e: Evidence) -> Cause | None:
    symptoms = _not_finite, _constant, _not_samples, _together, _rejections, _chances, _moments
    parts = _parts(e)
    blamed = {check.probe.part for trial in e.wrong for check, _ in trial.missed}
    for symptom in *symptoms, _shape, _correlation:
        for part, sides in parts.items():
            if part in blamed and (cause := symptom(sides, f"your {part}", e.suite.parameters)):
                return Cause(cause.name, cause.hint[0].upper() + cause.hint[1:])
    return _joint([side for sides in parts.values() for side in sides])


def _parts(e: Evidence) -> dict[str, list[Side]]:
    """Each sampled part on every case, if the answer's law is wrong."""
    parts: dict[str, list[Side]] = {}
    if e.wrong and not any(trial.trace.trouble for trial in e.trials):
        for trial in e.trials:
            for probe in (check.probe for check in trial.case.checks):
                if isinstance(probe, Portrait):
                    parts.setdefault(probe.part, []).append(Side(trial, probe))
    return parts


def _not_finite(sides: Sides, name: str, _: Sequence[str]) -> Cause | None:
    if all(np.isfinite(side.draws).all() for side in sides):
        return None
    question = "Which step can overflow, or take the root or the log of a negative number?"
    return Cause("not finite", f"{name} holds NaN or infinity. {question}")


def _constant(sides: Sides, name: str, _: Sequence[str]) -> Cause | None:
    if not any(s.varies.any() for s in sides) or any(np.ptp(s.draws, axis=0).any() for s in sides):
        return None
    if any(side.trial.outcome.used_rng for side in sides):
        question = "Do your random numbers reach it?"
    else:
        question = "You never draw from `rng`. Is the noise missing, or a seed fixed inside?"
    return Cause("never varies", f"on each case, {name} is the same in every call. {question}")


def _not_samples(sides: Sides, name: str, _: Sequence[str]) -> Cause | None:
    counts = [(s.right.traits["values"], s.traits["values"]) for s in sides if s.varies.any()]
    if not counts or not all(right <= FEW_VALUES and yours > 4 * right for right, yours in counts):
        return None
    hint = f"{name} should take only a few values, and takes many. Is each entry a sample?"
    return Cause("not samples", hint)


def _together(sides: Sides, name: str, parameters: Sequence[str]) -> Cause | None:
    for side in sides:
        for axis in "rows", "columns":
            if _ties(side, axis):
                things = "entries" if len(side.right.ruler.shape) == 1 else axis
                yours, right = side.traits[axis], side.right.traits[axis]
                hint = (
                    f"the {things} of {name} move together: their correlation is {yours:.2f}, and "
                    f"should be {round(right, 1) + 0.0:g}. Does each get its own random number?"
                )
                return Cause(f"{things} move together", hint)
        for at in starts(side.trial.case.args, side.right.ruler.shape):
            if _ties(side, f"rows stay {at}"):
                hint = (
                    f"the rows of {name} tend to stay at `{parameters[at]}` together, or to move "
                    "together. Does each row's decision get a random number of its own?"
                )
                return Cause("rows decide together", hint)
            whole = f"columns stay {at}"
            apart = side.right.traits.get(whole, 0) > 0.95 and side.gap(whole) < -CLEAR
            if apart and side.traits[whole] < 0.7 and side.traits[f"stays {at}"] > 0.005:
                hint = (
                    f"in a row of {name}, some entries stay at `{parameters[at]}` while others "
                    "move. Is there one decision for the whole row?"
                )
                return Cause("entries decide apart", hint)
    return None


def _ties(side: Side, trait: str) -> bool:
    """Entries that should be unrelated are clearly related."""
    return (
        side.gap(trait) > CLEAR
        and abs(side.right.traits[trait]) < 4 * side.right.traits[f"{trait} error"]
        and side.traits[trait] > 0.03
    )


def _rejections(sides: Sides, name: str, parameters: Sequence[str]) -> Cause | None:
    for at in starts(sides[0].trial.case.args, sides[0].right.ruler.shape):
        trait, start = f"stays {at}", f"`{parameters[at]}`"
        if not all(trait in s.traits and s.right.traits["values"] > 4 * FEW_VALUES for s in sides):
            continue  # among a few values, staying is chance
        worst = max(sides, key=lambda side: abs(side.gap(trait)))
        yours, right = worst.traits[trait], worst.right.traits[trait]
        if abs(worst.gap(trait)) < CLEAR:
            continue
        if right and all(side.traits[trait] < 0.002 for side in sides):
            hint = (
                f"{name} never stays at {start}, and on one case {right:.0%} of it should. "
                "When is a move rejected, or a row kept?"
            )
            return Cause("never rejects", hint)
        hint = (
            f"on one case {yours:.0%} of {name} stays at {start}, and {right:.0%} should. "
            "What decides whether a row moves?"
        )
        return Cause("stays too often" if yours > right else "stays too seldom", hint)
    return None


def _chances(sides: Sides, name: str, _: Sequence[str]) -> Cause | None:
    """Where there are only a few values, a mean says less than the chance of one of them."""
    if any(side.right.traits["values"] > FEW_VALUES for side in sides):
        return None
    found = []
    for side in sides:
        for at, quantiles in zip(side.right.entries, side.right.quantiles, strict=True):
            for value in np.unique(quantiles):
                yours, right = (
                    np.mean(np.abs(x - value) <= side.right.ruler.rounding)
                    for x in (flat(side.draws)[:, at], quantiles)
                )
                error = np.sqrt((yours * (1 - yours) + right * (1 - right)) / side.right.calls)
                words = f"{side.right.ruler.name(at)} is {value:g} in {yours:.0%} of your calls"
                found.append(((abs(yours - right) - 0.01) / (error + 1e-3), words, right))
    score, words, right = max(found)
    hint = f"on one case {words}, and should be in about {right:.0%}. What chance does it get?"
    return Cause("wrong chances", hint) if score > CLEAR else None


def _moments(sides: Sides, name: str, parameters: Sequence[str]) -> Cause | None:
    if not _has_moments(sides):
        return None
    mean, spread = _mean_words(sides, parameters), _spread_words(sides)
    if mean and spread:
        cause, question = "wrong mean and spread", "Which step of the text is not in your code?"
    elif mean:
        spread = "the spread is right" if _same_spread(sides) else ""
        cause, question = "wrong mean", "What are the sign and the size of each term?"
    elif spread:
        mean = "the mean is right" if _agree(_mean_scores(sides)) else ""
        cause, question = "wrong spread", "What sets the size of the noise?"
    else:
        return None
    if all(side.right.traits["values"] <= FEW_VALUES for side in sides):
        question = "What chance does each value get?"
    return Cause(cause, f"in {name}, {' and '.join(filter(None, (mean, spread)))}. {question}")


def _has_moments(sides: Sides) -> bool:
    """Under a heavy tail, a few draws decide the mean and the spread, which then tell nothing."""
    kurtoses = [k[s.varies] for s in sides for k in (s.moments[2], s.right.kurtosis)]
    return all(np.median(k) < min(s.right.calls for s in sides) / 12 for k in kurtoses if k.size)


def _mean_scores(sides: Sides) -> Array:
    return np.concatenate([(s.moments[0] - s.right.mean) / s.mean_error for s in sides])


def _spread_scores(sides: Sides) -> Array:
    return np.concatenate([np.divide(*side.spread) for side in sides])


def _pooled_gap(sides: Sides, trait: str) -> float:
    return float(sum(side.gap(trait) for side in sides) / len(sides) ** 0.5)


def _scaled(sides: Sides) -> bool:
    """A small factor on every entry shows only in all of them together."""
    scores, gap = _spread_scores(sides), _pooled_gap(sides, "spread")
    return bool(abs(gap) > CLEAR and np.sign(gap) * scores.mean() > 0.7)


def _same_spread(sides: Sides) -> bool:
    return _agree(_spread_scores(sides)) and not _scaled(sides)


def _agree(scores: Array) -> bool:
    """Whether differences, in standard errors, are such as chance makes."""
    return bool(np.all(np.abs(scores) < 5)) and np.sum(scores**2) <= 2 * len(scores) + 12


def _differ(scores: Array) -> bool:
    pooled = np.sum(scores**2) > 3 * len(scores) + 40
    return bool(np.any(np.abs(scores) > CLEAR + 1) or pooled)


def _mean_words(sides: Sides, parameters: Sequence[str]) -> str:
    if not _differ(_mean_scores(sides)):
        return ""
    errors = np.concatenate([side.mean_error for side in sides])
    yours = np.concatenate([side.moments[0] for side in sides])
    right = np.concatenate([side.right.mean for side in sides])

    def fit(x: Array, y: Array) -> float | None:
        """The factor that makes y of x, if one does."""
        factor = float(np.sum(x * y / errors**2) / np.sum(x**2 / errors**2))
        fits = len(x) > 2 and _agree((y - factor * x) / errors / max(1, abs(factor)))
        return factor if fits else None

    origins = [starts(side.trial.case.args, side.right.ruler.shape) for side in sides]
    for at in sorted(set.intersection(*map(set, origins))):
        start = np.concatenate([origin[at].ravel() for origin in origins])
        if (factor := fit(right - start, yours - start)) is not None:
            if abs(factor) < 0.03:
                return f"the mean stays at `{parameters[at]}`"
            return f"the mean move from `{parameters[at]}` is {factor:.2g} times what it should be"
    if (factor := fit(right, yours)) is not None:
        return f"the mean is {factor:.2g} times what it should be"
    if (shift := fit(np.ones_like(right), yours - right)) is not None:
        return f"the mean is {abs(shift):.2g} too {'high' if shift > 0 else 'low'}"
    return "the mean is off"


def _spread_words(sides: Sides) -> str:
    if not _differ(_spread_scores(sides)) and not _scaled(sides):
        return ""
    spreads = [side.spread for side in sides if side.varies.any()]
    logs, errors = map(np.concatenate, zip(*spreads, strict=True))
    common = np.average(logs, weights=errors**-2)
    if _agree((logs - common) / errors):
        return f"the spread is {_times(np.exp(common))} what it should be"
    each = [np.average(log, weights=error**-2) for log, error in spreads]
    if all(_agree((log - one) / error) for (log, error), one in zip(spreads, each, strict=True)):
        low, high = np.exp(min(each)), np.exp(max(each))
        return f"the spread is from {low:.2f} to {high:.2f} times what it should be, by case"
    scores = logs / errors
    if scores.max() < 4 or scores.min() > -4:
        return f"the spread is too {'small' if scores.max() < 4 else 'large'}"
    return "the spread is off"


def _times(ratio: float) -> str:
    return f"{ratio:.2f} {'of' if ratio < 1 else 'times'}"


def _shape(sides: Sides, name: str, _: Sequence[str]) -> Cause | None:
    if not (_has_moments(sides) and _agree(_mean_scores(sides)) and _same_spread(sides)):
        return None
    start = f"in {name}, the mean and the spread are right, but"
    for trait, more, less in (
        ("tails", "its tails are too heavy", "its tails are too light"),
        ("skew", "it leans too far to the right", "it leans too far to the left"),
    ):
        if abs(gap := _pooled_gap(sides, trait)) > CLEAR:
            hint = f"{start} {more if gap > 0 else less}. Which distribution is your noise from?"
            return Cause("wrong shape of noise", hint)
    return None


def _correlation(sides: Sides, name: str, _: Sequence[str]) -> Cause | None:
    for axis in "rows", "columns":
        worst = max(sides, key=lambda side: abs(side.gap(axis)))
        if abs(worst.gap(axis)) > CLEAR:
            things = "entries" if len(worst.right.ruler.shape) == 1 else axis
            yours, right = (round(x[axis], 2) + 0 for x in (worst.traits, worst.right.traits))
            hint = (
                f"on one case the {things} of {name} have a mean correlation of {yours:g}, not "
                f"{right:g}. Which random numbers should they share?"
            )
            return Cause("wrong correlation", hint) if yours != right else None
    return None


def _joint(sides: Sides) -> Cause | None:
    """Nothing that can be said of single entries is amiss."""
    if not sides or not _agree(_mean_scores(sides)) or not _same_spread(sides):
        return None
    for check in (check for side in sides for check, _ in side.trial.missed):
        if check.label != JOINT or isinstance(getattr(check.probe, "view", None), Entries):
            return None
    for side in sides:
        marginal = (t for t in side.traits if re.fullmatch(r"spread|skew|tails|stays \d+", t))
        if any(abs(side.gap(trait)) > 3.5 for trait in marginal):
            return None
    hint = (
        "Each entry of your result looks right on its own, but they do not fit together. "
        "Which should come from the same draw, and which from a draw of their own?"
    )
    return Cause("wrong joint law", hint)

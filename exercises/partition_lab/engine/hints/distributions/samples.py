"""An answer's draws beside the solution's, and whether a difference between them is chance."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ...calls import Array
from ...sampled import Portrait
from ...trials import Trial
from ..traits import moments, starts, traits

CLEAR = 6.0
"""Standard errors that make a difference certain."""
FEW_VALUES = 12


@dataclass(frozen=True)
class Sample:
    """One part of the answer's draws on one case."""

    trial: Trial
    right: Portrait
    parameters: Sequence[str]

    @property
    def draws(self) -> Array:
        return self.trial.outcome.parts[self.right.part]

    @cached_property
    def starts(self) -> dict[int, Array]:
        return starts(self.trial.case.args, self.right.ruler.shape)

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


Part: TypeAlias = Sequence[Sample]
"""One part of the result, on every case."""


def name_of(part: Part) -> str:
    return part[0].right.part


def has_few_values(part: Part) -> bool:
    return all(sample.right.traits["values"] <= FEW_VALUES for sample in part)


def pooled_gap(part: Part, trait: str) -> float:
    return float(sum(sample.gap(trait) for sample in part) / len(part) ** 0.5)


def agree(gaps: Array) -> bool:
    """Whether differences, in standard errors, are such as chance makes."""
    return bool(np.all(np.abs(gaps) < 5)) and np.sum(gaps**2) <= 2 * len(gaps) + 12


def differ(gaps: Array) -> bool:
    """Whether chance cannot have made them. Between the two, a hint says nothing."""
    return bool(np.any(np.abs(gaps) > CLEAR + 1) or np.sum(gaps**2) > 3 * len(gaps) + 40)

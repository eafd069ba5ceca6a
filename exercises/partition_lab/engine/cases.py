"""A suite: everything needed to judge one exercise, as data, with no solution in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .arguments import numbers_in
from .calls import Array, Call, Returns
from .codec import record
from .glances import glance_at
from .probes import PeakMemory, Probe
from .sampled import Portrait, Shares

# Aspects that every exercise has, or every random one. They need no cases of their own.
SHAPES = "shapes"
FRESH = "fresh randomness"
ARGUMENTS = "leaves its arguments alone"


@record
@dataclass(frozen=True)
class Check:
    """Every entry of the probe's reading must lie in [low, high]."""

    probe: Probe | Shares | Portrait
    expected: Array
    low: Array
    high: Array
    noise: float = 0.0  # for a random reading, how far it may stray whatever its law is
    label: str = ""  # what an aspect selects it by; the probe's part if empty

    @property
    def random(self) -> bool:
        return self.noise > 0

    @property
    def topic(self) -> str:
        return self.label or self.probe.part

    def misses(self, reading: Array) -> Array:
        return ~((self.low <= reading) & (reading <= self.high))  # so NaN is a miss


@record
@dataclass(frozen=True)
class Case:
    args: Sequence[Any]
    seed: int
    shapes: dict[str, Sequence[int]]
    checks: Sequence[Check]
    aspects: Sequence[str]

    @cached_property
    def glance(self) -> "Case | None":
        return glance_at(self)

    @cached_property
    def repeats(self) -> int:
        """How many calls its checks read, if they read a law off many."""
        return max((getattr(check.probe, "calls", 0) for check in self.checks), default=0)

    @cached_property
    def size(self) -> tuple[int, int]:
        """How much there is to read in the arguments: numbers first, then their digits."""
        shown = list(numbers_in(list(self.args)))
        return sum(a.size for a in shown), sum(len(f"{x:g}") for a in shown for x in a[:50])


@record
@dataclass(frozen=True)
class Credit:
    """An aspect and its points. It counts the checks on `topics`, or all if there are none."""

    name: str
    points: float
    topics: Sequence[str] = ()

    def covers(self, check: Check) -> bool:
        return not self.topics or check.topic in self.topics


@record
@dataclass(frozen=True)
class Trace:
    """What a function did on one case: a reading for each check, or why there are none."""

    readings: Sequence[Array] = ()
    trouble: str = ""


@record
@dataclass(frozen=True)
class KnownMistake:
    name: str
    hint: str
    traces: Sequence[Trace]  # one for each case


@record
@dataclass(frozen=True)
class Pairs:
    """What two known mistakes do when both are made, in short. See hints/pairs.py."""

    members: Array  # (pairs, 2): places in the suite's mistakes
    cases: Sequence[int]  # places in its cases
    noise: Sequence[float]  # for each of those, how far two runs of one answer may differ
    sketches: Sequence[Array]  # for each of those, a row for each pair


@record
@dataclass(frozen=True)
class Suite:
    name: str
    parameters: Sequence[str]
    returns: Returns
    credits: Sequence[Credit]
    cases: Sequence[Case]
    nudges: Sequence[str]
    replay: Sequence[Any] | None = None  # small arguments on which a random answer must vary
    mistakes: Sequence[KnownMistake] = ()
    siblings: Sequence[str] = ()  # the lesson's other exercises
    pairs: Pairs | None = None

    @property
    def max_score(self) -> float:
        return float(sum(credit.points for credit in self.credits))

    def call(self, case: Case) -> Call:
        memory = any(isinstance(check.probe, PeakMemory) for check in case.checks)
        return Call(self.name, case.args, self.returns, case.seed, memory, case.repeats)

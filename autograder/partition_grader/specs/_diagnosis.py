"""A diagnosis: from the runs of several implementations, find the one that is sound.

A line-up is kept only if it has the margin that the lesson states, so an experiment that respects
that margin cannot fail. A guess passes with a chance of one in 9 ** 12.
An experiment with a small slip is right in most line-ups, so each slip has one that misleads it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from partition_grader.laws import exactly
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_lab.engine.calls import Array
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import Pick

LINE_UPS, SUSPECTS = 12, 9

T = TypeVar("T")
Run = Callable[..., Array]
"""Takes a generator and the setting, and gives what one implementation was seen to do."""
Setting = Callable[[np.random.Generator], Args]
"""Draws the arguments that follow the runs."""


@dataclass(frozen=True)
class Broken:
    name: str
    run: Run
    hint: str
    """For a student who picked it. It must be true whatever their experiment was."""


@dataclass(frozen=True)
class Slip:
    """An experiment with a flaw that most line-ups would forgive, or that has a hint of its own."""

    name: str
    measure: Callable[..., Array]
    """Takes a suspect's errors, its runs and the setting. The one with the least is picked."""
    hint: str
    setting: Setting | None = None
    """For its own line-up, if the usual settings hardly ever mislead it."""


def _signs_kept(measure: Callable[[Array], Array]) -> Slip:
    hint = (
        "You name the same suspects as an experiment that sees errors in one direction only. "
        "Do you take the size of every error before you look for the worst?"
    )
    return Slip("signs kept", lambda errors, *_: measure(errors), hint)


SIGNS_KEPT = [
    _signs_kept(measure)
    for measure in (np.max, lambda e: -e.min(), lambda e: abs(e.max()), lambda e: abs(e.min()))
]


def _partly(measure: Callable[[Array], Array]) -> Slip:
    hint = (
        "You name the same suspects as an experiment that goes by only some of the entries. "
        "A bug may show in just one. Does each of them count in your measure?"
    )
    return Slip("entries ignored", lambda errors, *_: measure(np.abs(errors)), hint)


ENTRIES_IGNORED = [_partly(m) for m in (np.min, lambda e: e.flat[0])]


@dataclass(frozen=True)
class Diagnosis:
    errors: Callable[..., Array]
    """Takes the suspects' runs, stacked, and the setting. Gives how far each is from sound."""
    setting: Setting
    sound: Run
    broken: Sequence[Broken]
    near: float
    """The sound suspect's errors are all smaller than this."""
    far: float
    """Each broken one has an error larger than this, and than the sound one's put together."""
    slips: Sequence[Slip] = ()
    """At most `LINE_UPS`, each of which some line-up with the margin can mislead."""

    def find(self, runs: Array, *setting: Array) -> int:
        return int(np.argmin(_sizes(self.errors(runs, *setting)).max(axis=1)))

    def slipping(self, slip: Slip, runs: Array, *setting: Array) -> int:
        suspects = zip(self.errors(runs, *setting), runs, strict=True)
        return int(np.argmin([slip.measure(*suspect, *setting) for suspect in suspects]))

    def line_up(self, number: int, rng: np.random.Generator) -> Args:
        """Every bug once, and one of them in the places left: no majority can be trusted."""
        bugs = [None, *self.broken]
        bugs += [self.broken[number % len(self.broken)]] * (SUSPECTS - len(bugs))
        slip = self.slips[number] if number < len(self.slips) else None
        draw = (slip and slip.setting) or self.setting
        while True:
            setting = draw(rng)
            runs = np.array([self._run(bug, rng, setting) for bug in bugs])
            sound, *broken = _sizes(self.errors(runs, *setting))
            wide = sound.max() < self.near and np.max(broken, axis=1).min() > self.far
            misleads = wide and (not slip or self.slipping(slip, runs, *setting) != 0)
            if misleads and sound.sum() < self.far and self._bugs(runs, setting) == bugs:
                return rng.permutation(runs), *setting

    def exercise(self, oracle: Callable[..., int], nudges: Sequence[str]) -> Exercise:
        def law(runs: Array, *setting: Array) -> list[Check]:
            bugs = [(bug.name, bug.hint) if bug else () for bug in self._bugs(runs, setting)]
            check = exactly("sound", oracle(runs, *setting))
            return [replace(check, probe=Pick("sound", bugs=bugs))]

        def trusting(bug: Broken, runs: Array, *setting: Array) -> int:
            return self._bugs(runs, setting).index(bug)

        line_ups = Inputs(hard=[partial(self.line_up, i) for i in range(LINE_UPS)])
        return Exercise(
            oracle,
            returns="sound",
            aspects=[Aspect("finds the sound one", 3.5, line_ups)],
            nudges=nudges,
            mistakes=[
                *(Mistake(bug.name, partial(trusting, bug)) for bug in self.broken),
                *(Mistake(s.name, partial(self.slipping, s), s.hint) for s in self.slips),
            ],
            law=law,
        )

    def _run(self, bug: Broken | None, rng: np.random.Generator, setting: Args) -> Array:
        return (bug.run if bug else self.sound)(rng, *setting)

    def _bugs(self, runs: Array, setting: Args) -> list[Broken | None]:
        """Each suspect's bug. A law sees only the arguments, so it goes by how each one errs."""
        bugs, rng = [None, *self.broken], np.random.default_rng(0)
        models = self.errors(np.array([self._run(bug, rng, setting) for bug in bugs]), *setting)
        gaps = (_sizes(models - own).max(axis=1) for own in self.errors(runs, *setting))
        return [bugs[np.argmin(gap)] for gap in gaps]


def once_a_setting(function: Callable[..., T]) -> Callable[..., T]:
    """Keeps the last result, since every suspect of a line-up asks for the same."""
    last: dict[bytes, T] = {}

    def remembering(*arrays: Array) -> T:
        if (key := b"".join(array.tobytes() for array in arrays)) not in last:
            last.clear()
            last[key] = function(*arrays)
        return last[key]

    return remembering


def two_modes(rng: np.random.Generator, scale: float) -> tuple[Array, Array, Array]:
    """(W, b, c) of a 3 x 2 RBM whose units are strongly tied, and none of which is stuck."""
    W = (
        rng.choice([-1, 1], (3, 1))
        * rng.uniform(0.6, 1.2, (3, 2))
        * scale
        * [1, rng.uniform(-1, 1)]
    )
    b, c = (rng.normal(-W.sum(axis) / 2, 0.4) for axis in (1, 0))
    return W.round(1), b.round(1), c.round(1)


def _sizes(errors: Array) -> Array:
    return np.abs(errors).reshape(len(errors), -1)

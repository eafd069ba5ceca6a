"""A diagnosis: from the runs of several implementations, find the one that is sound.

A line-up is kept only if it has the margin that the lesson states, so an experiment that respects
that margin cannot fail. A guess passes with a chance of one in 9 ** 12, for five bugs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from partition_grader.laws import exactly
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_lab.engine.calls import Array
from partition_lab.engine.cases import Check
from partition_lab.engine.probes import Pick

LINE_UPS = 12

Run = Callable[..., Array]
"""Takes a generator and the setting, and gives what one implementation was seen to do."""


@dataclass(frozen=True)
class Broken:
    name: str
    run: Run
    hint: str
    """For a student who picked it. It must be true whatever their experiment was."""


@dataclass(frozen=True)
class Diagnosis:
    errors: Callable[..., Array]
    """Takes the suspects' runs, stacked, and the setting. Gives how far each is from sound."""
    setting: Callable[[np.random.Generator], Args]
    """The arguments that follow the runs."""
    sound: Run
    broken: Sequence[Broken]
    near: float
    """The sound suspect's errors are all smaller than this."""
    far: float
    """Each broken one has an error larger than this, and than the sound one's put together."""

    def find(self, runs: Array, *setting: Array) -> int:
        return int(np.argmin(_sizes(self.errors(runs, *setting)).max(axis=1)))

    def line_up(self, common: int, rng: np.random.Generator) -> Args:
        """Every suspect once, and the bug `common` three times more: no majority can be trusted."""
        bugs = [None, *self.broken, *[self.broken[common % len(self.broken)]] * 3]
        while True:
            setting = self.setting(rng)
            runs = np.array([self._run(bug, rng, setting) for bug in bugs])
            sound, *broken = _sizes(self.errors(runs, *setting))
            wide = sound.max() < self.near and np.max(broken, axis=1).min() > self.far
            if wide and sound.sum() < self.far and self._bugs(runs, setting) == bugs:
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
            mistakes=[Mistake(bug.name, partial(trusting, bug)) for bug in self.broken],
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

"""Symptoms in how a result is laid out, and in what the call did to its arguments."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

from ..calls import Array, part_names, spell
from ..probes import Strays
from ..trials import Trial
from .evidence import Cause, Evidence, listed

Mend = Callable[[dict[str, Array]], dict[str, Array]]


def wrong_order(e: Evidence) -> Cause | None:
    if any(_mended_by(e, mend) for mend in _reorderings(e)):
        hint = f"The right parts came back in another order. Is it `{spell(e.suite.returns)}`?"
        return Cause("wrong order", hint)
    return None


def shapes_in_wrong_order(e: Evidence) -> Cause | None:
    """The same, where the values are wrong too."""
    fits = (not any(t.misshapen for t in _mended(e, mend)) for mend in _reorderings(e))
    if any(trial.misshapen for trial in e.trials) and any(fits):
        hint = (
            "Your parts have the right shapes in another order, and something else is off too. "
            f"Is it `{spell(e.suite.returns)}`?"
        )
        return Cause("wrong order", hint)
    return None


def _reorderings(e: Evidence) -> list[Mend]:
    names = list(part_names(e.suite.returns))
    if not e.wrong or not 2 <= len(names) <= 4 or any(t.outcome.fault for t in e.trials):
        return []
    return [partial(_renamed, order) for order in list(permutations(names))[1:]]


def _renamed(names: Sequence[str], parts: dict[str, Array]) -> dict[str, Array]:
    return dict(zip(names, parts.values(), strict=False))


def transposed(e: Evidence) -> Cause | None:
    if not e.wrong or any(trial.outcome.fault for trial in e.trials):
        return None
    for name in part_names(e.suite.returns):
        if _mended_by(e, lambda parts, n=name: {**parts, n: parts[n].T}):  # type: ignore[misc]
            return Cause("transposed", f"{name} is transposed. Which index comes first?")
    return None


def _mended(e: Evidence, mend: Mend) -> Iterator[Trial]:
    return (Trial(t.case, replace(t.outcome, parts=mend(t.outcome.parts))) for t in e.trials)


def _mended_by(e: Evidence, mend: Mend) -> bool:
    return not any(trial.wrong for trial in _mended(e, mend))


def wrong_shape(e: Evidence) -> Cause | None:
    if not e.smallest or not e.smallest.misshapen:
        return None
    name, shape = next(iter(e.smallest.misshapen.items()))
    extra = len(shape) - len(e.smallest.case.shapes[name])
    if extra > 0:
        question = "has an axis too many. Which one should a sum or a mean have removed?"
    elif extra < 0:
        question = "has lost an axis. Does a sum, a mean or a squeeze act on more than you meant?"
    else:
        question = "has the wrong shape. What does each of its axes stand for?"
    return Cause("wrong shape", f"{name} {question}")


def not_samples(e: Evidence) -> Cause | None:
    for check, _ in e.smallest.missed if e.smallest else []:
        if isinstance(check.probe, Strays):
            hint = f"{check.probe.part} holds values that no unit can take. Is each one a sample?"
            return Cause("not samples", hint)
    return None


def changes_arguments(e: Evidence) -> Cause | None:
    changed = sorted({at for trial in e.trials for at in trial.outcome.changed})
    if not changed:
        return None
    names = listed([f"`{name}`" for at, name in enumerate(e.suite.parameters) if at in changed])
    hint = f"The call changed {names}. Which line writes into it, as `+=` or `x[i] = ...` does?"
    return Cause("changes its arguments", hint)

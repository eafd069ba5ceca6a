"""What to read off a sampled result, chosen from a pilot sample. Any choice is fair, so this only
decides how sharp a case is."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from partition_lab.engine.calls import Array, Rows
from partition_lab.engine.cases import Check
from partition_lab.engine.hints.traits import moments, starts, traits
from partition_lab.engine.sampled import (
    FEATURES,
    JOINT,
    Draws,
    Entries,
    Gaps,
    MeanGap,
    Mixtures,
    Overshoot,
    Pooled,
    Portrait,
    Products,
    Ruler,
    View,
    flat,
)

SPREAD = "spread"
"""The topic of the checks on how widely entries vary, wherever they are centred."""
ROUGH = "roughly right"
"""The topic of checks so wide that a near miss passes them."""
ENTRIES, GROUPS, PAIRS, PICTURED = 24, 12, 60, 4
"""How many of each are read one by one."""

_FINEST = [step / 40 for step in range(41)]
_FINE = (0, 0.02, 0.1, 0.25, 0.75, 0.9, 0.98, 1)
_MEDIUM = (0.02, 0.15, 0.5, 0.85, 0.98)
_COARSE = (0.05, 0.5, 0.95)

Reading = tuple[str, str, View, Sequence[float]]
"""A part, a topic, a view, and the chances at whose quantiles it is read."""


def centre_of(part: str) -> str:
    """The topic of the checks on where the entries of a part are centred."""
    return f"centre of {part}"


def ruler(part: str, pilot: Array) -> Ruler:
    """An entry is centred on its likeliest value, if it has one, as after a rejected move."""
    values = np.sort(flat(pilot), axis=0)
    n, step = len(values), len(values) // 20
    rounding = 1e-6 + 1e-5 * float(np.abs(values[[step, -step]]).max())
    ties = values[step:] == values[:-step]
    tied = np.take_along_axis(values, ties.argmax(axis=0)[None], axis=0)[0]
    median = values[n // 2]
    centre = np.where(ties.any(axis=0) & (median != values[n // 2 + step]), tied, median)
    # The tails are left out where they can be: a heavy one would make the unit too long.
    unit = np.clip(values, values[step // 2], values[-1 - step // 2]).std(axis=0)
    unit = np.where(unit > 30 * rounding, unit, values.std(axis=0))
    unit = np.where(unit > 30 * rounding, unit, np.inf)
    return Ruler(part, pilot.shape[1:], centre, unit, rounding)


def views(rulers: Sequence[Ruler], pilot: Draws, args: Sequence[Any]) -> Iterator[Reading]:
    for one in rulers:
        part, values = one.part, flat(pilot[one.part])
        entries = _some(len(one.unit), max(ENTRIES // len(rulers), 4))
        yield part, ROUGH, Entries(one, entries), [0.5]
        yield part, centre_of(part), Entries(one, entries), [0.5]
        yield part, SPREAD, Gaps(one, entries), [0.3, 0.8]
        yield part, JOINT, Entries(one, entries), _FINE if len(entries) > 3 else _FINEST
        yield part, JOINT, Overshoot(one, values.min(axis=0), values.max(axis=0)), [0.5, 1]
        if len(varying := np.flatnonzero(np.isfinite(one.unit))) > 1:
            yield part, centre_of(part), _drifts(one, pilot, args), [0.5]
            yield part, SPREAD, MeanGap(one, varying), [0.5]
            yield part, JOINT, Pooled(one, list(FEATURES), 1, False, np.array([0])), (*_FINE, 0.5)
            for view in _groups(one, args):
                yield part, JOINT, view, _COARSE
    yield from ((_owner(view.rulers), JOINT, view, _COARSE) for view in _products(rulers))
    z = np.hstack([one.standardised(pilot) for one in rulers])
    if np.count_nonzero(z.any(axis=0)) > 1:
        yield _owner(rulers), JOINT, _pairs(rulers, z), _COARSE
        weights = np.random.default_rng(0).normal(size=(z.shape[1], 8)) / z.shape[1] ** 0.5
        yield _owner(rulers), JOINT, Mixtures(rulers, np.arange(len(weights)), weights), _MEDIUM


def portrait(ruler: Ruler, draws: Draws, args: Sequence[Any]) -> Check:
    values = draws[ruler.part]
    entries = _some(len(ruler.unit), PICTURED)
    chances = (np.arange(100) + 0.5) / 100
    quantiles = np.quantile(flat(values)[:, entries], chances, axis=0, method="nearest").T
    found = traits(values, args, ruler)
    probe = Portrait(ruler.part, len(values), ruler, *moments(values), found, entries, quantiles)
    nothing = np.zeros(0)
    return Check(probe, nothing, nothing, nothing, label=JOINT)


def _owner(rulers: Sequence[Ruler]) -> str:
    """A check across several parts is held against none of them."""
    return rulers[0].part if len(rulers) == 1 else ""


def _some(count: int, most: int) -> Array:
    """Up to `most` indices: the first few, the last, and others from all over."""
    if count <= most:
        return np.arange(count)
    head = most // 3
    others = np.random.default_rng(0).choice(np.arange(head, count - 1), most - head - 1, False)
    return np.sort([*range(head), *others, count - 1])


def _groups(ruler: Ruler, args: Sequence[Any]) -> Iterator[Pooled]:
    """By column, by row, and by the distinct row of a `Rows` that an entry started from."""
    size, rows = len(ruler.unit), ruler.shape[0]
    layouts = {(size // rows, False), (size // rows, True)}
    tall = (a for a in args if isinstance(a, Rows) and len(a) == rows)
    layouts |= {(size // a.times, False) for a in tall}
    for width, by_row in sorted(layouts):
        if 1 < width < size:
            groups = _some(size // width if by_row else width, GROUPS)
            yield Pooled(ruler, ["level", "distance", "atom"], width, by_row, groups)


def _products(rulers: Sequence[Ruler]) -> Iterator[Products]:
    """The joint law within a row, which is read far better from all rows than from one."""
    for rows in sorted({one.shape[0] for one in rulers if one.shape} - {1}):
        tables = [one for one in rulers if one.shape and one.shape[0] == rows]
        first, second = np.triu_indices(min(sum(len(one.unit) for one in tables) // rows, 200), 1)
        if len(pairs := _some(len(first), 2 * GROUPS)):
            yield Products(tables, first[pairs], second[pairs])


def _pairs(rulers: Sequence[Ruler], z: Array) -> Mixtures:
    """Differences of two entries: the pairs that depend on each other most, and others."""
    offsets = np.cumsum([0, *(len(one.unit) for one in rulers)])
    chosen = [
        offset + varying[_some(len(varying), 2 * ENTRIES)]
        for one, offset in zip(rulers, offsets, strict=False)
        if len(varying := np.flatnonzero(np.isfinite(one.unit)))
    ]
    entries = np.concatenate(chosen)
    first, second = np.triu_indices(len(entries), 1)
    with np.errstate(all="ignore"):  # a coin's distance from its centre may be constant
        links = np.fmax.reduce(np.abs([np.corrcoef(x[:, entries].T) for x in (z, abs(z))]))
    linked = np.argsort(-links[first, second], kind="stable")[: PAIRS // 2]
    pairs = np.union1d(linked, _some(len(first), PAIRS))
    unit_vectors = np.eye(len(entries))
    return Mixtures(rulers, entries, (unit_vectors[first[pairs]] - unit_vectors[second[pairs]]).T)


def _drifts(ruler: Ruler, pilot: Draws, args: Sequence[Any]) -> Mixtures:
    """Sums along which a wrong mean adds up over the entries."""
    mean = flat(pilot[ruler.part]).mean(axis=0)
    origins = [start.ravel() for start in starts(args, ruler.shape).values()][:2]
    directions = [np.ones_like(mean), mean, *origins, *(mean - origin for origin in origins)]
    scaled = np.nan_to_num(np.array(directions) / ruler.unit, posinf=0, neginf=0)
    weights = [w / np.linalg.norm(w) for w in (*scaled, *np.sign(scaled[1:])) if w.any()]
    return Mixtures([ruler], np.arange(len(mean)), np.array(weights).T)

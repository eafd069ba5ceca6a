"""A case's arguments: from the plain data that is saved to the objects that an answer is given."""

import functools
import pkgutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

import numpy as np

from .calls import Array, Rng, Rows
from .codec import record


@record
@dataclass(frozen=True)
class Tuple:
    """A tuple, which would otherwise be saved as a list."""

    items: Sequence[Any]


@record
@dataclass(frozen=True)
class Imported:
    """A library's module or function, as in "numpy" or "numpy:tanh"."""

    name: str


@record
@dataclass(frozen=True)
class Function:
    """A function with all that it reads, so that no name in a student's notebook can alter it."""

    name: str
    source: str  # binds `name`
    reads: dict[str, Any] = field(default_factory=dict)
    defaults: Sequence[Any] = ()
    keyword_defaults: dict[str, Any] = field(default_factory=dict)


@record
@dataclass(frozen=True)
class Partial:
    function: Any
    args: Sequence[Any]
    keywords: dict[str, Any]


def live(value: Any) -> Any:
    """A new object for what the plain data stands for."""
    match value:
        case np.ndarray():
            return value.copy()
        case Rows():
            return value.expand()
        case list():
            return [live(item) for item in value]
        case dict():
            return {key: live(item) for key, item in value.items()}
        case Tuple(items):
            return tuple(map(live, items))
        case Imported(name):
            return pkgutil.resolve_name(name)
        case Partial(function, args, keywords):
            return functools.partial(live(function), *map(live, args), **live(keywords))
        case Function(name, source, reads, defaults, keyword_defaults):
            names = {"__name__": "case", **live(reads)}
            exec(_compiled(source), names)
            names[name].__defaults__ = tuple(map(live, defaults))
            names[name].__kwdefaults__ = live(keyword_defaults)
            return names[name]
    return value


@functools.lru_cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<string>", "exec")


class Arguments:
    """Hands out a fresh copy of the arguments for each call, and notes which ones were altered."""

    def __init__(self, plain: Sequence[Any], rng: np.random.Generator) -> None:
        self._plain, self._rng = plain, rng
        mutable = np.ndarray | Rows | list | dict | Tuple
        self._mutable = [at for at, value in enumerate(plain) if isinstance(value, mutable)]
        self._last: list[Any] = []
        self._changed: set[int] = set()

    @functools.cached_property
    def _originals(self) -> list[Any]:
        made = (a if isinstance(a, np.ndarray) else live(a) for a in self._plain)
        return [self._rng if isinstance(a, Rng) else a for a in made]

    def fresh(self) -> list[Any]:
        self._compare()
        self._last = self._originals.copy()
        for at in self._mutable:
            self._last[at] = _copy(self._last[at])
        return self._last

    @property
    def changed(self) -> list[int]:
        self._compare()
        return sorted(self._changed)

    def _compare(self) -> None:
        for at in self._mutable if self._last else ():
            if not _same(self._originals[at], self._last[at]):
                self._changed.add(at)


def _copy(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    return type(value)(map(_copy, value)) if isinstance(value, list | tuple) else value


def _same(before: Any, after: Any) -> bool:
    if type(before) is not type(after):
        return False
    if isinstance(before, np.ndarray):
        if before.shape != after.shape:
            return False
        # Methods, which no notebook can redefine. Bytes take a copy, but NaN equals itself there.
        is_large = before.size >= 1000
        return bool(is_large and (before == after).all()) or before.tobytes() == after.tobytes()
    if isinstance(before, dict):
        return before.keys() == after.keys() and all(_same(before[k], after[k]) for k in before)
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(_same, before, after))
    return before is after or bool(before == after)


def numbers_in(value: Any) -> Iterator[Array]:
    """The numbers that a reader of this argument is shown."""
    match value:
        case Rows(distinct):
            yield distinct.ravel()
        case Tuple(items) | (list() as items):
            yield from (array for item in items for array in numbers_in(item))
        case dict():
            yield from numbers_in(list(value.values()))
        case np.ndarray() | np.generic() | int() | float():
            yield np.ravel(value)


def spelled(value: Any) -> str:
    """An argument that is not one array, as a student might type it."""
    match value:
        case np.ndarray():
            return " ".join(np.array2string(value, separator=", ", threshold=80).split())
        case np.generic():
            return spelled(value.item())
        case float():
            return f"{value + 0.0:.6g}"
        case Tuple(items):
            return f"({', '.join(map(spelled, items))}{',' * (len(items) == 1)})"
        case list():
            return f"[{', '.join(map(spelled, value))}]"
        case dict():
            return "{" + ", ".join(f"{k!r}: {spelled(v)}" for k, v in value.items()) + "}"
        case Imported(name):
            return name.replace(":", ".")
        case Partial(function, args, keywords):
            bound = [*map(spelled, args), *(f"{k}={spelled(v)}" for k, v in keywords.items())]
            return f"partial({', '.join([spelled(function), *bound])})"
        case Function(name, source, reads):
            data = [f"{k} = {spelled(v)}" for k, v in reads.items() if [*numbers_in(v)]]
            text = name if source.startswith("def ") else source.partition(" = ")[2]
            return f"{text}, where {', '.join(data)}" if data else text
    return repr(value)

"""All that an answer rests on, where that is plain to see. It spares the notebook a second run.

Most answers reach only plain functions and a few libraries. Such a one acts alike at any two
moments at which those are the same objects, and a function that it calls can simply be replaced.
"""

import builtins
import os
import sys
import threading
import tracemalloc
from collections.abc import Collection
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np
import psutil

from partition_lab.engine.reach import globals_read, imports, names_in

from .causes import Explained

# Libraries with no setting that changes a result, as PyTorch's default type does.
_STATELESS = {"builtins", "functools", "itertools", "math", "numpy", "operator", "scipy"}
_REFLECTIVE = {"eval", "exec", "globals", "open", "vars", "__import__"}


def footing(answer: str, answers: Explained, given: Collection[str] = ()) -> list[Any]:
    """The objects that it reaches, short of the `given` names, and those that any call needs.

    It is empty if the answer reaches anything else, such as an alias, a cache or a table, or a
    name that a statement failed to bind: with a correct helper, that statement may succeed.
    """
    names = answers.names
    queue, found, attributes = [answer], list[Any](), set[str]()
    for name in queue:  # grows as it goes
        if name in answers.failed:
            return []
        found.append(thing := names.get(name, getattr(builtins, name, None)))
        if isinstance(thing, FunctionType) and thing.__globals__ is names:
            if thing.__name__ != name or not _is_plain(thing):
                return []
            found += thing.__code__, thing.__defaults__, thing.__kwdefaults__
            attributes.update(names_in(thing.__code__))
            queue += sorted(set(globals_read(thing.__code__)) - {*queue, *given})
        elif name in _REFLECTIVE or not _is_stateless(thing):
            return []
    # A notebook may have set `np.exp`, or something that the judge itself calls.
    modules = [builtins, np, np.random, *(x for x in found if isinstance(x, ModuleType))]
    for module in modules:  # grows too
        held = (vars(module).get(attribute) for attribute in sorted(attributes))
        modules += [x for x in held if isinstance(x, ModuleType) and x not in modules]
    found += (value for module in dict.fromkeys(modules) for value in vars(module).values())
    memory = psutil.Process().memory_info().vms // 2**27
    room = sys.getrecursionlimit(), threading.active_count(), memory
    surroundings = room, os.getcwd(), tracemalloc.is_tracing()
    return [*found, sys.gettrace(), sys.getprofile(), sys.intern(str(surroundings))]


def is_same(one: list[Any], other: list[Any]) -> bool:
    return bool(one) and [*map(id, one)] == [*map(id, other)]


def _is_plain(function: FunctionType) -> bool:
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    keeps_more = function.__closure__ or vars(function) or imports(function.__code__)
    return not keeps_more and all(x is None or isinstance(x, int) for x in defaults)


def _is_stateless(thing: Any) -> bool:
    """Whether it is one of those libraries, or stands in one under its own name."""
    if isinstance(thing, ModuleType):
        return thing.__name__.partition(".")[0] in _STATELESS
    if not isinstance(thing, type | FunctionType | BuiltinFunctionType):
        return False
    home = sys.modules.get(thing.__module__)
    return _is_stateless(home) and vars(home).get(thing.__name__) is thing

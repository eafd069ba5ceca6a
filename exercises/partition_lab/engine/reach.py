"""Which of a notebook's functions an answer relies on, and how to put another in one's place."""

import dis
import gc
import os
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

MAX_OBJECTS = 2_000
_IMPORT_NAME = dis.opmap["IMPORT_NAME"]
# A class body reads with LOAD_NAME. The other has a flag in its argument's lowest bit.
_LOAD_SHIFTS = {dis.opmap["LOAD_NAME"]: 0, dis.opmap["LOAD_GLOBAL"]: 1}
_LIBRARIES = tuple({os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)})


def reached(function: object, names: dict[str, Any]) -> list[str]:
    """By name, or through an alias, a default, a decorator, a class or a module of one's own.

    A name that it reads counts even if it is undefined, or is no longer a function.
    """
    found: dict[str, None] = {}
    queue, seen = [function], {id(function)}
    for thing in queue:  # grows as it goes
        held = list(_held(thing, names))
        if isinstance(thing, FunctionType) and _is_own(thing.__globals__, names):
            for name in globals_read(thing.__code__):
                value = thing.__globals__.get(name)
                if isinstance(value, ModuleType) and _is_own(vars(value), names):
                    held += [vars(value).get(attribute) for attribute in names_in(thing.__code__)]
                held.append(value)
                if thing.__globals__ is names:
                    found[name] = None
        for other in held:
            if id(other) not in seen and len(seen) < MAX_OBJECTS:
                seen.add(id(other))
                queue.append(other)
    seen.remove(id(function))
    return [*found | {k: None for k, v in names.items() if id(v) in seen and callable(v)}]


def homes(name: str, names: dict[str, Any]) -> list[dict[str, Any]]:
    """Where callers look this function up: the notebook, and any module of its own."""
    module = getattr(names.get(name), "__globals__", names)
    return [names, module] if module is not names and _is_own(module, names) else [names]


def _is_own(module: dict[str, Any], names: dict[str, Any]) -> bool:
    path = module.get("__file__")
    if module is names or not isinstance(path, str):
        return module is names
    is_installed = path.lower().startswith(tuple(map(str.lower, _LIBRARIES))) or "-packages" in path
    return not is_installed and not module["__name__"].startswith("partition_")


def _held(thing: object, names: dict[str, Any]) -> Iterator[object]:
    if isinstance(thing, FunctionType):
        yield from (thing.__defaults__, thing.__kwdefaults__, vars(thing))
        yield from gc.get_referents(*thing.__closure__ or ())
    elif isinstance(thing, dict | list | tuple):
        if thing is not names and len(thing) <= 100:
            yield from thing.values() if isinstance(thing, dict) else thing
    elif (
        (callable(thing) and not isinstance(thing, type))  # a partial, a method, np.vectorize
        or isinstance(thing, classmethod)
        or getattr(thing, "__module__", "") == names.get("__name__")
    ) and not isinstance(thing, ModuleType):
        yield from gc.get_referents(thing)


def globals_read(code: CodeType) -> list[str]:
    """It reads the bytecode itself, since `dis.get_instructions` takes twenty times as long."""
    found, high = [], 0
    for part in _parts(code):
        for op, low in zip(part.co_code[::2], part.co_code[1::2], strict=True):
            if op in _LOAD_SHIFTS:
                found.append(part.co_names[(high | low) >> _LOAD_SHIFTS[op]])
            high = (high | low) << 8 if op == dis.EXTENDED_ARG else 0
    return found


def imports(code: CodeType) -> bool:
    return any(_IMPORT_NAME in part.co_code[::2] for part in _parts(code))


def names_in(code: CodeType) -> list[str]:
    return [name for part in _parts(code) for name in part.co_names]


def _parts(code: CodeType) -> Iterator[CodeType]:
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _parts(inner)

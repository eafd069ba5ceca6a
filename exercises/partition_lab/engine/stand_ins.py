"""Put a correct function in a student's place, to be called as theirs would have been."""

import inspect
from collections.abc import Mapping
from functools import wraps
from typing import Any

from .reach import homes

OWN_OPTIONS = "<own options>"
"""The origin of the fault that OwnOptions gives."""


class OwnOptions(TypeError):
    """The call uses a parameter that the student added, so a correct function cannot take it."""


def put_in(correct: Mapping[str, Any], names: dict[str, Any]) -> None:
    for name, function in correct.items():
        theirs = names.get(name)
        if getattr(theirs, "__wrapped__", theirs) is not function:
            stand_in = _called_as(theirs, function)
            for home in homes(name, names):
                home[name] = stand_in


def _called_as(theirs: Any, correct: Any) -> Any:
    """Students rename parameters, and add some such as `axis=-1`."""
    try:
        own, given = inspect.signature(theirs), inspect.signature(correct)
    except (TypeError, ValueError):
        return correct
    parameters, count = [*own.parameters.values()], len(given.parameters)
    is_plain = all(p.kind is p.POSITIONAL_OR_KEYWORD for p in parameters[:count])
    if [*own.parameters] == [*given.parameters] or not is_plain:
        return correct

    @wraps(correct)
    def stand_in(*args: Any, **options: Any) -> Any:
        try:
            bound = own.bind(*args, **options)
        except TypeError:
            return correct(*args, **options)
        added = (p for p in parameters[count:] if p.name in bound.arguments)
        if len(parameters) < count or any(_differs(bound.arguments[p.name], p) for p in added):
            raise OwnOptions
        bound.apply_defaults()
        return correct(*bound.args[:count])

    vars(stand_in)["__signature__"] = own  # for the next one that takes this place
    return stand_in


def _differs(value: Any, parameter: inspect.Parameter) -> bool:
    is_simple = isinstance(value, int | float | str) and type(value) is type(parameter.default)
    return value != parameter.default if is_simple else value is not parameter.default

"""Make wrong answers from a right one, by small edits to its source."""

import inspect


def edited(right, slips):
    """One function for each slip, which is a name and a dict from old text to new."""
    functions = []
    for name, edits in slips.items():
        source, namespace = inspect.getsource(right), dict(right.__globals__)
        for old, new in edits.items():
            assert old in source, f"{right.__name__}, {name}: no {old!r}"
            source = source.replace(old, new)
        exec(source, namespace)
        functions.append(namespace[right.__name__])
        functions[-1].__name__, functions[-1].made_from = name, (right, edits)
    return functions

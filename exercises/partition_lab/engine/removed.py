"""Names that an older NumPy or SciPy has, so that an answer may work where it was written."""

import re

import numpy as np

_REMOVED = {
    "numpy": "trapz in1d product cumproduct row_stack msort asscalar alen math",
    "scipy.integrate": "trapz cumtrapz simps quadrature romberg",
    "scipy.linalg": "kron tri tril triu pinv2",
    "scipy.misc": "derivative logsumexp comb factorial",
    "scipy.stats": "binom_test",
}
_ANNOUNCED = re.compile(r"`(?:np\.)?(\w+)` was (?:removed|a deprecated alias)")
_NO_ATTRIBUTE = re.compile(r"module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'")
_NO_IMPORT = re.compile(r"cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'")
_SUFFIX = " of an older version"


def removed_name(error: BaseException) -> str:
    """As in "numpy.trapz of an older version". Empty for any other error, such as a typo."""
    text = str(error) if isinstance(error, AttributeError | ImportError) else ""
    if found := _ANNOUNCED.search(text):
        return f"numpy.{found[1]}{_SUFFIX}"
    if found := _NO_ATTRIBUTE.match(text) or _NO_IMPORT.match(text):
        module, name = found["module"], found["name"]
        expired = getattr(np, "__expired_attributes__", ()) if module == "numpy" else ()
        if name in (*_REMOVED.get(module, "").split(), *expired):
            return f"{module}.{name}{_SUFFIX}"
    return ""


def is_removed(origin: str) -> bool:
    return origin.endswith(_SUFFIX)

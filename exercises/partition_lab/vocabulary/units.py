"""Quantities as people read them."""


def duration(seconds: float) -> str:
    units = {"us": 1e-6, "ms": 1e-3, "s": 1, "min": 60, "hours": 3600, "days": 86_400}
    return _scaled(seconds, units | {"years": 365.25 * 86_400})


def count(n: int) -> str:
    return _scaled(n, {"": 1, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12})


def memory(n: int) -> str:
    return _scaled(n, {"B": 1, "kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12})


def _scaled(value: float, units: dict[str, float]) -> str:
    """The value to three figures, in the largest of the ascending units that it fills."""
    filled = [name for name, unit in units.items() if value >= 0.9995 * unit]
    name = filled[-1] if filled else next(iter(units))
    figures = f"{value / units[name]:.3g}"
    if 1e3 <= float(figures) < 1e6:
        figures = f"{float(figures):,.0f}"
    return f"{figures} {name}".rstrip()

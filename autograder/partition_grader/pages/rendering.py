"""Fill a page's template. Whatever is put in stays text."""

from functools import cache
from pathlib import Path

import jinja2

from partition_grader.lms.columns import spell


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"points": spell, "of": _percent}
    return environment


def _percent(part: float, whole: float) -> str:
    """Never 0% or 100% unless it is exactly that."""
    if not 0 < part < whole:
        return "100%" if part else "0%"
    return f"{min(99, max(1, round(100 * part / whole)))}%"

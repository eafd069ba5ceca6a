"""Fill a page's template, which extends base.html. Whatever is put in stays text."""

import base64
import hashlib
from functools import cache, partial
from pathlib import Path

import jinja2

from partition_grader.lms.columns import spell
from partition_grader.output import write_file
from partition_grader.pages import markup
from partition_grader.terminal import plural

_TEMPLATES = Path(__file__).parent / "templates"


def write_page(path: Path, template: str, script: str = "", **values: object) -> None:
    write_file(path, render(template, script, **values))


def render(template: str, script: str = "", **values: object) -> str:
    """`script` names a file beside the templates: the one script that the page may run."""
    source = (_TEMPLATES / script).read_text(encoding="utf-8") if script else ""
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    page = _environment().get_template(template)
    return markup.clean(page.render(script=source, script_digest=digest, **values))


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"points": spell, "worth": partial(plural, noun="point"), "of": _percent}
    for convert in markup.markdown, markup.inline, markup.plain, markup.code:
        environment.filters[convert.__name__] = convert
    return environment


def _percent(part: float, whole: float) -> str:
    """Never 0% or 100% unless it is exactly that."""
    if not 0 < part < whole:
        return "100%" if part else "0%"
    return f"{min(99, max(1, round(100 * part / whole)))}%"

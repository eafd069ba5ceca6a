"""The `partition-lab` command.

Each module here has a `register(app)` and imports its machinery inside its commands, which keeps
`--help` quick.
"""

import io
import sys
from importlib import import_module

import typer

from partition_grader.errors import UserError

_MODULES = (
    "study",
    "demo",
    "course",
    "compose",
    "submissions",
    "lms",
    "classroom",
    "mark",
    "report",
    "explain",
    "author",
)


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Auto-graded lessons on the partition function.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in _MODULES:
        import_module(f"{__name__}.{name}").register(app)
    return app


def main() -> None:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # on Windows, a file would get ? for ✓ and for 李
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        build_app()(prog_name="partition-lab")
    except (UserError, OSError) as error:
        print(f"partition-lab: {_explained(error)}", file=sys.stderr)
        sys.exit(2)


def _explained(error: Exception) -> str:
    if isinstance(error, FileNotFoundError) and error.filename and not error.filename2:
        return f"There is no file or folder called {error.filename}."
    return str(error)

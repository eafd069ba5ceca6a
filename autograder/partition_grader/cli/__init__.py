"""The `partition-lab` command."""

import atexit
import gc
import io
import sys

from partition_grader.errors import UserError


def main() -> None:
    # Most objects are made by imports and stay, so looking among them for garbage is time lost.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    from partition_grader.cli.app import build_app  # not for each process that grades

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

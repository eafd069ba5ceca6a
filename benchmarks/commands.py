"""How long each command keeps its user waiting: `python -m benchmarks.commands`."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from rich.console import Console
from rich.table import Table

from partition_grader.cli import build_app
from partition_grader.lessons.assembling import as_text, source_notebook
from partition_grader.lessons.catalog import lessons

OURS = ("-m", "partition_grader")


def seconds(folder: Path, *args: str, repeats: int = 3) -> float:
    """The best wall time of a fresh Python. `{}` in an argument differs from run to run."""
    times = []
    for _ in range(repeats):
        command = [sys.executable, *(arg.format(next(_runs)) for arg in args)]
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


_runs = count()


def rows(folder: Path) -> Iterator[tuple[str, float]]:
    app = build_app()
    commands = [c.name or getattr(c.callback, "__name__", "") for c in app.registered_commands]
    commands += [str(group.name) for group in app.registered_groups]
    yield "python alone", seconds(folder, "-c", "")
    yield "import numpy", seconds(folder, "-c", "import numpy")
    yield "import partition_lab", seconds(folder, "-c", "import partition_lab")
    yield "--help", seconds(folder, *OURS, "--help")
    yield "COMMAND --help, slowest", max(seconds(folder, *OURS, c, "--help") for c in commands)
    yield "start, new folder", seconds(folder, *OURS, "start", "new{}", "--no-launch")
    seconds(folder, *OURS, "start", "--no-launch", repeats=1)
    yield "start, again", seconds(folder, *OURS, "start", "--no-launch")
    yield "check, ten blank lessons", seconds(folder, *OURS, "check")
    for lesson in lessons():
        path = folder / "my-lessons" / f"{lesson.name}.ipynb"
        solved = source_notebook(lesson)
        for cell in solved.cells:
            cell.source = cell.source.split("### BEGIN HIDDEN")[0]
        path.write_text(as_text(solved), encoding="utf-8")
        yield f"check, solved {lesson.name[:2]}", seconds(folder, *OURS, "check", str(path))
    yield "check, ten solved lessons", seconds(folder, *OURS, "check", repeats=1)
    for size in ("2000", "200000", "1000000"):
        demo = ("demo", "vocabulary", "--size", size)
        yield " ".join(demo), seconds(folder, *OURS, *demo, repeats=1)
    init = (*OURS, "course", "init", "course{}")
    yield "course init, one lesson", seconds(folder, *init, "--lessons", "01")
    yield "course init, ten lessons", seconds(folder, *init, repeats=1)


def main() -> None:
    table = Table("command", "seconds", box=None)
    with tempfile.TemporaryDirectory() as folder:
        for what, wall in rows(Path(folder)):
            table.add_row(what, f"{wall:.2f}")
    Console().print(table)


if __name__ == "__main__":
    main()

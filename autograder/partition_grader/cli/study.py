"""Commands for learners."""

from pathlib import Path
from typing import Annotated

import typer

from partition_grader.errors import UserError
from partition_grader.progress import progress

HOME = Path("my-lessons")


def start(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help=f"Your folder. By default, {HOME}.")
    ] = None,
    launch: Annotated[bool, typer.Option(help="Open JupyterLab.")] = True,
    reset: Annotated[
        str | None, typer.Option(metavar="LESSON", help="Restore a lesson, and keep a backup.")
    ] = None,
) -> None:
    """Lay out your own copy of the lessons and open it. Your work is never overwritten."""
    from partition_grader.lessons.catalog import find_lesson
    from partition_grader.study import folder as study
    from partition_grader.study import server, welcome

    folder = folder or server.folder_in_use() or HOME
    study.require_own(folder)
    if reset is not None and (backup := study.reset(folder, find_lesson(reset))):
        print(f"Your version is kept as {backup}.")
    with progress("Laying out the lessons"):
        added = study.lay_out(folder)
        running = server.address_of(folder)
        # An open page must not change under JupyterLab, which would ask which version to keep.
        if not running or not (folder / welcome.WELCOME).exists():
            welcome.renew(folder)
    print(f"Your lessons are in {folder.resolve()} ({len(added)} added).", flush=True)
    if launch and running:
        print(f"JupyterLab is already running, at {running}")
    elif launch:
        server.launch(folder, welcome.WELCOME)


def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH...", help="Notebooks, .py files or folders. Yours by default."
        ),
    ] = None,
    exercise: Annotated[str | None, typer.Option(metavar="NAME", help="Only this one.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="Repeat the same cases.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print only JSON.")] = False,
) -> None:
    """Run the full tests on your own work. It runs unconfined: for others' work, use `grade`."""
    from partition_grader.cli.printing import check as printing
    from partition_grader.study import checking, targets
    from partition_grader.worker import WorkerError

    works = targets.find_targets(paths or [HOME if HOME.is_dir() else Path()])
    try:
        results = [x for x in checking.check_work(works, exercise, seed) if x.verdicts]
    except WorkerError as error:
        raise UserError(str(error)) from None
    if not results:
        raise UserError(f"{works[0].path} defines no function with the name of an exercise.")
    if as_json:
        print(printing.as_json(results))
    else:
        printing.show(results)
    raise typer.Exit(int(any(v.status == "failed" for r in results for v in r.verdicts)))

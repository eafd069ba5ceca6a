"""`partition-lab demo`: live measurements."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from partition_grader.errors import UserError
from partition_grader.progress import progress

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from partition_lab.vocabulary import Costs
    from partition_lab.vocabulary.difficulty import Profile

DEFAULT_PLOT = Path("vocabulary-cost.png")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
# A container may be allowed less than the machine has: cgroup v2, then v1.
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def vocabulary(
    size: Annotated[
        int, typer.Option(metavar="N", help="The largest vocabulary to measure, in words.")
    ] = 200_000,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only JSON, and save no plot unless asked.")
    ] = False,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help=f"Where to save the plot.  [default: {DEFAULT_PLOT}]"),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Measure a Hugging Face model, or one in a folder."),
    ] = None,
    text: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With --model: take contexts from this text."),
    ] = None,
) -> None:
    """Compute Z of a next-word model, exactly and by sampling, from 1,000 words up to N."""
    import dataclasses
    import json

    import partition_lab.vocabulary as showing

    if plot is not None:
        _check_plot_path(plot)
    if text and not model:
        raise UserError("--text goes with --model.")
    found: Costs | Profile
    if model:
        from partition_grader.language_models.measuring import measure_model

        found = measure_model(model, text, say=lambda step: print(step, file=sys.stderr))
        table, draw = showing.profile_table([found]), partial(showing.profile_plot, [found])
    else:
        found = _measure(size, quietly=as_json and not sys.stderr.isatty())
        table, draw = showing.table(found), partial(showing.plot, found)
    data = json.dumps(dataclasses.asdict(found), indent=2, default=lambda array: array.tolist())
    print(data if as_json else table)
    if plot is not None:
        print(_save_plot(draw, plot), file=sys.stderr if as_json else sys.stdout)
    elif not as_json:
        try:
            print(_save_plot(draw, DEFAULT_PLOT))
        except OSError as error:  # nobody asked for this file, so the run still counts
            print(f"No plot saved ({error}). Choose a place with --plot.", file=sys.stderr)


def _measure(size: int, quietly: bool) -> Costs:
    from partition_lab.vocabulary import check_size, measure
    from partition_reference import importance_z, vocabulary_log_z

    room = _available_bytes()
    try:
        check_size(size, room)
    except ValueError as error:
        raise UserError(f"--size: {error}") from None
    showing = nullcontext(lambda *_: None) if quietly else progress("Computing Z", animated=False)
    with showing as shown:
        try:
            return measure(
                vocabulary_log_z,
                importance_z,
                size,
                progress=lambda done: shown(done, 1),
                max_bytes=room,
                max_seconds=float("inf"),
            )
        except MemoryError:
            raise UserError(f"--size: {size:,} words do not fit in memory.") from None


def _available_bytes() -> int:
    """The memory that the model may take, with a fifth left for everything else."""
    import psutil

    texts = [p.read_text(encoding="utf-8") for p in map(Path, CONTAINER_LIMITS) if p.is_file()]
    limits = [int(text) for text in texts if text.strip().isdigit()]
    return min([psutil.virtual_memory().available, *limits]) * 4 // 5


def _check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in PLOT_SUFFIXES:
        raise UserError(f"--plot: {path} must end in one of {', '.join(PLOT_SUFFIXES)}.")
    if not path.parent.is_dir():
        raise UserError(f"--plot: there is no folder {path.parent}.")


def _save_plot(draw: Callable[[], Figure], path: Path) -> str:
    """Save the plot, and return the words that say where."""
    import matplotlib

    matplotlib.use("agg")
    draw().savefig(path, dpi=150)
    return f"\nPlot saved to {path.resolve()}"

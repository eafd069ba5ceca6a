"""Commands for people who write lessons, in a checkout."""

from typing import Annotated

import typer

Names = Annotated[
    list[str] | None, typer.Argument(help="Lessons or exercises. All of them by default.")
]
Seeds = Annotated[int, typer.Option(min=0, help="How many fresh sets of cases to try.")]


def build(names: Names = None, seeds: Seeds = 1) -> None:
    """Regenerate exercises/, and check that solutions pass and stubs and known mistakes fail."""
    from partition_grader.authoring import commands

    raise typer.Exit(0 if commands.build_and_verify(names or [], seeds) else 1)


def mutate(names: Names = None, seeds: Seeds = 2) -> None:
    """Mutate the solutions, and list each mutant that passes with no recorded reason."""
    from partition_grader.authoring import commands

    raise typer.Exit(0 if commands.report_mutants(names or [], max(seeds, 1)) else 1)


def ship(
    names: Annotated[list[str] | None, typer.Argument(help="Data sets. All by default.")] = None,
) -> None:
    """Rebuild the trained models and curves that lessons ship."""
    from partition_grader.authoring import commands

    commands.rebuild_shipped(names or [])

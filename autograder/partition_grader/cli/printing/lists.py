"""Lists and tables, as every command prints them."""

import sys
from collections.abc import Sequence

from partition_grader.terminal import printable


def section(title: str, lines: Sequence[tuple[str, str]]) -> None:
    """Who and why, unless there is nobody."""
    if lines:
        print(f"\n{title} ({len(lines)})")
        width = min(32, max(len(who) for who, _ in lines))
        for who, why in lines:
            print(printable(f"  {who:{width}}  {why}".rstrip()))


def table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Nothing is cut: a terminal folds a long cell, and a log gets it on one line."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    shown = Table(*(Column(title, overflow="fold") for title in titles), box=None, pad_edge=False)
    for row in rows:
        shown.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else 400).print(shown)

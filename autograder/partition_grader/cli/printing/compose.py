"""What `course items` and `course compose` print."""

from collections.abc import Sequence
from pathlib import Path

from partition_grader.course.compose.composing import Part
from partition_grader.course.compose.duration import in_words, minutes
from partition_grader.course.compose.outline import Block
from partition_grader.course.compose.shelf import Source
from partition_grader.terminal import plural, printable


def show_items(shelf: Sequence[Source]) -> None:
    for source in shelf:
        lesson = source.outline
        total = sum(block.points for block in lesson.blocks)
        print(printable(f"{source.name}: {lesson.title} ({total:g} points)"), flush=True)
        for name, block in lesson.items.items():
            print(printable(f"  {name:32} {_kind(block):9} {block.points:5g}"))


def show_composed(parts: Sequence[Part], path: Path) -> None:
    for part in parts:
        print(printable(f"From {part.source.name}: {', '.join(part.asked)}"))
        if part.added:
            print(f"  added, because those need them: {', '.join(part.added)}")
        demos = sum(block.kind == "demo" for block in part.blocks)
        words = sum(len(block.prose.split()) for block in part.blocks if block.kind == "text")
        print(f"  with {words:,} words of text and {plural(demos, 'demo')}")
    time = in_words(minutes(block for part in parts for block in part.blocks))
    print(f"It should take about {time}. To change it, edit {path}")
    print(f"and run `partition-lab course release {path.stem}`.")


def _kind(block: Block) -> str:
    is_written = block.kind == "question" and "### BEGIN SOLUTION" in block.prose
    return "written" if is_written else block.kind

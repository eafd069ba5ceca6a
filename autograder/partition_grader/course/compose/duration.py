"""A rough time for a student who knows NumPy and basic probability."""

from collections.abc import Iterable

from partition_grader.course.compose.outline import Block
from partition_grader.lessons.markers import SOLUTION

_WORDS_A_MINUTE = 110  # of text with formulas in it


def minutes(blocks: Iterable[Block]) -> int:
    """To the nearest five."""
    total = sum(len(block.prose.split()) / _WORDS_A_MINUTE + _work(block) for block in blocks)
    return max(5, 5 * round(total / 5))


def in_words(total: int) -> str:
    hours, rest = divmod(total, 60)
    return f"{total} minutes" if total < 120 else f"{hours} hours{f' {rest} minutes' * bool(rest)}"


def _work(block: Block) -> float:
    if block.kind == "exercise":
        return 3 + sum(lines.count("\n") for _, lines in SOLUTION.findall(block.code))
    if block.kind == "question":
        return 4 if SOLUTION.search(block.prose) else 1.5  # a written answer takes longer
    return 1 if block.kind == "demo" else 0

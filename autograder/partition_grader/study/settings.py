"""The file that makes a folder a self-study folder."""

import json
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.files import write_text

FORMAT = 1
TIER = "partition_grader.study.tier:SelfStudy"
"""Stored in learners' folders, so this name has to keep working."""


def write_settings(path: Path, sets: dict[str, int]) -> None:
    """`sets` has the set of numbers that each question is on, and under NAME/CELL each draw."""
    write_text(path, json.dumps({"format": FORMAT, "tier": TIER, "sets": sets}))


def read_sets(path: Path) -> dict[str, int]:
    try:
        return {name: int(at) for name, at in json.loads(path.read_bytes())["sets"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(f"{path} is damaged. Delete it and run `partition-lab start`.") from None

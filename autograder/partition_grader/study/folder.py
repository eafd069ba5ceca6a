"""Lay out a learner's own copy of the lessons. Nothing that they wrote is ever overwritten."""

import time
from itertools import count
from pathlib import Path

from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.lessons.assembling import as_text, blank_notebook
from partition_grader.lessons.catalog import Lesson, lessons
from partition_grader.lessons.helper import copy_helper
from partition_grader.study.server import let_go
from partition_grader.study.settings import read_sets, write_settings
from partition_lab.tiers import PRACTICE, SETTINGS

BACKUPS = "backups"


def require_own(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder to keep your lessons in.")
    if folder.resolve() == PRACTICE.resolve().parents[1]:
        raise UserError(f"{folder} holds the master copy. Name a folder of your own.")


def lay_out(folder: Path) -> list[Lesson]:
    """Refresh the helper and add what is missing. Returns the lessons that were added."""
    folder.mkdir(parents=True, exist_ok=True)
    settings = folder / SETTINGS
    write_settings(settings, read_sets(settings) if settings.exists() else {})
    copy_helper(folder)
    missing = [lesson for lesson in lessons() if not lesson.copy_in(folder).exists()]
    for lesson in missing:
        write_text(lesson.copy_in(folder), as_text(blank_notebook(lesson)))
    return missing


def reset(folder: Path, lesson: Lesson) -> Path | None:
    """Put a fresh lesson in the place of the learner's. Returns the backup of theirs."""
    path, fresh = lesson.copy_in(folder), as_text(blank_notebook(lesson))
    let_go(path)
    backup = put_aside(path) if path.exists() else None
    folder.mkdir(parents=True, exist_ok=True)
    write_text(path, fresh)
    return backup


def put_aside(path: Path) -> Path:
    backups = path.with_name(BACKUPS)
    backups.mkdir(exist_ok=True)
    names = (f"{path.stem}_{time.strftime('%Y-%m-%d')}_{n}.ipynb" for n in count(1))
    return path.rename(next(p for name in names if not (p := backups / name).exists()))

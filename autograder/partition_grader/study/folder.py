"""Lay out a learner's own copy of the lessons. Nothing that they wrote is ever overwritten."""

import os
import sysconfig
import time
from itertools import count
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from partition_grader.errors import UserError
from partition_grader.files import write_text
from partition_grader.lessons.assembling import KERNEL, as_text, source_notebook, student_notebook
from partition_grader.lessons.catalog import SOLUTIONS, Lesson, lessons
from partition_grader.lessons.helper import copy_helper
from partition_grader.study.settings import read_sets, write_settings
from partition_lab.tiers import PRACTICE, SETTINGS

WELCOME = "00_welcome.ipynb"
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
    if not (folder / WELCOME).exists():
        write_text(folder / WELCOME, as_text(_welcome()))
    missing = [lesson for lesson in lessons() if not _path(folder, lesson).exists()]
    for lesson in missing:
        write_text(_path(folder, lesson), as_text(student_notebook(source_notebook(lesson))))
    return missing


def put_aside(folder: Path, lesson: Lesson) -> Path | None:
    """Move a lesson into the backups, so that `lay_out` brings a fresh one."""
    path = _path(folder, lesson)
    if not path.exists():
        return None
    (folder / BACKUPS).mkdir(exist_ok=True)
    names = (f"{lesson.name}_{time.strftime('%Y-%m-%d')}_{n}.ipynb" for n in count(1))
    return path.rename(next(p for name in names if not (p := folder / BACKUPS / name).exists()))


def launch(folder: Path) -> None:
    # The kernel has to be this environment's, even if the user has another one called python3.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    # So that `partition-lab check` works in JupyterLab's terminal.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.chdir(folder)
    from jupyterlab.labapp import LabApp

    LabApp.launch_instance(
        [
            f"--ServerApp.root_dir={Path.cwd()}",
            f"--LabApp.default_url=/lab/tree/{WELCOME}",
            "--ServerApp.allow_root=True",
        ]
    )


def _path(folder: Path, lesson: Lesson) -> Path:
    return folder / f"{lesson.name}.ipynb"


def _welcome() -> NotebookNode:
    links = "\n".join(f"1. [{lesson.title}]({lesson.name}.ipynb)" for lesson in lessons())
    text = (SOLUTIONS / "welcome.md").read_text(encoding="utf-8").replace("LESSONS", links)
    return new_notebook(
        cells=[new_markdown_cell(text, id="welcome")], metadata={"kernelspec": KERNEL}
    )

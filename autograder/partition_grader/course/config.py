"""Where a course keeps things, by its nbgrader configuration. This does not import nbgrader."""

import contextlib
import glob
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config, PyFileConfigLoader

from partition_grader.errors import UserError

CONFIG = "nbgrader_config.py"
PRIVATE = ".partition-lab"

Step = Literal["source", "release", "submitted", "autograded", "feedback"]


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config

    @classmethod
    def open(cls, folder: Path | str) -> Self:
        """The course that `course init` has set up in this folder."""
        if not Path(folder).is_dir():
            raise UserError(f"There is no folder called {folder}.")
        course = cls.configured(Path(folder))
        if not course.private.is_dir():
            raise UserError(
                f"{course.root} is not a Partition Lab course. Name one with --course, or make "
                "one with `partition-lab course init`."
            )
        return course

    @classmethod
    def configured(cls, folder: Path) -> Self:
        """The course as nbgrader sees it when run in this folder, set up or not."""
        folder = folder.resolve()
        config = Config()
        with contextlib.chdir(folder):
            for place in [*reversed(jupyter_config_path()), str(folder)]:
                config.merge(_read_config(Path(place) / CONFIG))
        root = (folder / config.CourseDirectory.get("root", "")).resolve()
        if root != folder:
            config.merge(_read_config(root / CONFIG))
        return cls(root, config)

    def setting(self, name: str, default: Any) -> Any:
        return self.config.CourseDirectory.get(name, default)

    @property
    def course_id(self) -> str:
        return str(self.setting("course_id", "")).strip()

    @property
    def excluded(self) -> set[str]:
        return set(self.setting("student_id_exclude", "").split(",")) - {""}

    def allow_imports(self) -> None:
        """nbgrader finds a course's own plug-ins and preprocessors in its folder."""
        if str(self.root) not in sys.path:
            sys.path.append(str(self.root))

    @property
    def db_file(self) -> Path | None:
        """None if the gradebook is on a server."""
        url = self.setting("db_url", "") or "sqlite:///gradebook.db"
        file = re.fullmatch(r"sqlite[+\w]*:///(.+?)(\?\w+=.*)?", url)
        return self.root / file[1] if file else None

    @property
    def db_url(self) -> str:
        return f"sqlite:///{self.db_file}" if self.db_file else str(self.setting("db_url", ""))

    @property
    def shares_gradebook(self) -> bool:
        """Whether another course could be using it."""
        return not (self.db_file and self.db_file.resolve().is_relative_to(self.root.resolve()))

    @property
    def private(self) -> Path:
        return self.root / PRIVATE

    @property
    def specs(self) -> Path:
        return self.root / "specs"

    @property
    def roster(self) -> Path:
        return self.root / "roster.csv"

    def rubric(self, lesson: str) -> Path:
        return self.root / "rubrics" / f"{lesson}.md"

    def scheme(self, lesson: str) -> Path:
        """The folder of all that grading a lesson takes: saved cases, keys, released notebook."""
        return self.private / "lessons" / lesson

    def results(self, lesson: str) -> Path:
        return self.private / "results" / lesson

    def folder(self, step: Step, lesson: str, student: str = ".") -> Path:
        structure = self.setting(
            "directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}"
        )
        name = self.setting(f"{step}_directory", step)
        path = structure.format(nbgrader_step=name, student_id=student, assignment_id=lesson)
        return self.root / str(path)

    def notebook(self, step: Step, lesson: str, student: str = ".") -> Path:
        return self.folder(step, lesson, student) / f"{lesson}.ipynb"

    def students(self, lesson: str, step: Step = "submitted") -> list[str]:
        """Everyone who has a folder for this lesson at this step."""
        before, _, after = str(self.folder(step, lesson, "\0")).partition("\0")
        found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
        return sorted(p.removeprefix(before).removesuffix(after) for p in found if os.path.isdir(p))

    @property
    def lessons(self) -> list[str]:
        """The assignments that are ours, and that have been released at least once."""
        return sorted(p.parent.name for p in self.private.glob("lessons/*/notebook.ipynb"))

    def find_lesson(self, name: str) -> str:
        """A lesson of this course by its name, its file or its number."""
        wanted, lessons = Path(name).name.removesuffix(".ipynb"), self.lessons
        if wanted in lessons:
            return wanted
        alike = [x for x in lessons if wanted.lower().zfill(2) in (x.lower(), x.split("_")[0])]
        if len(alike) != 1:
            known = ", ".join(lessons) or "none"
            raise UserError(f'This course has no lesson called "{name}". It has: {known}.')
        return alike[0]


def _read_config(path: Path) -> Config:
    if not path.is_file():
        return Config()
    try:
        return PyFileConfigLoader(str(path)).load_config()
    except Exception as error:
        raise UserError(f"{path} does not load: {type(error).__name__}: {error}") from None

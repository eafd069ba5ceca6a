"""Where a course keeps things, by its nbgrader configuration. This does not import nbgrader."""

import contextlib
import copy
import glob
import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Application, Config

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
        usual = course.setting("root", "")  # nbgrader's commands go there from any folder
        if not course.private.is_dir() and usual and Path(folder) == Path():
            course = cls.configured(Path(usual))
        if not course.private.is_dir():
            raise UserError(
                f"{course.root} is not a Partition Lab course: it has no folder {PRIVATE}. Name a "
                "course with --course, or make one with `partition-lab course init`."
            )
        return course

    @classmethod
    def configured(cls, folder: Path) -> Self:
        """The course as nbgrader sees it when run in this folder, set up or not.

        But only the folder's own configuration can say that the course lies elsewhere.
        """
        folder = folder.resolve()
        with contextlib.chdir(folder if folder.is_dir() else Path()):
            config, own = _read_config(*jupyter_config_path()), _read_config(folder)
        root = (folder / own.CourseDirectory.get("root", "")).resolve()
        if "?" in str(root):
            raise UserError(f"nbgrader would lose its gradebook in {root}. Take out the ?.")
        config.merge(own)
        if root != folder:
            config.merge(_read_config(root))
        return cls(root, config)

    def moved(self, **folders: Path) -> Self:
        """This course with the folders of some steps in other places, which lie inside it."""
        config = copy.deepcopy(self.config)
        for step, folder in folders.items():
            config.CourseDirectory[f"{step}_directory"] = str(folder.relative_to(self.root))
        return type(self)(self.root, config)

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
    def exports(self) -> Path:
        return self.root / "exports"

    @property
    def roster(self) -> Path:
        return self.root / "roster.csv"

    def rubric(self, lesson: str) -> Path:
        return self.root / "rubrics" / f"{lesson}.md"

    def scheme(self, lesson: str) -> Path:
        """The folder of all that grading a lesson takes: saved cases, keys, released notebook."""
        return self.private / "lessons" / lesson

    @property
    def drafts(self) -> Path:
        return self.private / "drafts"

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
        return _filling(self.folder(step, lesson, "\0"))

    def assignments(self, step: Step) -> list[str]:
        """Of a step that has no students, whether they are ours or not."""
        return _filling(self.folder(step, "\0"))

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
            hint = " `partition-lab course init .` adds the rest." if wanted.isdigit() else ""
            raise UserError(f'This course has no lesson called "{name}". It has: {known}.{hint}')
        return alike[0]


def _filling(template: Path) -> list[str]:
    """The names that make a folder's path when they stand in place of the NUL."""
    before, _, after = str(template).partition("\0")
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}")
    return sorted(p.removeprefix(before).removesuffix(after) for p in found if os.path.isdir(p))


def _read_config(*folders: Path | str) -> Config:
    """With the loader that nbgrader uses, which reads JSON too. The first folder wins."""
    loader = Application(raise_config_file_errors=True)
    for folder in reversed(folders):
        try:
            loader.load_config_file(CONFIG, str(folder))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise UserError(f"{Path(folder, CONFIG)} or its .json does not load: {cause}") from None
    return Config(loader.config)

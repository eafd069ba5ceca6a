"""Which file in a submission's folder is the work."""

import contextlib
import hashlib
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from partition_grader.clutter import is_clutter
from partition_grader.errors import UserError
from partition_grader.grading.scheme import Scheme
from partition_grader.notebooks.identity import which_lesson
from partition_grader.notebooks.metadata import Notebook
from partition_grader.notebooks.program import binds
from partition_grader.notebooks.reading import MAX_BYTES, NOTEBOOK_ENDINGS, code_cells, read_plainly

MAX_FILES = 2_000
MAX_NOTEBOOKS = 20
_NOT_WORK = ("partition_lab", "feedback")


@dataclass(frozen=True)
class Work:
    path: Path
    name: str  # relative to the submission's folder
    notebook: Notebook
    doubt: str = ""  # why another file may be the one that was meant

    @property
    def is_script(self) -> bool:
        return self.path.suffix.lower() == ".py"


def find_work(folder: Path, scheme: Scheme) -> Work:
    """Raises UserError with the cause if there is none, or no way to choose."""
    expected = f"{scheme.lesson}.ipynb"
    paths = _candidates(folder, expected)
    read, errors = [], {}
    for path in paths:
        try:
            read.append(Work(path, shown_name(path, folder), read_work(path)))
        except UserError as error:
            errors[shown_name(path, folder)] = str(error)
    if not any(_answers_in_code(work, scheme) for work in read):
        read += _scripts(folder, scheme, paths)
    if not read:
        raise UserError(" ".join(errors.values()))
    if len(read) == 1 and not errors:
        return read[0]

    ours = [work for work in read if is_lesson(work.notebook, scheme)]
    distinct = {_written(work, scheme): work for work in reversed(ours)}
    started = [work for written, work in reversed(distinct.items()) if written]
    named = next((work for work in read if work.name == expected), None)
    if named and (named in started or not started):
        others = [work.name for work in started if work is not named] + list(errors)
        doubt = f"Graded {expected}, but there is also {', '.join(others)}."
        return replace(named, doubt=doubt if others else "")
    if len(started) > 1:
        names = ", ".join(work.name for work in started)
        raise UserError(f"Several notebooks could be it: {names}. Name the right one {expected}.")
    if not started and errors:
        raise UserError(" ".join(errors.values()))
    work = (started or ours or read)[0]
    passed_over = [f"{expected} holds no answers."] if named else list(errors.values())
    doubt = " ".join([f"Graded {work.name}.", *passed_over])
    return replace(work, doubt=doubt if passed_over else "")


def is_lesson(notebook: Notebook, scheme: Scheme) -> bool:
    return which_lesson(notebook, {scheme.lesson: scheme.names}) is not None


def fingerprint(folder: Path, scheme: Scheme | None) -> str:
    """Changes when the work does, or its marking scheme."""
    digest = hashlib.sha256(scheme.fingerprint.encode() if scheme else b"")
    room = 2 * MAX_BYTES
    for path in islice(_files(folder), MAX_FILES):
        digest.update(os.fsencode(path.relative_to(folder)))
        try:
            status = path.stat()
            if status.st_size > min(room, MAX_BYTES):
                digest.update(f"{status.st_size} {status.st_mtime_ns}".encode())
                continue
            room -= status.st_size
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError:
            digest.update(b"unreadable")
    return digest.hexdigest()


def modules(folder: Path, names: Collection[str]) -> str:
    """A digest of the Python files under these names in a folder."""
    digest = hashlib.sha256()
    for path in islice(_files(folder), MAX_FILES):
        if path.suffix == ".py" and path.relative_to(folder).parts[0].removesuffix(".py") in names:
            with contextlib.suppress(OSError), path.open("rb") as file:
                digest.update(file.read(MAX_BYTES))
    return digest.hexdigest()


def _candidates(folder: Path, expected: str) -> list[Path]:
    files = list(islice(_files(folder), MAX_FILES))
    found = [path for path in files if path.name.lower().endswith(NOTEBOOK_ENDINGS)]
    for suffix in ".py", ".json":
        found = found or [path for path in files if path.suffix.lower() == suffix]
    if not found:
        if link := next((path for path in folder.glob("*.ipynb") if path.is_symlink()), None):
            raise UserError(
                f"{shown_name(link, folder)} is a symbolic link, which is not followed."
            )
        held = ", ".join(shown_name(path, folder) for path in files[:5]) or "no regular file"
        raise UserError(f"No notebook was handed in. The folder holds {held}.")
    if len(found) > MAX_NOTEBOOKS and folder / expected not in found:
        raise UserError(f"There are over {MAX_NOTEBOOKS} notebooks, and none is {expected}.")
    return sorted(found, key=lambda path: path != folder / expected)[:MAX_NOTEBOOKS]


def _scripts(folder: Path, scheme: Scheme, tried: list[Path]) -> list[Work]:
    """The Python files that answer an exercise."""
    files = (p for p in islice(_files(folder), MAX_FILES) if p.suffix.lower() == ".py")
    found = []
    for path in islice((path for path in files if path not in tried), MAX_NOTEBOOKS):
        with contextlib.suppress(UserError):
            found.append(Work(path, shown_name(path, folder), read_work(path)))
    return [work for work in found if _answers_in_code(work, scheme)]


def _answers_in_code(work: Work, scheme: Scheme) -> bool:
    text = "\n".join(_written(work, scheme))
    return any(binds(text, name) for name in scheme.exercises)


def _files(folder: Path) -> Iterator[Path]:
    """Regular files, the top folder's first. A link could lead to the solutions."""
    for parent, folders, names in islice(os.walk(folder), MAX_FILES):
        folders[:] = sorted(n for n in folders if n not in _NOT_WORK and not is_clutter(n))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        yield from (path for path in paths if path.is_file() and not path.is_symlink())


def shown_name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix().encode(errors="replace").decode()


def read_work(path: Path) -> Notebook:
    if path.suffix.lower() != ".py":
        return read_plainly(path)
    cells = [{"cell_type": "code", "source": text, "metadata": {}} for text in code_cells(path)]
    return {"cells": cells, "metadata": {}}


def _written(work: Work, scheme: Scheme) -> tuple[str, ...]:
    """The cells that the student has changed or added."""
    texts = (cell["source"].strip() for cell in work.notebook["cells"])
    return tuple(text for text in texts if text and text not in scheme.texts)

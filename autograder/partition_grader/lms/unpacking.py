"""Lay one student's files out for nbgrader: `<lesson>.ipynb`, and what lay beside it."""

import hashlib
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from partition_grader.errors import UserError
from partition_grader.files import TIMESTAMP
from partition_grader.lms import archives
from partition_grader.lms.archives import SUBMISSION, Member
from partition_grader.notebooks.reading import NOTEBOOK_ENDINGS

_NOTEBOOK = re.compile(f"(?:{'|'.join(map(re.escape, NOTEBOOK_ENDINGS))})$", re.IGNORECASE)
_NAME_BYTES, _PATH_BYTES = 150, 800


@dataclass
class Unpacked:
    digest: str = ""
    notes: list[str] = field(default_factory=list)


def unpack(members: list[Member], lesson: str, blank: bytes, folder: Path) -> Unpacked:
    """Fill `folder`. `blank` is the notebook as handed out. Raises UserError past the limits."""
    notes: list[str] = []
    SUBMISSION.check("The submission", members)
    with ExitStack() as stack:
        files = [m for m in _open_zips(members, stack, notes) if not _is_helper(m.path)]
        try:
            files = _arrange(_without_blanks(files, blank), lesson, notes)
            _write(files, folder, notes)
        except archives.DAMAGED as error:
            raise UserError(f"A file cannot be read from its zip: {error}.") from None
    return Unpacked(work_digest(folder), notes)


def work_digest(folder: Path, but: str = TIMESTAMP) -> str:
    digest = hashlib.sha256()
    for member in (m for m in archives.list_folder(folder) if str(m.path) != but):
        with member.open() as file:
            digest.update(f"{member.path}\0{member.size}\0".encode())
            while chunk := file.read(2**20):
                digest.update(chunk)
    return digest.hexdigest()


def is_notebook(path: PurePosixPath) -> bool:
    return bool(_NOTEBOOK.search(path.name))


def _open_zips(members: list[Member], stack: ExitStack, notes: list[str]) -> list[Member]:
    """Each zip gives way to its files. One that cannot be opened stays as it is."""
    seen, done = list(members), list[Member]()
    for depth in range(archives.MAX_NESTING + 1):
        done += [m for m in members if not m.is_zip]
        zips, members = [m for m in members if m.is_zip], []
        for member in zips:
            try:
                if depth == archives.MAX_NESTING or len(zips) > archives.MAX_ZIPS:
                    raise UserError(f"{member.path.name} is over the limit of zips in zips.")
                inner = archives.list_inner(member, stack)
                SUBMISSION.check(member.path.name, seen + inner)
            except UserError as error:
                notes.append(f"{error} It was not unpacked.")
                done.append(member)
                continue
            seen += inner
            members += [replace(m, path=member.path.parent / m.path) for m in inner]
    return done


def _is_helper(path: PurePosixPath) -> bool:
    return "partition_lab" in path.parts[:-1] and not is_notebook(path)


def _without_blanks(files: list[Member], blank: bytes) -> list[Member]:
    """Drop untouched copies of the handout, if the student's own notebook is there too."""
    notebooks = [m for m in files if is_notebook(m.path)]
    blanks = {m for m in notebooks if m.size == len(blank) and _read(m) == blank}
    return files if len(blanks) == len(notebooks) else [m for m in files if m not in blanks]


def _arrange(files: list[Member], lesson: str, notes: list[str]) -> list[Member]:
    """Name the notebook after the lesson, if there is only one, and make its folder the top."""
    notebooks = [m for m in files if is_notebook(m.path)]
    home = _common_folder(notebooks or files)
    if not notebooks:
        notes.append(f"No notebook, only: {_listed(files)}." if files else "No notebook.")
    elif len(notebooks) > 1:
        notes.append(f"Several notebooks: {_listed(notebooks)}.")

    def place(member: Member) -> PurePosixPath:
        if notebooks == [member]:
            return PurePosixPath(f"{lesson}.ipynb")
        path = member.path.relative_to(home) if home in member.path.parents else member.path
        if str(path).lower() == TIMESTAMP:  # nbgrader would take it for the time of submission
            return PurePosixPath(f"student-{TIMESTAMP}")
        return path.with_name(_NOTEBOOK.sub(".ipynb", path.name))

    # What lay beside the notebook comes first, and so keeps its name if two files clash.
    ordered = sorted(files, key=lambda member: home not in member.path.parents)
    return list(_distinct(replace(member, path=place(member)) for member in ordered))


def _common_folder(files: list[Member]) -> PurePosixPath:
    chains = [[*m.path.parents] for m in files]
    shared = (f for chain in chains[:1] for f in chain if all(f in other for other in chains))
    return next(shared, PurePosixPath())


def _distinct(files: Iterable[Member]) -> Iterator[Member]:
    """Names that any file system takes, and that differ even where case is ignored."""
    taken: set[str] = set()
    for member in files:
        wanted = path = PurePosixPath(*map(_portable, member.path.parts))
        if len(str(path).encode()) > _PATH_BYTES:
            wanted = path = PurePosixPath(path.name)
        copy = 1
        while str(path).casefold() in taken:
            copy += 1
            path = wanted.with_name(f"{wanted.stem} ({copy}){wanted.suffix}")
        taken.add(str(path).casefold())
        yield replace(member, path=path)


def _portable(part: str) -> str:
    tail = part.encode()[-_NAME_BYTES:].decode(errors="ignore")
    return re.sub(r'[\x00-\x1f\x7f<>:"|?*\\]|[. ]$', "_", tail)


def _write(files: list[Member], folder: Path, notes: list[str]) -> None:
    folder.mkdir(parents=True)
    for member in sorted(files, key=lambda member: not is_notebook(member.path)):
        target = folder / member.path
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            copy = target.open("xb")
        except (FileExistsError, NotADirectoryError):
            notes.append(f"{member.path} was left out: a file and a folder share a name.")
            continue
        with copy, member.open() as source:
            shutil.copyfileobj(source, copy)


def _read(member: Member) -> bytes:
    with member.open() as file:
        return file.read()


def _listed(files: list[Member]) -> str:
    return ", ".join(str(m.path) for m in files[:5]) + (", ..." if len(files) > 5 else "")

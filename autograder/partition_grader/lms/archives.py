"""List the files of a zip or a folder, within limits. Nothing here writes where a name says."""

import re
import shutil
import stat
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from partition_grader.clutter import is_clutter
from partition_grader.errors import UserError

MB = 10**6
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError)

_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1
_RATIO, _RATIO_FROM = 200, 1_000 * MB


@dataclass(frozen=True)
class Room:
    files: int
    size: int

    def check(self, what: str, members: "list[Member]") -> None:
        if len(members) > self.files:
            raise UserError(f"{what} is over the limit of {self.files:,} files.")
        if sum(member.size for member in members) > self.size:
            raise UserError(f"{what} is over the limit of {self.size // MB:,} MB, unpacked.")


DOWNLOAD = Room(files=200_000, size=50_000 * MB)
SUBMISSION = Room(files=2_000, size=500 * MB)
MAX_NESTING = 3
MAX_ZIPS = 50  # at one level of one submission
MAX_DEPTH = 30


@dataclass(frozen=True)
class Member:
    path: PurePosixPath
    size: int
    open: Callable[[], IO[bytes]]
    zipped: str = ""  # the time that its zip gives it, in a form that sorts

    @property
    def is_zip(self) -> bool:
        return self.path.suffix.lower() == ".zip"


def list_download(path: Path, stack: ExitStack) -> list[Member]:
    """The files of a download. Safari unpacks a zip unasked, so a folder will do."""
    if path.is_dir():
        members = list_folder(path)
    elif path.is_file():
        members = _list_zip(stack.enter_context(path.open("rb")), path.name, path.stat().st_size)
    else:
        raise UserError(f"There is no file {path}.")
    DOWNLOAD.check(path.name, members)
    return members


def list_folder(folder: Path) -> list[Member]:
    files = (p for p in sorted(folder.rglob("*")) if p.is_file() and not p.is_symlink())
    members = (
        Member(_path(p.relative_to(folder).as_posix()), p.stat().st_size, partial(_open, p))
        for p in files
    )
    return [member for member in members if not _is_clutter(member.path)]


def list_inner(member: Member, stack: ExitStack) -> list[Member]:
    """The files of a zip inside a zip."""
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115 (the stack closes it)
    try:
        with member.open() as source:
            shutil.copyfileobj(source, copy)
    except DAMAGED as error:
        raise UserError(f"{member.path.name} cannot be read: {error}.") from None
    return _list_zip(copy, member.path.name, member.size)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _list_zip(file: IO[bytes], name: str, packed: int) -> list[Member]:
    try:
        archive = zipfile.ZipFile(file)
    except (*DAMAGED, OSError):
        raise UserError(f"{name} is not a zip, or is cut short.") from None
    members = []
    for info in archive.infolist():
        text = _name(info)
        path = _path(text)
        if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", text):
            raise UserError(f"{name} holds {text!r}, which points outside its folder.")
        if text.endswith("/") or stat.S_ISLNK(info.external_attr >> 16) or _is_clutter(path):
            continue
        if len(path.parts) > MAX_DEPTH:
            raise UserError(f"{name} is over the limit of {MAX_DEPTH} folders in one another.")
        if info.flag_bits & _ENCRYPTED_FLAG:
            raise UserError(f"{name} needs a password.")
        zipped = "".join(f"{part:02}" for part in info.date_time)
        members.append(Member(path, info.file_size, partial(_open_member, archive, info), zipped))
    if sum(member.size for member in members) > max(_RATIO_FROM, _RATIO * packed):
        raise UserError(f"{name} is over the limit: it unpacks to {_RATIO} times its size or more.")
    return members


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    # Only with these two does zipfile bound the memory that one read can take.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise NotImplementedError("its compression is not the usual Deflate")
    return archive.open(info)


def _name(info: zipfile.ZipInfo) -> str:
    """Many zip writers use UTF-8 without saying so, and zipfile then assumes code page 437."""
    name = info.filename
    if not info.flag_bits & _UTF8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return name.replace("\\", "/")


def _path(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.encode(errors="replace").decode()))


def _is_clutter(path: PurePosixPath) -> bool:
    # A Moodle folder starts with a student's name, and a name can start with a dot.
    others = (part for part in path.parts if not re.match(r"\.(?!_).*_assignsubmission_", part))
    return not path.parts or any(map(is_clutter, others))

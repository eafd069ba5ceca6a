"""Write an export whole or not at all."""

import zipfile
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from partition_grader.clutter import is_clutter
from partition_grader.errors import UserError
from partition_lab.engine.store import replacing

_EPOCH = (2020, 1, 1, 0, 0, 0)  # so that the same files give the same zip


def write_file(path: Path, data: bytes | str) -> None:
    with _drafted(path) as draft:
        draft.write_bytes(data.encode() if isinstance(data, str) else data)


@contextmanager
def new_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    with _drafted(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        yield archive


def add(archive: zipfile.ZipFile, name: str, data: bytes | str, mode: int = 0o644) -> None:
    info = zipfile.ZipInfo(name, _EPOCH)
    info.create_system, info.external_attr = 3, (0o100000 | mode) << 16  # a Unix regular file
    archive.writestr(info, data, zipfile.ZIP_DEFLATED)


def add_folder(
    archive: zipfile.ZipFile, folder: Path, under: str = "", but: Collection[str] = ()
) -> None:
    """All but hidden files, caches, and the entries of `folder` that `but` names."""
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        if path.is_file() and not any(map(is_clutter, parts)) and parts[0] not in but:
            add(archive, under + "/".join(parts), path.read_bytes())


def _drafted(path: Path) -> AbstractContextManager[Path]:
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file to write.")
    return replacing(path)

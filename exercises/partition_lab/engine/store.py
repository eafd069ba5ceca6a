"""Saved cases on disk: a line with the format's version, then compressed plain data."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import cases, forms  # noqa: F401  (they register the records that files hold)
from .codec import decode, encode

FORMAT = 1
_HEADER = b"partition-lab cases %d\n" % FORMAT


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which then takes the file's place: it is never left half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def save(path: Path, value: object) -> None:
    with replacing(path) as draft:
        draft.write_bytes(_HEADER + zlib.compress(encode(value)))


def load(path: Path) -> Any:
    data = path.read_bytes()
    try:
        if data.startswith(_HEADER):
            return decode(zlib.decompress(data[len(_HEADER) :]))
    except zlib.error:
        pass
    raise ValueError(f"{path.name} is damaged, or was made by a newer Partition Lab")

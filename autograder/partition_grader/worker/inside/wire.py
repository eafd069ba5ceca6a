"""What grader and worker share: framed messages, and a file that shows how far the cells got."""

import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from partition_lab.engine.codec import decode, encode

QUICK_SECONDS = 0.03
"""How long calls may follow each other in one exchange, which has one call's time limit."""
PROGRESS = struct.Struct("<qd")
"""The running step and its limit. Mapped in memory, it costs nothing and outlives a crash."""
END = 2**31
"""The moment after a notebook's last step."""
PYPLOT = "matplotlib.pyplot"
MAX_ORDER = 2**17
"""The bytes of an order to the warm process."""
MAX_JSON = 2**20
"""The part of a worker's message that is not arrays. Parsing it takes many times its size."""


def send(write: Callable[[memoryview], int], value: object) -> None:
    data = encode(value)
    view = memoryview(len(data).to_bytes(8, "little") + data)
    while view:
        view = view[write(view) :]


def receive(read_into: Callable[[memoryview], int], limit: int | None = None) -> Any:
    """The next message. Raises EOFError, or ValueError if it is malformed or over the limit."""
    size = int.from_bytes(_read(read_into, 8), "little")
    if limit is not None and size > limit:
        raise ValueError("message too large")
    data = _read(read_into, size)
    if limit is not None and int.from_bytes(data[:4], "little") > MAX_JSON:
        raise ValueError("message too large")
    return decode(data)


def reset_progress(path: Path) -> None:
    path.touch()
    with path.open("r+b") as file:  # in place, since a worker may have it mapped
        file.write(PROGRESS.pack(-1, 0))


def read_progress(path: Path) -> tuple[int, float]:
    with path.open("rb") as file:
        return PROGRESS.unpack(file.read(PROGRESS.size).ljust(PROGRESS.size, b"\xff"))


def _read(read_into: Callable[[memoryview], int], size: int) -> bytes:
    buffer = bytearray(size)
    view = memoryview(buffer)
    while view:
        count = read_into(view)
        if not count:
            raise EOFError
        view = view[count:]
    return bytes(buffer)

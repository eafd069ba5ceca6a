"""Plain data as bytes, for saved cases and for the pipe to a worker. Decoding runs no code.

The layout is a four-byte length, that much JSON, and then the raw bytes of every array.
Tuples come back as lists.
"""

import json
import math
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

_RECORDS: dict[str, Any] = {}
_DTYPES = {"f": "<f8", "i": "<i8", "u": "<i8", "b": "|b1"}


def record(cls: type[T]) -> type[T]:
    """Let a dataclass be encoded. Saved cases hold its name and the names of its fields."""
    _RECORDS[cls.__name__] = cls
    return cls


def encode(value: object) -> bytes:
    buffers: list[bytes] = []
    offset = 0

    def tag(item: object) -> object:
        nonlocal offset
        if isinstance(item, np.generic):
            return item.item()
        if isinstance(item, np.ndarray):
            kind, start = item.dtype.kind, offset
            buffers.append(item.astype(_DTYPES[kind], copy=False).tobytes())
            offset += len(buffers[-1])
            return {"$": "array", "kind": kind, "shape": item.shape, "at": start}
        name = type(item).__name__
        if name not in _RECORDS:
            raise TypeError(f"{name} is not plain data")
        fields = _RECORDS[name].__dataclass_fields__
        return {"$": name, **{field: getattr(item, field) for field in fields}}

    head = json.dumps(value, default=tag, separators=(",", ":")).encode()
    return b"".join([len(head).to_bytes(4, "little"), head, *buffers])


def decode(data: bytes) -> Any:
    """The encoded value, with read-only arrays. Raises ValueError on anything malformed."""
    end = 4 + int.from_bytes(data[:4], "little")
    body = memoryview(data)[end:]

    def untag(item: dict[str, Any]) -> object:
        name = item.pop("$", None)
        if name == "array":
            size = math.prod(map(int, item["shape"]))
            flat = np.frombuffer(body, _DTYPES[item["kind"]], size, item["at"])
            return flat.reshape(item["shape"])
        return item if name is None else _RECORDS[name](**item)

    try:
        return json.loads(data[4:end], object_hook=untag)
    except (KeyError, TypeError, OverflowError, RecursionError) as error:
        raise ValueError(f"malformed data ({error!r})") from error

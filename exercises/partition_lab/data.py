"""The data sets of the lessons. Each call returns new arrays, which are yours to change."""

from itertools import product
from pathlib import Path

import numpy as np

_HERE = Path(__file__).parent


def bars_and_stripes() -> np.ndarray:
    """The 4 x 4 images whose rows, or whose columns, are each all on or all off: (32, 16).

    The blank image and the full image are of both kinds, so each appears twice.
    """
    lines = np.array(list(product([0.0, 1.0], repeat=4)))
    return np.vstack([np.repeat(lines, 4, axis=1), np.tile(lines, 4)])


def digits() -> np.ndarray:
    """Handwritten 8 x 8 digits, as 0.0 and 1.0: (1797, 64). Ten pixels are always off.

    By E. Alpaydin and C. Kaynak (UCI Machine Learning Repository, CC BY 4.0).
    """
    packed = np.frombuffer(bytes.fromhex("".join(_digit_column(1))), dtype=np.uint8)
    return np.unpackbits(packed).reshape(-1, 64).astype(np.float64)


def digit_labels() -> np.ndarray:
    """The digit, 0 to 9, that each row of `digits()` shows: (1797,)."""
    return _digit_column(0).astype(int)


def shipped(name: str) -> dict[str, np.ndarray]:
    """The named arrays of a trained model or a set of curves that comes with the lessons."""
    files = {path.stem: path for path in (_HERE / "shipped").glob("*.npz")}
    if name not in files:
        raise ValueError(f"Nothing is shipped as {name!r}. The names are {sorted(files)}.")
    with np.load(files[name]) as arrays:
        return dict(arrays)


def _digit_column(column: int) -> np.ndarray:
    return np.loadtxt(_HERE / "digits.txt", dtype="U16", usecols=column, encoding="utf-8")

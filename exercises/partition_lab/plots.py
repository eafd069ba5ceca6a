"""The look of the lessons' pictures. Matplotlib is imported only when something is drawn."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from .plane import Field, grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.image import AxesImage

# Okabe and Ito's palette, which colour-blind readers can tell apart. Lines take it in this order.
COLOURS = {
    "blue": "#0072B2",
    "orange": "#E69F00",
    "green": "#009E73",
    "red": "#D55E00",
    "purple": "#CC79A7",
    "sky": "#56B4E9",
    "black": "#000000",
    "yellow": "#F0E442",
}


def figure(nrows: int = 1, ncols: int = 1, **options: Any) -> tuple[Figure, Any]:
    """`plt.subplots` in our style, with the same arguments and the same (figure, axes) result.

    The background is opaque white, so that the picture reads in a dark theme too.
    """
    import matplotlib.pyplot as plt

    size = (min(2 + 3.6 * ncols, 11), 0.6 + 2.8 * nrows)
    style: dict[str, Any] = {"figsize": size, "facecolor": "white", "layout": "constrained"}
    fig, axes = plt.subplots(nrows, ncols, **(style | options))
    for ax in fig.axes:
        ax.set_facecolor("white")
        ax.set_prop_cycle(color=list(COLOURS.values()))
        for side in ax.spines.keys() & {"top", "right"}:
            ax.spines[side].set_visible(False)
    return fig, axes


def tiles(
    ax: Axes,
    rows: np.ndarray,
    shape: tuple[int, int],
    columns: int | None = None,
    title: str | None = None,
    **options: Any,
) -> AxesImage:
    """Draw each row as an image of `shape`, in a grid: 0 is white and 1 is black.

    Other options, such as `cmap`, `vmin` and `vmax` for weights, go to `imshow`.
    """
    import matplotlib

    images = np.asarray(rows, dtype=np.float64)
    if images.ndim != 2 or len(images) == 0 or images.shape[1] != math.prod(shape):
        raise ValueError(f"Images of {shape} need (rows, {math.prod(shape)}), not {images.shape}.")
    columns = columns or min(len(images), math.ceil(math.sqrt(2 * len(images))))
    mosaic = _mosaic(images.reshape(-1, *shape), columns)
    colours = matplotlib.colormaps.get_cmap(options.pop("cmap", "gray_r"))
    style: dict[str, Any] = {"vmin": 0, "vmax": 1, "interpolation": "nearest"}
    ax.set_axis_off()
    if title is not None:
        ax.set_title(title)
    return ax.imshow(mosaic, cmap=colours.with_extremes(bad="#B8CCDB"), **(style | options))


def dots(
    ax: Axes, x: np.ndarray, reach: float, title: str, centres: np.ndarray | None = None
) -> None:
    """Points of the plane. Above each of `centres` goes the share of them that is nearest to it."""
    ax.plot(*x.T, ".", markersize=2.5, alpha=0.5)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", title=title)
    if centres is not None:
        distances = np.linalg.norm(x - centres[:, None], axis=2)
        for (across, up), own in zip(centres, distances == distances.min(axis=0), strict=True):
            box = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 1}
            ax.text(across, up + 0.37 * reach, f"{own.mean():.0%}", ha="center", bbox=box)


def heights(ax: Axes, log_p: Field, reach: float, title: str) -> None:
    """A density on the plane, from white at 0 to dark at its peak."""
    p = np.exp(log_p(grid(reach, 120))).reshape(120, 120)
    ax.imshow(p, "Blues", origin="lower", extent=(-reach, reach, -reach, reach), vmin=0)
    ax.set_title(title)


def _mosaic(images: np.ndarray, columns: int) -> np.ndarray:
    """The images side by side, with one pixel of NaN around each."""
    n, height, width = images.shape
    mosaic = np.full((math.ceil(n / columns) * (height + 1) + 1, columns * (width + 1) + 1), np.nan)
    for i, image in enumerate(images):
        top, left = 1 + i // columns * (height + 1), 1 + i % columns * (width + 1)
        mosaic[top : top + height, left : left + width] = image
    return mosaic

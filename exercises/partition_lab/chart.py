"""A comparison as a small picture. In SVG, since loading Matplotlib takes longer than a check."""

import textwrap
from collections.abc import Iterator
from html import escape

import numpy as np

from .engine.calls import Array
from .engine.comparison import Comparison, compare
from .engine.judge import Verdict
from .engine.optional import optional
from .plots import COLOURS

WIDTH, HEIGHT = 480, 200
LEFT, RIGHT, TOP, BOTTOM = 52, 400, 44, 174  # of the axes
_GREY, _RED = "#A6A6A6", COLOURS["red"]  # they differ in lightness too
_LETTER = 7  # about how wide one is


def picture(verdict: Verdict) -> tuple[str, str]:
    """The SVG of a failing sampler's law, and its alt text. Both are empty if there is none."""

    def drawn() -> tuple[str, str]:
        comparison = verdict.example and not verdict.fault and compare(verdict.example)
        return (svg(comparison), comparison.in_words()) if comparison else ("", "")

    return optional(drawn, ("", ""))


def svg(comparison: Comparison) -> str:
    both = np.r_[0, comparison.right, comparison.yours]
    low, high = both.min(), both.max()

    def height(value: Array | float) -> Array:
        return np.asarray(np.interp(value, [low, high], [BOTTOM, TOP]))

    zero = float(height(0))
    draw = _bars if comparison.places is None else _curves
    ticks = (low, high) if low < 0 else (0, high / 2, high)
    title = textwrap.wrap(comparison.title, 70, max_lines=2)
    shapes = [
        _box(0, 0, WIDTH, HEIGHT, "white"),  # opaque, so that it reads in a dark theme
        *(_text(10, 17 + 14 * row, line, "start") for row, line in enumerate(title)),
        *(_text(LEFT - 6, height(x) + 4, f"{x:.2g}", "end") for x in ticks),
        *draw(comparison, height(comparison.right), height(comparison.yours), zero),
        _box(LEFT, zero, RIGHT - LEFT, 1, "black"),
    ]
    for y, name, colour in (TOP, "right", _GREY), (TOP + 18, "yours", _RED):
        shapes += _box(RIGHT + 16, y, 11, 11, colour), _text(RIGHT + 32, y + 10, name, "start")
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="12">'
        f"{''.join(shapes)}</svg>"
    )


def _bars(comparison: Comparison, right: Array, yours: Array, zero: float) -> Iterator[str]:
    room = (RIGHT - LEFT) / len(right)
    width = min(0.4 * room, 36)
    every = int(np.ceil(_LETTER * (max(map(len, comparison.labels)) + 1) / room))
    worst = np.argmax(np.abs(right - yours))  # if labels have to be left out, not this one
    for at, label in enumerate(comparison.labels):
        middle = LEFT + (at + 0.5) * room
        for x, y, colour in (middle - width, right[at], _GREY), (middle, yours[at], _RED):
            yield _box(x, min(y, zero), width, abs(y - zero), colour)
        if (at - worst) % every == 0:
            yield _text(middle, BOTTOM + 17, label)


def _curves(comparison: Comparison, right: Array, yours: Array, zero: float) -> Iterator[str]:
    assert (places := comparison.places) is not None
    ticks = np.linspace(places[0], places[-1], 5)
    x, tick_x = (np.interp(at, places[[0, -1]], [LEFT, RIGHT]) for at in (places, ticks))
    area, line = (" ".join(map("{:.1f},{:.1f}".format, x, y)) for y in (right, yours))
    yield f'<polygon points="{LEFT},{zero} {area} {RIGHT},{zero}" fill="{_GREY}"/>'
    yield f'<polyline points="{line}" fill="none" stroke="{_RED}" stroke-width="2.5"/>'
    decimals = max(0, 1 - int(np.floor(np.log10(ticks[1] - ticks[0]))))
    for at, tick in zip(tick_x, ticks.round(decimals) + 0.0, strict=True):
        yield _text(at, BOTTOM + 17, f"{tick:g}")


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}"/>'


def _text(x: float, y: float | Array, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(text)}</text>'

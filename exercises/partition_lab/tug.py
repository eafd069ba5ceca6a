"""The tug of war between the positive and the negative phase, played by a student's own code."""

from __future__ import annotations

import base64
import io
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from .cards import image
from .plots import COLOURS, figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes

STATES = np.arange(9)
COUNTS = {  # how often the data holds each state
    "two humps": [5, 13, 7, 2, 1, 1, 3, 6, 2],
    "one hump": [1, 3, 7, 10, 9, 6, 2, 1, 1],
    "one spike": [2, 2, 2, 2, 2, 3, 20, 4, 3],
}
FEATURES = {
    "One parameter for each state": np.eye(len(STATES)),
    "Two parameters, for $x$ and $x^2$": np.vander(np.linspace(-1, 1, len(STATES)), 3)[:, :2],
}
STOPS = (0, 1, 2, 3, 5, 8, 12, 20, 30, 50, 100, 200)  # the steps that the slider shows
_WIDTH = 810  # pixels on the page, half of those in the picture
_ARROW = 0.5  # an arrow's length for each unit of pull


@dataclass(frozen=True)
class Run:
    """Gradient ascent from theta = 0, with a learning rate of 1. Each array has a row a step."""

    shares: np.ndarray  # the data's distribution, the same at every step
    up: np.ndarray  # the positive phase's pull on each state's log-score
    down: np.ndarray  # the negative phase's, which is also the model's distribution
    gradient: np.ndarray


def train(
    gradient: Callable[..., Any],
    negative_phase: Callable[..., Any],
    features: np.ndarray,
    counts: list[int],
) -> Run:
    data, one_hot = np.repeat(STATES, counts), np.eye(len(STATES))
    theta, steps = np.zeros(features.shape[1]), []
    for _ in range(STOPS[-1] + 1):
        # With one-hot features, the same two functions give the pulls on each state.
        down = np.asarray(negative_phase(features @ theta, one_hot.copy()))
        up = gradient(features @ theta, one_hot.copy(), data.copy()) + down
        uphill = np.asarray(gradient(theta.copy(), features.copy(), data.copy()))
        steps.append((up, down, uphill))
        theta = theta + uphill
    return Run(np.divide(counts, len(data)), *map(np.array, zip(*steps, strict=True)))


def tug_of_war(gradient: Callable[..., Any], negative_phase: Callable[..., Any]) -> None:
    """Show two models learning, with controls for the step and the data if widgets work here.

    The functions are `gradient(theta, features, data)` and `negative_phase(theta, features)`.
    """
    from IPython.display import display

    # All of the student's code runs now: an error in a widget's callback would not be seen.
    with np.errstate(all="ignore"):
        runs = {
            name: [train(gradient, negative_phase, f, counts) for f in FEATURES.values()]
            for name, counts in COUNTS.items()
        }

    still = f"tug-{secrets.token_hex(4)}"

    @cache
    def picture(name: str, step: int) -> tuple[str, dict[str, Any]]:
        """As HTML, and as an ordinary output, which is what a saved notebook keeps."""
        alt = f"Two models at step {step} of learning {name}, with the pull of each phase"
        png = _png(runs[name], step)
        html = image(png, "png", alt, _WIDTH)
        forms = {"text/html": f'<div class="{still}">{html}</div>', "text/plain": alt}
        return html, forms | {"image/png": base64.b64encode(png).decode()}

    def live(html: str) -> str:
        # Only a widget can be redrawn after the page is reloaded. It hides the ordinary output.
        return f"<style>.{still} {{display: none}}</style>{html}"

    def redraw(name: str, step: int) -> str:
        html, forms = picture(name, step)
        saved.update(forms, raw=True)
        return live(html)

    html, forms = picture(next(iter(COUNTS)), STOPS[0])
    _show_controls(live(html), redraw)
    saved = display(forms, raw=True, display_id=True)


def _show_controls(first: str, redraw: Callable[[str, int], str]) -> None:
    from IPython.display import display

    try:
        import ipywidgets as widgets
    except ImportError:
        print("This is a still picture. With ipywidgets installed, it has a slider.")
        return
    play = widgets.Play(max=len(STOPS) - 1, interval=900, show_repeat=False)
    step = widgets.SelectionSlider(options=STOPS, description="step", continuous_update=False)
    data = widgets.Dropdown(options=list(COUNTS), description="data")
    widgets.link((play, "value"), (step, "index"))
    picture = widgets.HTML(first)

    def change(_: object) -> None:
        picture.value = redraw(data.value, step.value)

    for control in (step, data):
        control.observe(change, "value")
    controls = widgets.HBox([play, step, data], layout={"flex_flow": "row wrap"})
    text = "This is a still picture. For its slider, run the notebook from the top."
    # Spelled out, because ipywidgets 7, which Colab has, cannot give its own display data.
    both = widgets.VBox([controls, picture])
    view = {"version_major": 2, "version_minor": 0, "model_id": both.model_id}
    display({"application/vnd.jupyter.widget-view+json": view, "text/plain": text}, raw=True)


def _png(runs: list[Run], step: int) -> bytes:
    import matplotlib.pyplot as plt

    # A fixed layout is quicker to draw, and keeps the axes still from one step to the next.
    spacing = {"left": 0.08, "right": 0.98, "top": 0.85, "bottom": 0.09, "hspace": 0.35}
    grid = {"height_ratios": [2, 1], "wspace": 0.1, **spacing}
    fig, axes = figure(2, 2, figsize=(9, 5.6), layout="none", sharey="row", gridspec_kw=grid)
    try:
        for (top, bottom), title, run in zip(axes.T, FEATURES, runs, strict=True):
            _draw_pulls(top, run, step)
            _draw_history(bottom, run, step)
            top.set_title(f"{title}: step {step}")
        axes[0, 0].set_ylabel("probability")
        axes[1, 0].set_ylabel("size")
        axes[1, 0].legend(loc="upper right", fontsize="small")
        fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="upper center", ncols=5)
        file = io.BytesIO()
        fig.savefig(file, format="png", dpi=180, facecolor="white")
        return file.getvalue()
    finally:
        plt.close(fig)


def _draw_pulls(ax: Axes, run: Run, step: int) -> None:
    p = run.down[step]
    ax.bar(STATES, run.shares, color="#D9D9D9", label="data")
    ax.plot(STATES, p, "o", color="black", zorder=3, label="model")
    ax.plot(STATES, run.down[-1], ":", color="black", label=f"model at step {STOPS[-1]}")
    for pull, colour, marker, label in (
        (run.up[step], COLOURS["blue"], "^", "positive phase"),
        (-p, COLOURS["red"], "v", "negative phase"),
    ):
        tips = p + _ARROW * pull
        ax.vlines(STATES, p, tips, color=colour, linewidth=2.5)
        ax.plot(STATES, tips, marker, color=colour, markersize=7, label=label)
    ax.set(xlabel="state $x$", xticks=STATES, ylim=(0, (1.1 + _ARROW) * run.shares.max()))


def _draw_history(ax: Axes, run: Run, step: int) -> None:
    misplaced = np.abs(run.down - run.shares).sum(axis=1) / 2
    ax.plot(misplaced, "--", color=COLOURS["purple"], label="probability that would have to move")
    ax.plot(
        np.abs(run.gradient).max(axis=1),
        color=COLOURS["green"],
        label="largest entry of the gradient",
    )
    ax.axvline(step, color="black", linewidth=1)
    ax.set_xscale("symlog", linthresh=1, linscale=0.4)
    ticks = [0, 1, 3, 10, 30, 100]
    ax.set(
        xlabel="step",
        xticks=ticks,
        xticklabels=ticks,
        xlim=(-0.1, 1.1 * STOPS[-1]),
        ylim=(-0.02, 0.5),
    )

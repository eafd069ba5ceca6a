"""Trained models' measurements as a table and as a plot."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ..plots import COLOURS, figure
from .difficulty import DRAWS, SHARES, Profile
from .measuring import FLOAT
from .units import memory

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def profile_table(models: Sequence[Profile]) -> str:
    columns = [_column(model) for model in models]
    widths = [max(map(len, column.values())) + 2 for column in columns]
    lines = (
        f"{label:44}" + "".join(c[label].rjust(w) for c, w in zip(columns, widths, strict=True))
        for label in columns[0]
    )
    notes = (
        "words: tokens, which may be parts of words. Counts are medians over contexts.",
        "error: the mean of |estimate / Z - 1|. The fitted proposal is the mean of p over",
        "  these very contexts, which is better than any that you have in practice.",
    )
    return "\n".join([*lines, "", *notes])


def profile_plot(models: Sequence[Profile]) -> Figure:
    fig, (mass, errors, log_z) = figure(1, 3, figsize=(10.5, 3.6))
    for i, model in enumerate(models):
        colour, marker, name = [*COLOURS.values()][i], "os^"[i % 3], _short(model)
        low, middle, high = np.quantile(model.words_holding, [0.25, 0.5, 0.75], axis=1)
        shares = np.arange(len(SHARES)) + 0.1 * i
        mass.errorbar(
            shares, middle, [middle - low, high - middle], fmt=marker, c=colour, label=name
        )
        mass.axhline(model.words, color=colour, linestyle=":")
        errors.loglog(DRAWS, 100 * model.error_fitted, f"{marker}-", color=colour)
        errors.loglog(DRAWS, 100 * model.error_uniform, f"{marker}--", color=colour)
        offsets = model.log_z - np.median(model.log_z)
        log_z.hist(offsets, 15, histtype="step", linewidth=2, color=colour)
    mass.set(title="Few words hold the mass", yscale="log", ylabel="words (dotted: all of them)")
    mass.set_xticks(range(len(SHARES)), [f"{share:.0%}" for share in SHARES])
    mass.set_xlabel("share of the probability")
    errors.set(title="Sampled Z: fitted, and uniform (dashed)", xlabel="words drawn")
    errors.set_ylabel("mean error (%)")
    log_z.set(title="Z depends on the context", xlabel="log Z, less its median", ylabel="contexts")
    fig.legend(*mass.get_legend_handles_labels(), loc="outside lower center", ncols=len(models))
    return fig


def _column(model: Profile) -> dict[str, str]:
    holding = zip(SHARES, np.median(model.words_holding, axis=1), strict=True)
    fitted = zip(DRAWS, model.error_fitted, strict=True)
    uniform = zip(DRAWS, model.error_uniform, strict=True)
    return {
        "": _short(model),
        "words in the vocabulary": f"{model.words:,}",
        "contexts measured": f"{len(model.log_z)}",
        "output layer and Z: share of the time": f"{model.time_share:.0%}",
        "output layer: share of the parameters": f"{model.weight_share:.0%}",
        "one context's scores, in float32": memory(FLOAT // 2 * model.words),
        **{f"words that hold {share:.0%} of the mass": f"{n:,.0f}" for share, n in holding},
        "log Z between contexts: standard deviation": f"{model.log_z.std():.1f} nats",
        "log Z between contexts: range": f"{np.ptp(model.log_z):.1f} nats",
        **{f"error of Z from {m:,} words, fitted": f"{error:.0%}" for m, error in fitted},
        **{f"error of Z from {m:,} words, uniform": f"{error:.0%}" for m, error in uniform},
    }


def _short(model: Profile) -> str:
    return model.name.replace("\\", "/").rstrip("/").rpartition("/")[2]

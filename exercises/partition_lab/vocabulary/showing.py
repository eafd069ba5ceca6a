"""The measured costs as a table and as a plot."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..plots import COLOURS, figure
from .difficulty import DRAWS, real_models
from .measuring import BATCH, CHUNK, DIMENSION, EPOCH, FLOAT, SAMPLES, Cost, Costs
from .units import count, duration, memory

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def table(costs: Costs) -> str:
    """The measurements and the projections, as text 80 columns wide."""
    last = costs.rows[-1]
    lines = [
        f"Measured: Z of a synthetic next-word model, with embeddings of length {DIMENSION}",
        "",
        f"{'':10}{' one context ':-^24} {f' batch of {BATCH} ':-^25} {' sampled batch ':-^17}",
        _line("words", *["time", "ops", "memory"] * 2, "time", "error"),
        *(
            _line(
                f"{row.words:,}",
                *_cells(row.one_context),
                *_cells(row.batch),
                duration(row.sampled.seconds),
                f"{row.relative_error:.1%}",
            )
            for row in costs.rows
        ),
        "",
        f"ops: multiply-adds, counted as words x {DIMENSION} for each context.",
        f"memory: the peak, in chunks of {CHUNK:,} words. At {last.words:,} words the model adds",
        f"  {memory(last.model_bytes)}, and all of a batch's scores at once would add "
        f"{memory(FLOAT * BATCH * last.words)}.",
        f"sampled: Z estimated from {SAMPLES} words, drawn beforehand by frequency. It takes",
        f"  {count(last.sampled.multiply_adds)} ops and {memory(last.sampled.peak_bytes)} "
        "at any size.",
        "error: |estimate / Z - 1|, averaged over the batch. In trained models, with",
        f"  as many words from a proposal that is fitted to the batch: {_real_errors()}.",
    ]
    if last.words < costs.size:
        lines.append(f"Stopped short of {costs.size:,} words, which would take too long.")
    return "\n".join([*lines, "", *_projection_lines(costs)])


def _real_errors() -> str:
    errors = (model.error_fitted[DRAWS.index(SAMPLES)] for model in real_models())
    return " and ".join(f"{error:.0%}" for error in errors)


def _projection_lines(costs: Costs) -> list[str]:
    ahead, epoch = costs.projections, f"a training epoch of {EPOCH:,} contexts"
    jobs = {
        f"{epoch}, exact Z alone": ahead.epoch_exact_seconds,
        f"{epoch}, sampled Z alone": ahead.epoch_sampled_seconds,
        **{f"one sum over 2^{n} states": seconds for n, seconds in ahead.states_seconds.items()},
    }
    return [
        f"Projections, not measured: at the batch's rate for {costs.rows[-1].words:,} words",
        *(f"  {job:<60}{duration(seconds):>16}" for job, seconds in jobs.items()),
    ]


def plot(costs: Costs) -> Figure:
    """Time and error against the size of the vocabulary."""
    fig, (times, errors) = figure(1, 2, sharex=True, figsize=(9.2, 3.8))
    words = [row.words for row in costs.rows]
    curves = {
        f"exact, batch of {BATCH}": [row.batch for row in costs.rows],
        "exact, one context": [row.one_context for row in costs.rows],
        f"sampled, batch of {BATCH}": [row.sampled for row in costs.rows],
    }
    for (label, curve), marker in zip(curves.items(), "os^", strict=True):
        times.loglog(words, [cost.seconds for cost in curve], marker=marker, label=label)
    times.set(title="Measured time to find Z", xlabel="words", ylabel="seconds")
    # Outside the axes, since where the curves lie depends on the machine and on the student's code.
    fig.legend(*times.get_legend_handles_labels(), loc="outside lower center", ncols=len(curves))
    errors.plot(words, [100 * row.relative_error for row in costs.rows], "^-", c=COLOURS["green"])
    errors.set(
        title=f"Error of Z from {SAMPLES} sampled words", xlabel="words", ylabel="mean error (%)"
    )
    errors.set_ylim(0, 1.2 * errors.get_ylim()[1])
    return fig


def _line(*cells: str) -> str:
    widths = (9, 9, 7, 9, 9, 8, 9, 10, 8)
    return "".join(f" {cell}".rjust(width) for cell, width in zip(cells, widths, strict=True))


def _cells(cost: Cost) -> tuple[str, str, str]:
    return duration(cost.seconds), count(cost.multiply_adds), memory(cost.peak_bytes)

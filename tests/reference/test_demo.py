import json

import numpy as np
import pytest
from scipy.special import logsumexp

import partition_reference as ref
from partition_grader.cli import demo
from partition_grader.errors import UserError
from partition_lab.vocabulary import measure, plot, table
from partition_lab.vocabulary.units import count, duration, memory
from tests.running import in_process, partition_lab


def command(folder, *arguments):
    return in_process("demo", "vocabulary", *arguments, cwd=folder)


def test_it_measures_the_functions_it_is_given():
    told = []

    def all_at_once(contexts, embeddings, biases, chunk):
        return logsumexp(contexts @ embeddings.T + biases, axis=1).tolist()

    def doubled(log_p_tilde, log_q):
        return 2 * np.exp(log_p_tilde - log_q).mean(axis=-1)

    ours = measure(ref.vocabulary_log_z, ref.importance_z, 6000, progress=told.append)
    theirs = measure(all_at_once, doubled, 6000).rows[-1]
    row = ours.rows[-1]
    assert [row.words for row in ours.rows] == [1000, 2000, 5000, 6000]
    assert told == pytest.approx([1 / 14, 3 / 14, 8 / 14, 1])
    assert row.log_z == pytest.approx(theirs.log_z)
    assert 0.1 < row.relative_error < 0.35  # as hard as the trained models
    assert theirs.relative_error == pytest.approx(1, abs=0.3)
    assert row.batch.multiply_adds == 128 * row.one_context.multiply_adds == 128 * 128 * 6000
    assert row.batch.peak_bytes < 8 * 128 * 6000 < theirs.batch.peak_bytes
    assert ours.projections.epoch_exact_seconds == pytest.approx(row.batch.seconds * 1e9 / 128)
    assert max(map(len, table(ours).splitlines())) <= 80


def test_a_slow_answer_stops_early_and_says_so():
    costs = measure(ref.vocabulary_log_z, ref.importance_z, max_seconds=0)
    assert [row.words for row in costs.rows] == [1000]
    assert "Stopped short of 200,000 words" in table(costs)


def test_a_notebook_is_held_to_a_memory_budget():
    with pytest.raises(ValueError, match="does not fit in memory"):
        measure(ref.vocabulary_log_z, ref.importance_z, 20_000_000)


def test_units():
    assert [duration(x) for x in (2e-7, 0.9999, 90)] == ["0.2 us", "1 s", "1.5 min"]
    assert (count(128), count(25_600_000), memory(999_999)) == ("128", "25.6 M", "1 MB")


def test_the_command_prints_a_table_and_saves_a_plot(tmp_path):
    result = partition_lab("demo", "vocabulary", "--size", "2000", cwd=tmp_path)
    plot = tmp_path / "vocabulary-cost.png"
    assert result.returncode == 0
    assert all(text in result.stdout for text in ("2,000", "Projections", str(plot.resolve())))
    assert plot.read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("size", [1, 999])
def test_json_is_all_that_is_printed_and_a_small_size_is_measured_alone(tmp_path, size):
    result = command(tmp_path, "--size", str(size), "--json")
    assert [row["words"] for row in json.loads(result.stdout)["rows"]] == [size]
    assert (result.stderr, list(tmp_path.iterdir())) == ("", [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--size", "0"], "at least 1 word"),
        (["--size", "-5"], "at least 1 word"),
        (["--size", str(10**30)], "does not fit in memory"),
        (["--plot", "missing/cost.png"], "no folder missing"),
        (["--plot", "lesson.ipynb"], "must end in"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, message):
    result = command(tmp_path, *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_containers_memory_limit_counts(tmp_path, monkeypatch):
    (tmp_path / "none").write_text("max\n")
    (tmp_path / "small").write_text("100000000\n")
    monkeypatch.setattr(demo, "CONTAINER_LIMITS", [tmp_path / "none", tmp_path / "small"])
    with pytest.raises(UserError, match="80 MB"):
        demo.vocabulary()


def test_a_folder_that_takes_no_plot_still_gets_the_table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    demo.DEFAULT_PLOT.mkdir()
    demo.vocabulary(size=10)
    output = capsys.readouterr()
    assert "Projections" in output.out
    assert "No plot saved" in output.err


def test_thousands_of_years_are_written_out():
    year = 365.25 * 86_400
    assert duration(1654 * year) == "1,650 years"
    assert duration(2e15 * year) == "2e+15 years"


def test_the_plots_legend_covers_neither_panel():
    import matplotlib.pyplot as plt

    fig = plot(measure(ref.vocabulary_log_z, ref.importance_z, 2000))
    fig.draw_without_rendering()
    (legend,) = fig.legends
    assert not any(legend.get_window_extent().overlaps(ax.get_tightbbox()) for ax in fig.axes)
    plt.close(fig)

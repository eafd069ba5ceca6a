"""Ways to get a Boltzmann machine's gradient wrong, given the right means for each row."""

from collections.abc import Callable

import numpy as np

import partition_reference as ref
from partition_grader.spec import Mistake
from partition_grader.specs.l04._clamping import Means, Pair, completions, means_under
from partition_lab.engine.calls import Array

Gradient = Callable[[Array, Array, Array], Pair]


def _data_means(data: Array, W: Array, b: Array, means: Means = ref.clamped_means) -> Pair:
    pairs, units = zip(*(means(v, W, b) for v in data), strict=True)
    return np.mean(pairs, 0), np.mean(units, 0)


def _minus(plus: Pair, minus: Pair) -> Pair:
    dW = plus[0] - minus[0]
    return dW - np.diag(np.diag(dW)), plus[1] - minus[1]


def built_on(means: Means) -> Gradient:
    return lambda data, W, b: _minus(_data_means(data, W, b, means), means(np.zeros(0), W, b))


def _positive(phase: Gradient) -> Gradient:
    """A gradient with this in the place of the clamped means."""
    return lambda data, W, b: _minus(phase(data, W, b), ref.clamped_means(np.zeros(0), W, b))


def _phases(scales: Callable[[int], tuple[float, float]]) -> Gradient:
    """A gradient whose clamped and free means are multiplied by `scales(rows)`."""

    def gradient(data: Array, W: Array, b: Array) -> Pair:
        up, down = scales(len(data))
        clamped, free = _data_means(data, W, b), ref.clamped_means(np.zeros(0), W, b)
        return _minus((up * clamped[0], up * clamped[1]), (down * free[0], down * free[1]))

    return gradient


def _then(change: Callable[[Array, Array, int], Pair]) -> Gradient:
    """The right gradient, followed by `change(dW, db, rows)`."""
    return lambda data, W, b: change(*ref.boltzmann_gradient(data, W, b), len(data))


def _on_rows(pick: Callable[[Array], Array]) -> Gradient:
    return lambda data, W, b: ref.boltzmann_gradient(pick(data), W, b)


def _free_held_off(data: Array, W: Array, b: Array) -> Pair:
    return _minus(_data_means(data, W, b), ref.clamped_means(0 * data[0], W, b))


def _all_per_column(data: Array, W: Array, b: Array) -> Pair:
    (dW, db), (rows, columns) = ref.boltzmann_gradient(data, W, b), data.shape
    return dW * rows / columns, db * rows / columns


def _pooled(data: Array, W: Array, b: Array) -> Pair:
    s = np.vstack([completions(v, len(b)) for v in data])
    return means_under(ref.softmax(ref.boltzmann_log_p_tilde(s, W, b)), s)


def _per_column(data: Array, W: Array, b: Array) -> Pair:
    (pairs, units), (rows, columns) = _data_means(data, W, b), data.shape
    return pairs * rows / columns, units * rows / columns


def _overwritten(data: Array, W: Array, b: Array) -> Pair:
    pairs, units = ref.clamped_means(data[-1], W, b)
    return pairs / len(data), units / len(data)


def _product_over_rows(data: Array, W: Array, b: Array) -> Pair:
    units = _data_means(data, W, b)[1]
    return np.outer(units, units), units


def _both_products(data: Array, W: Array, b: Array) -> Pair:
    free = ref.clamped_means(np.zeros(0), W, b)[1]
    return _minus(_product_over_rows(data, W, b), (np.outer(free, free), free))


def _one_pass(data: Array, W: Array, b: Array) -> Pair:
    visible = data.shape[1]
    s = np.hstack([data, ref.sigmoid(data @ W[:visible, visible:] + b[visible:])])
    return s.T @ s / len(s), s.mean(0)


def _visible_machine(data: Array, W: Array, b: Array) -> Pair:
    visible = data.shape[1]
    return ref.boltzmann_gradient(data, W[:visible, :visible], b[:visible])


def _padded(data: Array, W: Array, b: Array) -> Pair:
    dW, db = _visible_machine(data, W, b)
    return np.pad(dW, (0, len(b) - len(db))), np.pad(db, (0, len(b) - len(db)))


_WRONG: list[tuple[str, list[Gradient], str]] = [
    (
        "flipped sign",
        [_phases(lambda rows: (-1, -1))],
        "Your gradient points downhill on the log-likelihood. "
        "Which mean should raise a weight, the clamped or the free?",
    ),
    (
        "one part with the wrong sign",
        [_then(lambda dW, db, _: (-dW, db)), _then(lambda dW, db, _: (dW, -db))],
        "One of dW and db is right but for its sign. Do both subtract in the same order?",
    ),
    (
        "sum for mean",
        [
            _phases(lambda rows: (rows, rows)),
            _then(lambda dW, db, rows: (rows * dW, db)),
            _then(lambda dW, db, rows: (dW, rows * db)),
        ],
        "What is wrong is too large by a factor of the number of rows. "
        "Is it the gradient of a sum or of a mean?",
    ),
    (
        "clamped means summed",
        [_phases(lambda rows: (rows, 1))],
        "The clamped term grows with the number of rows, and the free term does not. "
        "Are both of them averages?",
    ),
    (
        "free means divided by the rows",
        [_phases(lambda rows: (1, 1 / rows))],
        "The free term shrinks as rows are added. Should it depend on the data at all?",
    ),
    (
        "divided by the rows twice",
        [_phases(lambda rows: (1 / rows, 1 / rows)), _phases(lambda rows: (1 / rows, 1))],
        "The clamped term is too small by a factor of the number of rows. "
        "How many times do you divide by it?",
    ),
    (
        "divided by the columns",
        [_positive(_per_column), _all_per_column],
        "The clamped term is divided by the number of visible units. "
        "Along which axis of `data` do the training cases lie?",
    ),
    (
        "no negative phase",
        [_phases(lambda rows: (1, 0))],
        "These are the clamped means alone: the free means are missing, or all zero. "
        "What does the log Z in the log-likelihood contribute?",
    ),
    (
        "free machine clamped to zero",
        [_free_held_off],
        "Your second term holds the visible units off. How many units does the free machine clamp?",
    ),
    (
        "no positive phase",
        [_phases(lambda rows: (0, 1)), _phases(lambda rows: (0, -1))],
        "Your result holds the free means alone. Where does the data come in?",
    ),
    (
        "phases added",
        [_phases(lambda rows: (1, -1))],
        "You add the free means to the clamped ones. With which sign does log Z enter log p(v)?",
    ),
    (
        "diagonal kept",
        [_then(lambda dW, db, _: (dW + np.diag(db), db))],
        "Only the diagonal of dW is wrong. Does a unit have a weight to itself?",
    ),
    (
        "one triangle",
        [_then(lambda dW, db, _: (np.triu(dW), db)), _then(lambda dW, db, _: (np.tril(dW), db))],
        "One triangle of dW is right and the other is zero. Would `W + dW` still be symmetric?",
    ),
    (
        "dW halved",
        [
            _then(lambda dW, db, _: (dW / 2, db)),
            _then(lambda dW, db, _: ((dW + np.diag(db)) / 2, db)),
        ],
        "Off the diagonal, dW is half of what it should be. W[i, j] and W[j, i] are one "
        "parameter: how much does the energy change when both move?",
    ),
    (
        "dW doubled",
        [
            _then(lambda dW, db, _: (2 * dW, db)),
            _then(lambda dW, db, _: (2 * (dW + np.diag(db)), db)),
        ],
        "Off the diagonal, dW is twice what it should be. "
        "Is each pair of units counted once, or once each way?",
    ),
    (
        "no bias gradient",
        [_then(lambda dW, db, _: (dW, 0 * db))],
        "db is all zeros. Is it filled in, and not read from a diagonal that you have cleared?",
    ),
    (
        "product of means",
        [_positive(_product_over_rows), _both_products],
        "You multiply the means of two units, which treats them as independent. "
        "Which comes first, the product or the average?",
    ),
    (
        "rows normalised together",
        [_positive(_pooled), _positive(lambda data, W, b: _pooled(np.unique(data, axis=0), W, b))],
        "Rows that the machine already likes count for more than the others. "
        "Does each row get a clamped distribution of its own, which sums to 1?",
    ),
    (
        "repeated rows dropped",
        [_on_rows(lambda data: np.unique(data, axis=0))],
        "A row that occurs twice counts only once. How much of the mean log-likelihood is it?",
    ),
    (
        "one row only",
        [_on_rows(lambda data: data[:1]), _on_rows(lambda data: data[-1:])],
        "This is the gradient for a single row of the data. What becomes of the others?",
    ),
    (
        "earlier rows overwritten",
        [_positive(_overwritten)],
        "Only the last row reaches the clamped term, though you divide by the number of rows. "
        "Does your loop add to its total, or replace it?",
    ),
    (
        "hidden units independent",
        [_positive(_one_pass)],
        "With v clamped, you leave out the weights between hidden units. "
        "Are the hidden units of this machine independent of each other?",
    ),
    (
        "hidden units dropped",
        [_visible_machine, _padded],
        "This is the gradient of a smaller machine, made of the visible units alone. "
        "How many units does `b` say there are?",
    ),
]

MISTAKES = [Mistake(name, way, hint) for name, ways, hint in _WRONG for way in ways]

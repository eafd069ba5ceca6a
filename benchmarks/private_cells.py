"""Private exercises as an instructor might write them, with right and wrong forms of each.

A form is a list of edits to the solution, each an old text and a new one.
"""

FIRST_CELL = """\
from functools import partial

import numpy as np

def sigmoid(x):
    return 0.5 + 0.5 * np.tanh(0.5 * x)

def well(x, depth):
    return depth * ((x**2 - 1) ** 2).sum(axis=-1)

def well_gradient(x, depth):
    return 4 * depth * x * (x**2 - 1)

def bowl(centre):
    return lambda x: 0.5 * ((x - centre) ** 2).sum(axis=-1)
"""

Edits = list[tuple[str, str]]
EXERCISES: dict[str, tuple[str, dict[str, Edits], dict[str, Edits]]] = {}


def _add(
    head: str, body: str, block: str, right: dict[str, Edits], wrong: dict[str, Edits]
) -> None:
    indented = "".join(f"    {line}\n" for line in body.strip().splitlines())
    cell = (
        f"def {head}:\n    ### BEGIN SOLUTION\n{indented}    ### END SOLUTION\n"
        f"### BEGIN CASES\n{block.strip()}\n### END CASES"
    )
    EXERCISES[head.partition("(")[0]] = cell, right, wrong


def _first(line: str) -> Edits:
    return [("### BEGIN SOLUTION", f"### BEGIN SOLUTION\n    {line}")]


_OTHER_GENERATOR = _first("rng = np.random.Generator(np.random.SFC64(rng.integers(2**62)))")
_SEEDED = _first("rng = np.random.default_rng(0)")

_add(
    "metropolis(x, energy, step, rng)",
    """
y = x + step * rng.normal(size=x.shape)
accept = rng.random(len(x)) < np.exp(energy(x) - energy(y))
return np.where(accept[:, None], y, x), accept
""",
    """
def case(rng):
    return rng.normal(size=(5, 2)), bowl(rng.normal(size=2)), rng.uniform(0.5, 2)
""",
    {
        "exponential threshold": [
            (
                "rng.random(len(x)) < np.exp(energy(x) - energy(y))",
                "rng.exponential(size=len(x)) > energy(y) - energy(x)",
            )
        ],
        "float32": _first("x, step = x.astype('f4'), np.float32(step)"),
        "a loop over rows": _first(
            "if len(x) > 1: return map(np.concatenate, "
            "zip(*(metropolis(row[None], energy, step, rng) for row in x)))"
        ),
        "another generator": _OTHER_GENERATOR,
    },
    {
        "one uniform": [("rng.random(len(x))", "rng.random()")],
        "one proposal": [("size=x.shape", "size=x.shape[1]")],
        "ratio upside down": [("energy(x) - energy(y)", "energy(y) - energy(x)")],
        "greedy": [("rng.random(len(x))", "1")],
        "step as a variance": [("step * rng", "step**0.5 * rng")],
        "Barker's rule": [("np.exp(", "sigmoid(")],
        "flags drawn again": [
            ("x), accept", "x), rng.random(len(x)) < np.exp(energy(x) - energy(y))")
        ],
        "always moves": [("np.where(accept[:, None], y, x)", "y")],
    },
)

_add(
    "hmc(x, energy, gradient, step, leaps, rng)",
    """
p = rng.normal(size=x.shape)
y, q = x, p - step / 2 * gradient(x)
for leap in range(leaps):
    y = y + step * q
    q = q - step * gradient(y) * (0.5 if leap == leaps - 1 else 1)
gain = energy(x) - energy(y) + (p**2 - q**2).sum(axis=1) / 2
return np.where((np.log(rng.random(len(x))) < gain)[:, None], y, x)
""",
    """
def case(rng):
    depth = rng.uniform(0.3, 0.6)
    energy, gradient = partial(well, depth=depth), partial(well_gradient, depth=depth)
    return rng.uniform(-1.5, 1.5, (4, 2)), energy, gradient, rng.uniform(0.3, 0.45), 3
""",
    {
        "momentum negated": [("p = rng", "p = -rng")],
        "uniforms first": [
            *_first("u = 1 - rng.random(len(x))"),
            ("np.log(rng.random(len(x)))", "np.log(u)"),
        ],
        "float32 result": [("y, x)\n", "y, x).astype('f4')\n")],
    },
    {
        "no half steps": [("step / 2", "step"), ("0.5 if", "0 if")],
        "no kinetic energy": [(" + (p**2 - q**2).sum(axis=1) / 2", "")],
        "never rejects": [("< gain", "< 1 + 0 * gain")],
        "one leap fewer": _first("leaps -= 1"),
        "last step whole": [("0.5 if", "1 if")],
        "kinetic energy doubled": [("(axis=1) / 2", "(axis=1)")],
        "one uniform": [("rng.random(len(x))", "rng.random()")],
    },
)

_add(
    "sample_tempered(scores, T, rng)",
    """
return np.argmax(scores / T + rng.gumbel(size=scores.shape), axis=1)
""",
    """
def case(rng):
    return rng.normal(size=(3, 6)), rng.choice([0.5, 2.0])
""",
    {
        "inverse distribution function": _first(
            "c = np.exp(scores / T).cumsum(1); "
            "return (c < c[:, -1:] * rng.random((len(c), 1))).sum(1)"
        ),
        "choice in a loop": _first(
            "return [rng.choice(len(p), p=p / p.sum()) for p in np.exp(scores / T)]"
        ),
        "global generator": [("rng.gumbel", "np.random.gumbel")],
    },
    {
        "times T": [("/ T", "* T")],
        "no T": [(" / T", "")],
        "minus Gumbel": [("+ rng", "- rng")],
        "normal noise": [("gumbel", "normal")],
        "one row of noise": [("scores.shape", "scores.shape[1]")],
        "seeded inside": _SEEDED,
    },
)

_add(
    "sample_gaussian(mean, covariance, n, rng)",
    """
return mean + rng.normal(size=(n, len(mean))) @ np.linalg.cholesky(covariance).T
""",
    """
def case(rng):
    A = rng.normal(size=(10, 10))
    return rng.normal(size=10), A @ A.T / 10 + 0.2 * np.eye(10), 50
""",
    {
        "the library's": _first("return rng.multivariate_normal(mean, covariance, n)"),
        "eigenvectors, one at a time": _first(
            "w, V = np.linalg.eigh(covariance); "
            "return [mean + V @ (w**0.5 * rng.normal(size=len(w))) for _ in range(n)]"
        ),
    },
    {
        "not transposed": [(").T", ")")],
        "no square root": [("np.linalg.cholesky(covariance).T", "covariance")],
        "diagonal only": [("cholesky(covariance)", "cholesky(np.diag(np.diag(covariance)))")],
        "antithetic": [
            ("rng.normal(size=(n, len(mean)))", "np.kron([[1], [-1]], rng.normal(size=(25, 10)))")
        ],
        "uniform noise": [("rng.normal(", "rng.uniform(-3**0.5, 3**0.5, ")],
        "five percent wide": [("+ rng", "+ 1.05 * rng")],
    },
)

_add(
    "cd1(v, W, rng)",
    """
h = rng.random((len(v), W.shape[1])) < sigmoid(v @ W)
w = (rng.random(v.shape) < sigmoid(h @ W.T)).astype(float)
dW = (v.T @ sigmoid(v @ W) - w.T @ sigmoid(w @ W)) / len(v)
return dW, (v - w).mean(axis=0)
""",
    """
MEAN_ONLY = True
def case(rng):
    return rng.integers(0, 2, (5, 4)).astype(float), rng.normal(0, 2, (4, 3))
""",
    {
        "hidden samples": [
            ("v.T @ sigmoid(v @ W)", "v.T @ h"),
            ("w.T @ sigmoid(w @ W)", "w.T @ (rng.random(h.shape) < sigmoid(w @ W))"),
        ],
        "visible means for db": [("(v - w)", "(v - sigmoid(h @ W.T))")],
        "logistic noise": [
            ("rng.random(v.shape) < sigmoid(h @ W.T)", "rng.logistic(size=v.shape) < h @ W.T")
        ],
    },
    {
        "hidden means drive the chain": [("rng.random((len(v), W.shape[1])) < ", "")],
        "visible means throughout": [("rng.random(v.shape) < ", "")],
        "stale hidden units": [("w.T @ sigmoid(w @ W)", "w.T @ h")],
        "sign": [("return dW", "return -dW")],
        "a sum": [(" / len(v)", "")],
    },
)

_add(
    "refresh(buffer, chance, rng)",
    """
fresh = rng.random(len(buffer)) < chance
return np.where(fresh[:, None], rng.uniform(-1, 1, buffer.shape), buffer)
""",
    """
def case(rng):
    return rng.normal(size=(6, 2)), rng.uniform(0.05, 0.3)
""",
    {
        "a count, then which": _first(
            "out, k = buffer.copy(), rng.binomial(len(buffer), chance); "
            "out[rng.permutation(len(out))[:k]] = 2 * rng.random((k, 2)) - 1; return out"
        ),
        "a loop": _first(
            "return [rng.uniform(-1, 1, 2) if rng.random() < chance else r for r in buffer]"
        ),
    },
    {
        "a fixed count": [
            (
                "rng.random(len(buffer)) < chance",
                "rng.permutation(len(buffer)) < chance * len(buffer)",
            )
        ],
        "entry by entry": [("fresh[:, None]", "rng.random(buffer.shape) < chance")],
        "from 0 to 1": [("(-1, 1", "(0, 1")],
        "normal noise": [("uniform(-1, 1", "normal(0, 0.58")],
        "one fresh row": [("buffer.shape)", "2)")],
        "keeps by chance": [("< chance", "> chance")],
    },
)

_add(
    "ising_sweep(s, J, rng)",
    """
s = s.copy()
for i in range(len(s)):
    s[i] = 1 if rng.random() < sigmoid(2 * J[i] @ s) else -1
return s
""",
    """
def case(rng):
    J = np.triu(rng.normal(0, 0.7, (5, 5)), 1)
    return rng.choice([-1, 1], 5), J + J.T
""",
    {
        "tanh": [
            ("rng.random() < sigmoid(2 * J[i] @ s)", "rng.uniform(-1, 1) < np.tanh(J[i] @ s)")
        ],
        "a list": [("s.copy()", "list(s)")],
    },
    {
        "all at once": [*_first("old = s"), ("@ s", "@ old")],
        "no factor 2": [("2 * J", "J")],
        "backwards": [("range(len(s))", "reversed(range(len(s)))")],
        "one uniform": [*_first("u = rng.random()"), ("if rng.random()", "if u")],
        "skips the last": [("range(len(s))", "range(len(s) - 1)")],
        "in place": [("s.copy()", "s")],
    },
)

_add(
    "estimate_log_z(energy, d, n, rng)",
    """
x = rng.normal(0, 2, (n, d))
log_q = -(x**2).sum(axis=1) / 8 - d * np.log(2 * np.sqrt(2 * np.pi))
return np.log(np.mean(np.exp(-energy(x) - log_q)))
""",
    """
def case(rng):
    return partial(well, depth=rng.uniform(0.2, 1)), 2, 30
""",
    {
        "in logs": [
            (
                "np.log(np.mean(np.exp(-energy(x) - log_q)))",
                "np.logaddexp.reduce(-energy(x) - log_q) - np.log(n)",
            )
        ],
        "by columns": [("rng.normal(0, 2, (n, d))", "2 * rng.standard_normal((d, n), 'f4').T")],
    },
    {
        "mean of logs": [
            ("np.log(np.mean(np.exp(-energy(x) - log_q)))", "np.mean(-energy(x) - log_q)")
        ],
        "no d": [("d * np.log", "np.log")],
        "twice the samples": _first("n *= 2"),
        "narrow draws": [("normal(0, 2", "normal(0, 2**0.5")],
        "a sum": [("np.mean", "np.sum")],
    },
)

_add(
    "effective_size(log_w)",
    """
w = np.exp(log_w - log_w.max())
return w.sum() ** 2 / (w**2).sum(), w / w.sum()
""",
    """
def case(rng):
    return rng.normal(size=rng.integers(2, 9))
def case_large_weights(rng):
    return rng.normal(size=5) + rng.choice([-900, 900])
""",
    {
        "normalised first": _first(
            "p = np.exp(log_w - np.logaddexp.reduce(log_w)); return 1 / (p @ p), list(p)"
        ),
    },
    {
        "overflows": [(" - log_w.max()", "")],
        "a share": [("(w**2).sum()", "(w**2).sum() / len(w)")],
        "not normalised": [("w / w.sum()", "w")],
        "swapped": [
            ("w.sum() ** 2 / (w**2).sum(), w / w.sum()", "w / w.sum(), w.sum() ** 2 / (w @ w)")
        ],
    },
)

_add(
    "random_scan(n, rng)",
    """
return rng.permutation(n), rng.standard_cauchy()
""",
    """
def case(rng):
    return rng.integers(4, 8)
""",
    {
        "sorted uniforms and a ratio": _first(
            "return np.argsort(rng.random(n)), rng.normal() / rng.normal()"
        ),
    },
    {
        "with replacement": [("permutation(n)", "integers(n, size=n)")],
        "a rotation": [("rng.permutation(n)", "np.roll(np.arange(n), rng.integers(n))")],
        "three degrees of freedom": [("standard_cauchy()", "standard_t(3)")],
    },
)

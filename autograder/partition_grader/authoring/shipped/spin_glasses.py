"""Two Ising models on grids, samples of each, and maximum-likelihood fits to the small one."""

import numpy as np
from numpy.random import Generator

import partition_reference as ref
from partition_lab.couplings import as_machine
from partition_lab.engine.calls import Array

SIZES = (250, 500, 1000, 2000, 4000)
LARGE_ROWS, BURN_IN = 2000, 500


def build() -> dict[str, Array]:
    rng = np.random.default_rng(0)
    J, large_J = grid_couplings(4, rng), grid_couplings(8, rng)
    states = ref.all_states(len(J))
    p = ref.softmax(ref.boltzmann_log_p_tilde(states, *as_machine(J)))
    x = states[rng.choice(len(states), max(SIZES), p=p)]
    large_x, machine = (
        ref.bernoulli(np.full((LARGE_ROWS, len(large_J)), 0.5), rng),
        as_machine(large_J),
    )
    for _ in range(BURN_IN):
        large_x = ref.boltzmann_gibbs_sweep(large_x, *machine, rng)
    return {
        "J": J,
        "x": x.astype(np.uint8),
        "sizes": np.array(SIZES),
        "ml_J": np.array([maximum_likelihood(x[:size]) for size in SIZES]).round(6),
        "large_J": large_J,
        "large_x": large_x.astype(np.uint8),
    }


def grid_couplings(side: int, rng: Generator) -> Array:
    """Couplings of either sign between the neighbours on a square grid."""
    places = np.argwhere(np.ones((side, side)))
    neighbours = np.abs(places[:, None] - places).sum(-1) == 1
    values = rng.uniform(0.3, 0.6, neighbours.shape) * rng.choice([-1, 1], neighbours.shape)
    upper = np.triu(neighbours * values.round(2))
    return np.asarray(upper + upper.T)


def maximum_likelihood(x: Array) -> Array:
    """The couplings of the best model with a field on every spin, by damped Newton steps."""
    units = x.shape[1]
    i, j = np.triu_indices(units, 1)

    def features(rows: Array) -> Array:
        spins = 2 * rows - 1
        return np.hstack([spins[:, i] * spins[:, j], spins])

    table, target = features(ref.all_states(units)), features(x).mean(0)
    theta = np.zeros(len(target))
    for _ in range(100):
        p = ref.softmax(table @ theta)
        mean = p @ table
        step = np.linalg.solve((table.T * p) @ table - np.outer(mean, mean), target - mean)
        decrement = np.sqrt(step @ (target - mean))
        if decrement < 1e-9:
            J = np.zeros((units, units))
            J[i, j] = theta[: len(i)]
            return J + J.T
        theta += step / (1 + decrement)
    raise ArithmeticError("Newton's method did not converge")

"""Four units that all want to agree: the exact matrix of one sweep, for weights of growing size."""

import numpy as np

import partition_reference as ref
from partition_lab.engine.calls import Array

UNITS = 4
WEIGHTS = np.arange(0.5, 5.1, 0.5)


def build() -> dict[str, Array]:
    joined, states = 1 - np.eye(UNITS), ref.all_states(UNITS)
    machines = [(w * joined, -w * joined.sum(1) / 2) for w in WEIGHTS]
    return {
        "w": WEIGHTS,
        "T": np.array([ref.boltzmann_sweep_transition(W, b) for W, b in machines]),
        "p": np.array([ref.softmax(ref.boltzmann_log_p_tilde(states, W, b)) for W, b in machines]),
    }

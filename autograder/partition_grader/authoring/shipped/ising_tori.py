"""Ising tori at the critical coupling, written as RBMs, with Kaufman's exact log Z."""

import numpy as np

import partition_reference as ref
from partition_lab.engine.calls import Array

SIZES = (8, 16)


def build() -> dict[str, Array]:
    arrays: dict[str, Array] = {}
    for size in SIZES:
        (W, b, c), offset = ref.torus_as_rbm(size, ref.CRITICAL_COUPLING)
        log_z = ref.ising_log_z(size, ref.CRITICAL_COUPLING)
        parts = {"W": W, "b": b, "c": c, "offset": offset, "log_z": log_z}
        arrays |= {f"{name}_{size}": np.asarray(value) for name, value in parts.items()}
    return arrays

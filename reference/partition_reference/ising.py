"""The one large model here whose Z is known in closed form."""

import numpy as np

from .arrays import Triple

CRITICAL_COUPLING = float(np.log(1 + np.sqrt(2)) / 2)


def ising_log_z(size: int, coupling: float) -> float:
    """log Z of a size x size torus of +-1 spins, by Kaufman's formula.

    log p~(s) = coupling * sum of s_i s_j, over each spin's bond to the right and its bond down.
    """
    if size < 1:
        raise ValueError(f"a torus has a size of at least 1, not {size}")
    if coupling < 0 and size % 2:
        raise ValueError("a negative coupling needs an even size")
    K = abs(coupling)  # flipping the spins on a chessboard's black squares flips the sign
    # Every term is divided by cosh(2K)^2, so that nothing overflows and K = 0 needs no care.
    log_cosh = np.logaddexp(2 * K, -2 * K) - np.log(2)
    tanh, sech = np.tanh(2 * K), np.exp(-log_cosh)
    t, angles = tanh * sech, np.pi * np.arange(2 * size) / size
    gap = (tanh - sech) ** 2 + t * (1 - np.cos(angles))
    growth = gap + t + np.sqrt(gap * (gap + 2 * t))  # t exp(gamma), for each of Kaufman's gammas
    decay = (t / growth) ** size

    def log_products(modes: slice, sign: float) -> float:
        """The product of 2 cosh(size gamma / 2), plus `sign` times the product of 2 sinh."""
        both = np.prod(1 + decay[modes]) + sign * np.prod(1 - decay[modes])
        return size / 2 * np.log(growth[modes]).sum() + np.log(both)

    odd = log_products(np.s_[1::2], 1)
    with np.errstate(divide="ignore"):  # the even products cancel as K goes to 0
        even = log_products(np.s_[::2], np.sign(tanh - sech))  # gamma_0 < 0 below criticality
    return float(size**2 * (np.log(2) / 2 + log_cosh) + np.logaddexp(odd, even) - np.log(2))


def torus_as_rbm(size: int, coupling: float) -> tuple[Triple, float]:
    """The Ising torus as ((W, b, c), offset), where its log Z is the RBM's plus the offset.

    The black squares of a chessboard are the visible units, and a spin is 2 * unit - 1.
    """
    if size < 2 or size % 2:
        raise ValueError(f"a chessboard fits a torus of even size only, not {size}")
    sites = np.arange(size**2).reshape(size, size)
    bonds = sum(np.eye(size**2)[np.roll(sites, 1, axis).ravel()] for axis in (0, 1))
    black = np.indices((size, size)).sum(axis=0).ravel() % 2 == 0
    W = 4 * coupling * np.add(bonds, np.transpose(bonds))[black][:, ~black]
    return (W, -W.sum(axis=1) / 2, -W.sum(axis=0) / 2), float(W.sum() / 4)

"""No function writes to its arguments, or hands one back to be written to later."""

import numpy as np
import pytest

import partition_reference as ref
from tests.reference import brute_force as brute

W, b, c = brute.random_rbm(4, 3)
J, bias = brute.random_machine(4)
v, h, rng = brute.random_rows(5, 4), brute.random_rows(5, 3), np.random.default_rng(0)
for array in (W, b, c, J, bias, v, h):
    array.flags.writeable = False

CALLS = {
    "normalize": (v[0],),
    "log_partition": (W,),
    "softmax": (W,),
    "log_z_gradient": (c, W),
    "sigmoid": (W,),
    "softplus": (W,),
    "bernoulli": (v, rng),
    "hidden_probabilities": (v, W, c),
    "visible_probabilities": (h, W, b),
    "free_energy": (v, W, b, c),
    "rbm_statistics": (v, W, c),
    "rbm_log_z": (W, b, c),
    "rbm_log_z_gradient": (W, b, c),
    "rbm_log_likelihood": (v, W, b, c),
    "rbm_log_likelihood_gradient": (v, W, b, c),
    "rbm_visible_law": (W, b, c),
    "gibbs_transition": (W, b, c),
    "gibbs_step": (v, W, b, c, rng),
    "naive_mcmc_gradient": (v, W, b, c, 2, rng),
    "cd_gradient": (v, W, b, c, 2, rng),
    "sml_gradient": (v, v, W, b, c, 2, rng),
    "train_sml": (v, v, W, b, c, 2, 0.1, 3, rng),
    "boltzmann_log_p_tilde": (v, J, bias),
    "boltzmann_log_z": (J, bias),
    "boltzmann_gradient": (h, J, bias),
    "boltzmann_gibbs_sweep": (v, J, bias, rng),
    "boltzmann_sweep_transition": (J, bias),
    "vocabulary_log_z": (h, W, b, 3),
    "importance_z": (W, W),
}


def leaves(result):
    return [x for part in result for x in leaves(part)] if isinstance(result, tuple) else [result]


@pytest.mark.parametrize("name", CALLS)
def test_read_only_arguments_give_new_float64_results(name):
    for result in leaves(getattr(ref, name)(*CALLS[name])):
        assert np.asarray(result).dtype == np.float64
        assert not any(np.shares_memory(result, x) for x in (W, b, c, J, bias, v, h))

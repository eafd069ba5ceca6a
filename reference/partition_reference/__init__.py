"""The mathematics of the partition function, in NumPy."""

# ruff: noqa: I001 (one statement a module, where the sorter would make one a name)

from .boltzmann import (
    boltzmann_gibbs_sweep as boltzmann_gibbs_sweep,
    boltzmann_gradient as boltzmann_gradient,
    boltzmann_log_p_tilde as boltzmann_log_p_tilde,
    boltzmann_log_z as boltzmann_log_z,
    boltzmann_sweep_transition as boltzmann_sweep_transition,
)
from .rbm import (
    free_energy as free_energy,
    gibbs_step as gibbs_step,
    gibbs_transition as gibbs_transition,
    hidden_probabilities as hidden_probabilities,
    rbm_log_likelihood as rbm_log_likelihood,
    rbm_log_likelihood_gradient as rbm_log_likelihood_gradient,
    rbm_log_z as rbm_log_z,
    rbm_log_z_gradient as rbm_log_z_gradient,
    rbm_statistics as rbm_statistics,
    rbm_visible_law as rbm_visible_law,
    visible_probabilities as visible_probabilities,
)
from .scores import (
    log_partition as log_partition,
    log_z_gradient as log_z_gradient,
    normalize as normalize,
    sigmoid as sigmoid,
    softmax as softmax,
    softplus as softplus,
)
from .states import all_states as all_states, bernoulli as bernoulli, state_index as state_index
from .training import (
    cd_gradient as cd_gradient,
    naive_mcmc_gradient as naive_mcmc_gradient,
    sml_gradient as sml_gradient,
    train_sml as train_sml,
)
from .vocabulary import importance_z as importance_z, vocabulary_log_z as vocabulary_log_z
from .ising import CRITICAL_COUPLING as CRITICAL_COUPLING, ising_log_z as ising_log_z
from .quadrature import integrate_z as integrate_z
from .markov import (
    advance_chains as advance_chains,
    law_after as law_after,
    phase_statistics as phase_statistics,
)

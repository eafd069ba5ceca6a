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
from .score_matching import (
    fit_denoising as fit_denoising,
    fit_score_matching as fit_score_matching,
    mixture_score as mixture_score,
    ratio_matching_loss as ratio_matching_loss,
    score_matching_loss as score_matching_loss,
)
from .nce import (
    exact_word_gradient as exact_word_gradient,
    log_z_votes as log_z_votes,
    nce_gradient as nce_gradient,
    nce_log_odds as nce_log_odds,
    nce_objective as nce_objective,
    nce_word_gradient as nce_word_gradient,
)
from .next_word import next_word_log_p as next_word_log_p, word_log_scores as word_log_scores
from .phases import (
    fantasy_particles as fantasy_particles,
    log_linear_gradient as log_linear_gradient,
    monte_carlo_gradient as monte_carlo_gradient,
)
from .clamping import (
    boltzmann_energy as boltzmann_energy,
    chain_gradient as chain_gradient,
    clamped_means as clamped_means,
)
from .mixing import distance_to_equilibrium as distance_to_equilibrium
from .pseudolikelihood import (
    block_pseudo_log_likelihood as block_pseudo_log_likelihood,
    pseudo_gradient as pseudo_gradient,
    pseudo_log_likelihood as pseudo_log_likelihood,
    table_conditional as table_conditional,
)
from .estimating import (
    bridge_log_ratio as bridge_log_ratio,
    effective_sample_size as effective_sample_size,
    estimate_log_z as estimate_log_z,
)
from .annealing import (
    ais as ais,
    tempered_log_score as tempered_log_score,
    tempered_step as tempered_step,
    torus_as_rbm as torus_as_rbm,
)
from .rbm_pseudolikelihood import (
    rbm_pseudo_log_likelihood as rbm_pseudo_log_likelihood,
    rbm_pseudolikelihood_gradient as rbm_pseudolikelihood_gradient,
)
from .two_layers import mean_field as mean_field, two_layer_gradient as two_layer_gradient

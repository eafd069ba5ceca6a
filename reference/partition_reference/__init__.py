"""The mathematics of the partition function, in NumPy."""

# ruff: noqa: I001 (by topic, and one statement a module)

# Scores, and what their sum costs
from .scores import (
    normalize as normalize,
    integrate_z as integrate_z,
    log_partition as log_partition,
    softmax as softmax,
    log_z_gradient as log_z_gradient,
    log_linear_gradient as log_linear_gradient,
    sigmoid as sigmoid,
    softplus as softplus,
)
from .states import all_states as all_states, state_index as state_index, bernoulli as bernoulli
from .vocabulary import (
    word_log_scores as word_log_scores,
    vocabulary_log_z as vocabulary_log_z,
    next_word_log_p as next_word_log_p,
    importance_z as importance_z,
)

# Models and their chains
from .markov import law_after as law_after, distance_to_equilibrium as distance_to_equilibrium
from .boltzmann import (
    boltzmann_log_p_tilde as boltzmann_log_p_tilde,
    boltzmann_energy as boltzmann_energy,
    boltzmann_log_z as boltzmann_log_z,
    clamped_means as clamped_means,
    boltzmann_gradient as boltzmann_gradient,
    chain_gradient as chain_gradient,
    boltzmann_gibbs_sweep as boltzmann_gibbs_sweep,
    boltzmann_sweep_transition as boltzmann_sweep_transition,
)
from .rbm import (
    hidden_probabilities as hidden_probabilities,
    visible_probabilities as visible_probabilities,
    gibbs_step as gibbs_step,
    advance_chains as advance_chains,
    free_energy as free_energy,
    rbm_statistics as rbm_statistics,
    phase_statistics as phase_statistics,
    rbm_log_z as rbm_log_z,
    rbm_log_z_gradient as rbm_log_z_gradient,
    rbm_log_likelihood as rbm_log_likelihood,
    rbm_log_likelihood_gradient as rbm_log_likelihood_gradient,
    rbm_visible_law as rbm_visible_law,
    fantasy_particles as fantasy_particles,
    gibbs_transition as gibbs_transition,
)
from .ising import (
    CRITICAL_COUPLING as CRITICAL_COUPLING,
    ising_log_z as ising_log_z,
    torus_as_rbm as torus_as_rbm,
)

# Learning with a sampled negative phase
from .training import (
    monte_carlo_gradient as monte_carlo_gradient,
    sml_gradient as sml_gradient,
    cd_gradient as cd_gradient,
    naive_mcmc_gradient as naive_mcmc_gradient,
    train_sml as train_sml,
)
from .two_layers import mean_field as mean_field, two_layer_gradient as two_layer_gradient

# Learning without Z
from .pseudolikelihood import (
    table_conditional as table_conditional,
    pseudo_log_likelihood as pseudo_log_likelihood,
    pseudo_gradient as pseudo_gradient,
    block_pseudo_log_likelihood as block_pseudo_log_likelihood,
    rbm_pseudo_log_likelihood as rbm_pseudo_log_likelihood,
    rbm_pseudolikelihood_gradient as rbm_pseudolikelihood_gradient,
)
from .score_matching import (
    mixture_score as mixture_score,
    score_matching_loss as score_matching_loss,
    fit_score_matching as fit_score_matching,
    fit_denoising as fit_denoising,
    ratio_matching_loss as ratio_matching_loss,
)
from .nce import (
    nce_log_odds as nce_log_odds,
    nce_objective as nce_objective,
    nce_gradient as nce_gradient,
    log_z_votes as log_z_votes,
    nce_word_gradient as nce_word_gradient,
    exact_word_gradient as exact_word_gradient,
)

# Estimating Z
from .estimating import (
    estimate_log_z as estimate_log_z,
    effective_sample_size as effective_sample_size,
    bridge_log_ratio as bridge_log_ratio,
)
from .annealing import (
    tempered_log_score as tempered_log_score,
    tempered_step as tempered_step,
    ais as ais,
)

# Real vectors, and chains that follow a gradient
from .langevin import (
    langevin_step as langevin_step,
    settled_variance as settled_variance,
    log_acceptance as log_acceptance,
    mala_step as mala_step,
    energy_gradient as energy_gradient,
    replay as replay,
)
from .diffusion import (
    mode_shares as mode_shares,
    annealed_langevin as annealed_langevin,
    sliced_loss as sliced_loss,
    denoising_loss as denoising_loss,
    diffusion_step as diffusion_step,
)

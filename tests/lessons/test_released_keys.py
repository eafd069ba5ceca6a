"""A self-study notebook keeps its options' old words, and is marked by the installed key."""

from partition_grader.lessons.catalog import lesson_of

RELEASED = """
q_needs_z=AD q_safe_shift=C q_finite_z=BD q_shorter_sum=B q_chunks_buy=BE q_word_proposal=AC
q_twice_the_machine=D q_identity_needs=AC q_gradient_is_zero=C q_hard_phase=B
q_what_fantasies_are=CE q_free_runs=B q_matched_means=AD q_chain_sign=D q_all_at_once=A
q_phase_costs=BC q_slow_mixing=C q_gibbs_chain=BC q_cd_bias=D q_cd_divergence=B
q_persistent_chains=AE q_outrun_chains=BC q_judging_fantasies=C q_bound_and_chains=A
q_pseudo_facts=BC q_pseudo_uses=B q_score_ignores=BD q_by_parts=B q_which_matching=AD
q_denoising_noise=D q_free_log_z=C q_noise_must=BD q_negative_sampling=A q_self_normalised=B
q_unbiased_for_z=C q_bridge_needs=AD q_ais_stays_unbiased=BDE q_high_ess=A
"""


def test_a_reworded_question_keeps_its_right_letters():
    released = dict(entry.split("=") for entry in RELEASED.split())
    assert {name: lesson_of(name).key(name).right_letters for name in released} == released

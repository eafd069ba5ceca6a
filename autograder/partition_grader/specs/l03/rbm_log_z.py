from collections.abc import Callable

import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Mistake
from partition_grader.specs.l03._models import LARGE, MODELS
from partition_lab.engine.calls import Array


def total(of: Callable[[Array], Array]) -> Callable[..., Array]:
    """An answer that makes its result out of the free energies of all visible states."""
    return lambda W, b, c: of(ref.free_energy(ref.all_states(len(b)), W, b, c))


SPEC = Exercise(
    oracle=ref.rbm_log_z,
    returns="log_z",
    aspects=[Aspect("values", 1.5, MODELS), Aspect("large weights", 0.5, LARGE)],
    nudges=(
        "`free_energy` has summed over h. What is left to sum over, and what is each term?",
        "`all_states(len(b))` lists the visible states. Turn their free energies into "
        "log-scores, and add those on the log scale.",
    ),
    mistakes=[
        Mistake("flipped sign", total(lambda F: -ref.log_partition(-F))),
        *(
            Mistake(
                "energies for log-scores",
                answer,
                "States of high energy add the most to your Z. Which states are the likely ones?",
            )
            for answer in (
                total(ref.log_partition),
                total(lambda F: -ref.log_partition(F)),
                lambda W, b, c: ref.rbm_log_z(-W, -b, -c),
            )
        ),
        Mistake(
            "no log",
            total(lambda F: np.exp(-F).sum()),
            "This is Z itself. What does the exercise ask for?",
        ),
        *(
            Mistake(
                "logs added",
                total(of),
                "You add up the states' log-scores. Is the log of a sum the sum of the logs?",
            )
            for of in (lambda F: -F.sum(), lambda F: -F.mean(), lambda F: np.log(-F.sum()))
        ),
        Mistake(
            "exp twice",
            total(lambda F: ref.log_partition(np.exp(-F))),
            "Your scores are exponentiated a second time. Does logaddexp take scores or logs?",
        ),
        Mistake(
            "mean for sum",
            total(lambda F: np.log(np.exp(-F).mean())),
            "Your Z is too small by the number of visible states. Is Z a mean or a total?",
        ),
        Mistake(
            "likeliest state only",
            total(lambda F: -F.min()),
            "Only the likeliest visible state counts. Do the others add nothing to Z?",
        ),
        *(
            Mistake(
                "a state left out",
                total(of),
                "One visible state is missing. Does your list run from all off to all on?",
            )
            for of in (lambda F: ref.log_partition(-F[1:]), lambda F: ref.log_partition(-F[:-1]))
        ),
        Mistake(
            "started at zero",
            lambda *args: np.logaddexp(0, ref.rbm_log_z(*args)),
            "Your Z is too large by exactly 1. What is the log of a sum with no terms yet?",
        ),
        Mistake(
            "visible bias missing",
            lambda W, b, c: ref.rbm_log_z(W, 0 * b, c),
            "Your log Z does not depend on `b`. Which terms make up the energy?",
        ),
        Mistake(
            "hidden bias missing",
            lambda W, b, c: ref.rbm_log_z(W, b, 0 * c),
            "Your log Z does not depend on `c`. Which terms make up the energy?",
        ),
        Mistake(
            "weights missing",
            lambda W, b, c: ref.rbm_log_z(0 * W, b, c),
            "Your log Z does not depend on `W`. Can the two layers be summed separately?",
        ),
        Mistake(
            "overflow",
            total(lambda F: np.log(np.exp(-F).sum())),
            "Large weights overflow. Can you add the scores without leaving the log scale?",
        ),
        Mistake(
            "shift not restored",
            total(lambda F: ref.log_partition(F.min() - F)),
            "Your result is off by the largest log-score. You took it out: does it come back?",
        ),
        Mistake(
            "log twice",
            lambda *args: np.log(ref.rbm_log_z(*args)),
            "This is the log of log Z. On which scale was your total already?",
        ),
    ],
)

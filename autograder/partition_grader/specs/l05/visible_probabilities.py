import numpy as np

import partition_reference as ref
from partition_grader.spec import Exercise, Mistake
from partition_grader.specs.l05._conditionals import aspects, mistakes

SPEC = Exercise(
    oracle=ref.visible_probabilities,
    returns="p_v",
    aspects=aspects(np.transpose),
    nudges=(
        "The same weights carry the input downwards. Over which index of W is the sum now?",
        "You have (rows, hidden) and want (rows, visible). What shape must multiply h?",
    ),
    mistakes=[
        *mistakes(np.transpose, "b"),
        Mistake(
            "W reshaped",
            lambda h, W, b: ref.sigmoid(h @ W.reshape(W.shape[::-1]) + b),
            "Your weights join the wrong pairs of units. Is a reshape the same as a transpose?",
        ),
    ],
)

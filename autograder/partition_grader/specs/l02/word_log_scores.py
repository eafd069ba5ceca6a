import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs, Mistake
from partition_grader.specs.l02._words import model, models

SPEC = Exercise(
    oracle=ref.word_log_scores,
    returns="log_scores",
    aspects=[
        Aspect("one context", 0.5, Inputs(hard=[model(1, 3, 2), model(1, 4, 3), model(1, 2, 2)])),
        Aspect("a batch", 1, Inputs(models(), hard=[model(2, 4, 3), model(3, 3, 3)])),
    ],
    nudges=(
        "Each entry pairs one row of `contexts` with one row of `embeddings`. "
        "Which axis do the two arrays share?",
        "A matrix product sums over the last axis of its left side and the first of its right. "
        "Turn one array so that d is in both places. The biases then broadcast.",
    ),
    mistakes=[
        Mistake("transposed", lambda x, e, b: e @ x.T + b[:, None]),
        Mistake("flipped sign", lambda x, e, b: -(x @ e.T + b)),
        Mistake(
            "bias missing",
            lambda x, e, b: x @ e.T,
            "Your log-scores do not depend on `biases`. What makes a word likely in any context?",
        ),
        Mistake(
            "bias subtracted",
            lambda x, e, b: x @ e.T - b,
            "A larger bias lowers your log-score. Should it make its word rarer or commoner?",
        ),
        Mistake(
            "bias multiplied",
            lambda x, e, b: x @ e.T * b,
            "The bias scales your dot product. What should a context of zeros give?",
        ),
        Mistake(
            "bias inside the product",
            lambda x, e, b: x @ (e.T + b),
            "The bias is multiplied by the context. What should a context of zeros give?",
        ),
        Mistake(
            "bias added d times",
            lambda x, e, b: x @ e.T + e.shape[1] * b,
            "Each bias is counted once for every coordinate. Is it inside your sum or after it?",
        ),
        Mistake(
            "mean for sum",
            lambda x, e, b: x @ e.T / e.shape[1] + b,
            "Your dot products are d times too small. Is a dot product a mean or a sum?",
        ),
        Mistake(
            "scores for log-scores",
            lambda x, e, b: np.exp(x @ e.T + b),
            "These are the scores themselves. On which scale does the exercise ask for them?",
        ),
        *(
            Mistake(
                "normalised",
                function,
                "You have normalised each row. Does a log-score depend on the other words?",
            )
            for function in (
                lambda x, e, b: ref.softmax(x @ e.T + b),
                lambda x, e, b: np.log(ref.softmax(x @ e.T + b)),
            )
        ),
        Mistake(
            "log taken",
            lambda x, e, b: np.log(x @ e.T + b),
            "You take the log of a log-score. On which scale is the model's output already?",
        ),
        *(
            Mistake(
                "embeddings not turned",
                function,
                "Your dot products do not use each word's own embedding. "
                "Which axis of `embeddings` has length d, and does it meet the context's?",
            )
            for function in (
                lambda x, e, b: x @ e + b,
                lambda x, e, b: x @ e.reshape(x.shape[1], -1) + b,
            )
        ),
        *(
            Mistake(
                "one context used",
                lambda x, e, b, row=row: np.tile(e @ x[row] + b, (len(x), 1)),
                "Every row of your result is the same. Does each use its own context?",
            )
            for row in (0, -1)
        ),
    ],
)

import numpy as np

import partition_reference as ref
from partition_grader.spec import Aspect, Exercise, Inputs
from partition_grader.specs.l02._words import model, models
from partition_grader.steps import FLIPPED_SIGN, NEGATED, ZERO, steps, table
from partition_lab.engine.calls import Array
from partition_reference import softmax


@steps
def word_log_scores(contexts: Array, embeddings: Array, biases: Array) -> Array:
    dots = contexts @ embeddings.T
    scores = dots + biases
    return scores


# fmt: off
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
    mistakes=table(word_log_scores, [
        FLIPPED_SIGN,
        ("transposed", "result", lambda right: right.T),
        ("one context used", "contexts",
         [lambda contexts: 0 * contexts + contexts[0],
          lambda contexts: 0 * contexts + contexts[-1]],
         "Every row of your result is the same. Does each use its own context?"),
        ("bias missing", "biases", ZERO,
         "Your log-scores do not depend on `biases`. What makes a word likely in any context?"),
        ("bias subtracted", "biases", NEGATED,
         "A larger bias lowers your log-score. Should it make its word rarer or commoner?"),
        ("bias added d times", "biases", lambda contexts, biases: contexts.shape[1] * biases,
         "Each bias is counted once for every coordinate. Is it inside your sum or after it?"),
        ("embeddings not turned", "dots",
         [lambda contexts, embeddings: contexts @ embeddings,
          lambda contexts, embeddings: contexts @ embeddings.reshape(contexts.shape[1], -1)],
         "Your dot products do not use each word's own embedding. "
         "Which axis of `embeddings` has length d, and does it meet the context's?"),
        ("mean for sum", "dots", lambda dots, contexts: dots / contexts.shape[1],
         "Your dot products are d times too small. Is a dot product a mean or a sum?"),
        ("bias multiplied", "scores", lambda dots, biases: dots * biases,
         "The bias scales your dot product. What should a context of zeros give?"),
        ("bias inside the product", "scores",
         lambda contexts, embeddings, biases: contexts @ (embeddings.T + biases),
         "The bias is multiplied by the context. What should a context of zeros give?"),
        ("biases along the rows", "scores", lambda dots, biases: dots + biases[:, None],
         "Each bias goes to a context, not to a word. "
         "Along which axis of the result do the words lie?"),
        ("scores for log-scores", "result", np.exp,
         "These are the scores themselves. On which scale does the exercise ask for them?"),
        ("normalised", "result",
         [lambda right: softmax(right), lambda right: np.log(softmax(right))],
         "You have normalised each row. Does a log-score depend on the other words?"),
        ("log taken", "result", np.log,
         "You take the log of a log-score. On which scale is the model's output already?"),
    ]),
)

from functools import partial

import numpy as np
from hypothesis import strategies as st
from numpy.random import Generator

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, Inputs, Mistake
from partition_grader.strategies import normal, reals, sizes
from partition_lab.engine.calls import Array


@st.composite
def mixtures(draw: st.DrawFn, least: int, most: int) -> Args:
    (rows, d), m = draw(sizes(4, 3)), draw(st.integers(least, most))
    sd = draw(st.sampled_from([2.0, 1.5, 0.8]))
    return draw(reals((rows, d), 1)), draw(reals((m, d), 1)), np.abs(draw(reals(m, 3))), sd


def hard(rows: int, m: int, d: int, rng: Generator, away: float = 0.0) -> Args:
    weights = rng.permutation(m) + np.round(rng.uniform(1.2, 1.8, m), 1)
    return normal(rng, (rows, d), 0.5) + away, normal(rng, (m, d), 0.6), weights, 1.3


def terms(x: Array, means: Array, weights: Array, sd: float) -> Array:
    return np.asarray(weights * np.exp(-np.sum((x[:, None] - means) ** 2, 2) / (2 * sd**2)))


def pulled(shares: Array, x: Array, means: Array, sd: float) -> Array:
    return np.asarray(np.einsum("rj,rjd->rd", shares, means - x[:, None]) / sd**2)


def divided(
    x: Array, means: Array, w: Array, sd: float, axis: int | None = 1, epsilon: float = 0.0
) -> Array:
    t = terms(x, means, w, sd)
    return pulled(t / (t.sum(axis, keepdims=True) + epsilon), x, means, sd)


def each_axis_alone(x: Array, means: Array, w: Array, sd: float) -> Array:
    return np.hstack([ref.mixture_score(x[:, [i]], means[:, [i]], w, sd) for i in range(len(x.T))])


def unsquared(x: Array, means: Array, w: Array, sd: float) -> Array:
    distances = np.linalg.norm(x[:, None] - means, axis=2)
    return pulled(ref.softmax(np.log(w) - distances / (2 * sd**2)), x, means, sd)


SPEC = Exercise(
    oracle=ref.mixture_score,
    returns="s",
    aspects=[
        Aspect("one blob", 1, Inputs(mixtures(1, 1), 3, [partial(hard, 3, 1, 2)])),
        Aspect(
            "several blobs",
            2,
            Inputs(
                mixtures(2, 4),
                5,
                [partial(hard, 4, 3, 2), partial(hard, 3, 3, 3), partial(hard, 2, 4, 3, away=6)],
            ),
        ),
    ],
    nudges=(
        "Start with one blob: log t is a constant minus a squared distance. What is its gradient?",
        "`means - x[:, None]` has shape (rows, m, d). From it you can get every t, each blob's "
        "share of its row's total, and each blob's own score.",
    ),
    mistakes=[
        Mistake("flipped sign", lambda *args: -ref.mixture_score(*args)),
        *(
            Mistake(
                "wrong power of sd",
                lambda x, means, w, sd, n=n: ref.mixture_score(x, means, w, sd) * sd**n,
                "Your arrows point the right way, but their length is off by a power of sd. "
                "What does the chain rule bring down from the exponent?",
            )
            for n in (1, 2)
        ),
        *(
            Mistake(
                "gradient of the density",
                lambda x, means, w, sd, scale=scale: pulled(
                    terms(x, means, scale(w), sd), x, means, sd
                ),
                "Your arrows fade away where the density is low. Is that the gradient of the "
                "density, or of its log?",
            )
            for scale in (np.asarray, ref.normalize)
        ),
        Mistake(
            "weights left out",
            lambda x, means, w, sd: ref.mixture_score(x, means, np.ones_like(w), sd),
            "Your result does not depend on the weights. Should a heavier blob have more say?",
        ),
        *(
            Mistake(
                "fixed shares",
                lambda x, means, w, sd, scale=scale: pulled(
                    np.tile(scale(w), (len(x), 1)), x, means, sd
                ),
                "A blob has the same say wherever x is. Should a far blob count like a near one?",
            )
            for scale in (np.asarray, ref.normalize, np.ones_like)
        ),
        *(
            Mistake(
                "shares of the wrong width",
                lambda x, means, w, sd, f=f: (
                    ref.mixture_score(x, means, w, sd * f(sd)) * f(sd) ** 2
                ),
                "One blob is right, but several share out the density as if they had another "
                "width. What divides the squared distance in the exponent?",
            )
            for f in (
                lambda sd: 0.5**0.5,
                lambda sd: 2**0.5,
                lambda sd: sd**-0.5,
                lambda sd: 1 / sd,
                lambda sd: sd**-2,
            )
        ),
        *(
            Mistake(
                "shares over the wrong axis",
                partial(divided, axis=axis),
                "One row's score depends on the other rows. Over what should the shares sum to 1?",
            )
            for axis in (0, None)
        ),
        Mistake(
            "each axis alone",
            each_axis_alone,
            "Each coordinate is treated as a mixture of its own. Does a blob's share depend on "
            "one coordinate, or on the whole distance?",
        ),
        *(
            Mistake(
                "added epsilon",
                partial(divided, epsilon=epsilon),
                "Far from every blob your arrows are too short. Is something added to the total?",
            )
            for epsilon in (1e-8, 1e-9, 1e-10, 1e-12)
        ),
        Mistake(
            "distance not squared",
            unsquared,
            "One blob is right, but a blob's share falls off too slowly far from it. "
            "Is the distance in the exponent squared?",
        ),
        Mistake(
            "averaged twice",
            lambda x, means, w, sd: ref.mixture_score(x, means, w, sd) / len(w),
            "Your arrows are too short by the number of blobs. What do the shares already sum to?",
        ),
        Mistake(
            "total without weights",
            lambda x, means, w, sd: pulled(
                w * ref.normalize(terms(x, means, w / w, sd)), x, means, sd
            ),
            "Doubling every weight doubles your score. Are the weights in the total as well?",
        ),
    ],
)

import partition_reference as ref
from partition_grader.spec import Exercise, Mistake
from partition_grader.specs.l08._fits import aspects, solve_mistakes
from partition_grader.strategies import normal

fit = ref.fit_score_matching

SPEC = Exercise(
    oracle=fit,
    returns="theta",
    aspects=aspects(lambda slopes, rng: (slopes, normal(rng, slopes.shape))),
    nudges=(
        "With one feature the loss is a parabola in theta. Where is its lowest point, and what "
        "takes the place of the division when A is a matrix?",
        "A sums over rows and axes alike, so `slopes.reshape(-1, m)` makes it one matrix product. "
        "Take care over what you then divide by.",
    ),
    mistakes=[
        *solve_mistakes(lambda slopes, curvatures: (slopes, -curvatures)),
        *(
            Mistake(
                "stray half",
                wrong,
                "With no ridge, your theta is off by a factor of 2. What becomes of the half when "
                "you differentiate a square?",
            )
            for wrong in (
                lambda G, C, ridge: fit(G * 0.5**0.5, C, ridge),
                lambda G, C, ridge: fit(G * 2**0.5, C, ridge),
                lambda G, C, ridge: fit(G, C / 2, ridge),
                lambda G, C, ridge: fit(G, C * 2, ridge),
            )
        ),
        Mistake(
            "squared curvatures",
            lambda G, C, ridge: fit(G, C**2, ridge),
            "Your theta is the same if the curvatures change sign. Are they squared in g?",
        ),
        Mistake(
            "slopes for curvatures",
            lambda G, C, ridge: fit(G, G, ridge),
            "Your theta does not depend on `curvatures`. Which derivatives make up g?",
        ),
    ],
)

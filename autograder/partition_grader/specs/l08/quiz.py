import numpy as np

from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written

QUESTIONS: list[Question] = [
    Numeric(
        "q_score_by_hand",
        "A model on the line has $\\tilde p(x) = A\\, e^{-B x^4}$, with $A$ = <<A>> and "
        "$B$ = <<B>>. What is its score at $x$ = <<x>>?",
        numbers=lambda rng: {
            "A": rng.integers(2, 10),
            "B": rng.integers(1, 10) / 10,
            "x": rng.choice([-2, -1.5, -0.5, 0.5, 1.5, 2]),
        },
        answer=lambda A, B, x: -4 * B * x**3,
        why="$\\log \\tilde p = \\log A - B x^4$, whose slope is $-4 B x^3$. $A$ plays no part.",
        slips=[
            Slip(
                "the other meaning of score",
                lambda A, B, x: A * np.exp(-B * x**4),
                "That is $\\tilde p(x)$. In this lesson the score is a slope.",
            ),
            Slip(
                "no log",
                lambda A, B, x: -4 * B * x**3 * A * np.exp(-B * x**4),
                "That is the slope of $\\tilde p$ itself. Take the log first.",
            ),
            Slip(
                "the factor kept",
                lambda A, B, x: -4 * A * B * x**3,
                "After the log, is $A$ still a factor?",
            ),
            Slip("sign", lambda A, B, x: 4 * B * x**3, "The score points towards higher density."),
        ],
    ),
    Choice(
        "q_score_ignores",
        "Which of these leave the score $\\nabla_x \\log p(x)$ unchanged at every $x$?",
        [
            Option(
                "Adding 5 to $\\tilde p(x)$.",
                "That changes ratios of densities: it lifts the valleys by a larger factor.",
            ),
            Option("Adding 5 to $\\log \\tilde p(x)$.", "A constant has no slope.", right=True),
            Option(
                "Multiplying $\\log \\tilde p(x)$ by 5.",
                "That sharpens the distribution, and makes every slope five times as steep.",
            ),
            Option(
                "Dividing $\\tilde p(x)$ by a function of the parameters alone.",
                "$Z$ is such a function. It has no slope in $x$, so it drops out.",
                right=True,
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_matching_loss_by_hand",
        "The model is $\\log \\tilde p(x) = -\\theta x^2 / 2$ with $\\theta$ = <<t>>, and the data "
        "are the two points <<a>> and <<b>>. What is the score matching loss $J$?",
        numbers=lambda rng: {
            "t": rng.choice([0.5, 1.5, 2, 3, 4]),
            "a": rng.integers(-6, 0),
            "b": rng.integers(1, 8),
        },
        answer=lambda t, a, b: t**2 * (a**2 + b**2) / 4 - t,
        why="Each point gives $\\frac12 (\\theta x)^2 - \\theta$, and $J$ is the mean of the two.",
        slips=[
            Slip(
                "derivative's sign",
                lambda t, a, b: t**2 * (a**2 + b**2) / 4 + t,
                "This log-density curves downwards. What sign does $s'$ have?",
            ),
            Slip(
                "sum for mean",
                lambda t, a, b: t**2 * (a**2 + b**2) / 2 - 2 * t,
                "$J$ is a mean over the data points.",
            ),
            Slip(
                "no half",
                lambda t, a, b: t**2 * (a**2 + b**2) / 2 - t,
                "The squared score is halved, as well as averaged.",
            ),
        ],
    ),
    Choice(
        "q_by_parts",
        "The score matching loss $J$ comes from the Fisher divergence by way of an "
        "integration by parts. What does that step achieve?",
        [
            Option(
                "It removes the model's $Z$, which had still to be found.",
                "$Z$ had already gone, as soon as we took the gradient with respect to $x$.",
            ),
            Option(
                "It removes the only term that samples and a model were not enough to compute.",
                "What is left needs only the model's derivatives, at samples of the data.",
                right=True,
            ),
            Option(
                "It turns a mean over the model's samples into a mean over the data.",
                "The loss was a mean over the data from the start. The model is never sampled.",
            ),
            Option(
                "It shows that minimising $J$ is the same as maximising the likelihood.",
                "They agree for a Gaussian, but in general they are different estimators.",
            ),
        ],
    ),
    Numeric(
        "q_blurred_score",
        "The data are Gaussian with mean 0 and standard deviation <<tau>>. You add noise with "
        "$\\sigma$ = <<sigma>>, and fit a perfectly flexible model by denoising, on endless data. "
        "What score does it give at $y$ = <<y>>?",
        numbers=lambda rng: {
            "tau": rng.choice([0.5, 1.5, 2, 2.5, 3]),
            "sigma": rng.choice([0.4, 0.6, 0.8, 1.2, 2]),
            "y": rng.choice([-5, -4, -3, -2, 2, 3, 4, 5]),
        },
        answer=lambda tau, sigma, y: -y / (tau**2 + sigma**2),
        why="The noisy points are Gaussian with variance $\\tau^2 + \\sigma^2$, so their score is "
        "$-y / (\\tau^2 + \\sigma^2)$.",
        slips=[
            Slip(
                "the clean score",
                lambda tau, sigma, y: -y / tau**2,
                "That is the score of the clean data. Which density does denoising learn?",
            ),
            Slip(
                "one target",
                lambda tau, sigma, y: -y / sigma**2,
                "That would be right if every clean point were 0. They have a spread of their own.",
            ),
            Slip(
                "standard deviations added",
                lambda tau, sigma, y: -y / (tau + sigma) ** 2,
                "Standard deviations of independent draws do not add.",
            ),
            Slip(
                "sign",
                lambda tau, sigma, y: y / (tau**2 + sigma**2),
                "The score points towards higher density.",
            ),
        ],
    ),
    Numeric(
        "q_ratio_loss_by_hand",
        "A model of two units gives $\\tilde p$ = <<a>>, <<b>>, <<c>> and <<d>> to the states 00, "
        "01, 10 and 11. What is the ratio matching loss on the single data point 01?",
        numbers=lambda rng: dict(zip("abcd", 1 + rng.choice(9, 4, replace=False), strict=True)),
        answer=lambda a, b, c, d: (a / (a + b)) ** 2 + (d / (d + b)) ** 2,
        why="The flips lead to 00 and 11. The errors are <<a>> / (<<a>> + <<b>>) and "
        "<<d>> / (<<d>> + <<b>>), and the loss is the sum of their squares.",
        slips=[
            Slip(
                "ratio upside down",
                lambda a, b, c, d: (b / (a + b)) ** 2 + (b / (d + b)) ** 2,
                "An error is the chance of the flipped state, not of the data point.",
            ),
            Slip(
                "no square",
                lambda a, b, c, d: a / (a + b) + d / (d + b),
                "Those are the right errors, but you have added them as they are.",
            ),
            Slip(
                "divided by Z",
                lambda a, b, c, d: (a**2 + d**2) / (a + b + c + d) ** 2,
                "Each error compares just two states. $Z$ is never needed.",
            ),
        ],
    ),
    Choice(
        "q_which_matching",
        "Which of these are true?",
        [
            Option(
                "Ratio matching needs $\\tilde p$ only at the data and at states one flip away.",
                "Each error is built from one such pair of states.",
                right=True,
            ),
            Option(
                "Score matching applies to 0/1 data as it stands, if the formula for "
                "$\\log \\tilde p$ can be differentiated.",
                "The data must have a smooth density too, or the integration by parts fails.",
            ),
            Option(
                "If hidden units leave you only a lower bound on $\\log \\tilde p$, you can use "
                "the bound in these losses and get a bound on the loss.",
                "A bound on a function's height says nothing of its slopes, or of its ratios.",
            ),
            Option(
                "None of the three methods needs samples from the model.",
                "Every mean is over the data, so there is no Markov chain to run.",
                right=True,
            ),
            Option(
                "After score matching you can read off the probability density of a new point.",
                "You have $\\tilde p$. The method avoids $Z$, and so never finds it.",
            ),
        ],
        multiple=True,
    ),
    Choice(
        "q_denoising_noise",
        "You fit a very flexible model by denoising, with a small, fixed $\\sigma$ such as "
        "0.03, and then get ever more data. What happens to the error against the score of "
        "the *clean* data?",
        [
            Option(
                "It falls towards zero, since the noise averages out.",
                "The scatter of the targets averages out. But what is their average the score of?",
            ),
            Option(
                "It grows, since more noise has been added in all.",
                "Each point gets the same amount of noise as before. More points do not blur more.",
            ),
            Option(
                "It falls to zero only if the model is also given more features.",
                "A richer model would fit its target better. Is that target the clean score?",
            ),
            Option(
                "It falls for a while, and stays above zero.",
                "The fit approaches the score of the blurred density. Only a smaller $\\sigma$ "
                "removes that bias, and more data is what lets you afford one.",
                right=True,
            ),
        ],
    ),
    Written(
        "q_far_apart_modes",
        "Your data form two tight clusters, far apart, with 90% of the points in the first. A "
        "flexible model fitted by score matching gets both shapes right, but gives the first "
        "cluster 40% of its mass. Why did the loss not object? How could denoising help, and at "
        "what price?",
        model="Near one cluster, its weight is just a constant factor on the density, and the "
        "score does not see constant factors. The weights change the score only in the gap between "
        "the clusters, and the loss is a mean over the data, which has next to no points there. "
        "Noise that is large enough puts points in the gap, so the denoising loss does depend on "
        "the weights. The price is that it learns the blurred density and loses the tight shapes, "
        "unless small noise levels are used as well.",
        rubric=[
            "1 point: the weights affect the score only between the clusters, where the loss has "
            "no data.",
            "1 point: large noise fills the gap, but what is learned is the blurred density.",
        ],
    ),
]

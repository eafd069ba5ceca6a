import numpy as np

from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written

QUESTIONS: list[Question] = [
    Numeric(
        "q_which_model_wins",
        "On the same held-out data, model A has a mean log-score of <<a>> and $\\log Z$ = <<za>>. "
        "Model B has a mean log-score of <<b>> and $\\log Z$ = <<zb>>. "
        "What is A's mean log-likelihood minus B's?",
        numbers=lambda rng: {
            "a": rng.integers(50, 60),
            "za": rng.integers(75, 85),
            "b": rng.integers(30, 45),
            "zb": rng.integers(48, 62),
        },
        answer=lambda a, za, b, zb: (a - za) - (b - zb),
        why="It is (<<a>> - <<za>>) - (<<b>> - <<zb>>). Only the difference of the two "
        "$\\log Z$ is needed, and that is the log of a ratio.",
        slips=[
            Slip(
                "scores compared",
                lambda a, za, b, zb: a - b,
                "That compares scores. A could raise all of its scores and be the same model.",
            ),
            Slip(
                "log Z added",
                lambda a, za, b, zb: (a + za) - (b + zb),
                "Does a larger $Z$ make the data more likely, or less?",
            ),
            Slip("B minus A", lambda a, za, b, zb: (b - zb) - (a - za), "That is B's lead over A."),
        ],
    ),
    Choice(
        "q_unbiased_for_z",
        "$\\hat Z$ is unbiased for $Z$, and varies from one try to the next. You report the "
        "held-out log-likelihood as the mean log-score minus $\\log \\hat Z$. On average, your "
        "figure is",
        [
            Option(
                "right, because the estimate is unbiased.",
                "Being unbiased survives adding and scaling. Does it survive a curved function?",
            ),
            Option(
                "too low, because the log of an estimate is too low on average.",
                "$\\log \\hat Z$ is too low on average. With which sign does it enter your figure?",
            ),
            Option(
                "too high: the model looks better than it is.",
                "The log is concave, so $\\log \\hat Z$ is too low on average, and it is "
                "subtracted.",
                right=True,
            ),
            Option(
                "too high or too low, depending on the base.",
                "The base decides the size of the bias. Jensen's inequality holds for any base.",
            ),
        ],
    ),
    Numeric(
        "q_ess_by_hand",
        "Of <<n>> importance weights, one is <<big>> and each of the others is 1. "
        "What is the effective sample size?",
        numbers=lambda rng: {"n": rng.integers(10, 41), "big": rng.integers(6, 31)},
        answer=lambda n, big: (n - 1 + big) ** 2 / (n - 1 + big**2),
        why="The weights sum to <<big>> + (<<n>> - 1). Square that, and divide by the sum of "
        "their squares, <<big>>² + (<<n>> - 1).",
        slips=[
            Slip(
                "sum not squared",
                lambda n, big: (n - 1 + big) / (n - 1 + big**2),
                "Try your formula on equal weights. It should give their number.",
            ),
            Slip(
                "a share",
                lambda n, big: (n - 1 + big) ** 2 / (n - 1 + big**2) / n,
                "That is the share of the samples that count. The question asks how many.",
            ),
            Slip("every sample counts", lambda n, big: n, "Only equal weights all count in full."),
        ],
    ),
    Choice(
        "q_bridge_needs",
        "Which of these are true of bridge sampling?",
        [
            Option(
                "It needs samples from the target as well as from the base.",
                "One of its two means is taken over each.",
                right=True,
            ),
            Option(
                "It needs samples from the bridge.",
                "Look at what the two means are taken over. Where does the bridge appear?",
            ),
            Option(
                "It needs the bridge's own partition function.",
                "$Z_*$ is in both means. What happens to it when you divide one by the other?",
            ),
            Option(
                "It can compare two models when neither $Z$ is known.",
                "It estimates their ratio, which is all that a comparison needs.",
                right=True,
            ),
            Option(
                "It is accurate even if the two distributions hardly overlap.",
                "The bridge lives where both have mass. How many samples would land there?",
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_base_log_z",
        "A base has <<n>> visible units, each with the bias <<bias>>, and <<m>> hidden units. "
        "What is its $\\log Z_0$?",
        numbers=lambda rng: {
            "n": rng.integers(10, 40),
            "bias": rng.choice([-2.0, -1.5, -1.0, 1.0, 1.5]),
            "m": rng.integers(5, 25),
        },
        answer=lambda n, bias, m: n * np.log1p(np.exp(bias)) + m * np.log(2),
        why="Each visible unit gives a factor 1 + exp(<<bias>>), and each hidden unit a factor "
        "1 + 1. Add the logs of all <<n>> + <<m>> factors.",
        slips=[
            Slip(
                "hidden units left out",
                lambda n, bias, m: n * np.log1p(np.exp(bias)),
                "The hidden units have no say in the score, but $Z_0$ still sums over them.",
            ),
            Slip(
                "all fair coins",
                lambda n, bias, m: (n + m) * np.log(2),
                "That counts the states. They do not all have the score 1.",
            ),
            Slip(
                "visible units always on",
                lambda n, bias, m: n * bias + m * np.log(2),
                "A visible unit can be off as well as on. What is its score then?",
            ),
        ],
    ),
    Numeric(
        "q_one_ais_run",
        "A run of AIS has the schedule 0, 0.5, 1. It starts at a state whose log-scores at those "
        "three betas are <<a0>>, <<a1>> and <<a2>>. The move at 0.5 takes it to a state whose "
        "log-scores are <<b0>>, <<b1>> and <<b2>>. What is the run's log-weight?",
        numbers=lambda rng: dict(
            zip(
                ["a0", "a1", "a2", "b0", "b1", "b2"],
                np.cumsum(rng.integers(1, 9, (2, 3)), axis=1).ravel(),
                strict=True,
            )
        ),
        answer=lambda a0, a1, a2, b0, b1, b2: (a1 - a0) + (b2 - b1),
        why="The first state gives <<a1>> - <<a0>>, and the second gives <<b2>> - <<b1>>.",
        slips=[
            Slip(
                "weighed after the move",
                lambda a0, a1, a2, b0, b1, b2: b2 - b0,
                "You used the second state for both links. Where was the run during the first?",
            ),
            Slip(
                "never moved",
                lambda a0, a1, a2, b0, b1, b2: a2 - a0,
                "That is plain importance sampling. Which state does the second link weigh?",
            ),
            Slip(
                "end minus start",
                lambda a0, a1, a2, b0, b1, b2: b2 - a0,
                "Each ratio compares two betas at one state. The move itself adds nothing.",
            ),
        ],
    ),
    Choice(
        "q_ais_stays_unbiased",
        "After which of these changes is AIS still unbiased for $Z$?",
        [
            Option(
                "Every move is a Gibbs step of the target, to get there sooner.",
                "The argument needs the move at $\\beta_k$ to preserve one particular "
                "distribution. Is that the target?",
            ),
            Option(
                "There are only three links, far too few for the runs to keep up.",
                "The variance may be enormous, but the argument never assumed equilibrium.",
                right=True,
            ),
            Option(
                "Runs with unusually large weights are dropped as outliers.",
                "What share of the mean weight do those runs carry?",
            ),
            Option(
                "Each move is five Gibbs steps at its beta, not one.",
                "Five steps preserve a distribution if one does.",
                right=True,
            ),
            Option(
                "The betas are unevenly spaced, in a way fixed beforehand.",
                "Any fixed schedule from 0 to 1 will do. It changes only the variance.",
                right=True,
            ),
        ],
        multiple=True,
    ),
    Choice(
        "q_high_ess",
        "All 100 runs of AIS end with nearly the same weight, so the effective sample size is 97. "
        "What follows?",
        [
            Option(
                "The runs agree with each other. That sets no limit on how far too low the "
                "estimate is.",
                "The weights tell you only about the places that the runs reached.",
                right=True,
            ),
            Option(
                "The estimate of $Z$ may be a little off, but by no more than several per cent.",
                "That is what the weights' spread suggests. Could there be a weight so rare and "
                "so large that 100 runs have not met it?",
            ),
            Option(
                "The runs have probably become correlated, which would make them of little use.",
                "Each run has its own random numbers. Equal weights are what AIS aims for.",
            ),
            Option(
                "The model seems to fit its data fairly well, though more runs would be safer.",
                "AIS sees the model and the base. Where would the data come in?",
            ),
        ],
    ),
    Written(
        "q_trusting_a_likelihood",
        "A new training method beats the best known held-out log-likelihood by 2 nats. Its model "
        "is too large to enumerate, so $\\log Z$ came from AIS, with 100 runs and 50 links. Why "
        "might the gain not be real, and which two checks would you make?",
        model="With few links, the runs can miss the rare large weights, or a whole mode. "
        "$\\hat Z$ is unbiased, but is then usually too low, and its log is too low on average. "
        "Since $\\log \\hat Z$ is subtracted, the likelihood comes out too high, and most so for "
        "the model that is hardest to anneal. I would multiply the number of links until the "
        "estimate stops rising, and look at the effective sample size and at the spread over "
        "repeats. Another base, or a smaller model with a known $Z$, would be further checks.",
        rubric=[
            "0.5: a short AIS tends to underestimate $\\log Z$ (missed weights, or Jensen).",
            "0.5: an underestimate of $\\log Z$ raises the reported likelihood.",
            "1: half for each sound check, such as more links, the effective sample size, "
            "repeats, another base, or a model with a known $Z$.",
        ],
    ),
]

from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written

QUESTIONS: list[Question] = [
    Numeric(
        "q_stuck_share",
        "A density on a line has two narrow Gaussian modes of the same width. The one at 0 holds "
        "<<left>>% of the probability, and the one at <<gap>> holds the rest. Langevin chains "
        "start uniformly between -<<below>> and <<above>>, and take small steps on the exact "
        "score. They run long enough to reach a mode, but far too briefly to cross the valley. "
        "About what share of them, from 0 to 1, ends in the mode at <<gap>>?",
        numbers=lambda rng: {
            "left": 5 * rng.integers(2, 7),
            "gap": 2 * rng.integers(3, 7),
            "below": rng.integers(8, 20),
            "above": rng.integers(13, 17),
        },
        answer=lambda left, gap, below, above: (above - gap / 2) / (above + below),
        why="Each chain slides to the nearer mode. So it is the share of the starts, from "
        "-<<below>> to <<above>>, that lie beyond half of <<gap>>. The <<left>>% plays no part.",
        rtol=0.02,
        slips=[
            Slip(
                "the true share",
                lambda left, gap, below, above: 1 - left / 100,
                "That is its share of the density. How would a chain that never crosses find out?",
            ),
            Slip(
                "half",
                lambda left, gap, below, above: 0.5,
                "Do as many chains start on one side of the valley as on the other?",
            ),
            Slip(
                "the other mode",
                lambda left, gap, below, above: (below + gap / 2) / (above + below),
                "That is the share that ends in the mode at 0.",
            ),
            Slip(
                "beyond the mode",
                lambda left, gap, below, above: (above - gap) / (above + below),
                "Chains reach a mode from both sides. Where does its side of the valley begin?",
            ),
        ],
    ),
    Numeric(
        "q_valley_depth",
        "Two Gaussian blobs have the standard deviation <<tau>>, and their centres are <<gap>> "
        "apart. Gaussian noise with the standard deviation <<sigma>> is added. Take one blurred "
        "blob by itself. By how much does its log-density fall from its centre to the point "
        "halfway to the other?",
        numbers=lambda rng: {
            "tau": rng.integers(3, 8) / 10,
            "gap": rng.integers(5, 12),
            "sigma": rng.integers(12, 20) / 10,
        },
        answer=lambda tau, gap, sigma: (gap / 2) ** 2 / (2 * (tau**2 + sigma**2)),
        why="It falls by the squared distance, half of <<gap>>, over twice the variance. The "
        "variance is the square of <<tau>> plus the square of <<sigma>>.",
        slips=[
            Slip(
                "no noise",
                lambda tau, gap, sigma: (gap / 2) ** 2 / (2 * tau**2),
                "That is the fall before the noise is added.",
            ),
            Slip(
                "widths added",
                lambda tau, gap, sigma: (gap / 2) ** 2 / (2 * (tau + sigma) ** 2),
                "You added the standard deviations. What adds up, for independent draws?",
            ),
            Slip(
                "the whole gap",
                lambda tau, gap, sigma: gap**2 / (2 * (tau**2 + sigma**2)),
                "That is the fall all the way to the other centre.",
            ),
            Slip(
                "no half",
                lambda tau, gap, sigma: (gap / 2) ** 2 / (tau**2 + sigma**2),
                "What does a Gaussian's exponent divide the squared distance by?",
            ),
        ],
    ),
    Choice(
        "q_ladder_faults",
        "Two narrow modes lie 6 apart and hold 80% and 20%. Annealed Langevin chains with the "
        "exact score start half on each side, go down ten levels of noise from 5 to 0.1 with 50 "
        "steps at each, and get the shares right. Which of these changes, each by itself, would "
        "spoil the shares?",
        [
            Option(
                "Use only the levels below 0.5, with ten times as many steps at each.",
                "The valley is deep at all of those levels, and ten times the steps is nothing "
                "beside the wait for a crossing.",
                right=True,
            ),
            Option(
                "Start all of the chains at the centre of the lighter of the two modes.",
                "The first levels have no valley, so the chains soon forget their start.",
            ),
            Option(
                "Keep the last level's small step size at every level of the ladder.",
                "Steps made for the narrowest density hardly move a chain across the widest, so "
                "the chains stay on the side where they began.",
                right=True,
            ),
            Option(
                "Stop two levels before the end of the ladder, at a noise of 0.24.",
                "The samples would be a little blurred, but the shares were settled long before.",
            ),
            Option(
                "Multiply each level's $\\tilde p$ by a different positive constant.",
                "No score changes, and the sampler uses nothing else.",
            ),
        ],
        multiple=True,
    ),
    Written(
        "q_noise_twice",
        "Data lie in two narrow modes, far apart, which hold 80% and 20%. A friend fits a score by "
        "denoising at one very small level of noise, and samples it with Langevin chains from "
        "uniform starts. The shares come out wrong. Give two separate reasons, one in the learning "
        "and one in the sampling, and say how a ladder of noise levels removes each.",
        model="Inside a mode the score does not depend on that mode's share. The share shows only "
        "in the valley, and at small noise no training point lands there, so the loss cannot tell "
        "right shares from wrong ones. Even with the exact score, a chain almost never crosses the "
        "valley, so the shares are those of the starts. Large noise keeps the shares and makes the "
        "modes overlap. Then training points fall where the score depends on the shares, and "
        "chains cross freely and share themselves out. Lowering the noise by degrees sharpens the "
        "samples while they keep those shares.",
        rubric=[
            "0.5: the score depends on the shares only between the modes, where there are no "
            "training points.",
            "0.5: chains do not cross the valley, so they keep the shares of their starts.",
            "0.5: large noise puts training points between the modes, so the shares are learned.",
            "0.5: chains cross at large noise, and keep their shares as it is lowered.",
        ],
    ),
    Choice(
        "q_which_loss",
        "A model has two narrow, far-apart modes of just the right shapes, but gives them 50% each "
        "where the data have 80% and 20%. You have 10,000 data points. Which of these is clearly "
        "worse for this model than for the true density?",
        [
            Option(
                "The sliced score matching loss, with a thousand directions for each point.",
                "More directions remove noise. Every one still looks at the score at a data point, "
                "which is the same for both.",
            ),
            Option(
                "The squared error against the true score, averaged over the data points.",
                "Even with the true score in hand, the two differ only where there are no data.",
            ),
            Option(
                "The denoising loss, with noise about half as large as the gap between the modes.",
                "Noisy points then land between the modes, where the way back depends on the "
                "shares.",
                right=True,
            ),
            Option(
                "The denoising loss, with noise about half as large as the width of one mode.",
                "Every noisy point stays by its own mode, and the way back is the same for both.",
            ),
        ],
    ),
    Choice(
        "q_ladder_or_ais",
        "Annealed importance sampling (AIS) and annealed Langevin dynamics both walk chains down a "
        "ladder of densities, but only AIS gives each chain a weight. Suppose that the ladder is "
        "walked too fast, and that too few chains reach the heavier mode. Which of these are true?",
        [
            Option(
                "With enough chains, AIS's weighted shares still come out right.",
                "The chains that did get there carry larger weights. Haste costs AIS variance.",
                right=True,
            ),
            Option(
                "With enough chains, annealed Langevin's shares still come out right.",
                "Every chain counts the same, so more only measure the wrong shares better.",
            ),
            Option(
                "AIS's weights need the partition function of every rung.",
                "They are ratios of $\\tilde p$. The $Z$s are what they estimate.",
            ),
            Option(
                "AIS's weights need heights of $\\tilde p$, which a score network does not output.",
                "A score gives slopes at one level, and a weight compares heights at two.",
                right=True,
            ),
            Option(
                "AIS's weights push its chains across the valley to the heavier mode.",
                "A weight changes how much a chain counts, and never where it goes.",
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_clean_guess",
        "Clean data on a line are Gaussian, with the mean <<mean>> and the variance <<v>>. Noise "
        "with the standard deviation <<sigma>> is added to one point, and you see $y$ = <<y>>. "
        "What is the expected value of the clean point, given $y$? (The score of the noisy data "
        "will tell you.)",
        numbers=lambda rng: {
            "mean": rng.integers(1, 4),
            "v": rng.integers(2, 5),
            "sigma": rng.integers(2, 5),
            "y": rng.integers(7, 15),
        },
        answer=lambda mean, v, sigma, y: y + sigma**2 * (mean - y) / (v + sigma**2),
        why="The noisy data have the variance <<v>> plus the square of <<sigma>>. Their score at "
        "<<y>> is <<mean>> - <<y>>, divided by that. Move from <<y>> by the score times the "
        "noise's variance.",
        slips=[
            Slip(
                "clean score",
                lambda mean, v, sigma, y: y + sigma**2 * (mean - y) / v,
                "You used the score of the clean data. Which density does $y$ come from?",
            ),
            Slip(
                "sigma not squared",
                lambda mean, v, sigma, y: y + sigma * (mean - y) / (v + sigma**2),
                "The score is the mean way back, divided by what?",
            ),
            Slip(
                "the mean",
                lambda mean, v, sigma, y: mean,
                "That is the best guess before you see $y$. Does $y$ tell you nothing?",
            ),
            Slip(
                "y itself",
                lambda mean, v, sigma, y: y,
                "The noise has the mean 0 before you see $y$. Does it still, for a $y$ so far out?",
            ),
        ],
    ),
]

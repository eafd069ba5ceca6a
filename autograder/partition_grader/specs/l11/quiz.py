from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written

QUESTIONS: list[Question] = [
    Numeric(
        "q_langevin_by_hand",
        "A density has the energy $E(x) = x^4 / 4$. A chain at $x$ = <<x>> takes one Langevin step "
        "of size $\\epsilon$ = <<eps>>, whose noise has the variance $2 \\epsilon$. Its standard "
        "normal draw is $z$ = <<z>>. Where does it land?",
        numbers=lambda rng: {
            "x": rng.integers(12, 21) / 10,
            "eps": rng.choice([0.045, 0.08, 0.125]),
            "z": -rng.integers(5, 16) / 10,
        },
        answer=lambda x, eps, z: x - eps * x**3 + (2 * eps) ** 0.5 * z,
        why="The gradient of $\\log p$ is $-x^3$. So subtract <<eps>> times the cube of <<x>>, and "
        "add <<z>> times the root of 2 × <<eps>>.",
        slips=[
            Slip(
                "up the energy",
                lambda x, eps, z: x + eps * x**3 + (2 * eps) ** 0.5 * z,
                "Your drift climbs the energy. Is $\\log p$ high where the energy is high?",
            ),
            Slip(
                "no 2 under the root",
                lambda x, eps, z: x - eps * x**3 + eps**0.5 * z,
                "Your noise has the variance $\\epsilon$. What should it have?",
            ),
            Slip(
                "no root",
                lambda x, eps, z: x - eps * x**3 + 2 * eps * z,
                "You multiplied $z$ by the noise's variance. What should it be multiplied by?",
            ),
            Slip(
                "no noise",
                lambda x, eps, z: x - eps * x**3,
                "That is where the drift takes it. What does $z$ add?",
            ),
        ],
    ),
    Choice(
        "q_langevin_bias",
        "Plain Langevin chains, with no accept test, have settled on a Gaussian, and their "
        "variance is 20% too large. Which of these bring it nearer to the Gaussian's?",
        [
            Option(
                "Running the same chains for ten times as many steps.",
                "They have settled already. More steps keep them at the same wrong variance.",
            ),
            Option(
                "Halving the step size, and letting the chains settle again.",
                "The excess comes from the size of the steps, and shrinks with it.",
                right=True,
            ),
            Option(
                "Running ten times as many chains, with the same step size.",
                "That measures the wrong variance more precisely.",
            ),
            Option(
                "Starting the chains at exact samples, and letting them settle again.",
                "The steps do not leave $p$ as it is, so they carry the chains away from it.",
            ),
            Option(
                "Dividing $\\tilde p$ by its exact $Z$ before taking the gradient.",
                "That subtracts a constant from the log, and every step stays the same.",
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_acceptance_by_hand",
        "A Metropolis-Hastings chain is at $x$, where $\\tilde p$ is <<here>>. It proposes $y$, "
        "where $\\tilde p$ is <<there>>. The density of proposing $y$ from $x$ is <<out>>, and "
        "that of proposing $x$ from $y$ is <<back>>. What is the chance that it moves?",
        numbers=lambda rng: {
            "here": rng.integers(3, 7),
            "there": rng.integers(7, 12),
            "out": rng.integers(6, 10) / 10,
            "back": rng.integers(5, 15) / 100,
        },
        answer=lambda here, there, out, back: min(1, there * back / (here * out)),
        why="The flow back is <<there>> × <<back>>, and the flow out is <<here>> × <<out>>. The "
        "first over the second is the chance. Even an uphill move can be refused.",
        slips=[
            Slip(
                "uphill is certain",
                lambda here, there, out, back: 1,
                "The move is uphill, but is it as easily undone as made? Which flow is larger?",
            ),
            Slip(
                "proposals only",
                lambda here, there, out, back: back / out,
                "That compares the proposals alone. How many chains are at each end to make them?",
            ),
            Slip(
                "heights swapped",
                lambda here, there, out, back: here * back / (there * out),
                "Each flow is the height at its own start, times the density of its proposal.",
            ),
        ],
    ),
    Choice(
        "q_mala_facts",
        "MALA accepts or refuses each Langevin proposal by the Metropolis-Hastings rule. Which of "
        "these are true?",
        [
            Option(
                "Chains that are exact samples of $p$ are still so after a step of any size.",
                "The rule balances every pair of flows, whatever the proposal is.",
                right=True,
            ),
            Option(
                "A refused chain can propose again until it moves, and count that as one step.",
                "The stays are part of the sample. Without them, places that are hard to leave get "
                "too little weight.",
            ),
            Option(
                "With no bias to fear, a larger step size explores $p$ in fewer steps.",
                "Only up to a point. Past it nearly every move is refused, and the chains stand.",
            ),
            Option(
                "The test lets chains cross freely between modes that lie far apart.",
                "The test can only refuse moves. It never proposes a longer one.",
            ),
            Option(
                "With a faulty gradient, used throughout, $p$ is still left as it is.",
                "The gradient only shapes the proposal, and the rule corrects for any proposal. "
                "The chains may be slower.",
                right=True,
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_energy_update",
        "A model has the energy $E(x) = \\theta\\, |x|$, with $\\theta$ = <<theta>>. The data are "
        "<<a>> and <<b>>, and three samples of the model are <<c>>, <<d>> and <<e>>. Estimate the "
        "gradient of the mean log-likelihood from these, and climb it for one step with a "
        "learning rate of 0.5. What is the new $\\theta$?",
        numbers=lambda rng: {
            "theta": rng.integers(15, 26) / 10,
            "a": -rng.integers(10, 20) / 10,
            "b": rng.integers(12, 25) / 10,
            "c": -rng.integers(2, 9) / 10,
            "d": rng.integers(1, 5) / 10,
            "e": rng.integers(5, 10) / 10,
        },
        answer=lambda theta, a, b, c, d, e: theta + ((d + e - c) / 3 - (b - a) / 2) / 2,
        why="The slope of the energy by $\\theta$ is $|x|$. The gradient is its mean over the "
        "samples minus its mean over the data. The data lie farther out, so $\\theta$ falls.",
        slips=[
            Slip(
                "downhill",
                lambda theta, a, b, c, d, e: theta - ((d + e - c) / 3 - (b - a) / 2) / 2,
                "That narrows a model which is too narrow already. Whose energy should fall?",
            ),
            Slip(
                "positive phase only",
                lambda theta, a, b, c, d, e: theta - (b - a) / 4,
                "That uses the data alone. What does $\\log Z$ contribute?",
            ),
            Slip(
                "sums",
                lambda theta, a, b, c, d, e: theta + (d + e - c - b + a) / 2,
                "There are two data points and three samples. Is each phase a sum, or a mean?",
            ),
            Slip(
                "the gradient",
                lambda theta, a, b, c, d, e: (d + e - c) / 3 - (b - a) / 2,
                "That is the gradient. Where does one step along it take $\\theta$?",
            ),
        ],
    ),
    Numeric(
        "q_buffer_age",
        "Whenever a chain is picked from a replay buffer, it is first restarted from noise with a "
        "chance of <<percent>>%, and then takes <<k>> Langevin steps either way. On average, how "
        "many steps does a chain take between one restart and the next?",
        numbers=lambda rng: {
            "percent": rng.choice([4, 5, 8, 10, 20, 25]),
            "k": 10 * rng.integers(2, 11),
        },
        answer=lambda percent, k: k * 100 / percent,
        why="A life lasts 100 / <<percent>> picks on average, and each pick adds <<k>> steps. The "
        "buffer gives long chains for the price of short ones, but not endless ones.",
        slips=[
            Slip(
                "picks",
                lambda percent, k: 100 / percent,
                "That is the number of times that it is picked. How many steps does each add?",
            ),
            Slip(
                "first pick left out",
                lambda percent, k: k * (100 / percent - 1),
                "A chain also takes its steps on the pick that restarts it.",
            ),
            Slip(
                "times the chance",
                lambda percent, k: k * percent / 100,
                "Should rarer restarts make a chain's life shorter, or longer?",
            ),
        ],
    ),
    Written(
        "q_short_run",
        "An energy is trained on data from three separate blobs. Every fantasy starts from uniform "
        "noise and takes 20 small Langevin steps. In the end the fantasies fall on the blobs in "
        "just the right shares, yet $e^{-E} / Z$ puts nearly all its mass on one blob. What "
        "decides a blob's share of the fantasies, and what decides its share of the density? Why "
        "does more training not bring the two together?",
        model="A short chain slides into the valley in whose basin it starts, and has no time to "
        "cross to another. So a blob's share of the fantasies is the share of the starting noise "
        "that the slopes lead to it. Its share of the density is the integral of $e^{-E}$ over it, "
        "which depends on how deep its valley is beside the others, and short chains never compare "
        "those depths. The update is a difference between the data and the fantasies. Once these "
        "match it is zero on average, so nothing corrects the depths.",
        rubric=[
            "0.75: short chains do not cross between valleys, so their shares follow from where "
            "they start and which way the slopes lead (the sizes of the basins).",
            "0.5: the density's shares follow from the valleys' depths (or: the integral of "
            "$e^{-E}$ over each).",
            "0.75: the update vanishes once the fantasies match the data, whatever $p$ is.",
        ],
    ),
    Choice(
        "q_judging_energies",
        "You have trained an energy on images, with chains of 60 Langevin steps from noise. $Z$ is "
        "out of reach. Which finding would be the best evidence that $e^{-E} / Z$ itself is close "
        "to the data's distribution?",
        [
            Option(
                "New chains of 60 steps from noise give images that pass for real ones.",
                "That tests the 60-step recipe, which can be excellent while the density is bad.",
            ),
            Option(
                "The training images have a far lower energy than they had at the start.",
                "Lowering every energy by the same amount does that too, and changes no density.",
            ),
            Option(
                "Chains of a million steps give varied images that pass for real ones.",
                "Long chains come nearer to $p$ itself. It is no proof, since they too may be "
                "stuck, but short-run models usually fail this test.",
                right=True,
            ),
            Option(
                "The mean energies of the data and of the training fantasies have become equal.",
                "That follows whenever the fantasies match the data, however they were made.",
            ),
        ],
    ),
]

from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written

QUESTIONS: list[Question] = [
    Choice(
        "q_free_log_z",
        "A model has the log-score $a(x)$, and a free parameter $\\zeta$ stands in for "
        "$\\log Z$. You maximise the mean of $a(x) - \\zeta$ over the data. Where does "
        "$\\zeta$ go?",
        [
            Option(
                "To $\\log Z$, since that makes the model a distribution.",
                "Nothing in this objective asks for a distribution. What is its slope in "
                "the guess of $\\log Z$?",
            ),
            Option(
                "To the mean of $a(x)$ over the data.",
                "That makes the objective 0, but it is being maximised, and 0 is no ceiling.",
            ),
            Option(
                "Down, without end.",
                "The slope in the guess of $\\log Z$ is always $-1$. Likelihood means "
                "something only for a normalised model, so we need an objective that "
                "punishes too much probability as well as too little.",
                right=True,
            ),
            Option(
                "Nowhere, since a constant has no gradient.",
                "It is constant in $x$, but here it is a parameter, and the objective moves "
                "with it.",
            ),
        ],
    ),
    Numeric(
        "q_data_or_noise",
        "In NCE, a point has $\\tilde p(x)$ = <<p>> and $q(x)$ = <<q>>. The current guess "
        "of $Z$ is <<Z>>, and $k$ = <<k>>. What probability does the classifier give to its "
        "being data?",
        numbers=lambda rng: {
            "p": rng.integers(2, 10),
            "q": rng.choice([0.02, 0.05, 0.1, 0.2]),
            "Z": rng.choice([10, 20, 25, 50]),
            "k": rng.integers(2, 9),
        },
        answer=lambda p, q, Z, k: p / (p + Z * k * q),
        why="The model says <<p>> / <<Z>> and the noise weighs <<k>> × <<q>>. The probability is "
        "the first over the sum of the two.",
        slips=[
            Slip(
                "k left out",
                lambda p, q, Z, k: p / (p + Z * q),
                "That is for equal amounts of data and noise. Here there is more noise.",
            ),
            Slip(
                "Z left out",
                lambda p, q, Z, k: p / (p + k * q),
                "You used $\\tilde p$ as it is. The classifier uses its guess of $Z$.",
            ),
            Slip(
                "odds", lambda p, q, Z, k: p / (Z * k * q), "Those are the odds of data to noise."
            ),
            Slip(
                "the other label",
                lambda p, q, Z, k: Z * k * q / (p + Z * k * q),
                "That is the probability of noise.",
            ),
        ],
    ),
    Numeric(
        "q_round_vote",
        "In a round with $k = 2$, the classifier's $P(\\text{data} \\mid x)$ is <<d>> for "
        "the data point, and <<a>> and <<b>> for the noise points. What is the derivative "
        "of this round's objective with respect to `log_z`?",
        numbers=lambda rng: dict(zip("dab", rng.integers(1, 19, 3) / 20 + 0.01, strict=True)),
        answer=lambda d, a, b: a + b - (1 - d),
        why="The derivatives by the log-odds are 1 − <<d>>, −<<a>> and −<<b>>. Raising `log_z` "
        "lowers all three log-odds, so add them and change the sign.",
        slips=[
            Slip(
                "sign",
                lambda d, a, b: 1 - d - a - b,
                "That is for raising every log-score. Which way does `log_z` move the log-odds?",
            ),
            Slip(
                "data pushed when right",
                lambda d, a, b: a + b - d,
                "The data point is pushed as hard as the classifier is *wrong* about it.",
            ),
            Slip(
                "noise averaged",
                lambda d, a, b: (a + b) / 2 - (1 - d),
                "Each noise point is a term of its own, with its full weight.",
            ),
        ],
    ),
    Choice(
        "q_noise_must",
        "Which of these are true of NCE's noise distribution $q$?",
        [
            Option(
                "The easier it is to tell from the data, the faster the model learns.",
                "A classifier that is already right and sure has almost no gradient.",
            ),
            Option(
                "You need its probabilities, and not only samples from it.",
                "$\\log q(x)$ is part of the log-odds, at the data points too.",
                right=True,
            ),
            Option(
                "If it equals the data's distribution, nothing can be learned.",
                "The best classifier then only guesses. But to guess correctly it needs "
                "$p_\\text{model} = q$, and any other model is pushed towards that.",
            ),
            Option(
                "If you use $2 q(x)$ in the log-odds by mistake, the learned $\\log Z$ is "
                "off by $\\log 2$.",
                "The log-odds hold only the sum of `log_z` and $\\log q$, so `log_z` "
                "absorbs the error.",
                right=True,
            ),
            Option(
                "It has to be drawn from the current model, by a Markov chain.",
                "That is the negative phase of maximum likelihood. NCE's noise can stay fixed.",
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_nce_saving",
        "A vocabulary has <<V>>,000 words. A batch has <<rows>> contexts, each with $k$ = <<k>> "
        "noise words of its own. At most how many of the embeddings can one NCE step change?",
        numbers=lambda rng: {
            "V": 50 * rng.integers(2, 9),
            "rows": rng.choice([32, 50, 64, 100, 128, 200]),
            "k": rng.choice([4, 5, 8, 10, 15, 20, 25]),
        },
        answer=lambda V, rows, k: rows * (k + 1),
        why="Each of the <<rows>> rounds shows 1 + <<k>> words. If none repeats, that many of the "
        "<<V>>,000 get a gradient.",
        slips=[
            Slip("noise only", lambda V, rows, k: rows * k, "The true words change too."),
            Slip(
                "shared noise",
                lambda V, rows, k: rows + k,
                "That is for one set of noise words that the whole batch shares.",
            ),
            Slip("one round", lambda V, rows, k: k + 1, "That is for a single context."),
            Slip(
                "every word",
                lambda V, rows, k: 1000 * V,
                "A word that is not shown has no gradient.",
            ),
        ],
        rtol=0,
    ),
    Choice(
        "q_negative_sampling",
        "A popular shortcut, *negative sampling*, drops the noise from the log-odds and uses "
        "$u = a(w, h)$. With endless data and a flexible model, what does $e^{a(w, h)}$ become?",
        [
            Option(
                "$p_\\text{data}(w \\mid h) / q(w)$ times a constant",
                "The best odds are the same whatever is used to express them. This can give useful "
                "embeddings, but it is not the probability of the next word.",
                right=True,
            ),
            Option(
                "$p_\\text{data}(w \\mid h)$, as in NCE",
                "NCE gets that because its log-odds take off $\\log (k q)$. What is the best $u$?",
            ),
            Option(
                "$p_\\text{data}(w \\mid h)$ times a constant, which normalising removes",
                "Only if the noise is uniform. The dropped term differs from word to word.",
            ),
            Option(
                "The probability that $w$ is data and not noise",
                "That is what the sigmoid of $a$ becomes, not its exponential.",
            ),
        ],
    ),
    Choice(
        "q_self_normalised",
        "A model trained by NCE has $\\log Z(h)$ near $+0.1$ in most contexts. Someone skips "
        "the sum, and reports the mean of $a(w, h)$ on test data as its log-likelihood. "
        "What is wrong with the figure?",
        [
            Option(
                "Nothing: NCE fixed $\\zeta = 0$, so $Z(h) = 1$.",
                "Fixing `log_z` at 0 encourages $Z(h) = 1$. It does not enforce it.",
            ),
            Option(
                "It is about 0.1 too high.",
                "The log-likelihood is $a - \\log Z$. The model is being credited with about 10% "
                "more probability than there is.",
                right=True,
            ),
            Option(
                "It is about 0.1 too low.",
                "If the scores sum to more than 1, does normalising raise them or lower them?",
            ),
            Option(
                "It is noisier, but right on average.",
                "An error with the same sign in most contexts does not average out.",
            ),
        ],
    ),
    Written(
        "q_nce_race",
        'Someone sees your picture of the runs with 200,000 words and says: "So NCE is a '
        'more accurate estimator than maximum likelihood." What do the runs support, and '
        "what do they not? When would you still choose the exact softmax?",
        model="They support that NCE, with good noise, gets further in a given time at 200,000 "
        "words, because an example costs it so much less. They do not show that it is the better "
        "estimator: it saw 100 times as many examples, and on equal examples the softmax was a "
        "little ahead, at both sizes. I would choose the exact softmax when the vocabulary is "
        "small, when data and not time is what is short, or when I have no noise distribution "
        "that resembles the data.",
        rubric=[
            "1 point: separates accuracy for a given time (NCE ahead) from accuracy for given "
            "examples (the softmax level or ahead).",
            "1 point: a sound case for the exact softmax, such as a small vocabulary, scarce data "
            "or no good noise.",
        ],
    ),
]

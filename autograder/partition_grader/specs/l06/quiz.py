from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written
from partition_reference import sigmoid

QUESTIONS: list[Question] = [
    Numeric(
        "q_tracking_gap",
        "A persistent chain has $\\lambda$ = <<keep>> and takes <<k>> steps after each update. "
        "Each update moves its target by <<delta>>. At what value does the gap settle, measured "
        "just after the steps?",
        numbers=lambda rng: {
            "keep": rng.integers(70, 96) / 100,
            "k": rng.integers(2, 6),
            "delta": rng.integers(2, 10) / 1000,
        },
        answer=lambda keep, k, delta: delta * keep**k / (1 - keep**k),
        why="The steps leave the share r = <<keep>> to the power <<k>> of the gap, so it settles "
        "where gap = r × (gap + <<delta>>).",
        slips=[
            Slip(
                "one step",
                lambda keep, k, delta: delta * keep / (1 - keep),
                "That is the gap with one step an update. What do <<k>> steps leave of a gap?",
            ),
            Slip(
                "first update only",
                lambda keep, k, delta: delta * keep**k,
                "That is the gap after the first update. The next one adds to what is left.",
            ),
            Slip(
                "before the steps",
                lambda keep, k, delta: delta / (1 - keep**k),
                "That is the gap just after the target moves, before the chain has followed.",
            ),
        ],
    ),
    Numeric(
        "q_sml_bias_update",
        "A visible unit is on in <<on>> of <<rows>> data rows. Of <<chains>> persistent chains, it "
        "is on in <<before>> before their Gibbs steps and in <<after>> afterwards. What is the SML "
        "gradient of its bias?",
        numbers=lambda rng: {
            "on": rng.integers(12, 20),
            "rows": rng.choice([20, 25]),
            "chains": rng.choice([40, 50, 80]),
            "before": rng.integers(3, 9),
            "after": rng.integers(9, 17),
        },
        answer=lambda on, rows, chains, before, after: on / rows - after / chains,
        why="Each phase is a mean over its own rows: <<on>> / <<rows>> - <<after>> / <<chains>>.",
        slips=[
            Slip(
                "divided by the data's rows",
                lambda on, rows, chains, before, after: (on - after) / rows,
                "You divided both counts by <<rows>>. Over how many rows is the negative phase?",
            ),
            Slip(
                "chains before the move",
                lambda on, rows, chains, before, after: on / rows - before / chains,
                "Those states were drawn under the last update's model. Which are more up to date?",
            ),
            Slip(
                "flipped sign",
                lambda on, rows, chains, before, after: after / chains - on / rows,
                "The data have the unit on more often than the model. Should its bias fall?",
            ),
            Slip(
                "sums",
                lambda on, rows, chains, before, after: on - after,
                "Counts out of <<rows>> and out of <<chains>> cannot be compared as they are.",
            ),
        ],
    ),
    Choice(
        "q_persistent_chains",
        "Which of these are true of SML's chains?",
        [
            Option(
                "They can reach a spurious mode far from the data, even with $k = 1$.",
                "Their steps add up over the updates, so they can wander a long way.",
                right=True,
            ),
            Option(
                "There must be one for each row of the batch.",
                "That holds for CD, whose chains start at those rows. These never do.",
            ),
            Option(
                "They are exact samples from the current model.",
                "They lag behind it. They are close only if it changes slowly for their mixing.",
            ),
            Option(
                "They should be reset whenever a new batch of data arrives.",
                "The negative phase depends on the model alone. A reset throws the burn-in away.",
            ),
            Option(
                "With a learning rate of zero they would be ordinary Gibbs chains, burning in.",
                "Only the updates set them apart from one long run on a fixed model.",
                right=True,
            ),
        ],
        multiple=True,
    ),
    Choice(
        "q_outrun_chains",
        "Late in an SML run the weights are large, and the chains lag far behind the model. Which "
        "changes reduce that lag?",
        [
            Option(
                "Restarting the chains from noise every few updates.",
                "That throws their burn-in away, just when it is slowest to earn back.",
            ),
            Option("A lower learning rate.", "The target moves less between steps.", right=True),
            Option("A larger $k$.", "More of the gap closes after each update.", right=True),
            Option(
                "A higher learning rate, to get past the slow stretch sooner.",
                "The gap grows with the distance that the model moves in one update.",
            ),
        ],
        multiple=True,
    ),
    Choice(
        "q_judging_fantasies",
        "During SML training the persistent chains show varied, convincing images. "
        "Which of these is it safe to say?",
        [
            Option(
                "The model probably gives these images roughly the right probabilities.",
                "The chains can tour good images whose probabilities are wildly uneven.",
            ),
            Option(
                "Gibbs sampling should mix fairly well in the finished model.",
                "The updates were moving the chains too, and that help ends when training does.",
            ),
            Option(
                "The updates keep the chains moving, whatever the model's probabilities are.",
                "Each update lowers the score of where they sit. Test with fixed parameters.",
                right=True,
            ),
            Option(
                "The chains seem to have found the model's modes, and will mostly stay in them.",
                "Fantasy particles are samples, not modes, and they keep moving.",
            ),
        ],
    ),
    Numeric(
        "q_equal_cost",
        "CD-<<k>> runs on batches of <<rows>> rows. You switch to SML with <<chains>> chains. How "
        "many Gibbs steps can each chain take in an update, for the same cost of sampling?",
        numbers=lambda rng: {
            "k": 2 * rng.integers(1, 13),
            "rows": rng.choice([100, 200, 300, 400]),
            "chains": rng.choice([20, 25, 40, 50]),
        },
        answer=lambda k, rows, chains: k * rows / chains,
        why="CD moves <<rows>> chains by <<k>> steps. Share those steps among <<chains>> chains.",
        slips=[
            Slip(
                "same k",
                lambda k, rows, chains: k,
                "That holds with as many chains as CD has. How many does CD run?",
            ),
            Slip(
                "ratio upside down",
                lambda k, rows, chains: k * chains / rows,
                "With fewer chains, can each take more steps or fewer?",
            ),
            Slip(
                "all steps",
                lambda k, rows, chains: k * rows,
                "That is the budget for all the chains together.",
            ),
        ],
    ),
    Written(
        "q_cd_or_sml",
        "CD-1 and SML with $k = 1$ do the same work in an update. Explain why a smaller learning "
        "rate reduces the bias of SML's gradient but not that of CD's, and describe a situation in "
        "which SML would do worse than CD.",
        model="SML's chains carry on from one update to the next. With a smaller rate the model "
        "changes less while they take their steps, so they get nearer its current distribution. "
        "CD restarts at the data every time, so its samples are always one step from the data, "
        "whatever the rate. SML does worse when the rate is high and mixing is slow, as with large "
        "weights: the chains then describe an earlier model, and the updates overshoot.",
        rubric=[
            "1: persistent chains accumulate steps, and keep up better with a slower model.",
            "0.5: CD restarts at the data, so its distance from equilibrium ignores the rate.",
            "0.5: a high rate or slow mixing (or the greater noise of chains unpaired with data).",
        ],
    ),
    Numeric(
        "q_mean_field_turn",
        "A machine has one unit a layer. The weight between $v$ and $h$ is <<low>>, the weight "
        "between $h$ and $g$ is <<high>>, and $h$ has the bias <<c>>. With $v = 1$ and "
        "$\\nu$ = <<nu>>, what does a turn for $\\mu$ set it to?",
        numbers=lambda rng: {
            "low": rng.integers(3, 12) / 10,
            "high": rng.integers(10, 25) / 10,
            "c": -rng.integers(10, 25) / 10,
            "nu": rng.integers(3, 8) / 10,
        },
        answer=lambda low, high, c, nu: sigmoid(c + low + high * nu).item(),
        why="The input is <<c>> + <<low>> + <<nu>> × <<high>>, and $\\mu$ is its sigmoid.",
        slips=[
            Slip(
                "no input from above",
                lambda low, high, c, nu: sigmoid(c + low).item(),
                "That would be right in an RBM. Here $h$ has a second neighbour.",
            ),
            Slip(
                "top unit on",
                lambda low, high, c, nu: sigmoid(c + low + high).item(),
                "You took $g$ to be on. What stands in for its state?",
            ),
            Slip(
                "bias missing",
                lambda low, high, c, nu: sigmoid(low + high * nu).item(),
                "The two neighbours are not the whole of the input.",
            ),
        ],
    ),
    Choice(
        "q_bound_and_chains",
        "Why can SML be combined with a *lower bound* on $\\log \\tilde p(v)$?",
        [
            Option(
                "It deals with $\\log Z$ separately, and $\\log \\tilde p(v)$ enters the "
                "log-likelihood with a plus sign.",
                "So a lower bound on that term is a lower bound on the whole, which we can climb.",
                right=True,
            ),
            Option(
                "The error of the bound cancels against the lag of the chains.",
                "The two errors have different causes, and nothing makes them cancel.",
            ),
            Option(
                "Mean field becomes exact after enough sweeps.",
                "It converges to independent coins, which cannot express correlated hidden units.",
            ),
            Option(
                "A lower bound would do for $\\log Z$ as well, so the same approximation serves "
                "in both of the phases.",
                "$\\log Z$ is subtracted. A lower bound on it pushes the total up, not down.",
            ),
        ],
    ),
]

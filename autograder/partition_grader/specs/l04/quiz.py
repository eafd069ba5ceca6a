import numpy as np

from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written
from partition_reference import sigmoid


def tenths(rng: np.random.Generator, **ranges: tuple[int, int]) -> dict[str, float]:
    return {name: int(rng.integers(*ends)) / 10 for name, ends in ranges.items()}


QUESTIONS: list[Question] = [
    Choice(
        "q_free_runs",
        "A machine is trained to its best on 1,000 different images. You let it run freely 1,000 "
        "times. What has training done for these runs?",
        [
            Option(
                "It has made sure that they give the 1,000 training images, each of them once.",
                "The runs are independent draws. Even a perfect model would repeat some images and "
                "miss others.",
            ),
            Option(
                "It has made that exact set of images as likely as it can, which is still "
                "very unlikely.",
                "The likelihood is a product of 1,000 small numbers. We make it as large as we "
                "can, and do not expect the event to happen.",
                right=True,
            ),
            Option(
                "It has made each run end in the state of lowest energy.",
                "A free run is a sample. It gives every state in proportion to its score.",
            ),
            Option(
                "It has made the energies of the training images as low as it can, whatever "
                "happens to the other states.",
                "Lowering every energy together would change no probability. $Z$ counts too.",
            ),
        ],
    ),
    Numeric(
        "q_weight_gradient",
        "A machine has two units, both visible, with no biases and a weight of <<w>>. Both units "
        "are on in <<both>> of the 20 training cases. What is the gradient of the mean "
        "log-likelihood with respect to the weight?",
        numbers=lambda rng: {**tenths(rng, w=(12, 31)), "both": rng.integers(1, 9)},
        answer=lambda w, both: both / 20 - np.exp(w) / (3 + np.exp(w)),
        why="Clamped, the mean of the product is <<both>> / 20. Free, three states score 1 and the "
        "fourth scores exp(<<w>>), so the mean is exp(<<w>>) / (3 + exp(<<w>>)). Subtract it.",
        slips=[
            Slip(
                "flipped sign",
                lambda w, both: np.exp(w) / (3 + np.exp(w)) - both / 20,
                "The machine has both units on more often than the data. Should the weight grow?",
            ),
            Slip(
                "no negative phase",
                lambda w, both: both / 20,
                "That is the clamped mean. How often are both on when the machine runs freely?",
            ),
            Slip(
                "two states",
                lambda w, both: both / 20 - float(sigmoid(w)),
                "Your free mean compares two states. How many does the machine have?",
            ),
            Slip(
                "sum for mean",
                lambda w, both: both - 20 * np.exp(w) / (3 + np.exp(w)),
                "That is the gradient of the sum over the 20 cases.",
            ),
        ],
    ),
    Choice(
        "q_matched_means",
        "A machine with no hidden units has been trained until its gradient is exactly zero. "
        "Which of these must be true?",
        [
            Option(
                "Each unit is on as often in the machine as in the data.",
                "That is what a zero gradient for its bias says.",
                right=True,
            ),
            Option(
                "Each whole state is as frequent in the machine as in the data.",
                "The gradient sees only single units and pairs. Think of the three fair coins.",
            ),
            Option(
                "The gradient of each single training case is zero.",
                "Each case still pulls its own way. It is their mean that vanishes.",
            ),
            Option(
                "Each pair of units is on together as often in the machine as in the data.",
                "That is what a zero gradient for its weight says.",
                right=True,
            ),
        ],
        multiple=True,
    ),
    Choice(
        "q_chain_sign",
        "Six units of $\\pm 1$ stand in a row, joined by five weights, with no biases. Only "
        "the two ends are visible, and in the two training cases they differ, once each "
        "way round. The weights $w_1, \\dots, w_5$ are $0.5, -1, 2, -1, 1$. Which small "
        "change to $w_1$ raises the likelihood?",
        [
            Option(
                "Raising it, because it is positive and strong links carry more.",
                "Strong links help only if they carry the right message. Count the reversals.",
            ),
            Option(
                "Neither: the two training cases pull in opposite directions, and cancel.",
                "Reversing every unit leaves each link's product as it was, so the two cases pull "
                "the same way.",
            ),
            Option(
                "Lowering it, as it would be for any values of the other four weights.",
                "The ends are not joined by $w_1$ alone. What if the rest reversed the value?",
            ),
            Option(
                "Lowering it, because the other four weights have a positive product.",
                "Their two reversals cancel, so the ends now tend to agree. A lower $w_1$ weakens "
                "that, and a negative one would reverse it.",
                right=True,
            ),
        ],
    ),
    Numeric(
        "q_unit_input",
        "A unit has the bias <<b>> and two neighbours. The first is on, with the weight <<on>>. "
        "The second is off, with the weight <<off>>. What is the probability that the unit is on "
        "after its Gibbs update?",
        numbers=lambda rng: tenths(rng, b=(-25, -5), on=(5, 30), off=(5, 20)),
        answer=lambda b, on, off: float(sigmoid(b + on)),
        why="Its input is <<b>> + <<on>>, and the probability is the sigmoid of that.",
        slips=[
            Slip(
                "off counts as -1",
                lambda b, on, off: float(sigmoid(b + on - off)),
                "These units are 0 or 1. What does a neighbour that is off add to the input?",
            ),
            Slip(
                "weights halved",
                lambda b, on, off: float(sigmoid(b + on / 2)),
                "The 1/2 in the energy only undoes the double counting of each pair.",
            ),
            Slip(
                "off for on",
                lambda b, on, off: float(sigmoid(-b - on)),
                "That is the probability of off. A larger input should make on likelier.",
            ),
            Slip(
                "no bias", lambda b, on, off: float(sigmoid(on)), "The bias is part of the input."
            ),
        ],
    ),
    Choice(
        "q_all_at_once",
        "Two units have a weight of 20 and both biases $-10$, so each all but surely copies the "
        "other. To save time you update both at once, each from the other's old value. What "
        "happens if you start from $(1, 0)$?",
        [
            Option(
                "They keep swapping values, in two states that $p$ all but rules out.",
                "Each copies what the other was. Updates in turn would make them agree at once; "
                "updates at the same time do not keep $p$ stationary.",
                right=True,
            ),
            Option(
                "They agree after one step, just as they would in a sweep.",
                "Work the step out. Which value does each of them see?",
            ),
            Option(
                "They approach $p$ as in a sweep, but with a longer burn-in.",
                "Our argument that $p$ is stationary needed the other units to stand still.",
            ),
            Option(
                "They stay as they are.",
                "A unit's input holds its neighbour's value, and not its own.",
            ),
        ],
    ),
    Choice(
        "q_phase_costs",
        "Which of these means are too costly to compute exactly, in general, when every pair of "
        "units is joined?",
        [
            Option(
                "The clamped means, with 100 visible units and no hidden ones.",
                "With every unit clamped, what is left to sum over?",
            ),
            Option(
                "The free means, with 100 visible units and no hidden ones.",
                "They are a sum over $2^{100}$ states. $Z$ is hard without any hidden units.",
                right=True,
            ),
            Option(
                "The clamped means, with 5 visible units and 100 hidden ones.",
                "The hidden units are joined to each other, so their $2^{100}$ states remain.",
                right=True,
            ),
            Option(
                "The clamped means, with 100 visible units and 5 hidden ones.",
                "Count the states that agree with one training case.",
            ),
        ],
        multiple=True,
    ),
    Choice(
        "q_slow_mixing",
        "Four units all want to agree: every pair has the weight 5, and the biases make "
        "all-off and all-on equally likely. You start 1,000 chains all on and run 20 "
        "sweeps. The share of units that are on barely moves from one sweep to the next. "
        "What do you get if you now estimate the free means from these chains?",
        [
            Option(
                "Good estimates: a share that has stopped moving shows equilibrium.",
                "A chain that is stuck looks just as steady. What is the share at equilibrium?",
            ),
            Option(
                "Noisy estimates, which enough extra chains would put right.",
                "More chains reduce noise. Would they start anywhere else, or run any longer?",
            ),
            Option(
                "Estimates that are far too high, however many chains you run.",
                "Nearly every chain is still at or near all-on, where only about half should be. "
                "That is bias, and it takes more sweeps or better starts to remove it.",
                right=True,
            ),
            Option(
                "Wrong estimates, because $p$ is no longer stationary when the weights are large.",
                "The argument for stationarity holds for any weights. It says nothing of speed.",
            ),
        ],
    ),
    Written(
        "q_local_rule",
        "Six units stand in a row, $v_1, h_1, \\dots, h_4, v_2$, joined by the weights "
        "$w_1, \\dots, w_5$. Explain how the learning rule for $w_1$, which looks only at "
        "$v_1$ and $h_1$, can depend on $w_3$. Then say what becomes of that if you take "
        "its means after a single Gibbs sweep from random hidden values, starting with "
        "$h_1$.",
        model="The means are taken under the distribution of the whole network. With both ends "
        "clamped, the far end pulls on $h_1$ through all the links between them, and the sign of "
        "$w_3$ decides which way. That holds only at equilibrium. In the first sweep $h_1$ sees "
        "$v_1$ and a random $h_2$, so its mean knows nothing of $w_3$ or of the far end. The "
        "sampler has to run until their influence has spread and the start is forgotten, and that "
        "burn-in is the price of a local rule.",
        rubric=[
            "1 point: the means are taken under a distribution that depends on all the weights; "
            "the clamped far end reaches $h_1$ through $w_3$.",
            "1 point: after one sweep that influence has not reached $h_1$, so the dependence is "
            "lost; the means must be taken at equilibrium, after a burn-in.",
        ],
    ),
]

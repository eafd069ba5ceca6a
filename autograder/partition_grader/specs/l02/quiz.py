from partition_grader.questions import Choice, Numeric, Option, Question, Slip, Written

_YEAR = 3.16e7  # seconds

QUESTIONS: list[Question] = [
    Numeric(
        "q_vocabulary_ops",
        "A model has <<words>> words and embeddings of length <<d>>. How many multiply-adds do the "
        "dot products take, to find $Z$ for each of <<rows>> contexts? (You can write 2.5e9.)",
        numbers=lambda rng: {
            "words": 10_000 * rng.integers(5, 31),
            "d": rng.choice([100, 200, 300, 400, 500]),
            "rows": rng.choice([16, 32, 64]),
        },
        answer=lambda words, d, rows: rows * words * d,
        why="Each of <<rows>> contexts meets <<words>> words, at <<d>> multiply-adds a word.",
        slips=[
            Slip(
                "one Z for the batch",
                lambda words, d, rows: words * d,
                "That pays for one context. Can the others use its $Z$?",
            ),
            Slip(
                "only the sum",
                lambda words, d, rows: rows * words,
                "That counts the scores. What does it take to make each of them?",
            ),
            Slip(
                "only the targets",
                lambda words, d, rows: rows * d,
                "That scores one word in each context. How many does $Z$ need?",
            ),
            Slip(
                "multiplies and adds apart",
                lambda words, d, rows: 2 * rows * words * d,
                "A multiplication and the addition after it count together, as one multiply-add.",
            ),
        ],
    ),
    Choice(
        "q_shorter_sum",
        "You are designing a next-word model with $V = 200{,}000$ and $d = 500$, and need its "
        "exact $Z$ for every context. Which change would remove about half of the operations?",
        [
            Option(
                "Adding up the scores twice as efficiently.",
                "The sum is one addition a word, beside the hundreds of steps that made the score.",
            ),
            Option(
                "Halving $d$.",
                "Nearly all of the operations are in the $V \\times d$ multiply-adds.",
                right=True,
            ),
            Option(
                "Finding $Z$ once for each batch, and using it for all of the batch's contexts.",
                "The result would not be exact: every context has its own scores and its own $Z$.",
            ),
            Option(
                "Saving each context's $Z$ from the last pass over the training data.",
                "The parameters have moved since then, and $Z$ has moved with them.",
            ),
        ],
    ),
    Numeric(
        "q_score_bytes",
        "You score <<words>> words for each of <<rows>> contexts in one go, in float64. The "
        "embeddings have length <<d>>. How many megabytes does the array of log-scores take? "
        "(1 MB is a million bytes.)",
        numbers=lambda rng: {
            "words": 10_000 * rng.integers(5, 31),
            "rows": rng.choice([256, 512, 1024, 2048]),
            "d": rng.choice([100, 200, 300]),
        },
        answer=lambda words, rows, d: 8 * rows * words / 1e6,
        why="It holds <<rows>> × <<words>> numbers of 8 bytes each. The $d$ axis is summed out.",
        slips=[
            Slip(
                "a byte a number",
                lambda words, rows, d: rows * words / 1e6,
                "That is how many millions of numbers there are. How large is each?",
            ),
            Slip(
                "bits",
                lambda words, rows, d: 64 * rows * words / 1e6,
                "The 64 in float64 counts bits.",
            ),
            Slip(
                "d counted",
                lambda words, rows, d: 8 * rows * words * d / 1e6,
                "A dot product takes $d$ steps, but how many numbers does it leave?",
            ),
            Slip(
                "the embeddings",
                lambda words, rows, d: 8 * words * d / 1e6,
                "That is the size of the embeddings. What shape do the log-scores have?",
            ),
            Slip(
                "bytes",
                lambda words, rows, d: 8 * rows * words,
                "That is in bytes. The question asks for megabytes.",
            ),
        ],
    ),
    Choice(
        "q_chunks_buy",
        "You go from scoring all 200,000 words at once to chunks of 2,000. Which are true?",
        [
            Option(
                "It takes about a hundredth of the multiply-adds.",
                "Each chunk does, but there are a hundred of them.",
            ),
            Option(
                "The scores held at any moment take about a hundredth of the memory.",
                "Only one chunk's scores exist at a time.",
                right=True,
            ),
            Option(
                "The embeddings take about a hundredth of the memory.",
                "They are the model. All of them are still stored, and all are still read.",
            ),
            Option(
                "$\\log Z$ becomes an approximation, which improves as the chunks grow.",
                "No word is left out. Is a sum changed by the way its terms are grouped?",
            ),
            Option(
                "$\\log Z$ is the same, apart from rounding.",
                "The same terms are added, in other groups.",
                right=True,
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_weights_by_hand",
        "You draw two words from $q$. The first has the score <<s1>> and $q$ = <<q1>>. The second "
        "has the score <<s2>> and $q$ = <<q2>>. What is the importance-sampled estimate of $Z$?",
        numbers=lambda rng: {
            "s1": rng.integers(2, 20),
            "q1": rng.choice([0.1, 0.2, 0.25]),
            "s2": rng.integers(2, 10),
            "q2": rng.choice([0.01, 0.02, 0.04, 0.05]),
        },
        answer=lambda s1, q1, s2, q2: (s1 / q1 + s2 / q2) / 2,
        why="It is the mean of the two weights, <<s1>> / <<q1>> and <<s2>> / <<q2>>.",
        slips=[
            Slip(
                "sum for mean",
                lambda s1, q1, s2, q2: s1 / q1 + s2 / q2,
                "Each weight is an estimate of the whole of $Z$. How are two estimates pooled?",
            ),
            Slip(
                "ratio of sums",
                lambda s1, q1, s2, q2: (s1 + s2) / (q1 + q2),
                "You pooled the words before dividing. Each has a weight of its own.",
            ),
            Slip(
                "q ignored",
                lambda s1, q1, s2, q2: (s1 + s2) / 2,
                "That is the mean score. What accounts for the words that were not drawn?",
            ),
            Slip(
                "multiplied by q",
                lambda s1, q1, s2, q2: (s1 * q1 + s2 * q2) / 2,
                "A word that is seldom drawn has to count for more when it is, not for less.",
            ),
        ],
    ),
    Choice(
        "q_word_proposal",
        "You estimate a vocabulary's $Z$ by importance sampling from a proposal $q$. Every "
        "word has a positive score. Which are true of the estimate?",
        [
            Option(
                "Its expectation is $Z$ for any $q$ that gives every word some chance.",
                "The $q$ in the weight cancels the $q$ of the draw, word by word.",
                right=True,
            ),
            Option(
                "Its log is an unbiased estimate of $\\log Z$.",
                "The log bends downwards, so low estimates lose more than high ones gain.",
            ),
            Option(
                "If $q$ equals the model's own $p$, a single sample gives $Z$ exactly.",
                "Every weight is then $\\tilde p / p = Z$.",
                right=True,
            ),
            Option(
                "Twice the samples give half the typical error.",
                "They halve the variance. The typical error is its square root.",
            ),
            Option(
                "Since it is unbiased, it is too high as often as it is too low.",
                "A few huge estimates can balance a great many low ones.",
            ),
        ],
        multiple=True,
    ),
    Numeric(
        "q_years_of_states",
        "A machine scores $10^{<<power>>}$ states a second. How many years does it take to find "
        "$Z$ for a model of <<n>> binary units, by listing the states? A year is "
        "$3.16 \\times 10^7$ seconds.",
        numbers=lambda rng: {"power": rng.integers(6, 11), "n": rng.integers(60, 91)},
        answer=lambda power, n: 2**n / 10**power / _YEAR,
        why="There are $2^{<<n>>}$ states. Divide by the rate, and then by the seconds in a year.",
        slips=[
            Slip(
                "seconds",
                lambda power, n: 2**n / 10**power,
                "That is in seconds. The question asks for years.",
            ),
            Slip(
                "n squared",
                lambda power, n: n**2 / 10**power / _YEAR,
                "That counts pairs of units. What does one more unit do to the number of states?",
            ),
            Slip(
                "twice n",
                lambda power, n: 2 * n / 10**power / _YEAR,
                "A state sets all of the units at once. How many states have three units?",
            ),
        ],
    ),
    Choice(
        "q_twice_the_machine",
        "In one second you can find $Z$ for a vocabulary of $V$ words, or for a model of $n$ "
        "binary units. What can a machine that is twice as fast do in a second?",
        [
            Option(
                "$2V$ words, or $2n$ units.",
                "Twice the units make $2^{2n}$ states, the *square* of what you had.",
            ),
            Option(
                "$\\sqrt{2}\\,V$ words, or $n + 1$ units.",
                "That would suit a cost of $V^2$. Does $Z$ ever compare one word with another?",
            ),
            Option(
                "$\\sqrt{2}\\,V$ words, or $2n$ units.",
                "Count the terms of each sum. What does one more word add to the first, and "
                "one more unit to the second?",
            ),
            Option(
                "$2V$ words, or $n + 1$ units.",
                "One cost is linear and the other exponential: a single unit doubles it.",
                right=True,
            ),
        ],
    ),
    Written(
        "q_why_200000_words",
        "A next-word model has a vocabulary of 200,000 words. Why is computing its exact "
        "normaliser a computational problem? Say what has to be computed and how often, give a "
        "rough count, and compare it with a sum over $2^n$ states.",
        model="The probability of even one word needs $Z$, and $Z$ needs the score of all 200,000. "
        "Each score is a dot product of length $d$, so with $d = 500$ one context takes $10^8$ "
        "multiply-adds, against 500 for the observed word. Those dwarf the 200,000 additions of "
        "the sum itself. $Z$ changes with the context and with the parameters, so it cannot be "
        "stored: it is paid for again for every context of every training step, which makes "
        "$10^{17}$ multiply-adds for a pass over a billion contexts. The cost is linear in the "
        "vocabulary, so it is tractable, only expensive. A sum over $2^n$ states doubles with each "
        "unit and soon cannot be done even once.",
        rubric=[
            "0.5: Z needs the score of every word, though only one word was observed.",
            "0.5: the cost is about V x d multiply-adds a context, mostly in making the scores.",
            "0.5: it recurs for every context and step, as Z depends on context and parameters.",
            "0.5: it is linear in V, so costly but tractable, where 2^n is exponential.",
        ],
    ),
]

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.steps import ZERO, steps, table
from partition_grader.strategies import generators
from partition_lab.engine.calls import Array


def chain(rng: np.random.Generator, states: int, n_steps: int, spread: bool = False) -> Args:
    """A slow chain in which every move is possible, and whose T is not symmetric."""
    T = rng.integers(1, 30 // states + 1, (states, states)) / 100
    T[0, 1] += 0.1
    T[0, -1] += 0.15
    T[np.diag_indices(states)] += 1 - T.sum(1)
    p = np.linalg.matrix_power(T, 4096)[0]
    start = rng.multinomial(10, np.full(states, 1 / states)) / 100 if spread else np.zeros(states)
    start[0] += 1 - start.sum()
    return start, T, p / p.sum(), n_steps


def case(states: int, n_steps: int, spread: bool = False) -> HardCase:
    return lambda rng: chain(rng, states, n_steps, spread)


def chains(states: st.SearchStrategy[int]) -> st.SearchStrategy[Args]:
    return st.builds(chain, generators, states, st.integers(1, 5), st.booleans())


TWO = Inputs(chains(st.just(2)), 3, [case(2, 4), case(2, 0)])
MORE = Inputs(chains(st.integers(3, 5)), 3, [case(4, 3), case(6, 9, True), case(5, 60, True)])


@steps
def distance_to_equilibrium(start: Array, T: Array, p: Array, n_steps: int) -> Array:
    counts = np.arange(n_steps + 1)
    moves = np.array([np.linalg.matrix_power(T, t) for t in counts])
    gaps = start @ moves - p
    lengths, half = np.abs(gaps).sum(1), 0.5
    return half * lengths


# fmt: off
SPEC = Exercise(
    oracle=ref.distance_to_equilibrium,
    returns="distances",
    aspects=[Aspect("two states", 1, TWO), Aspect("more states", 1, MORE)],
    nudges=(
        "Some states have more probability than p gives them, and some have less. "
        "Which probability has to move, and how do the two totals compare?",
        "Keep one vector, the chain's distribution now. Measure it, move it on a step, repeat.",
        "The distribution is a row, so it stands to the left of `T`. "
        "The first distance is that of `start` itself.",
    ),
    mistakes=table(distance_to_equilibrium, [
        ("T on the wrong side", "T", lambda T: T.T,
         "You move by the transpose of T. Which index of T[i, j] is the present state?"),
        ("restart at each step", "counts", lambda counts: np.minimum(counts, 1),
         "After the first step your distance stops changing. Where does the second start from?"),
        ("a step ahead", "counts", lambda counts: counts + 1,
         "Each distance belongs one place later. How many steps come before the first?"),
        ("never moves", "counts", ZERO,
         "All your distances are the first one. Do you keep the result of each step?"),
        ("power entry by entry", "moves",
         [lambda T, counts: np.array([T**t for t in counts]),
          lambda T, moves, counts: np.array([T**t if t else moves[0] for t in counts])],
         "You raise each entry of T to the power t. Is that what t matrix products do?"),
        ("no absolute value", "lengths", lambda gaps: gaps.sum(1),
         "Every distance is zero. What do the signed differences of two distributions sum to?"),
        ("largest gap", "lengths", lambda gaps: 2 * np.abs(gaps).max(1),
         "You report the gap in the worst single state. What of the gaps in the others?"),
        ("mean gap", "lengths",
         [lambda lengths, p: lengths / len(p), lambda lengths, p: 2 * lengths / len(p)],
         "Your distance is divided by the number of states. Is it a mean or a sum?"),
        ("squared gaps", "lengths",
         [lambda gaps: np.linalg.norm(gaps, axis=1), lambda gaps: 2 * np.linalg.norm(gaps, axis=1),
          lambda gaps: np.sum(gaps**2, 1)],
         "You square the gaps, as for a length. What does this distance do to each?"),
        ("not halved", "half", 1,
         "Your distances are twice too large. Probability that is missing in one state is surplus "
         "in another: how often do you count it?"),
        ("one distance too few", "result", [lambda right: right[1:], lambda right: right[:-1]],
         "One distance is missing. How many times are there from 0 to `n_steps`?"),
        ("distance moved", "gaps",
         [lambda start, moves, p: np.diff(start @ moves, axis=0, prepend=[p]),
          lambda start, moves: start @ moves - start],
         "You compare the chain with where it was. "
         "From which distribution is the distance asked for?"),
    ]),
)

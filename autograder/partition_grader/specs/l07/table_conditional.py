import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs
from partition_grader.steps import steps, table
from partition_grader.strategies import generators, reals, sizes
from partition_lab.engine.calls import Array


@st.composite
def tables(draw: st.DrawFn, unseen: st.SearchStrategy[int]) -> Args:
    queries, givens = draw(sizes(4, 3))
    table = np.abs(draw(reals((queries + 1, givens, draw(unseen)), 5.0)))
    return table, int(draw(generators).integers(givens))


def case(shape: tuple[int, int, int], given: int) -> HardCase:
    return lambda rng: (1.0 + rng.permutation(int(np.prod(shape))).reshape(shape), given)


ONE_C = Inputs(tables(st.just(1)), 3, [case((3, 2, 1), 1), case((2, 4, 1), 0)])
MANY_C = Inputs(
    tables(st.integers(2, 4)), 3, [case((3, 3, 3), 1), case((2, 4, 3), 2), case((1, 2, 2), 0)]
)


@steps
def table_conditional(joint: Array, b: int) -> Array:
    given_b = joint[:, b]
    scores = given_b.sum(1)
    total = scores.sum()
    return scores / total


# fmt: off
SPEC = Exercise(
    oracle=ref.table_conditional,
    returns="p",
    aspects=[Aspect("conditions on b", 1, ONE_C), Aspect("sums out c", 1, MANY_C)],
    nudges=(
        "Each axis of the table meets a different fate: one is kept, one is fixed, one is summed.",
        "Fixing b leaves a table with two axes, so the axis of c has a new number. "
        "After the sum, what must the result add up to?",
    ),
    mistakes=table(table_conditional, [
        ("scores as logits", "joint", np.exp,
         "You exponentiate the entries. Does the table hold scores or log-scores?"),
        ("given ignored", "b", [0, 1, -1],
         "You always condition on the same value of b. Where does `given` come in?"),
        ("b summed out", "given_b", lambda joint: joint.sum(1),
         "This is p(a), whatever `given` is. Where do you use what is known about b?"),
        ("another variable given", "given_b", lambda joint, b: joint.take(b, 0),
         "You use `given` as the value of a. Which axis belongs to b?"),
        ("another variable given", "given_b", lambda joint, b: joint.take(b, 2),
         "You use `given` as the value of c. Which axis belongs to b?"),
        ("c fixed", "scores", lambda given_b: given_b[:, 0],
         "You use only the first value of c. It is not known: what of its other values?"),
        ("c maximised", "scores", lambda given_b: given_b.max(1),
         "You use only the best value of c for each a. What of its other values?"),
        ("c kept", "scores", lambda given_b: given_b,
         "Your result still has an axis for c. What becomes of a variable that is not known?"),
        ("a summed out", "scores", lambda given_b: given_b.sum(0),
         "This is p(c | b). After you fix b, which axis belongs to which variable?"),
        ("not normalised", "total", 1,
         "These are scores, not probabilities. What should the entries of p(a | b) sum to?"),
        ("divided by Z", "total", lambda joint: joint.sum(),
         "This is the joint probability p(a, b). Once b is given, which entries still compete?"),
        ("the other way round", "total", lambda joint: joint.sum((1, 2)),
         "This is p(b | a), for each a. Over which variable should your result sum to 1?"),
        ("normalised before the sum", "result",
         [lambda given_b: np.mean(given_b / given_b.sum(0), 1),
          lambda given_b: np.sum(given_b / given_b.sum(0), 1)],
         "You find p(a | b, c) and then count every c the same. "
         "Are all values of c equally likely?"),
    ]),
)

import numpy as np
from hypothesis import strategies as st

import partition_reference as ref
from partition_grader.spec import Args, Aspect, Exercise, HardCase, Inputs, Mistake
from partition_grader.strategies import generators, reals, sizes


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

SPEC = Exercise(
    oracle=ref.table_conditional,
    returns="p",
    aspects=[Aspect("conditions on b", 1, ONE_C), Aspect("sums out c", 1, MANY_C)],
    nudges=(
        "Each axis of the table meets a different fate: one is kept, one is fixed, one is summed.",
        "Fixing b leaves a table with two axes, so the axis of c has a new number. "
        "After the sum, what must the result add up to?",
    ),
    mistakes=[
        Mistake(
            "not normalised",
            lambda table, given: table[:, given].sum(1),
            "These are scores, not probabilities. What should the entries of p(a | b) sum to?",
        ),
        Mistake(
            "divided by Z",
            lambda table, given: table[:, given].sum(1) / table.sum(),
            "This is the joint probability p(a, b). Once b is given, which entries still compete?",
        ),
        Mistake(
            "the other way round",
            lambda table, given: table[:, given].sum(1) / table.sum((1, 2)),
            "This is p(b | a), for each a. Over which variable should your result sum to 1?",
        ),
        Mistake(
            "b summed out",
            lambda table, given: ref.normalize(table.sum((1, 2))),
            "This is p(a), whatever `given` is. Where do you use what is known about b?",
        ),
        Mistake(
            "c fixed",
            lambda table, given: ref.normalize(table[:, given, 0]),
            "You use only the first value of c. It is not known: what of its other values?",
        ),
        Mistake(
            "c maximised",
            lambda table, given: ref.normalize(table[:, given].max(1)),
            "You use only the best value of c for each a. What of its other values?",
        ),
        *(
            Mistake(
                "normalised before the sum",
                lambda table, given, pool=pool: pool(table[:, given] / table[:, given].sum(0), 1),
                "You find p(a | b, c) and then count every c the same. "
                "Are all values of c equally likely?",
            )
            for pool in (np.mean, np.sum)
        ),
        Mistake(
            "c kept",
            lambda table, given: table[:, given] / table[:, given].sum(),
            "Your result still has an axis for c. What becomes of a variable that is not known?",
        ),
        Mistake(
            "a summed out",
            lambda table, given: ref.normalize(table[:, given].sum(0)),
            "This is p(c | b). After you fix b, which axis belongs to which variable?",
        ),
        *(
            Mistake(
                "another variable given",
                lambda table, given, axis=axis: ref.normalize(table.take(given, axis).sum(1)),
                f"You use `given` as the value of {name}. Which axis belongs to b?",
            )
            for axis, name in ((0, "a"), (2, "c"))
        ),
        *(
            Mistake(
                "given ignored",
                lambda table, given, at=at: ref.table_conditional(table, at),
                "You always condition on the same value of b. Where does `given` come in?",
            )
            for at in (0, 1, -1)
        ),
        Mistake(
            "scores as logits",
            lambda table, given: ref.table_conditional(np.exp(table), given),
            "You exponentiate the entries. Does the table hold scores or log-scores?",
        ),
    ],
)

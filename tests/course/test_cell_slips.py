"""Each slip in a private item's cell gets one message, which names the cell and the cause."""

import re

import nbformat
import pytest
from traitlets.config import Config

from partition_grader.course.config import Course
from partition_grader.course.release import saved_cases
from partition_grader.course.release.own import items
from partition_grader.errors import UserError

FIRST = "import numpy as np\n%matplotlib inline\ndef cube(x):\n    return x**3"
BLOCK = "### BEGIN CASES\ndef case(rng):\n    return rng.normal(size=3), 2.0\n### END CASES"
EXACT = f"""\
# exercise: f
def f(x, a):
    ### BEGIN SOLUTION
    return a * x
    ### END SOLUTION
{BLOCK}"""
RANDOM = EXACT.replace("(x, a)", "(x, a, rng)").replace("a * x", "x + rng.normal(0, a, x.shape)")
NUMBER = """\
# question: f
PROMPT = "Twice <<a>>?"
NUMBERS = {"a": range(1, 22)}
ANSWER = lambda a: 2 * a"""
CHOICE = '# question: f\nPROMPT = "Which?"\nOPTIONS = ["x", "y"]\nANSWER = "B"'
WRITTEN = '# question: f\nPROMPT = "Why?"\nANSWER = "Because."'
END = "### END CASES"


def load(course, *cells):
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    course.folder("source", "hw").mkdir(parents=True)
    return items.load_all(course, "hw", notebook)


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, Config())
    saved_cases.make_secret(course)
    return course


SLIPS = [
    (EXACT, "a * x", "a * (x", "line 4: SyntaxError"),
    (EXACT, "size=3)", "size=3", "line 8: SyntaxError"),
    (EXACT, "    ### BEGIN SOLUTION\n", "", "needs ### BEGIN SOLUTION"),
    (EXACT, "    ### END SOLUTION\n", "", "needs ### BEGIN SOLUTION and then ### END"),
    (
        EXACT,
        "def f(x, a):\n    ### BEGIN SOLUTION",
        "### BEGIN SOLUTION\ndef f(x, a):",
        "inside the f",
    ),
    (EXACT, END, "", "takes one block"),
    (EXACT, "### BEGIN CASES", "", "takes one block"),
    (EXACT, END, f"{END}\n{BLOCK}", "takes one block"),
    (EXACT, f"    ### END SOLUTION\n{BLOCK}", f"{BLOCK}\n    ### END SOLUTION", "outside the sol"),
    (EXACT, BLOCK, "def case(rng):\n    return 1, 2", "Students would see `case`"),
    (EXACT, END, f"{END}\nMEAN_ONLY = True", "Students would see `MEAN_ONLY`"),
    (EXACT, END, f"{END}\n# exercise: g", "a cell of its own"),
    (EXACT, "def f(", "def g(", "no `def f(...)`"),
    (EXACT, "(x, a)", "(x, *, a)", "`a` can have no * before it"),
    (EXACT, "def case(", "def arguments(", "needs `def case(rng):`"),
    (EXACT, "def case(", "def cases(", "needs `def case(rng):`"),
    (EXACT, "case(rng)", "case()", "Write `def case(rng):`"),
    (EXACT, "return rng", "rng", "`case` returns nothing. It should return (x, a)"),
    (EXACT, ", 2.0", "", "should return (x, a), but returns 1"),
    (EXACT, ", 2.0", ", 2.0, 3", "should return (x, a), but returns 3"),
    (EXACT, "rng.normal", "rng.randn", "line 8: AttributeError"),
    (EXACT, "2.0", "{2.0}", "a set cannot be saved"),
    (EXACT, "2.0", "np.array([1j])", "array of complex128"),
    (EXACT, "2.0", "lambda x: x", "a lambda is in a cell that they must not see"),
    (EXACT, "2.0", "f", "`f` is in a cell that they must not see"),
    (EXACT, "a * x", "x[7]", "fails on a case. IndexError"),
    (EXACT, "a * x", "helper(x)", "may use the first code cell and the exercises above it"),
    (EXACT, "return a * x", "a * x", "returned None"),
    (EXACT, "a * x", "{'y': x}", "should be numbers"),
    (EXACT, "a * x", "x.__imul__(a)", "changes its argument `x`"),
    (EXACT, "a * x", "np.log(-abs(x))", "returns NaN"),
    (EXACT, "a * x", "np.random.rand()", "give it a parameter called `rng`"),
    (EXACT, "(x, a)", "(x, a, generator)", "must be called `rng`"),
    (EXACT, "rng.normal(size=3)", "np.arange(3.0)", "always returns the same arguments"),
    (EXACT, "2.0", "1.0", "test nothing: an answer that returns its arguments passes"),
    (EXACT, "2.0", "0.0", "test nothing: an answer that returns zeros passes"),
    (EXACT, "a * x", "a + 0 * x", "test nothing: an answer that returns the same every time"),
    (EXACT, END, f"MEAN_ONLY = True\n{END}", "MEAN_ONLY is for a random exercise"),
    (EXACT, END, f"POINTS = 3\n{END}", "`POINTS` is never used. It may set MEAN_ONLY"),
    (EXACT, END, f"NUDGES = 3\n{END}", "NUDGES must be a list"),
    (EXACT, END, f"def f(x, a): return x\n{END}", "defines `f` again"),
    (EXACT, END, f"def wrong_sum(x, a): return x\n{END}", "docstring is the student's hint"),
    (EXACT, END, f"def wrong_sum(x): 'Hm?'\n{END}", "`wrong_sum` must take (x, a)"),
    (RANDOM, "2.0", "2.0, rng", "returns a generator. Leave it out"),
    (RANDOM, "2.0", "0.0", "never varies"),
    (RANDOM, "size=3", "size=5000", "has 5,000 numbers"),
    (RANDOM, "x.shape)", "x.shape) + (__import__('time').sleep(0.01) or 0)", "Use fewer steps"),
    (RANDOM, "x + rng.normal(0, a, x.shape)", "x[: rng.integers(3)]", "shape differs"),
    (RANDOM, "x + rng.normal(0, a, x.shape)", "np.exp(rng.normal(0, 90))", "overflows"),
    (RANDOM, END, f"mean_only = True\n{END}", "Did you mean MEAN_ONLY?"),
    (RANDOM, END, f"MEAN_ONLY = 'yes'\n{END}", "must be True or False"),
    (RANDOM, END, f"MEAN_ONLY = True\n{END}", "test nothing"),
    (RANDOM, END, f"MOST_SPREAD = 5\n{END}", "goes with MEAN_ONLY"),
    (RANDOM, END, f"CALLS = 10\n{END}", "from 250 to 50,000 calls"),
    (NUMBER, "PROMPT", "prompt", "Did you mean PROMPT?"),
    (NUMBER, "ANSWER = ", "", "ANSWER is not set"),
    (NUMBER, '"Twice <<a>>?"', "3", "PROMPT must be text"),
    (NUMBER, "Twice", "$\\frac 4 2$", 'Write r"..."'),
    (NUMBER, "<<a>>", "{a}", "never shows `a`"),
    (NUMBER, "Twice", "<<b>>", "has <<b>>, but NUMBERS gives no"),
    (NUMBER, "range(1, 22)", "(1, 22)", "one of two values, or between them"),
    (NUMBER, "range(1, 22)", "range(1, 0)", "with some values in it"),
    (NUMBER, '{"a": range(1, 22)}', "[1, 2]", "must give each name its values"),
    (NUMBER, "lambda a: 2 * a", "4", "must be a function, as in `lambda a: ...`"),
    (NUMBER, "lambda a", "lambda a, b", "ANSWER takes `b`"),
    (NUMBER, "2 * a", "[a]", "must return one number"),
    (NUMBER, "2 * a", "1 / (a - 5)", "line 4: ZeroDivisionError"),
    (NUMBER, "2 * a", "np.log(-a)", "never a finite number"),
    (NUMBER, "2 * a", "2 * a\ndef wrong_sum(a):\n 'Hm?'\n return a + a", "No set of numbers tells"),
    (NUMBER, "2 * a", f"2 * a\n{BLOCK}", "no block of cases"),
    (CHOICE, '"B"', '"C"', "letters from A to B"),
    (CHOICE, '"B"', "1", "letters from A to B"),
    (CHOICE, '["x", "y"]', '"x, y"', "a list of two or more"),
    (CHOICE, '"y"', '"x"', "Two of the OPTIONS are the same"),
    (CHOICE, 'OPTIONS = ["x", "y"]', "", "add OPTIONS if it is a choice"),
    (CHOICE, '"B"', '"B"\nRUBRIC = []', "RUBRIC does not go with"),
    (WRITTEN, "Because.", "0.25", "drop the quotes"),
    (WRITTEN, '"Because."', '"So."\nRUBRIC = "1: all"', "RUBRIC must be a list"),
]


@pytest.mark.parametrize(("cell", "old", "new", "cause"), SLIPS, ids=[s[3] for s in SLIPS])
def test_a_slip_in_an_items_cell(course, cell, old, new, cause):
    assert old in cell
    with pytest.raises(UserError, match=f"^In the cell of f[:,].*{re.escape(cause)}"):
        load(course, FIRST, cell.replace(old, new))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["import nothing_such", EXACT], "In the first code cell, line .*: ModuleNotFoundError"),
        ([FIRST, EXACT.replace(BLOCK, ""), BLOCK], "starts `### BEGIN CASES`: .* the same cell"),
        ([FIRST, EXACT.partition("\n")[2]], r"starts `def f\(x, a\):`: It needs a first line"),
        ([FIRST, "import math\n" + EXACT], "starts `import math`: The marker must be its first"),
        ([FIRST, EXACT.replace(": f", ": my-step")], "a name that Python allows"),
        ([FIRST, NUMBER.partition("\n")[2]], "starts `PROMPT = .*It needs a first line"),
        ([FIRST, EXACT.replace(BLOCK, "")], "f has no spec. Give an exercise's cell a ### BEGIN"),
        ([FIRST, EXACT, NUMBER], "already has a cell for f"),
    ],
)
def test_a_slip_across_cells(course, cells, message):
    with pytest.raises(UserError, match=message):
        load(course, *cells)


def test_a_block_and_a_file_at_once(course):
    course.specs.mkdir(exist_ok=True)
    (course.specs / "f.py").touch()
    with pytest.raises(UserError, match="In the cell of f: specs/f.py is its spec too"):
        load(course, FIRST, EXACT)


def test_few_sets_of_numbers_are_enough(course):
    key = load(course, FIRST, NUMBER)["f"].graded
    pairs = {(n["a"], value) for n, (value,) in zip(key.numbers, key.values, strict=True)}
    assert pairs == {(a, 2 * a) for a in range(1, 22)}

"""Private items in one cell each: docs/own-exercises.md followed as it is printed, and more."""

import json
import re
import zipfile
import zlib

import pytest

from partition_grader.course.exports.handout import write_handout
from partition_grader.course.grades import result_files
from partition_grader.course.release import init, releasing
from partition_grader.grading.scheme import Scheme
from partition_grader.lessons import catalog
from tests.course import file_specs
from tests.course.helpers import (
    ONE,
    blank,
    cell,
    contents,
    grade,
    hand_in,
    key,
    nbgrader,
    right_reply,
    scores,
)
from tests.course.test_file_specs import write
from tests.running import partition_lab

GUIDE = (catalog.CHECKOUT / "docs" / "own-exercises.md").read_text(encoding="utf-8")
FIRST, EXACT, SAMPLER, COMMAND, QUESTION, SPEC = re.findall(r"```\w+\n(.*?)\n```", GUIDE, re.S)
CHOICE = '# question: q_pick\nPROMPT = "Which?"\nOPTIONS = ["x", "y", "z"]\nANSWER = "A, C"'
WRITTEN = '# question: q_say\nPROMPT = "Why?"\nANSWER = "Entropy."\nRUBRIC = ["1: a", "2: b"]'
SECRETS = ("CASES", "def case", "top[:", "np.sqrt(2", "ANSWER =", "-a / T", "Entropy.")

LOOPS = """\
def langevin_step(x, gradient, rate, rng):
    own, new = np.random.default_rng(rng.integers(2**60)), x - rate * gradient(x)
    for i, j in np.ndindex(x.shape):
        new[i, j] += (2 * rate) ** 0.5 * own.standard_normal()
    return new.astype(np.float32)

double_well = None"""
SHARED = SAMPLER.partition("### BEGIN CASES")[0].replace("x.shape)", "(len(x), 1))")


def edit(course, lesson, old, new):
    path = course.notebook("source", lesson)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def leaks(files):
    texts = {
        name: zlib.decompress(data.partition(b"\n")[2]) if str(name).endswith(".cases") else data
        for name, data in files.items()
        if not str(name).endswith((".py", ".pyc"))  # the helper's own code
    }
    assert texts
    return [(name, x) for name, text in texts.items() for x in SECRETS if x.encode() in text]


def submit(course, student, **sources):
    work = blank(course, "hw")
    for name, source in {"student_id": f"STUDENT_ID = '{student}'", **sources}.items():
        cell(work, name)["source"] = source
    hand_in(course, student, work, "hw")


@pytest.mark.slow
def test_the_guide(course, tmp_path):
    write(course, "hw", [FIRST, EXACT, SAMPLER, QUESTION, CHOICE, WRITTEN])
    done = partition_lab(*COMMAND.split()[1:], cwd=course.root)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.findall(r"`(✓.*?)`", GUIDE)[0] in done.stdout
    survivors = re.findall(r"  ->  (.*)", done.stdout.partition("✓ langevin_step")[2])
    assert survivors == [
        "return x - rate * gradient(x) - rng.normal(0, np.sqrt(2 * rate), x.shape)"
    ]
    assert "### BEGIN CASES" in course.notebook("source", "hw").read_text()
    assert not leaks(contents(course.folder("release", "hw")))
    with zipfile.ZipFile(write_handout(course, "hw", tmp_path)) as handout:
        assert not leaks({name: handout.read(name) for name in handout.namelist()})
    assert not leaks(exercise_cases(course))

    number = right_reply(key(course, "q_hot_unit", "hw"), "ann")
    right = {"log_mean_exp": EXACT, "q_hot_unit": f"q_hot_unit = {number:.3g}"}
    submit(course, "ann", langevin_step=LOOPS, q_pick="q_pick = 'A, C'", **right)
    naive = "def log_mean_exp(x):\n    return np.log(np.exp(x).mean(1))"
    submit(course, "bob", langevin_step=SHARED, log_mean_exp=naive, q_pick="q_pick = 'A'")
    grade(course, "hw")
    ann, bob = (scores(course, "hw")[student] for student in ("ann", "bob"))
    names = ["test_log_mean_exp", "test_langevin_step", "test_q_hot_unit", "test_q_pick"]
    assert [ann[name] for name in names] == [4, 4, 1, 1]
    assert 0 < bob["test_langevin_step"] < 4 and bob["test_log_mean_exp"] == bob["test_q_pick"] == 0
    items = {item.name: item for item in result_files.read(course, "hw", "bob").items}
    assert "The columns of your x_new move together" in items["langevin_step"].hint
    assert "gradient = double_well" in items["langevin_step"].feedback
    marked = contents(course.folder("autograded", "hw", "bob"))
    assert not [found for found in leaks(marked) if found[1] != "np.sqrt(2"]  # which bob wrote

    before = contents(course.root / "release") | contents(course.root / "source")
    assert releasing.release(course, "hw")
    assert contents(course.root / "release") | contents(course.root / "source") == before
    assert grade(course, "hw").graded == 0


def exercise_cases(course):
    saved = contents(course.scheme("hw") / "graded")
    return {name: data for name, data in saved.items() if not name.name.startswith("q_")}


@pytest.mark.slow
def test_the_guides_file_spec(tmp_path):
    five = catalog.find_lesson("05")
    course = init.init(tmp_path, [five])
    write(course, five.name, [file_specs.CELL], tempered_cd=SPEC)
    assert releasing.release(course, five.name)


@pytest.mark.slow
def test_nbgraders_own_command_releases_no_secret(course):
    write(course, "hw", [FIRST, EXACT, QUESTION, WRITTEN])
    assert releasing.release(course, "hw")
    nbgrader(course.root, "generate_assignment", "hw", "--force")
    assert not leaks(contents(course.folder("release", "hw")))

    copy = course.notebook("source", "hw").with_name("hw-Copy1.ipynb")
    copy.write_bytes(course.notebook("source", "hw").read_bytes())
    done = nbgrader(course.root, "generate_assignment", "hw", "--force", check=False)
    assert done.returncode and "move the notebook out of source/" in done.stderr
    assert not leaks(contents(course.root / "release"))

    copy.unlink()
    (course.root / "nbgrader_config.py").write_text("c.ClearSolutions.enforce_metadata = False")
    done = nbgrader(course.root, "generate_assignment", "hw", "--force", check=False)
    assert done.returncode and "partition-lab course init" in done.stderr
    assert not leaks(contents(course.root / "release"))
    init.init(course.root, [])
    nbgrader(course.root, "generate_assignment", "hw", "--force")
    released = contents(course.folder("release", "hw"))
    assert not leaks(released) and b"Keep this cell" not in b"".join(released.values())


def test_cells_are_edited_where_they_stand(course, capsys):
    chained = """\
# exercise: log_softmax_peak
def log_softmax_peak(x, floor=0.0):
    ### BEGIN SOLUTION
    return np.log(np.maximum(softmax(x).max(axis=1), floor)), log_mean_exp(x), x
    ### END SOLUTION
## begin cases
def case(rng):
    return rng.normal(size=(2, 3))
def wrong_no_log(x, floor):
    "Where is the log?"
    return softmax(x).max(axis=1), log_mean_exp(x), x
NUDGES = "Use softmax."
## end cases"""
    write(course, ONE, [EXACT, chained, QUESTION, WRITTEN])
    assert releasing.release(course, ONE)
    suite = key(course, "log_softmax_peak")
    assert [c.name for c in suite.credits if c.points > 0.5] == ["result[0]", "result[1]"]
    assert (suite.max_score, suite.nudges) == (4, ["Use softmax."])
    practice = Scheme(course.scheme(ONE)).practice("log_softmax_peak")
    assert [m.hint for m in practice.mistakes] == ["Where is the log?"]
    assert key(course, "q_say").points == 3
    count = len(blank(course)["cells"])

    edit(course, ONE, "x.max(axis=1)\\n", "x.max(axis=1) + 0 * x.min()\\n")
    edit(course, ONE, "Why?", "How so?")
    edit(course, ONE, "define_q_say", "pasted")
    capsys.readouterr()
    assert releasing.release(course, ONE, worth={"q_say": 6})
    assert "+ 0 * x.min()  ->  top = x.max(axis=1) + 0 * x.max()" in capsys.readouterr().out
    assert len(blank(course)["cells"]) == count and "How so?" in json.dumps(blank(course))
    assert "- 2: a\n- 4: b" in course.rubric(ONE).read_text()


def test_a_wrong_function_that_passes_stops_the_release(course, capsys):
    same = 'def wrong_same(x):\n    "Hm?"\n    return log_mean_exp(x)\n### END CASES'
    write(course, "hw", [FIRST, EXACT.replace("### END CASES", same)])
    assert not releasing.release(course, "hw") and "hw" not in course.lessons
    assert 'The mistake "same" is not caught' in capsys.readouterr().out

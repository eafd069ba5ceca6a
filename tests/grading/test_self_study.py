"""`check`, `solution` and `ask` for a learner on their own."""

import json
import shutil

import pytest
from typer.testing import CliRunner

from partition_grader.cli.app import build_app
from partition_grader.lessons.catalog import CHECKOUT, find_lesson
from partition_grader.lessons.worked import run_program, worked_cells
from partition_grader.study import tier as study
from partition_grader.study.settings import write_settings
from partition_lab.engine.namespace import Namespace
from partition_lab.tiers import SETTINGS
from tests.running import edit

FIRST = "01_normalizing_scores.ipynb"
WORKED = worked_cells(find_lesson("01"))
WRONG = "def log_partition(x):\n    return np.max(x, axis=-1)"


@pytest.fixture
def folder(tmp_path):
    shutil.copyfile(CHECKOUT / "exercises" / FIRST, tmp_path / FIRST)
    write_settings(tmp_path / SETTINGS, {})
    return tmp_path


def statuses(*args):
    done = CliRunner().invoke(
        build_app(), ["check", *map(str, args), "--json"], catch_exceptions=False
    )
    return done.exit_code, {e["name"]: e["status"] for e in json.loads(done.stdout)["exercises"]}


def test_the_terminal_judges_as_the_grader_does(folder):
    (folder / "Untitled.ipynb").touch()
    edit(
        folder / FIRST,
        normalize=WORKED["normalize"] + '\nsolution("normalize")',
        log_partition=WRONG,
        softmax=WORKED["softmax"],
        integrate_z="%%timeit\n" + WORKED["integrate_z"],
        test_integrate_z='check("integrate_z")\nnp = 6',
    )
    code, found = statuses(folder)
    assert (code, found.pop("log_partition"), set(found.values())) == (1, "failed", {"passed"})


def test_a_library_function_in_a_script_is_no_answer(tmp_path):
    own = worked_cells(find_lesson("03"))["log_z_gradient"]
    script = tmp_path / "answers.py"
    script.write_text(f"import numpy as np\nfrom scipy.special import softmax\n{own}")
    assert statuses(script) == (0, {"log_z_gradient": "passed"})


def test_an_answer_that_fails_only_sometimes_gets_its_verdict(tmp_path):
    script = tmp_path / "answers.py"
    script.write_text(
        "import random\nrandom.seed(0)\n"
        "def normalize(s):\n    return s / s.sum() * random.randrange(2)"
    )
    assert statuses(script, "--seed", 1) == (1, {"normalize": "failed"})


def test_a_worked_solution_serves_later_answers_and_hides_none(folder):
    tier = study.SelfStudy(folder / SETTINGS)
    names = run_program("\n".join([WORKED[""], WORKED["normalize"], WRONG, WORKED["softmax"]]))
    for name in "normalize", "log_partition", "integrate_z", "normalize":
        tier.solution(name, names)
    found = {
        name: tier.verdict(tier.item(name), Namespace(names), None)
        for name in ("normalize", "log_partition", "softmax", "integrate_z")
    }
    assert [v.status for v in found.values()] == ["passed", "failed", "passed", "unanswered"]
    assert not found["softmax"].given


@pytest.mark.parametrize("cells", [("", ""), ("cell-a", "cell-b")])
def test_new_numbers_outlast_run_all(folder, monkeypatch, cells):
    key = find_lesson("01").key("q_own_scores")

    def ask(tier, cell):
        monkeypatch.setattr(study, "_running_cell", lambda: cell)
        return tier.variant(key.form, Namespace({}), new=True)[0]

    def check(tier, at):
        return tier.mark(key.form, Namespace({"q_own_scores": key.values[at][0]}))

    drawn = ask(study.SelfStudy(folder / SETTINGS), cells[0])
    restarted = study.SelfStudy(folder / SETTINGS)
    assert ask(restarted, cells[0]) == drawn != 0
    assert check(restarted, drawn)[0]
    assert ask(restarted, cells[1]) != drawn
    passed, text = check(restarted, drawn)
    assert passed or "right for the numbers that you had before" in text  # two sets may agree

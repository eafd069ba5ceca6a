import json
import shutil

import pytest

from partition_grader.lessons.catalog import find_lesson, lessons
from partition_grader.lessons.worked import worked_cells
from tests.running import edit, execute, in_process, partition_lab, text_of

FIRST = "01_normalizing_scores.ipynb"
WORKED = worked_cells(find_lesson("01"))


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    parent = tmp_path_factory.mktemp("learner")
    assert in_process("start", "--no-launch", cwd=parent).returncode == 0
    return parent / "my-lessons"


@pytest.fixture
def folder(fresh, tmp_path):
    return shutil.copytree(fresh, tmp_path / "lessons")


def statuses(*args):
    result = in_process("check", *args, "--json")
    return result.returncode, {
        e["name"]: e["status"] for e in json.loads(result.stdout)["exercises"]
    }


def test_start_again_keeps_work_refreshes_the_helper_and_adds_lessons(folder):
    edit(folder / FIRST, normalize="# mine")
    mine = (folder / FIRST).read_bytes()
    last = folder / f"{lessons()[-1].name}.ipynb"
    last.unlink()
    (folder / "partition_lab" / "tiers.py").write_text("old")
    assert "1 added" in in_process("start", folder, "--no-launch").stdout
    assert (folder / FIRST).read_bytes() == mine
    assert last.exists()
    assert (folder / "partition_lab" / "tiers.py").read_text(encoding="utf-8") != "old"


def test_reset_keeps_every_earlier_version(folder, fresh):
    for version in ("# first", "# second"):
        edit(folder / FIRST, normalize=version)
        assert in_process("start", "--no-launch", "--reset", "1", cwd=folder).returncode == 0
    backups = [path.read_text(encoding="utf-8") for path in sorted(folder.glob("backups/*"))]
    assert ["# first" in text for text in backups] == [True, False]
    assert "# second" in backups[1]
    assert (folder / FIRST).read_bytes() == (fresh / FIRST).read_bytes()


def test_an_untouched_folder_is_unanswered(fresh):
    code, found = statuses(fresh)
    assert code == 0
    assert found == {name: "unanswered" for lesson in lessons() for name in lesson.exercises}


def test_check_gives_verdicts_a_table_and_json(folder):
    wrong = "def softmax(x):\n    return np.exp(x) / np.exp(x).sum(-1, keepdims=True)"
    edit(folder / FIRST, normalize=WORKED["normalize"], softmax=wrong, q_three_z="q_three_z = 20")
    renamed = (folder / FIRST).rename(folder / "[my] copy.ipynb")
    shown = in_process("check", renamed, "--seed", 3)
    assert shown.returncode == 1
    assert all(x in shown.stdout for x in ("✓ normalize", "Hint:", "[my] copy", "1 / 4", "1 / 8"))
    only = json.loads(partition_lab("check", folder, "--exercise", "normalize", "--json").stdout)
    assert only == {
        "exercises": [
            {
                "name": "normalize",
                "lesson": "01_normalizing_scores",
                "status": "passed",
                "score": 2.5,
                "max_score": 2.5,
                "hint": None,
            }
        ]
    }


def test_a_script_is_checked_for_what_it_defines(tmp_path):
    script = tmp_path / "answers.py"
    script.write_text("print('hi')\ndef normalize(s):\n    return s / sum(s)  # no softmax here\n")
    assert statuses(script) == (0, {"normalize": "passed"})
    assert statuses(script, "--exercise", "softmax") == (0, {"softmax": "unanswered"})


def test_a_syntax_error_is_shown_with_its_line(folder):
    edit(
        folder / FIRST,
        normalize="def normalize(s)\n    return s",
        integrate_z=WORKED["integrate_z"],
    )
    result = in_process("check", folder / FIRST)
    assert result.returncode == 1
    assert all(x in result.stdout for x in ("SyntaxError", "def normalize(s)", "✓ integrate_z"))
    assert "Traceback" not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["check", "nowhere"], "does not exist"),
        (["check", "notes.txt"], "not a notebook"),
        (["check", "empty"], "holds no notebook"),
        (["check", "other.py"], "defines no function"),
        (["check", FIRST, "--exercise", "sofmax"], 'Did you mean "softmax"'),
        (["start", "--no-launch", "--reset", "77"], "no lesson called"),
        (["start", "notes.txt", "--no-launch"], "is a file"),
    ],
)
def test_bad_input_gets_one_line(folder, args, message):
    (folder / "notes.txt").write_text("hello")
    (folder / "other.py").write_text("x = 1")
    (folder / "empty").mkdir()
    result = in_process(*args, cwd=folder)
    assert (result.returncode, result.stdout) == (2, "")
    # A busy machine has time to show progress first.
    [line] = (x for x in result.stderr.splitlines() if not x.startswith("Checking ..."))
    assert message in line


def test_a_worked_solution_serves_later_answers_but_is_no_pass(folder):
    edit(folder / FIRST, test_log_partition='solution("log_partition")', softmax=WORKED["softmax"])
    _, found = statuses(folder / FIRST)
    assert (found["log_partition"], found["softmax"]) == ("unanswered", "passed")


def test_the_commands_of_a_self_study_notebook(folder):
    lesson, question = find_lesson("02"), "q_why_200000_words"
    said = {
        WORKED[""]: "",
        'solution("softmax")': "def softmax",
        "print(softmax(np.zeros(2)))": "[0.5 0.5]",
        "check(softmax)": "worked solution is in use",
        'nudge("normalize")': "Nudge 1 of 2",
        'nudge("normalize");': "Nudge 2 of 2",
        'check("normalise")': 'Did you mean "normalize"',
        'q_three_a = "40%"; check("q_three_a")': "✓",
        'q_three_b = 0.88; check("q_three_b")': "softmax of the scores",
        'q_three_b = 0,5; check("q_three_b")': "comma",
        f'check("{question}")': "not answered yet",
        'ask("q_own_scores")': "Four outcomes",
        'ask("q_own_scores", new=True)': "Four outcomes",
        'ask("q_own_scores");': "Four outcomes",
    }
    shown = [text_of(cell) for cell in execute(list(said), folder).cells]
    assert [x for x, text in zip(said.values(), shown, strict=True) if x not in text] == []
    assert shown[-3] != shown[-2] == shown[-1]

    edit(folder / f"{lesson.name}.ipynb", **{question: "My attempt."})
    [cell] = execute([f'{WORKED[""]}\ncheck("{question}")'], folder).cells
    assert lesson.key(question).why in text_of(cell)


def test_the_commands_of_a_course_notebook_give_nothing_away(folder):
    (folder / "partition-lab.json").unlink()
    said = {
        WORKED[""]: "",
        'solution("softmax")': "for self-study",
        'q_three_a = 0.9; check("q_three_a")': "read as 0.9",
        'ask("q_own_scores")': "Type your id",
        'STUDENT_ID = " Ada "; ask("q_own_scores")': "for the id ada",
        'ask("q_own_scores", new=True)': "numbers are fixed",
        'normalize = lambda s: s; check("normalize")': "(practice tests)",
        "%%demo normalize\nnormalize(1 / 0)": "ZeroDivisionError",
    }
    shown = [text_of(cell) for cell in execute(list(said), folder).cells]
    assert [x for x, text in zip(said.values(), shown, strict=True) if x not in text] == []


def test_a_last_draft_that_does_not_parse_is_reported_over_an_earlier_wrong_one(folder):
    edit(folder / FIRST, normalize="normalize = lambda s: s", test_normalize="def normalize(s)")
    assert "SyntaxError" in in_process("check", folder / FIRST).stdout

import subprocess
import sys


def test_a_grading_process_imports_no_slow_library():
    code = "import sys, partition_grader.cli, partition_grader.grading.pool; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    slow = {"typer", "nbformat", "nbgrader", "hypothesis", "sqlalchemy", "IPython"}
    assert not slow & set(imported)
